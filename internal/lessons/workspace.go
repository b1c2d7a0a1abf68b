package lessons

import (
	"context"
	"path/filepath"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
)

// findWorkspace returns the workspace that the project's folder is in, or nil, and the configuration that applies.
func findWorkspace(ctx context.Context, proj *project.Project) (*store.Workspace, *config.Config, error) {
	here, err := proj.Open(ctx)
	if err != nil {
		return nil, nil, err
	}
	here.Close()
	w, err := store.Find(proj.Dir, here.Root, proj.Getenv)
	if err != nil {
		return nil, nil, err
	}
	if w == nil {
		c, err := config.Read(here.Files())
		return nil, c, err
	}
	w.Config, err = config.Read(snapshot.OpenFolder(w.ConfigDir(here.Root)))
	if err != nil {
		return nil, nil, err
	}
	w.Now = proj.Now
	// A copy made for testing keeps the workspace's id, and must not share its journal.
	w.StateHome = filepath.Join(proj.StateDir(), "lessons", finding.Fingerprint(w.Data))
	if here.Repo != nil {
		if _, inRepo := project.Relative(filepath.Dir(here.Repo.Dir), w.Data); inRepo || !w.IsRedirected {
			w.StateHome = filepath.Join(here.Repo.Dir, "septet", "lessons")
		}
	}
	return w, w.Config, nil
}
