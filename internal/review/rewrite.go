package review

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review/fact"
)

// This file holds what the commands that edit the reviewed files have in common: the journal, the diff and the way back.

// Rewrite is what a command did to the user's files.
type Rewrite struct {
	// Diffs are masked.
	Diffs []fact.File
	Notes []string
	// Summary says what was done, or in a dry run what would be.
	Summary string
	// CanUndo means that something was written which Undo takes back.
	CanUndo bool
}

// rewriting gathers edits to the files under a root. It must be closed.
type rewriting struct {
	*store.Edit
	isDry bool
}

var journalScope = store.Scope{ID: "review"}

func beginRewrite(ctx context.Context, proj *project.Project, root string, isDry bool) (*rewriting, error) {
	here, err := proj.OpenAt(ctx, root)
	if err != nil {
		return nil, err
	}
	defer here.Close()
	home := proj.StateDir()
	if here.Repo != nil {
		home = filepath.Join(here.Repo.Dir, "septet")
	}
	w := store.ForFiles(root, filepath.Join(home, "edits", finding.Fingerprint(root)), proj.Now)
	if isDry {
		return &rewriting{Edit: w.Look(), isDry: true}, nil
	}
	edit, err := w.Begin(ctx, journalScope)
	return &rewriting{Edit: edit}, err
}

// finish writes the edits, and returns their diffs.
func (w *rewriting) finish(entry store.Entry, summary string) (*Rewrite, error) {
	done := &Rewrite{Notes: w.Notes, Summary: summary}
	changes := w.Changes()
	if _, err := w.Commit(journalScope, entry, summary); err != nil {
		return nil, err
	}
	shown := func(file string, raw []byte) string {
		masked, _ := secret.MaskFile(file, text.DecodeSource(raw))
		return masked
	}
	for _, c := range changes {
		name := secret.Mask(c.Path)
		if !w.isDry && !bytes.Equal(w.Bytes(w.Abs(c)), c.After) {
			done.Notes = append(done.Notes, name+" changed just now, and was left as it is")
			continue
		}
		diff := udiff.Unified("a/"+name, "b/"+name, shown(c.Path, c.Before), shown(c.Path, c.After))
		done.Diffs = append(done.Diffs, fact.File{Path: name, Action: fact.Changed, Diff: diff})
	}
	done.CanUndo = !w.isDry && len(done.Diffs) > 0 && entry.Undoes == 0
	return done, nil
}

// Undo takes back the last Fix or Baseline in the files that a request names. Later edits to other lines are kept.
func Undo(ctx context.Context, proj *project.Project, r Request, isDry bool) (*Rewrite, error) {
	r.All = r.All || r.Base == "" && !r.Staged && !slices.ContainsFunc(r.Args, func(arg string) bool { return !project.Exists(arg) })
	t, err := openTarget(ctx, proj, r)
	if err != nil {
		return nil, err
	}
	t.Close()
	w, err := beginRewrite(ctx, proj, t.Root, isDry)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	standing := slices.DeleteFunc(w.History(journalScope), func(entry store.Entry) bool { return entry.Undone || entry.Undoes != 0 })
	if len(standing) == 0 {
		return nil, problem.New("there is nothing to undo here", "--undo takes back what --fix or --baseline wrote")
	}
	op, err := w.Load(journalScope, standing[len(standing)-1])
	if err != nil {
		return nil, err
	}
	for _, c := range op.Changes {
		if err := w.reverse(c); err != nil {
			return nil, err
		}
	}
	return w.finish(store.Entry{Kind: "undo", Undoes: op.Number}, "undone: "+op.Summary)
}

func (w *rewriting) reverse(c *store.Change) error {
	path := w.Abs(c)
	switch now := w.Bytes(path); {
	case now == nil, bytes.Equal(now, c.Before): // nothing of it is left
		return nil
	case bytes.Equal(now, c.After) && c.Before == nil:
		w.Remove(path)
		return nil
	}
	before, after := c.Texts()
	edits, canMerge := udiff.Merge(udiff.Lines(after, before), udiff.Lines(after, w.Read(path)))
	reversed, err := udiff.Apply(after, edits)
	if !canMerge || err != nil {
		return problem.InFile(secret.Mask(c.Path), "the lines that were written have been edited since, so nothing was undone",
			"take those edits back first, or correct the file by hand")
	}
	w.Write(path, reversed)
	return nil
}
