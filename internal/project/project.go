package project

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/septet/septet/internal/base/cache"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project/git"
)

// Project is where Septet runs, and all that the use cases may know of the process. An entrance makes one, and passes it down.
type Project struct {
	// Dir is the absolute path of the folder in which the root and the repository are looked for.
	Dir string
	// Home is the user's folder, or "".
	Home string
	// DB is the file or URL that was named for the ledger on the command line, or "".
	DB     string
	Getenv func(name string) string
	Now    func() time.Time
	// DemoUser is the address of the person in a made-up project, about which git is never asked.
	DemoUser string
}

// Here returns the project that this process was started in. It runs no program, and so cannot fail.
func Here() *Project {
	home, _ := os.UserHomeDir() // whatever needs one says so
	return &Project{Dir: Absolute("."), Home: home, Getenv: os.Getenv, Now: time.Now}
}

// StateDir returns where Septet keeps what has no git directory to go in. With no home, nothing can be written there.
func (p *Project) StateDir() string {
	usual := filepath.Join(cmp.Or(p.Home, os.DevNull), ".local", "state")
	return filepath.Join(cmp.Or(p.Getenv("XDG_STATE_HOME"), usual), "septet")
}

// Checkout is a project's root and repository as they are now. A server opens
// one for each request, so that it sees what was committed or configured since.
type Checkout struct {
	*Project
	// Root is the top of the repository, or outside git the project's folder. It is "" on a team's server, which has no files.
	Root string
	// Repo is nil outside git.
	Repo *git.Repo
}

// Open finds the root and the repository. The caller must close the result.
func (p *Project) Open(ctx context.Context) (Checkout, error) { return p.OpenAt(ctx, p.Dir) }

// OpenAt is Open for the repository that holds another folder.
func (p *Project) OpenAt(ctx context.Context, dir string) (Checkout, error) {
	outsideGit := Checkout{Project: p, Root: p.Dir}
	if p.DemoUser != "" {
		return outsideGit, nil
	}
	repo, err := git.Open(ctx, dir)
	if errors.Is(err, git.ErrNoRepository) {
		return outsideGit, nil
	}
	if err != nil {
		return outsideGit, err
	}
	return Checkout{Project: p, Root: repo.Root, Repo: repo}, nil
}

// FindRoot returns the root alone.
func (p *Project) FindRoot(ctx context.Context) (string, error) {
	c, err := p.Open(ctx)
	c.Close()
	return c.Root, err
}

// Close ends the git process that reads the repository.
func (c Checkout) Close() {
	if c.Repo != nil {
		_ = c.Repo.Close() // it only read
	}
}

// IsRange reports whether an argument names commits of the repository, if there is one.
func (c Checkout) IsRange(arg string) bool { return c.Repo != nil && c.Repo.IsRange(arg) }

// Files returns the project's files as they are on disk.
func (c Checkout) Files() snapshot.Tree {
	if c.Root == "" {
		return snapshot.Memory(nil)
	}
	return snapshot.OpenFolder(c.Root)
}

// Cache returns the folder for what spares a later run some work. There is none outside git.
func (c Checkout) Cache() cache.Folder {
	if c.Repo == nil {
		return ""
	}
	return cache.Folder(filepath.Join(c.Repo.Dir, "septet", "cache"))
}

// User returns the e-mail address of whoever runs Septet here, or "".
func (c Checkout) User(ctx context.Context) string {
	if c.DemoUser != "" {
		return c.DemoUser
	}
	return git.Identity(ctx, c.Repo)
}

// RepositoryName returns the name that a shared ledger knows the repository by, or "" if there is no repository.
func (c Checkout) RepositoryName() string {
	if c.Repo == nil {
		return ""
	}
	return c.Repo.Name()
}

// IsCI reports whether Septet runs in a CI job.
func (p *Project) IsCI() bool {
	return slices.ContainsFunc([]string{"CI", "GITHUB_ACTIONS", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION"}, func(name string) bool {
		return !slices.Contains([]string{"", "0", "false"}, text.Lower(p.Getenv(name)))
	})
}
