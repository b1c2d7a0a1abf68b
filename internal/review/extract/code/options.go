package code

import (
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
)

// This file makes a schema of mcp-go's options, such as WithString("name", Required()).

var optionKeywords = map[string]string{
	"description": "description", "pattern": "pattern", "min": "minimum", "max": "maximum",
	"default_string": "default", "default_number": "default", "default_bool": "default",
}

// goOptions returns nil if no option declares a parameter.
func (t *translator) goOptions(s shape) *document.Node {
	b := t.object(s.anchor)
	for _, settings := range s.settings {
		for _, option := range settings.Positional() {
			if shared := option.Evaluate(); shared.Is(syntax.Call) { // it may be in a variable, or come from a helper
				option = shared
			}
			kind, isOption := strings.CutPrefix(option.Callee(), "with_")
			switch {
			case option.Node == s.anchor.Node, kind == "description", strings.HasSuffix(kind, "annotation"):
			case isOption && option.Is(syntax.Call) && (jsonTypes[kind] != "" || kind == "any") && option.Argument(0).AsName() != "":
				name := option.Argument(0)
				b.add(name.AsName(), t.goOption(jsonTypes[kind], option), strings.Contains(option.Source(), "Required()"), name)
			default: // a helper, which may add parameters
				t.vague[b.Node] = true
			}
		}
		if len(settings.Positional()) < len(settings.Items) {
			t.vague[b.Node] = true
		}
	}
	if len(b.Get("properties").Children) == 0 {
		return nil
	}
	return b.Node
}

func (t *translator) goOption(kind string, option constant.Value) *document.Node {
	schema := t.exactly(kind, option)
	for _, item := range option.Items[1:] {
		setting := option.With(item)
		switch name := setting.Callee(); {
		case name == "required":
		case optionKeywords[name] != "":
			t.putKnown(schema, optionKeywords[name], setting.Argument(0))
		case name == "enum":
			values := &syntax.Node{Kind: syntax.List, Items: item.Items, Start: item.Start, End: item.End}
			t.putKnown(schema, "enum", setting.With(values))
		case name == "with_string_items", name == "with_number_items", name == "with_boolean_items":
			put(schema, "items", t.typed(text.Words(name)[1], setting))
		case name == "with_string_enum_items":
			put(schema, "items", t.choices(setting.Argument(0), setting))
		case name == "properties":
			t.putKnown(schema, "properties", setting.Argument(0))
			t.vague[schema] = true
		case name == "items":
			t.putKnown(schema, "items", setting.Argument(0))
			t.vague[schema] = true
		default:
			t.vague[schema] = true
		}
	}
	return schema
}
