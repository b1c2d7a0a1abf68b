package reader

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/tokenizer"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/reader/lookup"
	"github.com/septet/septet/internal/reader/model"
	"github.com/septet/septet/internal/reader/packet"
	"github.com/septet/septet/internal/review/fact"
)

// Session gets packets answered: from a file, from the ledger, or by a model.
type Session struct {
	Options
	model  *model.Model // nil without one
	Prices map[string]tokenizer.Price
	// Ledger has earlier answers, and gets new ones unless OnlyRead. It may be nil.
	Ledger   *ledger.Ledger
	OnlyRead bool
	// IsTransient means that the ledger ends with the CI job that this runs in.
	IsTransient bool
	// Files are what a model may look up. If they are nil, it gets no tools.
	Files *lookup.Files

	// The budget holds for all the calls of a session, from the first.
	spent *spending
	until time.Time
}

// Question is a packet, and then what came of it.
type Question struct {
	*packet.Packet
	// owner is the proposal or scope whose erasure takes the answer with it.
	owner string
	// key is where the ledger keeps the answer.
	key     string
	lookUps int
	Answer  packet.Answer
	Err     error
}

// QuestionsOf makes a question of each packet. Erasing the owner erases their answers.
func QuestionsOf(packets []*packet.Packet, owner string) (questions []*Question) {
	for _, p := range packets {
		questions = append(questions, &Question{Packet: p, owner: owner})
	}
	return questions
}

func tokensOf(p *packet.Packet) int {
	schema, _ := json.Marshal(p.Schema()) // it is plain data
	return tokenizer.Count(p.Instructions()) + tokenizer.Count(p.Input()) + tokenizer.Count(string(schema))
}

// Ready returns why the session's model cannot be asked, or nil.
func (s *Session) Ready() error { return s.model.Ready() }

// Name says who reads, or is "".
func (s *Session) Name() string {
	switch {
	case s.model != nil:
		return s.model.Name
	case s.Answers != nil:
		return secret.Mask(s.Answers.Name)
	}
	return ""
}

func (s *Session) price() *tokenizer.Price {
	if s.model == nil || strings.HasPrefix(s.model.Name, "command") {
		return nil
	}
	return tokenizer.PriceOf(s.model.Name, s.Prices)
}

// Ask fills in each question's answer or error. It fails only if it is interrupted, or no call could be made at all.
func (s *Session) Ask(ctx context.Context, questions []*Question) (*Reading, error) {
	r := &Reading{Reader: s.Name(), Asked: true, Packets: len(questions), Dropped: []packet.Dropped{}, Errors: map[string][]string{}}
	if s.Answers != nil {
		s.takeAnswers(questions, r)
	} else if err := s.askModel(ctx, questions, r); err != nil {
		return nil, err
	}
	for _, q := range questions {
		r.LookUps += q.lookUps
		if q.Err == nil {
			continue
		}
		if fault, ok := errors.AsType[*text.Error](q.Err); ok {
			r.Hint = cmp.Or(r.Hint, fault.Hint)
		}
		r.Failed++
		r.Errors[q.Reviewer] = append(r.Errors[q.Reviewer], fmt.Sprintf("%s was not read: %s", q.About, secret.Mask(q.Err.Error())))
	}
	return r, nil
}

func (s *Session) takeAnswers(questions []*Question, r *Reading) {
	unused := 0
	for id := range s.Answers.byPacket {
		isAsked := slices.ContainsFunc(questions, func(q *Question) bool { return q.ID == id })
		if !isAsked && !strings.HasPrefix(id, packet.SecondLook) {
			unused++
		}
	}
	missing := problem.New("its packet has no answer", "answer every packet, with findings: [] if there is nothing to say")
	if unused > 0 {
		r.Notes = append(r.Notes, text.Count(unused, "answer")+" in "+s.Name()+" fit no packet here")
		missing.Hint = "a packet's id changes with its content and with the flags; write the packets again, and answer those"
	}
	for _, q := range questions {
		var ok bool
		if q.Answer, ok = s.Answers.byPacket[q.ID]; !ok {
			q.Err = missing
		}
	}
}

func (s *Session) askModel(ctx context.Context, questions []*Question, r *Reading) error {
	var open []*Question
	// Copies of one conversation, or of one fixture, are asked about once.
	first := map[string]*Question{}
	defer func() {
		for _, q := range questions {
			q.Answer, q.Err = first[q.ID].Answer, first[q.ID].Err
		}
	}()
	for _, q := range questions {
		if first[q.ID] != nil {
			continue
		}
		first[q.ID] = q
		var content []byte
		q.key, content = s.find(ctx, q.Packet)
		if content != nil {
			r.Recorded++
			s.take(ctx, q, content)
		} else {
			open = append(open, q)
		}
	}
	if len(open) == 0 {
		return nil
	}
	return s.callModel(ctx, open, r)
}

// Consult asks the questions, or with Prepare returns their packets instead. A model's answers are kept in the project's ledger.
func (s *Session) Consult(ctx context.Context, proj *project.Project, questions []*Question) (*Reading, *Outbox, error) {
	if s.model != nil {
		here, err := proj.Open(ctx)
		if err != nil {
			return nil, nil, err
		}
		defer here.Close()
		if s.Ledger, err = here.OpenLedger(ctx, !s.Prepare); err != nil {
			return nil, nil, err
		}
		if s.Ledger != nil {
			defer s.Ledger.Close()
		}
	}
	if s.Prepare {
		return nil, s.Outbox(ctx, questions), nil
	}
	reading, err := s.Ask(ctx, questions)
	return reading, nil, err
}

// WhyAdvisory says why the reader's findings cannot count towards a verdict.
// It returns "" if a rerun would give the same answers, as it does when they come from a file.
func (s *Session) WhyAdvisory() string {
	switch {
	case s.model == nil:
		return ""
	case s.Ledger == nil || s.OnlyRead:
		return "its answers are not on the record, so a rerun could clear them"
	case s.IsTransient:
		return "this CI job has no ledger that lasts (--db), so a rerun could clear them"
	}
	return ""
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
	// LookUps counts the uses of tools that its answers rest on.
	LookUps int `json:"look_ups,omitempty"`
	Usage
	Kept    int              `json:"kept"`
	Dropped []packet.Dropped `json:"dropped"`
	// Errors say why packets failed, by reviewer.
	Errors map[string][]string `json:"errors,omitempty"`
	Hint   string              `json:"hint,omitempty"`
	// Advisory says why its findings do not count towards the verdict.
	Advisory string `json:"advisory,omitempty"`
	// Covered are the files in another language that it has read, and that so leave the review incomplete no longer.
	Covered []string `json:"covered,omitempty"`
	// LeftOut are the changed files that it was not shown.
	LeftOut []fact.Skip `json:"left_out,omitempty"`
	// Earlier counts the findings that stand from an earlier reading of the same content.
	Earlier int      `json:"earlier,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

// Add counts a later round of the same session. Its errors are left to the caller.
func (r *Reading) Add(later *Reading) {
	r.Packets += later.Packets
	r.Recorded += later.Recorded
	r.Failed += later.Failed
	r.LookUps += later.LookUps
	r.Hint = cmp.Or(r.Hint, later.Hint)
	if later.InputTokens > 0 { // a session's usage is a running total
		r.Usage = later.Usage
	}
}
