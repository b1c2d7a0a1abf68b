package snapshot

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// selfNamed returns a tree in which each file holds its own path.
func selfNamed(names ...string) Tree {
	files := map[string][]byte{}
	for _, name := range names {
		files[name] = []byte(name)
	}
	return Memory(files)
}

func onDisk(t *testing.T, names ...string) string {
	t.Helper()
	root := t.TempDir()
	for _, name := range names {
		file := filepath.Join(root, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(name), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func wantPaths(t interface{ Fatalf(string, ...any) }, tree Tree, want ...string) {
	if got, err := Paths(tree); err != nil || !slices.Equal(got, want) {
		t.Fatalf("got paths %q, %v; want %q", got, err, want)
	}
}

func wantAbsent(t *testing.T, tree Tree, names ...string) {
	t.Helper()
	for _, name := range names {
		mode, _ := Stat(tree, name)
		entries, _ := tree.List(name)
		if _, err := tree.Read(name); mode != Missing || len(entries) > 0 || !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: mode %d, entries %v, read gives %v", name, mode, entries, err)
		}
	}
}

func TestEveryTreeKeepsTheContract(t *testing.T) {
	names := []string{"B", "a.txt", "a/b/c", "a/d"}
	for kind, tree := range map[string]Tree{
		"folder":  OpenFolder(onDisk(t, names...)),
		"memory":  selfNamed(names...),
		"overlay": NewOverlay(selfNamed(append(names, "a/gone/x")...), map[string]Mode{"a/gone/x": Missing}, nil),
	} {
		t.Run(kind, func(t *testing.T) {
			wantPaths(t, tree, names...)
			if got, err := tree.List("."); err != nil || !slices.Equal(got, []Entry{{"B", File}, {"a", Dir}, {"a.txt", File}}) {
				t.Errorf("listed %v, %v", got, err)
			}
			if got, err := tree.Read("a/b/c"); err != nil || string(got) != "a/b/c" {
				t.Errorf("read %q, %v", got, err)
			}
			if _, err := tree.Read("a"); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("reading a folder gives %v", err)
			}
			wantAbsent(t, tree, "nothing", "a/gone", "a.txt/x", "..", "../a.txt", "/a.txt", "a/../../a.txt")
		})
	}
}

func TestFolderFollowsNoLinkAndHidesGit(t *testing.T) {
	root, outside := onDisk(t, ".git/config", "sub/.git", "sub/a"), onDisk(t, "private")
	if err := errors.Join(os.Symlink(outside, filepath.Join(root, "out")), os.Symlink("./sub/", filepath.Join(root, "in"))); err != nil {
		t.Skip(err)
	}
	tree := OpenFolder(root)
	wantPaths(t, tree, "in", "out", "sub/a")
	wantAbsent(t, tree, "out/private", "in/a", ".git/config")
	// A commit holds the target as it was typed, and the two must compare equal.
	if target, err := tree.Read("in"); err != nil || string(target) != "./sub/" {
		t.Errorf("got %q, %v", target, err)
	}
}

func TestOverlayAgreesWithAMap(t *testing.T) {
	anyPath := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b"}), 1, 3).Draw(t, "parts"), "/")
	})
	anyFiles := rapid.Custom(func(t *rapid.T) []string {
		names := rapid.SliceOfDistinct(anyPath, rapid.ID).Draw(t, "names")
		return slices.DeleteFunc(slices.Clone(names), func(dir string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return name != dir && Under(name, dir) })
		})
	})
	rapid.Check(t, func(t *rapid.T) {
		before, after := anyFiles.Draw(t, "before"), anyFiles.Draw(t, "after")
		edits := map[string]Mode{}
		for _, name := range before {
			edits[name] = Missing
		}
		for _, name := range after {
			edits[name] = File
			if slices.Contains(before, name) {
				delete(edits, name)
			}
		}
		tree := NewOverlay(selfNamed(before...), edits, selfNamed(after...).Read)
		wantPaths(t, tree, slices.Sorted(slices.Values(after))...)
		for _, name := range slices.Concat(before, after) {
			if _, err := tree.Read(name); (err == nil) != slices.Contains(after, name) {
				t.Fatalf("reading %s gives %v", name, err)
			}
		}
	})
}

func TestReplacingAFolderHidesWhatWasInIt(t *testing.T) {
	for _, mode := range []Mode{Missing, File, Link, Submodule} {
		wantAbsent(t, NewOverlay(selfNamed("a/b/c"), map[string]Mode{"a": mode}, nil), "a/b", "a/b/c")
	}
}

func TestRemovingAPathThatIsNotThereChangesNothing(t *testing.T) {
	wantPaths(t, NewOverlay(selfNamed("a"), map[string]Mode{"a/b": Missing, "c/d": Missing}, nil), "a")
}

func TestOverlayIgnoresPathsOutsideTheTree(t *testing.T) {
	tree := selfNamed("/etc/a", "../b", "c")
	wantPaths(t, tree, "c")
	wantAbsent(t, tree, "/etc/a", "../b")
}

func TestWalkEntersOnlyTheFoldersAskedFor(t *testing.T) {
	var seen []string
	err := Walk(selfNamed("a/x", "b/y"), ".", func(name string, _ Mode) bool {
		seen = append(seen, name)
		return name != "a"
	})
	if err != nil || !slices.Equal(seen, []string{"a", "b", "b/y"}) {
		t.Errorf("saw %q, %v", seen, err)
	}
}

func TestUnderNeedsAWholeName(t *testing.T) {
	if !Under("a/b", "a") || !Under("a", "a") || !Under("a", ".") || Under("ab/c", "a") || Under("a", "a/b") {
		t.Error("wrong answer")
	}
}

func TestSub(t *testing.T) {
	sub := Sub(map[string][]byte{"base/a": nil, "head/b/c": nil}, "head/")
	if got := slices.Collect(maps.Keys(sub)); !slices.Equal(got, []string{"b/c"}) {
		t.Errorf("got %q", got)
	}
}

func TestReadUpToStopsAtTheLimit(t *testing.T) {
	for size, want := range map[int64]error{MaxFileSize: nil, MaxFileSize + 1: ErrTooLarge} {
		data, err := ReadUpTo(strings.NewReader(strings.Repeat("a", MaxFileSize)), size)
		if len(data) != MaxFileSize || !errors.Is(err, want) {
			t.Errorf("size %d: got %d bytes, %v", size, len(data), err)
		}
	}
	if _, err := ReadUpTo(strings.NewReader("a"), 2); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a short file gives %v", err)
	}
}
