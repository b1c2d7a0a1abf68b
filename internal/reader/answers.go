package reader

import (
	"io"
	"path/filepath"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/reader/packet"
)

// Answers are a reply to a page of packets.
type Answers struct {
	// Name is who or what they are from.
	Name     string
	byPacket map[string]packet.Answer
}

// maxAnswersMB is far more than any reader writes.
const maxAnswersMB = 32

// ReadAnswers reads the reply to a page of packets.
func ReadAnswers(name string, reply io.Reader) (*Answers, error) {
	raw, err := text.ReadAtMost(reply, maxAnswersMB)
	source, decodeErr := text.Decode(raw)
	if err != nil || decodeErr != nil {
		return nil, problem.InFile(name, "not a text file of at most 32 MB", "save the answers as JSON or YAML")
	}
	byPacket, err := packet.ParseFile(name, source)
	return &Answers{filepath.Base(name), byPacket}, secret.MaskError(err)
}

// AgentReader names a coding agent wherever a reader is named, so that nobody takes its word for a person's.
const AgentReader = "an agent over MCP"

// AgentAnswers are a coding agent's, by packet id.
func AgentAnswers(byPacket map[string]packet.Answer) *Answers {
	return &Answers{AgentReader, byPacket}
}

// Remedy tells a reader how to mend a claim that was dropped.
func Remedy(why string) string {
	return map[string]string{
		packet.NoRule:    "give the id of a rule in the rubric of that packet's reviewer",
		packet.NoIssue:   "fill in every text",
		packet.NoQuote:   "copy a phrase exactly, and check its file or turn",
		packet.NotNew:    "quote a line marked + or -",
		packet.Repeats:   "leave it out",
		packet.Untrusted: "quote the user or the agent, and put the lesson in your own words",
	}[why]
}
