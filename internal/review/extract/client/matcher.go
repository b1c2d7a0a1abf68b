package client

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/shell"
	"github.com/septet/septet/internal/review/fact"
)

var (
	listOfNames = text.Pattern(`^[\w ,|-]*$`)
	innerGroup  = text.Pattern(`\((?:\?:)?([^()]*)\)([^?*+{]|$)`)
	// A client ignores the matcher of a hook for these events.
	unmatchedEvents = text.SetOf("user_prompt_submit user_prompt_submitted stop agent_stop")
)

// maxAlternatives bounds how far groups are multiplied out.
const maxAlternatives = 200

// alternativesOf returns the names and patterns that a hook's matcher offers. "*" is every tool.
func alternativesOf(matcher string) []string {
	if listOfNames().MatchString(matcher) {
		if names := strings.FieldsFunc(matcher, func(r rune) bool { return r == '|' || r == ',' || r == ' ' }); len(names) > 0 {
			return names
		}
	}
	var all []string
	for pending := []string{matcher}; len(pending) > 0; pending = pending[1:] {
		pattern := pending[0]
		group := innerGroup().FindStringSubmatchIndex(pattern)
		if group == nil || len(all)+len(pending) > maxAlternatives || len(pattern) > 10*maxAlternatives {
			all = append(all, strings.Split(pattern, "|")...)
			continue
		}
		for choice := range strings.SplitSeq(pattern[group[2]:group[3]], "|") {
			pending = append(pending, pattern[:group[0]]+choice+pattern[group[4]:])
		}
	}
	for i := range all {
		all[i] = strings.Trim(all[i], "^$")
		if strings.Trim(all[i], ".*+") == "" {
			return []string{"*"}
		}
	}
	return all
}

// LosesCoverage reports whether a hook fired for something that none of the others does.
func LosesCoverage(hook *fact.Hook, others []*fact.Hook) bool {
	wanted := alternativesOf(hook.Matcher)
	if tool, _, _ := strings.Cut(hook.Condition, "("); tool != "" {
		wanted = []string{tool}
	}
	for _, alternative := range wanted {
		if alternative == "MultiEdit" && len(wanted) > 1 { // Claude Code no longer has it
			continue
		}
		matched := slices.ContainsFunc(others, func(other *fact.Hook) bool {
			return coversCondition(other.Condition, hook.Condition, alternative) &&
				(unmatchedEvents[text.Snake(hook.Name)] || matches(other.Matcher, alternative))
		})
		if !matched {
			return true
		}
	}
	return false
}

// matches reports whether a matcher fires for all that one alternative of another does.
func matches(matcher, alternative string) bool {
	offered := alternativesOf(matcher)
	switch {
	case offered[0] == "*" || slices.Contains(offered, alternative):
		return true
	case listOfNames().MatchString(matcher) || alternative == "*":
		return false
	}
	pattern, err := regexp.Compile(matcher)
	// What a wildcard stood for is matched only by another wildcard.
	return err == nil && pattern.MatchString(strings.NewReplacer(".*", "\x01", ".+", "\x01").Replace(alternative))
}

// coversCondition reports whether the condition wide holds wherever narrow does. An empty narrow stands for any use of the tool.
func coversCondition(wide, narrow, tool string) bool {
	if wide == "" {
		return true
	}
	w := parseGrant(fact.Allow, wide, false)
	n := parseGrant(fact.Allow, cmp.Or(narrow, tool), false)
	return w.Resource == n.Resource && shell.Covers(w.Pattern, n.Pattern)
}
