//go:build unix

package model

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func askCommand(t *testing.T, line string, request Request) (Reply, error) {
	isolate(t)
	return mustOpen(t, Settings{Command: line}).Ask(t.Context(), request)
}

func TestCommandGetsThePromptAndItsWords(t *testing.T) {
	reply, err := askCommand(t, "cat", question)
	if err != nil || !strings.HasPrefix(reply.Text, "Review.\n\n") || !strings.HasSuffix(reply.Text, schemaJSON+"\n\nA diff. A rubric.") {
		t.Errorf("got %q, %v", reply.Text, err)
	}
	// It need not read the prompt, however long that is.
	reply, err = askCommand(t, `printf [%s] 'a b' "" $HOME *`, Request{Input: strings.Repeat("x", 1<<20)})
	if err != nil || reply.Text != "[a b][][$HOME][*]" {
		t.Errorf("got %q, %v", reply.Text, err)
	}
}

func TestCommandRunsOutsideTheRepository(t *testing.T) {
	repository := t.TempDir()
	t.Chdir(repository)
	t.Setenv("GIT_DIR", repository)
	t.Setenv("CLAUDE_PROJECT_DIR", repository)
	write(t, "tools/ask", "#!/bin/sh\npwd; ls -A; echo \"$GIT_DIR$CLAUDE_PROJECT_DIR\"\n")
	reply, err := askCommand(t, "tools/ask", question)
	dir := strings.TrimSpace(reply.Text)
	if err != nil || !strings.HasPrefix(filepath.Base(dir), "septet-model-") || strings.Contains(dir, "\n") {
		t.Errorf("got %q, %v", reply.Text, err)
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("the folder was left behind")
	}
}

func TestCommandFailures(t *testing.T) {
	t.Setenv("AGENT_API_KEY", testKey)
	plain := filepath.Join(t.TempDir(), "plain")
	if err := os.WriteFile(plain, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"no-such-program-anywhere": "was not found",
		plain:                      "cannot be run: permission denied",
		"true":                     "empty answer",
		"yes":                      "wrote more than 4 MB",

		`sh -c 'echo not signed in; exit 1'`:                           "failed (exit status 1): not signed in",
		`sh -c 'seq 50000 >&2; echo "bad $AGENT_API_KEY" >&2; exit 3'`: "50000 bad MASKED",
	} {
		_, err := askCommand(t, line, question)
		wantFault(t, err, want, "")
	}
}

func TestCommandLeavesNoChildren(t *testing.T) {
	for _, cancelled := range []bool{true, false} {
		isolate(t)
		// The child holds a pipe open for as long as it lives.
		pipe := filepath.Join(t.TempDir(), "pipe")
		if err := syscall.Mkfifo(pipe, 0o600); err != nil {
			t.Fatal(err)
		}
		script := `exec 3>"$0"; sleep 60 & echo started >&3; echo answer`
		if cancelled {
			script += "; wait"
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		ended := make(chan struct{})
		go func() {
			defer close(ended)
			if held, err := os.Open(pipe); err == nil {
				defer held.Close()
				_, _ = held.Read(make([]byte, 8))
				if cancelled {
					cancel()
				}
				_, _ = io.Copy(io.Discard, held)
			}
		}()
		reply, err := mustOpen(t, Settings{Command: "sh -c '" + script + "' '" + pipe + "'"}).Ask(ctx, question)
		if cancelled && !errors.Is(err, context.Canceled) || !cancelled && (err != nil || reply.Text != "answer\n") {
			t.Errorf("got %q, %v", reply.Text, err)
		}
		select {
		case <-ended:
		case <-time.After(30 * time.Second):
			t.Error("a child is still running")
		}
	}
}
