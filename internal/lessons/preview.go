package lessons

import (
	"maps"
	"slices"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/review/fact"
)

// Seen is the files that a dry run rested on, as they were, by their absolute paths.
type Seen map[string]string

// Outdated is the error for a step whose files changed after its preview.
type Outdated struct {
	error
	// Diffs say how they changed.
	Diffs []fact.File
}

// Unwrap gives the cause and the hint.
func (o *Outdated) Unwrap() error { return o.error }

// refuseIfChanged runs under the workspace's lock.
func (e *scopeEdit) refuseIfChanged(seen Seen) error {
	for _, path := range slices.Sorted(maps.Keys(seen)) {
		e.addDiff(e.Show(path), "seen", "now", seen[path], e.Read(path))
	}
	if len(e.done.Diffs) == 0 {
		return nil
	}
	cause := e.done.Diffs[0].Path + andMore(len(e.done.Diffs)-1) + " changed while you were reading"
	return &Outdated{problem.Changed(cause, "nothing was written; look at what changed, and decide again"), e.done.Diffs}
}
