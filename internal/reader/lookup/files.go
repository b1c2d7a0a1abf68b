// Package lookup holds the read-only tools of a change's reader: read, search and facts. Start at Tools and Files.Run.
package lookup

import (
	"maps"
	"slices"
	"sync"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/review/fact"
)

// Files are what a reader may see of the two sides of a change. They are safe for concurrent use.
type Files struct {
	base, head func() (*side, error)
	factsIn    FactsFunc
}

// FactsFunc returns the facts that one file of a tree holds.
type FactsFunc func(tree snapshot.Tree, name string) ([]fact.Fact, error)

// Open confines a reader to those regular files of two trees that admit accepts. Nothing is listed until it is asked for.
func Open(base, head snapshot.Tree, admit func(name string) bool, factsIn FactsFunc) *Files {
	return &Files{
		base:    sync.OnceValues(func() (*side, error) { return listSide(base, admit) }),
		head:    sync.OnceValues(func() (*side, error) { return listSide(head, admit) }),
		factsIn: factsIn,
	}
}

// TextOf returns a file with its secrets masked, as it is and then as it was. A side that may not be seen is left out.
func (f *Files) TextOf(name string) (both string) {
	for _, open := range []func() (*side, error){f.head, f.base} {
		if s, err := open(); err == nil {
			source, _ := s.text(name)
			both += source + "\n"
		}
	}
	return both
}

// side is the base or the head. A path is opened only if listing the tree gave it, so none can lead elsewhere.
type side struct {
	tree  snapshot.Tree
	files map[string]snapshot.Mode
}

func listSide(tree snapshot.Tree, admit func(string) bool) (*side, error) {
	s := &side{tree: tree, files: map[string]snapshot.Mode{}}
	err := snapshot.Walk(tree, ".", func(name string, mode snapshot.Mode) bool {
		if mode == snapshot.File && admit(name) {
			s.files[name] = mode
		}
		return true
	})
	return s, err
}

func (s *side) has(name string) bool { return s.files[name] == snapshot.File }

// under returns the files at or below a path, sorted.
func (s *side) under(dir string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.files)), func(name string) bool { return !snapshot.Under(name, dir) })
}

// text returns a file with its secrets and account numbers masked, if it may be seen and is text.
func (s *side) text(name string) (string, bool) {
	raw, err := s.read(name)
	if err != nil {
		return "", false
	}
	source, err := text.Decode(raw)
	if err != nil {
		return "", false
	}
	masked, _ := secret.MaskFile(name, source)
	return secret.MaskFileAccounts(name, masked), true
}

func (s *side) read(name string) ([]byte, error) {
	if !s.has(name) {
		return nil, snapshot.NotFound(name)
	}
	return s.tree.Read(name)
}

// confined returns a tree of only the files that may be seen, for code that follows imports.
func (s *side) confined() snapshot.Tree { return snapshot.NewOverlay(nil, s.files, s.read) }
