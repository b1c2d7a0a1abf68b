package rules

import (
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
)

// Line is one message of a transcript, masked.
type Line struct {
	Turn    int            `json:"turn"`
	Origin  message.Origin `json:"origin"`
	Time    time.Time      `json:"time,omitzero"`
	Speaker string         `json:"speaker,omitempty"`
	// File is set where it is not the conversation's.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Tool is set on a call, whose Text is its arguments, and on its result.
	Tool string `json:"tool,omitempty"`
	// Answers is set on a result: it is the tool of its call, even if the log pairs them only by an id.
	Answers string `json:"-"`
	Text    string `json:"text"`
	// Rules are those that fired on this turn.
	Rules []string `json:"rules,omitempty"`
}

// WithTranscript returns the summary with the text that was deferred, masked. The result keeps none of the log alive.
func (s Summary) WithTranscript() Summary {
	for _, part := range s.parts {
		s.Transcript = append(s.Transcript, part.transcript()...)
		if s.Tools == nil {
			s.Tools = part.toolsForReader()
		}
	}
	s.parts = nil
	return s
}

// PromptLines counts the lines of the transcript that are the agent's prompt: what the harness said before anyone else spoke.
func (s *Summary) PromptLines() int {
	return max(0, slices.IndexFunc(s.Transcript, func(line Line) bool { return line.Origin != message.Harness }))
}

func (a *analysis) toolsForReader() (tools []message.ToolDefinition) {
	if a.Drawn == 0 {
		return nil
	}
	masked := func(s string) string { return strings.Clone(a.masker.Mask(s)) }
	for _, t := range a.Tools {
		tools = append(tools, message.ToolDefinition{Name: keepID(t.Name), Description: masked(t.Description), Schema: masked(t.Schema)})
	}
	return tools
}

func (a *analysis) transcript() []Line {
	var lines []Line
	findings := a.findings
	answers := map[*entry]string{}
	for _, c := range a.calls {
		if c.result != nil {
			answers[c.result] = keepID(c.Name)
		}
	}
	for i := range a.messages {
		m := &a.messages[i]
		if !m.judged {
			continue
		}
		line := Line{
			File: maskID(m.File), Line: m.Line, Turn: m.Turn, Origin: m.Origin, Time: m.SureTime(),
			Speaker: keepID(m.Speaker), Tool: keepID(m.ToolName), Answers: answers[m], Text: strings.Clone(a.masker.Mask(m.Text)),
		}
		if m.Text != "" || !m.HasCalls() {
			lines = append(lines, line)
		}
		for _, c := range m.Calls {
			line.Tool = keepID(c.Name)
			line.Text = strings.Clone(a.masker.Mask(c.Arguments))
			lines = append(lines, line)
		}
		isLastOfTurn := i == len(a.messages)-1 || a.messages[i+1].Turn != m.Turn
		for ; isLastOfTurn && len(findings) > 0 && *findings[0].Turn <= m.Turn; findings = findings[1:] {
			lines[len(lines)-1].Rules = append(lines[len(lines)-1].Rules, findings[0].Rule)
		}
	}
	return lines
}

// Exchange is what a user said and what the agent answered. Either may be empty.
type Exchange struct {
	Time  *time.Time `json:"timestamp"`
	User  string     `json:"user"`
	Agent string     `json:"agent"`
}

// exchangesOf pairs a transcript up, and loses none of what either side said.
func exchangesOf(lines []Line) []Exchange {
	var exchanges []Exchange
	var user, agent strings.Builder
	for _, line := range lines {
		isUser := line.Origin == message.Human
		if !isUser && (line.Origin != message.Agent || line.Tool != "") {
			continue
		}
		if len(exchanges) == 0 || isUser && agent.Len() > 0 {
			exchanges = append(exchanges, Exchange{})
			if !line.Time.IsZero() {
				exchanges[len(exchanges)-1].Time = new(line.Time)
			}
			user.Reset()
			agent.Reset()
		}
		side := &agent
		if isUser {
			side = &user
		}
		if side.Len() > 0 {
			side.WriteByte('\n')
		}
		side.WriteString(line.Text)
		last := &exchanges[len(exchanges)-1]
		last.User, last.Agent = user.String(), agent.String()
	}
	return exchanges
}

// Opening returns the start of what the user said first.
func (s *Summary) Opening() string {
	for _, line := range s.Transcript {
		if line.Origin == message.Human && strings.TrimSpace(line.Text) != "" {
			return text.Clip(strings.ToValidUTF8(text.Head(line.Text, 1000), ""), 160)
		}
	}
	return ""
}
