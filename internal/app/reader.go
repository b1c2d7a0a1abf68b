package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/tokenizer"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/reader/model"
	"github.com/septet/septet/internal/reader/packet"
)

// Reader says who reads after the rules have run. With no model, no answers and no Prepare, nobody does.
type Reader struct {
	model.Settings
	Budget Budget
	// Size is how many tokens of reviewed text a packet holds, or 0 for the usual.
	Size int
	// Answers stand in for a model.
	Answers *Answers
	// Prepare makes the packets, and sends none.
	Prepare bool
}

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
		return nil, &text.Error{File: name, Cause: "not a text file of at most 32 MB", Hint: "save the answers as JSON or YAML"}
	}
	byPacket, err := packet.ParseFile(name, source)
	return &Answers{filepath.Base(name), byPacket}, secret.MaskError(err)
}

// Reading is an account of what a reader did.
type Reading struct {
	Reader string `json:"reader"`
	// Asked is false if this run only took over what an earlier one had read.
	Asked   bool `json:"asked"`
	Packets int  `json:"packets"`
	// Pending means that a server's model has yet to read it.
	Pending bool `json:"pending,omitempty"`
	// Of the packets, Recorded had been answered before, and Failed got no answer.
	Recorded int `json:"recorded"`
	Failed   int `json:"failed"`
	Usage
	Kept    int              `json:"kept"`
	Dropped []packet.Dropped `json:"dropped"`
	// Errors say why packets failed, by reviewer.
	Errors map[string][]string `json:"errors,omitempty"`
	Hint   string              `json:"hint,omitempty"`
	// Advisory says why its findings do not count towards the verdict.
	Advisory string `json:"advisory,omitempty"`
	// Earlier counts the findings that stand from an earlier reading of the same content.
	Earlier int      `json:"earlier,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

// Outbox is packets that were not sent, with what sending them would take.
type Outbox struct {
	Reader  string     `json:"reader,omitempty"`
	Packets []Outgoing `json:"packets"`
	// Estimate is the input of the packets that have no recorded answer, and the most that their answers may take.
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

// open returns nil if nobody is to read. It fails before any work is done if a model could not be asked.
func (r Reader) open() (*consultation, error) {
	hasModel := r.Model != "" || r.Command != ""
	switch {
	case hasModel && r.Answers != nil:
		return nil, &text.Error{Cause: "answers come from a model or from a file, not both", Hint: "leave out --model or --answers"}
	case r.Size != 0 && r.Size < 500:
		return nil, &text.Error{Cause: fmt.Sprintf("a packet of %d tokens would hold too little", r.Size), Hint: "give --packet-size at least 500"}
	case !hasModel && r.Answers == nil && !r.Prepare:
		return nil, nil
	}
	c := &consultation{Reader: r}
	if c.Size = cmp.Or(r.Size, packet.DefaultSize); !hasModel {
		return c, nil
	}
	tokenizer.Preload()
	var err error
	c.model, err = model.Open(r.Settings)
	return c, err
}

func (c *consultation) outbox(ctx context.Context, questions []*question) *Outbox {
	o := &Outbox{Reader: c.name(), Packets: []Outgoing{}, Budget: c.Budget}
	var packets []*packet.Packet
	for _, q := range questions {
		if slices.ContainsFunc(packets, func(p *packet.Packet) bool { return p.ID == q.ID }) {
			continue
		}
		packets = append(packets, q.Packet)
		out := Outgoing{q.Packet, c.recorded(ctx, q.Packet) != nil, tokensOf(q.Packet), q.Instructions(), q.Material, q.Schema()}
		if o.Packets = append(o.Packets, out); !out.Recorded {
			o.Estimate.add(Usage{InputTokens: out.Tokens, OutputTokens: answerRoom}, c.price())
		}
	}
	o.Page = packet.Document(packets)
	return o
}

// Save writes the page of packets. It replaces only one that nobody has filled in.
func (o *Outbox) Save(proj *project.Project, name string) error {
	root, base := project.Absolute(filepath.Dir(name)), filepath.Base(name)
	was, err := os.ReadFile(name)
	if errors.Is(err, os.ErrNotExist) {
		if !project.IsFolder(root) {
			return &text.Error{File: name, Cause: "its folder does not exist", Hint: "name a file in one that does"}
		}
		_, err = proj.CreateFile(root, base, []byte(o.Page))
		return err
	}
	title, _, _ := strings.Cut(string(was), "\n")
	if answers, fault := packet.ParseFile(name, string(was)); err != nil || len(was) > 0 && (fault != nil || len(answers) > 0 || !strings.HasSuffix(title, packet.Signature)) {
		return &text.Error{File: name, Cause: "it holds something other than an unanswered packet, and was left as it is", Hint: "name another file, or - for standard output"}
	}
	_, err = proj.ReplaceFile(root, base, was, []byte(o.Page))
	return err
}

// agentReader names a coding agent wherever a reader is named, so that nobody takes its word for a person's.
const agentReader = "an agent over MCP"

// AgentAnswers are a coding agent's, by packet id.
func AgentAnswers(byPacket map[string]packet.Answer) *Answers {
	return &Answers{agentReader, byPacket}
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
