package change

import (
	"context"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/extract/code"
)

// What may be spent on finding the tools that rely on changed code.
const (
	maxCallerRounds = 6
	maxDependants   = 200
)

// loadDependants reads, on both sides, the unchanged files whose tools or prompts may rely on what changed.
// It goes from the changed declarations to those that mention them, and so on, without parsing.
func (b *builder) loadDependants(ctx context.Context) error {
	s := &callerSearch{builder: b, sought: map[string][]string{}, known: map[[2]string]bool{}, languages: map[syntax.Language]bool{}}
	s.hit = text.Set{}
	for _, f := range b.changed {
		if f.latest().isProgram && !f.base.Generated && code.IsSource(f.latest().path) && !f.latest().Generated {
			s.addEdits(f)
		}
	}
	b.editedNames = append(b.editedNames, slices.Sorted(maps.Keys(s.sought))...)
	if len(s.sought) > 0 {
		s.files = slices.DeleteFunc(slices.Clone(b.sources()), func(file string) bool { return !s.languages[syntax.LanguageOf(file)] })
		b.peekAhead(ctx, s.files)
	}
	for round := 0; round < maxCallerRounds && len(s.sought) > 0 && len(s.found) < maxDependants; round++ {
		if err := s.round(ctx); err != nil {
			return err
		}
	}
	for _, name := range s.found {
		b.relinked[name] = true
	}
	var err error
	b.importers, err = b.load(ctx, s.found, b.loadChanged)
	return err
}

type callerSearch struct {
	*builder
	// sought holds the names to look for next, each with the files that declare it.
	sought    map[string][]string
	known     map[[2]string]bool
	languages map[syntax.Language]bool
	// files are the sources in those languages.
	files []string
	// hit holds the files that mention any of them, and found those of the files that may make tools or prompts.
	hit     text.Set
	found   []string
	imports sync.Map // the words that each file imports
}

func (s *callerSearch) addEdits(f *file) {
	name := f.latest().path
	s.languages[syntax.LanguageOf(name)] = true
	shift := 0
	for _, edit := range udiff.Lines(f.base.Text, f.head.Text) {
		s.addRange(name, f.base.Text, edit.Start, edit.End)
		s.addRange(name, f.head.Text, edit.Start+shift, edit.Start+shift+len(edit.New))
		shift += len(edit.New) - (edit.End - edit.Start)
	}
}

func (s *callerSearch) addRange(file, source string, start, end int) {
	for line := range strings.Lines(source[start:end]) {
		// Within one declaration every line gives the same name, so only its first and those that declare are looked up.
		if name, _ := scope.Declared(line); name != "" || start+len(line) == end {
			s.add(file, scope.Enclosing(source, start))
		}
		if strings.Contains(line, "import ") {
			s.editedNames = slices.AppendSeq(s.editedNames, maps.Keys(importedWords(line)))
		}
		start += len(line)
	}
}

func (s *callerSearch) add(file, name string) {
	if name != "" && !s.known[[2]string{file, name}] {
		s.known[[2]string{file, name}] = true
		s.sought[name] = append(s.sought[name], file)
	}
}

// round finds the declarations that mention what is sought, which are then sought in turn.
func (s *callerSearch) round(ctx context.Context) error {
	files := s.files
	signs := text.SignsOf(slices.Collect(maps.Keys(s.sought))...)
	mentioning := make([][]string, len(files))
	group, _ := work.NewGroup(ctx, runtime.GOMAXPROCS(0))
	const perTask = 32
	for start := 0; start < len(files); start += perTask {
		group.Go(func() error {
			for i := start; i < min(start+perTask, len(files)); i++ {
				mentioning[i] = s.mentioningIn(files[i], signs)
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	s.sought = map[string][]string{}
	for i, file := range files {
		for _, name := range mentioning[i] {
			s.add(file, name)
		}
		if mentioning[i] == nil || s.hit[file] {
			continue
		}
		s.hit[file] = true
		if source, _ := s.peek(s.Head, file); !s.seen[file] && len(s.found) < maxDependants && code.MayDeclare(source, s.library()) {
			s.found = append(s.found, file)
		}
	}
	return nil
}

// mentioningIn returns the declarations of a file that mention what is sought. A mention outside any gives "".
func (s *callerSearch) mentioningIn(file string, signs *text.Signs) (names []string) {
	source, _ := s.peek(s.Head, file)
	if code.IsGenerated(file, source) {
		return nil
	}
	last := -1 // where the last mention ended
	refers := map[string]bool{}
	signs.Any(source, func(end int) bool {
		name := identifierBefore(source, end)
		if _, isKnown := refers[name]; !isKnown {
			refers[name] = slices.ContainsFunc(s.sought[name], func(home string) bool { return s.canRefer(file, source, home, name) })
		}
		if refers[name] {
			if last < 0 || declaresBetween(source, last, end) {
				names = append(names, scope.Enclosing(source, end))
			}
			last = end
		}
		return false
	})
	return names
}

// declaresBetween reports whether two places may lie in different declarations. It is far quicker than looking for those.
func declaresBetween(source string, from, to int) bool {
	if !strings.Contains(source[from:to], "\n") {
		return false
	}
	_, from = text.LineAround(source, from)
	_, to = text.LineAround(source, to)
	for line := range strings.Lines(source[from:to]) {
		if name, _ := scope.Declared(line); name != "" || line[0] > ' ' {
			return true
		}
	}
	return false
}

// identifierBefore returns the whole identifier that ends at an offset, or "".
func identifierBefore(source string, end int) string {
	if end < len(source) && scope.IsNameByte(source[end]) {
		return ""
	}
	start := end
	for start > 0 && scope.IsNameByte(source[start-1]) {
		start--
	}
	return source[start:end]
}

// canRefer reports whether a name in one file can mean what another declares. One of a single word must come with its module's.
func (s *callerSearch) canRefer(file, source, home, name string) bool {
	if language := syntax.LanguageOf(home); file != home && (language == syntax.Java || language == syntax.CSharp) {
		return s.programs[s.Head].MayUse(file, source, home)
	}
	if file == home || len(text.Words(name)) > 1 {
		return true
	}
	module := strings.TrimSuffix(path.Base(home), path.Ext(home))
	if module == "__init__" || module == "index" || module == "mod" || path.Ext(home) == ".go" {
		if path.Dir(file) == path.Dir(home) {
			return true
		}
		module = path.Base(path.Dir(home))
	}
	imported, isKnown := s.imports.Load(file)
	if !isKnown {
		imported = importedWords(source)
		s.imports.Store(file, imported)
	}
	return imported.(text.Set)[module]
}

var importWords = text.SetOf("import from export use mod pub")

// importedWords returns the words on the lines that may be imports.
func importedWords(source string) text.Set {
	words := text.Set{}
	isGap := func(r rune) bool { return r != '-' && (r > 127 || !scope.IsNameByte(byte(r))) }
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(line)
		isGoImport := strings.HasSuffix(line, `"`) && strings.Contains(line, "/")
		first, _, _ := strings.Cut(strings.TrimLeft(line, "} "), " ")
		if isGoImport || importWords[first] || strings.Contains(line, "require(") {
			for word := range strings.FieldsFuncSeq(line, isGap) {
				words[word] = true
			}
		}
	}
	return words
}
