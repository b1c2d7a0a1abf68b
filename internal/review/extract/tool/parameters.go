package tool

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// References can make a small schema describe a vast tree, so they are followed
// only this far. What is written in place is always listed.
const (
	maxNesting      = 6
	maxNestedFields = 500
	maxVariants     = 64
)

// formatPatterns say which characters a value of some format can have.
var formatPatterns = map[string]string{
	"uuid": `^[\w-]+$`, "cuid": `^\w+$`, "ulid": `^\w+$`, "date": `^[\d-]+$`,
	"datetime": `^[\w:.+-]+$`, "date-time": `^[\w:.+-]+$`,
}

// flattener lists the fields of a schema, at any depth.
type flattener struct {
	file         source.File
	root         *document.Node   // what references start from
	open         []*document.Node // the schemas that are being listed, to stop at a cycle
	fields       []fact.Parameter
	schemas      []*document.Node // of each field
	descriptions []*document.Node // every description that a model is sent
	described    map[*document.Node]bool
}

// flatten lists the fields of a schema, and of parameters that are given as a list.
func flatten(f source.File, root, schema *document.Node, listed []*document.Node) *flattener {
	l := &flattener{file: f, root: root, described: map[*document.Node]bool{}}
	for _, argument := range slices.Concat(listed, schema.Items()) {
		if name := argument.Get("name"); name != nil {
			p := fact.Parameter{Part: fact.Part{Name: name.Text, Span: f.Value(name)}, Required: argument.Get("required").True()}
			l.field(p, cmp.Or(argument.Get("schema"), argument), argument.Get("description"))
		}
	}
	l.describe(schema.Get("description"))
	l.children("", schema)
	// A model is sent every description, even in a part that no field leads to.
	for n := range schema.All() {
		l.describe(n.Get("description"))
	}
	return l
}

func (l *flattener) describe(description *document.Node) {
	if description.Is(document.String) && !l.described[description] {
		l.described[description] = true
		l.descriptions = append(l.descriptions, description)
	}
}

func (l *flattener) field(p fact.Parameter, schema, description *document.Node) {
	closed := true
	for _, v := range l.variants(schema) {
		types, values := v.schema.Get("type").Strings(), v.schema.Get("enum", "const").Strings()
		for _, name := range types {
			p.Types = append(p.Types, strings.ToLower(name))
		}
		p.Enum = append(p.Enum, values...)
		// One alternative that takes any value makes the others' lists no limit.
		if v.optional && len(values) == 0 && !isNullType(v.schema) && v.schema.Get("$ref", "allOf", "anyOf", "oneOf") == nil {
			closed = false
		}
		if !v.optional { // the pattern of one alternative is no limit either
			p.Pattern = cmp.Or(p.Pattern, v.schema.Get("pattern").Str(), formatPatterns[v.schema.Get("format").Str()])
			p.Minimum, p.Maximum = cmp.Or(p.Minimum, v.schema.Get("minimum").Float()), cmp.Or(p.Maximum, v.schema.Get("maximum").Float())
		}
		p.Default = cmp.Or(p.Default, v.schema.Get("default").Str())
		description = cmp.Or(description, v.schema.Get("description"))
		l.describe(v.schema.Get("description"))
	}
	if !closed {
		p.Enum = nil
	}
	slices.Sort(p.Types)
	slices.Sort(p.Enum)
	p.Types = slices.Compact(p.Types)
	p.Enum = slices.Compact(p.Enum)
	p.Description = description.Str()
	l.describe(description)
	l.fields = append(l.fields, p)
	l.schemas = append(l.schemas, schema)
	l.children(p.Name, schema)
}

func (l *flattener) children(parent string, schema *document.Node) {
	inPlace := schema.Get("$ref", "allOf", "anyOf", "oneOf") == nil
	tooFar := len(l.open) >= maxNesting || len(l.fields) > maxNestedFields && parent != ""
	schema = resolve(l.root, schema)
	if tooFar && !inPlace || slices.Contains(l.open, schema) {
		return
	}
	l.open = append(l.open, schema)
	defer func() { l.open = l.open[:len(l.open)-1] }()

	variants := l.variants(schema)
	required, seen := map[string]bool{}, map[string]bool{}
	for _, v := range variants {
		for _, name := range v.schema.Get("required").Strings() {
			required[name] = required[name] || !v.optional
		}
	}
	for _, v := range variants {
		for _, property := range v.schema.Get("properties").Members() {
			if !seen[property.Key] {
				seen[property.Key] = true
				name := strings.TrimPrefix(parent+"."+property.Key, ".")
				part := fact.Part{Name: name, Span: l.file.Key(property)}
				l.field(fact.Parameter{Part: part, Parent: parent, Required: required[property.Key]}, property, nil)
			}
		}
		if items := v.schema.Get("items"); items.Is(document.Object) && !seen["[]"] {
			seen["[]"] = true
			l.field(fact.Parameter{Part: fact.Part{Name: parent + "[]", Span: l.file.Key(items)}, Parent: parent}, items, nil)
		}
	}
}

// variant is a schema or one of those that it is composed of.
type variant struct {
	schema   *document.Node
	optional bool // it is one of several alternatives
}

func (l *flattener) variants(schema *document.Node) []variant {
	all := []variant{{schema: schema}}
	for i := 0; i < len(all) && len(all) < maxVariants; i++ {
		l.file.Budget.Spend(1)
		v := all[i]
		if target := resolve(l.root, v.schema); target != v.schema {
			all = append(all, variant{target, v.optional})
		}
		for _, key := range []string{"allOf", "anyOf", "oneOf"} {
			parts := v.schema.Get(key).Items()
			// "This or null" is how optional values are written, and offers no real choice.
			choices := slices.DeleteFunc(slices.Clone(parts), isNullType)
			for _, part := range parts {
				all = append(all, variant{part, v.optional || key != "allOf" && len(choices) > 1})
			}
		}
	}
	return all
}

func isNullType(schema *document.Node) bool { return schema.Get("type").Str() == "null" }

// resolve follows references within the document. It never fetches one.
func resolve(root, n *document.Node) *document.Node {
	for range maxNesting {
		target := lookUp(root, n.Get("$ref").Str())
		if target == nil {
			break
		}
		n = target
	}
	return n
}

var unescapePointer = strings.NewReplacer("~1", "/", "~0", "~")

// lookUp returns the node that a reference such as "#/$defs/order" points at, or nil.
func lookUp(root *document.Node, reference string) *document.Node {
	pointer, local := strings.CutPrefix(reference, "#/")
	if !local {
		return nil
	}
	for key := range strings.SplitSeq(pointer, "/") {
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(root.Items()) {
			root = root.Children[i]
		} else {
			root = root.Get(unescapePointer.Replace(key))
		}
	}
	return root
}

// asSchema reads a plain mapping of names to types as the schema that it stands for.
func asSchema(n *document.Node) *document.Node {
	isSchema := n.Get("properties", "$ref", "items", "allOf", "anyOf", "oneOf") != nil || n.Get("type").Is(document.String)
	if isSchema || !n.Is(document.Object) {
		return n
	}
	properties := &document.Node{Kind: document.Object, Key: "properties"}
	schema := *n
	schema.Children = []*document.Node{properties}
	for _, member := range n.Children {
		if strings.Contains(member.Key, "redaction") {
			schema.Children = append(schema.Children, member)
		} else {
			properties.Children = append(properties.Children, member)
		}
	}
	return &schema
}
