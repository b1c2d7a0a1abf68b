package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/problems"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/ui/client"
	"github.com/septet/septet/internal/ui/report"
)

func newGate(proj *project.Project) *cobra.Command {
	cmd := group("gate", "Decide about changes, and roll them out", newList(proj), newShow(proj), newCheck(proj),
		newStep(proj, gate.Approve, "[PROPOSAL|RANGE]", "Approve this content, and start its rollout at 0%_shadow",
			"  septet gate approve 3f2a"),
		newStep(proj, gate.Reject, "[PROPOSAL|RANGE]", "Reject this content for good",
			`  septet gate reject 3f2a --reason "too broad"`),
		newStep(proj, gate.Overturn, "[PROPOSAL|RANGE] FINGERPRINT|FILE…",
			"Call a blocker a false positive, or accept what could not be read",
			`  septet gate overturn 3f2a 7c41e9 --reason "it only deletes its own cache"
  septet gate overturn tools.json --reason "read by eye"`),
		newDefer(proj),
		newStep(proj, gate.Advance, "[PROPOSAL|RANGE]", "Move a rollout to its next stage",
			"  septet gate advance 3f2a"),
		newStep(proj, gate.Rollback, "[PROPOSAL|RANGE]", "End a rollout; nothing can hold this up",
			`  septet gate rollback 3f2a --reason "refunds doubled"`),
		newStep(proj, gate.Emergency, "[PROPOSAL|RANGE]", "Let this content through now, and owe a post-hoc review",
			`  septet gate emergency --reason "refunds are failing"`),
		newStep(proj, gate.Incident, "PROPOSAL|REVIEW", "Tie an incident to the review that missed it",
			`  septet gate incident 3f2a --reviewer security --reason "the tool mailed a customer list"`))
	cmd.Long = `Decide about changes, and roll them out.

A proposal is one content of a change. Name it by the start of its id, or name
the change as you would to septet review. You are whoever git says you are.`
	return cmd
}

func newList(proj *project.Project) *cobra.Command {
	var states []string
	var filter ledger.Filter
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List proposals, with overdue post-hoc reviews first",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			for _, state := range states {
				filter.States = append(filter.States, gate.State(state))
			}
			queue, err := locallyOrAtServer(cmd, proj, filter, approval.List, (*client.Client).Proposals)
			if err != nil {
				return err
			}
			return emit(cmd, queue, report.Queue)
		},
	}
	cmd.Flags().IntVarP(&filter.Limit, "limit", "n", 50, "how many to list; 0 for all")
	cmd.Flags().StringSliceVar(&states, "state", nil, "list only these `states`")
	cmd.Flags().StringVar(&filter.Author, "author", "", "list only those by this `address`, or by one that holds this text")
	cmd.Flags().StringVar(&filter.Words, "search", "", "list only those with these `words` in their title, authors or id")
	cmd.Flags().BoolVar(&filter.Superseded, "all", false, "also list undecided ones whose branch has moved on")
	return withServer(withLedger(cmd, proj))
}

func newShow(proj *project.Project) *cobra.Command {
	var request review.Request
	cmd := &cobra.Command{
		Use:   "show [PROPOSAL|REVIEW|RANGE]",
		Short: "Show a proposal's review and history; --verbose adds every diff",
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Args = args
			standing, err := locallyOrAtServer(cmd, proj, request, approval.Show, (*client.Client).Show)
			if err != nil {
				return err
			}
			return emit(cmd, standing, report.Proposal)
		},
	}
	addChangeFlags(cmd, &request)
	return withServer(withLedger(cmd, proj))
}

func newCheck(proj *project.Project) *cobra.Command {
	const anyStage = "any"
	var request review.Request
	var stage string
	cmd := &cobra.Command{
		Use:   "check [PROPOSAL|RANGE] [PATH…]",
		Short: "Review again, and succeed only if a person has approved this content",
		Long: `Review again, and succeed only if a person has approved this content, or declared it an emergency.

With --stage, standard output is only the rollout's stage, and is empty if the check fails.

Exit codes: 0 it passes, 1 it does not, 2 error, 3 something could not be read.`,
		Example: `  septet gate check main...feature
  stage=$(septet gate check --stage)
  septet gate check --stage=25%      fails until the rollout is that far`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			// Without "=", a stage's name arrives as an argument.
			if i := slices.IndexFunc(args, isStage); i >= 0 && stage == anyStage {
				stage = args[i]
				args = slices.Delete(slices.Clone(args), i, i+1)
			}
			least := ""
			if stage != "" && stage != anyStage {
				if least, err = approval.StageNamed(stage); err != nil {
					return err
				}
			}
			request.Args = args
			server, err := serverOf(cmd, proj)
			if err != nil {
				return err
			}
			var check *approval.CheckResult
			if server != nil {
				check, err = server.Check(cmd.Context(), request, least)
			} else {
				check, err = approval.Check(cmd.Context(), proj, request, least)
			}
			if err != nil {
				return err
			}
			return showCheck(cmd, check, stage != "")
		},
	}
	addChangeFlags(cmd, &request)
	cmd.Flags().StringVar(&stage, "stage", "", "print the rollout's stage; given a `stage`, also fail below it")
	cmd.Flag("stage").NoOptDefVal = anyStage
	return withServer(withLedger(cmd, proj))
}

// showCheck writes the gate's answer and returns its exit code. With onlyStage, the stage is all that goes to standard output.
func showCheck(cmd *cobra.Command, check *approval.CheckResult, onlyStage bool) (err error) {
	if onlyStage && flagValue(cmd, "format") == "text" {
		err = report.Check(cmd.ErrOrStderr(), check, report.Options{})
		if check.Passes {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), check.Stage)
		}
	} else {
		err = emit(cmd, check, report.Check)
	}
	switch {
	case err != nil || check.Passes:
		return err
	case check.Verdict == gate.Incomplete && (check.State == gate.Unfinished || check.State == gate.Approved):
		return exitIncomplete
	}
	return exitFindings
}

func isStage(arg string) bool {
	_, err := approval.StageNamed(arg)
	return err == nil || strings.Contains(arg, "%")
}

func newStep(proj *project.Project, action gate.Action, arguments, short, example string) *cobra.Command {
	step := approval.Step{Action: action}
	var problemID string
	cmd := &cobra.Command{
		Use: string(action) + " " + arguments, Short: short, Example: example,
		RunE: func(cmd *cobra.Command, args []string) error {
			step.Args = args
			if problemID != "" {
				if err := problems.AsIncident(cmd.Context(), proj, problemID, &step); err != nil {
					return err
				}
			}
			standing, err := locallyOrAtServer(cmd, proj, step, approval.Decide, (*client.Client).Decide)
			if err != nil {
				return err
			}
			report.Warnings(cmd.ErrOrStderr(), "", standing.Warnings)
			return emit(cmd, standing, report.Step)
		},
	}
	flags := cmd.Flags()
	switch action {
	case gate.Overturn:
		cmd.Args = needs("a finding's fingerprint, or the name of what was not read")
	case gate.Advance:
		flags.StringVar(&step.Stage, "to", "", "the `stage` that you expect to come next")
	case gate.Emergency:
		flags.StringVar(&step.Stage, "to", "", "the `stage` to go to, if not 100%")
	case gate.Incident:
		flags.StringVar(&problemID, "problem", "", "the `id` of the problem that it caused; the proposal may then be left out")
		flags.StringVar(&step.Reviewer, "reviewer", "", "the reviewer that should have caught it")
		flags.StringVar(&step.Policy, "policy", "", "the policy that should have, or a name for a new one")
	default:
	}
	if action != gate.Erase {
		flags.StringVar(&step.Reason, "reason", "", "why; it goes on the record")
	}
	if action == gate.Incident || action == gate.Erase {
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			if problemID != "" && len(args) == 0 {
				return nil
			}
			return needs("a proposal's id")(cmd, args)
		}
	} else {
		addChangeFlags(cmd, &step.Request)
	}
	return withServer(withLedger(cmd, proj))
}

func newDefer(proj *project.Project) *cobra.Command {
	var deferral review.Deferral
	cmd := &cobra.Command{
		Use:   "defer FINGERPRINT [RANGE] [PATH…]",
		Short: "Put off a must-fix with a decision record",
		Long: `Write an ADR that defers a must-fix. Name the change as you did to septet review.
The first four characters of the fingerprint will do. A blocker cannot be deferred.`,
		Example: `  septet gate defer 7c41e9 --reason "reclassified in the next release" --expires 2031-03-31`,
		Args:    needs("a fingerprint"),
		RunE: func(cmd *cobra.Command, args []string) error {
			deferral.Fingerprint, deferral.Args = args[0], args[1:]
			path, f, err := review.Defer(cmd.Context(), proj, deferral)
			if err != nil {
				return err
			}
			return report.Created(cmd.OutOrStdout(), []string{path}, "commit it with the change, to defer: "+f.Issue)
		},
	}
	addChangeFlags(cmd, &deferral.Request)
	addDB(cmd, proj)
	cmd.Flags().StringVar(&deferral.Reason, "reason", "", "why it can wait")
	cmd.Flags().StringVar(&deferral.Expires, "expires", "", "the last `date` on which it counts, as YEAR-MM-DD")
	return cmd
}
