package tool

import (
	"fmt"
	"slices"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/fact"
)

// This file holds what JSON Schema allows and some provider refuses.

// remarks are the keywords that say nothing of what a value is.
var remarks = text.SetOf("description title default examples")

// refusedBy notes something that the named providers refuse. Code that names no provider is held to OpenAI's rules,
// whose format most others take.
func (c *checker) refusedBy(n *document.Node, observation string, providers ...string) {
	switch {
	case slices.Contains(providers, c.provider):
		c.fault("", n, "%s", observation)
	case c.provider == mcp, c.provider == fact.CodeDialect && slices.Contains(providers, openAI):
		c.foreign = append(c.foreign, c.note(c.file, observation, n, observation))
	}
}

// checkPortable looks at the schema of one parameter.
func (c *checker) checkPortable(at string, schema *document.Node) {
	kind, items := schema.Get("type"), schema.Get("items")
	isNumber := func(n *document.Node) bool { return n.Is(document.Number) }
	switch {
	case kind.Str() == "array" && items == nil && !schema.Has("prefixItems") && !c.code.Vague[schema]:
		c.refusedBy(schema, fmt.Sprintf("OpenAI and Gemini refuse the array %q, which has no items", at), openAI, gemini)
	case items.Is(document.Array):
		c.refusedBy(schema, fmt.Sprintf("Anthropic and Gemini refuse the tuple %q, whose items are a list", at), anthropic, gemini)
	case c.isUntyped(items):
		c.refusedBy(schema, fmt.Sprintf("Gemini refuses the array %q, whose items have no type", at), gemini)
	case len(slices.DeleteFunc(kind.Strings(), func(name string) bool { return name == "null" })) > 1:
		c.refusedBy(kind, fmt.Sprintf("Gemini refuses the list of types in %q, and takes anyOf", at), gemini)
	case slices.ContainsFunc(schema.Get("enum").Items(), isNumber):
		c.refusedBy(schema, fmt.Sprintf("Gemini refuses the listed values of %q, which are not strings", at), gemini)
	case schema.Get("required").Is(document.Bool) && c.dialect == fact.CodeDialect:
		c.refusedBy(schema.Get("required"), fmt.Sprintf("Anthropic refuses true or false for required, in %q", at), anthropic)
	}
}

// isUntyped reports whether a schema is known to take any value.
func (c *checker) isUntyped(schema *document.Node) bool {
	saysMore := func(keyword *document.Node) bool { return !remarks[keyword.Key] }
	return schema.Is(document.Object) && !c.code.Vague[schema] && !slices.ContainsFunc(schema.Children, saysMore)
}
