package review

import (
	"context"
	"slices"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/review/change"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/review/judges"
)

// takenFingerprints keeps an earlier decision about one fault from covering a copy that the change
// adds elsewhere. A fingerprint holds no path, so the two can share one. The base is audited to
// find the first, but only if such a decision does name a new finding, which is rare.
func (t *Target) takenFingerprints(ctx context.Context, j *judges.Set, c *fact.Change) (map[string]int, error) {
	if len(c.Pairs) == 0 {
		return nil, nil
	}
	deferrals, err := t.deferrals()
	earlier := slices.DeleteFunc(append(deferrals, j.Decisions(false)...), func(d gate.Decision) bool { return d.InChange })
	if err != nil || len(earlier) == 0 {
		return nil, err
	}
	added, fixed := judgeAll(j, c)
	earlier = slices.DeleteFunc(earlier, func(d gate.Decision) bool { return !slices.ContainsFunc(added, d.Names) })
	if len(earlier) == 0 {
		return nil, nil
	}
	paths, err := filesAt(t.Base, []string{"."})
	if err != nil {
		return nil, err
	}
	base, err := j.Build(ctx, change.Input{Base: snapshot.Memory(nil), Head: t.Base, Paths: paths, Audit: true})
	if err != nil {
		return nil, err
	}
	standing, _ := judgeAll(j, base)
	taken := map[string]int{}
	for _, d := range earlier {
		if slices.ContainsFunc(standing, d.Names) && !slices.ContainsFunc(fixed, d.Names) {
			taken[d.Fingerprint] = 1
		}
	}
	return taken, nil
}

func judgeAll(j *judges.Set, c *fact.Change) (added, fixed []finding.Finding) {
	for _, judgement := range j.Panel.Judge(c, j.Config) {
		added = append(added, judgement.Findings...)
		fixed = append(fixed, judgement.Fixed...)
	}
	return added, fixed
}
