package app

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
)

// sharedDir holds the baseline's copies of the agent's prompts. A restore leaves those
// alone: other scopes use them too, and a change to them is what a test cycle tries out.
const sharedDir = "shared/"

// watched returns the live files that a baseline covers, by their names in it.
func (b *bench) watched() map[string]string {
	s, places := b.scope, b.Places(b.scope)
	files := map[string]string{filepath.Base(s.Lessons): s.Lessons}
	for _, path := range b.List(filepath.Join(s.Dir, "members")) {
		if name, _ := filepath.Rel(s.Dir, path); !strings.HasPrefix(filepath.ToSlash(name), "members/backups/") { // it was listed from there
			files[filepath.ToSlash(name)] = path
		}
	}
	for _, name := range []string{places.Profile.File, places.Behavioral.File, places.Scheduling.File, places.Operational.File, "SOUL.md"} {
		if path, shared, err := b.Target(s, name); err == nil && shared {
			files[sharedDir+name] = path
		} else if err == nil {
			files[name] = path
		}
	}
	if global, err := b.Scope(store.Global); err == nil && s.ID != store.Global {
		files[sharedDir+"lessons.md"] = global.Lessons
	}
	// A profile that has gone since is still in the baseline.
	for _, path := range b.List(filepath.Join(b.pile(baselinePile), "members")) {
		if name, _ := filepath.Rel(b.pile(baselinePile), path); !strings.HasPrefix(filepath.ToSlash(name), "members/backups/") {
			files[filepath.ToSlash(name)] = filepath.Join(s.Dir, name)
		}
	}
	return files
}

func (b *bench) inBaseline(name string) string { return filepath.Join(b.pile(baselinePile), name) }

// automaticMark is there if nobody asked for the baseline.
func (b *bench) automaticMark() string { return b.inBaseline(".automatic") }

func (b *bench) takeBaseline(automatic bool) {
	for _, path := range b.List(b.pile(baselinePile)) {
		b.Remove(path)
	}
	for name, path := range b.watched() {
		b.Copy(path, b.inBaseline(name))
	}
	// An empty list is a baseline too.
	if name := b.inBaseline(filepath.Base(b.scope.Lessons)); !b.Exists(name) {
		b.Write(name, lessonfile.Header)
	}
	if b.Remove(b.automaticMark()); automatic {
		b.Write(b.automaticMark(), "")
	}
	b.Write(b.inBaseline(".taken"), b.now.Format(instantLayout)+"\n")
	b.act(Act{Action: "snapshot", File: b.pile(baselinePile)})
}

// Snapshot locks the starting point of a test cycle.
func Snapshot(ctx context.Context, proj *project.Project, in InScope) (*Done, error) {
	return atBench(ctx, proj, in, toWrite, func(b *bench) error {
		b.takeBaseline(false)
		return b.commit(store.Entry{Kind: "snapshot"}, "the baseline")
	})
}

func (b *bench) needBaseline() error {
	if len(b.List(b.pile(baselinePile))) == 0 {
		return &text.Error{Cause: b.scope.ID + " has no baseline", Hint: "septet staging snapshot" + b.flag() + " takes one"}
	}
	return nil
}

// Diff shows how the live files differ from the baseline.
func Diff(ctx context.Context, proj *project.Project, in InScope) (*Done, error) {
	return atBench(ctx, proj, in, toRead, func(b *bench) error {
		if err := b.needBaseline(); err != nil {
			return err
		}
		files, hasShared := b.watched(), b.Exists(b.inBaseline(".taken"))
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if was := b.Read(b.inBaseline(name)); (hasShared || !strings.HasPrefix(name, sharedDir)) && (was != lessonfile.Header || b.Exists(files[name])) {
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
func Restore(ctx context.Context, proj *project.Project, in InScope, reset bool) (*Done, error) {
	return atBench(ctx, proj, in, toWrite, func(b *bench) error {
		if err := b.needBaseline(); err != nil {
			return err
		}
		decided, err := b.decidedSinceBaseline()
		if err != nil {
			return err
		}
		files, since := b.watched(), stagedReview{Source: "restore", Files: map[string][]string{}}
		for _, name := range slices.Sorted(maps.Keys(files)) {
			path := files[name]
			if strings.HasPrefix(name, sharedDir) || !b.Exists(path) && b.Read(b.inBaseline(name)) == lessonfile.Header {
				continue
			} else if !b.Exists(b.inBaseline(name)) && path != b.scope.Lessons {
				if b.Exists(path) {
					b.act(Act{Action: "kept", File: path, Detail: "it is new since the snapshot, and other files may name it"})
				}
				continue
			}
			live := b.Read(path)
			b.Copy(b.inBaseline(name), path)
			for _, c := range decided {
				if store.IsSameFile(b.Abs(c), path) {
					b.Replay(c, path)
				}
			}
			if lines := lessonfile.Added(b.Read(path), live); path == b.scope.Lessons {
				b.setAside(&since, lines)
			} else if len(lines) > 0 {
				since.Files[name] = lines
			}
		}
		b.showChanges()
		if len(since.Lessons)+len(since.Files) > 0 {
			b.act(Act{Action: "saved", File: b.put(savedPile, "since_snapshot_"+b.now.Format(stampLayout), since), Detail: "it holds what was written since the snapshot"})
		}
		kind := "restore"
		if reset {
			kind = "reset"
			b.clearReviews()
		}
		if len(b.Changes()) == 0 {
			b.done.Next = "there was nothing to " + kind
		}
		return b.commit(store.Entry{Kind: kind}, "to the baseline")
	})
}

// setAside makes the lessons that a restore takes out ready to be promoted again.
func (b *bench) setAside(since *stagedReview, lines []string) {
	records, name := b.records(), filepath.Base(b.scope.Lessons)
	for _, line := range lines {
		entries := lessonfile.Parse(line)
		if len(entries) == 0 {
			since.Files[name] = append(since.Files[name], line)
			continue
		}
		since.Lessons = append(since.Lessons, entries[0].Content())
		if i := slices.IndexFunc(records, func(r lessonfile.Record) bool { return r.Text() == entries[0].Text }); i >= 0 {
			since.Records = append(since.Records, records[i])
			b.forget(entries[0])
		}
	}
}

// decidedSinceBaseline returns the changes that a person made on purpose since the baseline was taken.
func (b *bench) decidedSinceBaseline() (changes []*store.Change, err error) {
	taken := strings.TrimSpace(b.Read(b.inBaseline(".taken")))
	for _, entry := range slices.Backward(b.History(b.scope)) {
		isPartUndone := entry.Kind == "undo" && entry.Undoes == 0
		if entry.Undone || !slices.Contains([]string{"promote", "merge", "retract"}, entry.Kind) && !isPartUndone {
			continue
		}
		op, err := b.Load(b.scope, entry)
		if err != nil {
			return nil, err
		} else if op.Time.Format(instantLayout) < taken {
			break
		}
		changes = append(op.Changes, changes...)
	}
	return changes, nil
}

// clearReviews keeps the records of real corrections, which are no test output.
func (b *bench) clearReviews() {
	cleared := 0
	for _, path := range b.List(b.pile(reviewsPile)) {
		var v stagedView
		if b.decode(path, &v) != nil || v.Source == "live" || v.Source == "person" {
			b.keep(path, filepath.Base(path))
		} else {
			b.Remove(path)
			cleared++
		}
	}
	if cleared > 0 {
		b.act(Act{Action: "cleared", File: b.pile(reviewsPile), Detail: text.Count(cleared, "review")})
	}
}
