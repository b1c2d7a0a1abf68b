package rules

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
)

var (
	errorTags   = strings.NewReplacer("<tool_use_error>", "", "</tool_use_error>", "")
	quotedValue = text.Pattern("(^|[\\s(=:])(?:'[^']*'|\"[^\"]*\"|`[^`]*`)")
	personsName = text.Pattern(`\b(for|of|named|[Uu]ser|[Cc]ustomer|[Pp]atient|[Mm]ember|[Gg]uest|[Pp]assenger)` +
		`(?: \p{Lu}\p{Ll}+(?:-\pL+)?){2,3}\b`)
	boilerplate = []string{"exit code", "process exited", "wall time", "output:", "chunk id", "original token count"}
)

// errorLine returns the line of an error that says the most, masked.
func (a *analysis) errorLine(message string) string {
	lines := strings.Split(strings.TrimSpace(errorTags.Replace(a.masker.Mask(message))), "\n")
	if strings.Contains(message, "Traceback (most recent") {
		return a.excerpt(lines[len(lines)-1], 0)
	}
	for _, line := range lines {
		lower := text.Lower(strings.TrimSpace(line))
		if lower != "" && !text.HasAnyPrefix(lower, boilerplate...) {
			return a.excerpt(line, 0)
		}
	}
	return a.excerpt(lines[0], 0)
}

// errorPattern takes out of an error what differs each time: ids, numbers, paths, names and quoted values.
func errorPattern(line string) string {
	line = personsName().ReplaceAllString(line, "$1 #")
	words := strings.Fields(quotedValue().ReplaceAllString(line, "$1#"))
	if len(words) > 1 && strings.EqualFold(words[0], "error:") {
		words = words[1:]
	}
	for i, word := range words {
		core := strings.TrimRight(word, ".,;:)")
		isCode := len(core) >= 5 && i > 0 && core == strings.ToUpper(core) && words[i-1] != strings.ToUpper(words[i-1])
		if isCode || strings.ContainsAny(core, `0123456789/\@`) {
			words[i] = "#" + word[len(core):]
		}
	}
	return strings.TrimRight(text.Lower(strings.Join(words, " ")), ".")
}
