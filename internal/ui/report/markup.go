package report

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/septet/septet/internal/base/text"
)

// GitHub and GitLab find mentions, references and links after they have rendered Markdown, so a
// backslash does not stop them. They leave only code alone, so that is where such words are put.

// prose returns reviewed text for the middle of a line. Each word that could become a mention, a link or markup is set as code.
func prose(s string) string {
	words := strings.Fields(string(escape(oneLine(s))))
	for i, word := range words {
		if !couldAct(word) {
			continue
		}
		core := strings.TrimLeft(word, `("'`)
		opening := word[:len(word)-len(core)]
		core = strings.TrimRight(core, `"'.,;:`)
		if !strings.Contains(core, "(") {
			core = strings.TrimRight(core, `)"'.,;:`)
		}
		closing := word[len(opening)+len(core):]
		if closing != "" && strings.HasPrefix(core, ":") { // the colons belong together
			core, closing = core+closing, ""
		}
		if inner := strings.Trim(core, "`"); inner != "" && core == "`"+inner+"`" {
			core = inner
		}
		if opening == `"` && strings.HasPrefix(closing, `"`) { // code sets it off already
			opening, closing = "", closing[1:]
		}
		if core != "" {
			words[i] = opening + code(core) + closing
		}
	}
	return strings.Join(words, " ")
}

var reference = text.Pattern(`(?i)www\.|gh-\d|:\S|![0-9]|%[a-z"]|^/\pL|\w/\w`)

func couldAct(word string) bool {
	return reference().MatchString(word) || strings.ContainsFunc(word, func(r rune) bool {
		return r <= unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`.,;:'"()-+=!?%/`, r)
	})
}

// code is reviewed text as a code span.
func code(s string) string {
	s = string(escape(oneLine(s)))
	if s == "" || strings.Contains(s, "`") {
		s = " " + s + " "
	}
	ticks := ticksAround(s, 1)
	return ticks + s + ticks
}

// diffBlock is a code block. Its lines are escaped already, and none starts with reviewed text.
func diffBlock(lines []string) string {
	content := strings.Join(lines, "\n")
	ticks := ticksAround(content, 3)
	return ticks + "diff\n" + content + "\n" + ticks
}

func ticksAround(s string, least int) string {
	ticks := strings.Repeat("`", least)
	for strings.Contains(s, ticks) {
		ticks += "`"
	}
	return ticks
}

// linesOf returns a part of the text report, so that both formats say the same.
func linesOf(options Options, part func(*terminal)) (lines []string) {
	var written bytes.Buffer
	t := newTerminal(&written, options)
	part(t)
	_ = t.flush() // a buffer takes everything
	for line := range strings.Lines(written.String()) {
		line = strings.TrimSuffix(line, "\n")
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
