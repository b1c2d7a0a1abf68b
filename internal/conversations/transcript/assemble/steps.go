package assemble

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/spill"
)

// stepJoiner makes one conversation of calls to the model, each of which repeats the history.
// What follows the last reply that it already has is new, so a user who says the same twice is counted twice.
type stepJoiner struct {
	Builder
	assembler *Assembler
	// replies and instructions hold the fingerprints of what has been added of each.
	replies, instructions RecentSet
	// answered holds the ids of the calls whose result has been added.
	answered map[string]bool
	// hasExchange means that some step had messages.
	hasExchange bool

	// trace and span are the latest step's.
	trace, span string
	// system is the first system prompt of that trace, and asked holds the fingerprints of what users said in it.
	system string
	asked  map[uint64]bool
}

func (a *Assembler) joinSpans() error {
	var j *stepJoiner
	finish := func() {
		if j != nil && message.Any(j.Messages, hasContent) {
			j.Partial = j.Partial || !j.hasExchange
			j.Finish()
		}
	}
	err := drain(a, sessionSort, func(e spill.Entry, next *Step) error {
		if j == nil || e.Key != j.ID {
			finish()
			path := a.producer.Files[next.File].Path
			c := message.Conversation{ID: next.conversation, File: path, Format: next.Format, Channel: message.Chat}
			j = &stepJoiner{Builder: Builder{Producer: a.producer, Conversation: c}, assembler: a, answered: map[string]bool{}}
		}
		j.addStep(next)
		return nil
	})
	finish()
	return err
}

func (j *stepJoiner) addStep(next *Step) {
	isSameSpan := next.Span != "" && next.Span == j.span && next.trace == j.trace
	if isSameSpan && next.Kind == ModelSpan && j.endsWithKnownReply(next.Reply) { // exports that overlap hold a span twice
		return
	}
	if next.trace != j.trace || j.asked == nil {
		j.system = ""
		j.asked = map[uint64]bool{}
	}
	j.trace, j.span = next.trace, next.Span
	next.Prompt = j.stamp(next, next.Prompt)
	next.Reply = j.stamp(next, next.Reply)
	j.Scope = cmp.Or(j.Scope, next.scope)
	j.Common.Add(next.fields)
	j.Partial = j.Partial || next.Partial && !j.hasExchange
	for _, tool := range next.Tools {
		if !slices.ContainsFunc(j.Tools, func(t message.ToolDefinition) bool { return t.Name == tool.Name }) {
			j.Tools = append(j.Tools, tool)
		}
	}
	if next.Kind == ToolSpan {
		j.addToolUse(next.Prompt[0], next.Reply[0])
	} else if next.HasContent() {
		j.addPrompt(next)
		for _, m := range next.Reply {
			j.addOutput(m)
		}
		j.hasExchange = true
	}
	j.Usage.Add(next.Usage)
}

// stamp gives a step's messages its place and time. It adds the gaps among them to the conversation, and returns the rest.
func (j *stepJoiner) stamp(step *Step, messages []message.Message) []message.Message {
	rest := messages[:0]
	for _, m := range messages {
		m.File, m.Line = j.Producer.Files[step.File].Path, step.Line
		m.Time, m.Swapped = step.Start, step.Swapped
		if m.IsGap() {
			j.Add(m)
		} else {
			rest = append(rest, m)
		}
	}
	return rest
}

// endsWithKnownReply reports whether the last of the messages is a reply that has been added.
func (j *stepJoiner) endsWithKnownReply(messages []message.Message) bool {
	n := len(messages)
	if n == 0 || !messages[n-1].IsAgent() {
		return false
	}
	m := &messages[n-1]
	return j.replies.has(Fingerprint(replyKey(m))) ||
		m.HasCalls() && m.Calls[0].ID != "" && j.replies.has(Fingerprint(m.Calls[0].ID, m.Calls[0].Name))
}

// endsWithRecordedAnswer reports whether the last of the messages is the reply of any recorded call.
func (a *Assembler) endsWithRecordedAnswer(messages []message.Message) bool {
	last := &messages[len(messages)-1]
	if !last.IsAgent() {
		return false
	}
	answer := answerTo(messages, last)
	return a.answers.has(answer) || a.AnsweredBefore != nil && a.AnsweredBefore(answer)
}

// addPrompt adds what is new in a call's prompt.
func (j *stepJoiner) addPrompt(next *Step) {
	prompt := next.Prompt
	// The messages before known have been added. Those before elsewhere are judged with the call that produced them.
	known := len(prompt)
	for known > 0 && !j.endsWithKnownReply(prompt[:known]) {
		known--
	}
	elsewhere := len(prompt)
	for elsewhere > known && !j.assembler.endsWithRecordedAnswer(prompt[:elsewhere]) {
		elsewhere--
	}
	system := ""
	if len(prompt) > 0 && prompt[0].IsHarness() {
		system = prompt[0].Text
	}
	// A later call in a trace that starts afresh is the program's own: a planner, a critic, a title.
	isLater := len(j.asked) > 0
	isSideCall := known == 0 && isLater && (system == "" || system != j.system || afterLastReply(prompt) > 0)
	if !isLater {
		j.system = system
	}
	if known == 0 && j.hasExchange && !isSideCall {
		known = afterLastReply(prompt) // the program has reworded the history
	}
	for i := known; i < len(prompt); i++ {
		m := prompt[i]
		m.Replayed = i < elsewhere || isLater && m.IsAgent() && !m.HasCalls()
		switch {
		case m.IsHuman() && j.noteQuestion(prompt[:i], m.Text, known > 0):
			j.addQuestion(m, next.asked, isSideCall || next.subagent)
		case m.IsHarness() && !j.instructions.Add(Fingerprint(m.Text)):
			j.Add(m)
		case !m.IsHuman() && !m.IsHarness():
			j.addOutput(m)
		}
	}
}

// noteQuestion notes what a user said after some history, and reports whether it is new. The same words after the same
// reply are a retry or a parallel call, unless the prompt continues a conversation that has just given that reply again.
func (j *stepJoiner) noteQuestion(history []message.Message, said string, continues bool) bool {
	reply := ""
	if n := len(history); n > 0 && history[n-1].IsAgent() {
		reply = replyKey(&history[n-1])
	}
	key := Fingerprint(reply, said)
	last := j.Last()
	isNew := !j.asked[key] || continues && last.IsAgent() && !last.Replayed && replyKey(last) == reply
	j.asked[key] = true
	return isNew
}

// afterLastReply returns the index after the agent's last message that calls no tool, or 0.
func afterLastReply(messages []message.Message) int {
	for i, m := range slices.Backward(messages) {
		if m.IsAgent() && !m.HasCalls() {
			return i + 1
		}
	}
	return 0
}

// addQuestion adds a prompt in the user's place. If it is a template around what the trace was asked, only that is the user's.
func (j *stepJoiner) addQuestion(m message.Message, asked string, byProgram bool) {
	const shortestTemplate = 60
	if byProgram {
		m.Origin = message.Harness
	} else if asked != "" && len(m.Text) > len(asked)+shortestTemplate && strings.Contains(m.Text, asked) {
		template := m
		template.Origin = message.Harness
		m.Text = asked
		j.Add(template, m)
		return
	}
	j.Add(m)
}

// addOutput adds a reply, or a result unless a tool's span has given it.
func (j *stepJoiner) addOutput(m message.Message) {
	switch {
	case m.IsAgent():
		j.replies.Add(Fingerprint(strings.TrimSpace(m.Text)))
		for _, call := range m.Calls {
			j.replies.Add(Fingerprint(callKey(call)))
			j.replies.Add(Fingerprint(call.ID, call.Name))
			delete(j.answered, call.ID)
		}
	case m.IsTool():
		if j.answered[m.CallID] || m.CallID == "" && len(j.pairing.Open) == 0 && j.Last().IsTool() {
			j.completeResult(m)
			return
		}
		if m.CallID != "" {
			j.answered[m.CallID] = true
		}
	}
	j.Add(m)
}

// completeResult gives an earlier copy of a result what it lacks: the text, or the mark of a failure.
func (j *stepJoiner) completeResult(result message.Message) {
	const reach = 64 // messages
	for i := len(j.Messages) - 1; i >= max(0, len(j.Messages)-reach); i-- {
		m := &j.Messages[i]
		if !m.IsTool() || m.CallID != result.CallID {
			continue
		}
		if m.Text == "" {
			m.Text, m.Opaque = result.Text, result.Opaque
		}
		m.Failed = m.Failed || result.Failed
		return
	}
}

// addToolUse adds the result of a tool's span, and the call too if no reply has made it.
func (j *stepJoiner) addToolUse(use, result message.Message) {
	call := use.Calls[0]
	i := slices.IndexFunc(j.pairing.Open, func(open chat.OpenCall) bool {
		return open.ID == call.ID || open.Round == j.pairing.Round && call.ID == "" && strings.HasSuffix(call.Name, open.Name)
	})
	if i < 0 {
		i = j.pairing.Find("", call.Name)
	}
	switch {
	case j.answered[call.ID]:
		j.completeResult(result)
		return
	case i >= 0:
		result.CallID = j.pairing.Open[i].ID
	default:
		j.addOutput(use)
		result.CallID = j.Last().Calls[0].ID
	}
	j.addOutput(result)
}
