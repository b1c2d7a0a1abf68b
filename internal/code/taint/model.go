package taint

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/syntax"
)

// This file applies what a model says of a call.

func (r *run) modelledCall(c *invocation, t *target) *Value {
	entry := t.entry
	for _, sink := range entry.Sinks {
		r.sink(c, sink, Site{r.Function, c.node, t.name})
	}
	if len(t.own) > 0 && (entry.Source != nil || entry.Carrier != nil) {
		r.ownCall(c, t) // its result is as the model says, but what it does still counts
	}
	var tested *Value
	if entry.Guard != nil {
		tested = r.guard(c, entry.Guard)
	}
	switch {
	case entry.Sanitiser != nil:
		marks := entry.Sanitiser.Safe()
		given := flatten(c.each([]string{"all", "self"})).marked(marks.Implied(), r.step(Cleaned, c.node, t.name, marks))
		v := &Value{taints: given.taints, plain: marks.Has(library.Secret)}
		if c.node.LastName() == "len" && len(c.positional) == 1 {
			v.whenTrue, v.whenFalse = c.positional[0].value.whenTrue, c.positional[0].value.whenFalse
		}
		return v
	case tested != nil && entry.Carrier == nil:
		return tested
	case entry.Source != nil:
		return r.sourceCall(c, entry.Source)
	case entry.Carrier != nil:
		return r.carry(c, entry.Carrier)
	case len(t.own) > 0:
		return r.ownCall(c, t)
	case len(entry.Sinks) == 0 && entry.Call == nil:
		return r.unknownCall(c)
	}
	return unknown
}

func (r *run) sourceCall(c *invocation, source *library.Source) *Value {
	given := flatten(c.positional)
	switch source.Kind {
	case "variable":
		if name := c.at("0"); name.value != nil {
			return r.variable(c.node, r.textOf(name.node, name.value))
		}
		return unknown
	case "body", "file":
		if r.isLimited(c, given) {
			return unknown
		}
	}
	return r.source(c.node, sourceClasses[source.Kind], unknown)
}

// isLimited reports whether a read takes so many bytes, or is from a reader or a query that has a limit.
func (r *run) isLimited(c *invocation, given *Value) bool {
	file := r.Function.File
	isCapped := func(t Taint) bool { return t.Marks.Has(library.Size) && !t.Marks.Has(library.Shell) }
	return c.node.LastName() == "read" && len(c.positional) > 0 ||
		strings.Contains(file.Source(c.node), "Limit") ||
		c.node.LastName() == "fetchall" && strings.Contains(file.Text, "LIMIT ") ||
		slices.ContainsFunc(given.taints, isCapped)
}

var route = text.Pattern(`^(?:https?:|\x00)?/\S*$`)

func (r *run) sink(c *invocation, sink *library.Sink, site Site) {
	if sink.Kind == "argv" || sink.Kind == "shell" {
		if environment := c.at("env"); environment.value != nil {
			isWhole := func(t Taint) (Taint, bool) { return t, t.Origin.Class == Environment }
			r.arrive("child", site, valueOf(environment.value.taints).mapped(isWhole))
		}
	}
	if sink.Kind == "sql" {
		site.Name = c.node.LastName() // the same whichever driver it is, so that a change of driver changes no finding
	}
	given := c.each(sink.At)
	switch sink.Kind {
	case "argv":
		r.command(c, given, site)
		return
	case "command":
		r.commandText(c, sink.At, site)
		return
	case "print":
		if c.named["file"] == nil && c.named["err"] == nil && r.once([2]any{c.node, "print"}) {
			r.Uses = append(r.Uses, Use{Site: site, Class: "print", Context: r.context()})
		}
	case "route":
		given = slices.DeleteFunc(given, func(a argument) bool { return !route().MatchString(a.value.text) })
		r.arrive("url", site, flatten(given))
		return
	case "url", "sql":
		// An object in that place holds options, of which only the keys that the model names matter.
		given = slices.DeleteFunc(given, func(a argument) bool { return len(a.value.fields) > 0 })
	}
	if sink.Kind == "sql" && len(given) > 0 && r.once([2]any{c.node, "sql"}) {
		r.Uses = append(r.Uses, Use{Site: site, Class: "sql", Text: r.textOf(given[0].node, given[0].value), Context: r.context()})
	}
	v := flatten(given)
	if sink.Kind == "url" && len(c.each([]string{"httpAgent", "httpsAgent", "dispatcher"})) > 0 {
		v = v.marked(library.Tested, Step{}) // what makes the connection may refuse some addresses
	}
	r.arrive(sink.Kind, site, v)
}

// command judges the words of a command that no shell reads, unless an option asks for one.
func (r *run) command(c *invocation, given []argument, site Site) {
	given = slices.DeleteFunc(given, func(a argument) bool {
		return a.node.Is(syntax.Object) || a.node == nil && a.value.fields["0"] == nil && a.value.text == ""
	})
	if shell := c.at("shell"); shell.value != nil && shell.value.whenTrue != never {
		r.arrive("shell", site, flatten(given))
		return
	}
	words := commandLine{run: r}
	if strings.Contains(r.Function.File.Source(c.node.Target), ".git.") || strings.HasPrefix(site.Name, "simple-git") {
		words.program, words.count = "git", 1
	}
	for i, word := range given {
		isList := word.node.Is(syntax.List) || word.value.fields["0"] != nil
		switch {
		case i == 0 && (isList && words.program == "" || word.node == nil):
			r.arrive("argv", site, word.value)
		case word.node.Is(syntax.List):
			for _, item := range word.node.Items {
				r.arrive("argv", site, words.next(item, r.eval(item)))
			}
		case word.node != nil:
			if r.Library.Words("shells")[path.Base(words.program)] && takesScript(word.value.text) {
				words.previous = word.value.text
			}
			r.arrive("argv", site, words.next(word.node, word.value))
		}
	}
}

// assignedSink handles a field whose assignment is a sink, such as a command's working folder.
func (r *run) assignedSink(member *syntax.Node, v *Value) {
	if !r.Library.Mentions(r.Function.File.Language, member.Name) {
		return
	}
	t := r.target(member)
	if t.entry == nil {
		return
	}
	for _, sink := range t.entry.Sinks {
		if sink.Kind == "command" {
			r.splitIntoWords(Site{r.Function, member, t.name}, "", v)
		} else if slices.Contains(sink.At, "assigned") {
			r.arrive(sink.Kind, Site{r.Function, member, t.name}, v)
		}
	}
}

func (r *run) carry(c *invocation, carrier *library.Carrier) *Value {
	from := carrier.From
	if from == nil {
		from = []string{"self", "all"}
	}
	given := slices.DeleteFunc(c.each(from), func(a argument) bool {
		return a.node == c.receiver.node && a.node != nil && len(a.value.taints) == 0 && r.isModule(a.node)
	})
	v := r.carried(c, carrier.As, given)
	if shape := carrier.Shape(); shape != 0 {
		v = v.marked(shape, Step{})
	}
	switch into := c.at(carrier.Into); {
	case carrier.Into == "data":
		return (&Value{}).with("data", v)
	case into.node != nil && carrier.As == "format":
		r.assign(into.node, r.appended(into.value, v))
	case into.node != nil:
		r.assign(r.builderOf(into.node), v)
	}
	return v
}

func (r *run) isModule(n *syntax.Node) bool {
	if r.Function.File.Language.IsTyped() && r.node(n).Resolve().Is(syntax.Call) {
		return false // a constant of a class
	}
	for n.Is(syntax.Member) {
		n = n.Target
	}
	symbol := r.Function.File.Symbol(n)
	if symbol == nil {
		return n.Is(syntax.Name) && r.Function.File.Language != syntax.Go
	}
	return len(symbol.Definitions) > 0 && symbol.Definitions[0].By.Is(syntax.Import)
}

func (r *run) carried(c *invocation, as string, given []argument) *Value {
	if len(given) == 0 {
		return unknown
	}
	first, rest := given[0], given[1:]
	switch as {
	case "same":
		v := first.value
		for _, other := range rest {
			v = r.join(v, other.value)
		}
		return v
	case "dump":
		return r.dumped(c, first)
	case "get", "remove":
		return r.got(c, first, rest, as == "remove")
	case "append":
		return r.grown(first, rest)
	case "concat":
		return r.concatenated(c, given)
	case "format":
		return r.filled(c, first)
	case "join":
		return r.joined(c, first)
	case "path_join", "path_resolve":
		return r.pathOf(c, given, as == "path_resolve")
	case "replace":
		return r.replaced(c, given)
	case "slice":
		fromEnd := len(rest) == 1 && strings.HasPrefix(r.Function.File.Source(rest[0].node), "-")
		return r.sliced(c.node, first.value, len(rest) > 1 || fromEnd, nil)
	case "each":
		return r.forEach(c)
	}
	v := flatten(given)
	if len(given) == 1 {
		v.text, v.exact = r.textOf(first.node, first.value), first.value.exact
	}
	return v
}

func (r *run) got(c *invocation, container argument, rest []argument, removes bool) *Value {
	if len(rest) == 0 || rest[0].node == nil {
		return r.element(container.value)
	}
	if option := r.node(rest[0].node).OptionName(); option != "" {
		return r.selected(c.node, container.value, option)
	}
	v := r.keyed(c.node, container.value, rest[0].node)
	if removes {
		r.assign(&syntax.Node{Kind: syntax.Index, Target: container.node, Value: rest[0].node, Start: c.node.Start, End: c.node.End}, plain)
	}
	return v
}

func (r *run) grown(list argument, added []argument) *Value {
	var nodes []*syntax.Node
	var values []*Value
	for _, given := range added {
		switch {
		case given.node.Is(syntax.List):
			for _, item := range given.node.Items {
				nodes, values = append(nodes, item), append(values, r.eval(item))
			}
		case len(given.value.fields) > 0 && given.value.fields["0"] == nil && list.value.fields["0"] == nil && len(list.value.fields) > 0:
			for _, name := range given.value.fieldNames() { // an update of a map
				list.value = list.value.with(name, given.value.fields[name])
			}
		default:
			nodes, values = append(nodes, given.node), append(values, given.value)
		}
	}
	if list.value == unknown && r.Function.File.Language.IsTyped() { // it is new, so the first word is its program
		return r.listOf(nodes, values, nil)
	}
	return r.appended(list.value, r.listOf(nodes, values, list.value))
}

func (r *run) filled(c *invocation, layout argument) *Value {
	var values []*Value
	for _, given := range c.positional {
		if layout.node == c.receiver.node || given.node.Start > layout.node.Start {
			values = append(values, given.value)
		}
	}
	known := r.textOf(layout.node, layout.value)
	if known == "" {
		known = gap
	}
	v := r.formatted(c.node, known, values, c.named)
	taints := merged(v.taints, layout.value.Taints())
	return &Value{taints: taints, text: v.text, plain: v.plain && layout.value.plain, whenFalse: v.whenFalse}
}

// joined makes one string of a list. What was known of its words as a command's no longer holds.
func (r *run) joined(c *invocation, list argument) *Value {
	words := list.value.flat().mapped(func(t Taint) (Taint, bool) {
		t.Marks &^= library.Option | library.Script | library.Split
		return t, true
	})
	if head := list.value.text; head != "" && head != gap {
		return r.composed(c.node, []piece{{plain, head + " "}, {words, gap}})
	}
	return words
}

func (r *run) pathOf(c *invocation, given []argument, resets bool) *Value {
	if r.joinsText(given) {
		return r.joined(c, given[0])
	}
	var parts []*syntax.Node
	var values []*Value
	for _, part := range given {
		if part.node != nil {
			parts, values = append(parts, part.node), append(values, part.value)
		}
	}
	if resets {
		return r.joinedPath(c.node, parts, values, library.Resets)
	}
	return r.joinedPath(c.node, parts, values, 0)
}

// replaced knows the replacements that take the sting out of a value.
func (r *run) replaced(c *invocation, given []argument) *Value {
	if len(given) < 3 || given[1].node == nil {
		return flatten(given)
	}
	subject, sought := given[0], given[1]
	switch name := c.node.LastName(); {
	case name == "ReplaceAllString":
		subject, sought = given[1], given[0]
	case strings.HasPrefix(name, "sub"):
		subject, sought = given[2], given[0]
	}
	pattern := cmp.Or(r.patternOf(sought.node), r.textOf(sought.node, sought.value))
	marks := safeWithout(pattern)
	switch pattern {
	case "'":
		marks = library.SQL | library.Shell
	case `"`, "`", `\]`, "]":
		marks = library.SQL
	case "/", `\/`:
		if !strings.Contains(given[2].value.text, "/") {
			marks = library.Path | library.URLPart
		}
	}
	if text.ContainsAny(given[2].value.text, "**", "REDACTED") || hasSecret(sought.value) {
		marks |= library.Secret
	}
	if pattern == "" || r.Library.Says("escaping", r.Function.Name) {
		r.noteDoubts(&Value{whenTrue: r.proves(c.node, "", subject.value, library.Tested)})
	}
	v := r.join(subject.value.flat(), given[2].value.flat().marked(library.Spliced|library.Prefixed, Step{}))
	if marks == 0 {
		return v
	}
	return v.marked(marks.Implied(), r.step(Cleaned, c.node, c.node.LastName(), marks))
}

// forEach hands the items of a list, or the result of a promise, to a function.
func (r *run) forEach(c *invocation) *Value {
	if c.receiver.value == nil || len(c.callbacks) == 0 {
		return r.unknownCall(c)
	}
	item := r.element(c.receiver.value)
	result := r.callback(c.node, c.callbacks[0], []argument{{value: item}})
	switch c.node.LastName() {
	case "find", "filter":
		return c.receiver.value.flat().withTruthOf(&Value{whenTrue: result.whenTrue})
	case "map", "flatMap":
		return result.flat()
	}
	return result
}
