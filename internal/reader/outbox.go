package reader

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/reader/packet"
)

// Outbox is packets that were not sent, with what sending them would take.
type Outbox struct {
	Reader  string     `json:"reader,omitempty"`
	Packets []Outgoing `json:"packets"`
	// Estimate is the input of the packets that have no recorded answer, and answers of the usual length.
	Estimate Usage    `json:"estimate"`
	Budget   Budget   `json:"budget"`
	Notes    []string `json:"notes,omitempty"`
	// Page is the packets as Markdown.
	Page string `json:"-"`
}

// Outgoing is a packet exactly as a model gets it.
type Outgoing struct {
	*packet.Packet
	Recorded     bool           `json:"recorded"`
	Tokens       int            `json:"tokens"`
	Instructions string         `json:"instructions"`
	Input        string         `json:"input"`
	Schema       map[string]any `json:"schema"`
}

// Outbox returns the questions' packets, and sends none.
func (s *Session) Outbox(ctx context.Context, questions []*Question) *Outbox {
	o := &Outbox{Reader: s.Name(), Packets: []Outgoing{}, Budget: s.Budget}
	var packets []*packet.Packet
	for _, q := range questions {
		if slices.ContainsFunc(packets, func(p *packet.Packet) bool { return p.ID == q.ID }) {
			continue
		}
		packets = append(packets, q.Packet)
		out := Outgoing{
			Packet: q.Packet, Recorded: s.Recorded(ctx, q.Packet) != nil, Tokens: tokensOf(q.Packet),
			Instructions: q.Instructions(), Input: q.Input(), Schema: q.Schema(),
		}
		o.Packets = append(o.Packets, out)
		if !out.Recorded {
			o.Estimate = sum(o.Estimate, usageOf(out.Tokens, min(usualAnswerTokens, s.AnswerTokens), s.price()))
		}
	}
	o.Page = packet.Document(packets)
	return o
}

// CarryAnswers puts earlier answers into the page's form, so that one file holds them all.
func (o *Outbox) CarryAnswers(questions []*Question) {
	var carried strings.Builder
	for _, q := range questions {
		if q.Err == nil {
			// It is plain data, and JSON on one line is YAML too.
			line, _ := json.Marshal(map[string]any{"packet": q.ID, "findings": append([]packet.Claim{}, q.Answer.Findings...)})
			fmt.Fprintf(&carried, "  - %s\n", line)
		}
	}
	form := strings.TrimSuffix(strings.TrimSuffix(o.Page, "```\n"), " []\n")
	o.Page = strings.TrimSuffix(form, "\n") + "\n" + carried.String() + "```\n"
}

// Save writes the page of packets. It replaces only one that nobody has filled in.
func (o *Outbox) Save(proj *project.Project, name string) error {
	root, base := project.Absolute(filepath.Dir(name)), filepath.Base(name)
	was, err := os.ReadFile(name)
	if errors.Is(err, os.ErrNotExist) {
		if !project.IsFolder(root) {
			return problem.InFile(name, "its folder does not exist", "name a file in one that does")
		}
		_, err = proj.CreateFile(root, base, []byte(o.Page))
		return err
	}
	answers, fault := packet.ParseFile(name, string(was))
	isUnanswered := fault == nil && len(answers) == 0 && packet.IsPage(string(was))
	if err != nil || len(was) > 0 && !isUnanswered {
		return problem.InFile(
			name,
			"it holds something other than an unanswered packet, and was left as it is",
			"name another file, or - for standard output",
		)
	}
	_, err = proj.ReplaceFile(root, base, was, []byte(o.Page))
	return err
}
