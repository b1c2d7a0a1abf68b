package code

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
)

// This file makes of a zod schema the JSON Schema that zod's converters do.

var (
	zodFormats = text.SetOf("uuid datetime date cuid ulid")
	// zodStrings are zod 4's builders for strings of some format.
	zodStrings = text.SetOf("uuid cuid ulid email url base64 datetime time duration")
	// zodUnwritable are the types for which zod 4 throws rather than write a schema.
	zodUnwritable = text.SetOf("date bigint map set symbol custom instanceof")
	zodBounds     = map[string]string{
		"min": "minimum", "gte": "minimum", "gt": "exclusiveMinimum", "max": "maximum", "lte": "maximum", "lt": "exclusiveMaximum",
	}
)

// isZod reports whether an expression is the library itself, or one of its namespaces.
func isZod(v constant.Value) bool {
	if v.Is(syntax.Member) && (v.Name == "coerce" || v.Name == "iso") {
		v = v.With(v.Target)
	}
	if !v.Is(syntax.Name) {
		return false
	}
	if v.Name == "z" || v.Name == "zod" {
		return true
	}
	library := libraryOf(v)
	return library == "zod" || strings.HasPrefix(library, "zod/")
}

// isZodChain reports whether a call is a builder, or a method of what one made.
func isZodChain(v constant.Value) bool {
	call := v.Resolve()
	if !call.Is(syntax.Call) || !call.Target.Is(syntax.Member) || !call.Begin(unwrapping) {
		return false
	}
	defer call.Done()
	return isZod(call.With(call.Target.Target)) || isZodChain(call.With(call.Target.Target))
}

// zod reads a chain such as z.string().optional().describe("…") from its end.
func (t *translator) zod(v constant.Value) (schema *document.Node, required bool) {
	call := v.Evaluate()                                                                       // it may be the project's own helper
	if call.Is(syntax.Member) && call.Target.LastName() == "shape" && call.Begin(unwrapping) { // a field of another schema
		defer call.Done()
		object := t.schema(call.With(call.Target))
		if field := object.Get("properties").Get(call.Name); field != nil {
			return field, slices.Contains(object.Get("required").Strings(), call.Name)
		}
	}
	if !call.Is(syntax.Call) || !call.Target.Is(syntax.Member) || !call.Begin(unwrapping) {
		t.partial = true
		return t.typed("", v), false
	}
	defer call.Done()
	if isZod(call.With(call.Target.Target)) {
		return t.zodBuilder(call)
	}
	if isTypeBox(call) {
		return t.typeBox(call)
	}
	schema, required = t.zod(call.With(call.Target.Target))
	first := call.Argument(0)
	switch name := call.Callee(); name {
	case "optional", "nullish", "catch":
		required = false
	case "nonoptional":
		required = true
	case "exclude", "extract":
		t.narrow(schema, first, name == "extract")
	case "default", "prefault":
		t.putKnown(schema, "default", first)
		required = false
	case "describe":
		t.describe(schema, first)
	case "meta":
		t.describe(schema, first.Resolve().Get("description"))
		t.vague[schema] = true // it may give any keyword
	case "array":
		return t.arrayOf(schema, call), true
	case "or":
		other, otherIsRequired := t.zod(first)
		return t.composed("anyOf", call, schema, other), required && otherIsRequired
	case "and":
		other, _ := t.zod(first)
		return t.composed("allOf", call, schema, other), required
	case "extend", "safe_extend", "merge", "pick", "omit", "partial", "required":
		t.reshape(schema, name, first)
	default:
		t.zodCheck(schema, call)
	}
	return schema, required
}

// narrow keeps only some values of an enum, or all but those.
func (t *translator) narrow(schema *document.Node, some constant.Value, keep bool) {
	values, named := schema.Get("enum"), t.literal(some).Strings()
	if values != nil && named != nil {
		values.Children = slices.DeleteFunc(values.Children, func(n *document.Node) bool { return slices.Contains(named, n.Text) != keep })
	}
}

// zodCheck adds what a method such as max or regex asks of a value.
func (t *translator) zodCheck(schema *document.Node, call constant.Value) {
	name, first := call.Callee(), call.Argument(0)
	kind := schema.Get("type").Str()
	switch {
	case name == "int":
		put(schema, "type", t.scalar(document.String, "integer", call))
	case zodBounds[name] != "" && (kind == "number" || kind == "integer"):
		t.putKnown(schema, zodBounds[name], first)
	case name == "min", name == "max":
		t.putLength(schema, name, first)
	case signBounds[name] != "":
		put(schema, signBounds[name], t.scalar(document.Number, "0", call))
	case zodFormats[name]:
		put(schema, "format", t.scalar(document.String, name, call))
	case name == "regex":
		if pattern := first.Resolve(); pattern.Is(syntax.Other) && pattern.Text == "regex" {
			written := pattern.Source()
			put(schema, "pattern", t.scalar(document.String, written[1:max(1, strings.LastIndexByte(written, '/'))], first))
		}
	case name == "refine", name == "super_refine":
		t.refined = true
	case name == "pipe", name == "transform", name == "openapi":
		t.vague[schema] = true
	}
}

// zodBuilder reads the start of a chain.
func (t *translator) zodBuilder(call constant.Value) (schema *document.Node, required bool) {
	name, first := call.Callee(), call.Argument(0)
	isISO := call.Target.Target.LastName() == "iso"
	switch name {
	case "any", "unknown":
		return t.exactly("", call), usesZod4(call)
	case "object", "strict_object", "loose_object":
		return t.schema(first), true
	case "array":
		items, _ := t.zod(first)
		if strings.HasPrefix(first.Resolve().Source(), "z.any(") && !usesZod4(call) {
			return t.exactly("array", call), true
		}
		return t.arrayOf(items, call), true
	case "tuple":
		schema = t.typed("array", call)
		put(schema, "items", t.list(call, t.zodList(first)))
		return schema, true
	case "union":
		return t.composed("anyOf", call, t.zodList(first)...), true
	case "discriminated_union":
		return t.composed("anyOf", call, t.zodList(call.Argument(1))...), true
	case "intersection":
		return t.composed("allOf", call, t.zodList(call.With(&syntax.Node{Kind: syntax.List, Items: call.Items}))...), true
	case "literal", "enum", "native_enum":
		return t.choices(first, call), true
	case "optional", "nullish":
		schema, _ = t.zod(first)
		return schema, false
	case "nullable":
		return t.zod(first)
	case "preprocess":
		schema, required = t.zod(call.Argument(1))
		t.vague[schema] = true
		return schema, required
	case "lazy":
		t.partial = true
	case "null":
		return t.typed("null", call), true
	}
	if isISO || zodStrings[name] {
		schema = t.typed("string", call)
		t.zodCheck(schema, call)
		return schema, true
	}
	schema = t.typed(jsonTypes[name], call)
	if name == "date" && !usesZod4(call) {
		schema = t.typed("string", call)
		put(schema, "format", t.scalar(document.String, "date-time", call))
	}
	if options := first.Resolve(); options.Is(syntax.Object) && !usesZod4(call) {
		t.describe(schema, options.Get("description"))
	}
	if zodUnwritable[name] && usesZod4(call) {
		t.unwritable[schema] = fmt.Sprintf("zod 4 cannot write z.%s() as JSON Schema, and throws when the tools are listed", name)
	}
	return schema, true
}

// zodList reads a list of schemas. One that cannot be worked out stands for the rest.
func (t *translator) zodList(v constant.Value) (schemas []*document.Node) {
	list := v.Resolve()
	if !list.Is(syntax.List) {
		t.partial = true
		return []*document.Node{t.typed("", v)}
	}
	for _, item := range list.Items {
		schema, _ := t.zod(list.With(item))
		schemas = append(schemas, schema)
	}
	return schemas
}

// reshape applies a method that makes one object of another.
func (t *translator) reshape(object *document.Node, method string, argument constant.Value) {
	properties, required := object.Get("properties"), object.Get("required")
	if properties == nil || required == nil {
		t.partial = true
		return
	}
	if method == "merge" || strings.HasSuffix(method, "extend") {
		objectBuilder{object, t}.merge(t.schema(argument))
		return
	}
	mask := argument.Resolve()
	if argument.Node != nil && !mask.Is(syntax.Object) {
		t.partial, t.vague[object] = true, true
		properties.Children, required.Children = nil, nil
		return
	}
	isMasked := func(name string) bool {
		return mask.Node == nil || slices.ContainsFunc(mask.Items, func(key *syntax.Node) bool { return key.Name == name })
	}
	for _, property := range slices.Clone(properties.Children) {
		if isMasked(property.Key) == (method == "pick") {
			continue
		}
		objectBuilder{object, t}.require(property.Key, method == "required")
		if method == "pick" || method == "omit" {
			properties.Children = slices.DeleteFunc(properties.Children, func(n *document.Node) bool { return n == property })
		}
	}
}

var zod4Dependency = text.Pattern(`"zod"\s*:\s*"[\^~>=]*4\b`)

// usesZod4 goes by what a file imports, or else by what its package depends on.
func usesZod4(v constant.Value) bool {
	for _, imported := range v.File().Imports {
		if strings.HasPrefix(imported.Text, "zod/v") {
			return strings.HasPrefix(imported.Text, "zod/v4")
		}
	}
	return zod4Dependency().MatchString(packageJSON(v))
}

// packageJSON returns the text of the nearest package.json, or "".
func packageJSON(v constant.Value) string {
	for dir := path.Dir(v.File().Path); ; dir = path.Dir(dir) {
		content, found := v.Evaluator.Peek(path.Join(dir, "package.json"))
		if found || dir == path.Dir(dir) {
			return content
		}
	}
}
