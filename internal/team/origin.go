package team

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/team/archive"
)

// Holds reports whether this page has the turn that a lesson came from.
func (t *Transcript) Holds(from lessonfile.Origin) bool {
	return slices.ContainsFunc(t.Lines, func(line rules.Line) bool {
		switch {
		case from.Turn == nil || *from.Turn != line.Turn:
			return false
		case from.Key != "":
			return from.Key == t.Key.String()
		}
		isThere := from.Conversation == t.ID || from.Line == cmp.Or(line.Line, t.Line)
		return isThere && isSameLog(from.File, cmp.Or(line.File, t.File))
	})
}

// isSameLog allows for a scan and a server that were given one log from different folders.
func isSameLog(a, b string) bool {
	rooted := func(name string) string { return path.Clean("/" + filepath.ToSlash(name)) }
	a, b = rooted(a), rooted(b)
	return strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
}

// PageOf returns the page that has the turn that a lesson came from.
func (c StoredConversations) PageOf(ctx context.Context, from lessonfile.Origin) (*Transcript, error) {
	keys, err := c.likelyKeys(ctx, from)
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		for number := 1; ; number++ {
			t, err := c.Transcript(ctx, key, number)
			if problem.CodeOf(err) == problem.NotFound { // it has no more pages
				break
			}
			if err != nil || t.Holds(from) {
				return t, err
			}
		}
	}
	return nil, &text.Error{
		Code:  problem.NotFound,
		Cause: "that turn is not among the conversations here",
		Hint:  "its log, " + text.Clip(from.File, 200) + ", has changed or is not one that this server reads",
	}
}

// likelyKeys names the conversations in an origin's log that have its id, and the last that starts at or above its line.
func (c StoredConversations) likelyKeys(ctx context.Context, from lessonfile.Origin) (keys []string, err error) {
	if from.Key != "" {
		return []string{from.Key}, nil
	}
	var above *archive.Entry
	err = c.archive.EachEndingIn(ctx, path.Base(from.File), func(e *archive.Entry) {
		switch {
		case !isSameLog(from.File, e.File):
		case e.ID == from.Conversation:
			keys = append(keys, e.Key.String())
		case e.Line <= from.Line && (above == nil || e.Line > above.Line):
			above = e
		}
	})
	if above != nil {
		keys = append(keys, above.Key.String())
	}
	return keys, err
}
