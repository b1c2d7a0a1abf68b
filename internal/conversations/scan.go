package conversations

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/transcript"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
)

// Request says which conversations to review.
type Request struct {
	Paths []string
	Stdin io.Reader
	// Piped means that standard input is no terminal.
	Piped        bool
	Since, Until string
	Scope        string
	// Conversation is the id of the only one to review.
	Conversation string
	Channel      string
	// DateOrder, if set, stands in for the configuration's.
	DateOrder string
	Top       int
	Full      bool
	// Found is given each finding, in the order of the input. Progress is given bytes. Either may be nil.
	Found    func(rules.Finding) error
	Progress func(done, total int64)
}

// Result is the outcome of reviewing conversations.
type Result struct {
	rules.Digest
	Since    time.Time `json:"since,omitzero"`
	Until    time.Time `json:"until,omitzero"`
	Scope    string    `json:"scope,omitempty"`
	Coverage Coverage  `json:"coverage"`
	// Filtered counts the conversations outside the scope or the window.
	Filtered int `json:"filtered"`
	// MessagingOff means that chat was read without the rules for messaging.
	MessagingOff bool `json:"-"`
}

// Setup is what the project adds to a request.
type Setup struct {
	Config *config.Config
	// AddChecks, if set, gives the scanner more rules.
	AddChecks func(*rules.Scanner)
	// ProjectTools, if set, returns the project's own tools.
	ProjectTools func() []message.ToolDefinition
	// Family, if set, is the only one whose routing is read.
	Family string
	// MayBeSilent means that the scope is known to exist, so that it need not be in the logs.
	MayBeSilent bool
	// Drawn is how many conversations to keep for a reader.
	Drawn int
}

// Scan applies the rules to the request's logs. It writes nothing.
func Scan(ctx context.Context, proj *project.Project, r Request, setup Setup) (*Result, error) {
	scanner, source, err := r.prepare(proj, setup, false)
	if err != nil {
		return nil, err
	}
	result, scopes, err := r.read(ctx, source, scanner)
	switch {
	case err != nil:
		return nil, secret.MaskError(err)
	case r.Scope != "" && !scopes[r.Scope] && !setup.MayBeSilent:
		return nil, unknownScope(r.Scope, scopes)
	case r.Conversation != "" && result.Totals.Conversations+result.Coverage.Unread == 0:
		return nil, problem.New(
			fmt.Sprintf("no conversation here has the id %q", r.Conversation),
			"septet scan --top 0 --json lists the ids")

	}
	return result, nil
}

// prepare returns the rules for a request, and what to apply them to.
func (r Request) prepare(proj *project.Project, setup Setup, countsChances bool) (*rules.Scanner, transcript.Source, error) {
	source := r.Source(setup.Config)
	since, until, err := proj.Window(r.Since, r.Until)
	if err != nil {
		return nil, source, err
	}
	options := rules.Options{
		Scope: r.Scope, Channel: message.Channel(r.Channel), Transcripts: r.Full, Wanted: r.Conversation, Chances: countsChances,
		Drawn: setup.Drawn, Since: since, Until: until, Now: proj.Now().UTC(), ProjectTools: setup.ProjectTools,
	}
	scanner, err := rules.New(setup.Config, options)
	if err == nil && setup.AddChecks != nil {
		setup.AddChecks(scanner)
	}
	source.Family = setup.Family
	source.Dates.Differ = func(a, b time.Time) bool { return options.InWindow(a) != options.InWindow(b) }
	return scanner, source, err
}

// Source says what to read. The request's order of dates outranks the configuration's.
func (r Request) Source(c *config.Config) transcript.Source {
	source := SourceOf(c, r.Paths...)
	source.Dates.Order = cmp.Or(transcript.DateOrder(r.DateOrder), source.Dates.Order)
	source.Stdin, source.Progress = r.Stdin, r.Progress
	return source
}

// read also returns the scopes that it met, if one was asked for.
func (r Request) read(ctx context.Context, source transcript.Source, scanner *rules.Scanner) (*Result, text.Set, error) {
	outcome := &Result{Since: scanner.Since, Until: scanner.Until, Scope: r.Scope}
	tally := scanner.Tally(r.Top)
	scopes := text.Set{}
	var coverage transcript.Coverage
	var err error
	if len(source.Paths) > 0 { // a new workspace has no logs yet
		judgeBatch := func(batch transcript.Batch) judged { return judge(scanner, batch) }
		coverage, err = transcript.Read(ctx, source, judgeBatch, func(j judged) error {
			outcome.Filtered += j.filtered
			if len(scopes) < maxScopes || j.scopes[r.Scope] {
				maps.Copy(scopes, j.scopes)
			}
			for _, unread := range j.unread {
				outcome.Coverage.addGap(unread)
			}
			return j.addTo(tally, r.Found)
		})
	}
	outcome.Digest, outcome.Coverage = tally.Digest(), outcome.Coverage.With(coverage)
	outcome.MessagingOff = outcome.Channels[message.Chat] > 0 && scanner.IsForMessagingOnly()
	return outcome, scopes, err
}

// judged is what came of one batch.
type judged struct {
	results  []*rules.Result
	unread   []rules.Summary
	signals  []rules.Finding
	filtered int
	scopes   text.Set
}

// maxScopes bounds the names that are kept to suggest from.
const maxScopes = 1000

func judge(scanner *rules.Scanner, batch transcript.Batch) judged {
	j := judged{scopes: text.Set{}}
	note := func(scope string) {
		if scanner.Scope != "" && scope != "" && !j.scopes[scope] {
			j.scopes[strings.Clone(scope)] = true
		}
	}
	for _, c := range batch.Conversations {
		note(c.Scope)
		if result := scanner.Judge(c); result != nil && result.Summary.Unread != "" {
			j.unread = append(j.unread, result.Summary)
		} else if result != nil {
			j.results = append(j.results, result)
		} else if slices.ContainsFunc(c.Messages, func(m message.Message) bool { return !m.Replayed }) {
			j.filtered++
		}
	}
	for _, signal := range batch.Signals {
		note(signal.Scope)
		if f, ok := scanner.JudgeSignal(signal); ok {
			j.signals = append(j.signals, f)
		}
	}
	return j
}

func (j judged) addTo(tally *rules.Tally, found func(rules.Finding) error) error {
	for _, result := range j.results {
		tally.Add(result)
		if err := Announce(result.Findings, found); err != nil {
			return err
		}
	}
	for _, f := range j.signals {
		tally.AddFinding(f)
	}
	return Announce(j.signals, found)
}

// Announce gives each finding to found, which may be nil.
func Announce(findings []rules.Finding, found func(rules.Finding) error) error {
	if found == nil {
		return nil
	}
	for _, f := range findings {
		if err := found(f); err != nil {
			return err
		}
	}
	return nil
}

func unknownScope(scope string, seen text.Set) error {
	hint := "these logs name no scope, so leave the flag out"
	if names := slices.Sorted(maps.Keys(seen)); len(names) > 0 {
		hint = cmp.Or(text.Suggest(scope, names), "they have "+strings.Join(names[:min(len(names), 5)], ", "))
	}
	return problem.New(fmt.Sprintf("nothing in these logs has the scope %q", scope), rules.Mask(hint))
}

// UseStdin makes standard input the request's log. If nothing is there, the error suggests a folder of sessions under home.
func (r *Request) UseStdin(home string) error {
	hint := "name a file or folder, as in septet scan " + likelyLogs(home)
	if !r.Piped {
		return problem.New("no logs were named, and this is no CareSupport workspace", hint)
	}
	// A job with nothing on its input must not look like a clean scan.
	input := bufio.NewReader(r.Stdin)
	if _, err := input.Peek(1); errors.Is(err, io.EOF) {
		return problem.New("no logs were named, and standard input is empty", hint)
	}
	r.Paths, r.Stdin = []string{"-"}, input
	return nil
}

// likelyLogs points at a coding agent's sessions, if this machine has some.
func likelyLogs(home string) string {
	for _, folder := range []string{".claude/projects", ".codex/sessions"} {
		if project.Exists(filepath.Join(home, folder)) {
			return "~/" + folder
		}
	}
	return "logs/"
}

// SourceOf says how a team's logs are read, for work that depends on every time.
func SourceOf(c *config.Config, paths ...string) transcript.Source {
	dates := transcript.Dates{Order: transcript.DateOrder(c.Scan.DateOrder)}
	return transcript.Source{Paths: paths, Dates: dates, Mappings: c.Scan.Mappings}
}

// AnyDates reads logs for a purpose that no date changes.
func AnyDates(order transcript.DateOrder) transcript.Dates {
	return transcript.Dates{Order: order, Differ: func(_, _ time.Time) bool { return false }}
}
