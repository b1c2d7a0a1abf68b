package demo

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/septet/septet/examples"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/team"
)

// New makes an empty project in a temporary folder, which remove deletes. No setting leads from it to the user's own files.
func New(now func() time.Time) (proj *project.Project, remove func(), err error) {
	scratch, err := os.MkdirTemp("", "septet-demo-")
	if err != nil {
		return nil, nil, problem.New("there is no room for the demo: "+err.Error(), "set TMPDIR to a folder that you can write to")
	}
	remove = func() { _ = os.RemoveAll(scratch) } // the system clears what is left
	home := project.Absolute(scratch)
	proj = &project.Project{
		Dir: filepath.Join(home, "teapot-shop"), Home: home, DemoUser: demoAddress("you"),
		Getenv: func(string) string { return "" }, Now: now,
	}
	if err = os.CopyFS(proj.Dir, demoAgent()); err != nil {
		remove()
	}
	return proj, remove, err
}

func demoAddress(name string) string { return name + "@teapot.example" }

func demoAgent() fs.FS {
	agent, _ := fs.Sub(examples.Files, "shop/before") // the name is sound
	return agent
}

func readStory(name string, into any) error {
	source, err := examples.Files.ReadFile("demo/" + name)
	return cmp.Or(err, yaml.Unmarshal(source, into))
}

// Fill acts out the story in examples/demo, in the project that New made.
func Fill(ctx context.Context, server *team.Server) error {
	now := server.Now().UTC()
	reviewed := work.Start(func() (any, error) { return nil, playChanges(ctx, server, now) })
	err := playLessons(ctx, server, now)
	_, reviewErr := reviewed()
	return cmp.Or(err, reviewErr)
}
