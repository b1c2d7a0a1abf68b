package conversations

import (
	"context"
	"slices"

	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/reader"
	"github.com/septet/septet/internal/reader/packet"
)

// LookAhead is how far down the ranking, and the sample, a rerun looks for conversations that a model has not read.
const LookAhead = 200

// Choose returns what a reader gets: top conversations of the ranking, and sample others.
// Those that its model has read before come along at no cost and are not counted, so a rerun reads on and loses no finding.
func Choose(
	ctx context.Context, proj *project.Project, session *reader.Session, d *rules.Digest, top, sample int,
) (first, others []rules.Summary, err error) {
	if session.HasModel() {
		here, err := proj.Open(ctx)
		if err != nil {
			return nil, nil, err
		}
		defer here.Close()
		if session.Ledger, err = here.OpenLedger(ctx, false); err != nil {
			return nil, nil, err
		}
		if session.Ledger != nil {
			defer session.Ledger.Close()
		}
	}
	first, others = d.ToRead(top, sample, func(talk rules.Summary) bool {
		if session.Ledger == nil {
			return false
		}
		parts, _ := packet.OfConversation(talk.WithTranscript(), packet.Setting{}, session.Size) // a setting is no part of a key
		return !slices.ContainsFunc(parts, func(p *packet.Packet) bool { return session.Recorded(ctx, p) == nil })
	})
	return first, others, nil
}
