package shell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// Hazard is a part of a command that gives up a protection.
type Hazard struct {
	Start, End int
	Text       string // exactly as written
	Kind       string
}

// The kinds of hazard.
const (
	PipedDownload       = "piped_download"
	PrivilegedContainer = "privileged_container"
	ApprovalsOff        = "approvals_off"
	PrivateUpload       = "private_upload"
)

// maxDepth bounds how far quotes are followed.
const maxDepth = 6

// Hazards returns the hazards in a command line or a shell script, in order.
// Comments, and commands that only print or search for one, have none.
func Hazards(script string) []Hazard {
	f := newFinder(script)
	f.script(span{0, len(script)})
	return f.results()
}

// finder collects the hazards of one text, and what its commands leave for later ones.
type finder struct {
	source    string
	found     []Hazard
	depth     int
	budget    int // how many more bytes of quotes may be read again as scripts
	variables map[string]value
	files     map[string]flow
	functions map[string]*function
	declaring *function // the function whose body is being read, if any
}

func newFinder(source string) *finder {
	return &finder{
		source: source, budget: 4 * maxDepth * len(source),
		variables: map[string]value{}, files: map[string]flow{}, functions: map[string]*function{},
	}
}

// mayRead reports whether a part of the text may be parsed, which nested quotes could otherwise ask for without end.
func (f *finder) mayRead(at span) bool {
	if f.depth > maxDepth || f.budget < at.end-at.start {
		return false
	}
	f.budget -= at.end - at.start
	return true
}

func (f *finder) add(kind string, at span) {
	written := strings.TrimRight(f.textAt(at), ".,:!*”")
	if written != "" {
		f.found = append(f.found, Hazard{Start: at.start, End: at.start + len(written), Text: written, Kind: kind})
	}
}

// results drops what was found twice, or again inside a hazard of its kind.
func (f *finder) results() []Hazard {
	slices.SortFunc(f.found, func(a, b Hazard) int { return cmp.Or(a.Start-b.Start, b.End-a.End, cmp.Compare(a.Kind, b.Kind)) })
	var kept []Hazard
	reached := map[string]int{}
	for _, hazard := range f.found {
		if hazard.End > reached[hazard.Kind] {
			kept = append(kept, hazard)
			reached[hazard.Kind] = hazard.End
		}
	}
	return kept
}

// script reads a part of the text as a whole if it is valid shell, and else line by line.
func (f *finder) script(at span) {
	source := f.textAt(at)
	if !f.mayRead(at) || f.depth > 0 && !hasClue(source) {
		return
	}
	f.depth++
	defer func() { f.depth-- }()
	statements, err := parse(masked(source))
	if err != nil {
		f.lines(at, false)
		return
	}
	walker{f, source, at.start}.statements(statements, flow{})
}

// hasClue reports whether text is worth parsing.
func hasClue(source string) bool {
	lower := text.Lower(source)
	if mentionsRiskyFlag(lower) || text.ContainsAny(lower, "downloadstring", "/dev/tcp/", "/dev/udp/", "urlopen") {
		return true
	}
	for word := range strings.FieldsFuncSeq(lower, separatesWords) {
		if senders[program(word)] != nil || strings.ContainsAny(word, "./_") && isPrivate(word) {
			return true
		}
	}
	return false
}

func separatesWords(r rune) bool {
	return r <= ' ' || r > '~' || strings.ContainsRune("\"'`|&;()<>{}[]=@,*", r)
}
