package app

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
)

// Merging applies a graduation. Into and Reword take the place of what it proposes.
type Merging struct {
	Pick
	Force        bool
	Into, Reword string
}

// Merge moves lessons to their permanent places, once the reviewers have seen the
// result. Each is weighed again, since the files may have changed since the plan.
func Merge(ctx context.Context, proj *project.Project, m Merging) (*Done, error) {
	preloadReviewers()
	return atBench(ctx, proj, m.InScope, toWrite, func(b *bench) error {
		var plan graduation
		path, err := b.find("graduation", m.Name, graduationsPile)
		if err != nil && len(b.Notes) > 0 { // the run that was cut off was this very merge
			if _, finished := b.find("graduation", "graduated_"+m.Name, savedPile); finished == nil {
				return nil
			}
		}
		if err == nil {
			err = b.decode(path, &plan)
		}
		if err != nil {
			return err
		}
		chosen, err := chosenItems(m.Items, len(plan.Proposals))
		if err != nil {
			return err
		} else if m.Reword != "" && len(chosen) != 1 {
			return &text.Error{Cause: "--reword is for one lesson", Hint: "name it with --items"}
		}
		var merged []lessonfile.Lesson
		for _, i := range chosen {
			if l, err := b.mergeOne(&plan.Proposals[i], i, m); err != nil {
				return err
			} else if l != nil {
				merged = append(merged, *l)
			}
		}
		if passes, err := b.vet(ctx, merged, nil); err != nil || !passes {
			b.stop(rewordIt)
			return err
		}
		b.showChanges()
		if len(b.Changes()) > 0 {
			b.Write(path, encodeStaged(plan))
		}
		if !slices.ContainsFunc(plan.Proposals, graduand.isOpen) {
			b.keep(path, "graduated_"+filepath.Base(path))
		}
		return b.commit(store.Entry{Kind: "merge"}, stem(path))
	})
}

// mergeOne returns the lesson if it was written to its target.
func (b *bench) mergeOne(g *graduand, item int, m Merging) (*lessonfile.Lesson, error) {
	from := b.scope
	if global, err := b.Scope(store.Global); err == nil && g.Source == b.Show(global.Lessons) { // as CareSupport's own script proposes
		from = global
	}
	live, isLive := lessonfile.Find(b.Read(from.Lessons), g.Lesson)
	switch {
	case g.Merged:
		return nil, nil
	case !g.isOpen():
		b.act(g.act(item))
		return nil, nil
	case !isLive:
		g.settle(toSkip, false, "It is no longer in "+b.Show(from.Lessons), nil)
		b.act(g.act(item))
		return nil, nil
	case g.Action == toSkip && !g.Remove && m.Items == "":
		b.act(g.act(item))
		b.advise(readBoth)
		b.done.Unfinished = true
		return nil, nil
	}
	l, err := lessonfile.New(cmp.Or(m.Reword, g.Content, live.Text), b.now)
	if err != nil {
		return nil, err
	}
	l, keepLive := l.As(live.Category), g.Action == toAppend && !g.Remove
	place, _ := b.Places(b.scope).Route(l)
	if g.Target != nil && (m.Reword == "" || g.Action != toReword) {
		place = lessonfile.Place{File: *g.Target, Section: *cmp.Or(g.Section, new(""))}
	}
	if m.Into != "" {
		place.File, place.Section, _ = strings.Cut(m.Into, "#")
	}
	if g.Target, g.Section, g.Content = &place.File, nil, "- "+l.Text; place.Section != "" {
		g.Section = &place.Section
	}
	// A person rewords with the flag, or in the plan's own file.
	path, err := b.weigh(g, l, live, from, m.Reword != "" || l.Text != lessonText(live.Text))
	if err != nil {
		return nil, err
	}
	if g.Action == toSkip && g.Remove {
		b.archive("Duplicates", live.Entry())
		b.leave(from, g, nil)
		b.act(g.act(item))
		return nil, nil
	}
	if !b.mayMerge(g, path, m) {
		b.act(g.act(item))
		b.done.Unfinished = true
		return nil, nil
	}
	b.Write(path, lessonfile.Insert(b.Read(path), place.Section, g.Content))
	if g.Action, g.Reason, g.Matches, g.Merged = toAppend, nil, nil, true; !keepLive {
		b.leave(from, g, &lessonfile.Record{Lesson: live.Content(), Time: live.InForce(), Via: lessonfile.ByGraduate})
	}
	merged := g.act(item)
	merged.Action, merged.Lesson = "merged", l.Text
	b.act(merged)
	return &l, nil
}

const readBoth = "if two lines on one subject agree, merge with --items N --keep-both"

// mayMerge applies the person's flags to what stands in a lesson's way, and says what is left.
func (b *bench) mayMerge(g *graduand, path string, m Merging) bool {
	protected := func(path string) bool { return b.IsProtected(path) && !m.Force }
	isShared := func(old lessonfile.Match) bool { return b.ScopeHolding(b.Locate(old.File)) == "" }
	switch {
	case g.Action == toReword:
		b.advise(`reword with --items N --reword "…"`)
	case g.Action == inConflict && !m.Replace && !m.KeepBoth:
		b.advise("settle a conflict with --items N, and --replace or --keep-both")
	case m.Replace && b.ScopeHolding(path) != "" && slices.ContainsFunc(g.Matches, isShared):
		b.advise("one scope's fact replaces no line that all read, so add --keep-both or edit that line")
	case g.Action == toSkip && (!m.KeepBoth || m.Items == ""):
		b.advise(readBoth)
	case protected(path) || protected(filepath.Join(b.Root, *g.Target)) || m.Replace && slices.ContainsFunc(g.Matches, func(old lessonfile.Match) bool { return protected(b.Locate(old.File)) }):
		g.Action, g.Matches, g.Reason = toAppend, nil, new("It would change the agent's core identity")
		b.advise("add --force to change the identity deliberately")
	case !b.Exists(path) && (b.HasFixedFiles || m.Into != "" || strings.HasPrefix(*g.Target, "members/")):
		g.Action, g.Matches, g.Reason = toAppend, nil, new("There is no such file")
		b.advise("create the file, or name another with --into")
	default:
		for i := len(g.Matches) - 1; i >= 0 && m.Replace && g.Action == inConflict; i-- {
			b.supersede(b.Locate(g.Matches[i].File), g.Matches[i:i+1])
		}
		return true
	}
	return false
}

// leave takes a lesson out of the list that it graduated from.
func (b *bench) leave(from store.Scope, g *graduand, record *lessonfile.Record) {
	if l, ok := lessonfile.Find(b.Read(from.Lessons), g.Lesson); ok {
		b.Write(from.Lessons, lessonfile.Remove(b.Read(from.Lessons), l))
	}
	if g.Merged = true; record != nil {
		b.Write(from.Records, lessonfile.Note(b.Read(from.Records), *record))
	}
}
