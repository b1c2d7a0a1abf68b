package tool

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// This file finds where the parts of one definition disagree.

// contradictions compares each parameter's default, values and bounds with each other and with what is said of it.
func contradictions(f source.File, d definition, t *fact.Tool, inputs *flattener) (found []fact.Step) {
	documented := documentedParameters(t.Description)
	for i, p := range inputs.fields {
		schema := inputs.schemas[i]
		if p.Parent == "" {
			p.Description = cmp.Or(p.Description, documented[p.Name])
		}
		if d.code.Vague[schema.Get("enum")] {
			p.Enum = nil
		}
		add := func(subject, observation string) {
			if observation != "" {
				found = append(found, d.note(f, subject+" "+p.Name, schema, fmt.Sprintf("%q %s", p.Name, observation)))
			}
		}
		add("default", misstatedDefault(p))
		if !d.code.Vague[schema] || schema.Has("enum") {
			add("value", refusedDefault(p, schema))
		}
		add("bounds", wrongBounds(p, schema))
		// Strict mode requires everything, and makes a value optional by allowing null.
		isRequired := p.Required && p.Parent == "" && !d.code.Vague[d.input] && !d.body.Get("strict").True() && !isNullable(p)
		if isRequired && calledOptional().MatchString(p.Description) {
			add("required", "is described as optional, and is required")
		}
	}
	if !t.ListsAll {
		return found
	}
	for _, name := range slices.Sorted(maps.Keys(documented)) {
		isIt := func(p fact.Parameter) bool { return p.Name == name || strings.HasSuffix(p.Name, "."+name) }
		if !slices.ContainsFunc(t.Parameters, isIt) && !slices.Contains(d.code.Filled, name) && !takesAnyObject(t) {
			observation := fmt.Sprintf("its description documents %q, which it does not take", name)
			found = append(found, NoteOnName(f, d.nameSpan, "documented "+name, observation))
		}
	}
	return found
}

func isNullable(p fact.Parameter) bool { return slices.Contains(p.Types, "null") }

// takesAnyObject reports whether a tool's one parameter may have fields that are not listed.
func takesAnyObject(t *fact.Tool) bool {
	return len(t.Parameters) == 1 && (len(t.Parameters[0].Types) == 0 || slices.Contains(t.Parameters[0].Types, "object"))
}

// typesOfKind are the types that a scalar can satisfy.
var typesOfKind = map[document.Kind]text.Set{
	document.String: text.SetOf("string"), document.Bool: text.SetOf("boolean"), document.Number: text.SetOf("number integer"),
}

// fitsType is true unless a scalar surely has another type than its schema.
func fitsType(value, schema *document.Node) bool {
	kind := schema.Get("type").Str()
	return value == nil || typesOfKind[value.Kind] == nil || !jsonTypes[kind] || typesOfKind[value.Kind][kind]
}

// refusedDefault says why a parameter's own schema would refuse its default or its listed values.
func refusedDefault(p fact.Parameter, schema *document.Node) string {
	values, fallback := schema.Get("enum").Items(), schema.Get("default")
	if len(values) > 0 && !slices.ContainsFunc(values, func(value *document.Node) bool { return fitsType(value, schema) }) {
		return fmt.Sprintf("has type %s, and none of its listed values has", schema.Get("type").Text)
	}
	if fallback == nil || typesOfKind[fallback.Kind] == nil || fallback.Text == "" {
		return ""
	}
	isListed := slices.ContainsFunc(p.Enum, func(value string) bool { return isSame(value, fallback.Text) })
	number, least, most := fallback.Float(), schema.Get("minimum").Float(), schema.Get("maximum").Float()
	switch {
	case !fitsType(fallback, schema):
		return fmt.Sprintf("has type %s, and its default, %s, is %s", schema.Get("type").Text, fallback.Text, fallback.Kind)
	case len(values) > 0 && len(p.Enum) > 0 && !isListed:
		return fmt.Sprintf("defaults to %s, which is not one of its values", fallback.Text)
	case number != nil && (least != nil && *number < *least || most != nil && *number > *most):
		return fmt.Sprintf("defaults to %s, which is out of its bounds", fallback.Text)
	}
	return ""
}

func isSame(a, b string) bool {
	x, notNumber := strconv.ParseFloat(a, 64)
	y, otherIsNot := strconv.ParseFloat(b, 64)
	return a == b || notNumber == nil && otherIsNot == nil && x == y
}

func misstatedDefault(p fact.Parameter) string {
	if stated := otherStatedDefault(p, p.Default); stated != "" {
		return fmt.Sprintf("is said to default to %s, and defaults to %s", stated, p.Default)
	}
	return ""
}

// OtherDefault returns the default that a parameter's schema or description promises, or "" if that is the one in use.
func OtherDefault(p fact.Parameter, used string) string {
	if p.Default == "" {
		return otherStatedDefault(p, used)
	}
	if isPlaceholder(used) || isSame(p.Default, used) {
		return ""
	}
	return p.Default
}

// isPlaceholder reports whether a default may only stand for "not given".
func isPlaceholder(value string) bool {
	return placeholders[value] || value == "" || isSame(value, "0")
}

var placeholders = text.SetOf("-1 null .")

func wrongBounds(p fact.Parameter, schema *document.Node) string {
	least, most := schema.Get("minimum").Float(), schema.Get("maximum").Float()
	if most == nil {
		return ""
	}
	if least != nil && *least > *most {
		return "has a minimum above its maximum"
	}
	if stated := statedMaximum().FindStringSubmatch(p.Description); stated != nil && !isSame(stated[1], schema.Get("maximum").Text) {
		return fmt.Sprintf("is said to go up to %s, and its maximum is %s", stated[1], schema.Get("maximum").Text)
	}
	return ""
}
