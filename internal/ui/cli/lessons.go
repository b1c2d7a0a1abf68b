package cli

import (
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/ui/report"
)

func newLessons(proj *project.Project) *cobra.Command {
	return group("lessons", "Keep, graduate and measure what the agent has learned", newLessonsList(proj), newAdd(proj), newPromote(proj),
		newScopeCommand(proj, "graduate", "Propose a permanent place for each lesson", lessons.Graduate),
		newMerge(proj), newUndo(proj), newHistory(proj), newEffect(proj), newExportTraining(proj))
}

func newLessonsList(proj *project.Project) *cobra.Command {
	var in lessons.InScope
	var archived bool
	cmd := &cobra.Command{
		Use: "list", Short: "List the live lessons, and where each came from", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			list, err := lessons.List(cmd.Context(), proj, in, archived)
			if err != nil {
				return err
			}
			return emit(cmd, list, report.Lessons)
		},
	}
	cmd.Flags().BoolVar(&archived, "archived", false, "list those that were evicted or superseded instead")
	return withScope(cmd, &in)
}

func newAdd(proj *project.Project) *cobra.Command {
	var a lessons.AddRequest
	category := &choice{allowed: []string{"behavioral", "factual", "operational"}}
	cmd := &cobra.Command{
		Use: "add TEXT", Short: "Add a lesson, or stage the agent's corrections of itself",
		Example: `  septet lessons add --family okafor "[factual] Mira is Tomas's aunt."
  septet lessons add 'Never say "as an AI".' --try logs/
  septet lessons add "Change the address before the items." --tool change_address --never-after change_items --same order_id
  septet lessons add --self-corrections reply.json`,
	}
	flags := cmd.Flags()
	flags.Var(category, "category", "what kind of lesson it is, unless it opens with its tag")
	flags.StringVar(&a.ReplyName, "self-corrections", "", "stage those in this JSON `file`, or - for standard input")
	flags.BoolVar(&a.Stage, "stage", false, "stage it instead")
	flags.StringVar(&a.From, "from", "", "the turn that it came from, as `file:line:turn`")
	flags.StringVar(&a.Check.Rule, "rule", "", "the `rule` of the scan that shows whether it works")
	flags.StringArrayVar(&a.Check.NeverSay, "never-say", nil, "a `phrase` that breaks it")
	flags.StringVar(&a.Check.Tool, "tool", "", "the `tool` whose order it is about")
	flags.StringSliceVar(&a.Check.Requires, "requires", nil, "a `tool` that must come before that one")
	flags.StringSliceVar(&a.Check.NeverAfter, "never-after", nil, "a `tool` that must not come before that one")
	flags.StringVar(&a.Check.Same, "same", "", "the `argument` that the two calls share")
	flags.StringArrayVar(&a.Try, "try", nil, "first count how often these `logs` break it")
	addSettlement(cmd, &a.Settlement)
	return withAction(cmd, &a.InScope, func(ctx context.Context, args []string) (_ *lessons.Outcome, err error) {
		a.Text = strings.Join(args, " ")
		a.Category = category.value
		switch {
		case a.ReplyName != "" && a.Text != "":
			return nil, problem.New("give a lesson or --self-corrections, not both", "run it once for each")
		case a.ReplyName != "":
			a.Reply, err = readInput(cmd, a.ReplyName)
		case a.Text == "-":
			var raw []byte
			raw, err = readInput(cmd, a.Text)
			a.Text, _ = text.Decode(raw) // binary data makes a blank lesson, which is refused
		}
		if err != nil {
			return nil, err
		}
		return lessons.Add(ctx, proj, a)
	})
}

func newMerge(proj *project.Project) *cobra.Command {
	var m lessons.MergeRequest
	cmd := &cobra.Command{
		Use: "merge [GRADUATION]", Short: "Move lessons to their permanent places, once the reviewers have seen the result",
		Example: `  septet lessons merge --family okafor --graduation 2031-03
  septet lessons merge 2031-03 --items 2 --reword "Ask before moving a ride."`,
	}
	addItems(cmd, &m.Selection)
	addSettlement(cmd, &m.Settlement)
	cmd.Flags().StringVar(&m.Into, "into", "", "merge into this `file[#section]` instead")
	cmd.Flags().StringVar(&m.Reword, "reword", "", "merge this `text` in place of one item's")
	return withSelection(cmd, "graduation", &m.Selection, func(ctx context.Context) (*lessons.Outcome, error) {
		return lessons.Merge(ctx, proj, m)
	})
}

func newUndo(proj *project.Project) *cobra.Command {
	var in lessons.InScope
	cmd := &cobra.Command{
		Use:   "undo [NUMBER]",
		Short: "Reverse the last change to live files, or any in the history",
		Args:  cobra.MaximumNArgs(1),
	}
	return withAction(cmd, &in, func(ctx context.Context, args []string) (*lessons.Outcome, error) {
		number, err := strconv.Atoi(strings.Join(args, ""))
		if len(args) > 0 && (err != nil || number < 1) {
			return nil, problem.New(
				strconv.Quote(args[0])+" is not an operation's number",
				"septet lessons history lists them")

		}
		return lessons.Undo(ctx, proj, in, number)
	})
}

func newHistory(proj *project.Project) *cobra.Command {
	var in lessons.InScope
	var limit int
	cmd := &cobra.Command{
		Use: "history", Short: "List what Septet has done to a scope's files", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			history, err := lessons.History(cmd.Context(), proj, in, limit)
			if err != nil {
				return err
			}
			return emit(cmd, history, report.History)
		},
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 30, "how many to list; 0 for all")
	return withScope(cmd, &in)
}

func newEffect(proj *project.Project) *cobra.Command {
	var r lessons.EffectRequest
	cmd := &cobra.Command{
		Use: "effect [LOGS…]", Short: "Show whether each lesson worked",
		Example: "  septet lessons effect logs/\n  septet lessons effect --before march.jsonl --after april.jsonl",
		RunE: func(cmd *cobra.Command, args []string) error {
			r.Logs = args
			effects, err := lessons.MeasureEffect(cmd.Context(), proj, r)
			if err != nil {
				return err
			}
			return emit(cmd, effects, report.Effects)
		},
	}
	cmd.Flags().StringArrayVar(&r.Before, "before", nil, "`logs` from before the lessons, where logs have no times")
	cmd.Flags().StringArrayVar(&r.After, "after", nil, "`logs` from after them")
	return withScope(cmd, &r.InScope)
}

func newExportTraining(proj *project.Project) *cobra.Command {
	var in lessons.InScope
	var toOutput bool
	cmd := &cobra.Command{
		Use: "export-training", Short: "Write the lessons that a person accepted as chat JSON Lines", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			examples, written, err := lessons.ExportTraining(cmd.Context(), proj, in, toOutput)
			if written != nil {
				return emit(cmd, written, report.Done)
			}
			for i := 0; err == nil && i < len(examples); i++ {
				err = report.JSONLine(cmd.OutOrStdout(), examples[i])
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&toOutput, "stdout", false, "for CareSupport, print them instead of writing fine-tuning/examples/ID/training.jsonl")
	return withScope(cmd, &in)
}
