package code

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
)

// This file makes a schema of Python's annotations, as pydantic does, and of Go's types.

var (
	// plainBases add no fields to a model.
	plainBases  = text.SetOf("BaseModel TypedDict Generic ABC object")
	fieldBounds = [][2]string{{"ge", "minimum"}, {"le", "maximum"}, {"pattern", "pattern"}}
	// typeWrappers stand for the type that they are given first.
	typeWrappers = text.SetOf("optional annotated required notrequired")
	goTag        = text.Pattern(`(\w+):"([^"]*)"`)
)

// model translates a pydantic model, a dataclass or a struct.
func (t *translator) model(class constant.Value) *document.Node {
	b := t.object(class)
	if !class.Begin(unwrapping) {
		return b.Node // it is its own base
	}
	defer class.Done()
	for _, base := range class.Items {
		if parent := class.With(base).Resolve(); parent.Is(syntax.Class) {
			b.merge(t.model(parent))
		} else if !plainBases[base.LastName()] {
			t.vague[b.Node] = true
		}
	}
	if class.Language().IsTyped() {
		t.typedModel(b, class)
		return b.Node
	}
	for _, member := range class.Body {
		switch {
		case !member.Is(syntax.Assign) || member.Type == nil || member.Target == nil:
		case class.Language() == syntax.Go:
			t.addGoField(b, class.With(member))
		case !strings.HasPrefix(member.Target.Name, "_") && member.Type.LastName() != "ClassVar":
			t.addField(b, class.With(member.Target), member.Target.Name, member.Type, member.Value)
			if class.Get("total").Is(syntax.Bool) && class.Get("total").Text == "false" {
				b.require(member.Target.Name, member.Type.LastName() == "Required")
			}
		}
	}
	return b.Node
}

func (t *translator) addGoField(b objectBuilder, field constant.Value) {
	tags := map[string]string{}
	for _, tag := range goTag().FindAllStringSubmatch(field.Doc, -1) {
		tags[tag[1]] = tag[2]
	}
	name, options, _ := strings.Cut(tags["json"], ",")
	if name == "-" || !token.IsExported(field.Target.Name) {
		return
	}
	schema := t.annotation(field.With(field.Type))
	// For the official SDK the tag is the description. Other libraries keep a list of settings in it.
	if description := tags["jsonschema"]; strings.Contains(description, " ") && !strings.Contains(description, "description=") {
		put(schema, "description", t.scalar(document.String, description, field))
	}
	b.add(cmp.Or(name, field.Target.Name), schema, !strings.Contains(options, "omit"), field.With(field.Target))
}

func (t *translator) addField(b objectBuilder, at constant.Value, name string, annotation, fallback *syntax.Node) {
	schema := t.annotation(at.With(annotation))
	required := fallback == nil
	given := at.With(fallback).Resolve()
	if field := at.With(fallback).CallOf("field"); field.Node != nil {
		required = !t.addDetails(schema, field)
	} else if given.Is(syntax.Bool) || given.Is(syntax.Number) || given.Is(syntax.String) {
		t.putKnown(schema, "default", at.With(fallback))
	}
	b.add(name, schema, required && !schema.Has("default") && annotation.LastName() != "NotRequired", at)
}

// addDetails copies what a call of Field says, and reports whether it gives a default.
func (t *translator) addDetails(schema *document.Node, field constant.Value) bool {
	t.describe(schema, field.Get("description"))
	for _, bound := range fieldBounds {
		t.putKnown(schema, bound[1], field.Get(bound[0]))
	}
	if field.Get("json_schema_extra").Node != nil {
		t.vague[schema] = true
	}
	fallback := cmp.Or(field.Get("default"), field.Argument(0))
	if fallback.Node == nil || fallback.Source() == "..." {
		return field.Get("default_factory").Node != nil
	}
	t.putKnown(schema, "default", fallback)
	return true
}

// annotation returns the schema of a type.
func (t *translator) annotation(v constant.Value) *document.Node {
	if !v.Begin(translating) {
		return t.typed("", v)
	}
	defer v.Done()
	name, arguments := text.Lower(v.LastName()), typeArguments(v)
	switch {
	case v.Is(syntax.List) && v.Type != nil: // a slice
		return t.arrayOf(t.annotation(v.With(v.Type)), v)
	case v.Is(syntax.List):
		return t.typed("array", v)
	case v.Is(syntax.Object) && v.Language() == syntax.Go:
		return t.typed("object", v)
	case v.Is(syntax.Binary):
		return t.union(v, v.With(v.Target), v.With(v.Value))
	case name == "any" || v.Source() == "interface{}":
		return t.exactly("", v)
	case name == "literal" && len(arguments) > 0:
		return t.choices(v.With(v.Value), v)
	case name == "union":
		return t.union(v, arguments...)
	case typeWrappers[name] && len(arguments) > 0:
		return t.annotated(arguments[0], arguments[1:])
	case jsonTypes[name] == "array" && len(arguments) > 0:
		return t.arrayOf(t.annotation(arguments[0]), v)
	case jsonTypes[name] == "array":
		return t.arrayOf(t.exactly("", v), v)
	case jsonTypes[name] != "":
		return t.typed(jsonTypes[name], v)
	}
	switch resolved := v.Resolve(); {
	case resolved.Is(syntax.Class) && hasBase(resolved, "Enum"):
		return t.choices(resolved, v)
	case resolved.Is(syntax.Class):
		return t.reference(resolved, v)
	case resolved.Node != v.Node && (resolved.Is(syntax.Index) || resolved.Is(syntax.Binary)): // an alias
		return t.annotation(resolved)
	}
	return t.typed("", v)
}

// refuseMappings marks the dicts in the signature of an OpenAI Agents tool, which is strict unless it says otherwise.
func (t *translator) refuseMappings(fn constant.Value, schema *document.Node) {
	isStrict := slices.ContainsFunc(fn.Decorators, func(node *syntax.Node) bool {
		decorator := fn.With(node)
		isOwn := decorator.Callee() == "function_tool" && strings.HasPrefix(decorator.Qualified(), "agents.")
		return isOwn && decorator.Get("strict_mode").Node == nil
	})
	if !isStrict {
		return
	}
	for n := range schema.Get("properties").All() {
		if n.Get("type").Str() == "object" {
			t.unwritable[n] = "OpenAI Agents refuses a dict in strict mode; use a model, or set strict_mode=False"
		}
	}
}

// typeArguments returns what stands in a type's brackets.
func typeArguments(v constant.Value) []constant.Value {
	switch {
	case !v.Is(syntax.Index) || v.Value == nil:
		return nil
	case v.Value.Is(syntax.List):
		return v.With(v.Value).Positional()
	}
	return []constant.Value{v.With(v.Value)}
}

func (t *translator) annotated(declared constant.Value, details []constant.Value) *document.Node {
	schema := t.annotation(declared)
	for _, detail := range details {
		field := detail.CallOf("field")
		switch detail = detail.Resolve(); {
		case field.Node != nil:
			t.addDetails(schema, field)
		case detail.Is(syntax.String):
			t.describe(schema, detail)
		case strings.Contains(detail.Callee(), "schema"): // it replaces what the type would give
			return t.typed("", declared)
		}
	}
	return schema
}

// union leaves None out, which only makes a value optional.
func (t *translator) union(at constant.Value, members ...constant.Value) *document.Node {
	var schemas []*document.Node
	for _, member := range members {
		if !member.Is(syntax.Null) {
			schemas = append(schemas, t.annotation(member))
		}
	}
	if len(schemas) == 1 {
		return schemas[0]
	}
	return t.composed("anyOf", at, schemas...)
}
