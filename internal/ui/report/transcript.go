package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
)

var (
	speakers       = map[message.Origin]string{message.Human: "USER", message.Agent: "AGENT", message.Tool: "result", message.Harness: "harness"}
	speakerColours = map[message.Origin]style{message.Human: green, message.Agent: blue}
)

// Transcript writes one conversation.
func Transcript(w io.Writer, c rules.Summary, options Options) error {
	t := newTerminal(w, options)
	printTranscript(t, c)
	return t.out.Flush()
}

// printTranscript writes what both sides said in full. Calls, results and the
// harness get a line each, unless everything was asked for.
func printTranscript(t *terminal, c rules.Summary) {
	if len(c.Transcript) == 0 {
		return
	}
	t.printf("\n%s %s", t.paint(bold, "Transcript of "+c.ID), t.paint(faint, fmt.Sprintf("%s:%d", c.File, c.Line)))
	day := ""
	for _, line := range c.Transcript {
		margin := fmt.Sprintf("%4d ", line.Turn)
		if when := line.Time.UTC(); !when.IsZero() {
			if margin += when.Format("[15:04:05] "); when.Format(time.DateOnly) != day {
				day = when.Format(time.DateOnly)
				t.printf("     %s", t.paint(faint, day+" UTC"))
			}
		}
		speaker, indent := speakers[line.Origin]+":", strings.Repeat(" ", len(margin))
		if line.Origin == message.Agent && line.Tool != "" {
			speaker, line.Text = "call:", line.Tool+" "+line.Text
		}
		spoken := speakerColours[line.Origin] != plain && line.Tool == ""
		if !spoken && !t.Verbose {
			line.Text = t.fit(line.Text[:min(len(line.Text), 8*t.Width)], t.Width-len(margin)-len(speaker)-1)
		}
		colour := faint
		if spoken {
			colour = speakerColours[line.Origin]
		}
		// Later lines are marked, so that a message cannot pose as another speaker's.
		first, rest, more := strings.Cut(strings.TrimRight(line.Text, " \r\n"), "\n")
		t.printf("%s%s %s", t.paint(faint, margin), t.paint(colour, speaker), cmp.Or(strings.TrimRight(first, "\r"), "(no text)"))
		for more {
			first, rest, more = strings.Cut(rest, "\n")
			t.printf("%s%s %s", indent, t.paint(colour, "|"), strings.TrimRight(first, "\r"))
		}
		if len(line.Rules) > 0 {
			t.printf("%s%s", indent, t.paint(yellow, "^ "+strings.Join(line.Rules, ", ")))
		}
	}
}
