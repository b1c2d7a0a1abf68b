package extract

import (
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/extract/component"
	"github.com/septet/septet/internal/review/extract/source"
)

// form is what a text file is to the agent.
type form int

const (
	formNone form = iota
	formSkill
	formSubAgent
	formInstructions
	formRule // instructions that may apply only to some files
	formCommand
	formPrompt
	formReference // material that a skill brings, for the agent to consult
	formReply
	formLessons // what the agent was told after its mistakes
)

var (
	proseExtensions = text.SetOf(`.md .mdc .markdown .txt .prompt .prompty
		.j2 .jinja .jinja2 .tmpl .tpl .hbs .handlebars .mustache .liquid`)
	promptFolders  = text.SetOf("prompts prompt prompt_templates system_prompts")
	replyFolders   = text.SetOf("replies reply_templates response_templates")
	ruleFolders    = text.SetOf("rules steering instructions clinerules")
	agentFolders   = text.SetOf("agents agent")
	commandFolders = text.SetOf("commands command")
	// These files are for people, even in a folder of prompts.
	humanFiles = text.SetOf("readme license licence notice third_party_notices")

	datedEntry   = text.Pattern(`(?m)^- \[\d{4}-\d\d-\d\d\] `)
	addressesYou = text.Pattern(`(?i)\A\s*(?:#.*\n\s*|<\w+>\s*)?you(?: are|'re) (?:an?|the|\w+, (?:an?|the)) ` +
		`[^\n]*?\b(?:assistant|agent|ai|bot|chatbot|model|expert|specialist)\b`)
)

func isProse(name string) bool { return proseExtensions[extensionOf(name)] }

// opensLikePrompt reports whether a text starts with words such as "You are an assistant".
func opensLikePrompt(content string) bool {
	return addressesYou().MatchString(content[:min(len(content), 400)])
}

// foldersOf returns the folders of a path, in snake case.
func foldersOf(name string) []string {
	folders := strings.Split(path.Dir(name), "/")
	for i, folder := range folders {
		folders[i] = text.Snake(folder)
	}
	return folders
}

// formByName returns the form that a file's path alone shows.
func formByName(name string) form {
	base, extension, stem := path.Base(name), extensionOf(name), stemOf(name)
	folders := foldersOf(name)
	_, inAssistant := AssistantFolder(name)
	switch {
	case base == "SKILL.md", base == "SKILL.MD", base == "skill.md" && slices.Contains(folders, "skills"):
		return formSkill
	case isInstructions(name):
		return formInstructions
	case !isProse(name) || humanFiles[stem]:
		return formNone
	case inAssistant && slices.Contains(folders, "skills"):
		return formReference
	case strings.HasSuffix(base, ".agent.md"), strings.HasSuffix(base, ".chatmode.md"), inAssistant && agentFolders.Any(folders[1:]):
		return formSubAgent
	case extension == ".mdc", strings.HasSuffix(base, ".instructions.md"), inAssistant && ruleFolders.Any(folders):
		return formRule
	case strings.HasSuffix(base, ".prompt.md"), inAssistant && (commandFolders.Any(folders) || promptFolders.Any(folders)):
		return formCommand
	case replyFolders.Any(folders) && holdsReplies(name):
		return formReply
	case extension == ".prompt", extension == ".prompty", promptFolders.Any(folders),
		// A longer name is the title of an article about prompts.
		strings.Count(stem, "_") < 4 && (strings.HasSuffix(stem, "prompt") || strings.Contains(stem, "system_prompt")):
		return formPrompt
	}
	return formNone
}

// formOf returns a file's form by the configuration, then its path, then its front matter and its text.
func formOf(f source.File, fields *document.Node) form {
	byName := formByName(f.Path)
	inCommands := path.Base(path.Dir(f.Path)) == "commands"
	switch {
	case f.Config.Prompts.Match(f.Path):
		return formPrompt
	case f.Config.Replies.Match(f.Path):
		return formReply
	case byName != formNone || !isProse(f.Path) || humanFiles[stemOf(f.Path)]:
		return byName
	case extensionOf(f.Path) == ".md" && component.IsInPluginFolder(f, "agents"):
		return formSubAgent
	case extensionOf(f.Path) == ".md" && component.IsInPluginFolder(f, "commands"):
		return formCommand
	case fields.Has("name", "description") && (slices.Contains(foldersOf(f.Path), "agents") || fields.Has("tools")):
		return formSubAgent
	case fields.Get("allowed-tools", "argument-hint") != nil, inCommands && fields.Has("description") && !fields.Has("title"):
		return formCommand
	case strings.HasPrefix(path.Ext(f.Path), ".m") && SkillOf(f.Path, f.Exists) != "": // Markdown, beside a skill
		return formReference
	case path.Base(f.Path) == "lessons.md" && datedEntry().MatchString(f.Text):
		return formLessons
	case !opensLikePrompt(f.Text):
		return formNone
	case inCommands && extensionOf(f.Path) == ".md":
		return formCommand
	}
	return formPrompt
}
