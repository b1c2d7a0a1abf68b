package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/ui/report"
)

// scopeAction is a use case that needs only a scope.
type scopeAction func(context.Context, *project.Project, lessons.InScope) (*lessons.Outcome, error)

func newStaging(proj *project.Project) *cobra.Command {
	restore := func(reset bool) scopeAction {
		return func(ctx context.Context, proj *project.Project, in lessons.InScope) (*lessons.Outcome, error) {
			return lessons.Restore(ctx, proj, in, reset)
		}
	}
	return group("staging", "Try lessons out before any is live",
		newScopeCommand(proj, "snapshot", "Lock the starting point of a test cycle", lessons.Snapshot),
		newScopeCommand(proj, "restore", "Go back to the baseline, keeping promotions and saving what is new", restore(false)),
		newScopeCommand(proj, "reset", "Restore, and empty reviews/", restore(true)),
		newScopeCommand(proj, "diff", "Show how the live files differ from the baseline", lessons.Diff),
		newStagingList(proj), newSave(proj), newPromote(proj), newRetract(proj), newObserve(proj), newPropose(proj))
}

// withScope gives a command --scope, --family and --format.
func withScope(cmd *cobra.Command, in *lessons.InScope) *cobra.Command {
	flags := cmd.Flags()
	flags.StringVar(&in.Scope, "scope", "", "whose lessons, by `id`: a family, a customer, or global")
	flags.StringVar(&in.Scope, "family", "", "the same as --scope `id`")
	addFormat(cmd)
	cmd.MarkFlagsMutuallyExclusive("scope", "family")
	return cmd
}

// withAction makes a command run an action in a scope, and gives it --dry-run. The exit code is 1 if the action was stopped.
func withAction(cmd *cobra.Command, in *lessons.InScope, run func(context.Context, []string) (*lessons.Outcome, error)) *cobra.Command {
	cmd.Flags().BoolVar(&in.DryRun, "dry-run", false, "say what would happen, and write nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		done, err := run(cmd.Context(), args)
		if err == nil {
			err = emit(cmd, done, report.Done)
		}
		if err == nil && done.Unfinished {
			return exitFindings
		}
		return err
	}
	return withScope(cmd, in)
}

// newScopeCommand makes a command with no arguments and no flags of its own.
func newScopeCommand(proj *project.Project, name, short string, run scopeAction) *cobra.Command {
	var in lessons.InScope
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs}
	return withAction(cmd, &in, func(ctx context.Context, _ []string) (*lessons.Outcome, error) { return run(ctx, proj, in) })
}

// withSelection is withAction for a command that takes a staged file, by a flag or as its argument.
func withSelection(
	cmd *cobra.Command, flag string, pick *lessons.Selection, run func(context.Context) (*lessons.Outcome, error),
) *cobra.Command {
	cmd.Flags().StringVar(&pick.Name, flag, "", "the "+flag+", by the `start` of its name")
	cmd.Args = cobra.MaximumNArgs(1)
	return withAction(cmd, &pick.InScope, func(ctx context.Context, args []string) (*lessons.Outcome, error) {
		if len(args) > 0 {
			pick.Name = args[0]
		}
		return run(ctx)
	})
}

func addItems(cmd *cobra.Command, pick *lessons.Selection) {
	cmd.Flags().StringVar(&pick.Items, "items", "", "only these `indexes`, counted from 0, as in 0,2")
}

func addSettlement(cmd *cobra.Command, s *lessons.Settlement) {
	cmd.Flags().BoolVar(&s.Replace, "replace", false, "settle a conflict by superseding the old line")
	cmd.Flags().BoolVar(&s.KeepBoth, "keep-both", false, "settle a conflict by keeping both")
	cmd.Flags().BoolVar(&s.Force, "force", false, "allow a change to SOUL.md, or another protected file")
	cmd.MarkFlagsMutuallyExclusive("replace", "keep-both")
}

func newStagingList(proj *project.Project) *cobra.Command {
	var in lessons.InScope
	var source string
	cmd := &cobra.Command{
		Use: "list", Short: "List the baseline and the piles", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			list, err := lessons.ListStaging(cmd.Context(), proj, in, source)
			if err != nil {
				return err
			}
			return emit(cmd, list, report.Staging)
		},
	}
	cmd.Flags().StringVar(&source, "source", "", "only those of this `source`, such as live or batch")
	return withScope(cmd, &in)
}

func newSave(proj *project.Project) *cobra.Command {
	var pick lessons.Selection
	var name string
	cmd := &cobra.Command{Use: "save [REVIEW]", Short: "Move a review to saved/, where a reset leaves it"}
	cmd.Flags().StringVar(&name, "name", "", "what to call it")
	return withSelection(cmd, "review", &pick, func(ctx context.Context) (*lessons.Outcome, error) {
		return lessons.Save(ctx, proj, pick, name)
	})
}

func newPromote(proj *project.Project) *cobra.Command {
	var pick lessons.Selection
	cmd := &cobra.Command{
		Use: "promote [REVIEW|FILE.md]", Short: "Make staged lessons live, once the reviewers have seen them",
		Example: "  septet staging promote --family okafor --review 2031-03 --items 0,2",
	}
	addItems(cmd, &pick)
	addSettlement(cmd, &pick.Settlement)
	cmd.Flags().StringArrayVar(&pick.Try, "try", nil, "first count how often these `logs` break each lesson")
	model := addEvalModelFlags(cmd)
	addDB(cmd, proj)
	return withSelection(cmd, "review", &pick, func(ctx context.Context) (*lessons.Outcome, error) {
		if !model.hasModel() {
			return lessons.Promote(ctx, proj, pick)
		}
		options, err := model.reader(cmd, false)
		if err != nil {
			return nil, err
		}
		return lessons.PromoteAndTry(ctx, proj, pick, options)
	})
}

func newRetract(proj *project.Project) *cobra.Command {
	var pick lessons.Selection
	cmd := &cobra.Command{Use: "retract [REVIEW]", Short: "Take a review's lessons or corrections out of the live ones"}
	addItems(cmd, &pick)
	return withSelection(cmd, "review", &pick, func(ctx context.Context) (*lessons.Outcome, error) {
		return lessons.Retract(ctx, proj, pick)
	})
}

func newObserve(proj *project.Project) *cobra.Command {
	var o lessons.Observation
	cmd := &cobra.Command{
		Use: "observe TITLE", Short: "Save something that you noticed, and keep testing", Args: needs("a title"),
		Example: `  septet staging observe "No way to pause a caregiver" --context "Lena is away until May"`,
	}
	cmd.Flags().StringVar(&o.Name, "name", "", "what to call its file")
	cmd.Flags().StringVar(&o.Context, "context", "", "what was happening")
	cmd.Flags().StringVar(&o.Recommendation, "recommendation", "", "what might be done")
	return withAction(cmd, &o.InScope, func(ctx context.Context, args []string) (*lessons.Outcome, error) {
		o.Title = strings.Join(args, " ")
		return lessons.Observe(ctx, proj, o)
	})
}

func newPropose(proj *project.Project) *cobra.Command {
	var in lessons.InScope
	var name string
	cmd := &cobra.Command{Use: "propose [FILE|TEXT]", Short: "Add free Markdown to proposals/, from a file or standard input"}
	cmd.Flags().StringVar(&name, "name", "", "what to call its file")
	return withAction(cmd, &in, func(ctx context.Context, args []string) (*lessons.Outcome, error) {
		given := strings.Join(args, " ")
		isStdin := given == "-" || given == "" && isPiped(os.Stdin)
		isFile := given != "" && !strings.ContainsAny(given, " \n") || strings.HasSuffix(given, ".md")
		if isStdin || isFile {
			raw, err := readInput(cmd, given)
			if err != nil {
				return nil, err
			}
			if given, err = text.Decode(raw); err != nil {
				return nil, problem.New("the proposal is not text", "write it in Markdown")
			}
		}
		return lessons.Propose(ctx, proj, in, name, given)
	})
}

// readInput reads a file, or for "-" or no name standard input.
func readInput(cmd *cobra.Command, name string) ([]byte, error) {
	if name == "" || name == "-" {
		return project.ReadGiven("standard input", cmd.InOrStdin())
	}
	return project.ReadGiven(name, nil)
}
