package git

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
)

// emptyTreeID names the tree with no entries, which git knows without storing it.
func emptyTreeID(hash string) string {
	if hash == "sha256" {
		return "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321"
	}
	return "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
}

// node is what a tree or the index holds at one path. The zero node is a missing path.
type node struct {
	bits uint32 // git's mode
	id   string
}

const (
	folderBits    = 0o040000
	linkBits      = 0o120000
	submoduleBits = 0o160000
)

func (n node) mode() snapshot.Mode {
	switch n.bits &^ 0o7777 {
	case 0:
		return snapshot.Missing
	case folderBits:
		return snapshot.Dir
	case linkBits:
		return snapshot.Link
	case submoduleBits:
		return snapshot.Submodule
	}
	return snapshot.File
}

// hasID is false for a file whose content is only on disk. Git gives that an id of zeros.
func (n node) hasID() bool { return strings.Trim(n.id, "0") != "" }

func parseNode(bits, id string) (node, error) {
	parsed, err := strconv.ParseUint(bits, 8, 32)
	return node{bits: uint32(parsed), id: id}, err
}

// folder is a parsed tree object.
type folder struct {
	entries []snapshot.Entry
	nodes   map[string]node
}

func parseFolder(tree object) (*folder, error) {
	f := &folder{nodes: map[string]node{}}
	idSize := len(tree.id) / 2
	for data := tree.data; len(data) > 0; data = data[idSize:] {
		var label []byte
		label, data, _ = bytes.Cut(data, []byte{0})
		bits, name, _ := strings.Cut(string(label), " ")
		n, err := parseNode(bits, hex.EncodeToString(data[:min(idSize, len(data))]))
		// Git stores any tree it is given, even one whose names would hide or leave it.
		_, repeated := f.nodes[name]
		isBadName := name == "" || name == "." || name == ".." || strings.Contains(name, "/")
		if err != nil || len(data) < idSize || repeated || isBadName {
			return nil, problem.New(fmt.Sprintf("tree %s is malformed at %q", short(tree.id), name), "run: git fsck")
		}
		f.nodes[name] = n
		f.entries = append(f.entries, snapshot.Entry{Name: name, Mode: n.mode()})
	}
	slices.SortFunc(f.entries, snapshot.ByName)
	return f, nil
}

// folder returns the entries of a node. A node that is not a folder has none.
func (s *objectStore) folder(n node) (*folder, error) {
	if n.mode() != snapshot.Dir {
		return &folder{}, nil
	}
	if f, ok := s.trees.Load(n.id); ok {
		return f.(*folder), nil
	}
	tree, err := s.readAs("tree", n.id)
	if err != nil {
		return nil, err
	}
	f, err := parseFolder(tree)
	if err == nil {
		s.trees.Store(n.id, f)
	}
	return f, err
}

// readAs reads an object that a commit or the index refers to.
func (s *objectStore) readAs(kind, id string) (object, error) {
	found, err := s.read(id)
	var failed *failure
	switch {
	case errors.Is(err, errNoObject), errors.As(err, &failed) && text.ContainsAny(failed.stderr, "promisor", "lazy fetch"):
		return found, problem.New(
			fmt.Sprintf("%s %s is not in this clone, and Septet fetches nothing", kind, short(id)),
			"run: git fetch --refetch --no-filter")

	case err == nil && found.kind != kind:
		return object{}, problem.New(fmt.Sprintf("object %s is not a %s", short(id), kind), "run: git fsck")
	}
	return found, err
}

// storedTree is the files of a commit. Nothing is read until it is asked for.
type storedTree struct {
	objects *objectStore
	root    node
}

func (t storedTree) find(name string) (node, error) {
	n := t.root
	if name == "." {
		return n, nil
	}
	for part := range strings.SplitSeq(name, "/") {
		f, err := t.objects.folder(n)
		if err != nil {
			return node{}, err
		}
		n = f.nodes[part]
	}
	return n, nil
}

// List implements snapshot.Tree.
func (t storedTree) List(dir string) ([]snapshot.Entry, error) {
	n, err := t.find(dir)
	if err != nil {
		return nil, err
	}
	f, err := t.objects.folder(n)
	if err != nil {
		return nil, err
	}
	return f.entries, nil
}

// Read implements snapshot.Tree.
func (t storedTree) Read(name string) ([]byte, error) {
	n, err := t.find(name)
	if err != nil {
		return nil, err
	}
	if mode := n.mode(); mode != snapshot.File && mode != snapshot.Link {
		return nil, snapshot.NotFound(name)
	}
	blob, err := t.objects.readAs("blob", n.id)
	return blob.data, err
}

// changedPaths lists what differs between two trees. Doing that here saves a
// process, and loads just the folders that a review goes on to read.
func (s *objectStore) changedPaths(before, after node) ([]string, error) {
	paths, err := s.appendChanged(nil, ".", before, after)
	slices.Sort(paths)
	return paths, err
}

func (s *objectStore) appendChanged(paths []string, name string, before, after node) ([]string, error) {
	if before == after {
		return paths, nil
	}
	isLeaf := func(n node) bool { return n.mode() != snapshot.Missing && n.mode() != snapshot.Dir }
	if isLeaf(before) || isLeaf(after) {
		paths = append(paths, name)
	}
	was, err := s.folder(before)
	if err != nil {
		return nil, err
	}
	now, err := s.folder(after)
	if err != nil {
		return nil, err
	}
	for i, entry := range slices.Concat(was.entries, now.entries) {
		old, existed := was.nodes[entry.Name]
		isSecondVisit := existed && i >= len(was.entries)
		if isSecondVisit || old == now.nodes[entry.Name] {
			continue
		}
		paths, err = s.appendChanged(paths, path.Join(name, entry.Name), old, now.nodes[entry.Name])
		if err != nil {
			return nil, err
		}
	}
	return paths, s.git.ctx.Err()
}
