// Package packet writes the questions for a reader, which is a model or a person, and checks the answers.
// It does not know who answers, or how a packet gets there.
//
// Change.Packets and OfConversation make packets, and Parse and ParseFile read the answers. Packet.Findings and
// Packet.Observations then ground an answer: they keep only the claims whose quotes are really in the reviewed text.
package packet

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/review/fact"
)

// Packet is one question to a reader.
type Packet struct {
	// ID is a hash of all that is asked, so an answer cannot outlive its question.
	ID string `json:"id"`
	// Reviewer is a reviewer's name, or Conversations.
	Reviewer string `json:"reviewer"`
	// About names the files or the conversation, for people.
	About string `json:"about"`
	// Task is the same for every packet of a run, and Rubric for all of one reviewer's.
	Task   string `json:"-"`
	Rubric string `json:"-"`
	// Shared is the agent's prompt and tools, masked and fenced, which many conversations have in common.
	Shared string `json:"-"`
	// Material is the reviewed text, masked and fenced.
	Material string `json:"-"`

	digest       string
	rows         []row
	answerSchema schema
	// One of these two is set, and is what an answer is checked against.
	change       *reviewedChange
	conversation *reviewedConversation
	// candidates are set for a second look.
	candidates []finding.Finding
}

// DefaultSize is how many tokens of reviewed text a packet holds, roughly.
const DefaultSize = 60000

// bytesPerToken errs towards smaller packets, since code and JSON are dense.
const bytesPerToken = 3

var (
	//go:embed instructions/change.md
	changeTask string
	//go:embed instructions/conversation.md
	conversationTask string
)

// withID sets the packet's ID from what it asks and from its reviewer's version.
func (p *Packet) withID(version string) *Packet {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %q", p.Reviewer, version, p.Task, p.Rubric, p.Material))
	p.digest = hex.EncodeToString(sum[:])
	p.ID = p.Reviewer + "-" + p.digest[:10]
	return p
}

// Instructions returns the task, which is the same for every packet of a run.
func (p *Packet) Instructions() string { return strings.TrimSpace(p.Task) }

// Input returns the material, and then the rubric. The material comes first, so that a provider caches it for every reviewer.
func (p *Packet) Input() string {
	return strings.TrimSpace(p.Shared + "\n\n" + p.Material + "\n\n" + p.Rubric)
}

// Files returns those whose changes the packet shows.
func (p *Packet) Files() []string {
	return part{rows: slices.DeleteFunc(slices.Clone(p.rows), func(r row) bool { return r.action == fact.Same })}.files()
}

// Schema returns the JSON Schema of an answer.
func (p *Packet) Schema() map[string]any { return p.answerSchema }

// Key returns the key under which one reader's answer is recorded.
func (p *Packet) Key(reader string) string {
	sum := sha256.Sum256([]byte(p.digest + " " + reader))
	return hex.EncodeToString(sum[:])
}

// Start returns the first part of the input, which other packets may have too.
func (p *Packet) Start() string { return cmp.Or(p.Shared, p.Material) }
