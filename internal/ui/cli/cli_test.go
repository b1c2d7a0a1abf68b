package cli_test

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/septet/septet/internal/ui/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"septet": func() { os.Exit(cli.Main()) }})
}

// The scripts here are about the command line itself. Those about what its commands do are in e2e.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("GIT_CEILING_DIRECTORIES", env.WorkDir)
			return nil
		},
	})
}

func TestRootBuildsOnlyTheCommandThatIsNamed(t *testing.T) {
	if commands := cli.Root("scan", "logs").Commands(); len(commands) != 1 || commands[0].Name() != "scan" {
		t.Errorf("for a scan, it built %d commands", len(commands))
	}
	// A suggestion for a mistyped command needs all of them.
	if got, all := len(cli.Root("scna").Commands()), len(cli.Root().Commands()); got != all || all < 2 {
		t.Errorf("for a mistyped command, it built %d of %d", got, all)
	}
}
