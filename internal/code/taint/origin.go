// Package taint follows data through functions. Each function is run once over its graph, with
// its parameters as unknowns, and leaves a summary that its callers fill in with their arguments.
package taint

import (
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
)

// Class says what sort of data something is.
type Class string

// The classes. Their text is what a flow calls its source.
const (
	// Given is a parameter, or a variable of the function around. Only a caller knows what it holds.
	Given         Class = ""
	Credential    Class = "credential"
	Headers       Class = "headers"
	Environment   Class = "environment"
	Configuration Class = "configuration"
	Connection    Class = "connection"
	Regulated     Class = "regulated"
	Personal      Class = "personal"
	Traceback     Class = "traceback"
	HTTPError     Class = "http_error"
	Body          Class = "body"
	File          Class = "file"
	Outside       Class = "outside"
	// Redacted and Capped are values that the base of a change hid or cut short.
	Redacted Class = "redacted"
	Capped   Class = "capped"
)

// IsBulky reports whether the harm of such data is in its size.
func (c Class) IsBulky() bool { return c == Body || c == File || c == Capped }

// isWhole reports whether only the whole of such data matters, and not a field of it.
func (c Class) isWhole() bool { return c != Given && c != Outside && c != Capped }

// maxPath is how many fields deep a parameter's parts are told apart.
const maxPath = 4

// Origin is where data comes from. Equal ones are the same pointer.
type Origin struct {
	Class Class
	// Symbol and Path are set for what is given: the variable, and the fields that were taken from it.
	Symbol *scope.Symbol
	Path   [maxPath]string
	// Name and In are set for the rest: the expression as written, and its function.
	Name string
	In   *scope.Function
}

// Fields returns the path without its unused places.
func (o *Origin) Fields() []string {
	for i, field := range o.Path {
		if field == "" {
			return o.Path[:i]
		}
	}
	return o.Path[:]
}

// covers reports whether a check on this origin holds for another. No origin stands for all.
func (o *Origin) covers(other *Origin) bool {
	if o == nil || o == other {
		return true
	}
	if o.Symbol == nil || o.Symbol != other.Symbol {
		return false
	}
	for i, field := range o.Fields() {
		if other.Path[i] != field {
			return false
		}
	}
	return true
}

// Taint is data from one origin, with what has happened to it.
type Taint struct {
	Origin *Origin
	Marks  library.Marks
	Trail  *Trail
}

// Role says what happens at a step.
type Role uint8

// The roles.
const (
	Read Role = iota + 1
	Joined
	Passed
	Cleaned
	Checked
)

// Step is one place on the way from a source to a sink.
type Step struct {
	Role Role
	In   *scope.Function
	Node *syntax.Node
	// Name is that of the function that it is passed to, or that cleans or checks it.
	Name string
	// Marks are what a step that cleans or checks achieves.
	Marks library.Marks
}

// Trail is steps in order. Trails share their parts, so adding to one costs the same however long it is.
type Trail struct {
	step          Step
	before, after *Trail
}

func (t *Trail) then(step Step) *Trail { return &Trail{before: t, step: step} }

func (t *Trail) followedBy(rest *Trail) *Trail {
	switch {
	case t == nil:
		return rest
	case rest == nil:
		return t
	}
	return &Trail{before: t, after: rest}
}

// maxParts bounds the unfolding of a trail, whose shared parts can repeat.
const maxParts = 300

// Steps unfolds a trail, with each step once.
func (t *Trail) Steps() (steps []Step) {
	seen := map[*Trail]bool{}
	var unfold func(*Trail)
	unfold = func(t *Trail) {
		if t == nil || seen[t] || len(seen) == maxParts {
			return
		}
		seen[t] = true
		unfold(t.before)
		if t.step.Role != 0 {
			steps = append(steps, t.step)
		}
		unfold(t.after)
	}
	unfold(t)
	return steps
}
