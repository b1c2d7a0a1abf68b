package web

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/ui/report"
)

func postReview(c *call) error {
	var submission review.Submission
	if err := c.decode(&submission); err != nil {
		return err
	}
	return c.reply(c.session.Submit(c.ctx, &submission))
}

func getProposals(c *call) error {
	limit, err := c.limit()
	if err != nil {
		return err
	}
	filter := proposalFilter(c, limit)
	filter.Superseded = c.Field("all") == "true"
	queue, err := c.proposals.Queue(c.ctx, filter)
	if err == nil && queue.More {
		queue.Before = queue.Proposals[len(queue.Proposals)-1].Seq
	}
	return c.reply(queue, err)
}

func getProposal(c *call) error { return c.reply(c.proposals.View(c.ctx, c.r.PathValue("id"))) }

func getCheck(c *call) error {
	return c.reply(c.proposals.Check(c.ctx, c.r.PathValue("id"), c.Field("stage")))
}

func postDecision(c *call) error {
	var d approval.Decision
	if err := c.decode(&d); err != nil {
		return err
	}
	if !slices.Contains(steps, d.Action) && d.Action != gate.Incident {
		return problem.New(
			fmt.Sprintf("%q is no step", text.Clip(string(d.Action), 40)),
			fmt.Sprintf("use one of %v, or incident", steps))

	}
	return c.reply(c.proposals.Decide(c.ctx, c.r.PathValue("id"), d.Step(), d.Seen))
}

func eraseProposal(c *call) error {
	return c.reply(c.proposals.Decide(c.ctx, c.r.PathValue("id"), approval.Step{Action: gate.Erase}, nil))
}

func getReviewers(c *call) error {
	period := cmp.Or(c.Field("period"), "week")
	if !slices.Contains([]string{"day", "week", "month", "quarter"}, period) {
		return problem.New("there is no such period", "use day, week, month or quarter")
	}
	return c.reply(c.proposals.Metrics(c.ctx, c.Field("since"), c.Field("until"), period))
}

func getVerification(c *call) error {
	result, err := report.VerifiedOf(c.proposals.Verify(c.ctx, c.Field("head")))
	result.Ledger = c.session.Name // the database's address is not for callers
	return c.reply(result, err)
}
