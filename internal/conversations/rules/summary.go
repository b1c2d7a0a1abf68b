package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/detect/effect"
	"github.com/septet/septet/internal/detect/secret"
)

// Summary is a conversation's place in the ranking. Unless its text is deferred, it keeps none of the log's memory alive.
type Summary struct {
	ID         string          `json:"id"`
	Score      float64         `json:"score"`
	Reasons    []string        `json:"reasons"`
	UserTurns  int             `json:"user_turns"`
	AgentTurns int             `json:"agent_turns"`
	ToolCalls  int             `json:"tool_calls"`
	Writes     int             `json:"writes"`
	Findings   int             `json:"findings"`
	File       string          `json:"file"`
	Line       int             `json:"line"`
	Scope      string          `json:"scope,omitempty"`
	Channel    message.Channel `json:"channel"`
	Language   string          `json:"language"`
	Start      time.Time       `json:"start,omitzero"`
	Transcript []Line          `json:"transcript,omitempty"`
	// Outcome is how the log itself says that it ended, if it does.
	Outcome *message.Outcome `json:"outcome,omitempty"`
	// Unread says what of it was not read. It then has no findings, and no turns are counted.
	Unread string `json:"unread,omitempty"`
	// Tools are the definitions that the log holds, masked. They come with the transcript, and only for a reader.
	Tools []message.ToolDefinition `json:"-"`
	// UnmaskedScope tells apart two customers whose ids have one mask. It is never written out.
	UnmaskedScope string `json:"-"`

	// length counts its messages.
	length, exchanges, destructive int
	counts                         []ruleCount
	// unchecked names the conversation's language, if no phrase pack covers it.
	unchecked        string
	undated, partial bool

	order int // of arrival, which breaks ties
	// parts wait to be masked until their text is asked for, since little of it is.
	parts []*analysis
}

// ruleCount counts one rule's findings against a conversation.
type ruleCount struct {
	rule    *Rule
	count   int
	gravest Severity
}

func (a *analysis) summary() Summary {
	s := Summary{
		ID: keepID(a.ID), File: maskID(a.File), Line: a.Line, Scope: keepID(a.Scope), UnmaskedScope: strings.Clone(a.Scope),
		Channel: a.channel, Language: a.language.Code(), Findings: len(a.findings), undated: a.undated, partial: a.Partial,
	}
	if a.Outcome != nil {
		s.Outcome = new(*a.Outcome)
		s.Outcome.Text = keepID(a.Outcome.Text)
	}
	if language := a.usersLanguage(); !language.Checked() {
		s.unchecked = language.Name()
	}
	for i := range a.messages {
		if m := &a.messages[i]; m.judged {
			s.countMessage(m)
		}
	}
	for _, round := range a.rounds {
		if len(round.human) > 0 && round.reply != nil && round.reply.judged {
			s.exchanges++
		}
	}
	for i := range a.calls {
		if c := &a.calls[i]; c.by.judged {
			s.countCall(c)
		}
	}
	for _, f := range a.findings {
		if !f.NoAction {
			s.countFindings(ruleCount{a.Rule(f.Rule), 1, f.Severity})
		}
	}
	if a.Transcripts {
		s.Transcript = a.transcript()
		s.Tools = a.toolsForReader()
	} else if a.Deferred || a.Drawn > 0 {
		s.parts = []*analysis{a}
	}
	return s
}

func (s *Summary) countMessage(m *entry) {
	s.length++
	if s.Start.IsZero() {
		s.Start = m.SureTime()
	}
	switch {
	case m.IsHuman():
		s.UserTurns++

	case m.IsAgent() && (m.Text != "" || !m.HasCalls()):
		s.AgentTurns++
	}
}

func (s *Summary) countCall(c *call) {
	s.ToolCalls++

	if c.wrote() {
		s.Writes++
		if c.effect == effect.Destructive {
			s.destructive++
		}
	}
}

// Unread returns the summary of a conversation that has a gap. Its file and line are the gap's.
func Unread(c *message.Conversation) Summary {
	gap := c.Gap()
	s := Summary{
		ID: keepID(c.ID), File: maskID(cmp.Or(gap.File, c.File)), Line: cmp.Or(gap.Line, c.Line),
		Scope: keepID(c.Scope), Channel: c.Channel, Unread: strings.Clone(Mask(gap.Dropped)), partial: c.Partial,
	}
	for i := 0; i < len(c.Messages) && s.Start.IsZero(); i++ {
		s.Start = c.Messages[i].SureTime()
	}
	return s
}

// IsPart reports whether earlier history is elsewhere, as it is for the later parts of a long session.
func (s *Summary) IsPart() bool { return s.partial }

// maskID is Mask for an id, a name or a path, few of which need the search.
func maskID(id string) string {
	if len(id) >= 20 && mayHoldSecret(id) {
		id = secret.Mask(id)
	}
	return secret.MaskNumbers(id)
}

// keepID is maskID for a result that outlives its log. It copies, since a log's strings share their record's memory.
func keepID(id string) string { return strings.Clone(maskID(id)) }

func (s *Summary) countFindings(more ruleCount) {
	i := slices.IndexFunc(s.counts, func(f ruleCount) bool { return f.rule == more.rule })
	if i < 0 {
		s.counts = append(s.counts, more)
		return
	}
	s.counts[i].count += more.count
	if more.gravest.Rank() > s.counts[i].gravest.Rank() {
		s.counts[i].gravest = more.gravest
	}
}

// join adds a later part of a session that was too large to read at once.
func (s *Summary) join(part Summary) {
	s.UserTurns += part.UserTurns
	s.AgentTurns += part.AgentTurns
	s.ToolCalls += part.ToolCalls
	s.Writes += part.Writes
	s.Findings += part.Findings
	s.destructive += part.destructive

	s.exchanges += part.exchanges
	s.length += part.length
	s.Outcome = cmp.Or(part.Outcome, s.Outcome)
	s.Transcript = append(s.Transcript, part.Transcript...)
	s.parts = append(s.parts, part.parts...)
	for _, f := range part.counts {
		s.countFindings(f)
	}
}

// SummaryOf ranks a file's findings that are in no conversation, as if they were one.
func (s *Scanner) SummaryOf(file string, findings []Finding) Summary {
	summary := Summary{ID: file, File: file, Line: findings[0].Line, Scope: findings[0].Scope, Start: findings[0].Time}
	summary.Findings = len(findings)
	for _, f := range findings {
		summary.countFindings(ruleCount{s.Rule(f.Rule), 1, f.Severity})
		if f.Scope != summary.Scope {
			summary.Scope = ""
		}
	}
	summary.Rank()
	return summary
}
