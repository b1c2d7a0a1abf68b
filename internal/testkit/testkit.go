// Package testkit has what the tests of several packages share: the public data, a PostgreSQL server, and seeds for fuzzing.
package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// root is found before any test can change folder. A source file's path would not do: -trimpath removes it.
var root = func() string {
	dir, _ := os.Getwd() // a test starts in its package's folder
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}()

// Root returns the repository's top folder.
func Root() string { return root }

// Shared returns a path in the public data folder: SEPTET_SHARED, or "shared"
// beside the repository. If it is missing, the test is skipped.
func Shared(t *testing.T, name string) string {
	t.Helper()
	dir := os.Getenv("SEPTET_SHARED")
	if dir == "" {
		dir = filepath.Join(Root(), "..", "shared")
	}
	path := filepath.Join(dir, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Skip(t, "needs public data at "+path)
	}
	return path
}

// Skip skips a test for want of something, unless SEPTET_NO_SKIP makes that a failure.
func Skip(t *testing.T, reason string) {
	t.Helper()
	if os.Getenv("SEPTET_NO_SKIP") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// GitEnv keeps the machine's own git settings out of a test.
var GitEnv = []string{
	"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_PARAMETERS='maintenance.auto=false' 'gc.auto=0'",
	"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.invalid",
	"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.invalid",
}
