package change

import (
	"context"
	"path"
	"runtime"
	"slices"
	"sync"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/review/extract"
	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/review/fact"
)

// programOf lets source files see those around them. One that cannot be read is as good as absent.
func (b *builder) programOf(tree snapshot.Tree, parsed *scope.Cache) *scope.Program {
	return &scope.Program{
		Parsed:  parsed,
		Sources: sync.OnceValue(func() []string { return b.sourcesOf(tree) }),
		Peek:    func(name string) (string, bool) { return b.peek(tree, name) },
		Read: func(name string) (string, bool) {
			source, ok := b.peek(tree, name)
			masked, _ := secret.MaskFile(name, source)
			return masked, ok && !code.IsGenerated(name, source)
		},
		List: b.lister(tree),
	}
}

func (b *builder) lister(tree snapshot.Tree) func(string) []string {
	var listed sync.Map
	return func(dir string) []string {
		if names, ok := listed.Load(dir); ok {
			return names.([]string)
		}
		var names []string
		if snapshot.Inside(dir) {
			entries, _ := tree.List(dir)
			for _, entry := range entries {
				names = append(names, entry.Name)
			}
		}
		listed.Store(dir, names)
		return names
	}
}

// peek returns a file's text, unmasked. One that is the same on both sides is read once.
func (b *builder) peek(tree snapshot.Tree, name string) (string, bool) {
	if !b.Audit && !b.mayDiffer[name] {
		tree = b.Head
	}
	if source, ok := b.peeked.Load(peekKey{tree, name}); ok {
		return source.(string), source != ""
	}
	c, err := b.fetch(tree, name)
	if err != nil || c.fault != nil || c.mode != snapshot.File || b.isExcluded(name) {
		c.data = nil
	}
	source := b.keepPeeked(tree, name, c.data)
	return source, source != ""
}

type peekKey struct {
	tree snapshot.Tree
	name string
}

func (b *builder) keepPeeked(tree snapshot.Tree, name string, data []byte) string {
	source, notText := decode(name, data)
	if notText != nil {
		source = ""
	}
	if b.peekedBytes.Add(int64(len(source))) < maxPeeked {
		b.peeked.Store(peekKey{tree, name}, source)
	}
	return source
}

// peekAhead reads some of the head's sources in bulk, which is quicker than asking git for each. Peek reads any that it misses.
func (b *builder) peekAhead(ctx context.Context, names []string) {
	const worthAProcess = 40
	if len(names) < worthAProcess {
		return
	}
	group, _ := work.NewGroup(ctx, runtime.GOMAXPROCS(0))
	for share := range slices.Chunk(names, max(worthAProcess, len(names)/runtime.GOMAXPROCS(0)+1)) {
		group.Go(func() error {
			_, err := snapshot.Search(b.Head, share, func(name string, data []byte) bool {
				if len(data) < snapshot.MaxFileSize && b.modeInHead(name) == snapshot.File {
					b.keepPeeked(b.Head, name, data)
				}
				return false
			})
			return err
		})
	}
	_ = group.Wait()
}

// What may be spent on knowing the source around a change.
const (
	maxSources       = 4000
	maxSourceEntries = 20_000
	maxPeeked        = 48 << 20
)

// listSources returns the project's own source, the nearest to the change first.
func (b *builder) listSources() []string {
	start := "."
	if i := slices.IndexFunc(b.Paths, b.isCode); i >= 0 && !b.Audit {
		start = path.Dir(b.Paths[i])
	}
	// An error shows again when a changed file is read.
	files, _, _ := b.nearest(start, ".", maxSources, maxSourceEntries, b.mayEnter, b.isCode)
	return files
}

// sourcesOf adds, for the base, the files that the change has moved or deleted.
func (b *builder) sourcesOf(tree snapshot.Tree) []string {
	if tree == b.Head {
		return b.sources()
	}
	changed := slices.DeleteFunc(slices.Clone(b.Paths), func(name string) bool { return !b.isCode(name) })
	return slices.Compact(slices.Sorted(slices.Values(append(changed, b.sources()...))))
}

func (b *builder) library() *library.Library { return b.Settings.Models() }

func (b *builder) isCode(name string) bool {
	return code.IsSource(name) && b.areaOf(name) == "" && !b.isExcluded(name)
}

// everyFact includes those that the file's code led to in other files.
func (v *version) everyFact() []fact.Fact {
	facts := v.Facts
	for _, other := range v.Others {
		facts = append(slices.Clip(facts), other.Facts...)
	}
	return facts
}

// gather moves each fact that was found by way of another file to its own, where it counts once.
func gather(files, changed []*file) []*file {
	isChanged := map[string]bool{}
	byPath := [2]map[string]*file{{}, {}}
	for _, f := range changed {
		isChanged[f.base.path], isChanged[f.head.path] = true, true
	}
	for _, f := range files {
		byPath[0][f.base.path], byPath[1][f.head.path] = f, f
	}
	sideOf := func(f *file, side int) *version { return [2]*version{&f.base, &f.head}[side] }
	for _, from := range files {
		for side := range 2 {
			for _, other := range sideOf(from, side).Others {
				if from.readOnce && isChanged[other.Path] {
					continue // it saw only the head of that file
				}
				home := byPath[side][other.Path]
				if home == nil {
					home = &file{base: version{path: other.Path}, head: version{path: other.Path}}
					byPath[0][other.Path], byPath[1][other.Path], files = home, home, append(files, home)
				}
				v := sideOf(home, side)
				v.Text, v.Counts = other.Text, append(slices.Clip(v.Counts), other.Counts...)
				v.Agent = v.Agent || slices.ContainsFunc(other.Facts, extract.IsAgentCode)
				v.Facts = withFacts(v.Facts, other.Facts)
			}
		}
	}
	return files
}

// withFacts adds facts, or what each adds to the same one found by another route.
func withFacts(facts, more []fact.Fact) []fact.Fact {
	type place struct {
		line, column int
		kind, id     string
	}
	placeOf := func(f fact.Fact) place {
		h := f.Head()
		if h.Kind == "prompt" {
			return place{h.Line, h.Column, h.Kind, ""}
		}
		return place{h.Line, h.Column, h.Kind, h.ID}
	}
	facts = slices.Clone(facts)
	index := map[place]int{}
	for i, known := range slices.Backward(facts) {
		index[placeOf(known)] = i
	}
	for _, found := range more {
		if i, known := index[placeOf(found)]; known {
			facts[i] = merged(facts[i], found)
		} else {
			index[placeOf(found)] = len(facts)
			facts = append(facts, found)
		}
	}
	return facts
}

// merged chooses between two facts that stand for the same thing. Only a prompt's role can differ.
func merged(first, found fact.Fact) fact.Fact {
	if prompt, ok := found.(*fact.Prompt); ok && prompt.Role != fact.RoleSystem {
		return first
	}
	return found
}

// definitions holds the places in a list of pairs of one tool: in code, and in snapshots of it.
type definitions struct{ inCode, inSnapshot []int }

// countOnce leaves one pair for a tool that is both in code and in a snapshot of it.
func countOnce(pairs []fact.Pair) []fact.Pair {
	byTool := map[[2]string]definitions{}
	for i, pair := range pairs {
		t, isTool := pair.Latest().(*fact.Tool)
		if !isTool || t.Governed {
			continue
		}
		d := byTool[[2]string{t.Agent, t.Name}]
		if t.Dialect == fact.CodeDialect {
			d.inCode = append(d.inCode, i)
		} else {
			d.inSnapshot = append(d.inSnapshot, i)
		}
		byTool[[2]string{t.Agent, t.Name}] = d
	}
	dropped := map[int]bool{}
	for _, d := range byTool {
		d.drop(pairs, dropped)
	}
	var kept []fact.Pair
	for i, pair := range pairs {
		if !dropped[i] {
			kept = append(kept, pair)
		}
	}
	return kept
}

// drop notes the pairs that would repeat another. The code's stands unless the snapshot shows more.
func (d definitions) drop(pairs []fact.Pair, dropped map[int]bool) {
	onBothSides := func(i int) bool { return pairs[i].Was != nil && pairs[i].Now != nil }
	// If one of several definitions goes, the tool stays.
	if all := slices.Concat(d.inCode, d.inSnapshot); slices.ContainsFunc(all, onBothSides) {
		for _, i := range all {
			dropped[i] = pairs[i].Now == nil
		}
	}
	if len(d.inCode) == 0 || len(d.inSnapshot) == 0 {
		return
	}
	inCode, inSnapshot := d.inCode[0], d.inSnapshot[0]
	effectOf := func(i int) any { return fact.Value(pairs[i].Now, "declared_effect") }
	switch {
	case dropped[inSnapshot]:
	case !onBothSides(inSnapshot):
		for _, i := range d.inSnapshot {
			dropped[i] = true
		}
	case !onBothSides(inCode), pairs[inSnapshot].Action() == fact.Changed && effectOf(inCode) == effectOf(inSnapshot):
		dropped[inCode] = true
	}
}
