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
	if options := t.goOptions(s); options != nil {
		return options
	}
	b := t.object(s.anchor)
	switch {
	case fn.Is(syntax.Func) && fn.Language() == syntax.Python:
		for _, parameter := range fn.Items {
			t.vague[b.Node] = t.vague[b.Node] || parameter.Text == "**"
			if IsArgument(fn.With(parameter)) {
				t.addField(b, fn.With(parameter), parameter.Name, parameter.Type, parameter.Value)
			}
		}
		t.refuseMappings(fn, b.Node)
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
	isGiven := isFilledIn(parameter.With(parameter.Type)) || parameter.Value.Is(syntax.Call) && isFilledIn(parameter.With(parameter.Value))
	return parameter.Text == "" && !frameworkParameters[parameter.Name] && !isGiven
}

type objectBuilder struct {
	*document.Node
	t *translator
}

// typed returns a schema of which only the type is known, or with "" not even that.
func (t *translator) typed(kind string, at constant.Value) *document.Node {
	schema := t.exactly(kind, at)
	t.vague[schema] = kind == "" || kind == "array"
	return schema
}

// exactly returns a schema that is known to give no more than a type, or with "" to take any value.
func (t *translator) exactly(kind string, at constant.Value) *document.Node {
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
	b.require(name, required)
}

func (b objectBuilder) require(name string, isRequired bool) {
	list := b.Get("required")
	list.Children = slices.DeleteFunc(list.Children, func(n *document.Node) bool { return n.Text == name })
	if isRequired {
		list.Children = append(list.Children, b.t.scalar(document.String, name, b.t.home))
	}
}

// merge adds another object's properties, which replace those of the same name.
func (b objectBuilder) merge(other *document.Node) {
	b.t.vague[b.Node] = b.t.vague[b.Node] || b.t.vague[other]
	required := other.Get("required").Strings()
	for _, property := range other.Get("properties").Members() {
		put(b.Get("properties"), property.Key, property)
		b.require(property.Key, slices.Contains(required, property.Key))
	}
}

func (t *translator) arrayOf(items *document.Node, at constant.Value) *document.Node {
	schema := t.typed("array", at)
	put(schema, "items", items)
	return schema
}

// composed returns a schema of alternatives or of parts.
func (t *translator) composed(keyword string, at constant.Value, schemas ...*document.Node) *document.Node {
	schema := t.typed("", at)
	put(schema, keyword, t.list(at, schemas))
	return schema
}

var kindTypes = map[document.Kind]string{document.String: "string", document.Number: "number", document.Bool: "boolean"}

// choices returns the schema of one value, or of those in a list, an object or an enum.
func (t *translator) choices(v, at constant.Value) *document.Node {
	values := &syntax.Node{Kind: syntax.List}
	switch v = v.Resolve(); {
	case v.Node == nil:
		return t.typed("", at)
	case v.Is(syntax.List):
		values.Items = v.Items
	case v.Is(syntax.Call) && v.Callee() == "values" && v.Argument(0).Resolve().Node != v.Node && v.Begin(listing): // Object.values
		defer v.Done()
		return t.choices(v.Argument(0), at)
	case v.Is(syntax.Object), v.Is(syntax.Class):
		for _, member := range slices.Concat(v.Items, v.Body) {
			if member.Is(syntax.Pair) || member.Is(syntax.Assign) || member.Is(syntax.Spread) {
				values.Items = append(values.Items, enumValue(v, member))
			}
		}
	default:
		values.Items = []*syntax.Node{v.Node}
	}
	values.Start, values.End = v.Start, v.End
	schema := t.typed("", at)
	t.putKnown(schema, "enum", v.With(values))
	listed := schema.Get("enum").Items()
	isOtherKind := func(value *document.Node) bool { return value.Kind != listed[0].Kind }
	if len(listed) > 0 && kindTypes[listed[0].Kind] != "" && !slices.ContainsFunc(listed, isOtherKind) {
		kind := kindTypes[listed[0].Kind]
		isFraction := func(value *document.Node) bool { return strings.Contains(value.Text, ".") }
		if kind == "number" && at.Language() == syntax.Python && !slices.ContainsFunc(listed, isFraction) {
			kind = "integer"
		}
		put(schema, "type", t.scalar(document.String, kind, at))
	} else if at.Callee() == "enum" {
		put(schema, "type", t.scalar(document.String, "string", at))
	}
	return schema
}

// isWrittenOut tells a JSON Schema from an object of names and their schemas.
func isWrittenOut(object constant.Value) bool {
	return object.Get("type").AsName() != "" || object.Get("properties").Resolve().Is(syntax.Object) ||
		cmp.Or(object.Get("any_of"), object.Get("one_of")).Is(syntax.List)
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
	case resolved.Is(syntax.Object) && isWrittenOut(resolved):
		schema := cmp.Or(t.literal(v), t.typed("", v))
		if v.Is(syntax.Name) && v.File() == resolved.File() {
			t.addLater(schema, resolved.With(resolved.In.Node), v.Name)
		}
		return schema
	case resolved.Is(syntax.Object):
		return t.fields(resolved)
	case resolved.Is(syntax.Call):
		switch name, arguments := resolved.Callee(), resolved.Positional(); {
		case (name == "model_json_schema" || name == "schema") && resolved.Target.Is(syntax.Member):
			return t.schema(resolved.With(resolved.Target.Target))
		case text.ContainsAny(name, "json_schema", "zod_schema") && len(arguments) > 0:
			return t.schema(arguments[0])
		case strings.HasPrefix(resolved.Qualified(), "zod"), isZodChain(resolved), isTypeBox(resolved):
			schema, _ := t.zod(resolved)
			return schema
		case resolved.Language() == syntax.Script && resolved.Enter().Result().Is(syntax.Object):
			return t.schema(resolved.Enter().Result())
		case len(arguments) > 0 && arguments[0].Resolve().Is(syntax.Object): // a helper that adds to a schema
			t.partial = true
			schema := t.schema(arguments[0])
			t.addByHelper(schema, resolved)
			t.vague[schema] = true
			return schema
		case resolved.Enter().Result().Node != nil:
			return t.schema(resolved.Enter().Result())
		}
	}
	t.partial = true
	return t.object(v).Node
}

// fields translates an object of names and their zod schemas, or their Python types.
func (t *translator) fields(object constant.Value) *document.Node {
	b := t.object(object)
	if !object.Is(syntax.Object) {
		t.partial = true
		return b.Node
	}
	for _, item := range object.Items {
		switch {
		case item.Is(syntax.Spread):
			b.merge(t.schema(object.With(item.Value)))
		case item.Name == "", !item.Is(syntax.Pair):
			t.partial = true
		case object.Language() == syntax.Python:
			t.addField(b, object.With(item), item.Name, item.Value, nil)
		default:
			field, required := t.zod(object.With(item.Value))
			b.add(item.Name, field, required, object.With(item))
		}
	}
	return b.Node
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
		class := t.nested[i]
		model := t.model(class)
		if doc := docOf(class); doc != "" {
			put(model, "description", t.scalar(document.String, doc, class))
		}
		put(definitions, t.defined[class.Node], model)
	}
	put(schema, "$defs", definitions)
	t.nested, t.defined = nil, nil
	return schema
}
