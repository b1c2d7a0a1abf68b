package lessons

import (
	"context"
	"path/filepath"

	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
)

// Start gives a project its lessons file, if it has none. It returns the
// path that it wrote, and how the lessons reach the agent's prompt.
func Start(ctx context.Context, proj *project.Project) (written, how string, err error) {
	w, _, err := findWorkspace(ctx, proj)
	if w == nil {
		return "", "", err
	}
	if w.AlreadyLoaded != "" {
		return "", w.AlreadyLoaded, nil
	}
	scope, err := w.Scope(store.Global)
	if err != nil {
		return "", "", err
	}
	name := w.Show(scope.Lessons)
	if !project.Exists(scope.Lessons) {
		written, err = proj.CreateFile(w.Root, name, []byte(lessonfile.Header))
	}
	switch prompt := w.MainPrompt(); {
	case project.Exists(filepath.Join(w.Root, "CLAUDE.md")):
		how = "add the line @" + name + " to CLAUDE.md"
	case prompt == "AGENTS.md" || prompt == "GEMINI.md":
		how = `add the line "Read ` + name + ` before you start, and follow it." to ` + prompt
	case prompt != "":
		how = "have your code append " + name + " to " + prompt + " on each call"
	default:
		how = "have your code append " + name + " to the system prompt on each call"
	}
	return written, "for lessons to reach the agent, " + how, err
}
