package text

import "strings"

// Chars is a set of bytes. It can be indexed by one.
type Chars [256]bool

// CharsOf makes a set of the bytes of a string.
func CharsOf(members string) *Chars {
	var set Chars
	for i := range len(members) {
		set[members[i]] = true
	}
	return &set
}

// At reports whether s has a member at offset i, which may lie outside it.
func (c *Chars) At(s string, i int) bool { return i >= 0 && i < len(s) && c[s[i]] }

// Skip returns the end of the run of members that starts at offset i.
func (c *Chars) Skip(s string, i int) int {
	for i < len(s) && c[s[i]] {
		i++
	}
	return i
}

// SkipBack returns the start of the run of members that ends at offset i. It looks at no more than limit bytes.
func (c *Chars) SkipBack(s string, i, limit int) int {
	for floor := max(0, i-limit); i > floor && c[s[i-1]]; {
		i--
	}
	return i
}

// All reports whether every byte of s is a member.
func (c *Chars) All(s string) bool { return c.Skip(s, 0) == len(s) }

// HasAnySuffix reports whether s ends with one of the suffixes.
func HasAnySuffix(s string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(s, suffix) {
			return true
		}
	}
	return false
}
