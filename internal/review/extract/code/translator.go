package code

import (
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/fact"
)

// translator turns code into a tree whose positions are all in one file.
type translator struct {
	home    constant.Value
	partial bool // something in the schema could not be worked out
	refined bool // a zod schema has checks of its own
	// attributes, vague and unwritable are as in tool.Code.
	attributes map[*document.Node]string
	vague      map[*document.Node]bool
	unwritable map[*document.Node]string
	// elsewhere holds the true place of each node that is written in another file.
	elsewhere map[*document.Node]constant.Value
	// sources is as in fact.Tool.
	sources map[string]uint32
	// nested are the models that the schema refers to, and defined their names in it.
	nested  []constant.Value
	defined map[*syntax.Node]string
}

func newTranslator(home constant.Value) *translator {
	return &translator{
		home: home, vague: map[*document.Node]bool{}, unwritable: map[*document.Node]string{},
		elsewhere: map[*document.Node]constant.Value{}, sources: map[string]uint32{}, attributes: map[*document.Node]string{},
	}
}

// stepsPerNode is what a node of a schema costs: it is checked, flattened, written out and counted.
const stepsPerNode = 8

func (t *translator) node(kind document.Kind, v constant.Value) *document.Node {
	t.home.Spend(stepsPerNode)
	n := &document.Node{Kind: kind, Start: t.home.Start, End: t.home.End}
	switch {
	case v.Node == nil:
	case v.File().Path == t.home.File().Path:
		n.Start, n.End = v.Start, v.End
	default:
		t.elsewhere[n] = v
		t.noteSource(v)
	}
	return n
}

// noteSource adds a value that is written in another file to that file's checksum.
func (t *translator) noteSource(v constant.Value) {
	if v.Node != nil && v.File().Path != t.home.File().Path {
		v.Spend((v.End - v.Start) / 1024)
		t.sources[v.File().Path] += crc32.ChecksumIEEE([]byte(v.Source()))
	}
}

func (t *translator) placeElsewhere(n *document.Node) (fact.Member, bool) {
	v, isElsewhere := t.elsewhere[n]
	if !isElsewhere {
		return fact.Member{}, false
	}
	v.Spend(len(v.File().Text) / 1024)
	return fact.Member{Part: fact.Part{Span: text.NewIndex(v.File().Text).Span(v.Start, v.End)}, File: v.File().Path}, true
}

func (t *translator) list(at constant.Value, items []*document.Node) *document.Node {
	list := t.node(document.Array, at)
	list.Children = items
	return list
}

// putKnown sets a keyword to some data, if all of that can be worked out. The parameters are known either way.
func (t *translator) putKnown(schema *document.Node, keyword string, v constant.Value) {
	partial := t.partial
	t.partial = false
	if value := t.literal(v); !t.partial {
		put(schema, keyword, value)
	}
	t.partial = partial
}

func (t *translator) scalar(kind document.Kind, content string, v constant.Value) *document.Node {
	n := t.node(kind, v)
	n.Text = content
	return n
}

// put sets a member. A later one replaces an earlier.
func put(object *document.Node, key string, member *document.Node) {
	if member == nil {
		return
	}
	member.Key = key
	object.Children = append(slices.DeleteFunc(object.Children, func(old *document.Node) bool { return old.Key == key }), member)
}

// putAt also points the member's key at the pair that it came from.
func (t *translator) putAt(object *document.Node, key string, member *document.Node, pair constant.Value) {
	put(object, key, member)
	if member != nil && pair.File().Path == t.home.File().Path && pair.NameEnd > pair.NameStart {
		delete(t.elsewhere, member)
		member.KeyStart, member.KeyEnd = pair.NameStart, pair.NameEnd
		if member.Start < pair.NameEnd || member.End > pair.End {
			member.Start, member.End = pair.NameEnd, pair.End
		}
	}
}

// Go spells a schema's keywords with capitals.
func keyOf(pair constant.Value, object constant.Value) string {
	if pair.Language() == syntax.Go && !object.Type.Is(syntax.Object) && pair.Name != "" && pair.File().Text[pair.NameStart] != '"' {
		return strings.ToLower(pair.Name[:1]) + pair.Name[1:]
	}
	return pair.Name
}

// literal translates data. What is not data gives nil, and makes the whole partial.
func (t *translator) literal(v constant.Value) *document.Node {
	if v.Is(syntax.Call) && v.Callee() == "raw_message" { // Go's way to give JSON as text
		if parsed, err := document.ParseJSON(v.Argument(0).AsName()); err == nil && parsed != nil {
			return t.placed(parsed, v)
		}
	}
	if number, isKnown := v.AsNumber(); isKnown && !v.Resolve().Is(syntax.Number) {
		return t.scalar(document.Number, strconv.FormatFloat(number, 'f', -1, 64), v)
	}
	resolved := v.Evaluate()
	t.noteSource(resolved)
	if !resolved.Begin(copying) {
		t.partial = true
		return nil
	}
	defer resolved.Done()
	switch {
	case resolved.Is(syntax.Object), resolved.Is(syntax.Call) && len(resolved.Items) > 0 && len(resolved.Positional()) == 0:
		object := t.literalObject(resolved)
		t.addCopied(object, v)
		return t.changeable(object, v, resolved)
	case resolved.Is(syntax.List):
		return t.changeable(t.literalList(resolved), v, resolved)
	case resolved.Is(syntax.Call) && resolved.Language() == syntax.Go && resolved.Callee() == "append" && len(resolved.Items) > 0:
		list := &syntax.Node{Kind: syntax.List, Items: slices.Clone(resolved.Items), Start: resolved.Start, End: resolved.End}
		list.Items[0] = &syntax.Node{Kind: syntax.Spread, Value: list.Items[0]}
		return t.changeable(t.literalList(resolved.With(list)), v, resolved)
	case resolved.Is(syntax.Number):
		return t.scalar(document.Number, resolved.Text, v)
	case resolved.Is(syntax.Bool):
		return t.scalar(document.Bool, resolved.Text, v)
	case resolved.Is(syntax.Null):
		return t.node(document.Null, v)
	default:
		if content, where := v.AsText(); where.Node != nil {
			return t.scalar(document.String, content, v)
		}
	}
	t.partial = true
	return nil
}

// changeable marks data that a function keeps in a variable or makes with a call as vague, since more may be added to it.
func (t *translator) changeable(n *document.Node, v, resolved constant.Value) *document.Node {
	if resolved.Is(syntax.Call) || v.Node != resolved.Node && resolved.In != resolved.File().Top {
		t.vague[n] = true
		t.vague[n.Get("properties")] = n.Has("properties")
	}
	return n
}

func (t *translator) literalObject(v constant.Value) *document.Node {
	object := t.node(document.Object, v)
	for _, item := range v.Items {
		member := t.literal(v.With(item.Value))
		switch {
		case item.Is(syntax.Spread) && member.Is(document.Object):
			t.vague[object] = t.vague[object] || t.vague[member]
			for _, inner := range member.Children {
				put(object, inner.Key, inner)
			}
		case item.Name != "" && member != nil:
			t.putAt(object, keyOf(v.With(item), v), member, v.With(item))
		default:
			t.partial, t.vague[object] = true, true
		}
	}
	return object
}

func (t *translator) literalList(v constant.Value) *document.Node {
	list := t.node(document.Array, v)
	for _, item := range v.Items {
		isSpread := item.Is(syntax.Spread)
		if isSpread {
			item = item.Value
		}
		switch member := t.literal(v.With(item)); {
		case isSpread && member.Is(document.Array):
			t.vague[list] = t.vague[list] || t.vague[member]
			list.Children = append(list.Children, member.Children...)
		case !isSpread && member != nil:
			list.Children = append(list.Children, member)
		default:
			t.partial, t.vague[list] = true, true
		}
	}
	return list
}
