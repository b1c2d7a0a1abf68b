package lessons

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/staging"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
)

// sharedDir holds the baseline's copies of the agent's prompts. A restore leaves those
// alone: other scopes use them too, and a change to them is what a test cycle tries out.
const sharedDir = "shared/"

// baseline is the copy of a scope's live files that a test cycle starts from.
type baseline struct{ *scopeEdit }

// watched returns the live files that a baseline covers, by their names in it.
func (b baseline) watched() map[string]string {
	s, places := b.Scope, b.Places(b.Scope)
	files := map[string]string{filepath.Base(s.Lessons): s.Lessons}
	// A profile that has gone since is still in the baseline.
	for _, dir := range []string{s.Dir, b.path("")} {
		for _, path := range b.List(filepath.Join(dir, "members")) {
			name, _ := filepath.Rel(dir, path) // it was listed from there
			if name := filepath.ToSlash(name); !strings.HasPrefix(name, "members/backups/") {
				files[name] = filepath.Join(s.Dir, name)
			}
		}
	}
	for _, name := range []string{places.Profile.File, places.Behavioral.File, places.Scheduling.File, places.Operational.File, "SOUL.md"} {
		if path, shared, err := b.Target(s, name); err == nil && shared {
			files[sharedDir+name] = path
		} else if err == nil {
			files[name] = path
		}
	}
	if s.ID != store.Global {
		files[sharedDir+"lessons.md"] = b.Start(store.Global).Lessons
	}
	return files
}

func (b baseline) path(name string) string {
	return b.staging.Path(staging.BaselineDir, name)
}

// automaticMark is the path of a file that exists if nobody asked for the baseline.
func (b baseline) automaticMark() string { return b.path(".automatic") }

func (b baseline) take(automatic bool) {
	for _, path := range b.staging.Files(staging.BaselineDir) {
		b.Remove(path)
	}
	for name, path := range b.watched() {
		b.Copy(path, b.path(name))
	}
	// An empty list is a baseline too.
	if name := b.path(filepath.Base(b.Scope.Lessons)); !b.Exists(name) {
		b.Write(name, lessonfile.Header)
	}
	b.Remove(b.automaticMark())
	if automatic {
		b.Write(b.automaticMark(), "")
	}
	b.Write(b.path(".taken"), b.Time.Format(staging.InstantLayout)+"\n")
	b.act(Act{Action: "snapshot", File: b.staging.Path(staging.BaselineDir)})
}

// renew takes a baseline if there is none, or if nobody asked for the last and nothing has been staged since.
func (b baseline) renew() {
	isStale := b.Exists(b.automaticMark()) && len(b.staging.Files(staging.ReviewsDir)) == 0
	if isStale || len(b.staging.Files(staging.BaselineDir)) == 0 {
		b.take(true)
	}
}

// Snapshot locks the starting point of a test cycle.
func Snapshot(ctx context.Context, proj *project.Project, in InScope) (*Outcome, error) {
	return editScope(ctx, proj, in, toWrite, func(e *scopeEdit) error {
		baseline{e}.take(false)
		return e.commit("snapshot", "the baseline")
	})
}

func (b baseline) require() error {
	if len(b.staging.Files(staging.BaselineDir)) == 0 {
		return problem.New(b.Scope.ID+" has no baseline", "septet staging snapshot"+b.ScopeFlag()+" takes one")
	}
	return nil
}

// Diff shows how the live files differ from the baseline.
func Diff(ctx context.Context, proj *project.Project, in InScope) (*Outcome, error) {
	return editScope(ctx, proj, in, toRead, func(e *scopeEdit) error {
		b := baseline{e}
		if err := b.require(); err != nil {
			return err
		}
		files, hasShared := b.watched(), b.Exists(b.path(".taken"))
		for _, name := range slices.Sorted(maps.Keys(files)) {
			was := b.Read(b.path(name))
			if (hasShared || !strings.HasPrefix(name, sharedDir)) && (was != lessonfile.Header || b.Exists(files[name])) {
				b.addDiff(name, "baseline", "live", was, b.Read(files[name]))
			}
		}
		if len(b.done.Diffs) == 0 {
			b.act(Act{Action: "same", Detail: "nothing differs from the baseline"})
		}
		return nil
	})
}

// Restore takes one scope's files back to the baseline. It keeps what a person
// promoted, merged or retracted, and moves all else that is new to saved/. With
// reset, it also empties reviews/.
func Restore(ctx context.Context, proj *project.Project, in InScope, reset bool) (*Outcome, error) {
	return editScope(ctx, proj, in, toWrite, func(e *scopeEdit) error {
		b := baseline{e}
		if err := b.require(); err != nil {
			return err
		}
		decided, err := b.decidedSince()
		if err != nil {
			return err
		}
		files, since := b.watched(), staging.Review{Source: "restore", Files: map[string][]string{}}
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if !strings.HasPrefix(name, sharedDir) {
				b.restoreFile(name, files[name], decided, &since)
			}
		}
		b.showChanges()
		if len(since.Lessons)+len(since.Files) > 0 {
			path := b.staging.Put(staging.SavedDir, "since_snapshot_"+b.Time.Format(staging.StampLayout), since)
			b.act(Act{Action: "saved", File: path, Detail: "it holds what was written since the snapshot"})
		}
		kind := "restore"
		if reset {
			kind = "reset"
			b.clearReviews()
		}
		if len(b.Changes()) == 0 {
			b.done.Next = "there was nothing to " + kind
		}
		return b.commit(kind, "to the baseline")
	})
}

// restoreFile takes one file back to the baseline, repeats what a person decided, and adds the lines that it took out to since.
func (b baseline) restoreFile(name, path string, decided []*store.Change, since *staging.Review) {
	if !b.Exists(path) && b.Read(b.path(name)) == lessonfile.Header {
		return
	}
	if !b.Exists(b.path(name)) && path != b.Scope.Lessons {
		if b.Exists(path) {
			b.act(Act{Action: "kept", File: path, Detail: "it is new since the snapshot, and other files may name it"})
		}
		return
	}
	live := b.Read(path)
	b.Copy(b.path(name), path)
	for _, c := range decided {
		if store.IsSameFile(b.Abs(c), path) {
			b.Replay(c, path)
		}
	}
	lines := lessonfile.Added(b.Read(path), live)
	if path == b.Scope.Lessons {
		b.setAside(since, lines)
	} else if len(lines) > 0 {
		since.Files[name] = lines
	}
}

// setAside makes the lessons that a restore takes out ready to be promoted again.
func (b baseline) setAside(since *staging.Review, lines []string) {
	records, name := b.Records(), filepath.Base(b.Scope.Lessons)
	for _, line := range lines {
		entries := lessonfile.Parse(line)
		if len(entries) == 0 {
			since.Files[name] = append(since.Files[name], line)
			continue
		}
		since.Lessons = append(since.Lessons, entries[0].Content())
		if i := indexOfRecord(records, entries[0].Text); i >= 0 {
			since.Records = append(since.Records, records[i])
			b.Forget(entries[0])
		}
	}
}

// decidedSince returns the changes that a person made on purpose since the baseline was taken.
func (b baseline) decidedSince() (changes []*store.Change, err error) {
	taken := strings.TrimSpace(b.Read(b.path(".taken")))
	for _, entry := range slices.Backward(b.History(b.Scope)) {
		isPartUndone := entry.Kind == "undo" && entry.Undoes == 0
		if entry.Undone || !slices.Contains([]string{"promote", "merge", "retract"}, entry.Kind) && !isPartUndone {
			continue
		}
		op, err := b.Load(b.Scope, entry)
		if err != nil {
			return nil, err
		}
		if op.Time.Format(staging.InstantLayout) < taken {
			break
		}
		changes = append(op.Changes, changes...)
	}
	return changes, nil
}

// clearReviews empties reviews/. Real corrections are not test output, so it moves those to saved/.
func (b baseline) clearReviews() {
	cleared := 0
	for _, path := range b.staging.Files(staging.ReviewsDir) {
		var v staging.View
		if b.staging.Decode(path, &v) != nil || v.Source == "live" || v.Source == "person" {
			b.keep(path, filepath.Base(path))
		} else {
			b.Remove(path)
			cleared++
		}
	}
	if cleared > 0 {
		b.act(Act{Action: "cleared", File: b.staging.Path(staging.ReviewsDir), Detail: text.Count(cleared, "review")})
	}
}
