package app

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/septet/septet/examples"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/project"
)

// EnterDemo moves this process to an empty project in a temporary folder, and makes it
// forget every setting that leads to the user's own files. leave removes the folder.
func EnterDemo() (leave func(), err error) {
	scratch, err := os.MkdirTemp("", "septet-demo-")
	if err != nil {
		return nil, &text.Error{Cause: "there is no room for the demo: " + err.Error(), Hint: "set TMPDIR to a folder that you can write to"}
	}
	scratch = project.Absolute(scratch)
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "SEPTET_") || strings.HasPrefix(name, "GIT_") || name == "CARESUPPORT_ROOT" {
			err = cmp.Or(err, os.Unsetenv(name))
		}
	}
	for name, value := range map[string]string{"XDG_STATE_HOME": scratch, "TMPDIR": scratch, "GIT_CEILING_DIRECTORIES": scratch, "GIT_AUTHOR_EMAIL": demoAddress("you")} {
		err = cmp.Or(err, os.Setenv(name, value))
	}
	leave = func() {
		_ = os.Chdir(filepath.Dir(scratch)) // Windows removes no folder that a process is in
		_ = os.RemoveAll(scratch)           // the system clears what is left
	}
	folder := filepath.Join(scratch, "teapot-shop")
	if err = cmp.Or(err, os.CopyFS(folder, demoAgent()), os.Chdir(folder)); err != nil {
		leave()
	}
	return leave, err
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

// FillDemo acts out the story in examples/demo, in an office that was opened after EnterDemo.
func (o *Office) FillDemo(ctx context.Context) error {
	o.IsDemo = true
	now := time.Now().UTC()
	reviewed := work.Start(func() (any, error) { return nil, o.playChanges(ctx, now) })
	err := o.playLessons(ctx, now)
	_, reviewErr := reviewed()
	return cmp.Or(err, reviewErr)
}
