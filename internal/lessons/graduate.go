package lessons

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/staging"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
)

// Graduate proposes a permanent place for each of a scope's lessons. Nothing live changes.
func Graduate(ctx context.Context, proj *project.Project, in InScope) (*Outcome, error) {
	return editScope(ctx, proj, in, toWrite, func(e *scopeEdit) error {
		plan, places := staging.Plan{Timestamp: e.Time.Format(staging.InstantLayout), Scope: e.Scope.ID, Proposals: []staging.PlanItem{}}, e.Places(e.Scope)
		minimum := 2
		if days := e.Config.Lessons.MinAgeDays; days != nil {
			minimum = *days
		}
		for i, l := range lessonfile.Parse(e.Read(e.Scope.Lessons)) {
			g := staging.PlanItem{Lesson: secret.Mask(l.Content()), Source: e.Show(e.Scope.Lessons), Date: l.Date, Age: l.Age(e.Time), Content: secret.Mask("- " + l.Text)}
			switch place, _ := places.Route(l); {
			case g.Age < minimum:
				g.Settle(staging.ToSkip, false, fmt.Sprintf("Too recent (%dd old, min %dd)", g.Age, minimum), nil)
			case g.Lesson != l.Content():
				g.Settle(staging.ToSkip, false, "It holds a secret: take that out, and rotate it", nil)
			case place.File == "":
				g.Settle(staging.ToSkip, false, "No file takes "+string(l.Category)+" lessons here; name one under lessons.targets in septet.yaml", nil)
			default:
				if g.Target = &place.File; place.Section != "" {
					g.Section = &place.Section
				}
				if _, err := weigh(e, &g, l, l, e.Scope, false); err != nil {
					return err
				}
			}
			e.act(actOf(g, i))
			if plan.Proposals = append(plan.Proposals, g); g.Action == staging.ToSkip {
				plan.Proposals[i].Target, plan.Proposals[i].Section = nil, nil
			}
		}
		if len(plan.Proposals) == 0 {
			e.done.Next = e.Show(e.Scope.Lessons) + " has no lessons"
			return nil
		}
		if !slices.ContainsFunc(plan.Proposals, func(g staging.PlanItem) bool { return g.Age >= minimum }) {
			e.done.Next = "none is old enough yet, so there is no plan to merge; lessons.min_age_days in septet.yaml sets the age"
			return nil
		}
		path := e.Unused(filepath.Join(e.staging.Dir(staging.GraduationsDir), e.Time.Format(staging.StampLayout)+".json"))
		e.Write(path, staging.Encode(plan))
		if e.act(Act{Action: "wrote", File: path}); !in.DryRun && slices.ContainsFunc(plan.Proposals, staging.PlanItem.IsOpen) {
			e.done.Next = "septet lessons merge" + e.ScopeFlag() + " --graduation " + staging.Stem(path)
		}
		return e.commit(store.Entry{Kind: "graduate"}, staging.Stem(path))
	})
}

// actOf says what is proposed for an item of a plan.
func actOf(g staging.PlanItem, item int) Act {
	a := Act{Action: g.Action, Item: &item, Lesson: g.Lesson, Matches: g.Matches}
	if g.Action == staging.ToSkip && g.Remove {
		a.Action = "duplicate"
	}
	if g.Target != nil && g.Action != staging.ToSkip {
		if a.File = *g.Target; g.Section != nil {
			a.File += " › " + *g.Section
		}
	}
	if g.Reason != nil && (len(g.Matches) == 0 || g.Action == staging.ToSkip && !g.Remove) {
		a.Detail = *g.Reason
	}
	return a
}

// weigh decides what may be done with a lesson that is bound for a target, by the
// files as they are now. It returns the target's path.
func weigh(e *scopeEdit, g *staging.PlanItem, l, live lessonfile.Lesson, from store.Scope, reworded bool) (string, error) {
	path, shared, err := e.Target(e.Scope, *g.Target)
	if err != nil {
		return "", err
	}
	matches := e.comparer.CompareWithHome(l, path)
	if from.ID != e.Scope.ID { // a global lesson in a family's plan has just met itself
		matches = slices.DeleteFunc(matches, func(m lessonfile.Match) bool { return m.File == e.Show(from.Lessons) })
	}
	matches = append(matches, e.comparer.AmongFellows(l, live, from, path)...)
	duplicates, conflicts, near := lessonfile.Only(matches, lessonfile.Duplicate), lessonfile.Only(matches, lessonfile.Conflict), lessonfile.Closest(matches)
	private := ""
	if shared {
		private = e.provenance.WhyNotShared(l, live, from, reworded)
	}
	switch under, isGoverned := e.comparer.CorpusOf(from.Lessons).Governing(live.Line); {
	case isGoverned && !reworded:
		g.Settle(staging.ToReword, true, fmt.Sprintf("It stands under %q, and would say something else alone: reword it", secret.Mask(under)), nil)
	case len(duplicates) > 0:
		g.Settle(staging.ToSkip, true, "Already in "+duplicates[0].File, duplicates[:1])
	case private != "":
		g.Settle(staging.ToReword, true, private+", and other scopes read "+*g.Target+": reword it for all, or leave it where it is", nil)
	case len(conflicts) > 0:
		g.Settle(staging.InConflict, true, fmt.Sprintf("It differs by %s from %s:%d", conflicts[0].By, conflicts[0].File, conflicts[0].Line), conflicts)
	case len(near) > 0:
		g.Settle(staging.ToSkip, false, near[0].File+" has a line on the same subject; to add it too, merge it with --items and --keep-both", near)
	default:
		g.Action, g.Remove, g.Reason, g.Matches = staging.ToAppend, true, nil, nil
	}
	return path, nil
}
