package code

import (
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
)

// This file makes a schema of TypeBox's builders, whose options are JSON Schema's own keywords.

func isTypeBox(call constant.Value) bool {
	return call.Is(syntax.Call) && call.Target.Is(syntax.Member) && strings.Contains(libraryOf(call.With(call.Target.Target)), "typebox")
}

// libraryOf returns the module that a name is imported from, or "".
func libraryOf(name constant.Value) string {
	if !name.Is(syntax.Name) {
		return ""
	}
	if imported := name.Resolve(); imported.Is(syntax.Import) {
		return imported.Text
	}
	return ""
}

func (t *translator) typeBox(call constant.Value) (schema *document.Node, required bool) {
	name, first, options := call.Callee(), call.Argument(0), call.Argument(1)
	switch name {
	case "optional":
		schema, _ = t.zod(first)
		return schema, false
	case "object":
		schema = t.fields(first.Resolve())
	case "array":
		items, _ := t.zod(first)
		schema = t.arrayOf(items, call)
	case "union":
		schema = t.composed("anyOf", call, t.zodList(first)...)
	case "literal", "enum":
		schema = t.choices(first, call)
	case "record":
		schema, options = t.typed("object", call), call.Argument(2)
	case "string", "number", "integer", "boolean", "null":
		schema, options = t.typed(name, call), first
	case "any", "unknown":
		schema, options = t.typed("", call), first
	default:
		t.partial = true
		return t.typed("", call), true
	}
	if options = options.Resolve(); options.Is(syntax.Object) {
		for _, option := range options.Items {
			if option.Name != "" {
				t.putKnown(schema, option.Name, options.With(option.Value))
			}
		}
	}
	return schema, true
}
