package reader

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/septet/septet/internal/base/tokenizer"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/reader/model"
)

// Step asks a model what it would do next, and then holds what came of that. No tool that it calls is run.
type Step struct {
	Request model.Request
	// Try tells apart the times that one request is made, each of which has its own recorded answer.
	Try int

	Reply    StepReply
	Recorded bool
	Err      error
}

// StepReply is a model's next step, masked, as the ledger keeps it.
type StepReply struct {
	Text  string         `json:"text,omitempty"`
	Calls []message.Call `json:"calls,omitempty"`
}

// TakesHistory reports whether the session's reader can be put in the middle of a conversation, which a command cannot.
func (s *Session) TakesHistory() bool {
	return s.model != nil && !strings.HasPrefix(s.model.Name, "command")
}

// Spent returns what the session's calls have taken so far.
func (s *Session) Spent() Usage {
	if s.spent == nil {
		return Usage{}
	}
	return s.spent.total()
}

// AskSteps fills in each step's reply or error, from the ledger or within the session's budget. The model is the session's,
// or another of its provider. Erasing the owner erases the answers. It fails only if it is interrupted, or no call could be made.
func (s *Session) AskSteps(ctx context.Context, modelName, owner string, steps []*Step) error {
	asked, err := s.withModel(modelName)
	if err != nil {
		return err
	}
	var open []string
	alike := map[string][]*Step{}
	for _, step := range steps {
		request, _ := json.Marshal(step.Request) // it is plain data
		key := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "step %q %q %d %s", asked.model.ID, s.Effort, step.Try, request)))
		if s.Ledger != nil {
			content, _ := s.Ledger.Answer(ctx, key) // one that cannot be read is asked again
			step.Recorded = content != nil && json.Unmarshal(content, &step.Reply) == nil
		}
		if step.Recorded {
			step.Reply = s.keepStep(ctx, key, owner, step.Reply)
			continue
		}
		if alike[key] == nil {
			open = append(open, key)
		}
		alike[key] = append(alike[key], step)
	}
	if len(open) == 0 {
		return nil
	}
	if err := asked.model.Ready(); err != nil {
		return err
	}
	s.startSpending()
	asked.spent, asked.until = s.spent, s.until
	s.spent.priceAs(asked.model.Name, asked.price())
	defer s.spent.priceAs(s.model.Name, s.price())
	return asked.callForSteps(ctx, owner, open, alike)
}

// withModel returns a copy of the session that asks another model at the same address.
func (s *Session) withModel(name string) (_ *Session, err error) {
	other := *s
	if name != s.model.Name {
		other.Model = name
		other.model, err = model.Open(other.Settings)
	}
	return &other, err
}

// callForSteps makes one call for each key, and gives its answer to all the steps that have that key.
func (s *Session) callForSteps(ctx context.Context, owner string, keys []string, alike map[string][]*Step) error {
	inTime, cancel := context.WithDeadline(ctx, s.until)
	defer cancel()
	b := &batch{Session: s, progress: Progress{Packets: len(keys)}}
	calls, _ := work.NewGroup(ctx, s.model.Concurrency())
	for _, key := range keys {
		calls.Go(func() error {
			defer b.report(&Question{})
			request := alike[key][0].Request
			request.Effort = s.Effort
			sent, _ := json.Marshal(request) // it is plain data
			reply, err := b.step(inTime, request, tokenizer.Count(string(sent)))
			var kept StepReply
			if err == nil {
				kept = s.keepStep(context.WithoutCancel(ctx), key, owner, maskedStep(reply))
			} else if inTime.Err() != nil {
				err = s.Budget.outOfTime()
			}
			for _, step := range alike[key] {
				step.Reply, step.Err = kept, err
			}
			return nil
		})
	}
	return cmp.Or(calls.Wait(), ctx.Err())
}

func maskedStep(reply model.Reply) StepReply {
	masked := StepReply{Text: secret.Mask(reply.Text)}
	for _, c := range reply.Calls {
		masked.Calls = append(masked.Calls, message.Call{Name: secret.Mask(c.Name), Arguments: secret.Mask(c.Arguments)})
	}
	return masked
}

// keepStep records a reply for an owner. It returns that one, or the one that another run recorded first.
func (s *Session) keepStep(ctx context.Context, key, owner string, reply StepReply) StepReply {
	if s.Ledger == nil || s.OnlyRead {
		return reply
	}
	content, _ := json.Marshal(reply) // it is plain data
	var first StepReply
	if kept, err := s.Ledger.KeepAnswer(ctx, key, owner, content); err != nil || json.Unmarshal(kept, &first) != nil {
		return reply
	}
	return first
}
