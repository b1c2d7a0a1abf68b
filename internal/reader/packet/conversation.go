package packet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
)

// Conversations is the Reviewer of a packet about a conversation.
const Conversations = "conversation"

// otherRule is the rule of a finding that fits no other.
const otherRule = "process_observation"

// conversationRules are the kinds of thing that a reader of conversations looks for.
var conversationRules = []string{"wrong_action", "contradiction", "missing_context", "protocol_gap", otherRule}

// Background is a file that the agent could see during a conversation, such as a profile or its lessons.
type Background struct{ Name, Text string }

// Setting is what a project knows about a conversation, beyond its log.
type Setting struct {
	// Prompts and Tools stand in where the log has none.
	Prompts []Background
	Tools   []message.ToolDefinition
	// Background is the scope's profiles and lessons.
	Background []Background
}

// Conversation returns the conversation that the packet is about. The packet must come from OfConversation.
func (p *Packet) Conversation() rules.Summary { return p.conversation.Summary }

// OfConversation returns the packets that ask about one transcript. The size of a packet is in tokens.
// It also returns the names of the files that were too long to go into every packet.
func OfConversation(c rules.Summary, setting Setting, size int) (packets []*Packet, leftOut []string) {
	size *= bytesPerToken
	reviewed := &reviewedConversation{Summary: c}
	var found []string
	for i, line := range c.Transcript {
		reviewed.allRows = append(reviewed.allRows, rowsOfLine(i, line, mask(line.Text))...)
		if len(line.Rules) > 0 {
			found = append(found, oneLine(fmt.Sprintf("turn %d: %s", line.Turn, strings.Join(line.Rules, ", "))))
		}
	}

	var shared, background material
	first := c.PromptLines()
	prompt := reviewed.textOf(func(r row) bool { return r.entry < first })
	shown := within(prompt, size/2)
	if !slices.Equal(shown, prompt) {
		first = 0 // the transcript keeps it, so that all of it is read
	}
	shared.section("The agent's prompt", shown)
	shared.section("The agent's tools", within(toolLines(c.Tools), size/4))
	logged := shared.String()
	if len(prompt) == 0 {
		leftOut = shared.files("The agent's prompt, from the repository: ", setting.Prompts, size)
	}
	if len(c.Tools) == 0 {
		shared.section("The agent's tools, from the repository", within(toolLines(setting.Tools), size/4))
	}
	leftOut = append(leftOut, background.files("Background: ", setting.Background, size)...)

	parts := foldedParts(c.Transcript, first, size)
	for i, part := range parts {
		var transcript, m material
		if i > 0 {
			asked := reviewed.textOf(func(r row) bool { return r.origin == message.Human && r.entry < part[0].entry })
			transcript.section("What the user said before this part", within(asked, size/8))
		}
		transcript.rows(partOf("The transcript, on channel "+string(c.Channel), i, len(parts)), part)
		m.WriteString(background.String())
		m.section("Found already", within(found, size/8))
		m.WriteString(transcript.String())
		p := &Packet{
			Reviewer:     Conversations,
			About:        partOf(oneLine(c.ID), i, len(parts)),
			Task:         conversationTask,
			Material:     logged + transcript.String(),
			rows:         part,
			answerSchema: conversationSchema(),
			conversation: reviewed,
		}
		// The id covers only what the log holds. Prompts and lessons move on, and the conversation stays what it was.
		p.withID(ownerOf(c))
		p.Material = m.fenced()
		if shared.Len() > 0 {
			p.Shared = shared.fenced()
		}
		packets = append(packets, p)
	}
	return packets, leftOut
}

// ownerOf keeps the same words in two scopes from sharing an answer, which may draw on a scope's profiles.
// Two scopes can have one mask, and a hash could give a masked number away, so there the place in the log stands in.
func ownerOf(c rules.Summary) string {
	if c.UnmaskedScope != c.Scope {
		return fmt.Sprintf("%s %s:%d", c.Scope, c.File, c.Line)
	}
	return c.Scope
}

func (c *reviewedConversation) textOf(wanted func(row) bool) (lines []string) {
	for _, r := range c.allRows {
		if wanted(r) && strings.TrimSpace(r.text) != "" {
			lines = append(lines, r.text)
		}
	}
	return lines
}

// files writes a section for each file, until half of a packet's size is used. It returns the names of the rest.
func (m *material) files(title string, files []Background, size int) (leftOut []string) {
	for _, file := range files {
		lines := linesOfText(strings.TrimSpace(mask(file.Text)))
		if m.Len()+len(file.Text) > size/2 {
			lines = []string{"(left out for length)"}
			leftOut = append(leftOut, file.Name)
		}
		m.section(title+oneLine(file.Name), lines)
	}
	return leftOut
}

func toolLines(tools []message.ToolDefinition) (lines []string) {
	for _, tool := range tools {
		lines = append(lines, linesOfText(oneLine(tool.Name+": "+tool.Description+" "+compact(mask(tool.Schema))))...)
	}
	return lines
}

// linesOfText cuts masked text into lines that are fit to follow a bar.
func linesOfText(masked string) (lines []string) {
	for line := range strings.SplitSeq(strings.TrimRight(masked, " \r\n"), "\n") {
		for _, piece := range cutLongRow(row{text: line}) {
			lines = append(lines, piece.text)
		}
	}
	return lines
}

// rowsOfLine returns the rows that show masked text as a transcript's line, which has the index entry.
func rowsOfLine(entry int, line rules.Line, masked string) (rows []row) {
	r := row{heading: headingOf(line), entry: entry, turn: line.Turn, origin: line.Origin, line: line.Line}
	for _, r.text = range linesOfText(masked) {
		rows = append(rows, r)
	}
	return rows
}

var originNames = map[message.Origin]string{
	message.Human: "user", message.Agent: "agent", message.Tool: "tool result", message.Harness: "harness",
}

func headingOf(line rules.Line) string {
	who := originNames[line.Origin]
	if line.Origin == message.Agent && line.Tool != "" {
		who = "agent calls"
	}
	heading := fmt.Sprintf("turn %d, %s", line.Turn, who)
	if name := line.Tool + line.Speaker; name != "" {
		heading += fmt.Sprintf(" %q", sentence(name, 80))
	}
	if !line.Time.IsZero() {
		heading += line.Time.UTC().Format(", Mon 2006-01-02 15:04 UTC")
	}
	return heading
}
