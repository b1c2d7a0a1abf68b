package reader

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/tokenizer"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/reader/lookup"
	"github.com/septet/septet/internal/reader/model/call"
	"github.com/septet/septet/internal/reader/packet"
)

// These bound what a model may look up for one packet.
const (
	maxRounds      = 4
	maxLookUps     = 16
	maxLookedBytes = 48_000
)

const noMoreLookUps = "No more can be looked up. Answer now, from what you have seen."

// converse asks one question, and runs the tools that the model calls until it answers. It calls answered after the first reply.
//
// A model that is out of look-ups is first only told so, because forbidding calls would void what a provider has cached.
func (b *batch) converse(ctx context.Context, q *Question, answered func()) (answer recorded, err error) {
	request := b.requestFor(q.Packet)
	if b.Files != nil {
		request.Tools, request.ToolsOptional = lookup.Tools, true
	}
	input := tokensOf(q.Packet)
	isClosed := false
	for round := 1; ; round++ {
		reply, err := b.step(ctx, request, input)
		answered()
		switch {
		case err != nil:
			return answer, err
		case reply.Calls == nil:
			answer.Answer, err = packet.Parse(secret.Mask(reply.Text))
			return answer, err
		case request.MustAnswer || b.Files == nil:
			return answer, problem.New(b.Name()+" kept calling tools, and gave no answer", "run again, or try another model")
		}
		request.MustAnswer = isClosed
		request.History = append(request.History, reply.Message())
		input = reply.InputTokens + reply.OutputTokens
		for _, c := range reply.Calls {
			result := noMoreLookUps
			if !isClosed && !answer.isFull() {
				result = answer.lookUp(b.Files, c)
			}
			input += tokenizer.Count(result)
			request.History = append(request.History, call.Message{Role: call.ToolResult, CallID: c.ID, Text: result})
		}
		isClosed = isClosed || round == maxRounds || answer.isFull() || !b.canSpare(input)
		if last := &request.History[len(request.History)-1]; isClosed && last.Text != noMoreLookUps {
			last.Text += "\n\n" + noMoreLookUps
		}
	}
}

func (r *recorded) isFull() bool {
	size := 0
	for _, looked := range r.LookedUp {
		size += len(looked.Result)
	}
	return len(r.LookedUp) >= maxLookUps || size >= maxLookedBytes
}

// lookUp runs a call, notes it, and returns what the model is told.
func (r *recorded) lookUp(files *lookup.Files, c call.ToolCall) string {
	var q lookup.Query
	if json.Unmarshal([]byte(c.Arguments), &q) != nil {
		return "error: the arguments do not fit the tool's schema"
	}
	// The query is recorded, and a model may repeat in it what it should not.
	q.Tool, q.Side = text.Clip(secret.Mask(c.Name), 40), text.Clip(secret.Mask(q.Side), 40)
	q.Path, q.Text = secret.Mask(q.Path), secret.Mask(q.Text)
	r.LookedUp = append(r.LookedUp, lookedUp{Query: q, Result: resultOf(files, q)})
	return r.LookedUp[len(r.LookedUp)-1].Result
}

func resultOf(files *lookup.Files, q lookup.Query) string {
	result, err := files.Run(q)
	if fault, ok := errors.AsType[*text.Error](err); ok {
		return "error: " + fault.Error() + "; " + fault.Hint
	}
	return strings.ToValidUTF8(result, "\uFFFD") // as it will be when it is read back from the ledger
}
