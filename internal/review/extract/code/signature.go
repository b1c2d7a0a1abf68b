package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
)

// This file makes a schema of the parameters or the fields that Java, C# or Rust declares.

var (
	// describing are the annotations that tell the model of a method, a parameter or a field.
	describing = text.SetOf(`description p tool_param mcp_tool_param mcp_arg tool_arg kernel_function_parameter json_property_description
		schemars`)
	renaming = text.SetOf("serde json_property json_property_name")
	// injecting are the annotations, and injected the last words of types, for which a framework fills a parameter in.
	injecting = text.SetOf("from_services from_keyed_services tool_memory_id mcp_progress_token")
	injected  = text.SetOf(`context exchange token server client service services kernel logger factory provider progress meta
		peer extension extensions repository manager store configuration options principal`)
	// holders wrap all of a tool's arguments.
	holders = text.SetOf("Parameters Json")
	// anyValues are the types that are published with none.
	anyValues = text.SetOf("object JsonElement JsonValue Value")

	typedKinds = map[string]text.Set{
		"string":  text.SetOf("string str char character path pathbuf uri url guid uuid datetime localdate localdatetime instant"),
		"integer": text.SetOf("int integer long short byte uint ulong int32 int64 u8 u16 u32 u64 usize i8 i16 i32 i64 isize"),
		"number":  text.SetOf("float double decimal bigdecimal f32 f64"),
		"boolean": text.SetOf("bool boolean"),
		"array":   text.SetOf("list set vec hashset collection ilist ienumerable icollection ireadonlylist ireadonlycollection"),
		"object":  text.SetOf("map hashmap btreemap dictionary idictionary ireadonlydictionary"),
	}
)

func kindOfType(declared *syntax.Node) string {
	if declared.Is(syntax.List) {
		return "array"
	}
	for kind, names := range typedKinds {
		if names[text.Lower(declared.LastName())] {
			return kind
		}
	}
	return ""
}

// annotationOf returns the first annotation of a declaration that has one of some names, or an unknown.
func annotationOf(v constant.Value, names text.Set) constant.Value {
	for _, decorator := range v.Decorators {
		if annotation := v.With(decorator); names[annotation.Callee()] {
			return annotation
		}
	}
	return constant.Value{}
}

// descriptionOf returns what the model is told of a declaration, or an unknown. In Rust that may be its comment.
func descriptionOf(v constant.Value) constant.Value {
	annotation := annotationOf(v, describing)
	given := cmp.Or(annotation.Get("description"), annotation.Get("value"), annotation.Argument(0))
	if given.Node == nil && v.Language() == syntax.Rust && v.Doc != "" {
		return v.With(&syntax.Node{Kind: syntax.String, Text: v.Doc, Start: v.Start, End: max(v.Start, v.NameEnd)})
	}
	return given
}

// isInjected reports whether a framework fills a parameter in, going by its annotations and its type.
func isInjected(parameter constant.Value) bool {
	declared, _ := withoutOptional(parameter.Type)
	switch {
	case annotationOf(parameter, injecting).Node != nil:
		return true
	case annotationOf(parameter, describing).Node != nil, kindOfType(declared) != "":
		return false
	}
	name := cmp.Or(declared.LastName(), parameter.Name)
	words := text.Words(name)
	isInterface := parameter.Language() == syntax.CSharp && len(name) > 1 && name[0] == 'I' && 'A' <= name[1] && name[1] <= 'Z'
	return isInterface || len(words) > 0 && injected[words[len(words)-1]]
}

// withoutOptional returns the T of T?, Option<T> and Optional<T>, and whether the type was one of those.
func withoutOptional(declared *syntax.Node) (*syntax.Node, bool) {
	switch {
	case declared.Is(syntax.Binary):
		return declared.Target, true
	case declared.Is(syntax.Index) && strings.HasPrefix(declared.LastName(), "Option"):
		return declared.Value, true
	}
	return declared, false
}

// typedSchema returns the input schema of a tool that states none, or nil.
func (t *translator) typedSchema(s shape, fn constant.Value) *document.Node {
	switch {
	case s.options != nil:
		return t.optionsSchema(s)
	case fn.Is(syntax.Func):
		return t.signature(fn)
	}
	return nil
}

// signature returns the schema of a function's parameters, or nil if it takes the request as it comes.
func (t *translator) signature(fn constant.Value) *document.Node {
	b := t.object(fn)
	for _, node := range fn.Items {
		parameter := fn.With(node)
		if isInjected(parameter) {
			continue
		}
		if node.Type == nil && node.Text == "" || text.ContainsAny(node.Type.LastName(), "CallToolRequest", "ParseResult") {
			return nil
		}
		if node.Type.Is(syntax.Index) && holders[node.Type.LastName()] {
			return t.schema(parameter.With(node.Type.Value))
		}
		if fn.Language() == syntax.Rust && slices.ContainsFunc(node.Decorators, func(d *syntax.Node) bool {
			return parameter.With(d).Argument(0).LastName() == "aggr"
		}) {
			return t.schema(parameter.With(node.Type))
		}
		t.addTyped(b, parameter, node.Name, false)
	}
	return b.Node
}

// typedModel translates the fields of a class, a record or a struct.
func (t *translator) typedModel(b objectBuilder, class constant.Value) {
	serde := annotationOf(class, renaming)
	for _, member := range class.Body {
		field := class.With(member)
		isConstant := member.Value != nil && member.Target.LastName() == strings.ToUpper(member.Target.LastName())
		if !member.Is(syntax.Assign) || member.Type == nil || isConstant {
			continue
		}
		if hasFlag(field, "flatten") {
			t.partial = true
		} else if !hasFlag(field, "skip") {
			t.addTyped(b, field, member.Target.LastName(), serde.Get("rename_all").AsName() == "camelCase")
		}
	}
}

// hasFlag reports whether a field has a serde attribute with some word in it.
func hasFlag(field constant.Value, flag string) bool {
	return slices.ContainsFunc(field.Decorators, func(d *syntax.Node) bool {
		return d.LastName() == "serde" && slices.Contains(text.Words(field.With(d).Source()), flag) &&
			!strings.Contains(field.With(d).Source(), flag+"_")
	})
}

func (t *translator) addTyped(b objectBuilder, v constant.Value, name string, inCamelCase bool) {
	declared, isOptional := withoutOptional(v.Type)
	schema := t.typedField(v.With(declared))
	t.describe(schema, descriptionOf(v))
	if fallback := v.With(v.Value).Resolve(); fallback.Is(syntax.Bool) || fallback.Is(syntax.Number) || fallback.Is(syntax.String) {
		put(schema, "default", t.literal(fallback))
	}
	settings, rename := annotationOf(v, describing), annotationOf(v, renaming)
	if inCamelCase {
		name = camelCase(name)
	}
	name = cmp.Or(rename.Get("rename").AsName(), rename.Argument(0).AsName(), settings.Get("name").AsName(), name)
	// A C# parameter that may be null must still be given, unless it has a default.
	isOptional = isOptional && (v.Language() != syntax.CSharp || !v.Is(syntax.Param))
	required := settings.Get("required")
	isOptional = isOptional || annotationOf(v, text.Set{"nullable": true}).Node != nil
	isOptional = isOptional || v.Value != nil || hasFlag(v, "default") || required.Is(syntax.Bool) && required.Text == "false"
	b.add(name, schema, !isOptional, v.With(cmp.Or(v.Target, v.Node)))
}

func camelCase(snake string) string {
	words := strings.Split(snake, "_")
	for i := 1; i < len(words); i++ {
		if words[i] != "" {
			words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
		}
	}
	return strings.Join(words, "")
}

func (t *translator) describe(schema *document.Node, description constant.Value) {
	if content, where := description.AsText(); where.Node != nil {
		t.noteSource(where)
		put(schema, "description", t.scalar(document.String, content, description))
	}
}

// typedField returns the schema of a type.
func (t *translator) typedField(declared constant.Value) *document.Node {
	declared.Node, _ = withoutOptional(declared.Node)
	kind := kindOfType(declared.Node)
	if kind == "array" {
		schema := t.typed(kind, declared)
		put(schema, "items", t.typedField(declared.With(cmp.Or(declared.Type, declared.Value))))
		return schema
	}
	class := declared.Resolve()
	switch {
	case !class.Is(syntax.Class) && anyValues[declared.LastName()]:
		return t.exactly("", declared)
	case kind != "" || !class.Is(syntax.Class):
		return t.typed(kind, declared)
	case class.Text != "enum":
		return t.reference(class, declared)
	}
	values := t.node(document.Array, declared)
	for _, member := range class.Body {
		if member.Is(syntax.Assign) && member.Type == nil {
			name := cmp.Or(annotationOf(class.With(member), renaming).Get("rename").AsName(), member.Target.LastName())
			values.Children = append(values.Children, t.scalar(document.String, name, declared))
		}
	}
	schema := t.typed("string", declared)
	put(schema, "enum", values)
	return schema
}

// written reads a schema that is a string of JSON. All of it is placed where the string is.
func (t *translator) written(literal constant.Value) *document.Node {
	doc, err := document.ParseDocument("schema.json", literal.Text)
	if err != nil || !doc.Root.Is(document.Object) {
		t.partial = true
		return t.object(literal).Node
	}
	return t.placed(doc.Root, literal)
}

func (t *translator) placed(n *document.Node, at constant.Value) *document.Node {
	copied := t.scalar(n.Kind, n.Text, at)
	copied.Key = n.Key
	copied.KeyStart, copied.KeyEnd = copied.Start, copied.Start
	for _, child := range n.Children {
		copied.Children = append(copied.Children, t.placed(child, at))
	}
	return copied
}
