package e2e_test

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"

	"github.com/septet/septet/internal/testkit"
	"github.com/septet/septet/internal/ui/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"septet": func() { os.Exit(cli.Main()) }})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Vars = slices.Concat(env.Vars, testkit.GitEnv, []string{
				"REPO=" + testkit.Root(),
				"GIT_CEILING_DIRECTORIES=" + env.WorkDir,
				"XDG_STATE_HOME=" + t.TempDir(),
				"XDG_CONFIG_HOME=" + t.TempDir(),
			})
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"capture":   capture,
			"ciscripts": ciScripts,
			"commit":    commit,
			"exits":     exits,
			"fakeagent": fakeAgent,
			"fakemodel": fakeModel,
			"repeat":    repeat,
			"replace":   replace,
			"resave":    resave,
		},
	})
}

// exits CODE ARGS… runs septet and checks its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if got := exitCode(ts.Exec("septet", args[1:]...)); strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit code %d, want %s", got, args[0])
	}
}

func exitCode(err error) int {
	if err == nil {
		return 0
	}
	if exit, ok := err.(interface{ ExitCode() int }); ok {
		return exit.ExitCode()
	}
	return -1
}

// commit MESSAGE commits everything, in a repository that it starts if need be.
func commit(ts *testscript.TestScript, _ bool, args []string) {
	if _, err := os.Stat(ts.MkAbs(".git")); err != nil {
		ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))
	}
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "--allow-empty", "-m", args[0]))
}

// replace FILE OLD NEW edits a file. NEW may hold Go escapes.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	content := ts.ReadFile(args[0])
	if !strings.Contains(content, args[1]) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	with, err := strconv.Unquote(`"` + strings.ReplaceAll(args[2], `"`, `\"`) + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(content, args[1], with, 1)), 0o644))
}

// resave FILE… writes files as Windows PowerShell does: UTF-16 with a mark and CRLF.
func resave(ts *testscript.TestScript, _ bool, args []string) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	for _, name := range args {
		encoded, err := utf16.NewEncoder().String(strings.ReplaceAll(ts.ReadFile(name), "\n", "\r\n"))
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(encoded), 0o644))
	}
}

// repeat FILE OPENING PART COUNT writes a file too long for a script.
func repeat(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[3])
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(args[1]+strings.Repeat(args[2], count)), 0o644))
}

// capture NAME PATTERN sets a variable to the pattern's group in the last output.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}
