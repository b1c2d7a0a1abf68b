package code

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/extract/tool"
	"github.com/septet/septet/internal/review/fact"
)

// addTool restates a shape as the definition that a JSON file would hold, so
// that one reader serves both.
// It returns nil if the tool has been added already.
func (r *reader) addTool(s shape) *fact.Tool {
	key := s.anchor.File().Path + "\x00" + s.name
	if r.tools[key] && !r.isRepeat(s) {
		return nil
	}
	t := &translator{home: s.anchor}
	fn := s.handler.Resolve()
	definition := t.node(document.Object, s.anchor)
	var unresolved []string

	description, where := s.description.AsText()
	switch {
	case s.description.Node == nil:
		description = cmp.Or(docOf(fn), docOf(s.schema.Resolve()))
	case where.Node == nil:
		description = r.fromFile(s.description)
		if description == "" {
			unresolved = append(unresolved, "description")
		}
	}
	described := t.node(document.String, cmp.Or(s.description, s.anchor))
	described.Text = description
	if s.description.Node == nil && fn.Is(syntax.Func) && fn.File() == s.anchor.File() {
		described.End = fn.End
	}
	put(definition, "description", described)

	schema := t.withDefinitions(t.schemaFor(s, fn))
	put(definition, "inputSchema", schema)
	if schema == nil || t.partial {
		unresolved = append(unresolved, "parameters", "safeguards")
	}
	if schema == nil {
		unresolved = append(unresolved, "has_schema")
	}
	if s.wrapped {
		unresolved = append(unresolved, "needs_approval")
	}
	for _, settings := range s.settings {
		unresolved = append(unresolved, r.addSettings(t, definition, settings)...)
	}
	f := r.fileOf(s.anchor)
	added := tool.ReadCode(f, s.name, r.span(s.anchor), definition, r.tools[key], unresolved)
	r.tools[key] = true
	r.lists[key] = r.listOf(s)
	for _, handler := range append(s.otherHandlers, functionOf(s.handler)) {
		r.addHandler(handler, added)
	}
	return added
}

// listOf returns the literal list that a tool's definition is a member of, if any.
func (r *reader) listOf(s shape) *syntax.Node {
	if len(s.settings) == 0 || s.settings[0].File() != s.anchor.File() {
		return nil
	}
	return r.indexOf(s.anchor.File()).listOf[s.settings[0].Node]
}

// isRepeat reports whether the earlier tool of that name is in the same literal
// list. Registrations elsewhere may be alternatives.
func (r *reader) isRepeat(s shape) bool {
	earlier := r.lists[s.anchor.File().Path+"\x00"+s.name]
	return earlier != nil && earlier == r.listOf(s) && s.settings[0].IsDirect()
}

func docOf(v constant.Value) string {
	if v.Node == nil || v.Language() != syntax.Python || v.Kind != syntax.Func && v.Kind != syntax.Class {
		return ""
	}
	return v.Doc
}

// fromFile reads a description that a helper loads by name from beside itself, as in get_prompt("cli/build").
func (r *reader) fromFile(description constant.Value) string {
	call := description.Resolve()
	if !call.Is(syntax.Call) || len(call.Positional()) == 0 || call.Positional()[0].AsName() == "" {
		return ""
	}
	for _, home := range []constant.Value{call.With(call.Target).Resolve(), call} {
		for _, ending := range []string{".md", ".txt", ""} {
			if content, ok := call.Evaluator.Read(path.Join(path.Dir(home.File().Path), call.Positional()[0].AsName()+ending)); ok {
				return content
			}
		}
	}
	return ""
}

// translator turns code into a tree whose positions are all in one file.
type translator struct {
	home    constant.Value
	partial bool // something in the schema could not be worked out
	refined bool // a zod schema has checks of its own
	// nested are the models that the schema refers to, and defined their names in it.
	nested  []constant.Value
	defined map[*syntax.Node]string
}

// stepsPerNode is what a node of a schema costs: it is checked, flattened, written out and counted.
const stepsPerNode = 8

func (t *translator) node(kind document.Kind, v constant.Value) *document.Node {
	t.home.Spend(stepsPerNode)
	if v.Node == nil || v.File().Path != t.home.File().Path {
		v = t.home
	}
	return &document.Node{Kind: kind, Start: v.Start, End: v.End}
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
	resolved := v.Evaluate()
	if !resolved.Begin(copying) {
		t.partial = true
		return nil
	}
	defer resolved.Done()
	switch {
	case resolved.Is(syntax.Object), resolved.Is(syntax.Call) && len(resolved.Items) > 0 && len(resolved.Positional()) == 0:
		object := t.node(document.Object, resolved)
		for _, item := range resolved.Items {
			member := t.literal(resolved.With(item.Value))
			switch {
			case item.Is(syntax.Spread) && member.Is(document.Object):
				for _, inner := range member.Children {
					put(object, inner.Key, inner)
				}
			case item.Name != "":
				t.putAt(object, keyOf(resolved.With(item), resolved), member, resolved.With(item))
			default:
				t.partial = true
			}
		}
		return object
	case resolved.Is(syntax.List):
		list := t.node(document.Array, resolved)
		for _, item := range resolved.Items {
			if member := t.literal(resolved.With(item)); member != nil {
				list.Children = append(list.Children, member)
			}
		}
		return list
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

// Some wrappers derive a tool's hints from the kind of operation that it declares.
var (
	operationKeys  = text.SetOf("type operation_type operation")
	operationHints = map[string]string{
		"read": "readOnlyHint", "read_only": "readOnlyHint", "delete": "destructiveHint", "destructive": "destructiveHint",
	}
)

// addSettings copies hints, approval and governance, and returns the fields that it could not work out.
func (r *reader) addSettings(t *translator, definition *document.Node, from constant.Value) (unresolved []string) {
	for _, item := range from.Items {
		setting, key := from.With(item), text.Snake(item.Name)
		switch {
		// mcp-go passes hints as options: WithReadOnlyHintAnnotation(true).
		case item.Is(syntax.Call) && strings.HasSuffix(setting.Callee(), "_annotation") && len(item.Items) == 1:
			key = strings.TrimSuffix(strings.TrimPrefix(setting.Callee(), "with_"), "_annotation")
			put(definition, strings.Replace(key, "tool", "annotations", 1), t.literal(from.With(item.Items[0])))
		case !item.Is(syntax.Pair):
		case r.known.NameKeys[key], r.known.DescriptionKeys[key], r.known.SchemaKeys[key], r.known.HandlerKeys[key]:
		case operationKeys[key] && operationHints[text.Snake(setting.With(item.Value).AsName())] != "":
			put(definition, operationHints[text.Snake(setting.With(item.Value).AsName())], t.scalar(document.Bool, "true", setting))
		case key == "output_schema":
			t.partial = false
			t.putAt(definition, "outputSchema", t.withDefinitions(t.schema(setting.With(item.Value))), setting)
			if t.partial {
				unresolved = append(unresolved, "outputs")
			}
		default:
			t.partial = false
			member := t.literal(setting.With(item.Value))
			given := setting.With(item.Value).Resolve()
			if key == "annotations" && given.Is(syntax.Call) && len(given.Positional()) == 0 {
				member = t.literal(given.With(&syntax.Node{Kind: syntax.Object, Items: given.Items, Start: given.Start, End: given.End}))
			}
			if member == nil && slices.Contains(tool.ApprovalKeys, key) { // a function that decides for each call
				member = t.scalar(document.Bool, "true", setting)
			}
			t.putAt(definition, key, member, setting)
			if member == nil && (key == "annotations" || strings.HasSuffix(key, "_hint")) {
				unresolved = append(unresolved, "declared_effect", "declared_rank")
			}
		}
	}
	return unresolved
}
