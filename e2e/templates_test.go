package e2e_test

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v4"

	"github.com/septet/septet/internal/testkit"
)

// ciScripts writes the shell of each of the action's steps to action-ID.sh, and that of GitLab's job to gitlab.sh.
func ciScripts(ts *testscript.TestScript, _ bool, _ []string) {
	var files struct {
		Runs struct {
			Steps []struct{ ID, Run string }
		}
		Septet struct{ Script []string }
	}
	for _, name := range []string{"action.yml", "templates/gitlab-ci.yml"} {
		ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(filepath.Join(testkit.Root(), name))), &files))
	}
	for _, step := range files.Runs.Steps {
		if step.ID != "" {
			ts.Check(os.WriteFile(ts.MkAbs("action-"+step.ID+".sh"), []byte(step.Run), 0o644))
		}
	}
	ts.Check(os.WriteFile(ts.MkAbs("gitlab.sh"), []byte(strings.Join(files.Septet.Script, "\n")), 0o644))
}
