package review

import (
	"context"
	"slices"
	"strconv"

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
	base, err := t.auditOf(ctx, j, t.Base)
	if err != nil {
		return nil, err
	}
	standing, _ := judgeAll(j, base)
	taken := map[string]int{}
	for _, d := range earlier {
		if slices.ContainsFunc(standing, d.Names) && !slices.ContainsFunc(fixed, d.Names) {
			taken[d.Fingerprint] = copiesOf(d.Fingerprint, standing)
		}
	}
	return taken, nil
}

// copiesOf counts a finding together with those that are numbered after it, which may have decisions too.
func copiesOf(fingerprint string, findings []finding.Finding) int {
	count := 1
	for slices.ContainsFunc(findings, gate.Decision{Fingerprint: finding.Fingerprint(fingerprint, strconv.Itoa(count+1))}.Names) {
		count++
	}
	return count
}

// auditOf returns all of one tree as a change.
func (t *Target) auditOf(ctx context.Context, j *judges.Set, tree snapshot.Tree) (*fact.Change, error) {
	paths, err := filesAt(tree, []string{"."})
	if err != nil {
		return nil, err
	}
	return j.Build(ctx, change.Input{Base: snapshot.Memory(nil), Head: tree, Paths: paths, Audit: true, Cache: t.Cache()})
}

func judgeAll(j *judges.Set, c *fact.Change) (added, fixed []finding.Finding) {
	for _, judgement := range j.Panel.Judge(c, j.Config) {
		added = append(added, judgement.Findings...)
		fixed = append(fixed, judgement.Fixed...)
	}
	return added, fixed
}
