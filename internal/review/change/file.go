package change

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/extract"
	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/review/fact"
)

// version is a path on one side of the change.
type version struct {
	extract.Result
	path   string
	exists bool
	skip   fact.Skip // how to account for the file, if it is not read as an agent file

	isProgram bool // source code in any language, outside the areas
	hasSigns  bool // source code that seems to hold tools, prompts or grants
	inArea    bool // among the tests, fixtures, docs or vendored code
	agentLike bool // in an area, although it looks like an agent file
}

// file is a path on both sides, or two paths if it was renamed.
type file struct {
	base, head version
	identical  bool // the sides have the same bytes, so neither was interpreted
	readOnce   bool // both sides share the head's facts
}

// latest returns the head, or the base of a file that was removed.
func (f *file) latest() *version {
	if f.head.exists {
		return &f.head
	}
	return &f.base
}

// keepFactsIfUnread marks an agent file that can no longer be read, and keeps its facts so that it does not look emptied.
func (f *file) keepFactsIfUnread() {
	base, head := &f.base, &f.head
	if !head.exists {
		base.skip.Unread = false // what is gone needs no reading
		return
	}
	if line := f.changedGap(); line > 0 && (base.Agent || head.Agent || head.hasSigns) {
		head.skip = unread(head.path, &text.Error{
			Line:  line,
			Cause: "it has signs of an agent, and syntax that was not understood",
			Hint:  "fix the syntax there; if it is valid, have a person read it and accept it with septet gate overturn",
		})
		f.keepToolsStillNamed()
		return
	}
	switch {
	case base.Agent && head.Generated:
		head.skip = unread(head.path, problem.New(
			"it is now minified, or over 1 MB",
			"check in its source, and list this file under exclude in septet.yaml"))
	case base.Agent && head.Fault != nil:
		head.skip = unread(head.path, head.Fault)
	}
	if head.skip.Unread {
		for _, kept := range base.Facts {
			if kept.Head().Kind != "secret" { // secrets are found even in a file that does not parse
				head.Facts = append(head.Facts, kept)
			}
		}
	}
}

// changedGap returns the first line of a region that was not understood and that the base does not have, or 0.
func (f *file) changedGap() int {
	for _, gap := range f.head.Gaps {
		if !slices.ContainsFunc(f.base.Gaps, func(old code.Gap) bool { return old.Text == gap.Text }) {
			return gap.Line
		}
	}
	return 0
}

// keepToolsStillNamed stops a tool in a broken region from looking removed.
func (f *file) keepToolsStillNamed() {
	found := text.Set{}
	for _, now := range f.head.Facts {
		found[now.Head().Name] = true
	}
	for _, t := range fact.Only[*fact.Tool](f.base.Facts) {
		if !found[t.Name] && strings.Contains(f.head.Text, t.Name) {
			f.head.Facts = append(f.head.Facts, t)
		}
	}
}

// editedFacts returns the facts that only one side of the file has in that form.
func (f *file) editedFacts() []fact.Fact {
	unmatched := map[string][]fact.Fact{} // the base's facts, by kind and id
	for _, was := range f.base.everyFact() {
		key := keyOf(was.Head().Kind, was.Head().ID)
		unmatched[key] = append(unmatched[key], was)
	}
	var edited []fact.Fact
	for _, now := range f.head.everyFact() {
		key := keyOf(now.Head().Kind, now.Head().ID)
		if old := unmatched[key]; len(old) > 0 && fact.Equal(old[0], now) && f.base.path == f.head.path {
			unmatched[key] = old[1:]
		} else {
			edited = append(edited, now)
		}
	}
	for _, gone := range unmatched {
		edited = append(edited, gone...)
	}
	return edited
}

// unread accounts for a file that should have been reviewed and could not be.
func unread(name string, fault *text.Error) fact.Skip {
	return fact.Skip{File: name, Reason: fault.Cause, Unread: true, Line: fault.Line, Hint: fault.Hint}
}
