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
	"github.com/septet/septet/internal/review/extract/prompt"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// systemWords in the name of a prompt's file make it a system prompt.
var systemWords = text.SetOf("system persona instructions")

// componentForms are the forms, other than a skill, that a client has rules for.
var componentForms = map[form]string{
	formCommand:      fact.FormCommand,
	formSubAgent:     fact.FormSubAgent,
	formRule:         fact.FormRule,
	formInstructions: fact.FormInstructions,
}

// readProse reads a text file, and reports whether it is part of the agent. With formNone it works out the form itself.
func readProse(f source.File, form form) (isAgent bool, err error) {
	if isRulesFile(f.Path, f.Text) {
		return true, client.ReadRules(f)
	}
	var matter document.FrontMatter
	if MayHoldFacts(f.Path, f.Config) {
		matter, err = document.ParseFrontMatter(f.Text)
	}
	if form == formNone {
		form = formOf(f, matter.Fields)
	}
	// Front matter that no client reads cannot break anything.
	if err != nil && form != formInstructions && form != formReference && form != formReply {
		return false, err
	}
	switch form {
	case formNone:
		return false, nil
	case formSkill:
		f = prompt.ReadSkill(f, matter)
	case formSubAgent:
		f = readSubAgent(f, matter)
	case formReply:
		prompt.ReadReply(f, f.From(matter.Body), path.Base(f.Path))
	default:
		f = readPrompt(f, form, matter)
	}
	if loadedAs := componentForms[form]; loadedAs != "" {
		component.ReadText(f, loadedAs, matter)
	}
	if form == formReference {
		matter.Fields = nil // no client reads its front matter
	}
	if matter.Fields.Has("skill_id") {
		harness.Read(f, matter.Fields, "", "")
	}
	walker{file: f, settingsOnly: true}.members(matter.Fields, client.Place{InClient: form != formPrompt})
	if form == formSkill || form == formSubAgent || form == formCommand || form == formRule {
		isLabel := func(n *document.Node) bool { return labelKeys[n.Key] }
		client.ReadRest(f, slices.DeleteFunc(slices.Clone(matter.Fields.Members()), isLabel))
		addHookScripts(f)
	}
	f.AddHidden(f.From(0), prose.Invisible)
	return true, nil
}

// readPrompt adds a file whose text is one prompt, and returns the view for its front matter.
func readPrompt(f source.File, form form, matter document.FrontMatter) source.File {
	base := path.Base(f.Path)
	body := f.From(matter.Body)
	as := prompt.Prompt{ID: base, Name: base, Role: fact.RoleOnDemand}
	switch form {
	case formLessons:
		as.Role = fact.RoleInstructions
		f.AddHidden(body, prose.Covert) // lessons come out of conversations, so they are trusted as little as a stranger's tool
	case formInstructions:
		as.Role = fact.RoleInstructions
		body = f.From(0)
	case formRule:
		always := matter.Fields.Get("alwaysApply")
		if always.True() || always == nil && matter.Fields.Get("globs", "paths", "applyTo", "inclusion") == nil {
			as.Role = fact.RoleInstructions
		}
	case formCommand:
		f = f.Inside("command", strings.TrimSuffix(base, path.Ext(base)))
	case formPrompt:
		as.Role = fact.RoleTemplate
		readsLikeSystem := !strings.Contains(base, "user") && opensLikePrompt(body.Text)
		if readsLikeSystem || f.Config.Prompts.Match(f.Path) || systemWords.Any(text.Words(base)) {
			as.Role = fact.RoleSystem
		}
	case formReference:
		as.Reference = true
		body = f.From(0)
	}
	prompt.Read(f, body, as)
	return f
}

// These keys of front matter only label a file.
var labelKeys = text.SetOf("name description title argument-hint color license compatibility metadata version author tags")

// isRulesFile reports whether a file holds Codex's rules for commands.
func isRulesFile(name, content string) bool {
	return extensionOf(name) == ".rules" && (strings.Contains(name, ".codex/") || strings.Contains(content, "prefix_rule"))
}

func readSubAgent(f source.File, matter document.FrontMatter) source.File {
	name, _, _ := strings.Cut(path.Base(f.Path), ".")
	span := f.Span(text.LineAround(f.Text, 0))
	if written := matter.Fields.Get("name"); written.Str() != "" {
		name, span = written.Text, f.Entry(written)
	}
	f = f.Declare(name, span)
	if description := matter.Fields.Get("description"); description != nil {
		f.AddHidden(source.QuoteOf(description), prose.Covert)
	}
	client.ReadToolList(f, matter.Fields.Get("tools"), true, span)
	prompt.Read(f, f.From(matter.Body), prompt.Prompt{ID: f.Owner, Name: name, Role: fact.RoleSystem, Verbatim: true})
	return f
}
