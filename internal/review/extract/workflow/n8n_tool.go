package workflow

import (
	"cmp"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/extract/tool"
)

var (
	notInName = text.Pattern(`[^a-zA-Z0-9_-]+`)
	// fromAI matches $fromAI(key, description, type, default), of which only the key is needed.
	fromAI = text.Pattern(`(?i)\$fromAI\s*\(\s*` + quoted + `(?:\s*,\s*` + quoted + `)?(?:\s*,\s*` + quoted + `)?(\s*,\s*[^\s)])?`)
	// braced is a placeholder of the older HTTP tool.
	braced    = text.Pattern(`\{([\w-]+)\}`)
	evaluated = text.Pattern(`\b(?:eval|exec|Function)\(\s*_?(query)\b`)

	// selfMade are the tools that only their author can describe.
	selfMade  = text.SetOf("toolWorkflow toolCode toolHttpRequest")
	databases = text.SetOf("postgres mySql microsoftSql oracleDatabase snowflake crateDb questDb timescaleDb googleBigQuery")
)

const quoted = `('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|` + "`(?:\\\\.|[^`\\\\])*`)"

// readTool adds a node that is wired to an agent as a tool.
func (e *export) readTool(f source.File, n *node) {
	p := n.parameters
	if address := p.Get("endpointUrl", "sseEndpoint"); address != nil {
		e.addRest(e.addServer(f, n.name.Text, n.name, address), p)
		return
	}
	declared := tool.Declared{
		Name: notInName().ReplaceAllString(n.name.Text, "_"), At: n.name, Description: e.take(p.Get("toolDescription")),
		Schema: e.take(p.Get("inputSchema")), Action: p.Get("operation").Str(),
	}
	e.take(p.Get("descriptionType"))
	// In an app's node, "name" and "description" are fields of what it creates.
	if !strings.HasSuffix(n.kind, "Tool") {
		declared.Name = cmp.Or(e.take(p.Get("toolName", "name")).Str(), declared.Name)
		declared.Description = cmp.Or(declared.Description, e.take(p.Get("description")))
	}
	if n.kind == "toolHttpRequest" || n.kind == "httpRequestTool" {
		declared.HTTPMethod = cmp.Or(p.Get("method").Str(), "GET")
	}
	if statement := strings.Fields(strings.TrimPrefix(p.Get("query").Str(), "=")); declared.Action == "executeQuery" && len(statement) > 0 {
		declared.Action = strings.ToLower(statement[0])
	}
	var gaps []tool.Gap
	declared.Arguments, gaps = argumentsOf(n)
	t := tool.ReadDeclared(f, declared)
	if t.Description == "" && !selfMade[n.kind] {
		t.MarkUnresolved("description") // n8n supplies one
	}

	before := len(f.Facts)
	for _, flow := range tool.AddFlows(f, t, gaps, n.sinkOf) {
		flow.Credentialed = cmp.Or(p.Get("authentication").Str(), "none") != "none"
	}
	if n.hasFlows { // a tool that two agents share has its faults once
		f.Facts = f.Facts[:before]
	}
	n.hasFlows = true
	if !n.isAgent() {
		e.addRest(f.Inside("tool", t.Name), p)
	}
}

// sinkOf returns the kind of sink that a gap in a node's parameters is, or "".
func (n *node) sinkOf(g tool.Gap) string {
	app := strings.TrimSuffix(n.kind, "Tool")
	switch key := g.Template.Key; {
	case databases[app] && (key == "query" || key == "sqlQuery"):
		return "sql"
	case key == "command" && (app == "executeCommand" || app == "ssh"):
		return "shell"
	case key == "jsCode", key == "pythonCode":
		return "eval"
	case key == "url" && (app == "httpRequest" || app == "toolHttpRequest"):
		return g.URLSink()
	}
	return ""
}

// argumentsOf returns what the model fills in, and where it goes.
func argumentsOf(n *node) (arguments []tool.Argument, gaps []tool.Gap) {
	if n.parameters == nil {
		return nil, nil
	}
	for value := range n.parameters.All() {
		for _, around := range expression().FindAllStringIndex(value.Text, -1) {
			code := value.Text[around[0]:around[1]]
			for _, call := range fromAI().FindAllStringSubmatch(code, -1) {
				a := tool.Argument{
					Name: unquote(call[1]), Description: unquote(call[2]), Type: unquote(call[3]), Optional: call[4] != "", At: value,
				}
				isSafe := a.Type == "number" || a.Type == "boolean" || strings.Contains(code, "encodeURIComponent(")
				if a.Type == "json" {
					a.Type = "object"
				}
				arguments = append(arguments, a)
				gaps = append(gaps, tool.Gap{Argument: a.Name, Template: value, Start: around[0], End: around[1], Safe: isSafe})
			}
		}
	}
	if code := n.parameters.Get("jsCode", "pythonCode"); code != nil {
		if at := evaluated().FindStringSubmatchIndex(code.Text); at != nil {
			gaps = append(gaps, tool.Gap{Argument: "query", Template: code, Start: at[2], End: at[3]})
		}
	}
	if n.kind == "toolHttpRequest" {
		placed, inURL := placeholdersOf(n.parameters)
		return append(arguments, placed...), append(gaps, inURL...)
	}
	// The older workflow and code tools take an example in place of a schema.
	if example := n.parameters.Get("jsonSchemaExample"); example != nil && !n.parameters.Has("inputSchema") {
		fields, _ := document.ParseJSON(example.Text) // one that n8n would refuse gives no arguments
		for _, field := range fields.Members() {
			arguments = append(arguments, tool.Argument{Name: field.Key, Type: jsonTypes[field.Kind], At: example})
		}
	}
	return arguments, gaps
}

var jsonTypes = map[document.Kind]string{
	document.Bool: "boolean", document.Number: "number", document.Array: "array", document.Object: "object",
}

func unquote(literal string) string {
	if literal == "" {
		return ""
	}
	return literal[1 : len(literal)-1]
}

// placeholdersOf returns the arguments of the older HTTP tool: its {placeholders}, and the fields that are left to the model.
func placeholdersOf(p *document.Node) (arguments []tool.Argument, gaps []tool.Gap) {
	definitions := map[string]*document.Node{}
	for _, definition := range p.At("placeholderDefinitions", "values").Items() {
		definitions[definition.Get("name").Str()] = definition
	}
	add := func(name string, at *document.Node, isOptional bool) {
		definition := definitions[name]
		arguments = append(arguments, tool.Argument{
			Name: name, Description: definition.Get("description").Str(), Optional: isOptional, At: at,
			Type: strings.NewReplacer("json", "object", "not specified", "").Replace(definition.Get("type").Str()),
		})
	}
	templates := []*document.Node{p.Get("url"), p.Get("jsonQuery"), p.Get("jsonHeaders"), p.Get("jsonBody")}
	for _, list := range []string{"parametersQuery", "parametersHeaders", "parametersBody"} {
		for _, field := range p.At(list, "values").Items() {
			if provider := field.Get("valueProvider").Str(); provider == "fieldValue" {
				templates = append(templates, field.Get("value"))
			} else if name := field.Get("name"); name != nil {
				add(name.Text, name, provider == "modelOptional")
			}
		}
	}
	for _, template := range templates {
		for _, at := range braced().FindAllStringSubmatchIndex(template.Str(), -1) {
			name := template.Text[at[2]:at[3]]
			add(name, template, false)
			isNumber := definitions[name].Get("type").Str() == "number"
			gaps = append(gaps, tool.Gap{Argument: name, Template: template, Start: at[0], End: at[1], Safe: isNumber})
		}
	}
	return arguments, gaps
}
