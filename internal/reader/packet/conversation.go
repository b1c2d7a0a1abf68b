package packet

import (
	"fmt"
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

// Conversation returns the conversation that the packet is about. The packet must come from OfConversation.
func (p *Packet) Conversation() rules.Summary { return p.conversation.Summary }

// OfConversation returns the packets that ask about one transcript. The size of a packet is in tokens.
// It also returns the names of the background files that were too long to go into every packet.
func OfConversation(c rules.Summary, background []Background, size int) (packets []*Packet, leftOut []string) {
	size *= bytesPerToken
	var rows []row
	var found []string
	for _, line := range c.Transcript {
		r := row{heading: headingOf(line), turn: line.Turn, origin: line.Origin, line: line.Line}
		for r.text = range strings.SplitSeq(strings.TrimRight(mask(line.Text), " \r\n"), "\n") {
			rows = append(rows, cutLongRow(r)...)
		}
		if len(line.Rules) > 0 {
			found = append(found, oneLine(fmt.Sprintf("turn %d: %s", line.Turn, strings.Join(line.Rules, ", "))))
		}
	}
	var shared material // what every part starts with
	for _, file := range background {
		var lines []string
		for line := range strings.SplitSeq(strings.TrimSpace(mask(file.Text)), "\n") {
			for _, piece := range cutLongRow(row{text: line}) {
				lines = append(lines, piece.text)
			}
		}
		if shared.Len()+len(file.Text) > size/2 {
			lines = []string{"(left out for length)"}
			leftOut = append(leftOut, file.Name)
		}
		shared.section("Background: "+oneLine(file.Name), lines)
	}
	parts := split(rows, size)
	for i, part := range parts {
		var m material
		m.WriteString(shared.String())
		m.section("Found already", within(found, size/8))
		m.rows(partOf("The transcript, on channel "+string(c.Channel), i, len(parts)), part)
		p := &Packet{
			Reviewer:     Conversations,
			About:        partOf(oneLine(c.ID), i, len(parts)),
			Task:         conversationTask,
			Material:     m.fenced(),
			rows:         part,
			answerSchema: conversationSchema(),
			conversation: &reviewedConversation{Summary: c, allRows: rows},
		}
		packets = append(packets, p.withID(""))
	}
	return packets, leftOut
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
