package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/ui/ci"
	"github.com/septet/septet/internal/ui/report"
)

func newReview(proj *project.Project) *cobra.Command {
	var request review.Request
	var reading *readerFlags
	var dryRun, post bool
	var also copies
	format, failOn := oneOf(reviewFormats...), oneOf("must-fix", "blocker", "should-fix", "nit", "never")
	cmd := &cobra.Command{
		Use:   "review [RANGE] [PATH…]",
		Short: "Review a change to the agent",
		Long: `Review a change: a plan of what it does, the findings of seven reviewers, and a verdict.

With no range, the working tree is compared with its merge base on the default
branch. If nothing differs, the last commit that touched the agent is reviewed.
In GitHub Actions and GitLab CI, it reviews the change that the job runs for.

Exit codes: 0 ready for a person, 1 denied or held, 2 error, 3 incomplete.`,
		Example: `  septet review                      this branch, with uncommitted work
  septet review --staged             the next commit
  septet review main...feature       a branch, from its merge base
  septet review HEAD~3..HEAD skills/ some commits, in one folder
  septet review --base old/ new/     two folders
  septet review --all                everything, as if it were new
  septet review --model openai/NAME  have a model read it too`,
		RunE: func(cmd *cobra.Command, args []string) error {
			var err error
			request.Args, request.NoRecord = args, request.NoRecord || dryRun
			if request.Reader, err = reading.reader(cmd, dryRun); err != nil {
				return err
			}
			if server, err := serverOf(cmd, proj); err != nil {
				return err
			} else if server != nil && reading.isAsked() {
				return &text.Error{Cause: "a server chooses its own reader", Hint: "give the model to septet serve, or review here with --db"}
			} else if server != nil && !request.NoRecord {
				request.Submit = server.Submitter(request.Reader.Budget.Time)
			}
			job := ci.Detect()
			var pull *ci.PullRequest
			if request.Job = job.Job; post {
				pull, err = job.Connect(cmd.Context(), cmd.ErrOrStderr())
				warn(cmd, "no overturn is read, and nothing is posted: ", err)
			}
			result, err := review.Run(cmd.Context(), proj, request)
			if err != nil {
				return err
			}
			if err := reading.deliver(cmd, proj, result.Outbox, dryRun); err != nil || reading.isOnlyOutput(dryRun) {
				return err
			}
			report.Warnings(cmd.ErrOrStderr(), "this review is not on the record: ", result.Warnings)
			if err := writeReview(cmd.OutOrStdout(), format.value, result, layout(cmd), job.Markdown); err != nil {
				return err
			}
			saved, outcome := also.save(result, layout(cmd).Verbose, job.Markdown), exitFor(result, failOn.value)
			var commented text.Set
			posted := false
			if pull != nil && !dryRun {
				commented, posted = postReview(cmd, pull, result, outcome == nil)
			}
			switch {
			case format.value == "github":
				err = annotate(cmd, cmd.OutOrStdout(), result, job.Markdown, commented)
			case post && !posted && job.IsActions: // the runner reads both streams, and the other may hold JSON
				_ = annotate(cmd, cmd.ErrOrStderr(), result, job.Markdown, commented)
			}
			return cmp.Or(err, saved, outcome)
		},
	}
	addChangeFlags(cmd, &request)
	addDB(cmd, proj)
	reading = addReaderFlags(withServer(cmd))
	flags := cmd.Flags()
	flags.BoolVar(&dryRun, "dry-run", false, "record nothing; with a model, show what would be sent and its cost")
	flags.BoolVar(&request.NoRecord, "no-record", false, "write nothing to the ledger")
	flags.Var(format, "format", "how to write the report")
	flags.BoolVar(&post, "post", false, "in GitHub Actions, read the pull request's overturns and keep its comments up to date")
	flags.Var(&also, "also", "write the report to a file too, in any format but github")
	flags.Var(failOn, "fail-on", "the mildest severity that makes the exit code 1")
	return cmd
}

func addChangeFlags(cmd *cobra.Command, request *review.Request) {
	flags := cmd.Flags()
	flags.BoolVar(&request.All, "all", false, "review everything as if it were new; needs no git")
	flags.BoolVar(&request.Staged, "staged", false, "review what is staged")
	flags.StringArrayVar(&request.Observed, "observed", nil, "measure the cost of a decision on these `logs`")
	flags.StringArrayVar(&request.Pins, "pin", nil, "fail unless this `reviewer@version` is the one in force")
	flags.StringVar(&request.Base, "base", "", "compare with this `branch`, commit or folder")
}

func exitFor(result *review.Result, failOn string) error {
	if failOn == "never" {
		return nil
	}
	var threshold finding.Severity
	if err := threshold.UnmarshalText([]byte(failOn)); err != nil {
		return err
	}
	switch {
	case len(result.Findings) > 0 && result.Findings[0].Severity >= threshold, threshold == finding.Nit && result.NotShown.Nits > 0:
		return exitFindings
	case !result.Complete:
		return exitIncomplete
	}
	return nil
}
