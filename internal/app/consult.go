package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/tokenizer"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/reader/model"
	"github.com/septet/septet/internal/reader/packet"
)

// consultation gets packets answered: from a file, from the ledger, or by a model.
type consultation struct {
	Reader
	model  *model.Model // nil without one
	prices map[string]tokenizer.Price
	// ledger has earlier answers, and gets new ones unless onlyRead. It may be nil.
	ledger   *ledger.Ledger
	onlyRead bool
	// isTransient means that the ledger ends with the CI job that this runs in.
	isTransient bool
}

// question is a packet, and then what came of it.
type question struct {
	*packet.Packet
	// owner is the proposal or scope whose erasure takes the answer with it.
	owner  string
	answer packet.Answer
	err    error
}

func questionsOf(packets []*packet.Packet, owner string) (questions []*question) {
	for _, p := range packets {
		questions = append(questions, &question{Packet: p, owner: owner})
	}
	return questions
}

// answerRoom is the most that one answer may take, a model's reasoning included.
const answerRoom = 8000

func tokensOf(p *packet.Packet) int {
	schema, _ := json.Marshal(p.Schema()) // it is plain data
	return tokenizer.Count(p.Instructions()) + tokenizer.Count(p.Material) + tokenizer.Count(string(schema))
}

func (c *consultation) name() string {
	switch {
	case c.model != nil:
		return c.model.Name
	case c.Answers != nil:
		return secret.Mask(c.Answers.Name)
	}
	return ""
}

func (c *consultation) price() *tokenizer.Price {
	if c.model == nil || strings.HasPrefix(c.model.Name, "command") {
		return nil
	}
	return tokenizer.PriceOf(c.model.Name, c.prices)
}

// ask fills in each question's answer or error. It fails only if it is interrupted, or no call could be made at all.
func (c *consultation) ask(ctx context.Context, questions []*question) (*Reading, error) {
	r := &Reading{Reader: c.name(), Asked: true, Packets: len(questions), Dropped: []packet.Dropped{}, Errors: map[string][]string{}}
	if c.Answers != nil {
		c.takeAnswers(questions, r)
	} else if err := c.askModel(ctx, questions, r); err != nil {
		return nil, err
	}
	for _, q := range questions {
		if q.err == nil {
			continue
		}
		if fault, ok := errors.AsType[*text.Error](q.err); ok {
			r.Hint = cmp.Or(r.Hint, fault.Hint)
		}
		r.Failed++
		r.Errors[q.Reviewer] = append(r.Errors[q.Reviewer], fmt.Sprintf("%s was not read: %s", q.About, secret.Mask(q.err.Error())))
	}
	return r, nil
}

func (c *consultation) takeAnswers(questions []*question, r *Reading) {
	unused := 0
	for id := range c.Answers.byPacket {
		if !slices.ContainsFunc(questions, func(q *question) bool { return q.ID == id }) {
			unused++
		}
	}
	missing := &text.Error{Cause: "its packet has no answer", Hint: "answer every packet, with findings: [] if there is nothing to say"}
	if unused > 0 {
		r.Notes = append(r.Notes, text.Count(unused, "answer")+" in "+c.name()+" fit no packet here")
		missing.Hint = "a packet's id changes with its content and with the flags; write the packets again, and answer those"
	}
	for _, q := range questions {
		var ok bool
		if q.answer, ok = c.Answers.byPacket[q.ID]; !ok {
			q.err = missing
		}
	}
}

func (c *consultation) askModel(ctx context.Context, questions []*question, r *Reading) error {
	var open []*question
	// Copies of one conversation, or of one fixture, are asked about once.
	first := map[string]*question{}
	defer func() {
		for _, q := range questions {
			q.answer, q.err = first[q.ID].answer, first[q.ID].err
		}
	}()
	for _, q := range questions {
		if first[q.ID] != nil {
			continue
		}
		first[q.ID] = q
		if content := c.recorded(ctx, q.Packet); content != nil {
			r.Recorded++
			c.keep(ctx, q, content)
		} else {
			open = append(open, q)
		}
	}
	if len(open) == 0 {
		return nil
	}
	if err := c.model.Ready(); err != nil {
		return err
	}
	inTime, cancel := context.WithTimeout(ctx, c.Budget.Time)
	defer cancel()
	purse := newPurse(c.Budget, c.price())
	calls, _ := work.NewGroup(ctx, -1)
	for _, q := range open {
		most := Usage{InputTokens: tokensOf(q.Packet), OutputTokens: answerRoom}
		if q.err = purse.reserve(most); q.err != nil {
			continue
		}
		calls.Go(func() error {
			reply, err := c.model.Ask(inTime, model.Request{System: q.Instructions(), Input: q.Material, Schema: q.Schema(), MaxTokens: answerRoom})
			used := Usage{InputTokens: reply.InputTokens, CachedTokens: reply.CachedTokens, OutputTokens: reply.OutputTokens}
			if err == nil && used.InputTokens == 0 { // a command does not say
				used.InputTokens, used.OutputTokens = most.InputTokens, tokenizer.Count(reply.Text)
			}
			purse.settle(most, used)
			if err != nil && inTime.Err() != nil {
				err = c.Budget.outOfTime()
			}
			if q.err = err; err == nil {
				q.answer, q.err = packet.Parse(secret.Mask(reply.Text))
			}
			if q.err == nil {
				content, _ := json.Marshal(q.answer) // it is plain data
				c.keep(context.WithoutCancel(ctx), q, content)
			}
			return nil
		})
	}
	err := calls.Wait()
	r.Usage = purse.spent
	return cmp.Or(err, ctx.Err())
}

// recorded returns nil if there is no answer, or none that can be read: then it is asked for again.
func (c *consultation) recorded(ctx context.Context, p *packet.Packet) []byte {
	if c.ledger == nil || c.model == nil {
		return nil
	}
	content, _ := c.ledger.Answer(ctx, p.Key(c.model.ID))
	return content
}

// keep gives a question its answer, or the one that another run recorded first.
func (c *consultation) keep(ctx context.Context, q *question, content []byte) {
	if c.ledger != nil && !c.onlyRead {
		// Where this fails so will the review's own entry, which is reported.
		if first, err := c.ledger.KeepAnswer(ctx, q.Key(c.model.ID), q.owner, content); err == nil {
			content = first
		}
	}
	q.answer = packet.Answer{}
	q.err = json.Unmarshal(content, &q.answer)
}

// consult asks the questions, or with Prepare returns their packets instead. A model's answers are kept in the project's ledger.
func (c *consultation) consult(ctx context.Context, proj *project.Project, questions []*question) (*Reading, *Outbox, error) {
	if c.model != nil {
		here, err := proj.Open(ctx)
		if err != nil {
			return nil, nil, err
		}
		defer here.Close()
		if c.ledger, err = here.OpenLedger(ctx, !c.Prepare); err != nil {
			return nil, nil, err
		}
		if c.ledger != nil {
			defer c.ledger.Close()
		}
	}
	if c.Prepare {
		return nil, c.outbox(ctx, questions), nil
	}
	reading, err := c.ask(ctx, questions)
	return reading, nil, err
}

// whyAdvisory is "" if a rerun would give the same answers. A file of them is its own record.
func (c *consultation) whyAdvisory() string {
	switch {
	case c.model == nil:
		return ""
	case c.ledger == nil || c.onlyRead:
		return "its answers are not on the record, so a rerun could clear them"
	case c.isTransient:
		return "this CI job has no ledger that lasts (--db), so a rerun could clear them"
	}
	return ""
}
