package taint

import (
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/library"
	code "github.com/septet/septet/internal/code/syntax"
)

// This file applies the guards that models name, and judges a project's own by their names.

// guarded applies a guard whose meaning is fixed.
func (r *run) guarded(n *code.Node, guard *library.Guard, tested *Value) *Value {
	proved := r.proves(n, n.LastName(), tested, guard.Safe())
	switch guard.When {
	case "false":
		return &Value{plain: true, whenFalse: proved}
	case "returns":
		r.checks = r.checks.and(proved)
		return unknown
	}
	return &Value{plain: true, whenTrue: proved}
}

func (r *run) guard(c *invocation, guard *library.Guard) *Value {
	tested := c.first(guard.At)
	if tested.value == nil {
		return plain
	}
	against := c.at(guard.Against)
	if guard.As == "" {
		return r.guarded(c.node, guard, tested.value)
	}
	if against.value == nil {
		return plain
	}
	switch guard.As {
	case "prefix":
		return r.prefixed(c.node, tested.value, against)
	case "path_prefix":
		return r.pathPrefixed(c.node, tested.value, against)
	case "contains":
		return r.membership(c.node, tested.node, tested.value, against.node, against.value)
	}
	return r.matches(c.node, tested.value, r.patternOf(against.node))
}

func (r *run) prefixed(n *code.Node, tested *Value, prefix argument) *Value {
	known := r.textOf(prefix.node, prefix.value)
	if prefix.node.Is(code.List) {
		known = r.textsOf(prefix.node)
	}
	v := &Value{plain: true}
	_, afterScheme, isURL := strings.Cut(known, "://")
	switch {
	case known == "/":
		v.whenFalse = r.proves(n, "a test for a leading slash", tested, library.NoAbsolute)
	case known == "-" || strings.HasPrefix(known, "..") || excludes(known).Has(library.Host):
		v.whenFalse = r.proves(n, "a test for "+quoted(known), tested, excludes(known))
	case isURL && strings.Contains(strings.Trim(afterScheme, `"'), `), "/") && !strings.Contains(afterScheme, "://"):
		v.whenTrue = r.proves(n, PrefixCheck, tested, library.Host)
	case isURL || known != "" && !strings.ContainsAny(known, "/"+gap):
	case strings.HasSuffix(known, "/") || r.mayEndInSeparator(prefix):
		v.whenTrue = r.proves(n, PrefixCheck, tested, library.InsideAsWritten|library.Host)
	default:
		v.whenTrue = r.proves(n, PrefixCheck, tested, library.LookAlike|library.Host)
	}
	return v
}

// mayEndInSeparator reports whether a folder's name has been worked on in a way that could have put a slash at its end.
func (r *run) mayEndInSeparator(prefix argument) bool {
	made := r.node(prefix.node).Resolve()
	if made.Node == nil {
		return false
	}
	isBuilt := made.Is(code.Binary) && made.Text == "+" || made.Is(code.Template) || made.Is(code.If) || made.Is(code.Call)
	return isBuilt && text.ContainsAny(text.Lower(made.Source()), "sep", "slash", `+ "/"`, `+ '/'`, `/"`, "/`", ".replace(") ||
		strings.HasSuffix(strings.TrimSuffix(prefix.value.text, gap), "/")
}

// patternOf returns a regular expression as it is written, or "".
func (r *run) patternOf(n *code.Node) string {
	pattern := r.node(n).Resolve()
	if pattern.Is(code.Call) {
		pattern = pattern.Argument(0).Resolve()
	}
	if pattern.Is(code.Other) && pattern.Text == "regex" {
		written := pattern.Source()
		return written[1:max(1, strings.LastIndexByte(written, '/'))]
	}
	if pattern.Is(code.String) {
		return pattern.Text
	}
	return ""
}

// matchesWhole are the tests that hold all of a string to a pattern, with or without anchors.
var matchesWhole = text.SetOf("fullmatch matches matcher")

func (r *run) matches(n *code.Node, tested *Value, pattern string) *Value {
	if pattern == "" {
		passed := r.proves(n, "a pattern", tested, library.Tested)
		return &Value{whenTrue: passed, whenFalse: passed}
	}
	v := &Value{whenFalse: r.proves(n, "a pattern", tested, excludes(pattern)|safeWithout(pattern))}
	if matchesWhole[n.LastName()] || strings.HasSuffix(pattern, "$") || strings.HasSuffix(pattern, `\Z`) {
		v.whenTrue = r.proves(n, "a pattern", tested, SafeWithin(pattern))
	} else if strings.HasPrefix(pattern, "^http") && strings.Contains(pattern, `\.`) {
		v.whenTrue = r.proves(n, "a pattern", tested, library.Host)
	}
	return v
}

// needs says which characters an attack on each kind of sink cannot do without.
var needs = []struct {
	marks      library.Marks
	characters string
}{
	{library.Shell, ";|&$`"},
	{library.SQL, "';("},
	{library.Code, "("},
	{library.Path | library.URLPart | library.Host, "/"},
	{library.Flags, " ="},
}

// SafeWithin says what a value is safe for if all of it matches a pattern.
func SafeWithin(pattern string) (marks library.Marks) {
	parsed, err := syntax.Parse(strings.TrimSuffix(pattern, `\Z`), syntax.Perl)
	if err != nil {
		return library.Listed // it looks ahead or behind, which is more care than most take
	}
	for _, need := range needs {
		if !strings.ContainsFunc(need.characters, func(c rune) bool { return canMatch(parsed, c) }) {
			marks |= need.marks
		}
	}
	if !canMatch(parsed, '.') {
		marks |= library.NoParent
	}
	if !canMatch(parsed, '@') && strings.Contains(pattern, "://") {
		marks |= library.Host
	}
	return marks
}

// safeWithout says what a value is safe for if nothing in it matches a pattern that is one class of characters.
func safeWithout(pattern string) (marks library.Marks) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil || !strings.HasPrefix(strings.TrimPrefix(pattern, "("), "[") {
		return 0
	}
	for _, need := range needs {
		if !strings.ContainsFunc(need.characters, func(c rune) bool { return !canMatch(parsed, c) }) {
			marks |= need.marks
		}
	}
	return marks
}

func canMatch(pattern *syntax.Regexp, c rune) bool {
	switch pattern.Op {
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return true
	case syntax.OpCharClass:
		for i := 0; i < len(pattern.Rune); i += 2 {
			if pattern.Rune[i] <= c && c <= pattern.Rune[i+1] {
				return true
			}
		}
	default:
	}
	for _, part := range pattern.Sub {
		if canMatch(part, c) {
			return true
		}
	}
	return false
}

// promise returns what a function's name says that it makes a value safe for, and whether a false result is the safe one.
func (r *run) promise(name string) (marks library.Marks, refuses bool) {
	words, lists := text.Words(name), r.Library.Words
	refuses = lists("refusing").Any(words)
	if !refuses && !lists("checking").Any(words) {
		return 0, false
	}
	marks = r.subjectOf(words)
	switch {
	case lists("about_form").Any(words) && !marks.Has(library.SQL):
		return 0, false
	case marks != 0 || refuses:
	case lists("escaping").Any(words):
		return library.Shell | library.SQL | library.Code, false
	case !slices.ContainsFunc(words, func(word string) bool { return !lists("checking")[word] && !lists("about_anything")[word] }):
		return library.Listed, false
	}
	return marks, refuses
}

var subjects = map[string]library.Marks{
	"about_paths": library.Path, "about_urls": library.Host | library.URLPart,
	"about_sql": library.SQL, "about_commands": library.Shell | library.Flags,
}

// subjectOf returns the kinds of sink that some words are about.
func (r *run) subjectOf(words []string) (marks library.Marks) {
	for list, about := range subjects {
		if r.Library.Words(list).Any(words) {
			marks |= about
		}
	}
	return marks
}

// trusted takes a call's name at its word, for the arguments that it could be about.
func (r *run) trusted(c *invocation, result *Value, about *Value) *Value {
	name := c.node.LastName()
	marks, refuses := r.promise(name)
	if marks == 0 || len(about.Taints()) == 0 {
		return result
	}
	proved := r.proves(c.node, name, about, marks)
	out := *result.marked(marks.Implied(), r.step(Cleaned, c.node, name, marks))
	first := text.Words(name)[0]
	switch {
	case refuses && (first == "is" || first == "has" || first == "contains"):
		out.whenFalse = out.whenFalse.and(proved)
	case first == "is" || strings.HasSuffix(text.Lower(name), "allowed"):
		out.whenTrue = out.whenTrue.and(proved)
	case !text.ContainsAny(text.Lower(name), "escape", "quote", "saniti") || c.node == r.current:
		r.checks = r.checks.and(proved)
	}
	return &out
}

// hides returns what a function's name says that it leaves out of its result.
func (r *run) hides(name string) (marks library.Marks) {
	if r.Library.Says("redacting", name) || r.Library.Says("cleaning", name) {
		marks |= library.Secret
	}
	if r.Library.Says("capping", name) {
		marks |= library.Size | library.Secret
	}
	return marks
}
