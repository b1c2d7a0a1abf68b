package staging

import (
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/store"
)

// Plan is a file of graduations/, with CareSupport's keys and a few more.
type Plan struct {
	Timestamp string     `json:"timestamp"`
	Scope     string     `json:"family_id"`
	Proposals []PlanItem `json:"proposals"`
}

// PlanItem is what is proposed for one lesson. A person may edit its target, section and content.
type PlanItem struct {
	Lesson  string  `json:"lesson"`
	Source  string  `json:"source"`
	Date    string  `json:"date"`
	Age     int     `json:"age_days"`
	Target  *string `json:"target"`
	Section *string `json:"section"`
	Action  string  `json:"action"`
	Content string  `json:"content"`
	Remove  bool    `json:"remove_from_lessons"`
	Reason  *string `json:"reason"`

	Matches []lessonfile.Match `json:"matches,omitempty"`
	Merged  bool               `json:"merged,omitempty"`
}

// What can be proposed.
const (
	ToAppend = "append"
	ToSkip   = "skip"
	// A person settles these two first.
	InConflict = "conflict"
	ToReword   = "reword"
)

// Settle sets what is to be done with the lesson, and why.
func (item *PlanItem) Settle(action string, remove bool, reason string, matches []lessonfile.Match) {
	item.Action, item.Remove, item.Reason, item.Matches = action, remove, &reason, matches
}

// IsOpen reports whether a merge still has something to do for it.
func (item PlanItem) IsOpen() bool {
	return !item.Merged && (item.Action != ToSkip || item.Remove || len(item.Matches) > 0)
}

// Plans returns the scope's graduations, pending or done, by their paths.
func (a *Area) Plans() map[string]Plan {
	plans := map[string]Plan{}
	for _, path := range a.Files(GraduationsDir, SavedDir) {
		var plan Plan
		if a.IsPlan(path) && a.Decode(path, &plan) == nil {
			plans[path] = plan
		}
	}
	return plans
}

// IsPlan reports whether a path is that of a plan, pending or done.
func (a *Area) IsPlan(path string) bool {
	dir := filepath.Dir(path)
	return store.IsSameFile(dir, a.Path(GraduationsDir)) ||
		store.IsSameFile(dir, a.Path(SavedDir)) && strings.HasPrefix(filepath.Base(path), "graduated_")
}

// PlanAround returns a graduation as it was before an operation and after it, in whichever folder.
func (a *Area) PlanAround(op *store.Operation) (was, became Plan, ok bool) {
	for _, c := range op.Changes {
		if a.IsPlan(a.Abs(c)) {
			before, after := c.Texts()
			_, _ = DecodeText(before, &was), DecodeText(after, &became) // the side on which a file does not exist is left as it is
		}
	}
	return was, became, len(was.Proposals) > 0 && len(was.Proposals) == len(became.Proposals)
}

// ReversePlan takes back an operation's items in a graduation that has changed since, as by another merge. It reports false
// where putting the old file back will do. The items of stuck lines stay merged, and it returns their lessons.
func (a *Area) ReversePlan(op *store.Operation, stuck []string) (held []string, replanned bool) {
	was, became, ok := a.PlanAround(op)
	if !ok {
		return nil, false
	}
	plans := a.Plans()
	for _, path := range slices.Sorted(maps.Keys(plans)) {
		plan := plans[path]
		if plan.Timestamp != became.Timestamp || len(plan.Proposals) != len(became.Proposals) {
			continue
		}
		if reflect.DeepEqual(plan, became) && len(stuck) == 0 {
			return nil, false
		}
		for i, item := range became.Proposals {
			switch {
			case reflect.DeepEqual(item, was.Proposals[i]), plan.Proposals[i].Merged != item.Merged: // untouched, or changed again since
			case slices.Contains(stuck, LessonText(item.Content)):
				held = append(held, LessonText(item.Lesson))
			default:
				plan.Proposals[i] = was.Proposals[i]
			}
		}
		a.Remove(path)
		name := strings.TrimPrefix(filepath.Base(path), "graduated_")
		to := a.Path(SavedDir, "graduated_"+name)
		if slices.ContainsFunc(plan.Proposals, PlanItem.IsOpen) {
			to = a.Path(GraduationsDir, name)
		}
		a.Write(a.Unused(to), Encode(plan))
		return held, true
	}
	return nil, false
}
