package tool

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// nameRules says which names of tools each dialect takes.
var nameRules = map[string]struct {
	allows func() *regexp.Regexp
	rule   string
}{
	openAI:    {shortName, "OpenAI takes only names of 1 to 64 letters, digits, _ and -"},
	anthropic: {shortName, "Anthropic takes only names of 1 to 64 letters, digits, _ and -"},
	bedrock:   {shortName, "Bedrock takes only names of 1 to 64 letters, digits, _ and -"},
	gemini:    {geminiName, "Gemini takes only names of letters, digits and _ . : - that start with a letter or _"},
	mcp:       {text.Pattern(`\S`), "its name is empty"},
}

// keywordKinds is what JSON Schema allows each keyword to be, in any draft. The
// check is made here because a validator would compile its meta-schemas at
// every start, and report neither a line nor the one keyword at fault.
var keywordKinds = map[string][]document.Kind{}

func init() {
	allow := func(keywords string, kinds ...document.Kind) {
		for keyword := range strings.FieldsSeq(keywords) {
			keywordKinds[keyword] = kinds
		}
	}
	allow("type", document.String, document.Array)
	allow("description title format pattern $ref", document.String)
	allow("enum required examples allOf anyOf oneOf prefixItems", document.Array)
	allow("properties patternProperties $defs definitions", document.Object)
	allow("additionalProperties not", document.Object, document.Bool)
	allow("items", document.Object, document.Bool, document.Array)
	allow("uniqueItems", document.Bool)
	allow("minimum maximum multipleOf minLength maxLength minItems maxItems", document.Number)
	allow("exclusiveMinimum exclusiveMaximum", document.Number, document.Bool)
}

var (
	jsonTypes     = text.SetOf("array boolean integer null number object string")
	strictRefuses = map[string]text.Set{
		openAI:    text.SetOf("allOf not if then else"),
		anthropic: text.SetOf("minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength"),
	}
	propertyName = text.Pattern(`^[a-zA-Z0-9_.-]{1,64}$`)
	shortName    = text.Pattern(`^[a-zA-Z0-9_-]{1,64}$`)
	geminiName   = text.Pattern(`^[a-zA-Z_][a-zA-Z0-9_.:-]{0,127}$`)

	// No provider checks the schemas of these dialects as they are written.
	looseDialects = text.SetOf("code function manifest adapter capability")
)

// checker collects the faults of one tool's schemas.
type checker struct {
	definition
	file            source.File
	provider        string
	strict          bool
	root            *document.Node
	faults, foreign []fact.Step
}

// check returns what the tool's own format refuses, and what only others do.
func check(f source.File, d definition) (faults, foreign []fact.Step) {
	c := &checker{definition: d, file: f, provider: d.provider(), root: d.input}
	c.strict = d.body.Get("strict").True() && strictRefuses[c.provider] != nil
	if rule, ok := nameRules[c.provider]; ok && !rule.allows().MatchString(d.name) {
		c.faults = append(c.faults, NoteOnName(f, d.nameSpan, "name", rule.rule))
	} else if c.provider == mcp && !shortName().MatchString(d.name) {
		c.foreign = append(c.foreign, NoteOnName(f, d.nameSpan, "name", nameRules[openAI].rule))
	}
	// OpenAPI has a schema language of its own, and so have many home-made formats.
	isJSONSchema := !looseDialects[d.dialect] || d.input.Get("properties", "anyOf", "oneOf", "allOf") != nil
	if d.input != nil && d.dialect != openAPI && isJSONSchema {
		c.checkRoot(d.input)
		c.checkSchema("", d.input, false)
	}
	if d.dialect == mcp && d.output.Is(document.Object) {
		c.root = d.output
		c.dialect, c.provider = function, function // no provider is sent an output schema
		c.checkSchema("output", d.output, false)
	}
	return c.faults, c.foreign
}

// fault notes something that the tool's own format refuses. at is the dotted name of the parameter, or "" at the root.
func (c *checker) fault(at string, n *document.Node, format string, args ...any) {
	observation := fmt.Sprintf(format, args...)
	if at != "" {
		observation = fmt.Sprintf("in %q, %s", at, observation)
	}
	c.faults = append(c.faults, c.note(c.file, observation, n, observation))
}

func (c *checker) checkRoot(schema *document.Node) {
	kind := schema.Get("type")
	switch {
	case schema.Kind != document.Object:
		c.fault("", schema, "its input schema is %s, not a mapping", schema.Kind)
	case kind == nil && (c.dialect == mcp || c.dialect == anthropic):
		c.fault("", schema, `its input schema lacks "type": "object"`)
	case kind.Is(document.String) && !strings.EqualFold(kind.Text, "object"):
		c.fault("", kind, `its input schema has type %q, and must have "object"`, kind.Text)
	}
	if composed := schema.Get("anyOf", "oneOf", "allOf"); composed != nil {
		c.refusedBy(composed, fmt.Sprintf("OpenAI and Anthropic refuse %s at the root of a schema", composed.Key), openAI, anthropic)
	}
	for _, property := range schema.Get("properties").Members() {
		if !propertyName().MatchString(property.Key) {
			c.refusedBy(property, fmt.Sprintf("Anthropic refuses the parameter name %q", property.Key), anthropic)
		}
	}
}

// checkSchema visits a schema and those inside it. A partial one adds to
// another, whose properties it may require.
func (c *checker) checkSchema(at string, schema *document.Node, partial bool) {
	for _, keyword := range schema.Members() {
		c.checkKeyword(at, keyword)
		switch keyword.Key {
		case "properties", "$defs", "definitions":
			// An alternative may name a property only to say more about it.
			c.checkProperties(at, keyword, !partial || schema.Has("type"))
		case "items", "prefixItems", "additionalProperties", "allOf", "anyOf", "oneOf", "not", "if", "then", "else":
			for _, inner := range keyword.OneOrMany() {
				c.checkSchema(at, inner, keyword.Key != "items")
			}
		}
	}
	if !partial {
		c.checkRequired(at, schema)
	}
	if reason := c.code.Unwritable[schema]; reason != "" {
		c.fault(at, schema, "%s", reason)
	}
	if at != "" {
		c.checkPortable(at, schema)
	}
	isVague := c.code.Vague[schema] || c.code.Vague[schema.Get("required")]
	if c.strict && !isVague && (schema.Has("properties") || schema.Get("type").Str() == "object") {
		c.checkStrict(at, schema)
	}
}

func (c *checker) checkProperties(at string, properties *document.Node, needTypes bool) {
	for _, property := range properties.Members() {
		name := strings.TrimPrefix(at+"."+property.Key, ".")
		switch {
		case property.Kind != document.Object && property.Kind != document.Bool:
			c.fault(at, property, "%q is %s, not a schema", property.Key, property.Kind)
		case needTypes && c.isUntyped(property):
			c.refusedBy(property, fmt.Sprintf("Gemini refuses %q, which has no type", name), gemini)
		}
		c.checkSchema(name, property, false)
	}
}

// checkRequired looks for required names that are no property, unless properties may come from elsewhere.
func (c *checker) checkRequired(at string, schema *document.Node) {
	properties := schema.Get("properties")
	if properties == nil && schema != c.root || schema.Get("$ref", "allOf", "anyOf", "oneOf", "patternProperties") != nil {
		return
	}
	if c.code.Vague[schema] || c.code.Vague[properties] {
		return
	}
	for _, name := range schema.Get("required").Items() {
		if !properties.Has(name.Text) {
			c.fault(at, name, "%q is required, but there is no such property", name.Text)
		}
	}
}

func (c *checker) checkKeyword(at string, keyword *document.Node) {
	// Gemini's schemas are protocol buffers: types are in capitals, and large integers are strings.
	loose := c.dialect == gemini || looseDialects[c.dialect]
	if kinds, known := keywordKinds[keyword.Key]; known && !slices.Contains(kinds, keyword.Kind) {
		isCommonSlip := keyword.Kind == document.Null || kinds[0] == document.Number || keyword.Key == "required" && c.dialect != gemini
		if !loose || !isCommonSlip {
			c.fault(at, keyword, "%s is %s, and must be %s", keyword.Key, keyword.Kind, kinds[0])
		}
		return
	}
	switch {
	case keyword.Key == "type":
		for _, name := range keyword.OneOrMany() {
			if !jsonTypes[name.Text] && (!loose || !jsonTypes[strings.ToLower(name.Text)]) {
				c.fault(at, name, "%q is not a JSON Schema type", name.Text)
			}
		}
	case keyword.Key == "$ref":
		isCheckable := strings.HasPrefix(keyword.Text, "#/") && !strings.Contains(keyword.Text, "%")
		if isCheckable && lookUp(c.root, keyword.Text) == nil {
			c.fault(at, keyword, "the reference %q leads nowhere", keyword.Text)
		}
	case c.strict && strictRefuses[c.dialect][keyword.Key]:
		c.fault(at, keyword, "strict mode does not take %s", keyword.Key)
	}
}

func (c *checker) checkStrict(at string, object *document.Node) {
	if !object.Get("additionalProperties").False() {
		c.fault(at, object, `strict mode needs "additionalProperties": false`)
	}
	required := object.Get("required").Strings()
	for _, property := range object.Get("properties").Members() {
		if c.dialect == openAI && !slices.Contains(required, property.Key) {
			c.fault(at, property, "strict mode needs %q to be required; allow null to make it optional", property.Key)
		}
	}
}
