package app

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/transcript"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
)

// ScanRequest says which conversations to review.
type ScanRequest struct {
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
	// In a workspace, lessons are written unless they are to be staged, or this is a dry run.
	Stage, DryRun bool
	// Reader gets the first Read of the ranking, and Sample others.
	Reader       Reader
	Read, Sample int
	// Found is given each finding, in the order of the input. Progress is given bytes. Either may be nil.
	Found    func(rules.Finding) error
	Progress func(done, total int64)
}

// Scan is the outcome of reviewing conversations.
type Scan struct {
	rules.Digest
	Since    time.Time   `json:"since,omitzero"`
	Until    time.Time   `json:"until,omitzero"`
	Scope    string      `json:"scope,omitempty"`
	Coverage LogCoverage `json:"coverage"`
	// Filtered counts the conversations outside the scope or the window.
	Filtered int `json:"filtered"`
	// Learned is what became of the lessons, in a workspace.
	Learned *Done `json:"learned,omitempty"`
	// Reading is what a reader made of it, and Outbox what one would be asked.
	Reading *LogReading `json:"reading,omitempty"`
	Outbox  *Outbox     `json:"-"`
	// NotLearned is why they could not be written. The rest of the scan stands.
	NotLearned error `json:"-"`
	// MessagingOff means that chat was read without the rules for messaging.
	MessagingOff bool `json:"-"`
}

// Gravest returns the highest severity that a rule or a reader found.
func (s *Scan) Gravest() rules.Severity {
	gravest := rules.Off
	if len(s.Rules) > 0 {
		gravest = s.Rules[0].Severity
	}
	for i := 0; s.Reading != nil && i < len(s.Reading.Themes); i++ {
		if severity := s.Reading.Themes[i].Severity; severity.Rank() > gravest.Rank() {
			gravest = severity
		}
	}
	return gravest
}

// RunScan applies the mechanical tier, and then has a reader read if one is asked for.
func RunScan(ctx context.Context, proj *project.Project, r ScanRequest) (*Scan, error) {
	now := proj.Now().UTC()
	w, c, err := workspaceHere(ctx, proj)
	if err != nil {
		return nil, err
	}
	reader, err := r.Reader.open()
	if err != nil {
		return nil, err
	}
	announce, shown := r.Found, r.Top
	learner, err := learnerFor(w, &r)
	if err != nil {
		return nil, err
	}
	inWorkspace, err := r.findLogs(proj, w)
	if err != nil {
		return nil, err
	}
	options := rules.Options{Scope: r.Scope, Channel: message.Channel(r.Channel), Transcripts: r.Full || r.Stage, Wanted: r.Conversation, Now: now}
	if reader != nil {
		if options.Drawn = r.Read + r.Sample; r.Top > 0 {
			r.Top = max(r.Top, r.Read)
		}
	}
	if options.Since, options.Until, err = proj.Window(r.Since, r.Until); err != nil {
		return nil, err
	}
	scanner, err := rules.New(c, options)
	if err != nil {
		return nil, err
	}
	source := transcript.Source{Paths: r.Paths, Stdin: r.Stdin, Dates: r.dates(c), Progress: r.Progress}
	source.Dates.Differ = func(a, b time.Time) bool { return options.InWindow(a) != options.InWindow(b) }
	if learner != nil {
		learner.addChecks(scanner)
		r.Found = learner.noting(r.Found)
	}
	hasFolder := learner != nil && learner.in.Scope != "" && !learner.in.Start
	if inWorkspace && hasFolder {
		source.Family = r.Scope
	}
	outcome, scopes, err := r.read(ctx, source, scanner)
	switch {
	case err != nil:
		return nil, secret.MaskError(err)
	case r.Scope != "" && !scopes[r.Scope] && (!hasFolder || !w.CareSupport): // a family may have been silent
		return nil, unknownScope(r.Scope, scopes)
	case r.Conversation != "" && outcome.Totals.Conversations+outcome.Coverage.Unread == 0:
		return nil, &text.Error{Cause: fmt.Sprintf("no conversation here has the id %q", r.Conversation), Hint: "septet scan --top 0 --json lists the ids"}
	}
	if reader != nil {
		reader.prices = c.Prices
		if err := r.consult(ctx, proj, reader, w, outcome, announce); err != nil {
			return nil, err
		}
		outcome.Conversations = outcome.Conversations[:min(len(outcome.Conversations), cmp.Or(shown, len(outcome.Conversations)))]
	}
	if learner != nil {
		outcome.Learned, outcome.NotLearned = learner.learn(ctx, proj, outcome, r.Since)
		if outcome.Reading != nil && outcome.NotLearned == nil && !r.DryRun {
			outcome.NotLearned = stageReading(ctx, proj, w, outcome.Reading)
		}
	}
	if !r.Full { // they were only for staging
		outcome.Exchanges = nil
		for i := range outcome.Conversations {
			outcome.Conversations[i].Transcript = nil
		}
	}
	return outcome, nil
}

func (r ScanRequest) dates(c *config.Config) transcript.Dates {
	return transcript.Dates{Order: cmp.Or(transcript.DateOrder(r.DateOrder), datesOf(c).Order)}
}

// read also returns the scopes that it met, if one was asked for.
func (r ScanRequest) read(ctx context.Context, source transcript.Source, scanner *rules.Scanner) (*Scan, text.Set, error) {
	outcome, tally, scopes := &Scan{Since: scanner.Since, Until: scanner.Until, Scope: r.Scope}, scanner.Tally(r.Top), text.Set{}
	var coverage transcript.Coverage
	var err error
	if len(source.Paths) > 0 { // a new workspace has no logs yet
		coverage, err = transcript.Read(ctx, source, func(batch transcript.Batch) judged { return judge(scanner, batch) }, func(j judged) error {
			if outcome.Filtered += j.filtered; len(scopes) < maxScopes || j.scopes[r.Scope] {
				maps.Copy(scopes, j.scopes)
			}
			for _, unread := range j.unread {
				outcome.Coverage.addGap(unread)
			}
			return j.addTo(tally, r.Found)
		})
	}
	outcome.Digest, outcome.Coverage = tally.Digest(), outcome.Coverage.with(coverage)
	outcome.MessagingOff = outcome.Channels[message.Chat] > 0 && scanner.IsForMessagingOnly()
	return outcome, scopes, err
}

// scannerHere takes the configuration of the project that the command is run in.
func scannerHere(ctx context.Context, proj *project.Project, options rules.Options) (*rules.Scanner, error) {
	w, c, err := workspaceHere(ctx, proj)
	if err != nil {
		return nil, err
	}
	scanner, err := rules.New(c, options)
	if err == nil && w != nil {
		(&learner{Workspace: w}).addChecks(scanner)
	}
	return scanner, err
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
	announce := func(findings []rules.Finding) error {
		for i := 0; found != nil && i < len(findings); i++ {
			if err := found(findings[i]); err != nil {
				return err
			}
		}
		return nil
	}
	for _, result := range j.results {
		tally.Add(result)
		if err := announce(result.Findings); err != nil {
			return err
		}
	}
	for _, f := range j.signals {
		tally.AddFinding(f)
	}
	return announce(j.signals)
}

func unknownScope(scope string, seen text.Set) error {
	hint := "these logs name no scope, so leave the flag out"
	if names := slices.Sorted(maps.Keys(seen)); len(names) > 0 {
		hint = cmp.Or(text.Suggest(scope, names), "they have "+strings.Join(names[:min(len(names), 5)], ", "))
	}
	return &text.Error{Cause: fmt.Sprintf("nothing in these logs has the scope %q", scope), Hint: rules.Mask(hint)}
}
