// Package document parses JSON, YAML and TOML into one tree with byte positions, so
// that whoever reads it need not know the format. Start at Node. Document decodes a tree into a struct.
package document

import (
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/septet/septet/internal/base/text"
)

// Limits past which a document is refused.
const (
	MaxDepth        = 100
	MaxAliasedNodes = 100_000
)

// Kind is the JSON type of a node.
type Kind uint8

// The kinds of node.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

func (k Kind) String() string {
	return [...]string{"null", "true or false", "a number", "text", "a list", "a mapping"}[k]
}

// Node is a value and where it stands. Every method accepts a nil node, which
// stands for a missing value.
type Node struct {
	Kind     Kind
	Key      string  // its name, if its parent is an object
	Text     string  // a string's value, or how another scalar reads
	Children []*Node // members or items, in order

	Start, End       int
	KeyStart, KeyEnd int
}

// Is reports whether the node exists and has that kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Get returns the member with the first of the keys that is present.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		for _, child := range n.Members() {
			if child.Key == key {
				return child
			}
		}
	}
	return nil
}

// At follows a path of keys.
func (n *Node) At(path ...string) *Node {
	for _, key := range path {
		n = n.Get(key)
	}
	return n
}

// Has reports whether all the keys are present.
func (n *Node) Has(keys ...string) bool {
	for _, key := range keys {
		if n.Get(key) == nil {
			return false
		}
	}
	return true
}

// Members returns an object's values, and nothing for other kinds.
func (n *Node) Members() []*Node {
	if !n.Is(Object) {
		return nil
	}
	return n.Children
}

// Items returns an array's values, and nothing for other kinds.
func (n *Node) Items() []*Node {
	if !n.Is(Array) {
		return nil
	}
	return n.Children
}

// OneOrMany returns an array's items, or else the node itself.
func (n *Node) OneOrMany() []*Node {
	switch {
	case n == nil || n.Kind == Null:
		return nil
	case n.Kind == Array:
		return n.Children
	}
	return []*Node{n}
}

// Str returns a scalar as text, and "" for anything else.
func (n *Node) Str() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// Strings returns the text of each scalar in OneOrMany.
func (n *Node) Strings() []string {
	var out []string
	for _, item := range n.OneOrMany() {
		if item.Text != "" {
			out = append(out, item.Text)
		}
	}
	return out
}

// Float returns the node's number, or nil.
func (n *Node) Float() *float64 {
	if !n.Is(Number) {
		return nil
	}
	f, err := strconv.ParseFloat(n.Text, 64)
	if err != nil {
		return nil
	}
	return &f
}

// Flag returns the node's truth value, or nil if it is not a boolean.
func (n *Node) Flag() *bool {
	if !n.Is(Bool) {
		return nil
	}
	return new(n.Text == "true")
}

// True reports whether the node is the boolean true.
func (n *Node) True() bool { return n.Is(Bool) && n.Text == "true" }

// False reports whether the node is the boolean false.
func (n *Node) False() bool { return n.Is(Bool) && n.Text == "false" }

// Value returns the node as encoding/json would decode it.
func (n *Node) Value() any {
	if n == nil {
		return nil
	}
	switch n.Kind {
	case Bool:
		return n.True()
	case Number:
		if f := n.Float(); f != nil {
			return *f
		}
		return n.Text
	case String:
		return n.Text
	case Array:
		items := make([]any, len(n.Children))
		for i, child := range n.Children {
			items[i] = child.Value()
		}
		return items
	case Object:
		members := make(map[string]any, len(n.Children))
		for _, child := range n.Children {
			members[child.Key] = child.Value()
		}
		return members
	default:
		return nil
	}
}

// Walk visits the node and those below it, except below a node for which visit
// returns false.
func (n *Node) Walk(visit func(*Node) bool) {
	if n != nil && visit(n) {
		for _, child := range n.Children {
			child.Walk(visit)
		}
	}
}

// All yields the node and everything below it.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		more := true
		n.Walk(func(node *Node) bool {
			more = more && yield(node)
			return more
		})
	}
}

// keepLast drops members that a later one of the same name replaces, as the
// programs that load these files do.
func (n *Node) keepLast() {
	last := make(map[string]*Node, len(n.Children))
	for _, child := range n.Children {
		last[child.Key] = child
	}
	if len(last) == len(n.Children) {
		return
	}
	n.Children = slices.DeleteFunc(n.Children, func(child *Node) bool { return last[child.Key] != child })
}

const syntaxHint = "fix the syntax at that line"

func syntaxError(format string, line int, cause string) error {
	return &text.Error{Line: max(line, 1), Cause: "not valid " + format + ": " + cause, Hint: syntaxHint}
}

func depthError(src string, offset int) error {
	return &text.Error{Line: lineAt(src, offset), Cause: fmt.Sprintf("nested more than %d levels deep", MaxDepth), Hint: "flatten the file"}
}

func lineAt(src string, offset int) int {
	line, _ := text.NewIndex(src).Position(offset)
	return line
}
