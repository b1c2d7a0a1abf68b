package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/review/judges"
	"github.com/septet/septet/internal/ui/report"
)

func newReviewers(proj *project.Project) *cobra.Command {
	return group("reviewers", "Write, test and improve reviewers",
		newReviewersTest(proj), newReviewersNew(proj), newGaps(proj), newDraft(proj))
}

func newReviewersTest(proj *project.Project) *cobra.Command {
	var reading *readerFlags
	var dryRun bool
	cmd := withLedger(&cobra.Command{
		Use:   "test [NAME…]",
		Short: "Score reviewers on their golden sets",
		Long: `Score the built-in reviewers and those in harness/reviewers/ on their golden sets.
With a reader, their rubrics are scored instead, on the cases that no policy can catch.
The exit code is 1 for any false positive, false negative or drift in severity.`,
		RunE: func(cmd *cobra.Command, names []string) error {
			if !reading.isAsked() {
				results, err := review.TestReviewers(cmd.Context(), proj, names)
				if err != nil {
					return err
				}
				return showScores(cmd, results)
			}
			asked, err := reading.reader(cmd, dryRun)
			if err != nil {
				return err
			}
			scores, err := review.TestRubrics(cmd.Context(), proj, names, asked)
			if err != nil {
				return err
			}
			if scores.Outbox != nil {
				return reading.deliver(cmd, proj, scores.Outbox, dryRun)
			}
			err = showScores(cmd, scores.Results)
			_ = report.Reading(cmd.ErrOrStderr(), scores.Reading, layout(cmd)) // there is nowhere left to report a failure
			return err
		},
	}, proj)
	reading = addReaderFlags(cmd)
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "with a model, show what would be sent and its cost")
	return cmd
}

func showScores(cmd *cobra.Command, results []judges.GoldenResult) error {
	err := emit(cmd, results, report.Golden)
	if err == nil && slices.ContainsFunc(results, func(r judges.GoldenResult) bool { return !r.Passes }) {
		return exitFindings
	}
	return err
}

func newReviewersNew(proj *project.Project) *cobra.Command {
	var owner string
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Start a reviewer, or an extension of a built-in one",
		Example: `  septet reviewers new house-style --owner docs-team
  septet reviewers new security      adds policies to the built-in reviewer`,
		Args: needs("a name"),
		RunE: func(cmd *cobra.Command, args []string) error {
			paths, err := review.NewReviewer(cmd.Context(), proj, args[0], cmp.Or(strings.TrimSpace(owner), "this team"))
			if err != nil {
				return err
			}
			return report.Created(cmd.OutOrStdout(), paths, "edit policies.json, then run septet reviewers test "+args[0])
		},
	}
	cmd.Flags().StringVar(&owner, "owner", "", "who answers for its rubric")
	return cmd
}

func newGaps(proj *project.Project) *cobra.Command {
	return withLedger(&cobra.Command{
		Use:   "gaps",
		Short: "List what reviewers should learn from misses, overturns and denials",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			insights, err := approval.Gaps(cmd.Context(), proj)
			if err != nil {
				return err
			}
			return emit(cmd, insights, report.Gaps)
		},
	}, proj)
}

func newDraft(proj *project.Project) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "draft INSIGHT",
		Short: "Add a gap's fixture and golden entry to its reviewer",
		Args:  cobra.MatchAll(needs("an id from septet reviewers gaps"), cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			drafted, err := approval.DraftGap(cmd.Context(), proj, args[0])
			if err != nil {
				return err
			}
			next := "the reviewer passes it; commit it, and it is reviewed like any change"
			if len(drafted.Misses) > 0 {
				next = "change the policy or the fixture until septet reviewers test passes; today: " + drafted.Misses[0]
			}
			return report.Created(cmd.OutOrStdout(), drafted.Paths, next)
		},
	}
	addDB(cmd, proj)
	return cmd
}
