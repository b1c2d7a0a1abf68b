package format

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/keyname"
)

// column is what a column of a table means.
type column int

const (
	textColumn column = iota
	speakerColumn
	conversationColumn
	turnColumn
	scopeColumn
	toolColumn
	fromColumn
	toColumn
	directionColumn
	statusColumn
	sidColumn
	mediaColumn
	columnCount
)

// columnNames are spelled as keyname.Plain spells them, the best first.
var columnNames = [columnCount]string{
	textColumn:    "body text content message utterance messagetext messagebody messagecontent msg value",
	speakerColumn: "role speaker sendertype authortype authorrole speakerrole sender author participant actor who from direction source",
	conversationColumn: `conversationid sessionid threadid chatid dialogueid dialogid convid ticketid
		conversation session thread chat dialogue dialog ticket
		conversationuuid conversationsid sessionuuid ticketnumber caseid casenumber interactionid callsid callid`,
	turnColumn:      "turn turnid turnindex turnnumber seq sequence",
	scopeColumn:     "scope familyid family userid customerid",
	toolColumn:      "toolname tool",
	fromColumn:      "from fromnumber",
	toColumn:        "to tonumber",
	directionColumn: "direction",
	statusColumn:    "status",
	sidColumn:       "sid messagesid",
	mediaColumn:     "nummedia",
}

// layout is how a table is written.
type layout struct {
	separator  byte
	headerLine int
	header     tableRow
	index      [columnCount]int // or -1
	twilio     bool

	// Of the columns that index lacks, times may hold a row's time, the best first, and labels may name its conversation.
	times, labels, others []int
	// namedSpeaker is the origin of a speaker who has a name in place of a role, or "" if that cannot be told.
	namedSpeaker message.Origin
}

func (l *layout) has(c column) bool { return l.index[c] >= 0 }

func (l *layout) cell(row tableRow, c column) string { return row.at(l.index[c]) }

// headLines yields the first lines of a text with their numbers, as Reader.Lines does.
func headLines(head string, limit int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(head) {
			number++
			if number > limit || !yield(number, strings.TrimRight(line, "\n")) {
				return
			}
		}
	}
}

// possibleHeaders yields each way to read one of the first lines as a header, which may be below a title or a "sep=" line.
func possibleHeaders(head string) iter.Seq[*layout] {
	const titleLines = 30
	return func(yield func(*layout) bool) {
		for number, line := range headLines(head, titleLines) {
			if number > 1 && strings.HasPrefix(line, "```") || len(line) > 1<<14 {
				return
			}
			for _, separator := range []byte(",;\t|") {
				if separator == '|' && strings.HasPrefix(line, "|") { // Markdown
					continue
				}
				for row := range tableRows(headLines(line, 1), separator) {
					if len(row.cells) > 1 && !yield(&layout{separator: separator, headerLine: number, header: row}) {
						return
					}
				}
			}
		}
	}
}

// layoutOf finds a header that has a speaker and a text column, or returns nil.
func layoutOf(head string) *layout {
	for possible := range possibleHeaders(head) {
		if l := headerOf(possible.header.cells); l.has(textColumn) && l.has(speakerColumn) {
			l.separator, l.headerLine = possible.separator, possible.headerLine
			return l
		}
	}
	return nil
}

// headerOf returns the layout that a row would give as a header, or nil.
func headerOf(cells []string) *layout {
	if len(cells) < 2 {
		return nil
	}
	position := map[string]int{}
	for i := len(cells) - 1; i >= 0; i-- {
		position[keyname.Plain(cells[i])] = i
	}
	l := &layout{header: tableRow{cells: cells}}
	for c, names := range columnNames {
		l.index[c] = -1
		for name := range strings.FieldsSeq(names) {
			if i, found := position[name]; found {
				l.index[c] = i
				break
			}
		}
	}
	for i, name := range cells {
		switch {
		case slices.Contains(l.index[:], i):
		case keyname.Of(name).TimeRank > 0:
			l.times = append(l.times, i)
		case keyname.Of(name).MayNameConversation && len(l.labels) < chat.MaxLabels:
			l.labels = append(l.labels, i)
		default:
			l.others = append(l.others, i)
		}
	}
	slices.SortStableFunc(l.times, func(a, b int) int { return keyname.Of(cells[a]).TimeRank - keyname.Of(cells[b]).TimeRank })
	l.twilio = l.has(fromColumn) && l.has(toColumn) && (l.has(directionColumn) || l.has(statusColumn))
	return l
}

// missingColumn explains a table whose first line names only one of the columns that are needed.
func missingColumn(head string) (cause, hint string) {
	first, _, _ := strings.Cut(head, "\n")
	l := headerOf(strings.FieldsFunc(text.Head(first, 1<<10), func(r rune) bool { return strings.ContainsRune(",;\t", r) }))
	switch {
	case l == nil || l.has(textColumn) == l.has(speakerColumn):
		return "", ""
	case l.has(textColumn):
		return "no conversation: the table has no speaker column", "name one role, speaker, sender or direction"
	}
	return "no conversation: the table has no text column", "name one text, body, message or content"
}

// learnFromRows settles from the first rows what no single row tells.
func (l *layout) learnFromRows(head string) {
	seen := map[message.Origin]bool{}
	for row := range tableRows(headLines(head, len(head)), l.separator) {
		if row.line > l.headerLine && !row.unclosed {
			origin := speakerOrigin(l.cell(row, speakerColumn))
			// A column call_id that only some rows fill is that of calls to tools.
			isFirstQuestion := origin == message.Human && !seen[origin]
			if isFirstQuestion && l.cell(row, conversationColumn) == "" && keyname.Plain(l.cell(l.header, conversationColumn)) == "callid" {
				l.index[conversationColumn] = -1
			}
			seen[origin] = true
		}
	}
	if seen[message.Agent] && !seen[message.Human] {
		l.namedSpeaker = message.Human
	} else if seen[message.Human] && !seen[message.Agent] {
		l.namedSpeaker = message.Agent
	}
}

// speakerOrigin is chat.OriginOf that also reads names such as "Agent 2" and "Support bot".
func speakerOrigin(speaker string) message.Origin {
	if origin := chat.OriginOf(speaker); origin != "" {
		return origin
	}
	for word := range strings.FieldsFuncSeq(speaker, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if origin := chat.OriginOf(word); origin != "" && len(word) > 2 {
			return origin
		}
	}
	return ""
}
