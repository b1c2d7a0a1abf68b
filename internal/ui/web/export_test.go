package web

import (
	"github.com/septet/septet/internal/team"
	"github.com/septet/septet/internal/team/roster"
)

// Patterns lists a server's routes, so that the tests cannot leave one out.
func Patterns(isTeam bool) (patterns []string) {
	s := &Server{backend: &team.Server{}}
	if isTeam {
		s.backend.Roster = &roster.Roster{}
	}
	for _, r := range s.table() {
		patterns = append(patterns, r.pattern)
	}
	return patterns
}
