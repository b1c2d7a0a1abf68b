package extract

import (
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/prose"
	"github.com/septet/septet/internal/review/extract/client"
	"github.com/septet/septet/internal/review/extract/component"
	"github.com/septet/septet/internal/review/extract/harness"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/extract/tool"
	"github.com/septet/septet/internal/review/extract/workflow"
	"github.com/septet/septet/internal/review/fact"
)

// parserFor returns the parser for a file's extension, or nil.
func parserFor(name string) func(string) (*document.Node, error) {
	switch extensionOf(name) {
	case ".json", ".jsonc", ".snap", ".code-workspace":
		return document.ParseJSON
	case ".yaml", ".yml", ".roomodes":
		return document.ParseYAML
	case ".toml":
		return document.ParseTOML
	}
	return nil
}

// keyParts are parts of keys. Every structured agent file holds one, so a file without any is not
// parsed. An escape counts too, since it could spell any of them.
var keyParts = slices.Concat(harness.DefiningWords, harness.ReferringWords, strings.Fields(`tool mcp schema properties turns agent claude
	allowedcommands function parameters prompt instruction model llm system backstory expected_output permission approv sandbox hooks
	servers openapi swagger skills repl respon message hint \u00 \x "chat. copilot`))

// readStructured reads a JSON, YAML or TOML file, and reports whether it is part of the agent.
func readStructured(f source.File) (isAgent bool, err error) {
	inClient := isClientFile(f.Path)
	stem := stemOf(f.Path)
	allPrompts := f.Config.Prompts.Match(f.Path) || holdsPrompts(f.Path)
	allReplies := f.Config.Replies.Match(f.Path) || holdsReplies(f.Path)
	isNamedSo := inClient || allPrompts || allReplies || f.Config.Governed.Match(f.Path) || agentStems[stem] || stem == "actions"
	isNamedSo = isNamedSo || component.IsManifest(f.Path)
	if IsLockfile(f.Path) && !hasAgentKeys(f.Text) || !isNamedSo && !text.ContainsAny(text.Lower(f.Text), keyParts...) {
		return false, nil
	}
	parse := parserFor(f.Path)
	if parse == nil { // a workflow that is saved as text
		parse = document.ParseJSON
	}
	root, err := parse(f.Text)
	if err != nil || root == nil {
		return inClient, err
	}
	switch {
	case workflow.Is(root):
		workflow.Read(f, root)
	case tool.IsOpenAPI(root):
		tool.ReadOpenAPI(f, root)
	case root.Get("properties", "$defs") != nil && root.Get("$schema", "type") != nil && !root.Has("name"):
		// A JSON Schema speaks of keys such as "model" without setting them.
		harness.ReadSchemas(f, root)
		if purpose := purposeOf(f.Path); purpose != "" && root.Has("properties") {
			tool.ReadSchema(f, path.Base(f.Path), purpose, root)
		}
	case allReplies:
		f.Owner = namedReplies
		walker{file: f}.replies(root, "")
	default:
		place := client.Place{InClient: inClient || strings.HasSuffix(f.Path, ".vscode/settings.json")}
		if inClient && stem == "permissions" {
			place.Key = stem
		}
		client.ReadListing(f, root)
		walker{file: f, stem: stem, allPrompts: allPrompts}.visit(root, place)
	}
	readSettings(f, root, inClient)
	component.ReadManifest(f, root)
	if !inClient && (!slices.ContainsFunc(f.Facts, provesAgent) || isTraining(f, root)) {
		return false, nil
	}
	governAlongside(f, root)
	for n := range root.All() {
		f.AddHidden(source.Quote{Text: n.Key, Start: n.KeyStart, End: n.KeyEnd}, prose.Invisible)
		f.AddHidden(source.QuoteOf(n), prose.Invisible)
	}
	return true, nil
}

// isSavedWorkflow reports whether a text file holds an n8n workflow with a model in it. People paste them from the editor.
func isSavedWorkflow(name, content string) bool {
	return extensionOf(name) == ".txt" && strings.HasPrefix(strings.TrimSpace(content), "{") && strings.Contains(content, modelNode)
}

// modelNode starts the type of every n8n node that works with a model.
const modelNode = `"@n8n/n8n-nodes-langchain.`

// governAlongside puts the rest of a harness file under the governed profile.
// Tools go one by one, so that a list can be adopted a tool at a time.
func governAlongside(f source.File, root *document.Node) {
	if !slices.ContainsFunc(f.Facts, func(x fact.Fact) bool { return x.Head().Governed }) {
		return
	}
	var cached []string
	for n := range root.All() {
		if n.Key == "cache_surface" {
			cached = append(cached, n.Strings()...)
		}
	}
	for _, x := range f.Facts {
		if p, ok := x.(*fact.Prompt); ok && slices.Contains(cached, p.Name) {
			p.Cached = true
		}
		if x.Head().Kind != "tool" {
			x.Head().Governed = true
		}
	}
}

// provesAgent is false for the facts that any program's settings can yield.
func provesAgent(f fact.Fact) bool {
	if f.Head().Governed {
		return true
	}
	switch f := f.(type) {
	case *fact.Limit:
		// In a translation the same key holds a label.
		return f.Measure == "turns" && (f.Value != nil || f.Unlimited) && text.ContainsAny(text.Snake(f.Name), "turns", "tool")
	case *fact.Switch:
		return false
	case *fact.Reply:
		return f.Owner == namedReplies || text.ContainsAny(text.Snake(f.Name), "reply_template", "response_template", "utter_")
	}
	return true
}

// namedReplies owns the replies of a file that is known to hold nothing else.
const namedReplies = "replies"

var (
	trainingKeys = text.SetOf(`learning_rate lr epochs num_epochs num_train_epochs batch_size per_device_train_batch_size warmup_steps
		optimizer lora_r dataset`)
	trainingWords = text.SetOf("train training sft finetune pretrain lora dpo")
	// The settings for training a model yield only these kinds of fact.
	trainingKinds = text.SetOf("model limit switch agent")
)

// isTraining tells a model that is being trained from one that an agent calls.
func isTraining(f source.File, root *document.Node) bool {
	if slices.ContainsFunc(f.Facts, func(x fact.Fact) bool { return !trainingKinds[x.Head().Kind] }) {
		return false
	}
	for n := range root.All() {
		if trainingKeys[n.Key] {
			return true
		}
	}
	return trainingWords.Any(text.Words(f.Path))
}

func holdsPrompts(name string) bool {
	return strings.HasSuffix(stemOf(name), "prompts") && path.Ext(name) != ".json"
}

// The replies in these folders are a forum's or a maintainer's.
var notForAgents = text.SetOf("github locales locale i18n lang translations views")

func holdsReplies(name string) bool {
	folders := foldersOf(name)
	return (replyFolders[stemOf(name)] || replyFolders.Any(folders)) && !notForAgents.Any(folders)
}

// purposeOf returns what a JSON Schema describes, by the words of its path, or "".
func purposeOf(name string) string {
	words := text.Words(name)
	switch {
	case slices.Contains(words, "event") || slices.Contains(words, "events"):
		return "event"
	case slices.Contains(words, "output") || slices.Contains(words, "outputs"):
		return "output"
	}
	return ""
}

// IsStructured reports whether a file is named as JSON, YAML or TOML.
func IsStructured(name string) bool { return parserFor(name) != nil }
