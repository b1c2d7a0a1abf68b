package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
)

// This file reads what pydantic adds to Python's types: its own types, and what Field says.

var (
	fieldKeywords = [][2]string{
		{"ge", "minimum"}, {"le", "maximum"}, {"gt", "exclusiveMinimum"}, {"lt", "exclusiveMaximum"}, {"pattern", "pattern"},
	}
	// libraryTypes are the types of pydantic, and of the standard libraries of Python and Go, by their names in lower case.
	libraryTypes = map[string]text.Set{
		"string": text.SetOf(`datetime date time timedelta uuid uuid4 path filepath directorypath bytes anyurl httpurl anyhttpurl emailstr
			secretstr strictstr constr`),
		"integer": text.SetOf(`strictint conint positiveint negativeint nonnegativeint nonpositiveint
			int8 int16 int32 uint uint8 uint16 uint32 uint64`),
		"number":  text.SetOf("strictfloat confloat positivefloat negativefloat nonnegativefloat nonpositivefloat finitefloat float32"),
		"boolean": text.SetOf("strictbool"),
		"array":   text.SetOf("set frozenset tuple conlist"),
	}
	libraryFormats = map[string]string{"datetime": "date-time", "date": "date", "uuid": "uuid"}
	// signBounds are the keywords that a word such as "positive" sets to zero, in pydantic and in zod.
	signBounds = map[string]string{
		"positive": "exclusiveMinimum", "negative": "exclusiveMaximum", "nonnegative": "minimum", "nonpositive": "maximum",
	}
)

// libraryType returns the schema of a type such as UUID, PositiveInt or conint(le=5), or one of no type.
func (t *translator) libraryType(v constant.Value) *document.Node {
	name := text.Lower(v.LastName())
	for kind, names := range libraryTypes {
		if !names[name] {
			continue
		}
		schema := t.typed(kind, v)
		if format := libraryFormats[name]; format != "" {
			put(schema, "format", t.scalar(document.String, format, v))
		}
		if bound := signBounds[strings.TrimSuffix(strings.TrimSuffix(name, "int"), "float")]; bound != "" {
			put(schema, bound, t.scalar(document.Number, "0", v))
		}
		arguments := append(typeArguments(v), v.Positional()...)
		if kind == "array" && len(arguments) > 0 && (name != "tuple" || strings.Contains(v.Source(), "...")) {
			put(schema, "items", t.annotation(arguments[0]))
		}
		t.addConstraints(schema, v)
		return schema
	}
	return t.typed("", v)
}

// addDetails copies what a call of Field says, and reports whether it gives a default.
func (t *translator) addDetails(schema *document.Node, field constant.Value) bool {
	t.describe(schema, field.Get("description"))
	t.addConstraints(schema, field)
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

// addConstraints copies the bounds that a call gives by key, or by its own name as Le(9) does.
func (t *translator) addConstraints(schema *document.Node, call constant.Value) {
	for _, keyword := range fieldKeywords {
		t.putKnown(schema, keyword[1], call.Get(keyword[0]))
		if call.Callee() == keyword[0] {
			t.putKnown(schema, keyword[1], call.Argument(0))
		}
	}
	t.putLength(schema, "min", call.Get("min_length"))
	t.putLength(schema, "max", call.Get("max_length"))
}

// putLength sets the "min" or the "max" of a string's or an array's length.
func (t *translator) putLength(schema *document.Node, end string, length constant.Value) {
	switch schema.Get("type").Str() {
	case "string":
		t.putKnown(schema, end+"Length", length)
	case "array":
		t.putKnown(schema, end+"Items", length)
	}
}

// publishedName returns the name under which a model's field appears in its schema.
func publishedName(field constant.Value) string {
	details := append(typeArguments(field.With(field.Type)), field.With(field.Value))
	for _, detail := range details {
		call := detail.CallOf("field")
		if alias := cmp.Or(call.Get("validation_alias").AsName(), call.Get("alias").AsName()); alias != "" {
			return alias
		}
	}
	return field.Target.Name
}

// enumValue returns the value of an enum's member. In a StrEnum, auto() is the member's name in lower case.
func enumValue(enum constant.Value, member *syntax.Node) *syntax.Node {
	if enum.Is(syntax.Class) && hasBase(enum, "StrEnum") && member.Value.LastName() == "auto" {
		return &syntax.Node{Kind: syntax.String, Text: text.Lower(member.Target.LastName()), Start: member.Start, End: member.End}
	}
	return member.Value
}

var (
	frameworkParameters = text.SetOf("self cls ctx tool_context run_manager")
	injectedType        = text.Pattern(`(?:Context|ContextWrapper|Session|FileSystem|RunnableConfig|ToolRuntime)$|^Injected`)
	injectingCalls      = text.SetOf("depends current_context")
)

// isFilledIn reports whether a type, or a default, tells a framework to give the parameter itself.
// Only names count: a description may well speak of a context or a session.
func isFilledIn(v constant.Value) bool {
	arguments := typeArguments(v)
	switch {
	case v.Is(syntax.String): // a forward reference
		name, _, _ := strings.Cut(strings.TrimPrefix(v.Text, "Optional["), " ")
		name, _, _ = strings.Cut(strings.TrimSuffix(name, "]"), "[")
		return injectedType().MatchString(name)
	case v.Is(syntax.Binary):
		return isFilledIn(v.With(v.Target)) || isFilledIn(v.With(v.Value))
	case len(arguments) > 0 && (typeWrappers[text.Lower(v.LastName())] || v.LastName() == "Union"):
		isMarker := func(detail constant.Value) bool { return !detail.Is(syntax.String) && isFilledIn(detail) }
		return isFilledIn(arguments[0]) || slices.ContainsFunc(arguments[1:], isMarker)
	}
	return injectedType().MatchString(v.LastName()) || v.Is(syntax.Call) && injectingCalls[v.Callee()]
}
