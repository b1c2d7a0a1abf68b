package prompt

import (
	"fmt"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/prose"
	"github.com/septet/septet/internal/review/extract/component"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// ReadSkill adds a SKILL.md, and returns the view for its other settings.
func ReadSkill(f source.File, matter document.FrontMatter) source.File {
	folder := path.Base(path.Dir(f.Path))
	name, span := folder, f.Span(text.LineAround(f.Text, 0))
	if written := matter.Fields.Get("name"); written.Str() != "" {
		name, span = written.Text, f.Entry(written)
	}
	f = f.Inside("skill", name)
	description := matter.Fields.Get("description")
	skill := &fact.Skill{
		Description: strings.TrimSpace(description.Str()),
		Faults:      faults(f, matter, folder),
		Links:       component.Links(f, fact.FormSkill, matter.Body),
	}
	if !matter.Fields.Get("disable-model-invocation").True() {
		f.CountLater(&skill.Tokens, name+": "+skill.Description)
	}
	f.Add(skill, name, name, span)
	if description != nil {
		f.AddHidden(source.QuoteOf(description), prose.Covert)
	}
	Read(f, f.From(matter.Body), Prompt{ID: f.Owner, Name: name, Role: fact.RoleOnDemand})
	return f
}

// lengthLimits are the most characters that the specification allows in each text field.
var lengthLimits = map[string]int{"name": 64, "description": 1024, "compatibility": 500}

// faults applies the Agent Skills specification. Clients add fields of their
// own, so unknown ones are no fault.
func faults(f source.File, matter document.FrontMatter, folder string) []fact.Note {
	notes := append(textFieldFaults(f, matter), component.FieldFaults(f, fact.FormSkill, matter)...)
	if name := matter.Fields.Get("name"); name.Str() != "" {
		normal := norm.NFKC.String(name.Text)
		if !isSkillName(normal) {
			const observation = "its name must be lower-case letters and digits, with single hyphens between them"
			notes = append(notes, f.Note("name format", name, observation))
		} else if folder != "." && normal != norm.NFKC.String(folder) {
			notes = append(notes, f.Note("name folder", name, fmt.Sprintf("its name differs from its folder's, %q", folder)))
		}
	}
	if metadata := matter.Fields.Get("metadata"); metadata != nil && metadata.Kind != document.Object && metadata.Kind != document.Null {
		notes = append(notes, f.Note("metadata type", metadata, "its metadata must be a mapping"))
	}
	for _, field := range matter.Unquoted {
		if field.Key == "name" || field.Key == "description" {
			notes = append(notes, f.Note(field.Key+" quotes", field, "its "+field.Key+" needs quotes to be valid YAML"))
		}
	}
	return notes
}

// textFieldFaults notes the text fields of the front matter that are missing, too long or not text.
func textFieldFaults(f source.File, matter document.FrontMatter) []fact.Note {
	var notes []fact.Note
	var missing []string
	for key := range strings.FieldsSeq("name description compatibility") {
		n := matter.Fields.Get(key)
		length := utf8.RuneCountInString(strings.TrimSpace(n.Str()))
		switch {
		case n != nil && !source.IsScalar(n):
			notes = append(notes, f.Note(key+" type", n, fmt.Sprintf("its %s is %s, and must be a string", key, n.Kind)))
		case key != "compatibility" && (n.Is(document.Null) || length == 0):
			missing = append(missing, key)
		case length > lengthLimits[key]:
			limit := text.Number(float64(lengthLimits[key]))
			notes = append(notes, f.Note(key+" length", n, "its "+key+" has "+text.Count(length, "character")+"; the limit is "+limit))
		}
	}
	// Claude Code names a skill after its folder.
	names := strings.Join(missing, " ")
	if names == "" || names == "name" && component.IsForClaudeCode(f) {
		return notes
	}
	observation := "its front matter has no " + strings.Join(missing, " and no ")
	if !matter.Present {
		observation = "it has no front matter, so no name and no description"
	}
	return append(notes, source.NoteAt("missing "+names, f.Span(text.LineAround(f.Text, 0)), observation))
}

func isSkillName(name string) bool {
	isRefused := func(r rune) bool { return unicode.IsUpper(r) || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.SplitSeq(name, "-") {
		if word == "" || strings.ContainsFunc(word, isRefused) {
			return false
		}
	}
	return true
}
