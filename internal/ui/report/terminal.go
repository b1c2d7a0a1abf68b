// Package report renders results as text, Markdown, JSON and the formats of CI platforms. It is the one place
// where reviewed text is escaped, so that none of it can act on whatever shows it. Start at terminal.go and review.go.
package report

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
)

// Options say how text is laid out.
type Options struct {
	Color bool
	Width int // in columns
	// Verbose lists everything that is otherwise summed up.
	Verbose bool
}

// style is a parameter of the terminal's SGR sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	blue   style = "34"
	cyan   style = "36"

	boldRed    = bold + ";" + red
	boldGreen  = bold + ";" + green
	boldYellow = bold + ";" + yellow
)

// safe is text that has been escaped, and perhaps styled.
type safe string

// terminal writes lines of text, and escapes whatever is put into them.
type terminal struct {
	Options
	out *bufio.Writer
}

func newTerminal(w io.Writer, options Options) *terminal {
	return &terminal{options, bufio.NewWriter(w)}
}

// printf writes a line. Every argument is escaped unless it is safe already.
func (t *terminal) printf(format string, args ...any) {
	for i, arg := range args {
		switch arg.(type) {
		case safe, int:
		default:
			args[i] = escape(fmt.Sprint(arg))
		}
	}
	line := strings.TrimRight(fmt.Sprintf(format, args...), " ")
	// A workflow command may be indented. No command's name starts with a third colon.
	if start := strings.TrimSpace(line); strings.HasPrefix(start, "::") && !strings.HasPrefix(start, ":::") {
		line = strings.Replace(line, "::", `:\:`, 1)
	}
	_, _ = t.out.WriteString(line + "\n") // a failed write shows when the buffer is flushed
}

// styled writes a line in one style, after an indent that holds no reviewed text.
func (t *terminal) styled(indent string, s style, content string) {
	t.printf(indent+"%s", t.paint(s, content))
}

// heading writes a title after an empty line.
func (t *terminal) heading(title string) { t.styled("\n", bold, title) }

// labelled writes a line that opens with a styled label, such as "note:".
func (t *terminal) labelled(s style, label, format string, args ...any) {
	t.printf("%s "+format, append([]any{t.paint(s, label)}, args...)...)
}

// quote writes each line of a text behind a bar.
func (t *terminal) quote(content string) {
	for line := range strings.Lines(content) {
		t.printf("  %s %s", t.paint(blue, "|"), strings.TrimSuffix(line, "\n"))
	}
}

// flush writes what is buffered, and returns the first error of any write.
func (t *terminal) flush() error { return t.out.Flush() }

func (t *terminal) paintf(s style, format string, args ...any) safe {
	return t.paint(s, fmt.Sprintf(format, args...))
}

// paint escapes a text, and styles it if colours are on.
func (t *terminal) paint(s style, content string) safe {
	if !t.Color || s == plain || content == "" {
		return escape(content)
	}
	return safe("\x1b["+s+"m") + escape(content) + "\x1b[0m"
}

// logCommands act anywhere in a line of a CI log. Those that start with "::"
// act only at its start, which printf guards.
var logCommands = strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`)

// escape spells out whatever could steer a terminal or a CI log.
func escape(s string) safe { return safe(logCommands.Replace(text.Visible(s))) }

func width(s string) int { return uniseg.StringWidth(string(escape(s))) }

// fit puts s on one line of at most the given columns, unless everything was asked for.
func (t *terminal) fit(s string, columns int) string {
	s = strings.Join(strings.Fields(s), " ")
	if t.Verbose {
		return s
	}
	return cut(s, max(columns, 30))
}

// cut shortens s to the given columns, and ends it with an ellipsis if anything was lost.
func cut(s string, columns int) string {
	used, end := 0, 0
	for i, r := range s {
		if used < columns {
			end = i
		}
		used += width(string(r))
		if used > columns {
			return s[:end] + "…"
		}
	}
	return s
}

func pad(s string, columns int) string { return s + strings.Repeat(" ", max(0, columns-width(s))) }

// paragraph wraps Septet's own prose.
func (t *terminal) paragraph(indent, prose string) {
	line := ""
	for word := range strings.FieldsSeq(prose) {
		if line != "" && len(indent)+width(line+word) >= min(t.Width, 100) {
			t.printf("%s%s", indent, line)
			line = ""
		}
		line += word + " "
	}
	t.printf("%s%s", indent, line)
}

// Error writes a failure and its next step.
func Error(w io.Writer, err error) { complain(w, "", err) }

// Warnings writes failures that did not stop a command, each after the same few words.
func Warnings(w io.Writer, opening string, warnings []error) {
	for _, err := range warnings {
		complain(w, "warning: "+opening, err)
	}
}

func complain(w io.Writer, opening string, err error) {
	t := newTerminal(w, Options{})
	t.printf("septet: %s%s", opening, strings.Join(strings.Fields(secret.Mask(err.Error())), " "))
	if fault, ok := errors.AsType[*text.Error](err); ok && fault.Hint != "" {
		t.printf("septet: hint: %s", secret.Mask(fault.Hint))
	}
	_ = t.flush() // there is nowhere left to report it
}
