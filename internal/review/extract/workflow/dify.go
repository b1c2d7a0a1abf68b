package workflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/extract/tool"
	"github.com/septet/septet/internal/review/fact"
)

func isDify(root *document.Node) bool {
	return root.Get("app").Has("mode") && (root.Get("workflow").Has("graph") || root.Has("model_config"))
}

var (
	// variable matches {{#node.name#}} in a workflow, and {{name}} in a simpler app.
	variable = text.Pattern(`\{\{#?([\w.]+)#?\}\}`)
	// These kinds of input take any text.
	freeInputs = text.SetOf("text-input paragraph")
	modelNodes = text.SetOf("llm agent parameter-extractor question-classifier")
)

// app is a Dify app while it is being read.
type app struct {
	*export
	// typed holds the fields of the app's form that take any text. They are meant to fill in its prompts,
	// so they count as an outsider's only where hasTools says that the model can act on them.
	typed    text.Set
	hasTools bool
	// titles and kinds are those of the nodes, by their ids.
	titles, kinds map[string]string
}

func (e *export) readDify(root *document.Node) {
	e.editorKeys = text.SetOf("id title desc selected width height paramSchemas")
	a := app{export: e, typed: text.Set{}, titles: map[string]string{}, kinds: map[string]string{}}
	if settings := root.Get("model_config"); settings != nil {
		a.readSimple(cmp.Or(root.At("app", "name"), root.At("app", "mode")), settings)
	}
	graph := root.At("workflow", "graph")
	nodes := slices.Clone(graph.Get("nodes").Items())
	// The editor reorders its nodes, which must not change which of two with one title keeps it.
	slices.SortStableFunc(nodes, func(a, b *document.Node) int { return cmp.Compare(a.Get("id").Str(), b.Get("id").Str()) })
	for _, n := range nodes {
		id, data := n.Get("id").Str(), n.Get("data")
		a.kinds[id] = data.Get("type").Str()
		a.titles[id] = e.unique(cmp.Or(data.Get("title").Str(), a.kinds[id]), id)
		for _, input := range data.Get("variables").Items() {
			if a.kinds[id] == "start" && freeInputs[input.Get("type").Str()] {
				a.typed[id+"."+input.Get("variable").Str()] = true
			}
		}
	}
	next := map[string][]string{}
	for _, edge := range graph.Get("edges").Items() {
		from, target := edge.Get("source").Str(), a.titles[edge.Get("target").Str()]
		if branch := edge.Get("sourceHandle").Str(); branch != "source" && branch != "" {
			target += " (" + branch + ")"
		}
		next[from] = append(next[from], target)
	}
	for _, n := range nodes {
		id, data := n.Get("id").Str(), n.Get("data")
		at := data.Get("title", "type")
		switch {
		case a.kinds[id] == "": // a note
			continue
		case modelNodes[a.kinds[id]]:
			a.readNode(e.file.Declare(a.titles[id], e.file.Value(at)), a.titles[id], data)
		default:
			e.addStep(a.titles[id], at, data, a.kinds[id])
			a.followOutputs(a.titles[id], data)
		}
		e.addWires(a.titles[id], at, next[id])
	}
}

// readSimple reads a chatbot, a text generator or an agent, which have no graph.
func (a app) readSimple(name, settings *document.Node) {
	f := a.file.Declare(name.Text, a.file.Value(name))
	for _, input := range settings.Get("user_input_form").Items() {
		for _, field := range input.Members() {
			a.typed[field.Get("variable").Str()] = freeInputs[field.Key]
		}
	}
	a.hasTools = settings.At("agent_mode", "enabled").True()
	a.readModel(f, settings.Get("model"))
	role := fact.RoleSystem
	if settings.At("model", "mode").Str() == "completion" {
		role = fact.RoleTemplate
	}
	a.addPrompt(f, settings.Get("pre_prompt"), name.Text+" pre_prompt", role)
	a.readMessages(f, name.Text, settings.At("chat_prompt_config", "prompt"), true)
	a.addPrompt(f, settings.At("completion_prompt_config", "prompt", "text"), name.Text+" prompt", fact.RoleTemplate)
	if mode := settings.Get("agent_mode"); mode.Get("enabled").True() {
		a.addLimits(f, mode)
		if !mode.Has("max_iteration") {
			addDefaultTurns(f, "max_iteration", 5, mode)
		}
		a.readTools(f, mode.Get("tools"))
	}
	a.addRest(f, settings)
}

// readNode reads a node that calls a model.
func (a app) readNode(f source.File, name string, data *document.Node) {
	a.hasTools = a.take(data.Get("type")).Str() == "agent"
	a.readModel(f, data.Get("model"))
	a.readMessages(f, name, data.Get("prompt_template"), data.Get("memory").Is(document.Object))
	a.addPrompt(f, data.Get("instruction"), name+" instruction", fact.RoleTemplate)
	a.addPrompt(f, data.At("memory", "query_prompt_template"), name+" query", fact.RoleTemplate)

	// An agent's strategy is a plugin, which names its own parameters.
	inputs := &document.Node{Kind: document.Object}
	for _, parameter := range a.take(data.Get("agent_parameters")).Members() {
		if value := parameter.Get("value"); value != nil {
			input := *value
			input.Key = parameter.Key
			inputs.Children = append(inputs.Children, &input)
		}
	}
	a.readModel(f, inputs.Get("model"))
	a.addPrompt(f, inputs.Get("instruction"), name+" instruction", fact.RoleSystem)
	a.addPrompt(f, inputs.Get("query"), name+" query", fact.RoleTemplate)
	a.addLimits(f, inputs)
	a.readTools(f, inputs.Get("tools"))
	if address := inputs.Get("mcp_server"); strings.HasPrefix(address.Str(), "http") {
		a.addServer(f, name, address, address)
	}
	a.addRest(f, inputs)
	a.addRest(f, data)
}

func (a app) readModel(f source.File, model *document.Node) {
	if name := a.take(model).Get("name", "model"); name.Str() != "" {
		f.AddModel("model", name.Text, f.Entry(name))
	}
	a.addLimits(f, model.Get("completion_params"))
	a.addRest(f, model.Get("completion_params"))
}

// readMessages adds a node's messages. A system message that is all that the model is sent is the task itself, and no standing order.
func (a app) readMessages(f source.File, name string, list *document.Node, hasChat bool) {
	messages := a.take(list).OneOrMany()
	for _, message := range messages {
		content := message.Get("text")
		if message.Get("edition_type").Str() == "jinja2" {
			content = message.Get("jinja2_text")
		}
		speaker, role := cmp.Or(message.Get("role").Str(), "user"), fact.RoleTemplate
		if speaker == "system" && (hasChat || len(messages) > 1) {
			role = fact.RoleSystem
		}
		a.addPrompt(f, content, name+" "+speaker+" message", role)
	}
}

func (a app) addPrompt(f source.File, value *document.Node, name, role string) {
	if !value.Is(document.String) {
		return
	}
	var slots []slot
	for _, at := range variable().FindAllStringSubmatchIndex(value.Text, -1) {
		reference := value.Text[at[2]:at[3]]
		slots = append(slots, slot{
			name: a.nameOf(reference), start: at[0], end: at[1],
			fromUser: reference == "sys.query" || a.hasTools && a.typed[reference], perRequest: a.typed[reference],
		})
	}
	addPrompt(f, source.QuoteOf(a.take(value)), name, role, slots)
}

// nameOf spells a variable with its node's title, as the editor does.
func (a app) nameOf(reference string) string {
	if id, field, _ := strings.Cut(reference, "."); a.titles[id] != "" {
		return a.titles[id] + "." + field
	}
	return reference
}

// readTools adds the tools of an agent that are switched on.
func (a app) readTools(f source.File, list *document.Node) {
	for _, entry := range a.take(list).Items() {
		name := entry.Get("tool_name")
		if name == nil || !entry.Get("enabled").True() {
			continue
		}
		declared := tool.Declared{Name: name.Text, At: name, Description: entry.At("extra", "description")}
		if declared.Description.Str() == "" {
			declared.Description = entry.Get("tool_description")
		}
		schemas := map[string]*document.Node{}
		for _, schema := range entry.Get("schemas").Items() {
			schemas[schema.Get("name").Str()] = schema
		}
		values := entry.Get("parameters", "tool_parameters")
		for _, value := range values.Members() {
			if isLeftToModel(value) {
				schema := schemas[a.take(value).Key]
				declared.Arguments = append(declared.Arguments, tool.Argument{
					Name: value.Key, Type: difyTypes[schema.Get("type").Str()], Description: schema.Get("llm_description").Str(),
					Optional: !schema.Get("required").True(), At: value,
				})
			}
		}
		t := tool.ReadDeclared(f, declared)
		if t.Description == "" {
			t.MarkUnresolved("description") // its plugin supplies one
		}
		inside := f.Inside("tool", t.Name)
		a.addRest(inside, values)
		a.addRest(inside, entry.Get("settings"))
	}
}

var difyTypes = map[string]string{"number": "number", "boolean": "boolean", "array": "array", "object": "object"}

// isLeftToModel reports whether a tool's parameter is automatic or, in older exports, blank.
func isLeftToModel(value *document.Node) bool {
	if value.Is(document.Object) {
		return value.Get("auto").Str() != "0"
	}
	return value.Is(document.Null) || value.Is(document.String) && value.Text == ""
}

// followOutputs adds a flow where a step puts what a model wrote into an address or into SQL.
func (a app) followOutputs(name string, data *document.Node) {
	templates := []*document.Node{data.Get("url"), data.At("tool_parameters", "sql", "value")}
	var gaps []tool.Gap
	for _, template := range templates {
		for _, at := range variable().FindAllStringSubmatchIndex(template.Str(), -1) {
			reference := template.Text[at[2]:at[3]]
			if id, _, _ := strings.Cut(reference, "."); modelNodes[a.kinds[id]] {
				gaps = append(gaps, tool.Gap{Argument: a.nameOf(reference), Template: template, Start: at[0], End: at[1]})
			}
		}
	}
	sinkOf := func(g tool.Gap) string {
		switch {
		case g.Template.Key == "url":
			return g.URLSink()
		case g.IsWhole(): // the step is there to run what the model writes
			return ""
		}
		return "sql"
	}
	for _, flow := range tool.AddFlows(a.file, &fact.Tool{Header: fact.Header{Name: name}}, gaps, sinkOf) {
		flow.Credentialed = data.At("authorization", "type").Str() == "api-key"
	}
}
