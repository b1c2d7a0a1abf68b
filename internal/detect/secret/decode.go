package secret

import (
	"iter"
	"slices"
	"sort"
	"strings"
)

const (
	// deepestDecoding allows for a URL in JSON in JSON in a script, and bounds the work on worse.
	deepestDecoding = 5
	// escapeReach is how far from an escape a name or a value is looked for.
	escapeReach = 160
)

// findDecoded searches src with the escapes decoded, and then around any that are left.
// The matches have offsets in src.
func findDecoded(file, src string, escapes iter.Seq[escape], depth int) []Match {
	plain, joined := decoded(src, escapes)
	found := findWritten(file, plain)
	for i := range found {
		found[i].depth += depth
	}
	if len(plain) < len(src) {
		found = append(found, findPrivateKeys(plain)...)
	}
	if depth < deepestDecoding {
		found = append(found, findAround(file, plain, possibleEscapes(file, plain), depth+1)...)
	}
	found = undecoded(found, escapes)
	if joined {
		apart, _ := decoded(src, asSpaces(escapes))
		for _, m := range undecoded(findWritten(file, apart), asSpaces(escapes)) {
			m.depth = deepestDecoding
			found = append(found, m)
		}
	}
	return found
}

// findAround searches again only the stretches of src that have escapes, since most text has few.
func findAround(file, src string, escapes iter.Seq[escape], depth int) []Match {
	var found []Match
	for start, stretch := range stretches(src, escapes) {
		more := findDecoded(file, stretch.text, stretch.outermost, depth)
		if len(more) == 0 {
			continue
		}
		// What needs no decoding has been judged already, with all of its context.
		known := map[span]bool{}
		for _, m := range append(findWritten(file, stretch.text), findPrivateKeys(stretch.text)...) {
			known[span{m.Start, m.End}] = true
		}
		for _, m := range more {
			if !known[span{m.Start, m.End}] || stretch.hasEscapeIn(m) {
				m.move(func(s span) span { return span{start + s.start, start + s.end} })
				found = append(found, m)
			}
		}
	}
	return found
}

// stretch is a part of a text, with the escapes in it.
type stretch struct {
	text    string
	escapes []escape
}

func (s stretch) hasEscapeIn(m Match) bool {
	next := sort.Search(len(s.escapes), func(i int) bool { return s.escapes[i].start >= m.Start })
	return next < len(s.escapes) && s.escapes[next].start < m.End
}

// outermost yields a string's own escapes if there are any, since the others lie within its value.
func (s stretch) outermost(yield func(escape) bool) {
	anyPlain := slices.ContainsFunc(s.escapes, func(e escape) bool { return e.plain })
	for _, e := range s.escapes {
		if e.plain == anyPlain && !yield(e) {
			return
		}
	}
}

// stretches gathers escapes that lie close together, and yields each stretch with its offset.
func stretches(src string, escapes iter.Seq[escape]) iter.Seq2[int, stretch] {
	return func(yield func(int, stretch) bool) {
		var within []escape
		start, end := 0, 0
		for e := range escapes {
			if len(within) > 0 && e.start-escapeReach > end {
				if !yield(start, stretch{src[start:end], within}) {
					return
				}
				within = within[:0]
			}
			if len(within) == 0 {
				start = nameChars.SkipBack(src, max(0, e.start-escapeReach), longestName)
			}
			if reach := e.end + escapeReach; reach > end {
				// It ends after a whole value, and the quote that closes it.
				end = min(len(src), quotedValueChars.Skip(src[:min(len(src), reach+longestKey)], reach)+1)
			}
			e.start -= start
			e.end -= start
			within = append(within, e)
		}
		if len(within) > 0 {
			yield(start, stretch{src[start:end], within})
		}
	}
}

// decoded replaces the escapes in src. Joined means that one of them leaves no gap before a word.
func decoded(src string, escapes iter.Seq[escape]) (plain string, joined bool) {
	var out strings.Builder
	copied := 0
	for e := range escapes {
		if copied == 0 {
			out.Grow(len(src))
		}
		out.WriteString(src[copied:e.start])
		if e.char != nothing {
			out.WriteRune(e.char)
		}
		copied = e.end
		joined = joined || e.joins() && alnumChars.At(src, e.end)
	}
	if copied == 0 {
		return src, false
	}
	out.WriteString(src[copied:])
	return out.String(), joined
}

// asSpaces keeps a word apart from an escape before it, whatever that stands for.
func asSpaces(escapes iter.Seq[escape]) iter.Seq[escape] {
	return func(yield func(escape) bool) {
		for e := range escapes {
			if e.joins() {
				e.char = ' '
			}
			if !yield(e) {
				return
			}
		}
	}
}

// undecoded moves matches from a decoded text to its source. A match then covers each escape wholly or not at all.
func undecoded(found []Match, escapes iter.Seq[escape]) []Match {
	if len(found) == 0 {
		return nil
	}
	// Each mark holds where an escape starts in the decoded text, and what has been taken out once it is passed.
	type mark struct{ at, size, removed int }
	var marks []mark
	removed := 0
	for e := range escapes {
		at := e.start - removed
		removed += e.end - e.start - e.size()
		marks = append(marks, mark{at: at, size: e.size(), removed: removed})
	}
	offset := func(at int, isAhead func(mark) bool) int {
		if passed := sort.Search(len(marks), func(i int) bool { return isAhead(marks[i]) }); passed > 0 {
			return at + marks[passed-1].removed
		}
		return at
	}
	for i := range found {
		found[i].move(func(s span) span {
			return span{
				offset(s.start, func(m mark) bool { return m.at+m.size > s.start }),
				offset(s.end, func(m mark) bool { return m.at >= s.end }),
			}
		})
	}
	return found
}

func (m *Match) move(to func(span) span) {
	moved := to(span{m.Start, m.End})
	m.Start, m.End = moved.start, moved.end
	for i, part := range m.parts {
		m.parts[i] = to(part)
	}
}
