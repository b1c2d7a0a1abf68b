package app

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
)

// graduation is a file of graduations/, with CareSupport's keys and a few more.
type graduation struct {
	Timestamp string     `json:"timestamp"`
	Scope     string     `json:"family_id"`
	Proposals []graduand `json:"proposals"`
}

// graduand is what is proposed for one lesson. A person may edit its target, section and content.
type graduand struct {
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
	toAppend = "append"
	toSkip   = "skip"
	// A person settles these two first.
	inConflict = "conflict"
	toReword   = "reword"
)

func (g *graduand) settle(action string, remove bool, reason string, matches []lessonfile.Match) {
	g.Action, g.Remove, g.Reason, g.Matches = action, remove, &reason, matches
}

// Graduate proposes a permanent place for each of a scope's lessons. Nothing live changes.
func Graduate(ctx context.Context, proj *project.Project, in InScope) (*Done, error) {
	return atBench(ctx, proj, in, toWrite, func(b *bench) error {
		plan, places := graduation{b.now.Format(instantLayout), b.scope.ID, []graduand{}}, b.Places(b.scope)
		minimum := 2
		if days := b.Config.Lessons.MinAgeDays; days != nil {
			minimum = *days
		}
		for i, l := range lessonfile.Parse(b.Read(b.scope.Lessons)) {
			g := graduand{Lesson: secret.Mask(l.Content()), Source: b.Show(b.scope.Lessons), Date: l.Date, Age: l.Age(b.now), Content: secret.Mask("- " + l.Text)}
			switch place, _ := places.Route(l); {
			case g.Age < minimum:
				g.settle(toSkip, false, fmt.Sprintf("Too recent (%dd old, min %dd)", g.Age, minimum), nil)
			case g.Lesson != l.Content():
				g.settle(toSkip, false, "It holds a secret: take that out, and rotate it", nil)
			case place.File == "":
				g.settle(toSkip, false, "No file takes "+string(l.Category)+" lessons here; name one under lessons.targets in septet.yaml", nil)
			default:
				if g.Target = &place.File; place.Section != "" {
					g.Section = &place.Section
				}
				if _, err := b.weigh(&g, l, l, b.scope, false); err != nil {
					return err
				}
			}
			b.act(g.act(i))
			if plan.Proposals = append(plan.Proposals, g); g.Action == toSkip {
				plan.Proposals[i].Target, plan.Proposals[i].Section = nil, nil
			}
		}
		if len(plan.Proposals) == 0 {
			b.done.Next = b.Show(b.scope.Lessons) + " has no lessons"
			return nil
		}
		if !slices.ContainsFunc(plan.Proposals, func(g graduand) bool { return g.Age >= minimum }) {
			b.done.Next = "none is old enough yet, so there is no plan to merge; lessons.min_age_days in septet.yaml sets the age"
			return nil
		}
		path := b.Unused(filepath.Join(b.pile(graduationsPile), b.now.Format(stampLayout)+".json"))
		b.Write(path, encodeStaged(plan))
		if b.act(Act{Action: "wrote", File: path}); !in.DryRun && slices.ContainsFunc(plan.Proposals, graduand.isOpen) {
			b.done.Next = "septet lessons merge" + b.flag() + " --graduation " + stem(path)
		}
		return b.commit(store.Entry{Kind: "graduate"}, stem(path))
	})
}

// isOpen reports whether a merge still has something to do for it.
func (g graduand) isOpen() bool {
	return !g.Merged && (g.Action != toSkip || g.Remove || len(g.Matches) > 0)
}

func (g graduand) act(item int) Act {
	a := Act{Action: g.Action, Item: &item, Lesson: g.Lesson, Matches: g.Matches}
	if g.Action == toSkip && g.Remove {
		a.Action = "duplicate"
	}
	if g.Target != nil && g.Action != toSkip {
		if a.File = *g.Target; g.Section != nil {
			a.File += " › " + *g.Section
		}
	}
	if g.Reason != nil && (len(g.Matches) == 0 || g.Action == toSkip && !g.Remove) {
		a.Detail = *g.Reason
	}
	return a
}

// compareWithHome sets a lesson against the file that it is bound for, which may be "", and all that the agent reads with it.
// Only a file that is certainly read with that one can make it a duplicate.
func (b *bench) compareWithHome(l lessonfile.Lesson, home string) (matches []lessonfile.Match) {
	places, certain := b.Places(b.scope), []string{home}
	if l.Category == lessonfile.Behavioral {
		certain = append(certain, b.pathsOf([]string{places.Behavioral.File, places.Scheduling.File, "SOUL.md"})...)
	}
	paths := slices.Concat(certain, b.pathsOf(b.Instructions(b.scope)))
	if b.scope.ID != store.Global {
		paths = append(paths, b.Start(store.Global).Lessons)
	}
	for i, path := range paths {
		if path == "" || slices.Contains(paths[:i], path) {
			continue
		}
		for _, m := range b.compare(l, path) {
			// A fact about someone is no rule's neighbour, unless it opposes one.
			isAboutSomeone := l.Category == lessonfile.Factual && b.scope.ID != store.Global
			if i < len(certain) || m.Relation == lessonfile.Conflict || m.Relation == lessonfile.Near && !isAboutSomeone {
				matches = append(matches, m)
			}
		}
	}
	return matches
}

// namesIn returns whom of a scope a lesson names. Its profiles also speak of people who have no file.
func (b *bench) namesIn(l lessonfile.Lesson, s store.Scope) []string {
	people := b.People(s)
	if places := b.Places(s); s.ID != store.Global {
		for _, place := range append(slices.Collect(maps.Values(places.Members)), places.Profile) {
			if path, _, err := b.Target(s, place.File); err == nil {
				people = append(people, lessonfile.NamesShared(l.Text, b.Read(path))...)
			}
		}
	}
	return lessonfile.Names(l.Text, people)
}

// whyNotShared says why a lesson may go to no file that other scopes read, or is "". Live is its entry, which a person may have reworded.
func (b *bench) whyNotShared(l, live lessonfile.Lesson, from store.Scope, reworded bool) string {
	drawnFrom, names := b.learnedFrom(live, from), b.namesIn(l, from)
	if from.ID != store.Global || drawnFrom != "" {
		names = append(names, lessonfile.PrivateDetails(l)...)
	}
	switch {
	case len(names) > 0:
		return "It names " + strings.Join(names, " and ")
	case drawnFrom != "" && !reworded:
		return "It was learned from " + drawnFrom
	}
	return ""
}

// amongFellows returns the live lessons that oppose one, and the earlier ones on its subject, which graduate before it.
func (b *bench) amongFellows(l, live lessonfile.Lesson, from store.Scope, target string) (matches []lessonfile.Match) {
	for _, m := range b.compare(l, from.Lessons) {
		if m.Line == live.Line || m.Relation == lessonfile.Duplicate || m.Relation == lessonfile.Near && m.Line > live.Line {
			continue
		}
		// One that only repeats the target has been heard there.
		fellow := lessonfile.Lesson{Text: m.Text, Category: l.Category}
		if m.Relation == lessonfile.Near || len(lessonfile.Only(b.compare(fellow, target), lessonfile.Duplicate)) == 0 {
			matches = append(matches, m)
		}
	}
	return matches
}

// weigh decides what may be done with a lesson that is bound for a target, by the
// files as they are now. It returns the target's path.
func (b *bench) weigh(g *graduand, l, live lessonfile.Lesson, from store.Scope, reworded bool) (string, error) {
	path, shared, err := b.Target(b.scope, *g.Target)
	if err != nil {
		return "", err
	}
	matches := b.compareWithHome(l, path)
	if from.ID != b.scope.ID { // a global lesson in a family's plan has just met itself
		matches = slices.DeleteFunc(matches, func(m lessonfile.Match) bool { return m.File == b.Show(from.Lessons) })
	}
	matches = append(matches, b.amongFellows(l, live, from, path)...)
	duplicates, conflicts, near := lessonfile.Only(matches, lessonfile.Duplicate), lessonfile.Only(matches, lessonfile.Conflict), lessonfile.Closest(matches)
	private := ""
	if shared {
		private = b.whyNotShared(l, live, from, reworded)
	}
	switch under, isGoverned := b.corpusOf(from.Lessons).Governing(live.Line); {
	case isGoverned && !reworded:
		g.settle(toReword, true, fmt.Sprintf("It stands under %q, and would say something else alone: reword it", secret.Mask(under)), nil)
	case len(duplicates) > 0:
		g.settle(toSkip, true, "Already in "+duplicates[0].File, duplicates[:1])
	case private != "":
		g.settle(toReword, true, private+", and other scopes read "+*g.Target+": reword it for all, or leave it where it is", nil)
	case len(conflicts) > 0:
		g.settle(inConflict, true, fmt.Sprintf("It differs by %s from %s:%d", conflicts[0].By, conflicts[0].File, conflicts[0].Line), conflicts)
	case len(near) > 0:
		g.settle(toSkip, false, near[0].File+" has a line on the same subject; to add it too, merge it with --items and --keep-both", near)
	default:
		g.Action, g.Remove, g.Reason, g.Matches = toAppend, true, nil, nil
	}
	return path, nil
}
