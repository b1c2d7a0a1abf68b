package lessons

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/evals"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/lookup"
	"github.com/septet/septet/internal/lessons/staging"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/review/fact"
)

// InScope says where a command on lessons works.
type InScope struct {
	Scope string
	// Start means that the scope is a conversation's, and need not have a folder yet.
	Start  bool
	DryRun bool
	// Preview is a dry run that also gives every diff, and the files that it saw.
	Preview bool
	// Seen, from a preview, makes the command fail if one of those files has changed since.
	Seen Seen
}

// withoutRepairs is for a command whose output has no place to report a repair, and which so leaves repairs to the next.
func (in InScope) withoutRepairs() InScope { return InScope{Scope: in.Scope, DryRun: true} }

// Outcome is what a command on lessons did, or with DryRun would do. Its text has secrets masked.
type Outcome struct {
	Scope  string `json:"scope"`
	DryRun bool   `json:"dry_run,omitempty"`
	// Notes say what an earlier run had left for this one.
	Notes []string    `json:"notes,omitempty"`
	Acts  []Act       `json:"acts"`
	Diffs []fact.File `json:"diffs,omitempty"`
	// Review is given if the reviewers had something to say.
	Review *review.Result `json:"review,omitempty"`
	// Unfinished means that something was stopped, or is left for a person.
	Unfinished bool `json:"unfinished,omitempty"`
	// Operation is its number for undo, if it changed anything.
	Operation int    `json:"operation,omitempty"`
	Next      string `json:"next,omitempty"`
	// Offers are commands that save an eval from the turn of a staged lesson.
	Offers []string `json:"eval_offers,omitempty"`
	// Evals is given if a model has tried the lessons on their evals.
	Evals *evals.Report `json:"evals,omitempty"`
	// Seen is given by a preview.
	Seen Seen `json:"-"`

	promoted evals.LessonChange
}

// Act is one thing that happened to a lesson or a file.
type Act struct {
	Action string `json:"action"`
	// Item is its index for --items.
	Item    *int               `json:"item,omitempty"`
	Lesson  string             `json:"lesson,omitempty"`
	File    string             `json:"file,omitempty"`
	Detail  string             `json:"detail,omitempty"`
	Matches []lessonfile.Match `json:"matches,omitempty"`
	// Replaces has the FILE:LINE of each line that a lesson in conflict may replace.
	Replaces []string `json:"-"`
	// NeedsForce means that replacing those, or else the merge itself, would change a protected file.
	NeedsForce bool `json:"-"`
}

// scopeEdit is one command at work in one scope: the files as it will leave them, and its account of what it did.
type scopeEdit struct {
	*store.ScopeFiles
	proj *project.Project
	done *Outcome
	// undoes is the number of the operation that this one reverses in full, or 0.
	undoes int

	staging    *staging.Area
	comparer   *lookup.Comparer
	locator    *lookup.Locator
	provenance lookup.Provenance
}

// ownLogs returns the logs that the workspace keeps for this scope.
func (e *scopeEdit) ownLogs() []string { return logsOf(e.proj, e.Workspace, e.Scope.ID) }

// The ways to open a scope.
const (
	toRead  = false
	toWrite = true
)

// editScope runs a command on one scope.
func editScope(ctx context.Context, proj *project.Project, in InScope, writes bool, work func(*scopeEdit) error) (*Outcome, error) {
	w, _, err := findWorkspace(ctx, proj)
	switch {
	case err != nil:
		return nil, err
	case w == nil:
		return nil, problem.New(
			"there are no lessons here",
			"septet init starts them; for CareSupport, run this in its repository or set CARESUPPORT_ROOT",
		)
	case in.Scope == "" && w.NeedsScope:
		return nil, problem.New("say whose lessons are meant", "add --family ID, or --scope global")
	}
	return editScopeIn(ctx, proj, w, in, writes, work)
}

// editScopeIn is editScope for a workspace that is open already.
func editScopeIn(
	ctx context.Context, proj *project.Project, w *store.Workspace, in InScope, writes bool, work func(*scopeEdit) error,
) (*Outcome, error) {
	scope, err := w.Scope(cmp.Or(in.Scope, store.Global))
	if in.Start {
		scope = w.Start(in.Scope)
	} else if err != nil {
		return nil, err
	}
	in.DryRun = in.DryRun || in.Preview
	files := w.Look().In(scope)
	// Even a command that only reads first finishes what was cut off, where it may.
	if !in.DryRun && (writes || w.HasHistory()) {
		switch edit, err := w.Begin(ctx, scope); {
		case err == nil && writes:
			files.Edit, files.Remarks = edit, edit.Notes
			defer edit.Close()
		case err == nil:
			edit.Close() // reading logs can take minutes, and the agent must not wait
			files.Remarks = edit.Notes
		case writes:
			return nil, err
		}
	}
	area := staging.In(files)
	e := &scopeEdit{
		ScopeFiles: files, proj: proj, done: &Outcome{Scope: scope.ID, DryRun: in.DryRun, Acts: []Act{}},
		staging: area, comparer: lookup.NewComparer(files), locator: &lookup.Locator{Area: area}, provenance: lookup.Provenance{Area: area},
	}
	if err := e.refuseIfChanged(in.Seen); err != nil {
		return nil, err
	}
	if err := work(e); e.Err() != nil || err != nil {
		return nil, cmp.Or(e.Err(), err)
	}
	e.done.Notes = e.Remarks
	if in.Preview {
		e.done.Seen = e.Seen()
		if len(e.done.Diffs) == 0 && !e.done.Unfinished {
			e.showChanges()
		}
	}
	return e.done, nil
}

// act notes something that was done.
func (e *scopeEdit) act(a Act) {
	a.Lesson, a.Detail = secret.Mask(a.Lesson), secret.Mask(a.Detail)
	if filepath.IsAbs(a.File) {
		a.File = e.Show(a.File)
	}
	for i := range a.Matches {
		a.Matches[i].Text = secret.Mask(a.Matches[i].Text)
		a.Matches[i].Under = secret.Mask(a.Matches[i].Under)
	}
	e.done.Acts = append(e.done.Acts, a)
}

// advise adds to what a person should do next, once.
func (e *scopeEdit) advise(next string) {
	if !strings.Contains(e.done.Next, next) {
		e.done.Next = strings.TrimPrefix(e.done.Next+"; "+next, "; ")
	}
}

// commit writes the changes that were gathered, as an operation of some kind, unless this is a dry run.
func (e *scopeEdit) commit(kind, summary string) error {
	if e.done.DryRun {
		return nil
	}
	op, err := e.Commit(e.Scope, store.Entry{Kind: kind, Undoes: e.undoes}, text.Clip(secret.Mask(summary), 100))
	if op != nil {
		e.done.Operation = op.Number
	}
	return err
}

// showChanges adds the diff of each live file that will change.
func (e *scopeEdit) showChanges() {
	for _, c := range e.Changes() {
		if path := e.Abs(c); e.IsLive(path) {
			before, after := c.Texts()
			e.addDiff(e.Show(path), "live", "after", before, after)
		}
	}
}

func (e *scopeEdit) addDiff(name, from, to, before, after string) {
	plain := func(content string) string {
		decoded, _ := text.Decode([]byte(content)) // binary data has no lines to show
		return secret.Mask(decoded)
	}
	if diff := udiff.Unified(from+"/"+name, to+"/"+name, plain(before), plain(after)); diff != "" {
		e.done.Diffs = append(e.done.Diffs, fact.File{Path: name, Action: fact.Changed, Diff: diff})
	}
}

// remains says that a lesson is still live, and where.
func (e *scopeEdit) remains(item *int, words string, seen *lookup.Location) {
	a := Act{Action: "remains", Item: item, Lesson: words, File: e.locator.Describe(seen)}
	if seen.Text != words {
		a.Detail = "it now reads: " + seen.Text
	}
	e.act(a)
	e.done.Unfinished = true
}

// stop marks the command as unfinished, and leaves in its outcome only what a person has to deal with.
func (e *scopeEdit) stop(next string) {
	e.done.Acts = slices.DeleteFunc(e.done.Acts, func(a Act) bool { return a.Action != "conflict" && a.Action != staging.ToReword })
	e.done.Unfinished, e.done.Next = true, "nothing was written; "+next
}

func andMore(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" (and %d more)", n)
}
