// Package problem makes the error that says what is wrong and what to do next, and names the kinds of such errors.
package problem

import (
	"errors"

	"github.com/septet/septet/internal/base/text"
)

// Code says what kind of problem an Error is, for a caller that answers each kind in its own way.
type Code = text.ErrorCode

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

// New returns an error with a cause, and a hint that gives the next step.
func New(cause, hint string) *text.Error { return InFile("", cause, hint) }

// InFile is New for a fault in one file.
func InFile(file, cause, hint string) *text.Error {
	return &text.Error{File: file, Cause: cause, Hint: hint}
}

// WithCode gives a code to the text.Error in err. It returns any other error as it is.
func WithCode(code Code, err error) error {
	if e, ok := errors.AsType[*text.Error](err); ok {
		coded := *e
		coded.Code = code
		return &coded
	}
	return err
}

// Changed returns the Conflict for a step on something that is no longer what the person saw.
func Changed(cause, hint string) error { return &text.Error{Cause: cause, Hint: hint, Code: Conflict} }

// CodeOf returns the code that err carries.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*text.Error](err); ok {
		return e.Code
	}
	return Invalid
}
