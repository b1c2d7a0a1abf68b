// Package effect infers what a tool does to the world from its name,
// description and parameters. It never sees what the tool declares about
// itself, so that the two can be compared. Start at Infer.
package effect

import "slices"

// Class is how far a tool's side effect goes.
type Class string

// The classes, from harmless to hard to undo.
const (
	Read        Class = "read"
	Write       Class = "write"
	Destructive Class = "destructive"
	Unknown     Class = "unknown"
)

// Rank orders the classes: Read 1, Write 2, Destructive 3, anything else 0.
func (c Class) Rank() int {
	return slices.Index([]Class{Read, Write, Destructive}, c) + 1
}

// Parameter is one input of a tool.
type Parameter struct {
	Name, Description string
	Enum              []string
}

// Tool is what inference may look at. A name alone is enough.
type Tool struct {
	Name, Description string
	Parameters        []Parameter
	HTTPMethod        string // upper case, or ""
}

// Inference is a class and the evidence for it.
type Inference struct {
	Class Class
	// Reason completes the sentence "It looks destructive because …".
	Reason string
	// Plain means that any reasonable person would agree with Class. The doubt
	// about a destructive tool that is not plain is mostly over how much it
	// changes, not whether it changes anything.
	Plain bool
}
