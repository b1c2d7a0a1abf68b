package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/conversations/trend"
	"github.com/septet/septet/internal/problems"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/ui/report"
)

func newProblems(proj *project.Project) *cobra.Command {
	var request problems.Request
	var top int
	channel := &choice{allowed: []string{"sms", "chat", "coding"}}
	dateOrder := &choice{allowed: []string{"day-first", "month-first"}}
	cmd := &cobra.Command{
		Use:   "problems [PATH…]",
		Short: "List the agent's top problems, and say whether they are better or worse",
		Long: `List the top problems in conversation logs. A problem is the findings that have one cause.

The last week, day or version is compared with those before it. In the agent's repository,
a problem that is new or rose comes with the changes that are suspects.

Exit codes: 0 whatever is found, 2 error, 3 if a conversation was only partly read.
With --fail-on rise: 1 if a problem that is not muted is new, rose or has returned.`,
		Example: `  septet problems logs/
  septet problems logs/ --by prompt_version --fail-on rise
  septet problems logs/ --since 8w --by week --format markdown > report.md`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			aimAtMemory(scanMemory)
			request.Paths, request.Channel, request.DateOrder = args, channel.value, dateOrder.value
			request.Stdin, request.Piped = cmd.InOrStdin(), isPiped(os.Stdin)
			erase := showProgress(&request.Request, false)
			result, err := problems.Find(cmd.Context(), proj, request)
			erase()
			if err != nil {
				return err
			}
			return cmp.Or(writeProblems(cmd, result, top), exitForProblems(result, flagValue(cmd, "fail-on")))
		},
	}
	addDB(cmd, proj)
	flags := cmd.Flags()
	flags.StringVar(&request.By, "by", "", "compare by day, week, or a `field` of the logs such as prompt_version or model")
	flags.StringVar(&request.Since, "since", "", "leave out what is older than this `time`: 24h, 14d, a date, or all")
	flags.StringVar(&request.Until, "until", "", "leave out what is newer than this `time`")
	flags.StringVar(&request.Scope, "scope", "", "read only this family, customer or project, by `id`")
	flags.Var(channel, "channel", "treat every log as this channel, which decides the rules that apply")
	flags.Var(dateOrder, "date-order", "how to read 03/04/2031 in a log where no other date shows it")
	flags.IntVar(&top, "top", 5, "how `many` problems to describe; 0 for all. JSON always has all")
	flags.Var(oneOf("text", "json", "markdown"), "format", "how to write the report")
	flags.Var(oneOf("never", "rise", "new"), "fail-on", "what makes the exit code 1")
	cmd.AddCommand(
		newMark(proj, "mute", trend.Muted, "Keep a problem off the list", "is muted"),
		newMark(proj, "fixed", trend.Fixed, "Mark a problem fixed, so that it is flagged if it returns", "is marked fixed"),
		newMark(proj, "reopen", "", "Take a problem's mark away", "is open"),
	)
	return cmd
}

func newMark(proj *project.Project, name, mark, short, done string) *cobra.Command {
	cmd := &cobra.Command{
		Use: name + " PROBLEM", Short: short, Example: "  septet problems " + name + " 3f2a", Args: needs("a problem's id"),
		RunE: func(cmd *cobra.Command, args []string) error {
			id, err := problems.Mark(cmd.Context(), proj, args[0], mark)
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), "problem", id, done)
			}
			return err
		},
	}
	addDB(cmd, proj)
	return cmd
}

func writeProblems(cmd *cobra.Command, result *problems.Result, top int) error {
	options := layout(cmd)
	report.LogFaults(cmd.ErrOrStderr(), result.Coverage, options)
	report.LogGaps(cmd.ErrOrStderr(), result.Coverage, nil, options)
	switch flagValue(cmd, "format") {
	case "json":
		return report.JSON(cmd.OutOrStdout(), result)
	case "markdown":
		return report.ProblemsMarkdown(cmd.OutOrStdout(), result.Report, top)
	}
	return report.Problems(cmd.OutOrStdout(), result.Report, top, options)
}

func exitForProblems(result *problems.Result, failOn string) error {
	fails := func(p *trend.Problem) bool {
		return p.IsAlarming() && (failOn == "rise" || failOn == "new" && p.Status != trend.Rose)
	}
	switch {
	case slices.ContainsFunc(result.Problems, fails):
		return exitFindings
	case result.Coverage.Unread > 0, failOn != "never" && result.Coverage.Unreadable > 0:
		return exitIncomplete
	}
	return nil
}
