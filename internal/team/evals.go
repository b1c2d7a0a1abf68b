package team

import (
	"context"

	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/evals"
	"github.com/septet/septet/internal/team/archive"
)

// DraftEval drafts an eval from a stored conversation. It writes nothing.
func (session *Session) DraftEval(ctx context.Context, key string, wish evals.Wish) (*evals.Draft, error) {
	var talk rules.Summary
	var lines []rules.Line
	// The step that a turn is about may lie on the page after it.
	for number, pagesBeyond := 1, 0; pagesBeyond < 2; number++ {
		t, err := session.Conversations.Transcript(ctx, key, number)
		if err != nil {
			return nil, err
		}
		talk, lines = t.Summary, append(lines, t.Lines...)
		if number == t.Pages {
			break
		}
		if len(lines) > 0 && lines[len(lines)-1].Turn > wish.Turn {
			pagesBeyond++
		}
	}
	talk.Transcript = archive.JoinLongLines(lines)
	here, err := session.checkout(ctx)
	if err != nil {
		return nil, err
	}
	defer here.Close()
	return evals.FromTranscript(ctx, here, talk, wish)
}
