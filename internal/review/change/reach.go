package change

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/tokenizer"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/extract"
	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/review/extract/component"
	"github.com/septet/septet/internal/review/fact"
)

// This file finds the unchanged files that a change bears on.

// These bound the work of totalling one agent, so that a small change stays cheap in a repository of any size.
const (
	maxEntriesListed   = 3000
	maxFilesTotalled   = 500
	maxMembersTotalled = 150 // more tools than most providers take in one call
	batchSize          = 4   // the same on every machine, so that totals are too
)

// toolKinds are the kinds of fact that are a tool or part of its code.
var toolKinds = text.SetOf("tool call statement")

// loadLinked reads the unchanged files that the change bears on.
func (b *builder) loadLinked(ctx context.Context) error {
	if b.Audit {
		return b.followData(ctx) // there is nothing else
	}
	if err := b.loadDependants(ctx); err != nil {
		return err
	}
	if err := b.followData(ctx); err != nil {
		return err
	}
	b.totalling = true
	for _, f := range slices.Concat(b.changed, b.importers) {
		b.edited = append(b.edited, f.editedFacts()...)
	}
	if !b.Uncounted && slices.ContainsFunc(b.edited, hasTokens) {
		tokenizer.Preload()
	}
	paths, err := b.filesLinkingRemoved()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(b.edited, func(f fact.Fact) bool { return toolKinds[f.Head().Kind] }) {
		if err := b.loadMore(ctx, []string{config.FileName}); err != nil { // it may govern the tool
			return err
		}
	}
	naming, err := b.filesNamingTools()
	if err != nil {
		return err
	}
	paths = append(paths, naming...)
	search := b.planSearch()
	waitForSearch := work.Start(func() ([]string, error) { return b.searchHarness(search) })
	agentsErr := b.loadAgents(ctx)
	harness, err := waitForSearch()
	if err := cmp.Or(agentsErr, err); err != nil {
		return err
	}
	return b.loadMore(ctx, append(paths, harness...))
}

func (b *builder) loadAgents(ctx context.Context) error {
	starts := b.touchedAgents()
	for _, agent := range slices.Sorted(maps.Keys(starts)) {
		if err := b.loadAgent(ctx, agent, starts[agent]); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) loadMore(ctx context.Context, paths []string) error {
	linked, err := b.load(ctx, paths, b.loadUnchanged)
	b.linked = append(b.linked, linked...)
	return err
}

// loadAgent reads an agent's files, nearest first, until it has enough members.
func (b *builder) loadAgent(ctx context.Context, agent, start string) error {
	paths, err := b.filesOf(agent, start)
	if err != nil {
		return err
	}
	members := 0
	for batch := range slices.Chunk(paths, batchSize) {
		if members >= maxMembersTotalled {
			b.partial[agent] = true
			break
		}
		before := len(b.linked)
		if err := b.loadMore(ctx, batch); err != nil {
			return err
		}
		for _, f := range b.linked[before:] {
			for _, member := range f.head.Facts {
				if countsTowardsTotals(member) {
					members++
				}
			}
		}
	}
	return nil
}

// filesNamingTools finds the files that name a tool which is gone, or newly
// governed. Any prompt may mention it, and any file may define it.
func (b *builder) filesNamingTools() ([]string, error) {
	search := &wordSearch{words: slices.Collect(maps.Keys(goneTools(slices.Concat(b.changed, b.importers))))}
	for _, edited := range b.edited {
		if isEntry(edited) {
			search.words = append(search.words, edited.Head().Name)
		}
	}
	if len(search.words) == 0 {
		return nil, nil
	}
	for i, name := range search.words {
		search.words[i] = unqualified(name)
	}
	everything, err := b.candidates()
	if err != nil {
		return nil, err
	}
	matches := search.matches
	if len(search.words) > maxNamesSought {
		matches = namesOneOf(search.words)
	}
	found, err := snapshot.Search(b.Head, everything, matches)
	slices.Sort(found)
	return found, err
}

// namesOneOf returns a search whose time does not grow with the number of names.
func namesOneOf(names []string) func(string, []byte) bool {
	wanted := text.SetOf(strings.Join(names, " "))
	isGap := func(r rune) bool { return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return func(_ string, data []byte) bool {
		source, _ := text.Decode(data) // binary data holds no word
		for word := range strings.FieldsFuncSeq(strings.ReplaceAll(source, `\n`, " "), isGap) {
			if wanted[word] || wanted[withoutServer(word)] {
				return true
			}
		}
		return false
	}
}

// unqualified returns a tool's name without its adapter's, which is how the adapter lists it.
func unqualified(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// isEntry reports whether a fact is a tool's entry in septet.yaml.
func isEntry(f fact.Fact) bool {
	t, ok := f.(*fact.Tool)
	return ok && t.Dialect == fact.EntryDialect
}

// candidates lists every file of the head that may hold facts.
func (b *builder) candidates() (paths []string, err error) {
	err = snapshot.Walk(b.Head, ".", func(name string, mode snapshot.Mode) bool {
		if mode != snapshot.Dir && (b.isCandidate(name) || b.isCode(name)) {
			paths = append(paths, name)
		}
		return mode == snapshot.Dir && b.mayEnter(name)
	})
	return paths, err
}

// filesLinkingRemoved returns the skills, manifests and plugins' texts that may name a removed file.
func (b *builder) filesLinkingRemoved() ([]string, error) {
	isFile := func(name string) bool { return b.modeInHead(name) == snapshot.File }
	var linking, inPlugins []string
	above := text.Set{}
	for _, f := range b.changed {
		if !f.base.exists || f.head.exists && f.base.path == f.head.path {
			continue
		}
		if skill := extract.SkillOf(f.base.path, isFile); skill != "" {
			linking = append(linking, skill)
		}
		for folder := path.Dir(f.base.path); !above[folder]; folder = path.Dir(folder) {
			above[folder] = true
			linking = append(linking, slices.DeleteFunc(component.ManifestsIn(folder), func(name string) bool { return !isFile(name) })...)
		}
		if plugin := component.PluginOf(f.base.path, existsIn(b.Head)); plugin != "" {
			inPlugins = append(inPlugins, "/"+strings.TrimPrefix(f.base.path, plugin+"/"))
		}
	}
	if len(inPlugins) == 0 {
		return linking, nil
	}
	texts, err := b.candidates()
	if err != nil {
		return nil, err
	}
	texts = slices.DeleteFunc(texts, func(name string) bool { return path.Ext(name) != ".md" })
	found, err := snapshot.Search(b.Head, texts, (&wordSearch{words: inPlugins}).matches)
	slices.Sort(found)
	return append(linking, found...), err
}

// touchedAgents returns the agents whose totals may have moved, each with a changed file.
func (b *builder) touchedAgents() map[string]string {
	starts := map[string]string{}
	for _, member := range b.edited {
		h := member.Head()
		isFirst := starts[h.Agent] == "" || h.File < starts[h.Agent]
		if isFirst && countsTowardsTotals(member) && !isDeclared(h.Agent) {
			starts[h.Agent] = h.File
		}
	}
	return starts
}

func (b *builder) isCandidate(name string) bool {
	return extract.MayHoldFacts(name, b.Settings.Config) && b.areaOf(name) == "" && !b.isExcluded(name)
}

// mayEnter reports whether a folder can hold agent files.
func (b *builder) mayEnter(dir string) bool {
	return len(b.Settings.Config.Include) > 0 || b.isCandidate(dir+"/AGENTS.md")
}

// filesOf lists the files that may belong to an agent, nearest to start first.
func (b *builder) filesOf(agent, start string) ([]string, error) {
	root, isAssistant := strings.CutPrefix(agent, extract.Assistant)
	root = strings.TrimPrefix(root, packagePrefix)
	// Code is read for totals only if code changed: a snapshot already lists its tools.
	withCode := slices.ContainsFunc(b.edited, func(f fact.Fact) bool {
		return f.Head().Agent == agent && countsTowardsTotals(f) && code.IsSource(f.Head().File)
	})
	files, cut, err := b.nearest(path.Dir(start), root, maxFilesTotalled, maxEntriesListed, func(dir string) bool {
		folder, ok := extract.AssistantFolder(dir + "/file")
		return ok == isAssistant && (!ok || folder == root) && b.mayEnter(dir)
	}, func(name string) bool {
		_, ok := extract.AssistantFolder(name)
		return ok == isAssistant && b.isCandidate(name) || withCode && !isAssistant && b.isCode(name)
	})
	b.partial[agent] = cut
	return files, err
}

// nearest lists the wanted files outwards from the folder start, as far up as root. cut says that a limit stopped it.
func (b *builder) nearest(start, root string, most, mostListed int, enter, want func(string) bool) (files []string, cut bool, err error) {
	queue := []string{start}
	queued := text.Set{start: true}
	listed := 0
	enqueue := func(dir string) {
		if !queued[dir] {
			queued[dir] = true
			queue = append(queue, dir)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		dir := queue[0]
		entries, err := b.Head.List(dir)
		if err != nil {
			return nil, false, err
		}
		for _, entry := range entries {
			listed++
			if listed > mostListed || len(files) == most {
				return files, true, nil
			}
			name := path.Join(dir, entry.Name)
			switch {
			case entry.Mode == snapshot.Dir && enter(name):
				enqueue(name)
			case entry.Mode != snapshot.Dir && want(name):
				files = append(files, name)
			}
		}
		if dir != root && dir != "." {
			enqueue(path.Dir(dir))
		}
	}
	return files, false, nil
}

// goneTools returns the names of the tools that the files defined and no longer do.
func goneTools(files []*file) map[string]bool {
	gone := map[string]bool{}
	for _, f := range files {
		for _, t := range fact.Only[*fact.Tool](f.base.everyFact()) {
			if !t.Addendum {
				gone[t.Name] = true
			}
		}
	}
	for _, f := range files {
		for _, t := range fact.Only[*fact.Tool](f.head.everyFact()) {
			if !t.Addendum {
				delete(gone, t.Name)
			}
		}
	}
	return gone
}
