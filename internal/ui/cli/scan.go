package cli

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/ui/report"
)

func newScan(proj *project.Project) *cobra.Command {
	var request lessons.ScanRequest
	var asJSON bool
	var reading *readerFlags
	format := oneOf("text", "json", "jsonl", "csv")
	failOn := oneOf("never", "critical", "warning", "info")
	channel := &choice{allowed: []string{"sms", "chat", "coding"}}
	dateOrder := &choice{allowed: []string{"day-first", "month-first"}}
	cmd := &cobra.Command{
		Use:   "scan [PATH…]",
		Short: "Review conversation logs",
		Long: `Review conversation logs: what the agent does wrong, and which conversations to read first.

Formats are recognised by content, in files, folders and standard input (-).
With no path, a CareSupport workspace is read, for its last 24 hours.
In a workspace, each rule's fixed lesson is written to lessons.md, once, or staged if that is full.

Exit codes: 0 whatever is found, 2 error, 3 if a conversation was only partly read, a reader
could not finish or a record was not sent.
With --fail-on: 1 for such a finding, and otherwise 3 if a record could not be read.`,
		Example: `  septet scan logs/                  a digest of everything there
  septet scan ~/.claude/projects     your coding sessions
  septet scan chat.jsonl --top 3 --full
  septet scan messages.csv --since 7d --format csv
  septet scan logs/ --model anthropic/NAME --dry-run
  septet scan logs/ --server https://septet.example.com`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if request.Top < 0 {
				return problem.New("--top cannot be negative", "give 0 for all")
			}
			if request.Read < 0 || request.Sample < 0 {
				return problem.New("--read and --sample cannot be negative", "give 0 for none")
			}
			var err error
			if request.Reader, err = reading.reader(cmd, request.DryRun); err != nil {
				return err
			}
			if asJSON {
				format.value = "json"
			}
			if !request.Full && !request.Stage && request.Top > 0 {
				aimAtMemory(scanMemory)
			}
			request.Paths = args
			request.Channel = channel.value
			request.DateOrder = dateOrder.value
			request.Stdin = cmd.InOrStdin()
			request.Piped = isPiped(os.Stdin)
			return runScan(cmd, proj, request, reading)
		},
	}
	reading = addReaderFlags(cmd)
	addDB(cmd, proj)
	flags := cmd.Flags()
	flags.IntVar(&request.Read, "read", 10, "how `many` conversations a reader gets from the top of the ranking")
	flags.IntVar(&request.Sample, "sample", 3, "how `many` others it gets, at random")
	flags.StringVar(&request.Conversation, "conversation", "", "read only the conversation with this `id`")
	flags.StringVar(&request.Since, "since", "", "leave out what is older than this `time`: 90m, 24h, 7d, a date, or all")
	flags.StringVar(&request.Until, "until", "", "leave out what is newer than this `time`")
	flags.StringVar(&request.Scope, "scope", "", "read only this family, customer or project, by `id`")
	flags.StringVar(&request.Scope, "family", "", "the same as --scope `id`")
	flags.Var(channel, "channel", "treat every log as this channel, which decides the rules that apply")
	flags.Var(dateOrder, "date-order", "how to read 03/04/2031 in a log where no other date shows it")
	flags.IntVar(&request.Top, "top", 20, "how many conversations to rank; 0 for all")
	flags.BoolVar(&request.Full, "full", false, "add the transcripts of the ranked conversations")
	flags.BoolVar(&request.Stage, "stage", false, "stage the lessons with the transcript, and write nothing live")
	flags.BoolVar(&request.DryRun, "dry-run", false, "write nothing at all; with a model, show what would be sent and its cost")
	flags.Var(format, "format", "how to write the report")
	flags.BoolVar(&asJSON, "json", false, "the same as --format json")
	flags.Var(failOn, "fail-on", "the mildest severity that makes the exit code 1")
	// SEPTET_SERVER does not count here: nobody's conversations leave their machine for a variable set for reviews.
	flags.String("server", "", "send the conversations to the team's server at this `URL`, with the token in SEPTET_TOKEN")
	for _, local := range []string{"db", "stage", "full", "top", "fail-on", "model", "model-command", "packet", "answers"} {
		cmd.MarkFlagsMutuallyExclusive("server", local)
	}
	cmd.MarkFlagsMutuallyExclusive("json", "format")
	cmd.MarkFlagsMutuallyExclusive("scope", "family")
	return cmd
}

func runScan(cmd *cobra.Command, proj *project.Project, request lessons.ScanRequest, reading *readerFlags) error {
	format, options, stderr := flagValue(cmd, "format"), layout(cmd), cmd.ErrOrStderr()
	stream := report.ScanStream(cmd.OutOrStdout(), format, options)
	onlyPackets := reading.isOnlyOutput(request.DryRun)
	if !onlyPackets {
		request.Found = stream.Found
	}
	if cmd.Flag("server").Changed {
		return sendLogs(cmd, proj, request)
	}
	erase := showProgress(&request.Request, stream.Found != nil)
	outcome, err := lessons.Scan(cmd.Context(), proj, request)
	erase()
	if err != nil {
		return err
	}
	report.LogFaults(stderr, outcome.Coverage, options)
	if format != "text" || onlyPackets {
		report.LogGaps(stderr, outcome.Coverage, outcome.Unchecked, options)
	}
	if err := reading.deliver(cmd, proj, outcome.Outbox, request.DryRun); err != nil {
		return err
	}
	if onlyPackets {
		return exitForScan(outcome, rules.Off)
	}
	if err := cmp.Or(stream.End(outcome), outcome.NotLearned); err != nil {
		return err
	}
	// What the format has no place for goes to standard error, where a failed write cannot be reported.
	if outcome.Learned != nil && format != "text" {
		_ = report.Done(stderr, outcome.Learned, options)
	}
	if outcome.Reading != nil && (format == "jsonl" || format == "csv") {
		_ = report.Reading(stderr, outcome.Reading.Reading, options)
	}
	return exitForScan(outcome, rules.Severity(flagValue(cmd, "fail-on")))
}

// showProgress says how much of the logs has been read, unless findings are being written to the same terminal.
func showProgress(request *conversations.Request, streaming bool) (erase func()) {
	progress := newProgressLine()
	if streaming && isTerminal(os.Stdout) {
		return progress.erase
	}
	request.Progress = func(done, total int64) {
		line := "reading: " + text.Number(float64(done/1e6)) + " MB"
		if total >= done && total > 0 {
			line += fmt.Sprintf(" (%d%%)", 100*done/total)
		}
		progress.show(line)
	}
	return progress.erase
}

func exitForScan(outcome *lessons.ScanResult, failOn rules.Severity) error {
	switch {
	case failOn.Rank() > 0 && outcome.Gravest().Rank() >= failOn.Rank():
		return exitFindings
	case outcome.Coverage.Unread > 0, failOn.Rank() > 0 && outcome.Coverage.Unreadable > 0,
		outcome.Reading != nil && outcome.Reading.Failed > 0:
		return exitIncomplete
	}
	return nil
}
