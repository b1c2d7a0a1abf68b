package lessons

import (
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/store"
)

// Settlement is a person's answer to a conflict. With both Replace and KeepBoth,
// the lesson replaces the lines that it may, and stands beside the rest.
type Settlement struct {
	Replace, KeepBoth bool
	// Force lets a protected file be changed.
	Force bool
}

// Answer is what a person decided for one lesson among several.
type Answer struct {
	Settlement
	// Drop gives up the new lesson.
	Drop bool
	// Reword is for a merge.
	Reword string
}

// conflict is the lines that oppose one lesson.
type conflict struct {
	// own are those that the lesson may replace. Every scope reads the shared ones, and would not get the lesson in their place.
	own, shared []lessonfile.Match
	// isProtected means that one of its own is in a protected file.
	isProtected bool
}

// conflictWith sorts the lines that oppose a lesson, which is bound for one scope's file or for one that all read.
func (e *scopeEdit) conflictWith(opposed []lessonfile.Match, isForOneScope bool) (c conflict) {
	for _, old := range opposed {
		path := e.pathOf(old)
		if isForOneScope && path != e.Scope.Lessons && e.ScopeHolding(path) == "" {
			c.shared = append(c.shared, old)
			continue
		}
		c.own = append(c.own, old)
		c.isProtected = c.isProtected || e.IsProtected(path)
	}
	return c
}

func (e *scopeEdit) pathOf(m lessonfile.Match) string {
	if m.File == e.Show(e.Scope.Lessons) { // it may not be on the disk yet
		return e.Scope.Lessons
	}
	return e.Locate(m.File)
}

const forceHint = "add --force to change the identity deliberately"

// obstacle says why an answer does not settle the conflict, or is "". The question is for a person who has not answered.
func (c conflict) obstacle(s Settlement, question string) string {
	switch {
	case len(c.own)+len(c.shared) == 0:
		return ""
	case len(c.shared) > 0 && !s.KeepBoth && (s.Replace || len(c.own) == 0):
		return "one scope's lesson replaces no line that all read, so add --keep-both or edit that line"
	case !s.Replace && !s.KeepBoth:
		return question
	case s.Replace && c.isProtected && !s.Force:
		return forceHint
	}
	return ""
}

// describe adds to an act what replacing would do.
func (c conflict) describe(act Act) Act {
	for _, old := range c.own {
		act.Replaces = append(act.Replaces, fmt.Sprintf("%s:%d", old.File, old.Line))
	}
	act.Replaces = slices.Compact(act.Replaces)
	act.NeedsForce = c.isProtected
	return act
}

// settle takes out the lines that an answer replaces. It returns those that stay, for the lesson's record.
func (e *scopeEdit) settle(c conflict, s Settlement) (keptWith []string) {
	kept := c.shared
	if s.Replace {
		e.supersede(c.own)
	} else {
		kept = slices.Concat(c.own, c.shared)
	}
	for _, old := range kept {
		keptWith = append(keptWith, secret.Mask(old.Text))
	}
	return keptWith
}

// supersede takes old statements out of their files, and keeps them in the archive.
func (e *scopeEdit) supersede(old []lessonfile.Match) {
	lastFirst := func(a, b lessonfile.Match) int { return b.Line - a.Line }
	for _, m := range slices.SortedStableFunc(slices.Values(old), lastFirst) {
		path := e.pathOf(m)
		content, line := e.Read(path), "- "+m.Text+" (from "+m.File+")"
		e.Write(path, lessonfile.Drop(content, m))
		if e.Read(path) == content {
			continue // two sentences of the lesson opposed it
		}
		if l, ok := lessonfile.Find(content, m.Text); ok {
			line = l.Entry()
		}
		e.Forget(lessonfile.Lesson{Text: m.Text})
		e.Archive("Superseded", line)
		e.act(Act{Action: "superseded", Lesson: m.Text, File: path})
	}
}

// withoutSettled leaves out the conflicts in which a person has chosen to keep both, whichever of the two was the new one then.
// A scope's exception to a line that all read is not settled for a shared target: there it would hold for everyone.
func (e *scopeEdit) withoutSettled(matches []lessonfile.Match, l lessonfile.Lesson, from store.Scope, isShared bool) []lessonfile.Match {
	records, _ := lessonfile.Records(e.Read(from.Records)) // lessons list reports a broken line
	words := secret.Mask(l.Text)
	return slices.DeleteFunc(matches, func(m lessonfile.Match) bool {
		if m.Relation != lessonfile.Conflict {
			return false
		}
		other := secret.Mask(m.Text)
		isScopesOwn := m.File == e.Show(from.Lessons)
		isKept := false
		for _, r := range records {
			isOther := strings.Contains(r.Text(), other)
			keptThis := slices.ContainsFunc(r.KeptWith, func(kept string) bool { return strings.Contains(words, kept) })
			isKept = isKept || isOther && keptThis || r.Text() == l.Text && slices.Contains(r.KeptWith, other)
			isScopesOwn = isScopesOwn || isOther
		}
		return isKept && (!isShared || from.ID == store.Global || isScopesOwn)
	})
}
