package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/septet/septet/internal/base/problem"
)

// Glob is a pattern of paths, read as in .gitignore. A pattern that matches a folder matches everything below it,
// and a pattern with no slash, other than at its end, matches at any depth.
type Glob string

// UnmarshalText implements encoding.TextUnmarshaler.
func (g *Glob) UnmarshalText(pattern []byte) error {
	if len(pattern) == 0 || pattern[0] == '!' || !doublestar.ValidatePattern(string(pattern)) {
		return problem.New(
			fmt.Sprintf("%q is not a pattern of paths", pattern),
			`write one such as "drafts/" or "prompts/**/*.md"`)

	}
	*g = Glob(pattern)
	return nil
}

// Match reports whether the pattern covers a path.
func (g Glob) Match(path string) bool {
	pattern := strings.TrimSuffix(string(g), "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
	return doublestar.MatchUnvalidated(pattern, path) || doublestar.MatchUnvalidated(pattern+"/**", path)
}

// Globs matches what any of its patterns does.
type Globs []Glob

// Match reports whether one of the patterns covers a path.
func (gs Globs) Match(path string) bool {
	return slices.ContainsFunc(gs, func(g Glob) bool { return g.Match(path) })
}
