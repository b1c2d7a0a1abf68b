package web

import (
	"html"
	"html/template"
	"strings"

	"github.com/septet/septet/internal/base/phrase"
)

// highlighter shows where a text has the phrase that was searched for.
type highlighter struct{ phrase phrase.Phrase }

// Highlight escapes a text, and marks each match in it.
func (h highlighter) Highlight(s string) template.HTML {
	var out strings.Builder
	done := 0
	for match := range h.phrase.Find(s) {
		out.WriteString(html.EscapeString(s[done:match.Start]))
		out.WriteString("<mark>" + html.EscapeString(s[match.Start:match.End]) + "</mark>")
		done = match.End
	}
	out.WriteString(html.EscapeString(s[done:]))
	return template.HTML(out.String())
}

// highlightHTML marks the matches between the tags of rendered Markdown, in which every other angle bracket is escaped.
func (h highlighter) highlightHTML(rendered string) template.HTML {
	var out strings.Builder
	for piece := range strings.SplitAfterSeq(rendered, ">") {
		words, tag, hasTag := strings.Cut(piece, "<")
		out.WriteString(string(h.Highlight(html.UnescapeString(words))))
		if hasTag {
			out.WriteString("<" + tag)
		}
	}
	return template.HTML(out.String())
}
