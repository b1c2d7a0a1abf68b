package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/reader"
	"github.com/septet/septet/internal/reader/packet"
	"github.com/septet/septet/internal/ui/report"
)

// readerFlags are those of every command that a model or a person can read for.
type readerFlags struct {
	reader.Options
	packetFile, answersFile string
}

func addModelFlags(cmd *cobra.Command) *readerFlags {
	f := &readerFlags{}
	flags := cmd.Flags()
	flags.StringVar(&f.Model, "model", "", "have this `model` read too: anthropic/NAME, openai/NAME or command")
	flags.StringVar(&f.Command, "model-command", "", "have this `command` read; it gets each prompt on standard input")
	flags.StringVar(&f.BaseURL, "model-url", "", "reach the model at this `URL`")
	flags.IntVar(&f.Concurrency, "model-calls", 0, "make at most this `many` calls at once")
	flags.IntVar(&f.AnswerTokens, "answer-tokens", reader.DefaultAnswerTokens, "allow one answer this `many` tokens, reasoning included")
	flags.StringVar(&f.Effort, "effort", reader.DefaultEffort, "have the model reason at this `level`, such as low, medium or high")
	flags.IntVar(&f.Budget.Tokens, "budget-tokens", reader.DefaultBudget.Tokens, "spend at most this `many` tokens on the model")
	flags.Float64Var(&f.Budget.Cents, "budget-cents", reader.DefaultBudget.Cents,
		"spend at most this `many` US cents, where the price is known")
	flags.DurationVar(&f.Budget.Time, "budget-time", reader.DefaultBudget.Time, "wait at most this `long` for the model")
	flags.IntVar(&f.Size, "packet-size", packet.DefaultSize, "split what is read into parts of about this many `tokens`")
	return f
}

func addReaderFlags(cmd *cobra.Command) *readerFlags {
	f := addModelFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.packetFile, "packet", "", "write what a reader needs to this `file`, or - for standard output")
	flags.StringVar(&f.answersFile, "answers", "", "take the answers to a packet from this `file`, or - for standard input")
	if cmd.Name() != "review" { // there, both together write the second look at the answers
		cmd.MarkFlagsMutuallyExclusive("packet", "answers")
	}
	return f
}

func (f *readerFlags) hasModel() bool { return f.Model != "" || f.Command != "" }

func (f *readerFlags) isAsked() bool { return f.hasModel() || f.packetFile+f.answersFile != "" }

// reader returns the reader's options, with any answers read from their file. In a dry run no model is called.
func (f *readerFlags) reader(cmd *cobra.Command, dryRun bool) (r reader.Options, err error) {
	r = f.Options
	r.Prepare = f.packetFile != "" || dryRun && f.hasModel()
	if isTerminal(os.Stderr) {
		r.Progress = showReading
	}
	r.IsByHand = f.packetFile+f.answersFile != ""
	r.Files = slices.Concat(fileBehind(f.packetFile, os.Stdout), fileBehind(f.answersFile, os.Stdin))
	if f.answersFile == "" {
		return r, nil
	}
	reply := cmd.InOrStdin()
	name := "standard input"
	if f.answersFile != "-" {
		file, err := os.Open(f.answersFile)
		if err != nil {
			return r, problem.InFile(
				f.answersFile,
				"the answers cannot be opened",
				"check the name; --packet writes the form to fill in")

		}
		defer file.Close()
		reply, name = file, f.answersFile
	}
	r.Answers, err = reader.ReadAnswers(name, reply)
	return r, err
}

// fileBehind returns the file that a flag names, if it exists. For "-", that is the one behind the stream.
func fileBehind(name string, stream *os.File) []os.FileInfo {
	info, err := os.Stat(name)
	if name == "-" {
		info, err = stream.Stat()
	}
	if err != nil {
		return nil
	}
	return []os.FileInfo{info}
}

// showReading keeps one line up to date on a terminal, and erases it at the end.
func showReading(p reader.Progress) {
	fmt.Fprint(os.Stderr, eraseLine)
	if p.Done < p.Packets {
		fmt.Fprint(os.Stderr, report.ReadingProgress(p))
	}
}

// isOnlyOutput reports whether packets are shown in place of the report.
func (f *readerFlags) isOnlyOutput(dryRun bool) bool {
	return f.packetFile == "-" || dryRun && (f.hasModel() || f.packetFile != "")
}

// deliver saves or shows packets that were not sent.
func (f *readerFlags) deliver(cmd *cobra.Command, proj *project.Project, outbox *reader.Outbox, dryRun bool) error {
	switch {
	case outbox == nil:
		return nil
	case !f.isOnlyOutput(dryRun):
		if err := outbox.Save(proj, f.packetFile); err != nil {
			return err
		}
		saved := f.packetFile + ", with " + text.Count(len(outbox.Packets), "packet")
		return report.Created(cmd.ErrOrStderr(), []string{saved},
			"have it answered, then run the same command with --answers FILE in place of --packet")
	case dryRun:
		return emit(cmd, outbox, report.Estimate)
	}
	return emit(cmd, outbox, report.Packets)
}
