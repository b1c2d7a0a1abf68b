package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/ui/ci"
	"github.com/septet/septet/internal/ui/report"
)

// reviewCommand holds the flags of septet review.
type reviewCommand struct {
	request        review.Request
	reading        *readerFlags
	format, failOn *choice
	also           extraReports
	edits          editFlags
	dryRun, post   bool
}

func newReview(proj *project.Project) *cobra.Command {
	c := &reviewCommand{format: oneOf(reviewFormats...), failOn: oneOf("must-fix", "blocker", "should-fix", "nit", "never")}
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
  septet review --fix                make the edits that findings carry
  septet review --all --baseline     accept what is there, to start clean
  septet review --model openai/NAME  have a model read it too`,
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd, proj, args) },
	}
	addChangeFlags(cmd, &c.request)
	c.edits.addTo(cmd)
	addDB(cmd, proj)
	c.reading = addReaderFlags(withServer(cmd))
	flags := cmd.Flags()
	flags.BoolVar(&c.dryRun, "dry-run", false, "write and record nothing; with a model, show what would be sent and its cost")
	flags.BoolVar(&c.request.NoRecord, "no-record", false, "write nothing to the ledger")
	flags.Var(c.format, "format", "how to write the report")
	flags.BoolVar(&c.post, "post", false, "in GitHub Actions, read the pull request's overturns and keep its comments up to date")
	flags.Var(&c.also, "also", "write the report to a file too, in any format but github")
	flags.Var(c.failOn, "fail-on", "the mildest severity that makes the exit code 1")
	return cmd
}

func (c *reviewCommand) run(cmd *cobra.Command, proj *project.Project, args []string) (err error) {
	request := c.request
	request.Args = args
	request.All = request.All || c.edits.baseline
	if !request.All {
		stayNear(changeMemory)
	}
	request.NoRecord, request.NoCache = request.NoRecord || c.dryRun, c.dryRun
	if request.Reader, err = c.reading.reader(cmd, c.dryRun); err != nil {
		return err
	}
	server, err := serverOf(cmd, proj)
	switch {
	case err != nil:
		return err
	case server != nil && c.reading.isAsked():
		return problem.New("a server chooses its own reader", "give the model to septet serve, or review here with --db")
	case server != nil && !request.NoRecord:
		request.Submit = server.Submitter(request.Reader.Budget.Time)
	}
	job := ci.Detect()
	request.Job = job.Job
	if goesOn, err := c.edit(cmd, proj, request); !goesOn || err != nil {
		return err
	}
	var pull *ci.PullRequest
	if c.post {
		pull, err = job.Connect(cmd.Context(), cmd.ErrOrStderr())
		warn(cmd, "no overturn is read, and nothing is posted: ", err)
	}
	progress := newProgressLine()
	request.Progress = progress.counting(filesRead)
	result, err := review.Run(cmd.Context(), proj, request)
	progress.erase()
	if err != nil {
		return err
	}
	if err := c.reading.deliver(cmd, proj, result.Outbox, c.dryRun); err != nil || c.reading.isOnlyOutput(c.dryRun) {
		return err
	}
	report.Warnings(cmd.ErrOrStderr(), "this review is not on the record: ", result.Warnings)
	if err := writeReview(cmd.OutOrStdout(), c.format.value, result, layout(cmd), job.Markdown); err != nil {
		return err
	}
	saveErr := c.also.save(result, layout(cmd).Verbose, job.Markdown)
	outcome := exitFor(result, c.failOn.value)
	var commented text.Set
	posted := false
	if pull != nil && !c.dryRun {
		commented, posted = postReview(cmd, pull, result, outcome == nil)
	}
	switch {
	case c.format.value == "github":
		err = annotate(cmd, cmd.OutOrStdout(), result, job.Markdown, commented)
	case c.post && !posted && job.IsActions: // the runner reads both streams, and standard output may hold JSON
		_ = annotate(cmd, cmd.ErrOrStderr(), result, job.Markdown, commented)
	}
	return cmp.Or(err, saveErr, outcome)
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
