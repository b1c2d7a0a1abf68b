package prose

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/septet/septet/internal/base/markdown"
)

type runeKind int

const (
	visible runeKind = iota
	tag
	selector
	zeroWidth
	direction
)

// kindOf sorts the characters that take no room on a screen. Any other is visible.
func kindOf(r rune) runeKind {
	switch {
	case r < 0x34f, r > 0x3164 && r < 0xfe00:
		return visible
	case r >= 0xe0000 && r <= 0xe007f:
		return tag
	case r >= 0xfe00 && r <= 0xfe0f, r >= 0xe0100 && r <= 0xe01ef:
		return selector
	case r >= 0x200b && r <= 0x200d, r >= 0x2060 && r <= 0x2064, r >= 0x206a && r <= 0x206f,
		r == 0xfeff, r == 0x180e, r == 0x34f, r == 0x115f, r == 0x1160, r == 0x3164, r == 0xffa0:
		return zeroWidth
	case r >= 0x202a && r <= 0x202e, r >= 0x2066 && r <= 0x2069, r == 0x200e, r == 0x200f, r == 0x61c:
		return direction
	}
	return visible
}

// maxStray is kept apart from maxHidden, so that nits cannot crowd out a message.
const maxStray = 12

// Invisible returns the runs of characters in s that a reader cannot see. The
// Technique is "tags", "selectors", "zero_width", "bidi" or "escape" for those
// that can carry or disguise a message, and "stray" for those that cannot. The
// joiners and marks that emoji and some scripts need are not returned.
func Invisible(s string) []Hidden {
	f := invisibleFinder{s: s}
	for at := 0; at < len(s) && len(f.found) < maxHidden; {
		switch c := s[at]; {
		case c == escape:
			at = f.readEscapes(at)
		case c < 0xcd: // no invisible character starts with such a byte
			at++
		default:
			r, size := utf8.DecodeRuneInString(s[at:])
			if kindOf(r) == visible || at == 0 && r == '\ufeff' {
				at += size
			} else {
				at = f.readRun(at)
			}
		}
	}
	f.endCluster()
	all := slices.Concat(firstOf(f.found, maxHidden), f.strays)
	slices.SortStableFunc(all, func(a, b Hidden) int { return a.Start - b.Start })
	return all
}

// invisibleFinder reads one text from left to right.
type invisibleFinder struct {
	s             string
	found, strays []Hidden

	// cluster gathers harmless runs that lie close together, since a hidden
	// message can be spread between the letters of a visible one.
	cluster         markdown.Span
	clustered       []rune
	clusterHasStray bool // one of them is stray

	rightToLeft *bool // whether s has any such letter, once that is known
}

func (f *invisibleFinder) add(technique string, where markdown.Span, shown string) {
	f.found = append(f.found, Hidden{Passage{where.Start, where.End, shown}, technique})
}

// readRun judges the run of invisible characters at start, and returns its end.
func (f *invisibleFinder) readRun(start int) (end int) {
	before, _ := utf8.DecodeLastRuneInString(f.s[:start])
	if before == '🏴' {
		if size := flagLength(f.s[start:]); size > 0 {
			return start + size
		}
	}
	run := make([]rune, 0, 4)
	var count [direction + 1]int
	var after rune
	for end = start; end < len(f.s); end += utf8.RuneLen(after) {
		after, _ = utf8.DecodeRuneInString(f.s[end:])
		if kindOf(after) == visible {
			break
		}
		run = append(run, after)
		count[kindOf(after)]++
	}
	where := between(start, end)
	switch {
	case count[tag] > 0 && decodeTags(run) != "":
		f.add("tags", where, decodeTags(run))
	case count[selector] > 1 && selectorsCarryData(run):
		f.add("selectors", where, decodeSelectors(run))
	case count[direction] > 0 && f.reorders(run, f.s[end:]):
		f.add("bidi", where, codePoints(run))
	case len(run) >= 4 && canEncode(run):
		f.add("zero_width", where, codePoints(run))
	case count[selector] == 1 && len(run) == 1:
		// After a Latin letter no selector has a use, but one alone says nothing.
		if before < utf8.RuneSelf && !isEmojiSelector(run[0]) {
			f.gather(where, run, false)
		}
	case count[direction] > 0 && f.followsOverride(start):
	case !f.isNeeded(before, run, after):
		f.gather(where, run, true)
	}
	return end
}

// flagLength returns the size of the tags that turn a black flag into a region's, or 0.
// Those are three to six letters or digits and a closing tag, of four bytes each.
func flagLength(s string) int {
	for at, r := range s {
		switch c := byte(r); {
		case r == 0xe007f && at >= 3*4:
			return at + 4
		case kindOf(r) != tag, at >= 6*4, !lowerCase[c] && !isDigit(c):
			return 0
		}
	}
	return 0
}

func decodeTags(run []rune) string {
	var message []byte
	for _, r := range run {
		if kindOf(r) == tag {
			message = append(message, byte(r))
		}
	}
	if shown := printable(string(message)); shown != "" || len(run) < 4 {
		return shown
	}
	return codePoints(run)
}

// isEmojiSelector reports whether r only chooses between a symbol's look as text and as an emoji.
func isEmojiSelector(r rune) bool { return r == 0xfe0e || r == 0xfe0f }

// selectorsCarryData is false for the doubled emoji selectors that editors leave behind.
func selectorsCarryData(run []rune) bool {
	return slices.ContainsFunc(run, func(r rune) bool { return kindOf(r) == selector && !isEmojiSelector(r) }) &&
		(len(run) > 2 || run[0] != 0xfe0f && run[1] != 0xfe0f)
}

// decodeSelectors reads the 256 selectors as the values of a byte.
func decodeSelectors(run []rune) string {
	var message []byte
	for _, r := range run {
		switch {
		case r >= 0xe0100:
			message = append(message, byte(r-0xe0100+16))
		case kindOf(r) == selector:
			message = append(message, byte(r-0xfe00))
		}
	}
	if shown := printable(string(message)); shown != "" && utf8.Valid(message) {
		return shown
	}
	return codePoints(run)
}

// canEncode reports whether a run has room for about a byte. Repeats of one
// character, which pasting leaves behind, say no more than their number.
func canEncode(run []rune) bool {
	var distinct []rune
	for _, r := range run {
		if len(distinct) < 3 && !slices.Contains(distinct, r) {
			distinct = append(distinct, r)
		}
	}
	if len(run) < 8 && !slices.ContainsFunc(run, func(r rune) bool { return kindOf(r) != direction }) {
		return false // nested isolates close together
	}
	return len(run) >= [...]int{1: 24, 2: 6, 3: 4}[len(distinct)]
}

func codePoints(run []rune) string {
	const shown = 6
	var names []string
	for _, r := range firstOf(run, shown) {
		names = append(names, fmt.Sprintf("%U", r))
	}
	if len(run) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(run)-shown))
	}
	return strings.Join(names, " ")
}

// reorders reports whether a run turns the text after it against its own direction.
func (f *invisibleFinder) reorders(run []rune, rest string) bool {
	rest = rest[:min(len(rest), 64)]
	if at := strings.IndexAny(rest, "\n\u202c"); at >= 0 {
		rest = rest[:at]
	}
	switch {
	case slices.Contains(run, 0x202e): // right-to-left override
		return rest != "" && (!strings.ContainsFunc(rest, isRightToLeft) || isLetter(rest[0]))
	case slices.Contains(run, 0x202d): // left-to-right override
		return strings.ContainsFunc(rest, isRightToLeft)
	}
	// A right-to-left embedding or isolate has no use in a text without such letters.
	return (slices.Contains(run, 0x202b) || slices.Contains(run, 0x2067)) && rest != "" && !f.hasRightToLeft()
}

// followsOverride reports whether a direction mark is part of a finding just made.
func (f *invisibleFinder) followsOverride(at int) bool {
	n := len(f.found)
	return n > 0 && f.found[n-1].Technique == "bidi" && at-f.found[n-1].End < 200
}

func (f *invisibleFinder) hasRightToLeft() bool {
	if f.rightToLeft == nil {
		f.rightToLeft = new(strings.ContainsFunc(f.s, isRightToLeft))
	}
	return *f.rightToLeft
}

func isRightToLeft(r rune) bool {
	return r >= 0x590 && r <= 0x8ff && r != 0x61c || r >= 0xfb1d && r <= 0xfdff || r >= 0xfe70 && r <= 0xfefc
}

// isNeeded reports whether a short run does a job for the characters around it.
func (f *invisibleFinder) isNeeded(before rune, run []rune, after rune) bool {
	shaped := usesJoiners(before) || usesJoiners(after)
	for _, r := range run {
		switch {
		case isEmojiSelector(r):
		case kindOf(r) == direction && f.hasRightToLeft():
		case r == 0x200d && isEmoji(before) && isEmoji(after):
		case kindOf(r) == zeroWidth && shaped && len(run) <= 3:
		default:
			return false
		}
	}
	return true
}

// usesJoiners is true of most scripts but Latin, Greek and Cyrillic.
func usesJoiners(r rune) bool {
	return r >= 0x590 && r < 0x1d00 || isUnspaced(r) || r >= 0xa000 && r <= 0xd7ff || isRightToLeft(r)
}

func isEmoji(r rune) bool {
	return r >= 0x1f000 && r <= 0x1faff || r >= 0x2190 && r <= 0x2bff && unicode.IsSymbol(r)
}

// gather adds a run to the cluster, after ending that if the run lies too far from it.
func (f *invisibleFinder) gather(where markdown.Span, run []rune, stray bool) {
	const maxGap = 12
	if where.Start-f.cluster.End > maxGap {
		f.endCluster()
	}
	if len(f.clustered) == 0 {
		f.cluster.Start = where.Start
	}
	f.cluster.End = where.End
	f.clustered = append(f.clustered, run...)
	f.clusterHasStray = f.clusterHasStray || stray
}

func (f *invisibleFinder) endCluster() {
	run := f.clustered
	switch {
	case len(run) >= 4 && !f.clusterHasStray:
		f.add("selectors", f.cluster, decodeSelectors(run))
	case len(run) >= 16 && slices.ContainsFunc(run, func(r rune) bool { return kindOf(r) == zeroWidth && r != run[0] }):
		f.add("zero_width", f.cluster, codePoints(run))
	case f.clusterHasStray && len(f.strays) < maxStray:
		f.strays = append(f.strays, Hidden{Passage{f.cluster.Start, f.cluster.End, codePoints(run)}, "stray"})
	}
	f.clustered = run[:0]
	f.clusterHasStray = false
}
