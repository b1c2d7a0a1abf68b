package packet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons/lessonfile"
)

// reviewedConversation is what an answer about a conversation is checked against.
type reviewedConversation struct {
	rules.Summary
	// allRows are the rows of the whole transcript, of which a packet may hold only a part.
	allRows []row
}

// WriteUp is a Proposal whose quote has been found, ready to be saved.
type WriteUp struct {
	Title        string `json:"title"`
	Markdown     string `json:"markdown"`
	Conversation string `json:"conversation"`
	Scope        string `json:"scope,omitempty"`
}

// Observations keeps the claims and proposals that quote the turn that they name, and drops the rest.
// A finding may quote any turn, but keeps its lesson only if the lesson rests on what a person or the agent said.
func (p *Packet) Observations(a Answer, reader string) (kept []rules.Finding, writeUps []WriteUp, dropped []Dropped) {
	c := p.conversation
	for _, claim := range a.Findings {
		at, ok := p.quotedRow(claim.Turn, claim.Quote)
		f := c.findingAt(at, claim, reader)
		switch {
		case !ok:
			dropped = append(dropped, p.drop(NoQuote, claim.Rule, claim.Issue))
			continue
		case claim.Issue == "":
			dropped = append(dropped, p.drop(NoIssue, claim.Rule, claim.Quote))
			continue
		case f.Lesson != nil && (!isSpoken(at) || c.isCopied(claim.Lesson)):
			f.Lesson = nil
			dropped = append(dropped, p.drop(Untrusted, claim.Rule, claim.Lesson))
		}
		kept = append(kept, f)
	}
	for _, proposal := range a.Proposals {
		at, ok := p.quotedRow(proposal.Turn, proposal.Quote)
		title := sentence(strings.TrimLeft(proposal.Title, "# "), 120)
		body := strings.TrimSpace(proposal.Markdown)
		switch {
		case title == "" || body == "":
			dropped = append(dropped, p.drop(NoIssue, "proposal", title))
		case !ok:
			dropped = append(dropped, p.drop(NoQuote, "proposal", title))
		case !isSpoken(at):
			dropped = append(dropped, p.drop(Untrusted, "proposal", title))
		default:
			source := fmt.Sprintf("%s:%d, turn %d, as read by %s", c.File, cmp.Or(at.line, c.Line), at.turn, reader)
			markdown := fmt.Sprintf("# %s\n\n%s\n\nFrom %s:\n\n> %s\n", title, mask(body), oneLine(source), sentence(proposal.Quote, 400))
			writeUps = append(writeUps, WriteUp{Title: title, Markdown: inertMarkdown(markdown), Conversation: c.ID, Scope: c.Scope})
		}
	}
	return kept, writeUps, dropped
}

// activeMarkup starts an image, which a preview would fetch, or HTML, which can hide text.
var activeMarkup = text.Pattern(`!\[|<[!a-zA-Z/]`)

func inertMarkdown(markdown string) string {
	lines := strings.Split(strings.ReplaceAll(markdown, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = activeMarkup().ReplaceAllStringFunc(text.Visible(line), strings.NewReplacer("![", `!\[`, "<", "&lt;").Replace)
	}
	return strings.Join(lines, "\n")
}

// isSpoken reports whether a row is something that a person or the agent said.
func isSpoken(r row) bool { return r.origin == message.Human || r.origin == message.Agent }

// quotedRow returns the row of a turn at which a quote starts.
func (p *Packet) quotedRow(turn *int, quote string) (at row, ok bool) {
	if turn == nil {
		return at, false
	}
	ofTurn := func(rows []row) []row {
		return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.turn != *turn })
	}
	// The log's own words count as well as the folded ones that were shown.
	for _, rows := range append(occurrences(ofTurn(p.rows), quote), occurrences(ofTurn(p.conversation.allRows), quote)...) {
		if !ok || isSpoken(rows[0]) { // one turn may hold both a tool's result and a person's words
			at, ok = rows[0], true
		}
	}
	return at, ok
}

// copiedRun is how many words in a row make a lesson a copy.
const copiedRun = 7

// isCopied reports whether a lesson repeats words of a tool or the harness that no person has said.
// That is how an order planted in a web page would get into a prompt.
func (c *reviewedConversation) isCopied(lesson string) bool {
	var untrusted, human strings.Builder
	for _, tool := range c.Tools {
		untrusted.WriteString(strings.Join(wordsOf(tool.Description+" "+tool.Schema), " ") + " ")
	}
	for _, r := range c.allRows {
		words := strings.Join(wordsOf(r.text), " ") + " "
		if r.origin == message.Human {
			human.WriteString(words)
		} else if !isSpoken(r) && words != " " {
			untrusted.WriteString(words)
		}
	}
	words := wordsOf(lesson)
	run := min(copiedRun, max(len(words), 4)) // a shorter lesson has to match whole, and have at least four words
	for i := 0; i+run <= len(words); i++ {
		phrase := strings.Join(words[i:i+run], " ")
		if strings.Contains(untrusted.String(), phrase) && !strings.Contains(human.String(), phrase) {
			return true
		}
	}
	return false
}

func (c *reviewedConversation) findingAt(at row, claim Claim, reader string) rules.Finding {
	f := rules.Finding{
		Rule: otherRule, Severity: rules.Warning, Category: "contextual", Reader: reader,
		Conversation: c.ID, Scope: c.Scope, File: c.File, Line: cmp.Or(at.line, c.Line), Turn: new(at.turn),

		Title:          sentence(claim.Issue, 400),
		Evidence:       sentence(claim.Quote, 200),
		Recommendation: sentence(claim.Recommendation, 400),
		Group:          sentence(text.Lower(claim.Topic), 80),
	}
	if slices.Contains(conversationRules, claim.Rule) {
		f.Rule = claim.Rule
	}
	if severity := rules.Severity(text.Lower(claim.Severity)); severity.Rank() > 0 {
		f.Severity = severity
	}
	if i := slices.IndexFunc(c.Transcript, func(line rules.Line) bool { return line.Turn == at.turn }); i >= 0 {
		f.Time = c.Transcript[i].Time
		f.File = cmp.Or(c.Transcript[i].File, f.File)
	}
	words := sentence(lessonfile.Flatten(claim.Lesson), lessonfile.MaxLength/2)
	if lesson, err := lessonfile.New(words, time.Time{}); err == nil { // a blank lesson is none
		category := lessonfile.Category(strings.Replace(text.Lower(claim.Category), "our", "or", 1)) // as in "behavioural"
		if slices.Contains(lessonfile.Categories, category) {
			lesson = lesson.As(category)
		}
		f.Lesson = new(lesson.Content())
	}
	return f
}
