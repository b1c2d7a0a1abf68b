// Package problem is the error that says what is wrong, what to do next, and what kind of fault it is.
package problem

import (
	"errors"

	"github.com/septet/septet/internal/base/text"
)

// Code says what kind of problem an Error is, for a caller that answers each kind in its own way.
type Code int

// An error that carries no code counts as Invalid.
const (
	// Invalid means that the request cannot be carried out as it stands.
	Invalid Code = iota
	// NotFound means that what was named is not there.
	NotFound
	// Conflict means that something changed after the person saw it.
	Conflict
	// Forbidden means that the person's roles do not allow it.
	Forbidden
	// Unreadable means that what was sent holds nothing that can be used.
	Unreadable
	// Overloaded means that the work cannot be taken in now, but may be later.
	Overloaded
)

// Error is a text.Error with a Code.
type Error struct {
	File  string
	Line  int
	Cause string
	Hint  string
	Code  Code
}

func (e *Error) Error() string { return e.Unwrap().Error() }

// Unwrap lets whatever reports a text.Error report this one too.
func (e *Error) Unwrap() error {
	return &text.Error{File: e.File, Line: e.Line, Cause: e.Cause, Hint: e.Hint}
}

// WithCode gives a code to the text.Error in err. It returns any other error as it is.
func WithCode(code Code, err error) error {
	if e, ok := errors.AsType[*text.Error](err); ok {
		return &Error{File: e.File, Line: e.Line, Cause: e.Cause, Hint: e.Hint, Code: code}
	}
	return err
}

// Changed returns the Conflict for a step on something that is no longer what the person saw.
func Changed(cause, hint string) error { return &Error{Cause: cause, Hint: hint, Code: Conflict} }

// CodeOf returns the code that err carries.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return Invalid
}
