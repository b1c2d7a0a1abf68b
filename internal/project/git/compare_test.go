package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/septet/septet/internal/base/snapshot"
)

func TestRange(t *testing.T) {
	for _, hash := range []string{"sha1", "sha256"} {
		c := branched(t, "--object-format="+hash)
		c.git("tag", "-am", "release", "v1", "HEAD~")
		c.git("update-ref", "refs/heads/--all", "main")
		id := func(name string) string { return c.git("rev-parse", name) }
		onBranch := files{"agent/prompt.md": "two", "note": "new"}
		betweenTips := files{"agent/prompt.md": "two", "note": "new", "later": absent}
		r := c.open()
		for _, want := range []struct {
			spec, base, baseName, headName string
			targetsMain                    bool
			change                         files
		}{
			{"main..change", id("main"), "main", "change", true, betweenTips},
			{"--all..", id("main"), "--all", "HEAD", true, betweenTips},
			{"main...change", id("main~"), "main", "change", true, onBranch},
			{"...main", id("main~"), "HEAD", "main", false, files{"later": "on main"}},
			{"v1", id("main~"), id("main~")[:7], "v1", false, files{"agent/prompt.md": "two"}},
			{id("HEAD"), id("HEAD~"), id("HEAD~")[:7], id("HEAD")[:7], false, files{"note": "new"}},
			{"main~", "", "", "main~", false, files{"agent/prompt.md": "one", "kept": "same"}},
			{"HEAD..HEAD", id("HEAD"), "HEAD", "HEAD", false, files{}},
		} {
			t.Run(hash+" "+want.spec, func(t *testing.T) {
				got := must(r.Range(want.spec))
				wantChange(t, got, want.change)
				wantEqual(t, len(got.Paths), len(want.change))
				wantEqual(t, []string{got.BaseCommit, got.BaseName, got.HeadName}, []string{want.base, want.baseName, want.headName})
				wantEqual(t, len(got.HeadCommit), len(id("HEAD")))
				wantEqual(t, contentOf(got.Target)["later"] != "", want.targetsMain)
			})
		}
		wantEqual(t, must(r.Everything()).Paths, []string{"agent/prompt.md", "kept", "note"})
	}
}

// Each way of naming one change must give the same trees.
func TestAwkwardChangesReadTheSameOnDiskStagedAndCommitted(t *testing.T) {
	c := newCheckout(t)
	check(os.Symlink("./same", c.path("same-link")))
	c.commit("base", files{
		"same": "1", "old name": "moved", "to-folder": "1", "to-file/a/b": "1",
		"to-link/a": "1", "gone/deep/a": "1", ".gitignore": "*.log\n",
	})
	for _, name := range []string{"old name", "to-folder", "to-file", "to-link", "gone"} {
		c.remove(name)
	}
	want := files{
		"new name": "moved", "to-folder/a": "2", "to-file": "2",
		"line\nbreak": "2", "caf\xe9": "2", "-n": "2", `:(glob)"*`: "2", "é/日本": "",
	}
	c.write(want)
	c.write(files{"ignored.log": "2"})
	outside := emptyFolder(t)
	outside.write(files{"a": "private"})
	check(os.Symlink(outside.dir, c.path("to-link")))
	c.git("init", "-q", "nested")
	checkout{t, c.path("nested")}.commit("inner", files{"a": "1"})
	want["to-link"] = "-> " + outside.dir
	want["nested"] = "submodule"
	for _, name := range []string{"old name", "to-folder", "to-file/a/b", "to-link/a", "gone/deep/a"} {
		want[name] = absent
	}

	r := c.open()
	wantChange(t, must(r.WorkingTree("")), want)
	wantChange(t, must(r.Staged("")), files{})
	c.git("add", "-A")
	wantChange(t, must(r.WorkingTree("")), want)
	wantChange(t, must(r.Staged("")), want)
	c.git("commit", "-qm", "change")
	committed := must(r.Range("HEAD"))
	wantChange(t, committed, want)
	wantEqual(t, len(committed.Paths), len(want))
	wantEqual(t, contentOf(must(r.Everything()).Head), contentOf(committed.Head))
	wantEqual(t, must(r.Log(0, []string{"line\nbreak"}))[0].Paths, committed.Paths)
	wantEqual(t, len(must(r.Log(0, []string{`:(glob)"*`, "caf\xe9", "-n"}))), 1)
	for _, name := range []string{"nested", "nested/a", "to-link/a", "to-folder", "../same", "/same", "same/a"} {
		if _, err := committed.Head.Read(name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("reading %s gives %v", name, err)
		}
	}
}

func TestAChangeOfPermissionsIsAChangedPath(t *testing.T) {
	c := branched(t)
	check(os.Chmod(c.path("kept"), 0o755))
	c.commit("allow running", nil)
	wantEqual(t, must(c.open().Range("HEAD")).Paths, []string{"kept"})
}

func TestUnknownRevisionsSayWhatToDo(t *testing.T) {
	c := branched(t).clone()
	r := c.open()
	for spec, hint := range map[string]string{
		"chnage": `did you mean "change"?`, "main..": `did you mean "origin/main"?`, "HEAD~9": "how far back",
		"--output=written": "git branch", "HEAD:kept": "git branch", "a\nHEAD": "git branch",
		"no@{upstream}": "git branch", "": "git branch",
	} {
		_, err := r.Range(spec)
		if got := wantFault(t, err, "unknown revision"); !strings.Contains(got, hint) {
			t.Errorf("%q: got hint %q, want %q", spec, got, hint)
		}
	}
	must(r.Range("HEAD"))
	wantEqual(t, c.git("status", "--porcelain"), "")
}

func TestUnrelatedHistoriesHaveNoMergeBase(t *testing.T) {
	c := branched(t)
	c.git("checkout", "-q", "--orphan", "pages")
	c.commit("start again", nil)
	_, err := c.open().WorkingTree("")
	wantFault(t, err, "no commit in common")
}

func TestShallowClonesFailWithTheCommandThatFixesThem(t *testing.T) {
	origin := branched(t)
	origin.git("checkout", "-q", "main")
	onBranch := files{"agent/prompt.md": "two", "note": "new"}
	for _, branches := range []string{"--single-branch", "--no-single-branch"} {
		for name, compare := range map[string]func(*Repo) (*Comparison, error){
			"default": func(r *Repo) (*Comparison, error) { return r.WorkingTree("") },
			"base":    func(r *Repo) (*Comparison, error) { return r.Staged("origin/main") },
			"range":   func(r *Repo) (*Comparison, error) { return r.Range("origin/main...HEAD") },
			"count":   func(r *Repo) (*Comparison, error) { return r.Range("HEAD~2..") },
		} {
			t.Run(name+branches, func(t *testing.T) {
				c := origin.clone("--depth=1", "--branch=change", branches)
				_, err := compare(c.open())
				c.runHint(err)
				wantChange(t, must(compare(c.open())), onBranch)
			})
		}
	}
	c := origin.clone("--depth=1")
	wantChange(t, must(c.open().WorkingTree("")), files{})
	wantEqual(t, len(must(c.open().Log(0, nil))), 0)
	_, err := c.open().Range("HEAD")
	wantFault(t, err, "cut off")
	c.runHint(err)
	wantChange(t, must(c.open().Range("HEAD")), files{"later": "on main"})
}

func TestIsRange(t *testing.T) {
	c := branched(t)
	c.write(files{"odd..name": "", "backup~": ""})
	r := c.open()
	for spec, want := range map[string]bool{
		"main": true, "HEAD~1": true, "main...": true, "..main": true, "typo..HEAD": true, "HEAD~99": true,
		"kept": false, "agent/prompt.md": false, "missing": false, "odd..name": false, "backup~": false, "HEAD:kept": false,
		"": false, ".": false, "..": false, "../main": false, "./main": false, "main/": false, "--all": false, c.dir: false,
	} {
		if got := r.IsRange(spec); got != want {
			t.Errorf("%q: got %v", spec, got)
		}
	}
}

func TestLogFollowsFirstParents(t *testing.T) {
	c := branched(t)
	c.git("checkout", "-q", "main")
	c.git("merge", "-qm", "merge\n\nwith a body", "change")
	r := c.open()
	merge := Commit{ID: c.git("rev-parse", "HEAD"), Subject: "merge", Paths: []string{"agent/prompt.md", "note"}}
	later := Commit{ID: c.git("rev-parse", "HEAD~"), Subject: "later", Paths: []string{"later"}}
	base := Commit{ID: c.git("rev-parse", "HEAD~2"), Subject: "base", Paths: []string{"agent/prompt.md", "kept"}}
	wantEqual(t, must(r.Log(0, nil)), []Commit{merge, later, base})
	wantEqual(t, must(r.Log(2, nil)), []Commit{merge, later})
	wantEqual(t, must(r.Log(9, []string{"agent"})), []Commit{merge, base})
	wantEqual(t, must(r.Log(1, []string{"."})), []Commit{merge})
	wantEqual(t, len(must(r.Log(0, []string{"*"})))+len(must(r.Log(0, []string{}))), 0)
}

func TestALargeBlobGivesItsFirstBytes(t *testing.T) {
	c := newCheckout(t)
	c.commit("large", files{"large": strings.Repeat("a", 2*snapshot.MaxFileSize), "small": "b"})
	head := must(c.open().Range("HEAD")).Head
	if data, err := head.Read("large"); len(data) != snapshot.MaxFileSize || !errors.Is(err, snapshot.ErrTooLarge) {
		t.Errorf("got %d bytes, %v", len(data), err)
	}
	wantEqual(t, string(must(head.Read("small"))), "b")
}

func TestTreesAreSafeForConcurrentUse(t *testing.T) {
	c := newCheckout(t)
	content := files{}
	for i := range 50 {
		content[fmt.Sprintf("%d/%d", i%7, i)] = strings.Repeat("x", i*3000)
	}
	c.commit("many", content)
	r := c.open()
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { wantEqual(t, contentOf(must(r.Range("HEAD")).Head), content) })
	}
	group.Wait()
}

func BenchmarkOpenAndRange(b *testing.B) {
	c := branched(b)
	for b.Loop() {
		r := must(Open(b.Context(), c.dir))
		must(must(r.Range("HEAD~")).Head.Read("agent/prompt.md"))
		check(r.Close())
	}
}

func BenchmarkOpenAndWorkingTree(b *testing.B) {
	c := branched(b)
	for b.Loop() {
		r := must(Open(b.Context(), c.dir))
		must(r.WorkingTree(""))
		check(r.Close())
	}
}
