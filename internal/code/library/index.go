package library

import (
	"cmp"
	"strings"
)

// index finds the entries of one language by the last part of a name.
type index struct {
	byLast map[string][]pattern
	// own holds a team's entries, which may be about the project's own functions.
	own      map[string][]pattern
	settings []Setting
}

// pattern is one name of an entry, which may have a gap that anything fills.
type pattern struct {
	before, after string
	hasGap        bool
	isTeams       bool
	fill          func(*Entry)
}

func (p pattern) matches(qualified string) bool {
	if !p.hasGap {
		return qualified == p.before
	}
	rest, starts := strings.CutPrefix(qualified, p.before)
	if middle, isOpen := strings.CutSuffix(p.after, "*"); isOpen {
		return starts && strings.Contains(rest, middle)
	}
	return starts && strings.HasSuffix(rest, p.after)
}

func lastOf(name string) string {
	return strings.TrimLeft(name[strings.LastIndexByte(name, '.')+1:], "?")
}

func (x *index) add(model *Model, isTeams bool) {
	add := func(named Named, fill func(*Entry)) {
		for _, written := range named.Names {
			for _, name := range expand(written) {
				p := pattern{fill: fill, isTeams: isTeams}
				p.before, p.after, p.hasGap = strings.Cut(name, "*")
				last := lastOf(name)
				if last != "*" {
					last = strings.TrimPrefix(last, "*")
				}
				x.byLast[last] = append(x.byLast[last], p)
				if isTeams {
					x.own[last] = append(x.own[last], p)
				}
			}
		}
	}
	// The first entry of a kind stands, so a team's cannot replace a built-in one.
	for _, call := range model.Calls {
		add(call.Named, func(e *Entry) { e.Call = cmp.Or(e.Call, &call) })
	}
	for _, source := range model.Sources {
		add(source.Named, func(e *Entry) { e.Source = cmp.Or(e.Source, &source) })
	}
	for _, sink := range model.Sinks {
		add(sink.Named, func(e *Entry) { e.Sinks = append(e.Sinks, &sink) })
	}
	for _, carrier := range model.Carriers {
		add(carrier.Named, func(e *Entry) { e.Carrier = cmp.Or(e.Carrier, &carrier) })
	}
	for _, sanitiser := range model.Sanitisers {
		add(sanitiser.Named, func(e *Entry) { e.Sanitiser = &sanitiser })
	}
	for _, guard := range model.Guards {
		add(guard.Named, func(e *Entry) { e.Guard = &guard })
	}
	x.settings = append(x.settings, model.Settings...)
}

// expand spells out the alternatives in braces.
func expand(name string) (names []string) {
	before, rest, opens := strings.Cut(name, "{")
	alternatives, after, closes := strings.Cut(rest, "}")
	if !opens || !closes {
		return []string{name}
	}
	endings := expand(after)
	for alternative := range strings.SplitSeq(alternatives, ",") {
		for _, ending := range endings {
			names = append(names, before+strings.TrimSpace(alternative)+ending)
		}
	}
	return names
}
