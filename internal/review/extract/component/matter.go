package component

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// ReadText adds a command, a sub-agent, a rule or standing instructions.
func ReadText(f source.File, form string, matter document.FrontMatter) {
	c := newChecker(f, form)
	c.found.Links = Links(f, form, matter.Body)
	if form != fact.FormInstructions {
		c.found.Faults = FieldFaults(f, form, matter)
		c.checkText(matter)
	}
	switch form {
	case fact.FormSubAgent:
		c.checkSubAgent(matter)
	case fact.FormRule:
		c.checkRule(matter.Fields)
	}
	isCalledByName := form == fact.FormCommand || form == fact.FormSubAgent
	if !isCalledByName && len(c.found.Faults)+len(c.found.Links) == 0 {
		return
	}
	name, span := NameByPath(f.Path), f.Span(text.LineAround(f.Text, 0))
	if written := matter.Fields.Get("name"); written.Str() != "" {
		name, span = written.Text, f.Entry(written)
	}
	f.Add(c.found, form+" "+name, name, span)
}

// NameByPath returns what a skill, command or sub-agent is called if its front matter does not say.
func NameByPath(file string) string {
	if strings.EqualFold(path.Base(file), "SKILL.md") {
		return path.Base(path.Dir(file))
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(path.Base(file), "."), ".")
	return name
}

// spellings are the keys that people write in another case or with other separators, which clients then ignore.
var spellings = map[string][]string{
	fact.FormSkill:    strings.Fields("allowed-tools argument-hint disable-model-invocation user-invocable"),
	fact.FormCommand:  strings.Fields("description allowed-tools argument-hint disable-model-invocation"),
	fact.FormSubAgent: strings.Fields("name description tools model disallowedTools permissionMode maxTurns"),
	fact.FormRule:     strings.Fields("alwaysApply applyTo globs"),
}

// FieldFaults notes the fields of front matter that a client reads otherwise than they were meant.
func FieldFaults(f source.File, form string, matter document.FrontMatter) []fact.Note {
	c := newChecker(f, form)
	for _, field := range matter.Fields.Members() {
		for _, key := range spellings[form] {
			isMisspelt := field.Key != key && text.Snake(field.Key) == text.Snake(key) && !matter.Fields.Has(key)
			if isMisspelt && (form == fact.FormRule || IsForClaudeCode(f)) {
				c.fault(field.Key+" spelling", field, field.Key+" is ignored, because the key is spelt "+key)
			}
		}
	}
	// A hint such as [file] is a list too, but clients show it as it was written.
	hint := matter.Fields.Get("argument-hint")
	if slices.ContainsFunc(hint.OneOrMany(), func(n *document.Node) bool { return n.Is(document.Object) }) {
		c.faultInLine("argument-hint type", hint, "its argument-hint needs quotes, or YAML reads it as a mapping")
	}
	description := matter.Fields.Get("description")
	if description.Is(document.String) && path.Ext(f.Path) != ".mdc" && cutByComment().MatchString(f.Text[description.KeyStart:]) {
		c.faultInLine("description comment", description, `its description needs quotes, or YAML drops all from " #" on`)
	}
	return c.found.Faults
}

// faultInLine notes a fault in a field of one line, and points at all of that line, of which YAML may read only a part.
func (c checker) faultInLine(id string, field *document.Node, observation string) {
	c.fault(id, field, observation)
	if _, end := text.LineAround(c.Text, field.KeyStart); field.End <= end {
		c.found.Faults[len(c.found.Faults)-1].Span = c.Span(field.KeyStart, end)
	}
}

var cutByComment = text.Pattern(`\Adescription: +[^"'|>\s][^\n]* #\w`)

// checkText notes a name or a description that is not text to YAML.
func (c checker) checkText(matter document.FrontMatter) {
	if path.Ext(c.Path) == ".mdc" {
		return // Cursor reads these line by line, not as YAML
	}
	for _, field := range []*document.Node{matter.Fields.Get("name"), matter.Fields.Get("description")} {
		if field != nil && !source.IsScalar(field) {
			c.expect(field, document.String)
		}
	}
	for _, field := range matter.Unquoted {
		// Claude Code writes such values itself, and reads them if they keep to one line.
		isForgiven := IsForClaudeCode(c.File) && !strings.Contains(c.Text[field.Start:field.End], "\n")
		if !isForgiven && (field.Key == "name" || field.Key == "description") {
			c.fault(field.Key+" quotes", field, "its "+field.Key+" needs quotes to be valid YAML")
		}
	}
}

// checkSubAgent applies Claude Code's rules. Other clients require nothing that can be told from the file.
func (c checker) checkSubAgent(matter document.FrontMatter) {
	inProject := strings.Contains("/"+c.Path, "/.claude/agents/")
	if !inProject && !IsInPluginFolder(c.File, "agents") {
		return
	}
	fields := matter.Fields
	switch {
	case !matter.Present:
		// Notes and shared passages are kept among a project's sub-agents too. A plugin loads every file there as one.
		isMeant := !inProject && unicode.IsLower(rune(path.Base(c.Path)[0])) || addressesAgent().MatchString(text.Head(c.Text, 1000))
		if path.Base(path.Dir(c.Path)) == "agents" && isMeant {
			c.fault("missing front matter", nil, "it does not open with front matter, so it has no name and no description")
		}
	case fields.Get("description") == nil || fields.Get("description").Is(document.Null):
		c.fault("missing description", nil, "its front matter has no description")
	case inProject && fields.Get("name").Str() == "": // a plugin's is named after its file
		c.fault("missing name", nil, "its front matter has no name")
	}
	if allowed := fields.Get("allowed-tools"); allowed != nil && !fields.Has("tools") {
		c.fault("allowed-tools key", allowed, "allowed-tools is ignored, because a sub-agent lists them under tools")
	}
	var unknown []string
	for _, list := range fields.Get("tools").OneOrMany() {
		for _, tool := range strings.FieldsFunc(toolScope().ReplaceAllString(list.Str(), ""), isListGap) {
			if unicode.IsLower(rune(tool[0])) && !strings.HasPrefix(tool, "mcp__") {
				unknown = append(unknown, tool)
			}
		}
	}
	if len(unknown) > 0 {
		const rule = "; its own are written like Read, and a server's like mcp__server__tool"
		c.fault("tools unknown", fields.Get("tools"), "Claude Code has no tool called "+text.Clip(strings.Join(unknown, ", "), 80)+rule)
	}
}

var (
	addressesAgent = text.Pattern(`(?m)^(?:You are |description: )`)
	toolScope      = text.Pattern(`\([^)]*\)`)
)

func isListGap(r rune) bool { return r == ',' || unicode.IsSpace(r) }

// checkRule notes what keeps a rule of Cursor's or Copilot's from applying where it says.
func (c checker) checkRule(fields *document.Node) {
	switch {
	case path.Ext(c.Path) == ".mdc":
		if always := fields.Get("alwaysApply"); always.Is(document.String) && always.Text != "false" {
			c.fault("alwaysApply type", always, "its alwaysApply must be true or false, without quotes")
		}
		if other := fields.Get("applyTo", "paths"); other != nil && !fields.Has("globs") && !fields.Get("alwaysApply").True() {
			c.fault(other.Key+" key", other, other.Key+" is ignored, because Cursor takes a rule's files from globs")
		}
	case strings.HasSuffix(c.Path, ".instructions.md"):
		if other := fields.Get("globs", "appliesTo"); other != nil && !fields.Has("applyTo") {
			c.fault(other.Key+" key", other, other.Key+" is ignored, because Copilot takes a rule's files from applyTo")
		}
	}
}
