package text

import "fmt"

// Error is a fault in something the user gave Septet: where it is, what is
// wrong, and what to do next.
type Error struct {
	File  string
	Line  int
	Cause string
	Hint  string
	// Code is one of those in package problem, or 0.
	Code ErrorCode
}

// ErrorCode says what kind of problem an Error is, for a caller that answers each kind in its own way.
type ErrorCode int

func (e *Error) Error() string {
	switch {
	case e.File == "":
		return e.Cause
	case e.Line == 0:
		return e.File + ": " + e.Cause
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause)
}
