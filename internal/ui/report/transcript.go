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
	speakers = map[message.Origin]string{
		message.Human: "USER", message.Agent: "AGENT", message.Tool: "result", message.Harness: "harness",
	}
	speakerColours = map[message.Origin]style{message.Human: green, message.Agent: blue}
)

// Transcript writes one conversation.
func Transcript(w io.Writer, c rules.Summary, options Options) error {
	t := newTerminal(w, options)
	printTranscript(t, c)
	return t.flush()
}

// printTranscript writes what both sides said in full. Calls, results and the
// harness get a line each, unless everything was asked for.
func printTranscript(t *terminal, c rules.Summary) {
	if len(c.Transcript) == 0 {
		return
	}
	t.printf("\n%s %s", t.paint(bold, "Transcript of "+c.ID), t.paint(faint, fileLine(c.File, c.Line)))
	day := ""
	for _, line := range c.Transcript {
		margin := fmt.Sprintf("%4d ", line.Turn)
		if when := line.Time.UTC(); !when.IsZero() {
			margin += when.Format("[15:04:05] ")
			if date := when.Format(time.DateOnly); date != day {
				day = date
				t.styled("     ", faint, day+" UTC")
			}
		}
		indent := strings.Repeat(" ", len(margin))
		speaker := speakers[line.Origin] + ":"
		if line.Origin == message.Agent && line.Tool != "" {
			speaker = "call:"
			line.Text = line.Tool + " " + line.Text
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
		parts := strings.Split(strings.TrimRight(line.Text, " \r\n"), "\n")
		t.printf("%s%s %s", t.paint(faint, margin), t.paint(colour, speaker), cmp.Or(strings.TrimRight(parts[0], "\r"), "(no text)"))
		for _, part := range parts[1:] {
			t.printf("%s%s %s", indent, t.paint(colour, "|"), strings.TrimRight(part, "\r"))
		}
		if len(line.Rules) > 0 {
			t.styled(indent, yellow, "^ "+strings.Join(line.Rules, ", "))
		}
	}
}
