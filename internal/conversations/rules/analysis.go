package rules

import (
	"cmp"
	"strings"
	"time"
	"unicode"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/utterance"
	"github.com/septet/septet/internal/detect/secret"
)

// analysis is one conversation, with what several rules need worked out once.
type analysis struct {
	*Scanner
	*message.Conversation
	channel  message.Channel
	language utterance.Language
	messages []entry
	calls    []call
	rounds   []round
	undated  bool
	masker   *secret.Context
	findings []Finding
}

// entry is a message, with what the rules know of it.
type entry struct {
	*message.Message
	// judged is false for context: what is replayed, or outside the window.
	judged bool
	index  int
	// paired means that the message is the result of a call in the log.
	paired bool
	// user is what a human's message does.
	user utterance.User
	// speaker names the human who wrote the message, or whom it answers.
	speaker string

	// agent is what an agent's message does. It is worked out by agentSays, which sets agentRead.
	agent     utterance.Agent
	agentRead bool
}

// isReply reports whether the message is text that the agent addressed to the user.
func (m *entry) isReply() bool {
	return m.IsAgent() && !m.Interim && strings.TrimSpace(m.Text) != ""
}

// round is what the user says in one go, and all that the agent does until the user speaks again.
type round struct {
	human, agent []entry // agent includes results and the harness
	calls        []call
	// reply is the agent's last words in it, or nil.
	reply *entry
}

// lastQuestion returns the user's last message in the round. Only a conversation's first round may have none.
func (r *round) lastQuestion() *entry { return &r.human[len(r.human)-1] }

// has reports whether one of the round's calls passes a test.
func (r *round) has(test func(*call) bool) bool {
	for i := range r.calls {
		if test(&r.calls[i]) {
			return true
		}
	}
	return false
}

// analyse starts the analysis of a conversation. It returns nil if no message is to be judged.
func (s *Scanner) analyse(c *message.Conversation) *analysis {
	a := &analysis{Scanner: s, Conversation: c, channel: cmp.Or(s.Channel, c.Channel, message.Chat), masker: c.Masker()}
	a.messages = make([]entry, len(c.Messages))
	var clock time.Time // a message with no time takes its neighbour's
	for i := 0; i < len(c.Messages) && clock.IsZero(); i++ {
		clock = c.Messages[i].Time
	}
	a.undated = clock.IsZero()
	anyJudged := false
	speaker := ""
	for i := range c.Messages {
		m := &c.Messages[i]
		if !m.Time.IsZero() {
			clock = m.Time
		}
		speaker = cmp.Or(m.Speaker, speaker)
		e := &a.messages[i]
		e.Message = m
		e.index = i
		e.speaker = speaker
		e.judged = !m.Replayed && s.InWindow(clock)
		anyJudged = anyJudged || e.judged
	}
	if !anyJudged {
		return nil
	}
	return a
}

// languageSample is how many messages a language is detected from.
const languageSample = 12

// readUsers detects the language, and works out what each of the user's messages does.
func (a *analysis) readUsers() {
	const memory = 8 // earlier messages
	texts := make([]string, 0, languageSample)
	for i := 0; i < len(a.messages) && len(texts) < languageSample; i++ {
		if m := &a.messages[i]; m.IsHuman() || m.isReply() {
			texts = append(texts, m.Text)
		}
	}
	a.language = utterance.Detect(texts)
	context := utterance.Context{Earlier: texts[:0], Resumed: a.Partial}
	for i := range a.messages {
		switch m := &a.messages[i]; {
		case m.IsHuman():
			m.user = a.language.User(m.Text, context)
			context.Earlier = append(context.Earlier[max(0, len(context.Earlier)-memory):], m.Text)
		case m.IsAgent() && m.Text != "" && !m.Undelivered:
			context.Agent = m.Text
		case m.IsAgent() && context.Agent == "" && m.HasCalls():
			context.Agent = m.Calls[0].Name // it has acted, and so can be corrected
		}
	}
}

// usersLanguage returns the language of the user alone, if they write with letters beyond ASCII, and else the
// conversation's. An agent's many words may have decided that one.
func (a *analysis) usersLanguage() utterance.Language {
	if !a.language.Checked() {
		return a.language
	}
	var texts []string
	for i := 0; i < len(a.messages) && len(texts) < languageSample; i++ {
		m := &a.messages[i]
		if m.IsHuman() && strings.ContainsFunc(m.Text, isNonASCIILetter) {
			texts = append(texts, m.Text)
		}
	}
	if len(texts) < 2 { // one may only hold a name
		return a.language
	}
	return utterance.Detect(texts)
}

func isNonASCIILetter(c rune) bool { return c > unicode.MaxASCII && unicode.IsLetter(c) }

// agentSays returns what an agent's message does. It is worked out the first time that a rule asks.
func (a *analysis) agentSays(m *entry) utterance.Agent {
	if !m.agentRead {
		m.agent = a.language.Agent(m.Text)
		m.agentRead = true
	}
	return m.agent
}

func (a *analysis) splitRounds() {
	nextCall := 0
	a.rounds = make([]round, 0, len(a.messages)/2+1)
	for at := 0; at < len(a.messages); {
		start, firstCall := at, nextCall
		for at < len(a.messages) && a.messages[at].IsHuman() {
			at++
		}
		next := round{human: a.messages[start:at]}
		answer := at
		for ; at < len(a.messages) && !a.messages[at].IsHuman(); at++ {
			nextCall += len(a.messages[at].Calls)
			if a.messages[at].isReply() {
				next.reply = &a.messages[at]
			}
		}
		next.agent = a.messages[answer:at]
		next.calls = a.calls[firstCall:nextCall]
		a.rounds = append(a.rounds, next)
	}
}

// each visits the messages of one origin that are to be judged.
func (a *analysis) each(origin message.Origin, visit func(*entry)) {
	for i := range a.messages {
		if m := &a.messages[i]; m.Origin == origin && m.judged {
			visit(m)
		}
	}
}

// eachReply visits the agent's own words to the user.
func (a *analysis) eachReply(visit func(*entry)) {
	a.each(message.Agent, func(m *entry) {
		if m.isReply() && !m.Blocked {
			visit(m)
		}
	})
}

// report adds a finding at a message. The caller gives its title and evidence, masked but for the tool's name.
func (a *analysis) report(rule *Rule, m *entry, f Finding) {
	if !m.judged || f.Tool != "" && matchesAny(rule.except, f.Tool) {
		return
	}
	f.File, f.Line = cmp.Or(m.File, a.File), cmp.Or(m.Line, a.Line)
	f.Turn = new(m.Turn)
	f.Time = m.SureTime()
	f.Speaker = maskID(m.speaker)
	if tool := maskID(f.Tool); tool != f.Tool {
		f.Title = strings.ReplaceAll(f.Title, f.Tool, tool)
		f.Group = strings.ReplaceAll(f.Group, f.Tool, tool)
		f.Tool = tool
	}
	a.findings = append(a.findings, rule.complete(f))
}

// complete fills in what a finding takes from its rule.
func (r *Rule) complete(f Finding) Finding {
	f.Rule = r.ID
	f.Category = r.Category
	f.Recommendation = r.Recommendation
	f.Severity = cmp.Or(f.Severity, r.Severity)
	if f.NoAction {
		f.Severity = Info
	}
	f.Title = cmp.Or(f.Title, r.Summary)
	if f.Lesson == nil && r.Lesson != "" {
		f.Lesson = &r.Lesson
	}
	return f
}
