package syntax

import "iter"

// ref is a node of a concrete tree. The absent one has no kind, text or
// children, so look-ups can be chained through broken code without checks.
type ref uint32

const (
	absent ref = iota
	root
)

// concrete is tree-sitter's tree of a file, in preorder, and the builder of the lowered one.
type concrete struct {
	*builder
	language       language
	kinds, fields  []string
	rows, comments []row
}

func (c *concrete) kind(r ref) string {
	if symbol := int(c.rows[r].symbol); symbol < len(c.kinds) {
		return c.kinds[symbol]
	}
	return "ERROR"
}

// role is the name of the field that r fills in its parent, or "".
func (c *concrete) role(r ref) string { return c.fields[c.rows[r].field] }
func (c *concrete) start(r ref) int   { return int(c.rows[r].start) }
func (c *concrete) end(r ref) int     { return int(c.rows[r].end) }
func (c *concrete) text(r ref) string { return c.source[c.start(r):c.end(r)] }

// children yields those that have a kind. Only field finds punctuation and keywords.
func (c *concrete) children(r ref) iter.Seq[ref] {
	return func(yield func(ref) bool) {
		for child := r + 1; child < c.rows[r].after; child = c.rows[child].after {
			if c.kind(child) != "" && !yield(child) {
				return
			}
		}
	}
}

func (c *concrete) field(r ref, role string) ref {
	for child := r + 1; child < c.rows[r].after; child = c.rows[child].after {
		if c.role(child) == role {
			return child
		}
	}
	return absent
}

// nth returns the child at an index, from 0. Errors are not counted.
func (c *concrete) nth(r ref, index int) ref {
	for child := range c.children(r) {
		if c.kind(child) == "ERROR" {
			continue
		}
		if index == 0 {
			return child
		}
		index--
	}
	return absent
}

func (c *concrete) first(r ref) ref { return c.nth(r, 0) }

func (c *concrete) last(r ref) (last ref) {
	for child := range c.children(r) {
		last = child
	}
	return last
}

func (c *concrete) childOfKind(r ref, kind string) ref {
	for child := range c.children(r) {
		if c.kind(child) == kind {
			return child
		}
	}
	return absent
}
