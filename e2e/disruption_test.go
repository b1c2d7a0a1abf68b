//go:build linux

package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/septet/septet/internal/project/database"
	"github.com/septet/septet/internal/testkit"
)

// writingCommands are the commands that write, each with the commands that must come before it.
var writingCommands = []struct{ before, command string }{
	{"septet init", "septet init --workflow"},
	{"septet init; rm septet.yaml", "septet init --solo"},
	{"", "septet review"},
	{"", "septet review --no-record --packet packet.md"},
	{"", "septet review --no-record --also sarif=review.sarif"},
	{"septet review", "septet gate approve"},
	{"septet gate approve", "septet gate advance"},
	{"septet review", "septet gate emergency --reason now"},
	{
		`sed -i s/find_order/get_order/ tools.json
		septet review --format json | tr -d ' \n' | grep -o '"must-fix".*' |
			grep -om1 'fingerprint":"[0-9a-f]*' | head -1 | cut -c15- >.git/finding`,
		"septet gate defer $(cat .git/finding) --reason later",
	},
	{"septet review; septet ledger export >.git/export", "septet ledger import .git/export --db .git/other.db"},
	{"", "septet team repository example.invalid/shop"},
	{"", "septet reviewers new house-style --owner docs"},
	{"septet init", "septet scan logs"},
	{"septet init", "septet scan logs --stage"},
	{"septet init", "septet lessons add Smile."},
	{"septet init; echo '# Idea' >.git/idea", "septet staging propose .git/idea"},
	{"septet init; septet scan logs --stage", "septet staging promote 20"},
	{"septet init; septet staging snapshot; echo Frown. >>lessons.md", "septet staging reset"},
	{"septet init; echo '- [2025-01-01] Smile.' >>lessons.md; septet lessons graduate", "septet lessons merge 20"},
	{"septet init; septet lessons add Smile.", "septet lessons undo"},
}

// Each of the disruptions runs a command in bad conditions, and reports whether the command has to say that it failed.
var disruptions = map[string]func(testDir, *exec.Cmd) (mustComplain bool){
	// No file can grow, which fails a write as a full disk does.
	"a full disk": func(_ testDir, cmd *exec.Cmd) bool {
		cmd.Args[2] = "ulimit -f 0; " + cmd.Args[2]
		_ = cmd.Run()
		return true
	},
	"a read-only folder": func(d testDir, cmd *exec.Cmd) bool {
		d.run(0, "chmod", "-R", "a-w", d.dir, d.state)
		defer d.run(0, "chmod", "-R", "u+w", d.dir, d.state)
		if os.Geteuid() == 0 { // permissions bind root only once it gives up this capability
			cmd.Args[2] = strings.Replace(cmd.Args[2], "exec ", "exec setpriv --bounding-set -dac_override --inh-caps -dac_override ", 1)
		}
		_ = cmd.Run()
		return true
	},
	"a closed pipe": func(_ testDir, cmd *exec.Cmd) bool {
		r, w, _ := os.Pipe()
		r.Close()
		defer w.Close()
		cmd.Stdout = w
		_ = cmd.Run()
		return false
	},
	"an early Ctrl-C": interruptAfter(20 * time.Millisecond),
	"a late Ctrl-C":   interruptAfter(45 * time.Millisecond),
}

// interruptAfter signals a command and its children, as a terminal does. The files must be whole wherever the signal lands.
func interruptAfter(delay time.Duration) func(testDir, *exec.Cmd) bool {
	return func(d testDir, cmd *exec.Cmd) bool {
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		if err := cmd.Start(); err != nil {
			d.Fatal(err)
		}
		time.Sleep(delay)
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGINT)
		_ = cmd.Wait()
		return false
	}
}

var timeOrID = regexp.MustCompile(`[0-9a-f]*[0-9][0-9a-f]*`)

// recoveredFiles lets the next run finish what an interrupted one left, and returns the user's files without times and ids.
func (d testDir) recoveredFiles() map[string]string {
	d.run(0, "sh", "-ec", "septet lessons list; ! test -s .git/septet/ledger.db || septet ledger verify")
	files := map[string]string{}
	for name, content := range d.files() {
		if !strings.HasPrefix(name, ".git/") && filepath.Dir(name) != ".septet" {
			files[timeOrID.ReplaceAllString(name, "0")] = timeOrID.ReplaceAllString(content, "0")
		}
	}
	return files
}

func TestADisruptionLeavesFilesAsTheyWereOrAsTheyShouldBe(t *testing.T) {
	if _, err := exec.LookPath("setpriv"); err != nil && os.Geteuid() == 0 {
		testkit.Skip(t, "as root, needs setpriv")
	}
	for _, w := range writingCommands {
		t.Run(w.command, func(t *testing.T) {
			t.Parallel()
			start := newShop(t)
			start.run(0, "sh", "-ec", w.before)
			checkEachDisruption(t, start, w.command)
		})
	}
}

// checkEachDisruption runs a command in a copy of a folder for each disruption.
// The files must end as they were before, or as an undisturbed run leaves them.
func checkEachDisruption(t *testing.T, start testDir, command string) {
	newCopy := func() testDir {
		d := newTestDir(t)
		d.run(0, "cp", "-a", start.dir+"/.", ".")
		return d
	}
	before := start.recoveredFiles()
	undisturbed := newCopy()
	undisturbed.run(0, "sh", "-c", command)
	after := undisturbed.recoveredFiles()
	for name, disrupt := range disruptions {
		d := newCopy()
		var said strings.Builder
		cmd := d.command("sh", "-c", "exec "+command)
		cmd.Stdout, cmd.Stderr = &said, &said
		mustComplain := disrupt(d, cmd)
		if strings.Contains(said.String(), "goroutine ") || mustComplain && !strings.Contains(said.String(), "hint: ") {
			t.Errorf("with %s it said:\n%s", name, &said)
		}
		if got := d.recoveredFiles(); !cmp.Equal(got, before) && !cmp.Equal(got, after) {
			t.Errorf("%s left (-before +now):\n%s", name, cmp.Diff(before, got))
		}
	}
}

func TestTheLedgerCanBeReadOnAFullDisk(t *testing.T) {
	d := newShop(t)
	onFullDisk := func(code int, command string) string {
		return d.run(code, "sh", "-c", "ulimit -f 0; exec septet "+command+" 2>&1")
	}
	readsAlike := func() {
		t.Helper()
		commands := []string{"gate list", "ledger verify", "ledger export"}
		var got []string
		for _, command := range commands {
			got = append(got, onFullDisk(0, command))
		}
		d.expectCount(onFullDisk(2, "gate emergency --reason now"), "its disk is full", 1)
		for i, command := range commands {
			if want := d.run(0, "sh", "-c", "septet "+command); got[i] != want {
				t.Errorf("%s (-with room +without):\n%s", command, cmp.Diff(want, got[i]))
			}
		}
	}
	d.run(0, "septet", "review")
	readsAlike()

	// As after a crash, the latest entry is only in SQLite's log, whose index is gone.
	db, err := database.Open(t.Context(), filepath.Join(d.dir, ".git/septet/ledger.db"))
	if err != nil {
		t.Fatal(err)
	}
	d.run(0, "sh", "-ec", "septet gate reject; cd .git; mkdir crashed; cp septet/ledger.db septet/ledger.db-wal crashed")
	db.Close()
	d.run(0, "sh", "-ec", "cd .git; test -s crashed/ledger.db-wal; rm -r septet; mv crashed septet")
	d.expectCount(onFullDisk(0, "gate list"), "rejected", 1)
	readsAlike()
}
