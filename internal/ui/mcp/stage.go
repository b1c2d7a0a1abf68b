package mcp

import (
	"context"
	"strings"

	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/reader/packet"
	"github.com/septet/septet/internal/ui/report"
)

type lessonInput struct {
	Lesson   string `json:"lesson" jsonschema:"One sentence for the agent's prompt, in your own words."`
	Category string `json:"category"`
	Issue    string `json:"issue" jsonschema:"One sentence on what went wrong."`
	Turn     int    `json:"turn" jsonschema:"The number of the turn that the lesson rests on."`
	Quote    string `json:"quote" jsonschema:"Words that the user or the agent said at that turn, copied exactly."`
	conversationInput
}

func (s *server) stageLesson(ctx context.Context, in lessonInput) (*reply, error) {
	cited := packet.Claim{Turn: &in.Turn, Quote: in.Quote, Issue: strings.TrimSpace(in.Issue), Lesson: in.Lesson, Category: in.Category}
	return s.stage(ctx, in.conversationInput, packet.Answer{Findings: []packet.Claim{cited}})
}

type proposalInput struct {
	proposal
	conversationInput
}

// stageProposal asks for a quote too, since a person can promote a proposal's list items as lessons.
func (s *server) stageProposal(ctx context.Context, in proposalInput) (*reply, error) {
	return s.stage(ctx, in.conversationInput, packet.Answer{Proposals: []packet.Proposal{packet.Proposal(in.proposal)}})
}

func (s *server) stage(ctx context.Context, in conversationInput, cited packet.Answer) (*reply, error) {
	request, err := s.conversationRequest(ctx, in)
	if err != nil {
		return nil, err
	}
	done, err := lessons.StageCited(ctx, s.project, request, cited)
	if err != nil {
		return nil, err
	}
	r := paged{}.replyOnLogs()
	r.staged(done)
	return r, nil
}

// staged says what was written, in each scope, and whose the next step is.
func (r *reply) staged(scopes ...*lessons.Outcome) {
	var acts []lessons.Act
	var next []string
	for _, done := range scopes {
		if strings.HasPrefix(done.Next, "septet ") {
			done.Next = "a person decides, with " + done.Next
		}
		acts = append(acts, done.Acts...)
		if done.Next != "" {
			next = append(next, done.Next)
		}
		r.write(rendered(report.Done, done, layout))
	}
	list(r, "staged", acts)
	list(r, "next", next)
}
