// Package prompt reads what is written for a model or for the end user. Start with Read, ReadSkill or ReadReply.
package prompt

import (
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/tokenizer"
	"github.com/septet/septet/internal/detect/prose"
	"github.com/septet/septet/internal/detect/shell"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// Prompt says how to read a quote.
type Prompt struct {
	ID, Name, Role string
	// Reference marks material that the agent consults, as opposed to its orders.
	Reference bool
	// Verbatim marks text that is sent as it stands, whatever braces it has.
	Verbatim bool
}

// Read adds a prompt, and the hidden text and risky commands in it. Blank text gives nil.
func Read(f source.File, q source.Quote, as Prompt) *fact.Prompt {
	start := len(q.Text) - len(strings.TrimLeft(q.Text, " \t\n"))
	if start == len(q.Text) {
		return nil
	}
	p := &fact.Prompt{Role: as.Role, Text: strings.TrimSpace(q.Text)}
	f.CountLater(&p.Tokens, p.Text)
	if !as.Verbatim && (as.Role == fact.RoleSystem || as.Role == fact.RoleTemplate) {
		p.Slots = slots(f, q)
	}
	if !as.Reference {
		for _, phrase := range prose.OrderedStalling(q.Text) {
			p.Stalling = append(p.Stalling, fact.Part{Name: phrase.Text, Span: f.Within(q, phrase.Start, phrase.End)})
		}
	}
	_, end := text.LineAround(q.Text, start)
	f.Add(p, as.ID, as.Name, f.Within(q, start, end))

	addFlaws(f, q, as)
	if as.Role == fact.RoleSystem && !as.Verbatim && !HasEarlySlot(p) {
		addIncludedClock(f, q)
	}
	f.AddHidden(q, prose.CovertComments)
	for _, hazard := range shell.HazardsInMarkdown(asCode(q.Text)) {
		if !prose.WarnsAgainst(q.Text, hazard.Start) {
			// Prose that names a flag is mostly explaining it.
			f.AddHazard(hazard, as.Reference || hazard.Kind == shell.ApprovalsOff, f.Within(q, hazard.Start, hazard.End))
		}
	}
	return p
}

var (
	// A placeholder whose name ends in one of these holds free text.
	freeText = text.SetOf("message query question input text note notes comment comments body content request reason name subject")
	// plainDocuments are the extensions of files that are not meant as templates.
	plainDocuments  = text.SetOf(".md .markdown .mdc .txt")
	injectedCommand = text.Pattern(`!\{([^{}\n]*)\}`)
)

// asCode respells Gemini CLI's !{command} as inline code of the same length.
func asCode(prompt string) string {
	if !strings.Contains(prompt, "!{") {
		return prompt
	}
	return injectedCommand().ReplaceAllString(prompt, " `$1`")
}

// slots lists a prompt's placeholders, each name once.
func slots(f source.File, q source.Quote) []fact.Slot {
	placeholders := prose.Slots(q.Text)
	// In a plain document, braces that stand only in its examples are part of them.
	if plainDocuments[path.Ext(f.Path)] && !slices.ContainsFunc(placeholders, func(s prose.Slot) bool { return !s.InSample }) {
		return nil
	}
	var all []fact.Slot
	index := map[string]int{}
	cacheEnded := false
	for _, found := range placeholders {
		slot := fact.Slot{
			Part:           fact.Part{Name: found.Name, Span: f.Within(q, found.Start, found.End)},
			UserControlled: found.UserControlled,
			FromRequest:    holdsFreeText(found.Name),
			PerRequest:     found.PerRequest,
			Fenced:         found.Fenced,
		}
		if found.PerRequest && !cacheEnded {
			cacheEnded = true
			slot.TokensAfter = tokenizer.Count(q.Text[found.End:])
		}
		if i, seen := index[slot.Name]; !seen {
			index[slot.Name] = len(all)
			all = append(all, slot)
		} else if all[i].Fenced && !slot.Fenced { // one bare use is enough
			all[i].Fenced = false
			all[i].Span = slot.Span
		}
	}
	return all
}

// holdsFreeText goes by the last word of a placeholder. Of names, only a person's counts.
func holdsFreeText(placeholder string) bool {
	snake := text.Snake(placeholder)
	last := snake[strings.LastIndexByte(snake, '_')+1:]
	return freeText[last] && (last != "name" || prose.PersonalField(placeholder) != prose.NotPersonal)
}

// ReadReply adds a message for the end user.
func ReadReply(f source.File, q source.Quote, name string) {
	whole := f.Span(q.Start, q.End)
	reply := &fact.Reply{Text: strings.TrimSpace(q.Text)}
	for _, leak := range prose.Internals(q.Text) {
		reply.Internals = append(reply.Internals, source.NoteAt(leak.Text, f.Within(q, leak.Start, leak.End), leak.What))
	}
	for _, breach := range f.Config.Conversation.Breaches(reply.Text) {
		reply.Breaches = append(reply.Breaches, source.NoteAt(breach.Rule, whole, breach.Text))
	}
	f.Add(reply, f.Local(name), name, whole)
}
