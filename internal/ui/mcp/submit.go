package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/reader"
	"github.com/septet/septet/internal/reader/packet"
	"github.com/septet/septet/internal/ui/report"
)

type submitInput struct {
	subject
	Answers []answer `json:"answers" jsonschema:"One answer for each packet that was read."`
}

type answer struct {
	Packet    string     `json:"packet" jsonschema:"The packet's id."`
	Findings  []claim    `json:"findings" jsonschema:"Empty if nothing was found."`
	Proposals []proposal `json:"proposals,omitempty" jsonschema:"For logs: what no lesson would mend."`
	Goal      *goal      `json:"goal,omitempty" jsonschema:"For logs: whether the user's goal was met."`
}

// goal is packet.Goal, described for a model.
type goal struct {
	Reason  string `json:"reason" jsonschema:"One sentence on how it ended."`
	Outcome string `json:"outcome" jsonschema:"met, not_met or unclear."`
}

// claim is packet.Claim, described for a model. The conversion keeps their fields equal.
type claim struct {
	Rule           string `json:"rule" jsonschema:"The id of a rule that the packet lists."`
	Quote          string `json:"quote" jsonschema:"Words copied exactly from a changed line, or from the turn."`
	File           string `json:"file,omitempty" jsonschema:"For a change: the file, as the diff names it."`
	Line           int    `json:"line,omitempty" jsonschema:"For a change: the line's number."`
	QuoteFile      string `json:"quote_file,omitempty" jsonschema:"The file of a quote that is not from the changed line."`
	Turn           *int   `json:"turn,omitempty" jsonschema:"For logs: the turn's number."`
	Issue          string `json:"issue" jsonschema:"One sentence on what goes wrong."`
	Severity       string `json:"severity,omitempty"`
	Recommendation string `json:"recommendation,omitempty" jsonschema:"One sentence on what to change."`

	Topic    string `json:"topic,omitempty" jsonschema:"For logs: a few words for this kind of mistake."`
	Lesson   string `json:"lesson,omitempty" jsonschema:"For logs: one sentence that would have prevented it."`
	Category string `json:"category,omitempty" jsonschema:"For logs: the kind of lesson."`
}

// proposal is packet.Proposal, likewise.
type proposal struct {
	Title    string `json:"title" jsonschema:"What is proposed, in a line."`
	Markdown string `json:"markdown" jsonschema:"The proposal itself."`
	Turn     *int   `json:"turn" jsonschema:"The number of the turn that shows the need."`
	Quote    string `json:"quote" jsonschema:"Words that the user or the agent said at that turn, copied exactly."`
}

func (s *server) submitFindings(ctx context.Context, in submitInput) (*reply, error) {
	if err := in.check(); err != nil {
		return nil, err
	}
	byPacket := map[string]packet.Answer{}
	for _, given := range in.Answers {
		a := byPacket[given.Packet]
		for _, c := range given.Findings {
			// Grounding would replace a severity of the wrong kind by the rule's default, and that may be a blocker.
			isForLogs := rules.Severity(c.Severity).Rank() > 0
			if c.Severity != "" && isForLogs != (in.Logs != nil) {
				return nil, problem.New(
					fmt.Sprintf("%q is no severity for this packet", c.Severity),
					"a change takes nit, should-fix, must-fix or blocker; logs take info, warning or critical")

			}
			a.Findings = append(a.Findings, packet.Claim(c))
		}
		for _, p := range given.Proposals {
			a.Proposals = append(a.Proposals, packet.Proposal(p))
		}
		a.Goal = cmp.Or((*packet.Goal)(given.Goal), a.Goal)
		byPacket[given.Packet] = a
		if in.Change != nil && len(a.Proposals) > 0 {
			return nil, problem.New("a packet about a change takes no proposals", "say it in a finding's recommendation")
		}
	}
	if in.Logs != nil {
		return s.submitOnLogs(ctx, *in.Logs, byPacket)
	}
	return s.submitOnChange(ctx, *in.Change, byPacket)
}

const askAgain = "a packet's id changes with its content and its arguments; " +
	"call get_packets again, and give both tools the same change or logs"

func (s *server) submitOnChange(ctx context.Context, in changeInput, byPacket map[string]packet.Answer) (*reply, error) {
	// Answers about an earlier content must not go on the record of the present one.
	outbox, err := s.outbox(ctx, subject{Change: &in})
	if err != nil {
		return nil, err
	}
	for _, id := range slices.Sorted(maps.Keys(byPacket)) {
		if !slices.ContainsFunc(outbox.Packets, func(p reader.Outgoing) bool { return p.ID == id }) {
			return nil, problem.New(fmt.Sprintf("this change has no packet %q, so nothing was submitted", id), askAgain)
		}
	}
	// Reviewers come from the base, or in an audit from the tree. By choosing them, an agent could put a milder review on the record.
	record := in.Range == "" && in.Base == "" && !in.All
	result, err := s.readChange(ctx, in, reader.AgentAnswers(byPacket), record)
	if err != nil {
		return nil, err
	}
	recorded := result.State != ""
	if !recorded {
		result.Notes = append(result.Notes, "these findings are not on the record")
	}
	r := paged{}.reply()
	r.rest = "review_change has the rest of what is on the record"
	r.set("recorded", recorded)
	r.grounding(result.Reading)
	r.review(result)
	return r, nil
}

func (s *server) submitOnLogs(ctx context.Context, in selection, byPacket map[string]packet.Answer) (*reply, error) {
	outcome, err := s.readLogs(ctx, in, reader.AgentAnswers(byPacket))
	if err != nil {
		return nil, err
	}
	// One log that has grown since does not spoil the answers about the others.
	read := outcome.Reading
	if read.Failed == read.Packets {
		return nil, problem.New("no answer fits a packet of these logs, so nothing was submitted", askAgain)
	}
	if err := lessons.StageReading(ctx, s.project, read); errors.Is(err, lessons.ErrNowhereToStage) {
		read.Notes = append(read.Notes, "nothing was staged; "+lessons.ErrNowhereToStage.Hint)
	} else if err != nil {
		return nil, err
	}
	r := paged{}.replyOnLogs()
	r.rest = "the rest is left out; submit fewer answers at a time to see it all"
	r.grounding(read.Reading)
	r.write(rendered(report.Reading, read.Reading, layout))
	list(r, "notes", read.Notes)
	list(r, "errors", read.Errors[packet.Conversations])
	r.staged(read.Staged...)
	return r, nil
}

// droppedClaim is a claim that grounding refused, with how to correct it.
type droppedClaim struct {
	packet.Dropped
	Fix string `json:"fix"`
}

// grounding says what became of the claims, and takes the dropped ones off the report that follows.
func (r *reply) grounding(reading *reader.Reading) {
	var dropped []droppedClaim
	var lines strings.Builder
	for _, d := range reading.Dropped {
		fix := reader.Remedy(d.Why)
		dropped = append(dropped, droppedClaim{d, fix})
		lines.WriteString(text.Visible(fmt.Sprintf("dropped from %s, as it %s (%s): %s", d.Packet, d.Why, fix, d.Claim)) + "\n")
	}
	reading.Dropped = nil
	if reading.Failed > 0 && len(reading.Notes) > 0 {
		reading.Hint = askAgain
	}
	r.write(lines.String() + "\n")
	r.set("kept", reading.Kept)
	r.set("unanswered", reading.Failed)
	list(r, "dropped", dropped)
}
