package snapshot

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// Overlay is a tree with some paths added, replaced or removed.
type Overlay struct {
	under  Tree
	edits  map[string]Mode
	read   func(path string) ([]byte, error)
	inDir  map[string]map[string]Mode // edits, and the folders above them, by parent
	listed sync.Map                   // folder → []Entry
}

// NewOverlay lays edits over a tree, which may be nil. Missing removes a path,
// and read supplies the content of the others.
func NewOverlay(under Tree, edits map[string]Mode, read func(path string) ([]byte, error)) *Overlay {
	o := &Overlay{under: under, edits: edits, read: read, inDir: map[string]map[string]Mode{}}
	for name, mode := range edits {
		for ; name != "." && Inside(name); name = path.Dir(name) {
			dir, base := path.Dir(name), path.Base(name)
			if o.inDir[dir] == nil {
				o.inDir[dir] = map[string]Mode{}
			}
			// A file and a folder can take each other's place; the one that exists wins.
			if known := o.inDir[dir][base]; known == Missing || known == Dir && mode != Missing {
				o.inDir[dir][base] = mode
			}
			mode = Dir // of everything above the edited path
		}
	}
	return o
}

// Memory returns a tree that holds the given files and nothing else.
func Memory(files map[string][]byte) Tree {
	edits := make(map[string]Mode, len(files))
	for name := range files {
		edits[name] = File
	}
	return NewOverlay(nil, edits, func(name string) ([]byte, error) { return files[name], nil })
}

// Sub returns the files whose paths start with prefix, without it.
func Sub(files map[string][]byte, prefix string) map[string][]byte {
	sub := map[string][]byte{}
	for name, data := range files {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			sub[rest] = data
		}
	}
	return sub
}

// List implements Tree.
func (o *Overlay) List(dir string) ([]Entry, error) {
	if entries, ok := o.listed.Load(dir); ok {
		return entries.([]Entry), nil
	}
	var below []Entry
	if o.showsUnder(dir) {
		var err error
		below, err = o.under.List(dir)
		if err != nil || o.inDir[dir] == nil {
			return below, err
		}
	}
	modes := map[string]Mode{}
	for _, entry := range below {
		modes[entry.Name] = entry.Mode
	}
	for name, mode := range o.inDir[dir] {
		if mode == Dir {
			child := path.Join(dir, name)
			inside, err := o.List(child)
			if err != nil {
				return nil, err
			}
			if len(inside) == 0 {
				// Removals leave no empty folder, and leave alone a file of the folder's name.
				mode = modes[name]
				if mode == Dir || !o.showsUnder(child) {
					mode = Missing
				}
			}
		}
		modes[name] = mode
	}
	var entries []Entry
	for name, mode := range modes {
		if mode != Missing {
			entries = append(entries, Entry{Name: name, Mode: mode})
		}
	}
	slices.SortFunc(entries, ByName)
	o.listed.Store(dir, entries)
	return entries, nil
}

// Read implements Tree.
func (o *Overlay) Read(name string) ([]byte, error) {
	switch mode := o.edits[name]; {
	case !Inside(name):
	case mode == File || mode == Link:
		return o.read(name)
	case o.showsUnder(name):
		return o.under.Read(name)
	}
	return nil, NotFound(name)
}

// showsUnder reports whether no edit has replaced a path or a folder above it.
func (o *Overlay) showsUnder(name string) bool {
	for ; name != "." && Inside(name); name = path.Dir(name) {
		if mode, edited := o.edits[name]; edited && mode != Dir {
			return false
		}
	}
	return o.under != nil
}
