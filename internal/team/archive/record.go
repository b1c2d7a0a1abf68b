package archive

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/trend"
	"github.com/septet/septet/internal/project/database"
)

// Entry is a conversation without its text.
type Entry struct {
	Key Key `json:"key"`
	rules.Summary
	// At is when its retention period starts: at its own start or, if it has no times, when it was first stored.
	At time.Time `json:"at"`
	// Opening is the start of what the user said first.
	Opening string `json:"opening"`
	// Counts are the numbers of its findings that need action, by rule.
	Counts  map[string]int `json:"counts"`
	Gravest rules.Severity `json:"gravest,omitempty"`
	Pages   int            `json:"pages"`
	// Flagged are the numbers of the pages that hold a finding, counted from 1.
	Flagged []int `json:"flagged_pages,omitempty"`
	// Fields are the short values that its log gives for the whole of it, masked.
	Fields map[string]string `json:"fields,omitempty"`
}

// points returns the score as the tables hold it, in hundredths.
func (e *Entry) points() int64 { return int64(math.Round(e.Score * 100)) }

// Unread takes the place of a rule in lists and tallies, for the conversations that could not be judged.
const Unread = "(unread)"

// findingsByRule returns the rules that a conversation is ranked under, as the tables name them, each with its number of findings.
func (e *Entry) findingsByRule() map[string]int {
	counts := map[string]int{"": e.Findings}
	if e.Unread != "" {
		counts[Unread] = 0
	}
	for rule, count := range e.Counts {
		counts[storableRule(rule)] = count
	}
	return counts
}

// ruleColumn returns the rules as a column holds them. The empty rule is first, so each other stands between spaces.
func (e *Entry) ruleColumn() string {
	return strings.Join(slices.Sorted(maps.Keys(e.findingsByRule())), " ") + " "
}

// Page is as much of a conversation as is shown at once.
type Page struct {
	Lines    []rules.Line    `json:"transcript"`
	Findings []rules.Finding `json:"findings"`
}

// Record is a conversation that is ready to be stored.
type Record struct {
	Entry
	// Revision changes when the text or the findings do.
	Revision Key
	// Mirrored means that the conversation is a copy of a log on disk.
	Mirrored bool
	// Thread is the key of the Thread that it was made from, or 0. Owner is OwnerOf its scope.
	Thread, Owner Key
	// Content and Name are stored as its Identity. Content is 0 if it needs none, because its key comes from its id.
	Content, Name Key
	// Observation is what it adds to the sums of problems. It is nil for one that was not judged, and for a file's signals.
	Observation *trend.Observation

	// pageOfTurn has the page of each turn that has a finding.
	pageOfTurn map[int]int

	pages    [][]byte // compressed JSON
	passages []passage
	period   period
}

// wholePeriod returns the period that filters go by.
func (r *Record) wholePeriod() period { return cmp.Or(r.period.including(r.Start), always) }

// The limits of a page. A message of more than lineBytes is continued over several lines.
const (
	pageLines = 200
	pageBytes = 256 << 10
	lineBytes = 32 << 10
)

// NewRecord divides a summary's transcript and its findings, which are in the order of their turns, into pages.
func NewRecord(summary rules.Summary, findings []rules.Finding) *Record {
	r := &Record{
		Entry:  Entry{Summary: summary, At: summary.Start, Counts: map[string]int{}, Opening: summary.Opening()},
		period: periodOf(summary.Transcript, findings),
	}
	r.pageOfTurn = map[int]int{}
	r.Transcript = nil
	r.Findings = 0
	for _, f := range findings {
		if f.NoAction {
			continue
		}
		r.Findings++
		r.Counts[f.Rule]++
		if f.Severity.Rank() > r.Gravest.Rank() {
			r.Gravest = f.Severity
		}
	}
	rest := Page{Lines: splitLongLines(summary.Transcript), Findings: findings}
	for i, line := range rest.Lines {
		rest.Lines[i].Tool = cmp.Or(line.Tool, line.Answers)
	}
	for r.Pages == 0 || len(rest.Lines)+len(rest.Findings) > 0 {
		page := rest.cutFirstPage()
		content, _ := json.Marshal(page) // plain data always encodes
		r.pages = append(r.pages, database.Pack(content))
		r.Pages++
		r.passages = append(r.passages, passagesOf(r.Pages, page.Lines)...)
		for _, f := range page.Findings {
			r.pageOfTurn[*cmp.Or(f.Turn, new(-1))] = r.Pages
		}
		if len(page.Findings) > 0 {
			r.Flagged = append(r.Flagged, r.Pages)
		}
	}
	return r
}

// cutFirstPage removes as much from the start of p as fits on one page, and returns that.
// A finding goes on the page that has the last line of its turn. Findings that have no turn fill pages as lines do.
func (p *Page) cutFirstPage() Page {
	var count, size int
	for count < min(len(p.Lines), pageLines) && size < pageBytes {
		size += len(p.Lines[count].Text)
		count++
	}
	first := Page{Lines: p.Lines[:count], Findings: []rules.Finding{}}
	p.Lines = p.Lines[count:]
	for _, f := range p.Findings {
		isFull := f.Turn == nil && len(first.Findings) == pageLines
		isLater := f.Turn != nil && len(p.Lines) > 0 && *f.Turn >= p.Lines[0].Turn
		if isFull || isLater {
			break
		}
		first.Findings = append(first.Findings, f)
	}
	p.Findings = p.Findings[len(first.Findings):]
	return first
}

// splitLongLines cuts lines to lineBytes, between characters. Only the last piece of a line keeps its rules.
func splitLongLines(lines []rules.Line) (short []rules.Line) {
	for _, line := range lines {
		for len(line.Text) > lineBytes {
			end := lineBytes
			for end > lineBytes-utf8.UTFMax && !utf8.RuneStart(line.Text[end]) {
				end--
			}
			piece := line
			piece.Text, line.Text = line.Text[:end], line.Text[end:]
			piece.Rules = nil
			short = append(short, piece)
		}
		short = append(short, line)
	}
	return short
}

// JoinLongLines puts the pieces of each long message on a page together again.
func JoinLongLines(lines []rules.Line) (whole []rules.Line) {
	var previous rules.Line
	for _, line := range lines {
		wasCut := len(previous.Text) >= lineBytes-utf8.UTFMax
		if wasCut && line.Turn == previous.Turn && line.Origin == previous.Origin && line.Tool == previous.Tool {
			whole[len(whole)-1].Text += line.Text
		} else {
			whole = append(whole, line)
		}
		previous = line
	}
	return whole
}

// FirstPage returns the record's first page.
func (r *Record) FirstPage() (page *Page) {
	content, _ := database.Unpack(r.pages[0]) // NewRecord wrote it
	_ = json.Unmarshal(content, &page)
	return page
}

// Size returns roughly how many bytes of memory the record takes.
func (r *Record) Size() (size int) {
	for _, page := range r.pages {
		size += len(page)
	}
	for _, one := range r.passages {
		size += len(one.words)
	}
	return size + 2000
}
