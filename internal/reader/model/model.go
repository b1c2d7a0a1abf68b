// Package model sends a prompt or a history to a language model and returns its next step. The model is at Anthropic, at OpenAI
// or a server like it (server.go), or behind a command (command.go). Start at Open and Model.Ask.
package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/reader/model/call"
)

type (
	// Request is one question for a model.
	Request = call.Request
	// Reply is a model's answer and what it cost.
	Reply = call.Reply
)

// Settings are the user's flags. An empty Command, BaseURL or Concurrency falls
// back to the environment, then to the user's own file.
type Settings struct {
	// Model is "anthropic/NAME", "openai/NAME", "command" or "command/LABEL".
	Model, Command, BaseURL string
	Concurrency             int
}

const (
	defaultMaxTokens = 4096
	defaultTimeout   = 10 * time.Minute
	maxAnswerBytes   = 4 << 20
)

// Model is a language model that can be asked questions.
type Model struct {
	// Name is what people are shown, and what prices are looked up by.
	Name string
	// ID tells apart models that have the same name but could answer differently. It holds no credential.
	ID string

	backend backend
	// slots has room for as many calls as may run at once.
	slots chan struct{}
}

// backend is a server or a command.
type backend interface {
	// location is what sets the backend apart from others with the same model name, or "".
	location() string
	isLocal() bool
	ready() error
	ask(context.Context, Request) (Reply, error)
}

// Open checks the settings. It makes no call and needs no key.
func Open(s Settings) (*Model, error) {
	if s.Model == "" && s.Command != "" {
		s.Model = "command"
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	user, err := readUserFile()
	if err != nil {
		return nil, err
	}
	m := &Model{Name: s.Model}
	kind, name, _ := strings.Cut(s.Model, "/")
	if kind == "command" {
		m.backend, err = openCommand(s.Command, user)
	} else {
		m.backend, err = openServer(providers[kind], name, s.BaseURL, user)
	}
	if err != nil {
		return nil, err
	}
	m.ID = strings.TrimSpace(m.Name + " " + m.backend.location())
	defaultConcurrency := 4
	if m.backend.isLocal() {
		defaultConcurrency = 1
	}
	m.slots = make(chan struct{}, cmp.Or(s.Concurrency, user.Concurrency, defaultConcurrency))
	return m, nil
}

func (s Settings) check() error {
	const forms = "name it as anthropic/NAME, openai/NAME or command"
	kind, name, hasName := strings.Cut(s.Model, "/")
	_, isServer := providers[kind]
	switch {
	case s.Model == "":
		return problem.New("no model is named", forms)
	case strings.ContainsFunc(s.Model, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }):
		return problem.New(fmt.Sprintf("%q is not a model's name", s.Model), forms)
	case !isServer && kind != "command" && !hasName:
		return problem.New(fmt.Sprintf("model %q names no provider", s.Model), forms)
	case !isServer && kind != "command":
		hint := text.Suggest(kind, append(slices.Sorted(maps.Keys(providers)), "command"))
		hint += " (a local server is openai/NAME, with OPENAI_BASE_URL)"
		return problem.New(fmt.Sprintf("unknown provider %q", kind), hint)
	case name == "" && (isServer || hasName):
		return problem.New(fmt.Sprintf("model %q lacks a name after the provider", s.Model), forms)
	case isServer && s.Command != "":
		return problem.New("both "+s.Model+" and a command are asked for", "leave one out")
	case !isServer && s.BaseURL != "":
		return problem.New("a command has no base URL", "leave one out")
	case s.Concurrency < 0:
		return problem.New("concurrency cannot be negative", "use 1 or more")
	}
	return nil
}

// Ready returns an error if the API key or the program is missing.
func (m *Model) Ready() error { return m.backend.ready() }

// Concurrency is how many calls run at once.
func (m *Model) Concurrency() int { return cap(m.slots) }

// Ask asks for one step, once a slot is free. It runs no tool, and is safe for concurrent use.
// The reply holds the tokens spent even when there is an error. A call gets ten
// minutes unless ctx has a deadline, and errors.Is finds the context's error.
func (m *Model) Ask(ctx context.Context, request Request) (Reply, error) {
	if err := m.Ready(); err != nil {
		return Reply{}, err
	}
	select {
	case m.slots <- struct{}{}:
		defer func() { <-m.slots }()
	case <-ctx.Done():
		return Reply{}, m.interrupted(ctx)
	}
	if _, ok := ctx.Deadline(); !ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, defaultTimeout)
		defer cancel()
	}
	request.MaxTokens = cmp.Or(max(request.MaxTokens, 0), defaultMaxTokens)
	reply, err := m.backend.ask(ctx, request)
	switch {
	case err != nil && ctx.Err() != nil:
		err = m.interrupted(ctx)
	case err == nil && strings.TrimSpace(reply.Text) == "" && reply.Calls == nil:
		err = problem.New(m.Name+" gave an empty answer", "run again, or try another model")
	}
	return reply, err
}

func (m *Model) interrupted(ctx context.Context) error {
	if !errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return ctx.Err()
	}
	return timeout{problem.New(m.Name+" did not answer in time", "allow more time, or use a faster model")}
}

// timeout is both an error with a hint and context.DeadlineExceeded.
type timeout struct{ error }

func (t timeout) Unwrap() []error { return []error{t.error, context.DeadlineExceeded} }
