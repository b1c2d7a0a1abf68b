package lessonfile

import (
	"strings"
	"unicode"

	"github.com/septet/septet/internal/base/text"
)

// A lesson is stored as it was typed, but for what would act as markup in the files that it goes to.
var (
	// A heading at the start of a line that was typed. Anywhere else, a # is only a #.
	heading = text.Pattern(`([\n\r\x{85}\x{2028}\x{2029}][ \t]*)(#+(?:\s|$))`)
	fence   = text.Pattern("(^| )(```|~~~)")
	// What could open a heading, a list, a quotation, a rule or an unseen link, once graduation has taken the date away.
	opener  = text.Pattern(`^(\d+)([.)](?: |$))|^(#+(?: |$)|[-*+](?: |$)|>|[-*_][-*_ ]+$|\[[^\]]*\]:)`)
	htmlTag = text.Pattern(`<!--|<(/?)([a-zA-Z][\w:-]*)[^<>]*`)
	// A tag that could hide the text after it, give it a structure, or pass it off as the system's.
	activeTag = text.Pattern(`(?i)^<!--|[\s/][\w-]+\s*=|\shidden\b|` +
		`^</?(?:script|noscript|style|template|textarea|iframe|details|dialog|pre|blockquote|h[1-6]|system[\w-]*)(?:[\s/]|$)`)
)

// Flatten puts any text on one line, and escapes the headings that it had.
func Flatten(content string) string {
	content = heading().ReplaceAllString(strings.ToValidUTF8(content, "\ufffd"), `$1\$2`)
	isBlank := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return strings.Join(strings.FieldsFunc(content, isBlank), " ")
}

// escape keeps a line from acting as markup. A placeholder such as <name> stays as it is.
func escape(line string) string {
	opened := map[string]int{}
	line = htmlTag().ReplaceAllStringFunc(line, func(tag string) string {
		parts := htmlTag().FindStringSubmatch(tag)
		closes, name := parts[1] != "", parts[2]
		// A closing tag with no opening one here could close what the prompt has put around its lessons.
		if activeTag().MatchString(tag) || closes && opened[name] == 0 {
			return "&lt;" + tag[1:]
		}
		if closes {
			opened[name]--
		} else {
			opened[name]++
		}
		return tag
	})
	line = fence().ReplaceAllString(line, `$1\$2`)
	return opener().ReplaceAllString(line, `$1\$2$3`)
}
