package taint

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/syntax"
)

// This file works out what a test proves, on each of its two ways.

// The names of the steps that hold a value to what is allowed.
const (
	ListCheck   = "a list of what is allowed"
	PrefixCheck = "a test of its start"
)

// everything is what is known of a value that is empty.
var everything = (library.Listed | library.Secret | library.Size).Implied()

// condition is eval for an expression whose truth may matter.
func (r *run) condition(n *syntax.Node) *Value {
	v := r.eval(n)
	if !n.Is(syntax.Name) && !n.Is(syntax.Member) && !n.Is(syntax.Index) && !isGetter(n) {
		return v
	}
	name := settingName(n)
	var whenTrue, whenFalse *checks
	switch {
	case r.Library.Says("debugging", name):
		whenTrue = forAll(library.Debug)
	case r.Library.Says("lifting", name):
		whenTrue = forAll(library.Optional)
	case r.Library.Says("restricting", name):
		whenFalse = forAll(library.Optional)
	}
	whenFalse = whenFalse.and(r.empty(v))
	if whenTrue == nil && whenFalse == nil {
		return v
	}
	out := *v
	out.whenTrue, out.whenFalse = v.whenTrue.and(whenTrue), v.whenFalse.and(whenFalse)
	return &out
}

func isGetter(n *syntax.Node) bool {
	return n.Is(syntax.Call) && slices.Contains([]string{"get", "getenv", "Getenv", "Load", "len"}, n.LastName())
}

// settingName returns the words by which a flag is known.
func settingName(n *syntax.Node) string {
	switch {
	case n.Is(syntax.Index) && n.Value.Is(syntax.String):
		return n.Value.Text
	case n.Is(syntax.Call) && len(n.Items) > 0 && n.Items[0].Is(syntax.String):
		return n.Items[0].Text
	case n.Is(syntax.Call) && len(n.Items) > 0:
		return n.Items[0].LastName()
	case n.Is(syntax.Call):
		return n.Target.Target.LastName()
	case n.Is(syntax.Member) && (n.Name == "length" || n.Name == "size"):
		return n.Target.LastName()
	}
	return n.LastName()
}

func forAll(marks library.Marks) *checks { return &checks{items: []check{{marks: marks}}} }

// empty returns what follows from a value's being empty: that there is nothing in it to check.
func (r *run) empty(v *Value) *checks {
	if !v.exact {
		return nil
	}
	var items []check
	for _, t := range v.taints {
		if !t.Marks.Has(library.Part | library.Derived | library.Relative) {
			items = append(items, check{origin: t.Origin, marks: everything})
		}
	}
	if items == nil {
		return nil
	}
	return &checks{items: items}
}

// assume goes on as if a test had some truth value.
func (r *run) assume(test *syntax.Node, v *Value, holds bool) {
	follows := v.whenFalse
	if holds {
		follows = v.whenTrue
	}
	if follows != never {
		r.checks = r.checks.and(follows)
	}
	r.narrow(test, holds)
}

// noteDoubts keeps what a test is about if it rests on a pattern or a call that is not understood.
func (r *run) noteDoubts(test *Value) {
	for _, item := range slices.Concat(test.whenTrue.all(), test.whenFalse.all()) {
		if item.marks.Has(library.Tested) && item.origin.Class == Given && !slices.Contains(r.doubts, item.origin) {
			r.doubts = append(r.doubts, item.origin)
		}
	}
}

// narrow remembers that a variable is set, as an error is after "if err != nil".
func (r *run) narrow(test *syntax.Node, holds bool) {
	switch {
	case test.Is(syntax.Unary) && test.Text == "!":
		r.narrow(test.Value, !holds)
	case test.Is(syntax.Binary) && test.Value.Is(syntax.Null):
		r.narrow(test.Target, holds != isEquality(test.Text))
	case test.Is(syntax.Name) && holds:
		if symbol := r.Function.File.Symbol(test); symbol != nil {
			v := *r.load(symbol)
			v.whenFalse = never
			r.store(symbol, &v)
		}
	}
}

func isEquality(operator string) bool {
	return operator == "==" || operator == "===" || operator == "is"
}

func (r *run) logical(n *syntax.Node) *Value {
	left, before := r.condition(n.Target), r.checks
	isAnd := n.Text == "&&"
	r.assume(nil, left, isAnd)
	right := r.condition(n.Value)
	r.checks = before
	v := *right
	if isAnd {
		v.whenTrue = left.whenTrue.and(right.whenTrue)
		v.whenFalse = left.whenFalse.or(left.whenTrue.and(right.whenFalse))
		if (left.whenFalse.has(library.Optional) || right.whenFalse.has(library.Optional)) && r.isSetting(n) {
			v.whenFalse = forAll(library.Optional)
		}
		return &v
	}
	v = *r.join(left, right)
	v.whenTrue = left.whenTrue.or(left.whenFalse.and(right.whenTrue))
	v.whenFalse = left.whenFalse.and(right.whenFalse)
	return &v
}

// isSetting reports whether a test is about nothing that the function was given, apart from its receiver and flags.
func (r *run) isSetting(test *syntax.Node) bool {
	isSetting := true
	test.Walk(func(n *syntax.Node) bool {
		symbol := r.Function.File.Symbol(n)
		if symbol != nil && symbol != r.Function.Self && len(r.load(symbol).taints) > 0 && !r.Library.Says("restricting", n.Name) {
			isSetting = false
		}
		return isSetting
	})
	return isSetting
}

func (r *run) comparison(n *syntax.Node) *Value {
	left, right := r.condition(n.Target), r.condition(n.Value)
	var v *Value
	switch n.Text {
	case "==", "===", "is", "!=", "!==", "is not":
		v = r.equality(n, left, right)
	case "in", "not in":
		v = r.membership(n, n.Value, right, n.Target, left)
	case "<", ">", "<=", ">=":
		return r.bound(n, left)
	default:
		return plain
	}
	if n.Text[0] == '!' || strings.Contains(n.Text, "not") {
		return &Value{plain: true, whenTrue: v.whenFalse, whenFalse: v.whenTrue}
	}
	return v
}

func (r *run) equality(n *syntax.Node, left, right *Value) *Value {
	isZero := n.Value.Is(syntax.Number) && n.Value.Text == "0"
	switch {
	case right.whenTrue == never && right.plain, isZero && r.isLength(n.Target):
		return &Value{plain: true, whenTrue: left.whenFalse, whenFalse: left.whenTrue}
	case n.Value.Is(syntax.Bool):
		return left
	}
	known := r.textOf(n.Value, right)
	v := &Value{plain: true, whenTrue: r.listed(n, left, constants(known)).and(r.listed(n, right, nil))}
	if isSetting := len(left.taints) == 0 || n.Target.Is(syntax.Member); isSetting && known != "" {
		switch words := text.Words(known); {
		case r.Library.Words("debugging").Any(words):
			v.whenTrue = v.whenTrue.and(forAll(library.Debug))
		case known == "production" || known == "prod":
			v.whenFalse = forAll(library.Debug)
		case known == "true" || known == "1":
			v.whenTrue = v.whenTrue.and(left.whenTrue)
		}
	}
	if known != "" && text.ContainsAny(r.Function.File.Source(n.Target), "platform", "os.name", "GOOS", "path.sep") && r.isChecker {
		v.whenTrue = forAll(library.Optional) // a rule of another system's paths
	}
	if known == ".." {
		v.whenFalse = r.proves(n, "a test for ..", left, library.NoParent)
	}
	if known == "localhost" {
		v.whenFalse = r.proves(n, "a test for localhost", left, library.Host)
	}
	return v
}

func (r *run) isLength(n *syntax.Node) bool {
	return slices.Contains([]string{"len", "length", "size"}, n.LastName())
}

func constants(known string) []string {
	if known == "" || strings.Contains(known, gap) {
		return nil
	}
	return []string{known}
}

// bound takes a comparison with a limit for a cap on whatever is returned.
func (r *run) bound(n *syntax.Node, left *Value) *Value {
	if n.Text == ">" && n.Value.Is(syntax.Number) && n.Value.Text == "0" && r.isLength(n.Target) {
		return left
	}
	limit := r.Function.File.Source(n.Value)
	isLarge := n.Value.Is(syntax.Number) && len(limit) > 2 || n.Value.Is(syntax.Binary) && n.Value.Text == "*"
	isLimit := isLarge || r.Library.Says("bounds", limit)
	if !isLimit || !text.ContainsAny(text.Lower(r.Function.File.Source(n.Target)), "len", "size", "count", "bytes", "total") {
		return plain
	}
	capped := &checks{items: []check{{marks: library.Size, trail: (*Trail)(nil).then(r.step(Checked, n, "a limit", library.Size))}}}
	return &Value{plain: true, whenTrue: capped, whenFalse: capped}
}

// proves returns a check of each origin of a value.
func (r *run) proves(n *syntax.Node, name string, v *Value, marks library.Marks) *checks {
	var c *checks
	for _, t := range v.Taints() {
		proved := confined(marks, t.Marks)
		if t.Marks.Has(library.Relative) && marks.Has(library.NoParent) {
			proved = confined(library.InsideAsWritten, t.Marks)
		}
		if proved != 0 {
			trail := (*Trail)(nil).then(r.step(Checked, n, name, proved))
			c = c.and(&checks{items: []check{{origin: t.Origin, marks: proved, trail: trail}}})
		}
	}
	return c
}

// listed returns what follows from a value's being one of a few. Of a part, that says little about the whole.
func (r *run) listed(n *syntax.Node, v *Value, equals []string) *checks {
	var c *checks
	for _, t := range v.taints {
		marks := library.Listed
		switch {
		case t.Marks.Has(library.Hostname):
			marks = library.Host
		case t.Marks.Has(library.Relative):
			marks = confined(library.InsideAsWritten, t.Marks)
		case t.Marks.Has(library.Part) && t.Marks.Has(library.Normalised) && strings.Contains(r.Function.File.Source(n), ".parents"):
			marks = confined(library.InsideAsWritten, t.Marks)
		case t.Origin.Class == Outside && t.Marks.Has(library.Rooted) && n.Target.Is(syntax.Name) && n.Value.Is(syntax.Name):
			marks = confined(library.InsideAsWritten, t.Marks) // the joined path is the folder itself
		case t.Marks.Has(library.Part | library.Derived):
			continue
		}
		trail := (*Trail)(nil).then(r.step(Checked, n, ListCheck, marks))
		c = c.and(&checks{items: []check{{origin: t.Origin, marks: marks.Implied(), trail: trail, equals: equals}}})
	}
	return c
}

// membership is "needle in haystack": a list of what is allowed, or a search for what is not.
func (r *run) membership(n, haystackNode *syntax.Node, haystack *Value, needleNode *syntax.Node, needle *Value) *Value {
	var equals []string
	if haystackNode.Is(syntax.List) {
		for _, item := range haystackNode.Items {
			equals = append(equals, constants(r.textOf(item, r.eval(item)))...)
		}
	}
	v := &Value{plain: true, whenTrue: r.listed(n, needle, equals)}
	if haystackNode.LastName() == "parents" {
		v.whenTrue = v.whenTrue.and(r.proves(n, "a test of its parents", haystack, library.InsideAsWritten))
	}
	sought := r.textOf(needleNode, needle)
	v.whenFalse = r.proves(n, "a search for "+quoted(sought), haystack, excludes(sought))
	isHost := slices.ContainsFunc(needle.taints, func(t Taint) bool { return t.Marks.Has(library.Hostname | library.Normalised) })
	if isHost && (r.Library.Says("refusing", haystackNode.LastName()) || excludes(r.textsOf(haystackNode)).Has(library.Host)) {
		v.whenFalse = v.whenFalse.and(r.proves(n, "a list of what is refused", needle, library.Host))
	}
	return v
}

func quoted(s string) string {
	if s == "" || strings.Contains(s, gap) {
		return "what is refused"
	}
	return `"` + s + `"`
}

// excludes says what a value is safe for if it holds none of some text, or does not match a pattern.
func excludes(sought string) (marks library.Marks) {
	sought = strings.ReplaceAll(sought, `\`, "")
	if strings.Contains(sought, "..") {
		marks |= library.NoParent
	}
	if sought == "/" || text.ContainsAny(sought, `"/"`, "'/'", "[/", "/]") {
		marks |= library.Path | library.URLPart
	}
	if strings.Contains(sought, ";") && strings.Contains(sought, "$") && strings.Contains(sought, "`") {
		marks |= library.Shell
	}
	if sought == "'" {
		marks |= library.SQL
	}
	if sought == "-" || strings.Contains(sought, "^-") {
		marks |= library.Flags
	}
	if text.ContainsAny(sought, "localhost", "127.", "169.254", "192.168") {
		marks |= library.Host
	}
	return marks
}
