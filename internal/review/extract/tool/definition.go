// Package tool reads tool definitions in every provider's format. Read recognises one and
// restates it as a definition, from which add makes the fact.
package tool

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/extract/source"
)

// The dialects.
const (
	mcp       = "mcp"
	openAI    = "openai"
	anthropic = "anthropic"
	gemini    = "gemini"
	bedrock   = "bedrock"
	openAPI   = "openapi"
	a2a       = "a2a"
	function  = "function" // a name, a description and a schema, for no provider in particular
	builtin   = "builtin"  // run by the provider, so it has no schema
	workflow  = "workflow" // a node of a visual builder
)

// definition is a tool with its dialect's wrapping taken off.
type definition struct {
	dialect     string
	name        string
	nameSpan    text.Span
	body        *document.Node // the object that holds its settings
	description *document.Node
	input       *document.Node
	output      *document.Node
	adapter     *document.Node // whose settings it inherits
	governed    bool
	code        Code // zero unless it is written in source code
	// OpenAPI only.
	root      *document.Node
	method    string
	arguments []*document.Node
}

var (
	listKeys      = text.SetOf("tools functions actions function_declarations tool_definitions")
	anthropicKeys = text.SetOf(`name description input_schema type cache_control strict defer_loading input_examples allowed_callers
		eager_input_streaming`)
	// A list of software, rather than of functions, says where to get each item.
	catalogueKeys = strings.Fields("url homepage link href website version repo repository install logo")
	builtinType   = text.Pattern(`^(?:web_search|web_fetch|file_search|code_interpreter|code_execution|computer|image_generation|` +
		`bash_|text_editor|memory_|tool_search|local_shell|shell$|apply_patch)`)
)

// Read adds the tools that a node defines, or that it lists directly, and
// returns the nodes that it used. key is the node's own in snake case, or for
// the root, its file's name.
func Read(f source.File, n *document.Node, key string) (used []*document.Node) {
	if d, ok := standalone(f, n); ok {
		add(f, d, false)
		return []*document.Node{n}
	}
	listed := listKeys[key] || strings.HasSuffix(key, "_tools")
	isTool := func(item *document.Node) bool {
		_, ok := standalone(f, item)
		return ok
	}
	if !listed && !slices.ContainsFunc(n.Items(), isTool) {
		return nil
	}
	seen := map[string]bool{}
	for _, item := range n.Children {
		d, ok := standalone(f, item)
		if !ok && (listed || n.Kind == document.Array) {
			d, ok = listMember(f, item, key)
		}
		if !ok {
			continue
		}
		if key == "function_declarations" {
			d.dialect = gemini
		}
		// A list that gathers several servers' tools may repeat a name.
		identity := d.name + "\x00" + source.Member(item, "server", "server_name", "namespace", "toolset").Str()
		add(f, d, seen[identity] && d.dialect != builtin)
		seen[identity] = true
		used = append(used, item)
	}
	return used
}

// standalone recognises a definition that can be nothing else, wherever it stands.
func standalone(f source.File, n *document.Node) (definition, bool) {
	if !n.Is(document.Object) {
		return definition{}, false
	}
	if d, ok := asManifest(f, n); ok {
		return d, true
	}
	isFunction := n.Get("type").Str() == "function"
	if inner := n.Get("function"); isFunction && inner.Get("name").Is(document.String) && !inner.Has("arguments") {
		return define(f, inner, openAI), true
	}
	if !n.Get("name", "tool_name").Is(document.String) {
		return definition{}, false
	}
	parameters := n.Get("parameters")
	takesObject := parameters.Get("properties").Is(document.Object) || strings.EqualFold(parameters.Get("type").Str(), "object")
	hasHints := source.Member(n.Get("annotations"), "read_only_hint", "destructive_hint") != nil
	switch {
	case n.Has("inputSchema"), hasHints:
		return define(f, n, mcp), true
	case n.Has("input_schema"):
		if slices.ContainsFunc(n.Children, func(m *document.Node) bool { return !anthropicKeys[m.Key] }) {
			return define(f, n, function), true
		}
		return define(f, n, anthropic), true
	case isFunction && parameters.Is(document.Object):
		return define(f, n, openAI), true
	case n.Has("description") && takesObject:
		return define(f, n, function), true
	}
	return definition{}, false
}

// listMember recognises a definition that only its place in a list of tools gives away.
func listMember(f source.File, n *document.Node, listKey string) (definition, bool) {
	if !n.Is(document.Object) || n.Get(catalogueKeys...) != nil {
		return definition{}, false
	}
	if kind := n.Get("type"); listKey == "tools" && builtinType().MatchString(kind.Str()) && !n.Has("description") {
		return definition{dialect: builtin, name: cmp.Or(n.Get("name"), kind).Text, nameSpan: f.Value(kind), body: n}, true
	}
	callable := n.Get("parameters", "inputSchema", "input_schema", "parametersJsonSchema") != nil
	callable = callable || n.Has("description") && placeholder().MatchString(commandOf(n).Str())
	gated := source.Member(n, ApprovalKeys...) != nil
	isAmongTools := listKey == "tools" && (callable || gated)
	if n.Key != "" && !n.Has("name") {
		d := define(f, n, function)
		d.name, d.nameSpan = n.Key, f.Key(n)
		return d, isAmongTools
	}
	if !n.Get("name").Is(document.String) {
		return definition{}, false
	}
	if n.Get("type").Str() == "function" && !n.Has("inputs") {
		return define(f, n, openAI), true
	}
	// Many other things are called actions or functions, and have more keys.
	bare := n.Has("description") && (listKey == "tools" || len(n.Children) == 2 && strings.HasSuffix(f.Path, ".json"))
	return define(f, n, function), bare || isAmongTools || callable && gated || listKey == "function_declarations"
}

// define reads the keys that most dialects share.
func define(f source.File, n *document.Node, dialect string) definition {
	d := definition{
		dialect:     dialect,
		body:        n,
		description: n.Get("description"),
		input:       n.Get("inputSchema", "input_schema", "parameters", "parametersJsonSchema"),
		output:      n.Get("outputSchema", "output_schema", "responseJsonSchema", "response"),
	}
	if name := n.Get("name", "tool_name"); name != nil {
		d.name, d.nameSpan = name.Text, f.Value(name)
	}
	if wrapped := d.input.Get("json"); wrapped != nil && len(d.input.Children) == 1 {
		d.dialect = bedrock
		d.input = wrapped
	}
	if d.input.Is(document.String) {
		d.input = embedded(d.input)
	}
	if d.input.Is(document.Null) {
		d.input = nil
	}
	return d
}

// embedded parses a schema that is stored as a string, as workflow builders do. All of it stands where the string does.
func embedded(stored *document.Node) *document.Node {
	schema, err := document.ParseJSON(stored.Text)
	if err != nil || !schema.Is(document.Object) {
		return stored
	}
	for n := range schema.All() {
		n.Start, n.End, n.KeyStart, n.KeyEnd = stored.Start, stored.End, stored.KeyStart, stored.KeyEnd
	}
	return schema
}

// IsCard reports whether a node is an A2A agent card.
func IsCard(n *document.Node) bool {
	return n.Has("name") && n.Get("skills").Is(document.Array) &&
		source.Member(n, "default_input_modes", "protocol_version", "supported_interfaces", "capabilities") != nil &&
		source.Member(n, "url", "supported_interfaces", "default_input_modes") != nil
}

// ReadCard adds a card's skills, which are what other agents can call.
func ReadCard(f source.File, card *document.Node) {
	seen := map[string]bool{}
	for _, skill := range card.Get("skills").Items() {
		if name := skill.Get("id", "name"); name != nil {
			d := definition{dialect: a2a, name: name.Text, nameSpan: f.Value(name), body: skill, description: skill.Get("description")}
			add(f, d, seen[d.name])
			seen[d.name] = true
		}
	}
}
