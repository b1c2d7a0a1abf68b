package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/septet/septet/internal/testkit"
)

// A whole release is built and installed by .ci/installed. These tests cover what that does not reach.

func TestVersionFollowsGit(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_COMMITTER_DATE", "2031-03-04T05:06:07+01:00")
	git := func(args ...string) string {
		out, err := run("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.invalid"}, args...)...)
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	expect := func(given, want string) {
		t.Helper()
		if s, err := newStamp(given); s.version != want || (err != nil) != (want == "") {
			t.Errorf("version for %q is %q (%v), want %q", given, s.version, err, want)
		}
	}
	git("init", "-q")
	expect("", "")
	expect("v1.2.3", "v1.2.3")
	git("commit", "-q", "--allow-empty", "-m", "first")
	git("tag", "nightly")
	expect("", "v0.0.0-20310304040607-"+git("rev-parse", "HEAD")[:12])
	git("tag", "v1.0.0-rc.1")
	git("tag", "v1.0.0")
	expect("", "v1.0.0")
	if err := os.WriteFile("new.go", nil, 0o644); err != nil {
		t.Fatal(err)
	}
	expect("", "v1.0.0+dirty")
	for _, wrong := range []string{"1.2.3", "v1.2", "v1.2.3 -X"} {
		expect(wrong, "")
	}
}

func TestAPreReleaseIsUpgradedToItsRelease(t *testing.T) {
	if _, err := exec.LookPath("dpkg"); err != nil {
		testkit.Skip(t, "needs dpkg")
	}
	versions := []string{"v0.0.0-20310304040607-0123456789ab", "v1.0.0-rc.2", "v1.0.0-rc.10", "v1.0.0", "v1.0.1"}
	for i, newer := range versions[1:] {
		if _, err := run("dpkg", "--compare-versions", debianVersion(versions[i]), "lt", debianVersion(newer)); err != nil {
			t.Errorf("%s is not older than %s: %v", versions[i], newer, err)
		}
	}
}

func TestZipForWindows(t *testing.T) {
	packed, err := zipped((&contents{program: []byte("program")}).forArchive("top"), time.Now())
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := fs.ReadFile(archive, "top/"+programName()); string(got) != "program" {
		t.Errorf("the program is %q: %v", got, err)
	}
}

func TestManPagesKeepTheHelpText(t *testing.T) {
	pages, err := manual(stamp{version: "v1.2.3"})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"septet review [RANGE] [PATH…]", ".TP\n\\fB--all\\fP\nreview everything", "SEPTET_DB", "(auto, always, never)",
	} {
		if !strings.Contains(string(pages["septet-review.1"]), want) {
			t.Errorf("septet-review.1 lacks %q", want)
		}
	}
}
