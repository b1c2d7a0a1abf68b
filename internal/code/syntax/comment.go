package syntax

import (
	"slices"
	"sort"
	"strings"
)

// dedent removes the margin that the lines after the first share, and blank lines at both ends.
func dedent(docstring string) string {
	lines := strings.Split(docstring, "\n")
	margin := len(docstring)
	for _, line := range lines[1:] {
		if text := strings.TrimLeft(line, " \t"); text != "" {
			margin = min(margin, len(line)-len(text))
		}
	}
	for i := 1; i < len(lines); i++ {
		lines[i] = lines[i][min(margin, len(lines[i])):]
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// commentAbove is the block comment, or the run of line comments, that ends just before offset.
func (c *concrete) commentAbove(offset int) string {
	var lines []string
	last := sort.Search(len(c.comments), func(i int) bool { return int(c.comments[i].end) > offset }) - 1
	for i := last; i >= 0; i-- {
		start, end := int(c.comments[i].start), int(c.comments[i].end)
		from, newlines := spaceBefore(c.source, offset)
		if from > end || newlines > 1 {
			break
		}
		// A comment that follows code on its line is about that code.
		codeEnd, newlinesBefore := spaceBefore(c.source, start)
		if codeEnd > 0 && newlinesBefore == 0 && newlines > 0 {
			break
		}
		line, isLine := strings.CutPrefix(c.source[start:end], "//")
		if !isLine {
			if lines == nil {
				return blockCommentText(line)
			}
			break
		}
		line = strings.TrimPrefix(line, "/") // a third slash marks documentation
		lines = append(lines, strings.TrimPrefix(strings.TrimRight(line, " \t\r\n"), " "))
		offset = start
	}
	slices.Reverse(lines)
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// spaceBefore finds where the white space that ends at offset begins.
func spaceBefore(source string, offset int) (start, newlines int) {
	start = len(strings.TrimRight(source[:offset], " \t\r\n"))
	return start, strings.Count(source[start:offset], "\n")
}

func blockCommentText(comment string) string {
	comment = strings.TrimPrefix(strings.TrimSuffix(comment, "*/"), "/*")
	lines := strings.Split(comment, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(line), "*"), " ")
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
