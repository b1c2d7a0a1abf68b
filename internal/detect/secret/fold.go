package secret

import (
	"iter"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// foldedBreaks yields the line ends that YAML reads as spaces, in a file of it or in front matter.
// Such a line end can separate a value from the word that makes it a secret.
func foldedBreaks(file, src string) iter.Seq[escape] {
	return func(yield func(escape) bool) {
		const none = -1
		open := none          // where the last line ended, if it may go on
		literalIndent := none // the indent of the "|" header whose lines are being passed
		at := 0
		for line := range strings.Lines(yamlIn(file, src)) {
			indent := blankChars.Skip(line, 0)
			content := strings.TrimRight(line[indent:], " \t\r\n")
			start := at + indent
			at += len(line)
			previous := open
			open = none
			if content == "" || content[0] == '#' || literalIndent != none && indent > literalIndent {
				continue
			}
			if previous != none && indent > 0 && !opensEntry(content) && !yield(escape{span: span{previous, start}, char: ' '}) {
				return
			}
			literalIndent = none
			switch header := strings.TrimRight(content, digits+"+-"); {
			case strings.HasSuffix(header, " |"):
				literalIndent = indent
			case !strings.HasSuffix(header, " >") && !text.HasAnySuffix(content, ":", `\`):
				open = start + len(content)
			}
		}
	}
}

// yamlIn returns the start of src that is YAML.
func yamlIn(file, src string) string {
	if text.HasAnySuffix(strings.ToLower(file), ".yaml", ".yml") {
		return src
	}
	if !text.HasAnyPrefix(src, "---\n", "---\r\n") {
		return ""
	}
	matter, _, _ := strings.Cut(src, "\n---")
	return matter
}

// opensEntry reports whether a line starts a key or an item of its own.
func opensEntry(content string) bool {
	first, _, _ := strings.Cut(content, " ")
	return first == "-" || strings.HasSuffix(first, ":")
}
