package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/prose"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// n8nWorkflows returns the workflows of a file: one, a list of them, or one in a template's wrapping.
func n8nWorkflows(root *document.Node) []*document.Node {
	var workflows []*document.Node
	for _, n := range root.OneOrMany() {
		n = cmp.Or(n.Get("workflow"), n)
		if slices.ContainsFunc(n.Get("nodes").Items(), func(node *document.Node) bool {
			return strings.Contains(node.Get("type").Str(), "n8n-nodes-")
		}) {
			workflows = append(workflows, n)
		}
	}
	return workflows
}

// node is a node of an n8n workflow that is switched on.
type node struct {
	*document.Node
	name       *document.Node
	kind       string // its type, without the package
	parameters *document.Node
	// models and tools are wired into it, and next are the nodes that it leads to.
	models, tools []*node
	next          []string
	// isPart means that it is a model or a tool of another node.
	isWired, isPart bool
	hasFlows        bool
}

// wire returns a workflow's nodes with their connections.
func wire(workflow *document.Node) []*node {
	var nodes []*node
	byName := map[string]*node{}
	for _, item := range workflow.Get("nodes").Items() {
		if name := item.Get("name"); name != nil && !item.Get("disabled").True() {
			kind := item.Get("type").Str()
			n := &node{Node: item, name: name, kind: kind[strings.LastIndexByte(kind, '.')+1:], parameters: item.Get("parameters")}
			nodes = append(nodes, n)
			byName[name.Text] = n
		}
	}
	for _, from := range nodes {
		for _, port := range workflow.At("connections", from.name.Text).Members() {
			for i, output := range port.Items() {
				for _, link := range output.Items() {
					if to := byName[link.Get("node").Str()]; to != nil {
						connect(from, to, port.Key, i)
					}
				}
			}
		}
	}
	return nodes
}

func connect(from, to *node, port string, output int) {
	from.isWired, to.isWired = true, true
	switch {
	case port == "ai_tool":
		from.isPart = true
		to.tools = append(to.tools, from)
	case port == "ai_languageModel":
		from.isPart = true
		to.models = append(to.models, from)
	case output > 0:
		from.next = append(from.next, fmt.Sprintf("%s (output %d)", to.name.Text, output+1))
	default:
		from.next = append(from.next, to.name.Text)
	}
}

var (
	agentKinds = text.SetOf("agent agentTool")
	// These call a model themselves, with none wired in, unless they are set to work on one of otherResources.
	vendorKinds    = text.SetOf("openAi openAiAssistant anthropic googleGemini ollama")
	otherResources = text.SetOf("audio file")
)

func (n *node) isAgent() bool {
	callsModel := vendorKinds[n.kind] && !otherResources[n.parameters.Get("resource").Str()]
	return agentKinds[n.kind] || callsModel || len(n.models)+len(n.tools) > 0
}

func (e *export) readN8n(workflow *document.Node) {
	e.editorKeys = text.SetOf("id cachedResultName cachedResultUrl")
	for _, n := range wire(workflow) {
		name := e.unique(n.name.Text, workflow.Get("name", "id").Str())
		switch {
		case n.isAgent():
			e.readAgent(e.file.Declare(name, e.file.Value(n.name)), name, n)
		case n.isWired && !n.isPart:
			e.addStep(name, n.name, n.parameters, n.kind)
		}
		e.addWires(name, n.name, n.next)
	}
}

func (e *export) readAgent(f source.File, name string, n *node) {
	e.readPrompts(f, name, n)
	options := n.parameters.Get("options")
	e.addLimits(f, options)
	if agentKinds[n.kind] && !options.Has("maxIterations") {
		addDefaultTurns(f, "maxIterations", 10, n.name)
	}
	if vendorKinds[n.kind] {
		e.readModel(f, "model", n)
	}
	for i, model := range n.models {
		e.readModel(f, "model"+strings.Repeat(" fallback", min(i, 1)), model)
		e.addLimits(f, model.parameters.Get("options"))
		e.addRest(f, model.parameters)
	}
	for _, t := range n.tools {
		e.readTool(f, t)
	}
	if !n.isPart {
		e.addRest(f, n.parameters)
	}
}

// readModel adds a node's model. n8n does not save a default, which depends on its release, so that has no price.
func (e *export) readModel(f source.File, key string, n *node) {
	setting := e.take(n.parameters.Get("model", "modelId", "modelName", "chatModel"))
	if chosen := cmp.Or(setting.Get("value"), setting); chosen.Str() != "" {
		f.AddModel(key, strings.TrimPrefix(chosen.Text, "="), f.Entry(chosen))
	} else {
		f.AddModel(key, "the default of "+n.kind, f.Value(n.name))
	}
}

// promptRoles gives the role of the prompt under each key of a node's parameters or options.
var promptRoles = map[string]string{
	"systemMessage": fact.RoleSystem, "systemPromptTemplate": fact.RoleSystem, "system": fact.RoleSystem,
	"instructions": fact.RoleSystem, "prefix": fact.RoleSystem, "prefixPrompt": fact.RoleSystem,
	"text": fact.RoleTemplate, "prompt": fact.RoleTemplate, "inputText": fact.RoleTemplate, "query": fact.RoleTemplate,
	"instruction": fact.RoleTemplate, "humanMessage": fact.RoleTemplate, "humanMessageTemplate": fact.RoleTemplate,
	"suffix": fact.RoleTemplate, "suffixChat": fact.RoleTemplate, "suffixPrompt": fact.RoleTemplate,
	"combineMapPrompt": fact.RoleTemplate, "refinePrompt": fact.RoleTemplate, "refineQuestionPrompt": fact.RoleTemplate,
}

func (e *export) readPrompts(f source.File, name string, n *node) {
	add := func(value *document.Node, label, role string) {
		if value.Is(document.String) {
			q := source.QuoteOf(e.take(value))
			var slots []slot
			if expression, ok := strings.CutPrefix(q.Text, "="); ok {
				q.Text = expression
				slots = expressionSlots(expression)
			}
			addPrompt(f, q, name+" "+label, role, slots)
		}
	}
	options := n.parameters.Get("options")
	summaries := options.At("summarizationMethodAndPrompts", "values")
	for _, member := range slices.Concat(n.parameters.Members(), options.Members(), summaries.Members()) {
		if role := promptRoles[member.Key]; role != "" {
			add(member, member.Key, role)
		}
	}
	for _, message := range n.parameters.Get("messages", "responses", "prompt").Get("values", "messageValues", "messages").Items() {
		// A chain's message is the system's unless it says otherwise, and a vendor's is the user's.
		speaker := e.take(message.Get("role", "type")).Str()
		if speaker == "system" || speaker == "SystemMessagePromptTemplate" || speaker == "" && message.Has("message") {
			add(message.Get("content", "message"), "system message", fact.RoleSystem)
		} else {
			add(message.Get("content", "message"), "message", fact.RoleTemplate)
		}
	}
}

var (
	expression = text.Pattern(`(?s)\{\{(.*?)\}\}`)
	// usersText ends an expression whose value is what someone typed into a chat, a messenger or a mail, or sent to a webhook.
	usersText = text.Pattern(`(?:\bchatInput|\bmessage\W+(?:text|caption)|\btext\W+body|\btext(?:Plain|Html|AsHtml)|` +
		`json\W+(?:body|query)\W+(?:\w+\W+)*(?:text|message|question|query|prompt|content|input))\W*$`)
)

func expressionSlots(template string) []slot {
	var slots []slot
	for _, at := range expression().FindAllStringSubmatchIndex(template, -1) {
		code := strings.TrimSpace(template[at[2]:at[3]])
		namedSo, _ := prose.Classify(code[strings.LastIndexByte(code, '.')+1:])
		slots = append(slots, slot{
			name: text.Clip(code, 80), start: at[0], end: at[1],
			fromUser: namedSo || usersText().MatchString(code), perRequest: strings.Contains(code, "$now"),
		})
	}
	return slots
}
