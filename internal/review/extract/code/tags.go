package code

import (
	"cmp"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
)

// This file makes a parameter of a Go struct's field and its tags.

var (
	goTag = text.Pattern(`(\w+):("(?:[^"\\]|\\.)*")`)
	// tagSettings matches a tag that is a list of settings. For the official SDK the whole tag is the description.
	tagSettings = text.Pattern(`^(?:required(?:,|$)|\w+=)`)
	tagKeywords = text.SetOf("description default enum minimum maximum pattern format")
)

func (t *translator) addGoField(b objectBuilder, field constant.Value) {
	tags := map[string]string{}
	for _, tag := range goTag().FindAllStringSubmatch(field.Doc, -1) {
		tags[tag[1]], _ = strconv.Unquote(tag[2]) // Go too reads a broken tag as none
	}
	name, options, _ := strings.Cut(tags["json"], ",")
	if name == "-" || !token.IsExported(field.Target.Name) {
		return
	}
	schema := t.annotation(field.With(field.Type))
	description, isRequired := tags["jsonschema"], !strings.Contains(options, "omit")
	if tagSettings().MatchString(description) {
		settings := strings.Split(strings.ReplaceAll(description, `\,`, "\x00"), ",")
		t.addTagSettings(schema, settings, field)
		description, isRequired = "", isRequired || slices.Contains(settings, "required")
	}
	description = cmp.Or(tags["jsonschema_description"], description, tags["description"])
	if description != "" {
		put(schema, "description", t.scalar(document.String, description, field))
	}
	t.attributes[schema] = field.Target.Name
	b.add(cmp.Or(name, field.Target.Name), schema, isRequired, field.With(field.Target))
}

// addTagSettings copies settings such as "minimum=1". A zero byte in one stands for a comma.
func (t *translator) addTagSettings(schema *document.Node, settings []string, field constant.Value) {
	kind := schema.Get("type").Str()
	var values []*document.Node
	for _, setting := range settings {
		keyword, content, _ := strings.Cut(strings.ReplaceAll(setting, "\x00", ","), "=")
		// On a list or a struct, most settings are about what it holds.
		if !tagKeywords[keyword] || keyword != "description" && (kind == "" || kind == "array" || kind == "object") {
			continue
		}
		value := t.scalar(document.String, content, field)
		if _, err := strconv.ParseFloat(content, 64); err == nil && kind != "string" {
			value.Kind = document.Number
		} else if kind == "boolean" && keyword == "default" {
			value.Kind = document.Bool
		}
		if keyword == "enum" {
			values = append(values, value)
		} else {
			put(schema, keyword, value)
		}
	}
	if values != nil {
		put(schema, "enum", t.list(field, values))
	}
}
