package model

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/detect/shell"
)

// command is a program that reads a prompt and writes the answer.
type command struct {
	program string
	args    []string
	digest  string
}

// repositoryVariables would lead a program back to the repository under review.
// Git and coding agents set them for their hooks, where Septet may be running.
var repositoryVariables = text.SetOf("OLDPWD INIT_CWD GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_PREFIX CLAUDE_PROJECT_DIR")

var shellOperators = text.SetOf("| || & && ; < > >>")

func openCommand(flagLine string, user userFile) (*command, error) {
	words := shell.Split(cmp.Or(flagLine, variable("SEPTET_MODEL_COMMAND"), user.Command))
	if len(words) == 0 || words[0] == "" {
		return nil, problem.New("no model command is set", "set SEPTET_MODEL_COMMAND"+orInUserFile("command"))
	}
	if operator := shellOperators.First(words); operator != "" {
		return nil, problem.New(
			fmt.Sprintf("the model command holds %q, but no shell runs it", operator),
			"put it in a script, or write sh -c '…'")

	}
	if name, _, ok := strings.Cut(words[0], "="); ok && !strings.ContainsAny(name, `/\`) {
		return nil, problem.New(
			"the model command starts by setting "+name+", but no shell runs it",
			"export the variable instead")

	}
	// Masked first, so that the digest cannot confirm a guess at a password.
	line := strings.Join(words, " ")
	c := &command{program: words[0], args: words[1:], digest: fmt.Sprintf("%.8x", sha256.Sum256([]byte(secret.Mask(line))))}
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(c.program, "~/") {
		c.program = filepath.Join(home, c.program[2:])
	}
	if filepath.IsAbs(c.program) || filepath.Base(c.program) == c.program {
		return c, nil
	}
	// A saved setting, unlike a flag, must not run whatever the repository keeps at that path.
	if flagLine == "" {
		return nil, c.fault("depends on the working directory", "give its full path")
	}
	var err error
	c.program, err = filepath.Abs(c.program)
	return c, err
}

func (c *command) location() string { return filepath.Base(c.program) + "#" + c.digest }

func (c *command) isLocal() bool { return true }

func (c *command) ready() error {
	_, err := exec.LookPath(c.program)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, os.ErrNotExist):
		return c.fault("was not found", "install it, or give its full path")
	}
	return c.fault("cannot be run: "+errors.Unwrap(err).Error(), "give the full path of an executable file")
}

func (c *command) ask(ctx context.Context, request Request) (Reply, error) {
	if request.History != nil || request.Tools != nil && !request.ToolsOptional {
		return Reply{}, c.fault("takes one prompt, with no history and no tools", "name a model as anthropic/NAME or openai/NAME")
	}
	// In an empty folder, a coding agent finds no settings or hooks of the repository under review.
	dir, err := os.MkdirTemp("", "septet-model-")
	if err != nil {
		return Reply{}, c.fault("has no folder to run in: "+err.Error(), "make the temporary folder writable")
	}
	defer os.RemoveAll(dir)
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	request.Schema = inRequiredOrder(request.Schema)
	request = withSchemaInPrompt(request)
	answer := &boundedBuffer{full: stop}
	stderr := &tailBuffer{}
	cmd := exec.CommandContext(ctx, c.program, c.args...)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return repositoryVariables[name]
	})
	cmd.Stdin = strings.NewReader(strings.TrimLeft(request.System+"\n\n", "\n") + request.Shared + request.Input)
	cmd.Stdout, cmd.Stderr = answer, stderr
	// A child that outlives the program must not hold its output open for ever.
	cmd.WaitDelay = time.Second

	err = runWithChildren(cmd)
	switch {
	case answer.overflowed:
		return Reply{}, c.fault(errAnswerTooLong.Error(), "make it print only the answer")
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		what := "failed (" + err.Error() + ")"
		if said := cmp.Or(lastLines(stderr.kept), lastLines(answer.kept)); said != "" {
			what += ": " + quotable(said, secretsInEnvironment()...)
		}
		return Reply{}, c.fault(what, "try it by hand from an empty folder, with a prompt on standard input")
	}
	decoded, err := text.Decode(answer.kept)
	if err != nil {
		return Reply{}, c.fault("wrote something that is not text", "make it print only the answer")
	}
	return Reply{Text: decoded}, nil
}

func (c *command) fault(what, hint string) error {
	return problem.New("the model command "+c.program+" "+what, hint)
}

func secretsInEnvironment() (values []string) {
	for _, pair := range os.Environ() {
		if name, value, _ := strings.Cut(pair, "="); secret.IsName(name) {
			values = append(values, value)
		}
	}
	return values
}
