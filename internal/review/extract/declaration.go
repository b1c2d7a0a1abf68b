package extract

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/tokenizer"
	"github.com/septet/septet/internal/review/extract/client"
	"github.com/septet/septet/internal/review/extract/prompt"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

var (
	// systemKeys hold a system prompt wherever they stand.
	systemKeys = text.SetOf(`system_prompt system_message system_instruction system_instructions system_template developer_instructions
		backstory description_for_model role_definition`)
	// besideModel hold one only next to other signs of an agent.
	besideModel  = text.SetOf("system instructions instruction prompt persona preamble")
	templateKeys = text.SetOf("prompt_template user_prompt user_prompt_template user_template llm_instructions")
	replyKeys    = text.SetOf("replies reply_templates response_templates user_messages canned_responses")
	// What stands under these keys explains a reply, and is not sent.
	remarkKeys = text.SetOf("description comment when condition")
	messageKey = text.Pattern(`(?:^|_)(?:error|fallback|welcome|greeting|refusal|failure|timeout)_(?:message|reply|response)$|` +
		`(?:^|_)reply_template$`)
)

// promptText is a string of a document that is sent to a model.
type promptText struct {
	node       *document.Node
	name, role string
}

// declaration reads the prompts that an object holds. If the object declares an
// agent, it returns a walker and a place inside that agent.
func (w walker) declaration(n *document.Node, at client.Place, used map[*document.Node]bool) (walker, client.Place) {
	if n.Kind != document.Object {
		return w, at
	}
	hasModel := tokenizer.IsModel(source.Member(n, "model", "llm", "model_name", "model_id").Str())
	prompts := w.promptsIn(n, at, hasModel, used)
	declares := slices.ContainsFunc(prompts, func(p promptText) bool { return p.role == fact.RoleSystem }) ||
		hasModel && n.Get("tools", "messages", "input", "contents") != nil ||
		n.Has("agent_class")
	name := cmp.Or(n.Get("name", "name_for_model", "id").Str(), n.Key, strings.TrimSuffix(path.Base(w.file.Path), path.Ext(w.file.Path)))
	switch {
	case declares && (!at.InClient || at.Path != ""):
		span := w.file.Key(n)
		if n.Key == "" {
			span = w.file.Key(n.Children[0])
		}
		w.file = w.file.Declare(name, span)
		at.Path = ""
		if list := n.Get("tools"); list.Is(document.Array) {
			client.ReadToolList(w.file, list, false, span)
		}
	case len(prompts) > 0 && isCrewTask(n):
		w.file = w.file.Inside("task", name)
		at.Path = ""
	}
	for _, p := range prompts {
		label := strings.TrimPrefix(at.Path+"."+p.name, ".")
		if w.file.Owner != "" && at.Path == "" {
			label = name + " " + p.name
		}
		prompt.Read(w.file, source.QuoteOf(p.node), prompt.Prompt{ID: label, Name: label, Role: p.role})
	}
	return w, at
}

func isCrewTask(n *document.Node) bool { return n.Has("description", "expected_output") }

// promptsIn returns the prompts among an object's members, and marks the members' texts as used.
func (w walker) promptsIn(n *document.Node, at client.Place, hasModel bool, used map[*document.Node]bool) []promptText {
	agentLike := hasModel || n.Get("tools", "model") != nil || strings.Contains(at.Parent+w.stem, "agent")
	roleOf := w.roles(n, agentLike, w.allPrompts || at.Key == "prompts")
	var prompts []promptText
	for _, member := range n.Children {
		key := text.Snake(member.Key)
		if role := roleOf(key, member); role != "" {
			for _, part := range textsOf(member) {
				prompts = append(prompts, promptText{node: part, name: member.Key, role: role})
				used[part] = true
			}
		} else if key == "messages" || key == "input" {
			prompts = append(prompts, systemMessages(member)...)
		}
	}
	return prompts
}

// roles returns a function that gives the role of the prompt in a member of an object, or "" if the member holds none.
// With allPrompts, every string of several words is one.
func (w walker) roles(n *document.Node, agentLike, allPrompts bool) func(key string, member *document.Node) string {
	isCrewAgent := n.Has("role", "goal", "backstory")
	isTask := isCrewTask(n)
	isCommand := w.file.Agent != "" && strings.HasSuffix(w.file.Path, ".toml") || n.Has("claude_args")
	return func(key string, member *document.Node) string {
		isText := member.Is(document.String)
		switch {
		case systemKeys[key], strings.HasSuffix(key, "_system_prompt"),
			agentLike && besideModel[key],
			isCrewAgent && (key == "role" || key == "goal"):
			return fact.RoleSystem
		case isCommand && key == "prompt":
			return fact.RoleOnDemand
		case templateKeys[key],
			isTask && n.Has("agent") && (key == "description" || key == "expected_output"),
			isTask && w.stem == "tasks" && isText:
			return fact.RoleTemplate
		case !allPrompts, !isText, key == "description", key == "message", strings.Count(member.Text, " ") < 5:
			return ""
		case strings.Contains(key, "system"):
			return fact.RoleSystem
		}
		return fact.RoleTemplate
	}
}

// systemMessages returns the texts of the system and developer messages in a list.
func systemMessages(list *document.Node) []promptText {
	var prompts []promptText
	for _, message := range list.Items() {
		if speaker := message.Get("role").Str(); speaker == "system" || speaker == "developer" {
			for _, part := range textsOf(message.Get("content")) {
				prompts = append(prompts, promptText{node: part, name: speaker + " message", role: fact.RoleSystem})
			}
		}
	}
	return prompts
}

// textsOf returns the strings of a prompt that is given as text, as lines or as
// content blocks. One word of ASCII alone is a file's name or an id.
func textsOf(n *document.Node) []*document.Node {
	var texts []*document.Node
	for _, block := range cmp.Or(n.Get("parts"), n).OneOrMany() {
		block = cmp.Or(block.Get("text", "content", "template"), block)
		isOneWord := !strings.ContainsAny(strings.TrimSpace(block.Text), " \n{")
		isASCII := utf8.RuneCountInString(block.Text) == len(block.Text)
		if block.Is(document.String) && (!isOneWord || !isASCII) {
			texts = append(texts, block)
		}
	}
	return texts
}

// replies reads every sentence below a node as a message for the end user.
func (w walker) replies(n *document.Node, name string) {
	if n.Is(document.String) && strings.ContainsAny(n.Text, " {") {
		prompt.ReadReply(w.file, source.QuoteOf(n), cmp.Or(name, path.Base(w.file.Path)))
	}
	for i, child := range n.Children {
		step := cmp.Or(child.Key, child.Get("name", "id").Str(), strconv.Itoa(i))
		if !remarkKeys[step] {
			w.replies(child, strings.TrimPrefix(name+"."+step, "."))
		}
	}
}
