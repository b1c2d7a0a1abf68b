package git

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/work"
)

// difference is one line of `git diff-index --raw`.
type difference struct {
	path     string
	now      node // its id is all zeros if only the disk has the content
	unmerged bool
}

// diffIndex compares the index, or by default the tracked files on disk, with a commit.
func (r *Repo) diffIndex(commit string, flags ...string) ([]difference, error) {
	configured, err := r.settings()
	if err != nil {
		return nil, err
	}
	// Looking for edits inside a submodule would run git there, under its own settings.
	args := strings.Fields("diff-index --raw -z --no-abbrev --no-renames --no-ext-diff --no-textconv --ignore-submodules=dirty")
	args = slices.Concat(args, flags, []string{cmp.Or(commit, r.emptyTree), "--"})
	out, err := r.git.withoutFilters(configured.filters).output(args...)
	if err != nil {
		return nil, err
	}
	var differences []difference
	for pair := range slices.Chunk(records(out), 2) {
		fields := strings.Fields(pair[0]) // old mode, new mode, old id, new id, status
		if len(pair) != 2 || len(fields) != 5 {
			return nil, fmt.Errorf("git diff-index: unexpected answer %q", pair[0])
		}
		now, err := parseNode(fields[1], fields[3])
		if err != nil {
			return nil, fmt.Errorf("git diff-index: %w", err)
		}
		differences = append(differences, difference{path: pair[1], now: now, unmerged: fields[4] == "U"})
	}
	return differences, nil
}

// edits is what turns a commit into the index or the working tree.
type edits struct {
	modes  map[string]snapshot.Mode
	stored map[string]string // path → blob, for content that is not read from disk
	nodes  map[string]node   // what git says of tracked paths
}

func newEdits() edits {
	return edits{modes: map[string]snapshot.Mode{}, stored: map[string]string{}, nodes: map[string]node{}}
}

func (e edits) add(d difference) {
	e.modes[d.path] = d.now.mode()
	e.nodes[d.path] = d.now
}

// withEdits completes a comparison, whose head is its base with some edits.
func (r *Repo) withEdits(c *Comparison, name string, e edits, disk snapshot.Tree) *Comparison {
	c.HeadName = name
	c.Paths = slices.Sorted(maps.Keys(e.modes))
	c.HeadStamps = r.uncommittedStamps(e)
	c.Head = snapshot.NewOverlay(c.Base, e.modes, func(path string) ([]byte, error) {
		id, ok := e.stored[path]
		if !ok {
			return disk.Read(path)
		}
		blob, err := r.objects.readAs("blob", id)
		return blob.data, err
	})
	return c
}

func (r *Repo) toIndex(c *Comparison) (*Comparison, error) {
	differences, err := r.diffIndex(c.BaseCommit, "--cached", "--ita-invisible-in-index")
	if err != nil {
		return nil, err
	}
	e := newEdits()
	for _, d := range differences {
		if d.unmerged {
			return nil, problem.InFile(
				d.path, "has a merge conflict, so no one version of it is staged",
				"resolve the conflict and `git add` the file")

		}
		e.add(d)
		e.stored[d.path] = d.now.id
	}
	return r.withEdits(c, "index", e, nil), nil
}

func (r *Repo) toWorkingTree(c *Comparison) (*Comparison, error) {
	listed := work.Start(func() (string, error) {
		return r.git.output("ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard")
	})
	differences, err := r.diffIndex(c.BaseCommit)
	listing, listError := listed()
	if err := cmp.Or(err, listError); err != nil {
		return nil, err
	}
	e := newEdits()
	disk := snapshot.OpenFolder(r.Root)
	for _, d := range differences {
		e.add(d)
		if d.unmerged {
			e.modes[d.path] = leafOnDisk(disk, d.path)
		}
		if d.now.hasID() && leafOnDisk(disk, d.path) == snapshot.Missing {
			e.stored[d.path] = d.now.id // outside a sparse checkout
		}
	}
	c.Untracked = map[string]bool{}
	for _, record := range records(listing) {
		tag, path, _ := strings.Cut(record, " ")
		if tag == "?" {
			c.Untracked[path] = true
		}
		e.addUnwatched(c.Base, disk, tag, path)
	}
	return r.withEdits(c, "working tree", e, disk), nil
}

// addUnwatched adds a file from `git ls-files -v` if diff-index does not look at
// it: it is untracked, or marked assume-unchanged or skip-worktree.
func (e edits) addUnwatched(base, disk snapshot.Tree, tag, path string) {
	if repository, ok := strings.CutSuffix(path, "/"); ok {
		e.modes[repository] = snapshot.Submodule // as `git add` would record it
		return
	}
	if tag == "H" || tag == "M" { // tracked or unmerged, so diff-index has seen it
		return
	}
	mode := leafOnDisk(disk, path)
	if mode != snapshot.Missing {
		e.modes[path] = mode
		return
	}
	// An absent file is a deletion if it is marked assume-unchanged ("h"). Any other was left out by a sparse checkout.
	was, _ := snapshot.Stat(base, path)
	switch {
	case tag != "h" || was == snapshot.Submodule || e.modes[path] == snapshot.Submodule:
	case was == snapshot.Missing:
		delete(e.modes, path)
	default:
		e.modes[path] = snapshot.Missing
	}
}

// leafOnDisk returns File, Link or Missing. A path in a folder that cannot be
// listed counts as a file, so that reading it reports the fault.
func leafOnDisk(disk snapshot.Tree, path string) snapshot.Mode {
	mode, err := snapshot.Stat(disk, path)
	switch {
	case err != nil:
		return snapshot.File
	case mode == snapshot.File || mode == snapshot.Link:
		return mode
	}
	return snapshot.Missing
}
