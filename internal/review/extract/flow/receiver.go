package flow

import "github.com/septet/septet/internal/code/syntax"

// receivesArguments reports whether a tool is a Rust struct whose fields are its arguments, so that its handler has them as self.
// A handler that is annotated itself is a method of the server.
func (e entry) receivesArguments() bool {
	return e.tool != nil && e.fn.Self != nil && e.fn.File.Language == syntax.Rust && len(e.fn.Node.Decorators) == 0
}
