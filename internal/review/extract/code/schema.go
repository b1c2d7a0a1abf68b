package code

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
)

// jsonTypes covers Python's and Go's types, zod's builders and mcp-go's options.
var jsonTypes = map[string]string{
	"str": "string", "string": "string", "int": "integer", "int64": "integer", "float": "number", "float64": "number", "number": "number",
	"bool": "boolean", "boolean": "boolean", "list": "array", "sequence": "array", "array": "array",
	"dict": "object", "record": "object", "object": "object",
}

// schemaFor returns a tool's input schema, from wherever the code keeps it, or nil.
func (t *translator) schemaFor(s shape, fn constant.Value) *document.Node {
	if s.schema.Node != nil {
		return t.schema(s.schema)
	}
	if s.anchor.Language().IsTyped() {
		return t.typedSchema(s, fn)
	}
	b := t.object(s.anchor)
	options := false
	for _, settings := range s.settings {
		for _, option := range settings.Positional() {
			kind, isOption := strings.CutPrefix(option.Callee(), "with_")
			if isOption && option.Is(syntax.Call) && jsonTypes[kind] != "" && len(option.Items) > 0 {
				options = true
				name := option.With(option.Items[0])
				b.add(name.AsName(), t.typed(jsonTypes[kind], option), strings.Contains(option.Source(), "Required()"), name)
			}
		}
	}
	switch {
	case options:
	case fn.Is(syntax.Func) && fn.Language() == syntax.Python:
		for _, parameter := range fn.Items {
			if IsArgument(fn.With(parameter)) {
				t.addField(b, fn.With(parameter), parameter.Name, parameter.Type, parameter.Value)
			}
		}
	case fn.Is(syntax.Func) && fn.Language() == syntax.Go && len(fn.Items) > 0:
		if arguments := fn.With(fn.Items[len(fn.Items)-1].Type).Resolve(); arguments.Is(syntax.Class) {
			return t.schema(arguments)
		}
		return nil
	default:
		return nil
	}
	return b.Node
}

// IsArgument is false for the parameters that the framework fills in.
func IsArgument(parameter constant.Value) bool {
	if parameter.Language().IsTyped() {
		return !isInjected(parameter)
	}
	annotation := ""
	if parameter.Type != nil {
		annotation = parameter.With(parameter.Type).Source()
	}
	isInjected := text.ContainsAny(annotation, "Context", "Session", "FileSystem", "Injected", "RunnableConfig", "ToolRuntime")
	return parameter.Text == "" && !frameworkParameters[parameter.Name] && !isInjected
}

var frameworkParameters = text.SetOf("self cls ctx tool_context run_manager")

type objectBuilder struct {
	*document.Node
	t *translator
}

func (t *translator) typed(kind string, at constant.Value) *document.Node {
	schema := t.node(document.Object, at)
	if kind != "" {
		put(schema, "type", t.scalar(document.String, kind, at))
	}
	return schema
}

func (t *translator) object(at constant.Value) objectBuilder {
	b := objectBuilder{t.typed("object", at), t}
	put(b.Node, "properties", t.node(document.Object, at))
	put(b.Node, "required", t.node(document.Array, at))
	return b
}

func (b objectBuilder) add(name string, schema *document.Node, required bool, at constant.Value) {
	if at.NameEnd == 0 {
		at = at.With(&syntax.Node{Start: at.Start, End: at.End, NameStart: at.Start, NameEnd: at.End})
	}
	b.t.putAt(b.Get("properties"), name, schema, at)
	if required {
		list := b.Get("required")
		list.Children = append(list.Children, b.t.scalar(document.String, name, at))
	}
}

// schema translates a JSON Schema, a zod schema or a model class.
func (t *translator) schema(v constant.Value) *document.Node {
	resolved := v.Resolve()
	if !resolved.Begin(translating) {
		t.partial = true
		return t.object(v).Node
	}
	defer resolved.Done()
	switch {
	case resolved.Is(syntax.Class):
		return t.model(resolved)
	case resolved.Is(syntax.String) && resolved.Language().IsTyped():
		return t.written(resolved)
	case resolved.Is(syntax.Member) && resolved.Name == "shape":
		return t.schema(resolved.With(resolved.Target))
	case resolved.Is(syntax.Object) && (resolved.Get("type").AsName() != "" || resolved.Get("properties").Resolve().Is(syntax.Object)):
		return t.literal(resolved)
	case resolved.Is(syntax.Object): // names to zod schemas, or to Python types
		b := t.object(resolved)
		for _, item := range resolved.Items {
			switch {
			case item.Is(syntax.Pair) && resolved.Language() == syntax.Python:
				t.addField(b, resolved.With(item), item.Name, item.Value, nil)
			case item.Is(syntax.Pair):
				field, required := t.zod(resolved.With(item.Value))
				b.add(item.Name, field, required, resolved.With(item))
			default:
				t.partial = true
			}
		}
		return b.Node
	case resolved.Is(syntax.Call):
		switch name, arguments := resolved.Callee(), resolved.Positional(); {
		case (name == "model_json_schema" || name == "schema") && resolved.Target.Is(syntax.Member):
			return t.schema(resolved.With(resolved.Target.Target))
		case text.ContainsAny(name, "json_schema", "zod_schema") && len(arguments) > 0:
			return t.schema(arguments[0])
		case strings.HasPrefix(resolved.Qualified(), "zod"), strings.HasPrefix(resolved.Source(), "z"):
			schema, _ := t.zod(resolved)
			return schema
		case len(arguments) > 0 && arguments[0].Resolve().Is(syntax.Object): // a helper that adds to a schema
			t.partial = true
			return t.schema(arguments[0])
		case resolved.Enter().Result().Node != nil:
			return t.schema(resolved.Enter().Result())
		}
	}
	t.partial = true
	return t.object(v).Node
}

// zod reads a chain such as z.string().optional().describe("…") from its end.
func (t *translator) zod(v constant.Value) (schema *document.Node, required bool) {
	call := v.Resolve()
	if !call.Is(syntax.Call) || !call.Target.Is(syntax.Member) || !call.Begin(unwrapping) {
		t.partial = true
		return t.typed("", v), false
	}
	defer call.Done()
	name, arguments := call.Callee(), call.Positional()
	first := cmp.Or(append(arguments, constant.Value{})...)
	builder := call.Target.Target
	if builder.Is(syntax.Name) && builder.Name == "z" || builder.Is(syntax.Member) && builder.Name == "coerce" {
		schema = t.typed(jsonTypes[name], call)
		switch {
		case first.Node == nil:
		case name == "object" || name == "strict_object":
			schema = t.schema(first)
		case name == "array":
			items, _ := t.zod(first)
			put(schema, "items", items)
		case strings.HasSuffix(name, "union") || name == "intersection" || name == "lazy":
			t.partial = true
		case name == "literal":
			put(schema, "enum", t.literal(first.With(&syntax.Node{Kind: syntax.List, Items: []*syntax.Node{first.Node}})))
		case name == "enum":
			put(schema, "type", t.scalar(document.String, "string", call))
			put(schema, "enum", t.literal(first))
		}
		return schema, name != "optional"
	}
	schema, required = t.zod(call.With(call.Target.Target))
	switch name {
	case "optional", "nullish":
		required = false
	case "default":
		partial := t.partial
		put(schema, "default", t.literal(first))
		required, t.partial = false, partial
	case "describe":
		description, _ := first.AsText()
		put(schema, "description", t.scalar(document.String, description, first))
	case "regex":
		if pattern := first.Resolve(); pattern.Is(syntax.Other) && pattern.Text == "regex" {
			written := pattern.Source()
			put(schema, "pattern", t.scalar(document.String, written[1:max(1, strings.LastIndexByte(written, '/'))], first))
		}
	case "uuid", "datetime", "date", "cuid", "ulid":
		put(schema, "format", t.scalar(document.String, name, call))
	case "refine", "super_refine":
		t.refined = true
	case "extend", "merge", "omit", "pick", "partial", "and":
		t.partial = true
	}
	return schema, required
}

// model translates a pydantic model, a dataclass or a Go struct.
func (t *translator) model(class constant.Value) *document.Node {
	b := t.object(class)
	if !class.Begin(unwrapping) {
		return b.Node // it is its own base
	}
	defer class.Done()
	for _, base := range class.Items {
		if parent := class.With(base).Resolve(); parent.Is(syntax.Class) {
			b.Node = t.model(parent)
		}
	}
	if class.Language().IsTyped() {
		t.typedModel(b, class)
		return b.Node
	}
	for _, member := range class.Body {
		if !member.Is(syntax.Assign) || member.Type == nil || member.Target == nil {
			continue
		}
		if _, tag, isGo := strings.Cut(member.Doc, `json:"`); isGo {
			options, _, _ := strings.Cut(tag, `"`)
			name, _, _ := strings.Cut(options, ",")
			b.add(name, t.annotation(class.With(member.Type)), !strings.Contains(options, ",omit"), class.With(member.Target))
		} else if !strings.HasPrefix(member.Target.Name, "_") {
			t.addField(b, class.With(member.Target), member.Target.Name, member.Type, member.Value)
		}
	}
	return b.Node
}

func (t *translator) addField(b objectBuilder, at constant.Value, name string, annotation, fallback *syntax.Node) {
	schema := t.annotation(at.With(annotation))
	details := []*syntax.Node{fallback}
	if annotation.Is(syntax.Index) && annotation.LastName() == "Annotated" {
		details = append(details, annotation.Value.Items...)
	}
	required := fallback == nil
	for _, detail := range details {
		field := at.With(detail)
		if !field.Is(syntax.Call) || field.Callee() != "field" {
			continue
		}
		if description, where := field.Get("description").AsText(); where.Node != nil {
			put(schema, "description", t.scalar(document.String, description, field.Get("description")))
		}
		if pattern := field.Get("pattern").Resolve(); pattern.Is(syntax.String) {
			put(schema, "pattern", t.scalar(document.String, pattern.Text, field.Get("pattern")))
		}
		arguments := field.Positional()
		hasKeyword := field.Get("default").Node != nil || field.Get("default_factory").Node != nil
		hasDefault := hasKeyword || len(arguments) > 0 && arguments[0].Source() != "..."
		required = (required || detail == fallback) && !hasDefault
	}
	if value := at.With(fallback).Resolve(); value.Is(syntax.Bool) || value.Is(syntax.Number) || value.Is(syntax.String) {
		put(schema, "default", t.literal(value))
	}
	b.add(name, schema, required, at)
}

func (t *translator) annotation(v constant.Value) *document.Node {
	name := text.Lower(v.LastName())
	switch {
	case v.Node == nil:
	case v.Is(syntax.List):
		return t.typed("array", v)
	case v.Is(syntax.Binary) && v.Value.Is(syntax.Null):
		return t.annotation(v.With(v.Target))
	case v.Is(syntax.Index) && name == "literal":
		schema, values := t.typed("string", v), v.Value
		if !values.Is(syntax.List) {
			values = &syntax.Node{Kind: syntax.List, Items: []*syntax.Node{values}}
		}
		put(schema, "enum", t.literal(v.With(values)))
		return schema
	case v.Is(syntax.Index) && (name == "optional" || name == "annotated"):
		return t.annotation(v.With(cmp.Or(append(slices.Clone(v.Value.Items[:min(len(v.Value.Items), 1)]), v.Value)...)))
	case jsonTypes[name] != "":
		return t.typed(jsonTypes[name], v)
	default:
		if class := v.Resolve(); class.Is(syntax.Class) && !hasBase(class, "Enum") {
			return t.reference(class, v)
		}
	}
	return t.typed("", v)
}

// reference points at a nested model. Its definition is made later, since it may lead back here.
func (t *translator) reference(class, at constant.Value) *document.Node {
	name, known := t.defined[class.Node]
	if !known {
		name = class.Name
		if slices.ContainsFunc(t.nested, func(other constant.Value) bool { return other.Name == name }) {
			name += strconv.Itoa(len(t.nested))
		}
		if t.defined == nil {
			t.defined = map[*syntax.Node]string{}
		}
		t.defined[class.Node] = name
		t.nested = append(t.nested, class)
	}
	schema := t.node(document.Object, at)
	put(schema, "$ref", t.scalar(document.String, "#/$defs/"+name, at))
	return schema
}

// withDefinitions completes a schema with the models that it refers to, each once, as the frameworks do.
func (t *translator) withDefinitions(schema *document.Node) *document.Node {
	if schema == nil || len(t.nested) == 0 {
		return schema
	}
	definitions := t.node(document.Object, t.home)
	for i := 0; i < len(t.nested); i++ { // a model may add others
		put(definitions, t.defined[t.nested[i].Node], t.model(t.nested[i]))
	}
	put(schema, "$defs", definitions)
	t.nested, t.defined = nil, nil
	return schema
}
