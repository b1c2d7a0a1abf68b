package review

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/review/change"
	"github.com/septet/septet/internal/review/fact"
)

// contentsText is beside a review's entry, unless it is an audit or an earlier Septet made it.
const contentsText = "contents"

// Contents is all that an approval covers, whether or not a reviewer judged it.
type Contents struct {
	// Files are those that differ. The ledger and a submission leave out the diffs that the change has.
	Files []change.Edit `json:"files"`
	// Commits are the first and the latest of TotalCommits, oldest first, without merges.
	Commits      []Commit `json:"commits,omitempty"`
	TotalCommits int      `json:"total_commits,omitempty"`
}

// Commit is one of a change's commits.
type Commit struct {
	ID      string   `json:"id"`
	Authors []string `json:"authors,omitempty"`
	Message string   `json:"message"`
}

const (
	maxCommits = 100
	maxMessage = 4000
)

func (t *Target) sides() (base, head change.Side) {
	return change.Side{Tree: t.Base, Stamps: t.BaseStamps}, change.Side{Tree: t.Head, Stamps: t.HeadStamps}
}

// contents returns nil for an audit, whose diff would be the whole repository. Origin must have returned.
func (a *assessment) contents(ctx context.Context) (*Contents, error) {
	t := a.target
	switch {
	case t.submitted != nil:
		return t.submitted.Contents, nil
	case t.audit:
		return nil, nil
	}
	base, head := t.sides()
	edits, err := change.Edits(ctx, base, head, t.Paths, a.change, a.judges.Config.Exclude)
	commits := t.from.Commits
	contents := &Contents{Files: append([]change.Edit{}, edits...), TotalCommits: len(commits)}
	if len(commits) > maxCommits {
		commits = slices.Concat(commits[:maxCommits/2], commits[len(commits)-maxCommits/2:])
	}
	for _, commit := range commits {
		message := secret.MaskAccounts(secret.Mask(commit.Message))
		if len(message) > maxMessage {
			message = strings.ToValidUTF8(message[:maxMessage], "") + "…"
		}
		contents.Commits = append(contents.Commits, Commit{ID: text.Head(commit.ID, 7), Authors: commit.Authors, Message: message})
	}
	return contents, err
}

// textsToKeep returns both sides of a file, for the ledger or a server. One that is not the agent's may be data about people.
func textsToKeep(c *fact.Change, name string) (was, now string) {
	was, now = c.BaseText[name], c.HeadText[name]
	wasRenamed := func(f fact.File) bool { return f.OldPath == name }
	if _, isRead := slices.BinarySearch(c.Coverage.Read, name); isRead || slices.ContainsFunc(c.Files, wasRenamed) {
		return was, now
	}
	return secret.MaskFileAccounts(name, was), secret.MaskFileAccounts(name, now)
}

// Contents returns every file of a recalled change, the agent's first, and its commits.
func (r *Recalled) Contents(ctx context.Context, l *ledger.Ledger) (*Contents, error) {
	var contents Contents
	if r.Event.Texts[contentsText] == "" {
		contents.Files = r.unrecordedFiles()
	} else if err := ReadText(ctx, l, r.Event, contentsText, &contents); err != nil && !errors.Is(err, ledger.ErrErased) {
		return nil, err
	}
	others := map[string]change.Edit{}
	for _, edit := range contents.Files {
		others[edit.Path] = edit
	}
	files := []change.Edit{}
	for _, file := range r.Files {
		files = append(files, change.Edit{File: file, Note: others[file.Path].Note})
		delete(others, file.Path)
	}
	for _, edit := range contents.Files {
		if _, isOther := others[edit.Path]; isOther {
			files = append(files, edit)
		}
	}
	contents.Files = files
	return &contents, nil
}

// unrecordedFiles stands in for the diffs that a review by an earlier Septet did not keep.
func (r *Recalled) unrecordedFiles() (edits []change.Edit) {
	if r.Audit {
		return nil
	}
	for _, skip := range r.Coverage.Skipped {
		file := fact.File{Path: skip.File, Action: fact.Changed}
		edits = append(edits, change.Edit{File: file, Hidden: "an earlier Septet kept no diff of it, and a new review will"})
	}
	return edits
}

// BrokenLines returns the line at which each file could not be read, by its path.
func (r *Recalled) BrokenLines() map[string]string {
	lines := map[string]string{}
	for _, skip := range r.Coverage.Unread() {
		if source := r.Head[skip.File]; skip.Line > 0 && source != "" {
			lines[skip.File], _ = text.NewIndex(source).Excerpt(skip.Line, 1)
		}
	}
	return lines
}

// overturnBehind returns the overturn that an event repeats, which has the note.
func overturnBehind(ctx context.Context, l *ledger.Ledger, e gate.Event) gate.Event {
	earlier, _ := l.Proposal(ctx, e.From) // only the note depends on it
	made, _ := earlier.Overturned(e.Item.ID)
	return made
}
