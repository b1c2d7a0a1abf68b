package reader

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"github.com/septet/septet/internal/base/tokenizer"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/reader/model"
	"github.com/septet/septet/internal/reader/packet"
)

// Progress is how far a model has come with the packets that it was last given. At the end, Done is Packets.
type Progress struct {
	Done, Packets int
	// Usage is the whole session's.
	Usage
}

// batch is the questions that are being put to a model.
type batch struct {
	*Session
	mu       sync.Mutex
	progress Progress
	// owed is what the first call of each unfinished question should take. No look-up may eat into that.
	owed map[*Question]Usage
}

// callModel puts the questions to the model in their order, as many at once as the budget allows.
func (s *Session) callModel(ctx context.Context, open []*Question, r *Reading) error {
	if err := s.model.Ready(); err != nil {
		return err
	}
	s.startSpending()
	inTime, cancel := context.WithDeadline(ctx, s.until)
	defer cancel()
	b := s.newBatch(open)
	b.report(nil)
	// A provider has a packet's start in its cache only once it has answered, so the first call for each goes alone.
	cached := map[string]chan struct{}{}
	calls, _ := work.NewGroup(ctx, s.model.Concurrency())
	for _, q := range open {
		answered := func() {}
		if first, isSibling := cached[q.Start()]; isSibling {
			<-first
		} else {
			first = make(chan struct{})
			cached[q.Start()], answered = first, sync.OnceFunc(func() { close(first) })
		}
		calls.Go(func() error {
			defer b.report(q)
			defer answered()
			answer, err := b.converse(inTime, q, answered)
			if err != nil && inTime.Err() != nil {
				err = s.Budget.outOfTime()
			}
			q.Err = err
			if err == nil {
				s.keep(context.WithoutCancel(ctx), q, answer)
			}
			return nil
		})
	}
	err := calls.Wait()
	r.Usage = s.spent.total()
	return cmp.Or(err, ctx.Err())
}

// startSpending starts the budget and its clock, at the session's first call.
func (s *Session) startSpending() {
	if s.spent == nil {
		s.spent, s.until = newSpending(s.Budget, s.model.Name, s.price()), time.Now().Add(s.Budget.Time)
	}
}

func (s *Session) newBatch(open []*Question) *batch {
	b := &batch{Session: s, progress: Progress{Packets: len(open)}, owed: map[*Question]Usage{}}
	seen := map[string]bool{}
	for _, q := range open {
		input := tokenizer.Count(q.Rubric)
		if !seen[q.Material] {
			input = tokensOf(q.Packet)
		}
		seen[q.Material] = true
		b.owed[q] = usageOf(input, usualAnswerTokens, s.price())
	}
	return b
}

// report tells of the progress, after counting a question as finished unless it is nil.
func (b *batch) report(finished *Question) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if finished != nil {
		delete(b.owed, finished)
		b.progress.Done++
	}
	if b.Progress != nil {
		b.progress.Usage = b.spent.total()
		b.Progress(b.progress)
	}
}

// canSpare reports whether the budget covers two more calls of some size, and still all the questions that are open.
func (b *batch) canSpare(input int) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	total := sum(b.spent.total(), usageOf(2*input, usualAnswerTokens, b.spent.price))
	for _, owed := range b.owed {
		total = sum(total, owed)
	}
	return b.Budget.Exceeded(total) == nil
}

func (s *Session) requestFor(p *packet.Packet) model.Request {
	request := model.Request{System: p.Instructions(), Input: p.Input(), Schema: p.Schema(), Effort: s.Effort}
	// A transcript is read once, and writing it to a cache would only cost more.
	rest, startsAlike := strings.CutPrefix(request.Input, p.Start())
	if startsAlike && (p.Shared != "" || p.Reviewer != packet.Conversations) {
		request.Shared, request.Input = p.Start(), rest
	}
	return request
}

// step makes one call within the budget. input is about how many tokens the request has.
func (b *batch) step(ctx context.Context, request model.Request, input int) (model.Reply, error) {
	room, err := b.spent.reserve(input, b.AnswerTokens)
	if err != nil {
		return model.Reply{}, err
	}
	var reply model.Reply
	defer func() { // even after a panic, since other calls may be waiting for the room
		b.spent.settle(room, reply)
		b.report(nil)
	}()
	request.MaxTokens = room.answerTokens
	reply, err = b.model.Ask(ctx, request)
	if err == nil && reply.InputTokens == 0 { // a command does not say
		reply.InputTokens, reply.OutputTokens = input, tokenizer.Count(reply.Text)
	}
	if err != nil && room.short != nil && reply.OutputTokens >= room.answerTokens {
		err = room.short
	}
	return reply, err
}
