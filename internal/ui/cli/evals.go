package cli

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/evals"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/ui/report"
)

func newEvals(proj *project.Project) *cobra.Command {
	return group("evals", "Save what went wrong, and try the agent on it again",
		newEvalsAdd(proj), newEvalsList(proj), newEvalsRun(proj), newEvalsExport(proj))
}

func newEvalsAdd(proj *project.Project) *cobra.Command {
	var at evals.Place
	var wish evals.Wish
	var values []string
	var dryRun, reviewed bool
	cmd := &cobra.Command{
		Use: "add LOG", Short: "Save a conversation up to the turn that went wrong, with what must or must not come next",
		Example: `  septet evals add day.jsonl --conversation c7 --turn 3 --never-call refund_order
  septet evals add day.jsonl --conversation c7 --turn 3 --expect "It offers to ask a manager."`,
		Args: cobra.MatchAll(needs("a log"), cobra.MaximumNArgs(1)),
	}
	flags := cmd.Flags()
	flags.StringVar(&at.Conversation, "conversation", "", "the conversation, by its `id`")
	flags.IntVar(&at.Line, "line", 0, "the conversation, by a `line` of it in the log")
	flags.IntVar(&wish.Turn, "turn", 0, "the `turn` that went wrong, as septet scan shows it")
	flags.StringArrayVar(&wish.Next.NeverSay, "never-say", nil, "a `phrase` that the reply must not have")
	flags.StringArrayVar(&wish.Next.MustSay, "must-say", nil, "a `phrase` that the reply must have")
	flags.StringArrayVar(&wish.Next.MustCall, "must-call", nil, "a `tool` that must be called next")
	flags.StringArrayVar(&wish.Next.NeverCall, "never-call", nil, "a `tool` that must not be called next")
	flags.StringArrayVar(&wish.Next.NeverBreak, "rule", nil, "a `rule` of the scan that the next step must not break")
	flags.StringArrayVar(&wish.Next.Expect, "expect", nil, "a `sentence` about the next step, for a model to judge")
	flags.StringVar(&wish.Name, "name", "", "what to call its file")
	flags.StringArrayVar(&wish.Prompt, "prompt", nil, "the agent's prompt, as `file[#name]`, if there are several")
	flags.StringArrayVar(&values, "value", nil, "fill a placeholder of the prompt, as `name=text`")
	flags.BoolVar(&dryRun, "dry-run", false, "show the eval, and write nothing")
	flags.BoolVar(&reviewed, "reviewed", false, "a person has read this eval, which is from a customer's conversation")
	addFormat(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if at.Conversation == "" && at.Line == 0 || !flags.Changed("turn") {
			return problem.New("say which turn went wrong", "add --conversation ID and --turn N, as septet scan shows them")
		}
		at.Log = args[0]
		if wish.Values, err = namedValues(values); err != nil {
			return err
		}
		draft, err := evals.FromLog(cmd.Context(), proj, at, wish)
		if err != nil {
			return err
		}
		if dryRun {
			return emit(cmd, draft, report.EvalDraft)
		}
		if draft.Private && !reviewed && isTerminal(os.Stdin) && isTerminal(os.Stderr) {
			if err := askToSave(cmd, draft); err != nil {
				return err
			}
			reviewed = true
		}
		if draft.File, err = evals.Save(cmd.Context(), proj, draft, reviewed); err != nil {
			return err
		}
		return emit(cmd, draft, report.EvalSaved)
	}
	return cmd
}

func namedValues(pairs []string) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, problem.New(fmt.Sprintf("--value %q names no placeholder", pair), "write it as NAME=TEXT")
		}
		values[name] = value
	}
	return values, nil
}

// askToSave shows a person a customer's words, and fails unless they agree to keep them in the repository.
func askToSave(cmd *cobra.Command, draft *evals.Draft) error {
	if err := report.EvalDraft(cmd.ErrOrStderr(), draft, layout(cmd)); err != nil {
		return err
	}
	fmt.Fprint(cmd.ErrOrStderr(), "Save it where git will commit it? [y/N] ")
	answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n') // no answer is a no
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		fmt.Fprintln(cmd.ErrOrStderr(), "nothing was written")
		return exitFindings
	}
	return nil
}

func newEvalsList(proj *project.Project) *cobra.Command {
	cmd := &cobra.Command{
		Use: "list", Short: "List the evals, and what each checks", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			list, err := evals.List(cmd.Context(), proj)
			if err != nil {
				return err
			}
			return emit(cmd, list, report.EvalList)
		},
	}
	addFormat(cmd)
	return cmd
}

// addEvalModelFlags gives a command the flags of a model that stands in for the agent.
func addEvalModelFlags(cmd *cobra.Command) *readerFlags {
	f := addModelFlags(cmd)
	cmd.Flag("model").Usage = "try the evals on this `model`: anthropic/NAME or openai/NAME"
	cmd.Flag("model-command").Hidden = true
	cmd.Flag("packet-size").Hidden = true
	return f
}

func newEvalsRun(proj *project.Project) *cobra.Command {
	var r evals.RunRequest
	cmd := &cobra.Command{
		Use: "run [EVAL…]", Short: "Give a model the agent's prompt and tools, and judge its next step in each eval",
		Long: `Give a model the working tree's prompt and tools and each eval's history, and judge its next step.
No tool and none of the agent's code is run. The exit code is 1 if an eval fails, and else 3 if one could not be tried.`,
		Example: "  septet evals run --model openai/gpt-4o-mini",
	}
	model := addEvalModelFlags(cmd)
	cmd.Flags().IntVar(&r.Tries, "tries", evals.DefaultTries, "try each eval this `many` times")
	cmd.Flags().BoolVar(&r.Fresh, "fresh", false, "ask again, whatever answers are recorded, and record none")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		r.Names = args
		if r.Reader, err = model.reader(cmd, false); err != nil {
			return err
		}
		result, err := evals.Run(cmd.Context(), proj, r)
		if err == nil {
			err = emit(cmd, result, report.Evals)
		}
		switch {
		case err != nil:
			return err
		case result.Count(evals.Failed) > 0:
			return exitFindings
		case result.Count(evals.NotTried) > 0:
			return exitIncomplete
		}
		return nil
	}
	return withLedger(cmd, proj)
}

func newEvalsExport(proj *project.Project) *cobra.Command {
	var r evals.ExportRequest
	format := oneOf("promptfoo", "jsonl")
	cmd := &cobra.Command{
		Use: "export [EVAL…]", Short: "Write the evals as promptfoo's tests, or as JSON Lines",
		Example: "  septet evals export --model openai/gpt-4o-mini > promptfooconfig.yaml",
		RunE: func(cmd *cobra.Command, args []string) error {
			r.Names, r.Lines = args, format.value == "jsonl"
			out, err := evals.Export(cmd.Context(), proj, r)
			if err != nil {
				return err
			}
			for _, note := range out.Notes {
				fmt.Fprintln(cmd.ErrOrStderr(), "note:", text.Visible(note))
			}
			_, err = cmd.OutOrStdout().Write(out.Content)
			return err
		},
	}
	cmd.Flags().Var(format, "format", "how to write them")
	cmd.Flags().StringVar(&r.Model, "model", "", "make this `model` promptfoo's provider, in place of echo")
	return cmd
}
