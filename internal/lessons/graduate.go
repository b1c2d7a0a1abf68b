package lessons

import (
	"cmp"
	"context"
	"fmt"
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
		plan := staging.Plan{Timestamp: e.Time.Format(staging.InstantLayout), Scope: e.Scope.ID}
		places := e.Places(e.Scope)
		minimum := *cmp.Or(e.Config.Lessons.MinAgeDays, new(2))
		for i, l := range e.LiveLessons() {
			item := staging.PlanItem{
				Lesson:  secret.Mask(l.Content()),
				Source:  e.Show(e.Scope.Lessons),
				Date:    l.Date,
				Age:     l.Age(e.Time),
				Content: secret.Mask("- " + l.Text),
			}
			switch place, _ := places.Route(l); {
			case item.Age < minimum:
				item.Settle(staging.ToSkip, false, fmt.Sprintf("Too recent (%dd old, min %dd)", item.Age, minimum), nil)
			case item.Lesson != l.Content():
				item.Settle(staging.ToSkip, false, "It holds a secret: take that out, and rotate it", nil)
			case place.File == "":
				reason := "No file takes " + string(l.Category) + " lessons here; name one under lessons.targets in septet.yaml"
				item.Settle(staging.ToSkip, false, reason, nil)
			default:
				item.Target = &place.File
				if place.Section != "" {
					item.Section = &place.Section
				}
				if _, err := settleItem(e, &item, l, l, e.Scope, false); err != nil {
					return err
				}
			}
			e.act(actOf(item, i))
			if item.Action == staging.ToSkip {
				item.Target, item.Section = nil, nil
			}
			plan.Proposals = append(plan.Proposals, item)
		}
		if len(plan.Proposals) == 0 {
			e.done.Next = e.Show(e.Scope.Lessons) + " has no lessons"
			return nil
		}
		if !slices.ContainsFunc(plan.Proposals, func(item staging.PlanItem) bool { return item.Age >= minimum }) {
			e.done.Next = "none is old enough yet, so there is no plan to merge; lessons.min_age_days in septet.yaml sets the age"
			return nil
		}
		path := e.Unused(e.staging.Path(staging.GraduationsDir, e.Time.Format(staging.StampLayout)+".json"))
		e.Write(path, staging.Encode(plan))
		e.act(Act{Action: "wrote", File: path})
		if !in.DryRun && slices.ContainsFunc(plan.Proposals, staging.PlanItem.IsOpen) {
			e.done.Next = "septet lessons merge" + e.ScopeFlag() + " --graduation " + staging.Stem(path)
		}
		return e.commit("graduate", staging.Stem(path))
	})
}

// actOf says what is proposed for an item of a plan.
func actOf(item staging.PlanItem, index int) Act {
	a := Act{Action: item.Action, Item: &index, Lesson: item.Lesson, Matches: item.Matches}
	if item.Action == staging.ToSkip && item.Remove {
		a.Action = "duplicate"
	}
	if item.Target != nil && item.Action != staging.ToSkip {
		a.File = *item.Target
		if item.Section != nil {
			a.File += " › " + *item.Section
		}
	}
	if item.Reason != nil && (len(item.Matches) == 0 || item.Action == staging.ToSkip && !item.Remove) {
		a.Detail = *item.Reason
	}
	return a
}

// settleItem decides what may be done with a lesson that is bound for a target, by the
// files as they are now. It returns the target's path.
func settleItem(e *scopeEdit, item *staging.PlanItem, l, live lessonfile.Lesson, from store.Scope, reworded bool) (string, error) {
	path, shared, err := e.Target(e.Scope, *item.Target)
	if err != nil {
		return "", err
	}
	matches := e.comparer.CompareWithHome(l, path)
	if from.ID != e.Scope.ID { // a global lesson in a family's plan would match itself
		matches = slices.DeleteFunc(matches, func(m lessonfile.Match) bool { return m.File == e.Show(from.Lessons) })
	}
	matches = append(matches, e.comparer.AmongLessons(l, live, from, path)...)
	matches = e.withoutSettled(matches, l, from, shared)
	duplicates := lessonfile.Only(matches, lessonfile.Duplicate)
	conflicts := lessonfile.Only(matches, lessonfile.Conflict)
	near := lessonfile.Closest(matches)
	private := ""
	if shared {
		private = e.provenance.WhyNotShared(l, live, from, reworded)
	}
	switch under, isGoverned := e.comparer.CorpusOf(from.Lessons).Governing(live.Line); {
	case isGoverned && !reworded:
		reason := fmt.Sprintf("It stands under %q, and would say something else alone: reword it", secret.Mask(under))
		item.Settle(staging.ToReword, true, reason, nil)
	case len(duplicates) > 0:
		item.Settle(staging.ToSkip, true, "Already in "+duplicates[0].File, duplicates[:1])
	case private != "":
		reason := private + ", and other scopes read " + *item.Target + ": reword it for all, or leave it where it is"
		item.Settle(staging.ToReword, true, reason, nil)
	case len(conflicts) > 0:
		first := conflicts[0]
		item.Settle(staging.InConflict, true, fmt.Sprintf("It differs by %s from %s:%d", first.By, first.File, first.Line), conflicts)
	case len(near) > 0:
		reason := near[0].File + " has a line on the same subject; to add it too, merge it with --items and --keep-both"
		item.Settle(staging.ToSkip, false, reason, near)
	default:
		item.Action, item.Remove, item.Reason, item.Matches = staging.ToAppend, true, nil, nil
	}
	return path, nil
}
