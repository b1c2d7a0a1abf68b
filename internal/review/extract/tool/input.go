package tool

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
)

// inputSchema returns the whole JSON Schema of a tool's arguments, as a model would be sent it, or "" if it has none.
func inputSchema(d definition) string {
	listed := slices.Concat(d.arguments, d.input.Items())
	if !d.input.Is(document.Object) && len(listed) == 0 {
		return ""
	}
	w := schemaWriter{root: d.root}
	schema := map[string]any{}
	if d.input.Is(document.Object) {
		if whole, ok := w.value(asSchema(d.input)).(map[string]any); ok {
			schema = whole
		}
	}
	for _, argument := range listed {
		w.addArgument(schema, argument)
	}
	encoded, _ := json.Marshal(schema) // only a number such as .inf fails, and no provider takes that
	return string(encoded)
}

// schemaWriter copies a schema out of its file. References into root, the rest of an OpenAPI document, are written out.
type schemaWriter struct {
	root     *document.Node
	followed int
}

// maxFollowed ends a schema that refers to itself. What lies deeper takes any value.
const maxFollowed = 50

func (w *schemaWriter) value(n *document.Node) any {
	if target, ok := strings.CutPrefix(n.Get("$ref").Str(), "#/"); ok && w.root != nil {
		w.followed++
		found := w.root.At(strings.Split(target, "/")...)
		if found == nil || w.followed > maxFollowed {
			return map[string]any{}
		}
		return w.value(found)
	}
	switch {
	case n.Is(document.Object):
		members := map[string]any{}
		for _, member := range n.Children {
			members[member.Key] = w.value(member)
		}
		return members
	case n.Is(document.Array):
		items := []any{}
		for _, item := range n.Children {
			items = append(items, w.value(item))
		}
		return items
	case n.Is(document.String) && n.Key == "type" && capitalTypes[n.Text]:
		return strings.ToLower(n.Text)
	}
	return n.Value()
}

// capitalTypes are Gemini's spellings.
var capitalTypes = text.SetOf("OBJECT ARRAY STRING NUMBER INTEGER BOOLEAN")

// addArgument adds one of a list of named arguments to an object's schema.
func (w *schemaWriter) addArgument(schema map[string]any, argument *document.Node) {
	name := argument.Get("name").Str()
	property, ok := w.value(cmp.Or(argument.Get("schema"), argument)).(map[string]any)
	if name == "" || !ok {
		return
	}
	if !argument.Has("schema") {
		delete(property, "name")
		delete(property, "in")
		delete(property, "required")
	}
	if description := argument.Get("description").Str(); description != "" {
		property["description"] = description
	}
	properties, ok := schema["properties"].(map[string]any)
	if !ok {
		properties = map[string]any{}
		schema["properties"] = properties
	}
	properties[name] = property
	if argument.Get("required").True() {
		required, _ := schema["required"].([]any)
		schema["required"] = append(required, name)
	}
}
