package fact

import (
	"slices"

	"github.com/septet/septet/internal/base/finding"
)

// Change is all that reviewers see.
type Change struct {
	Pairs []Pair `json:"pairs"`
	Files []File `json:"files"`
	// Audit means that there is no base: everything is new because nothing was compared.
	Audit    bool     `json:"audit"`
	Coverage Coverage `json:"coverage"`
	// Taken counts, for each fingerprint that a decision names, the faults outside the change that have it.
	// A copy inside the change is numbered after those, so that the decision does not cover it.
	Taken map[string]int `json:"taken,omitempty"`
	// Reopened holds, by reviewer, the older findings that the change ignores. They count as its own.
	Reopened map[string][]finding.Finding `json:"reopened,omitempty"`
	// BaseText and HeadText hold the masked text of files with facts, for quoting.
	BaseText, HeadText map[string]string `json:"-" secret:"masked"`
	// Surroundings are there only if a reader is to read the change.
	Surroundings *Surroundings `json:"-"`
	// ModelClient is a changed file that imports a model's client or a framework, if there is one.
	ModelClient string `json:"-"`
	// Unchanged are the other facts that were read on the way, for a reader's context.
	Unchanged []Fact `json:"-"`
}

// Access is the direction in which a grant or a hook moved.
type Access string

// The directions. A pair that moved in neither has none.
const (
	Wider    Access = "wider"
	Narrower Access = "narrower"
)

// Pair is one fact before and after. Was is nil for an addition, Now for a removal.
type Pair struct {
	Was    Fact   `json:"was"`
	Now    Fact   `json:"now"`
	Access Access `json:"access,omitempty"`
	// WithOwner means that the fact came or went together with what it is part of.
	WithOwner bool `json:"with_owner,omitempty"`
	// WithFolder means that the fact went together with its whole folder.
	WithFolder bool `json:"with_folder,omitempty"`
}

// What can happen to a fact or a file.
const (
	Added   = "added"
	Removed = "removed"
	Changed = "changed"
	Same    = "same"
)

// Latest returns the fact as it is now, or as it was if it is gone.
func (p Pair) Latest() Fact {
	if p.Now != nil {
		return p.Now
	}
	return p.Was
}

// Action says what happened to the fact. Moving is no change.
func (p Pair) Action() string {
	switch {
	case p.Was == nil:
		return Added
	case p.Now == nil:
		return Removed
	case Equal(p.Was, p.Now):
		return Same
	}
	return Changed
}

// File is a changed agent file.
type File struct {
	Path    string `json:"path"`
	OldPath string `json:"old_path,omitempty"`
	Action  string `json:"action"`
	Diff    string `json:"diff,omitempty" secret:"masked"` // unified
}

// Coverage accounts for every path of a change.
type Coverage struct {
	Read    []string `json:"read"`
	Skipped []Skip   `json:"skipped"`
	// NotUnderstood lists changed source files that the plan does not mention, although they may change what the agent does.
	NotUnderstood []string `json:"not_understood,omitempty"`
	// Gaps are the places in source files that could not be parsed. The rest of those files was read.
	Gaps []Skip `json:"gaps,omitempty"`
}

// Skip is a path that was not reviewed as part of the agent, and the reason.
type Skip struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
	// Unread means that the path should have been reviewed, which leaves the review incomplete.
	Unread bool   `json:"unread,omitempty"`
	Line   int    `json:"line,omitempty"`
	Hint   string `json:"hint,omitempty"`
}

// MarkRead moves files from those that were skipped to those that were read.
func (c *Coverage) MarkRead(files []string) {
	if len(files) > 0 {
		c.Skipped = slices.DeleteFunc(slices.Clone(c.Skipped), func(skip Skip) bool { return slices.Contains(files, skip.File) })
		c.Read = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.Read, files))))
	}
}

// Unread returns the agent files that could not be read.
func (c Coverage) Unread() []Skip {
	var unread []Skip
	for _, skip := range c.Skipped {
		if skip.Unread {
			unread = append(unread, skip)
		}
	}
	return unread
}

// Head returns every fact that the head is known to have.
func (c *Change) Head() []Fact {
	facts := slices.Clone(c.Unchanged)
	for _, pair := range c.Pairs {
		if pair.Now != nil {
			facts = append(facts, pair.Now)
		}
	}
	return facts
}
