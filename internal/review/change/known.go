package change

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/extract"
	"github.com/septet/septet/internal/review/fact"
)

// knownNames decides whether a name is missing, or only belongs to something outside the repository.
type knownNames struct {
	doubts
	tools        map[string][]*fact.Tool
	removedTools text.Set
	roster       *roster
}

// surroundings are the other names in a file.
type surroundings struct {
	namings  []naming
	ownTools int
	tallies  map[string]tally // by target and cue
}

// tally counts the different names in a file that exist, and those with one cue that do and do not.
type tally struct{ existing, alike, missing int }

func (n naming) isComponent() bool {
	return n.target != fact.TargetTool && n.target != fact.TargetParameter
}

// judge returns a mention if the name is missing, and else nil.
func (k *knownNames) judge(n naming, isGone bool, around surroundings) *fact.Mention {
	var isMissing bool
	mention := &fact.Mention{Target: n.target, Tool: n.tool, Removed: isGone}
	switch n.target {
	case fact.TargetTool:
		mention.Nearest, isMissing = k.judgeTool(n, around)
	case fact.TargetParameter:
		mention.Nearest, isMissing = k.judgeParameter(n, isGone)
	default:
		mention.Nearest, isMissing = k.judgeComponent(n, isGone, around)
	}
	if !isMissing {
		return nil
	}
	return mention
}

func (k *knownNames) exists(n naming) bool {
	if n.isComponent() {
		return k.roster.has(n.name)
	}
	return k.tools[n.name] != nil
}

// isUnknown reports whether nothing could account for a name.
func (k *knownNames) isUnknown(n naming) bool {
	if n.isComponent() {
		return !k.exists(n) && !k.roster.isPartial && !k.roster.mayBeElsewhere(n.name)
	}
	return !k.exists(n) && k.added[n.key()] && !k.declared[spelling(n.name)] && !k.removedTools[n.name]
}

func (k *knownNames) tallyLike(n naming, around surroundings) tally {
	key := keyOf(n.target, n.cue)
	if t, ok := around.tallies[key]; ok {
		return t
	}
	existing, alike, missing := text.Set{}, text.Set{}, text.Set{}
	for _, other := range around.namings {
		isAlike := other.target == n.target && other.cue == n.cue
		switch {
		case other.target == fact.TargetParameter, other.isComponent() != n.isComponent():
		case k.exists(other):
			existing[other.name] = true
			if isAlike {
				alike[other.name] = true
			}
		case isAlike && k.isUnknown(other):
			missing[other.name] = true
		}
	}
	around.tallies[key] = tally{existing: len(existing), alike: len(alike), missing: len(missing)}
	return around.tallies[key]
}

func (k *knownNames) judgeTool(n naming, around surroundings) (nearest string, isMissing bool) {
	if !k.isUnknown(n) {
		return "", false
	}
	names := slices.Collect(maps.Keys(k.tools))
	// A client or a registry may put a prefix before a tool's name.
	if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "_") && strings.HasSuffix(n.name, "_"+name) }) {
		return "", false
	}
	nearest = nearestName(n.name, names)
	t := k.tallyLike(n, around)
	isSaidOrOrdered := n.cue == cueSaid || n.cue == cueOrdered
	switch {
	case n.isAdvice && n.cue != cueSaid && nearest == "" && !startsLikeOne(n.name, names):
		return "", false
	case strings.HasPrefix(n.in.Agent, extract.Assistant) && !strings.HasPrefix(n.cue, "mcp__"):
		// A coding agent has tools of its own, and is told about all kinds of code.
		return nearest, nearest != "" && t.existing > 0 && isSaidOrOrdered
	case isSaidOrOrdered:
		vouching := t.existing + around.ownTools
		return nearest, nearest != "" && vouching > 0 || vouching > t.missing
	}
	return nearest, nearest != "" && t.alike > 0 || t.alike >= 3*t.missing
}

func (k *knownNames) judgeParameter(n naming, isGone bool) (nearest string, isMissing bool) {
	tools := k.tools[n.tool]
	if len(tools) == 0 || slices.ContainsFunc(tools, func(t *fact.Tool) bool { return !lacksParameter(t, n.name) }) {
		return "", false
	}
	nearest = nearestName(n.name, parameterNames(tools[0]))
	// A description may speak of another tool's parameter, and a call of one word may be to any function.
	isPlain := n.cue == cueCalled && len(text.Words(n.tool)) > 1
	return nearest, isPlain || isGone || nearest != ""
}

func (k *knownNames) judgeComponent(n naming, isGone bool, around surroundings) (nearest string, isMissing bool) {
	if !k.isUnknown(n) {
		return "", false
	}
	names := slices.Collect(maps.Keys(k.roster.names))
	nearest = cmp.Or(nearestName(n.name, names), nearestName(lastPart(n.name), names))
	if isGone || k.roster.isOwn(n.name) {
		return nearest, true
	}
	t := k.tallyLike(n, around)
	vouching := t.existing
	// People install skills and sub-agents of their own, and a project's instructions may rely on those.
	if n.in.Owner == "" || n.target != fact.FormCommand && n.cue == cueSaid {
		vouching = t.alike
	}
	return nearest, nearest != "" && t.existing > 0 || vouching >= 2*t.missing
}

// nearestName returns the name that was plainly meant: one with the same words in another order, or a slip away.
func nearestName(name string, names []string) string {
	slices.Sort(names)
	words := slices.Sorted(slices.Values(text.Words(name)))
	for _, other := range names {
		if slices.Equal(words, slices.Sorted(slices.Values(text.Words(other)))) {
			return other
		}
	}
	return text.Nearest(name, names, min(2, len(name)/6))
}
