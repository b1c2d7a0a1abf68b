// Package change builds what reviewers see from two trees and the paths that differ: it extracts facts,
// links them on each side, and pairs the sides. Start with Build.
package change

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/septet/septet/internal/base/cache"

	"github.com/aymanbagabas/go-udiff"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/tokenizer"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/review/extract"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/review/plan"
)

// Input says what to compare.
type Input struct {
	Base, Head snapshot.Tree
	// Paths are the files that may differ. Those that turn out not to are dropped.
	Paths []string
	// Named are the paths that the user named. They are read even among tests or docs.
	Named []string
	// Audit means that the base is empty, and Paths holds every file.
	Audit    bool
	Settings extract.Settings
	// Uncounted leaves tokens at 0, and saves loading the vocabulary.
	Uncounted bool
	// ForReader also gathers what a reader is shown besides the agent's own changed files.
	ForReader bool
	// Cache keeps parsed source for later runs.
	Cache cache.Folder
	// Progress, if set, is told how many files have been read, of those known to be needed. Calls may overlap.
	Progress func(done, total int)
	// Derive returns a linked fact with the fields that policies fill in. If it is nil, those stay empty.
	Derive func(fact.Fact) (fact.Fact, error)
}

// builder holds the state of one call of Build.
type builder struct {
	Input
	changed   []*file
	linked    []*file     // unchanged files that the changed facts refer to
	importers []*file     // unchanged files that are read on both sides, because they use a changed module
	edited    []fact.Fact // the facts that only one side has in that form
	totalling bool        // only unchanged files are left to read
	programs  map[snapshot.Tree]*scope.Program
	sources   func() []string
	roster    func() (*roster, error)
	doubts    doubts
	mayDiffer text.Set
	// editedNames are those of the declarations and imports that the change touches.
	editedNames []string

	peeked      sync.Map
	peekedBytes atomic.Int64

	loaded, toLoad atomic.Int64 // for Progress

	areas     *extract.Areas
	seen      map[string]bool                   // paths that have been read
	used      map[string]bool                   // paths in an area that the agent uses
	newlyUsed map[string]bool                   // those that it did not use before
	imported  map[snapshot.Tree]map[string]bool // what each side's instructions import
	relinked  map[string]bool                   // paths whose meaning changed although their bytes did not
	partial   map[string]bool                   // agents that were not read in full
}

// Build reads the changed files, and then only what their facts link to.
func Build(ctx context.Context, in Input) (*fact.Change, error) {
	b := &builder{Input: in, seen: map[string]bool{}, partial: map[string]bool{}, used: map[string]bool{}, newlyUsed: map[string]bool{}}
	b.areas = &extract.Areas{Config: in.Settings.Config, List: b.listEither}
	if in.Audit && !in.Uncounted {
		tokenizer.Preload()
	}
	b.sources, b.mayDiffer = sync.OnceValue(b.listSources), text.Set{}
	for _, name := range in.Paths {
		b.mayDiffer[name] = true
	}
	b.roster = sync.OnceValues(b.readRoster)
	parsed := &scope.Cache{Folder: in.Cache}
	b.programs = map[snapshot.Tree]*scope.Program{b.Base: b.programOf(b.Base, parsed), b.Head: b.programOf(b.Head, parsed)}
	aliases, err := b.findAliases()
	if err != nil {
		return nil, err
	}
	files, err := b.load(ctx, slices.Concat(in.Paths, aliases), b.loadChanged)
	if err != nil {
		return nil, err
	}
	files, err = b.rereadUsed(ctx, slices.DeleteFunc(files, func(f *file) bool { return f.identical }))
	if err != nil {
		return nil, err
	}
	b.changed = joinRenames(files)
	for _, f := range b.changed {
		f.keepFactsIfUnread()
	}
	if err := b.loadLinked(ctx); err != nil {
		return nil, err
	}
	if err := b.loadNamed(ctx); err != nil {
		return nil, err
	}

	all := gather(slices.Concat(b.changed, b.importers, b.linked), b.changed)
	countsMoved := b.Audit || slices.ContainsFunc(b.edited, hasTokens)
	if countsMoved && !b.Uncounted {
		if err := countTokens(ctx, all); err != nil {
			return nil, err
		}
	}
	if err := b.link(all); err != nil {
		return nil, err
	}
	c := b.assemble(all)
	if in.ForReader {
		c.Surroundings = &fact.Surroundings{Functions: map[string][][2]int{}}
		// A reader that lacks some of its context still has the diff, so a spent budget is no failure.
		_ = work.Contain(func() error {
			b.surround(c, constant.NewEvaluator(b.programs[b.Head], work.NewBudget(ctx, 0)))
			return nil
		})
	}
	return c, ctx.Err()
}

// assemble pairs the linked facts of all the files that were read, and accounts for the changed ones.
func (b *builder) assemble(all []*file) *fact.Change {
	c := &fact.Change{
		Audit:    b.Audit,
		Pairs:    []fact.Pair{},
		Files:    []fact.File{},
		BaseText: map[string]string{},
		HeadText: map[string]string{},
	}
	for _, pair := range countOnce(pairFacts(all)) {
		if pair.Now == nil {
			pair.WithFolder = b.modeInHead(path.Dir(pair.Was.Head().File)) == snapshot.Missing
		}
		if pair.Action() != fact.Same {
			c.Pairs = append(c.Pairs, pair)
		} else {
			c.Unchanged = append(c.Unchanged, pair.Now)
		}
	}
	slices.SortStableFunc(c.Pairs, func(x, y fact.Pair) int { return fact.ByPlace(x.Latest(), y.Latest()) })
	slices.SortStableFunc(c.Unchanged, fact.ByPlace)
	for _, f := range all {
		c.BaseText[f.base.path] = f.base.Text
		c.HeadText[f.head.path] = f.head.Text
	}
	c.Pairs = append(c.Pairs, b.codeEdits(c)...)
	b.fillCoverage(c)
	c.Pairs = slices.Concat(c.Pairs, b.lostRules(c), unlistedTools(c))
	noteRenamedTools(c.Pairs)
	return c
}

// modeInHead returns what the head has at a path. An error reads as Missing, and shows again if the path is read.
func (b *builder) modeInHead(name string) snapshot.Mode {
	mode, _ := snapshot.Stat(b.Head, name)
	return mode
}

// hasTokens reports whether a change to a fact can move a count of tokens.
func hasTokens(f fact.Fact) bool {
	return countsTowardsTotals(f) || f.Head().Kind == "prompt" || f.Head().Governed
}

func countTokens(ctx context.Context, files []*file) error {
	for _, f := range files {
		for _, count := range slices.Concat(f.base.Counts, f.head.Counts) {
			if *count.Into == 0 && ctx.Err() == nil { // the sides of an unchanged file share their facts
				*count.Into = tokenizer.Count(count.Text)
			}
		}
	}
	return ctx.Err()
}

// fillCoverage lists each changed file as read or skipped, and adds the diffs of those that were read.
func (b *builder) fillCoverage(c *fact.Change) {
	hasEditedFact, isInPlan := text.Set{}, text.Set{}
	for _, pair := range c.Pairs {
		h := pair.Latest().Head()
		if h.Kind != "secret" && pair.Action() == fact.Changed || h.Kind == "cut" {
			hasEditedFact[h.File] = true
		}
		if slices.Contains(plan.Kinds, h.Kind) {
			isInPlan[h.File] = true
		}
		for _, name := range editedSources(pair) {
			hasEditedFact[name], isInPlan[name] = true, true
		}
	}
	coverage := fact.Coverage{Read: []string{}, Skipped: []fact.Skip{}}
	for _, f := range b.changed {
		latest := f.latest()
		if latest.HasClient && c.ModelClient == "" {
			c.ModelClient = latest.path
		}
		if latest.skip.Unread {
			coverage.Skipped = append(coverage.Skipped, latest.skip)
			continue
		}
		if gaps := f.head.Gaps; len(gaps) > 0 {
			gap := fact.Skip{File: latest.path, Line: gaps[0].Line, Reason: "syntax that was not understood"}
			coverage.Gaps = append(coverage.Gaps, gap)
		}
		if latest.isProgram && !isInPlan[latest.path] && !b.Audit {
			coverage.NotUnderstood = append(coverage.NotUnderstood, latest.path)
		}
		if !f.base.Agent && !f.head.Agent && !hasEditedFact[latest.path] {
			coverage.Skipped = append(coverage.Skipped, latest.skip)
			continue
		}
		coverage.Read = append(coverage.Read, latest.path)
		if !b.Audit {
			c.Files = append(c.Files, f.summary())
		}
	}
	slices.Sort(coverage.Read)
	slices.Sort(coverage.NotUnderstood)
	slices.SortFunc(coverage.Skipped, func(x, y fact.Skip) int { return strings.Compare(x.File, y.File) })
	c.Coverage = coverage
}

// summary computes the diff from the files' own bytes, so that no git setting can hide a hunk.
func (f *file) summary() fact.File {
	summary := f.action()
	summary.Diff = udiff.Unified("base", "head", f.base.Text, f.head.Text)
	return summary
}

// action says what happened to a file.
func (f *file) action() fact.File {
	summary := fact.File{Path: f.latest().path, Action: fact.Changed}
	switch {
	case !f.base.exists:
		summary.Action = fact.Added
	case !f.head.exists:
		summary.Action = fact.Removed
	case f.base.path != f.head.path:
		summary.OldPath = f.base.path
	}
	return summary
}
