package reader

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/septet/septet/internal/reader/lookup"
	"github.com/septet/septet/internal/reader/packet"
)

// recorded is a model's answer as the ledger keeps it.
type recorded struct {
	packet.Answer
	LookedUp []lookedUp `json:"looked_up,omitempty"`
}

// lookedUp is one use of a tool, and what the model was shown.
type lookedUp struct {
	lookup.Query
	Result string `json:"result"`
}

// Recorded returns the ledger's answer to a packet, or nil if it has none that can be read.
func (s *Session) Recorded(ctx context.Context, p *packet.Packet) []byte {
	_, content := s.find(ctx, p)
	return content
}

// find returns the key for the answer to a packet, and what the ledger has under it.
// An answer holds only while its look-ups give what they gave. If they do not, the next key follows from what they give now.
func (s *Session) find(ctx context.Context, p *packet.Packet) (key string, content []byte) {
	if s.Ledger == nil || s.model == nil {
		return "", nil
	}
	who := s.model.ID
	if s.Effort != DefaultEffort {
		who += " effort " + s.Effort
	}
	key = p.Key(who)
	for {
		content, _ = s.Ledger.Answer(ctx, key)
		var earlier recorded
		if s.Files == nil || json.Unmarshal(content, &earlier) != nil {
			return key, content
		}
		now := slices.Clone(earlier.LookedUp)
		for i := range now {
			now[i].Result = resultOf(s.Files, now[i].Query)
		}
		if slices.Equal(now, earlier.LookedUp) {
			return key, content
		}
		key = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, key, now)))
	}
}

// keep records a model's answer. The question gets that one, or the one that another run recorded first.
func (s *Session) keep(ctx context.Context, q *Question, answer recorded) {
	content, _ := json.Marshal(answer) // it is plain data
	s.take(ctx, q, content)
}

// take gives a question an answer in its recorded form, and keeps that for the question's owner.
func (s *Session) take(ctx context.Context, q *Question, content []byte) {
	if s.Ledger != nil && !s.OnlyRead {
		// Where this fails so will the review's own entry, which is reported.
		if first, err := s.Ledger.KeepAnswer(ctx, q.key, q.owner, content); err == nil {
			content = first
		}
	}
	var answer recorded
	q.Err = json.Unmarshal(content, &answer)
	q.Answer, q.lookUps = answer.Answer, len(answer.LookedUp)
}
