// Package cli is the command line. Start at Main and Root; each command, or group of commands, has a file of its own.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/ui/report"
)

// exit is an error that only sets the exit code, for a command that has already printed its result.
type exit int

const (
	exitFindings   exit = 1
	exitError      exit = 2
	exitIncomplete exit = 3
)

func (e exit) Error() string { return fmt.Sprintf("exit %d", int(e)) }

// Main runs the program and returns its exit code.
func Main() int {
	tuneCollector(usualMemory, 250) // most runs are short, and keep what they allocate
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	args := os.Args[1:]
	if len(args) == 0 || args[0] != "serve" { // a server lets its requests finish first
		defer context.AfterFunc(ctx, exitSoon)()
	}
	err := work.Contain(func() error { return Root(args...).ExecuteContext(ctx) })
	if fault, ok := errors.AsType[*work.Panic](err); ok {
		err = problem.New(fault.Error(), "please report it, with the lines above")
		_, _ = os.Stderr.Write(fault.Stack) // there is nowhere else to report a failure
	}
	if ctx.Err() != nil && err != nil {
		err = errInterrupted
	}
	if code, ok := errors.AsType[exit](err); ok || err == nil {
		return int(code)
	}
	report.Error(os.Stderr, err)
	return int(exitError)
}

var errInterrupted = errors.New("interrupted")

// exitSoon gives a command a moment to stop by itself. A parser or a library may not look at the
// context, and every write to a user's file is atomic, so none is left half done.
func exitSoon() {
	time.Sleep(700 * time.Millisecond)
	report.Error(os.Stderr, errInterrupted)
	os.Exit(int(exitError))
}

// Root returns the tree of commands, from which the man pages and completions are also made.
// Given the arguments of a run that names a command, it builds only that one, to start sooner.
func Root(args ...string) *cobra.Command {
	root := &cobra.Command{
		Use:   "septet",
		Short: "Septet reviews AI agents at both ends: the changes that go in, and the conversations that come out.",
		Example: `  septet review          what this branch does to the agent
  septet review --all    the agent as it stands
  septet scan logs/      what it does wrong in conversations`,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return problem.New(err.Error(), cmd.CommandPath()+" --help lists the flags")
	})
	flags := root.PersistentFlags()
	flags.Var(oneOf("auto", "always", "never"), "color", "when to use colour; auto honours NO_COLOR")
	flags.BoolP("verbose", "v", false, "list everything that is otherwise summed up")
	commands := map[string]func(*project.Project) *cobra.Command{
		"review": newReview, "backtest": newBacktest, "facts": newFacts, "explain": newExplain, "reviewers": newReviewers,
		"gate": newGate, "replay": newReplay, "metrics": newMetrics, "ledger": newLedger,
		"scan": newScan, "problems": newProblems, "staging": newStaging, "lessons": newLessons,
		"init": newInit, "serve": newServe, "team": newTeam, "mcp": newMCP, "version": newVersion,
		"evals": newEvals,
	}
	proj := project.Here()
	for name, command := range commands {
		if len(args) == 0 || commands[args[0]] == nil || args[0] == name {
			root.AddCommand(command(proj))
		}
	}
	completeChoices(root)
	return root
}

// group is a command that only holds others. Cobra alone would answer a mistyped one with help and success.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, RunE: func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return cmd.Help()
		}
		var names []string
		for _, command := range commands {
			names = append(names, command.Name())
		}
		return problem.New(fmt.Sprintf("%s has no command %q", cmd.CommandPath(), args[0]), text.Suggest(args[0], names))
	}}
	cmd.AddCommand(commands...)
	return cmd
}

// needs demands a first argument, and describes it in the error if it is missing.
func needs(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return problem.New(cmd.CommandPath()+" needs "+what, "usage: "+cmd.UseLine())
		}
		return nil
	}
}

// pipedWidth suits a CI log.
const pipedWidth = 120

// layout returns how to write text, from the flags and the terminal.
func layout(cmd *cobra.Command) report.Options {
	options := report.Options{Width: pipedWidth, Verbose: flagValue(cmd, "verbose") == "true"}
	columns, _, err := term.GetSize(int(os.Stdout.Fd()))
	if err == nil && columns > 0 {
		options.Width = columns
	}
	showsColor := err == nil && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	when := flagValue(cmd, "color")
	options.Color = when == "always" || when == "auto" && showsColor
	return options
}

func flagValue(cmd *cobra.Command, name string) string { return cmd.Flag(name).Value.String() }

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func isPiped(f *os.File) bool {
	info, err := f.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice == 0
}

// emit writes a result in the format that was asked for.
func emit[T any](cmd *cobra.Command, result T, asText func(io.Writer, T, report.Options) error) error {
	if flagValue(cmd, "format") == "json" {
		return report.JSON(cmd.OutOrStdout(), result)
	}
	return asText(cmd.OutOrStdout(), result, layout(cmd))
}

// withLedger gives a command --db and --format.
func withLedger(cmd *cobra.Command, proj *project.Project) *cobra.Command {
	addDB(cmd, proj)
	addFormat(cmd)
	return cmd
}

func addFormat(cmd *cobra.Command) {
	cmd.Flags().Var(oneOf("text", "json"), "format", "how to write the result")
}

func addDB(cmd *cobra.Command, proj *project.Project) {
	cmd.Flags().StringVar(&proj.DB, "db", "", "keep the ledger in this file or at this postgres:// `URL`; also SEPTET_DB")
}

// choice is a flag with a fixed set of values.
type choice struct {
	value   string
	allowed []string
}

// oneOf takes the first value as the default.
func oneOf(allowed ...string) *choice { return &choice{allowed[0], allowed} }

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return errors.New("use one of " + strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}
