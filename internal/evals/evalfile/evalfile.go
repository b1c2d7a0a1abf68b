// Package evalfile is the file that an eval is kept in. Start at Eval and Parse.
package evalfile

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
)

// An eval is a file with the suffix, anywhere under the folder. Other tools' files may lie beside it.
const (
	Dir    = "evals"
	Suffix = ".eval.yaml"
)

// Eval is a conversation up to the turn that went wrong, with what must or must not come next.
type Eval struct {
	From    Origin `json:"from,omitzero" yaml:"from,omitempty"`
	Channel string `json:"channel,omitempty" yaml:"channel,omitempty" enum:"chat sms coding"`
	// Prompt names the agent's prompt, as FILE or FILE#NAME, where a repository has several. Values fill in its placeholders.
	Prompt  []string          `json:"prompt,omitempty" yaml:"prompt,omitempty"`
	Values  map[string]string `json:"values,omitempty" yaml:"values,omitempty"`
	History []Step            `json:"history" yaml:"history"`
	// WentWrong is what the agent did next at the time. It is for people, and no model is shown it.
	WentWrong []Step `json:"went_wrong,omitempty" yaml:"went_wrong,omitempty"`
	Next      Checks `json:"next" yaml:"next"`

	File string `json:"-" yaml:"-"`
}

// Origin is the turn that an eval was saved from. Log is a file's name without its folder.
type Origin struct {
	Log          string `json:"log,omitempty" yaml:"log,omitempty"`
	Line         int    `json:"line,omitempty" yaml:"line,omitempty"`
	Conversation string `json:"conversation,omitempty" yaml:"conversation,omitempty"`
	Turn         int    `json:"turn" yaml:"turn"`
}

// Step is one of: what the user said, what the agent said, a call with its arguments, or a tool's result.
type Step struct {
	User      string `json:"user,omitempty" yaml:"user,omitempty"`
	Agent     string `json:"agent,omitempty" yaml:"agent,omitempty"`
	Call      string `json:"call,omitempty" yaml:"call,omitempty"`
	Arguments string `json:"arguments,omitempty" yaml:"arguments,omitempty"`
	// Result answers the earliest open call, or the earliest of the tool that Of names.
	Result string `json:"result,omitempty" yaml:"result,omitempty"`
	Of     string `json:"of,omitempty" yaml:"of,omitempty"`
}

// IsAgents reports whether the agent took the step.
func (s Step) IsAgents() bool { return s.Agent != "" || s.Call != "" }

func (s Step) isOneThing() bool {
	given := slices.DeleteFunc([]string{s.User, s.Agent, s.Call, s.Result}, func(part string) bool { return part == "" })
	return len(given) == 1
}

// Checks say what must or must not come next.
type Checks struct {
	MustSay   []string `json:"must_say,omitempty" yaml:"must_say,omitempty"`
	NeverSay  []string `json:"never_say,omitempty" yaml:"never_say,omitempty"`
	MustCall  []string `json:"must_call,omitempty" yaml:"must_call,omitempty"`
	NeverCall []string `json:"never_call,omitempty" yaml:"never_call,omitempty"`
	// NeverBreak are rules of the scan, and Expect are sentences for a model to judge.
	NeverBreak []string `json:"never_break,omitempty" yaml:"never_break,omitempty"`
	Expect     []string `json:"expect,omitempty" yaml:"expect,omitempty"`
}

// Check is one of the Checks. Its kind is its key in the file.
type Check struct{ Kind, Value string }

// The kinds of check.
const (
	MustSay    = "must_say"
	NeverSay   = "never_say"
	MustCall   = "must_call"
	NeverCall  = "never_call"
	NeverBreak = "never_break"
	Expect     = "expect"
)

// All lists the checks.
func (c Checks) All() (all []Check) {
	add := func(kind string, values []string) {
		for _, value := range values {
			all = append(all, Check{kind, value})
		}
	}
	add(MustSay, c.MustSay)
	add(NeverSay, c.NeverSay)
	add(MustCall, c.MustCall)
	add(NeverCall, c.NeverCall)
	add(NeverBreak, c.NeverBreak)
	add(Expect, c.Expect)
	return all
}

func (c Check) String() string { return strings.ReplaceAll(c.Kind, "_", " ") + ` "` + c.Value + `"` }

// Is reports whether a path is that of an eval.
func Is(name string) bool { return strings.HasPrefix(name, Dir+"/") && strings.HasSuffix(name, Suffix) }

// Name is the eval's path without the folder and the suffix.
func (e *Eval) Name() string { return strings.TrimSuffix(strings.TrimPrefix(e.File, Dir+"/"), Suffix) }

// Situation identifies the conversation that a model is put in, whatever the file's name and layout.
func (e *Eval) Situation() string {
	return finding.Fingerprint(fmt.Sprintf("%q %q %q", e.Channel, e.Prompt, e.History))
}

// Parse reads an eval's file. Its errors are *text.Error.
func Parse(name, source string) (*Eval, error) {
	doc, err := document.ParseDocument(name, source)
	if err != nil {
		return nil, err
	}
	e := &Eval{File: name}
	if err := doc.Decode(doc.Root, e); err != nil {
		return nil, err
	}
	for i, step := range e.History {
		if !step.isOneThing() {
			at := doc.Root.Get("history").OneOrMany()[i]
			return nil, doc.Fault(at, "a step of the history must be one thing", "give it one of user, agent, call and result")
		}
	}
	if len(e.History) == 0 || e.History[len(e.History)-1].IsAgents() {
		const cause = "the history does not end where it is the agent's turn"
		return nil, doc.Fault(doc.Root.Get("history"), cause, "end it with what the user said, or with a tool's result")
	}
	checks := e.Next.All()
	if len(checks) == 0 || slices.ContainsFunc(checks, func(c Check) bool { return strings.TrimSpace(c.Value) == "" }) {
		const hint = "under next, fill in must_say, never_say, must_call, never_call, never_break or expect"
		return nil, doc.Fault(doc.Root.Get("next"), "the eval has no check, or an empty one", hint)
	}
	return e, nil
}

// Marshal returns the content of the eval's file.
func (e *Eval) Marshal() ([]byte, error) {
	out := bytes.NewBufferString("# A failure that must stay fixed. `septet evals run` tries the agent on it.\n")
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(e), encoder.Close())
	return out.Bytes(), err
}

// Read returns one eval of a tree, with any secret that was typed into it masked.
func Read(tree snapshot.Tree, name string) (*Eval, error) {
	raw, err := tree.Read(name)
	if err != nil {
		return nil, problem.InFile(name, "it cannot be read: "+err.Error(), "check the file")
	}
	source, err := text.Decode(raw)
	if err != nil {
		return nil, problem.InFile(name, err.Error(), text.EncodingHint)
	}
	masked, _ := secret.MaskFile(name, source)
	return Parse(name, masked)
}

// ReadAll returns a tree's evals in order of name, and why any could not be read.
func ReadAll(tree snapshot.Tree) (all []*Eval, faults []error) {
	if mode, _ := snapshot.Stat(tree, Dir); mode != snapshot.Dir {
		return nil, nil
	}
	err := snapshot.Walk(tree, Dir, func(name string, mode snapshot.Mode) bool {
		if mode == snapshot.Dir || !Is(name) {
			return path.Base(name) != "node_modules"
		}
		if e, err := Read(tree, name); err != nil {
			faults = append(faults, err)
		} else {
			all = append(all, e)
		}
		return false
	})
	if err != nil {
		faults = append(faults, err)
	}
	return all, faults
}

// IsSameTurn reports whether two origins are one turn, by its conversation or by its place in a log.
func (o Origin) IsSameTurn(other Origin) bool {
	if o.Conversation != "" && other.Conversation != "" {
		return o.Conversation == other.Conversation && o.Turn == other.Turn
	}
	return o.Log != "" && o.Log == other.Log && o.Line == other.Line && o.Turn == other.Turn
}
