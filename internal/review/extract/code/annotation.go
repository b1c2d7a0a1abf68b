package code

import (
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
	plainBases = text.SetOf("BaseModel TypedDict Generic ABC object")
	// typeWrappers stand for the type that they are given first.
	typeWrappers = text.SetOf("optional annotated required notrequired")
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
	usesDocstrings := strings.Contains(class.Source(), "use_attribute_docstrings=True")
	for i, member := range class.Body {
		switch {
		case !member.Is(syntax.Assign) || member.Type == nil || member.Target == nil:
		case class.Language() == syntax.Go:
			t.addGoField(b, class.With(member))
		case !strings.HasPrefix(member.Target.Name, "_") && member.Type.LastName() != "ClassVar":
			name := publishedName(class.With(member))
			t.addField(b, class.With(member.Target), name, member.Type, member.Value)
			if class.Get("total").Is(syntax.Bool) && class.Get("total").Text == "false" {
				b.require(name, member.Type.LastName() == "Required")
			}
			field := b.Get("properties").Get(name)
			t.attributes[field] = member.Target.Name
			if usesDocstrings && i+1 < len(class.Body) && class.Body[i+1].Is(syntax.String) && !field.Has("description") {
				t.describe(field, class.With(class.Body[i+1]))
			}
		}
	}
	return b.Node
}

func (t *translator) addField(b objectBuilder, at constant.Value, name string, annotation, fallback *syntax.Node) {
	schema := t.annotation(at.With(annotation))
	required := fallback == nil
	given := at.With(fallback).Resolve()
	if field := at.With(fallback).CallOf("field"); field.Node != nil {
		required = !t.addDetails(schema, field)
	} else if given.Is(syntax.Bool) || given.Is(syntax.Number) || given.Is(syntax.String) || given.Is(syntax.Binary) {
		t.putKnown(schema, "default", at.With(fallback))
	}
	b.add(name, schema, required && !schema.Has("default") && annotation.LastName() != "NotRequired", at)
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
	case v.Is(syntax.String) && v.Language() == syntax.Python:
		return t.forwardReference(v)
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
	}
	switch resolved := v.Resolve(); {
	case resolved.Is(syntax.Class) && hasBase(resolved, "Enum"):
		return t.choices(resolved, v)
	case resolved.Is(syntax.Class):
		return t.reference(resolved, v)
	case jsonTypes[name] == "array" && len(arguments) > 0:
		return t.arrayOf(t.annotation(arguments[0]), v)
	case jsonTypes[name] == "array":
		return t.arrayOf(t.exactly("", v), v)
	case jsonTypes[name] != "":
		return t.typed(jsonTypes[name], v)
	case resolved.Node != v.Node && (resolved.LastName() != "" || resolved.Is(syntax.Binary)): // an alias
		return t.annotation(resolved)
	}
	return t.libraryType(v)
}

// forwardReference reads a type that is written as a string, if that is one name or an optional one.
func (t *translator) forwardReference(v constant.Value) *document.Node {
	name := strings.TrimSuffix(v.Text, " | None")
	if strings.ContainsAny(name, "|[") {
		return t.typed("", v)
	}
	if declared := v.With(&syntax.Node{Type: v.Node}).DeclaredType(); declared.Is(syntax.Class) && hasBase(declared, "Enum") {
		return t.choices(declared, v)
	} else if declared.Is(syntax.Class) {
		return t.reference(declared, v)
	}
	return t.typed(jsonTypes[name], v)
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
		case detail.Is(syntax.Call):
			t.addConstraints(schema, detail)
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
