package syntax

import (
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// This file reads the arguments of macros and attributes, which the grammar leaves as bare tokens.

// maxMacroDepth bounds how often the same text is parsed again.
const maxMacroDepth = 6

var (
	formattingMacros = text.SetOf(`format format_args print println eprint eprintln write writeln anyhow bail ensure panic
		trace debug info warn error`)
	raisingMacros = text.SetOf("bail panic unreachable unimplemented todo")
)

func (s *rust) macro(r ref) *Node {
	callee, tokens := s.lower(s.field(r, "macro")), s.childOfKind(r, "token_tree")
	name := callee.LastName()
	arguments := s.arguments(tokens)
	if formattingMacros[name] {
		arguments = s.formatted(arguments)
	}
	n := s.at(Call, r)
	n.Items = arguments
	switch {
	case name == "vec":
		n.Kind = List
	case name == "concat":
		n.Kind = Template
	case (name == "format" || name == "format_args" || name == "json") && len(arguments) == 1:
		return arguments[0]
	case name == "matches" && len(arguments) == 2 && arguments[1].Is(String):
		return s.operation(Binary, r, arguments[0], "==", arguments[1])
	case name == "matches" && len(arguments) == 2 && arguments[1].Is(Binary):
		return s.operation(Binary, r, arguments[0], "in", s.alternatives(arguments[1]))
	case (name == "ensure" || name == "assert") && len(arguments) > 0:
		return s.assertion(r, arguments[0], s.oneOf(arguments[1:]))
	case raisingMacros[name]:
		n.Target = callee
		return s.holding(Raise, r, n)
	default:
		n.Target = callee
	}
	return n
}

// alternatives lists the values in a pattern such as "a" | "b".
func (s *rust) alternatives(pattern *Node) *Node {
	list := s.node(List, pattern.Start, pattern.End)
	for pattern.Is(Binary) && pattern.Text == "|" {
		list.Items = append(list.Items, s.list(pattern.Value)...)
		pattern = pattern.Target
	}
	list.Items = append(list.Items, s.list(pattern)...)
	slices.Reverse(list.Items)
	return list
}

// attribute is a Call. A group of settings within it, such as annotations(a = true), is a Pair with an Object.
func (s *rust) attribute(r ref) *Node {
	n := s.at(Call, r)
	n.Target = s.lower(s.first(r))
	n.Items = append(s.arguments(s.field(r, "arguments")), s.list(s.lower(s.field(r, "value")))...)
	for _, group := range n.Items {
		if !group.Is(Call) || !group.Target.Is(Name) {
			continue
		}
		settings := s.node(Object, group.Target.End, group.End)
		for _, item := range group.Items {
			if item.Is(Assign) && item.Target.Is(Name) {
				*item = Node{Kind: Pair, Name: item.Target.Name, Value: item.Value, Start: item.Start, End: item.End}
				settings.Items = append(settings.Items, item)
			}
		}
		*group = Node{Kind: Pair, Name: group.Target.Name, Value: settings, Start: group.Start, End: group.End}
	}
	return n
}

// arguments splits a group of tokens at its commas. Punctuation is not in the tree, so they are sought between the tokens.
func (s *rust) arguments(group ref) []*Node {
	if s.end(group)-s.start(group) < len("()") {
		return nil
	}
	mark := s.mark()
	var tokens []ref
	start, seen := s.start(group)+1, s.start(group)+1
	splitBefore := func(offset int) {
		between := s.source[seen:max(seen, offset)]
		if comma := strings.IndexByte(between, ','); comma >= 0 {
			s.push(s.argument(tokens, start, seen+comma))
			tokens = nil
			start = seen + strings.LastIndexByte(between, ',') + 1
		}
	}
	for token := range s.children(group) {
		splitBefore(s.start(token))
		tokens = append(tokens, token)
		seen = s.end(token)
	}
	splitBefore(s.end(group) - 1)
	s.push(s.argument(tokens, start, s.end(group)-1))
	return s.collect(mark)
}

// keySeparator is "=" or ":", and not the start of "==", "=>" or "::".
var keySeparator = text.Pattern(`^[=:][^=:>]`)

// argument lowers the tokens between two offsets. "key = value" and "key: value" are Pairs.
func (s *rust) argument(tokens []ref, start, end int) *Node {
	if len(tokens) == 0 || start >= end || !s.descend(start, end) {
		return nil
	}
	defer s.ascend()
	first := tokens[0]
	written := strings.TrimSpace(s.source[start:end])
	afterFirst := strings.TrimLeft(s.source[min(s.end(first), end):end], " \t\r\n")
	isKey := keySeparator().MatchString(afterFirst)
	switch {
	case isKey:
		n := s.node(Pair, s.start(first), end)
		n.Name, n.NameStart, n.NameEnd = strings.Trim(s.text(first), `"`), s.start(first), s.end(first)
		n.Value = s.argument(tokens[1:], end-len(afterFirst)+1, end)
		return n
	case written != s.text(first):
		return s.parsed(tokens, start, end)
	case s.kind(first) != "token_tree":
		return s.lower(first)
	}
	n := s.at(List, first)
	n.Items = s.arguments(first)
	if written[0] == '{' || len(n.Items) > 0 && n.Items[0].Is(Pair) {
		n.Kind = Object
		n.Items = slices.DeleteFunc(n.Items, func(item *Node) bool { return !item.Is(Pair) })
	}
	return n
}

// parsed reads some tokens as an expression. If they are none, it keeps the names among them.
func (s *rust) parsed(tokens []ref, start, end int) *Node {
	// Logging macros put a sign before a value, to say how it is shown.
	start = end - len(strings.TrimLeft(s.source[start:end], " \t\r\n%?"))
	var n *Node
	if s.macroDepth < maxMacroDepth {
		rustGrammar.parseExpression(s.builder, start, end, func(tree *concrete) {
			tree.language = &rust{typed: typed{concrete: tree}, owner: s.owner, macroDepth: s.macroDepth + 1}
			n = tree.lower(tree.first(root))
		})
	}
	if n != nil {
		return n
	}
	n = s.node(Other, start, end)
	for _, token := range tokens {
		if s.kind(token) == "identifier" {
			n.Items = append(n.Items, s.name(token))
		}
	}
	return n
}

var placeholder = text.Pattern(`\{\{|\}\}|\{(\w*)(?::[^{}]*)?\}`)

// formatted makes one Template of a macro's first string and of the arguments that follow it.
func (s *rust) formatted(arguments []*Node) []*Node {
	at := slices.IndexFunc(arguments, func(n *Node) bool { return n.Is(String) })
	if at < 0 {
		return arguments
	}
	layout, values := arguments[at], arguments[at+1:]
	n := s.node(Template, layout.Start, arguments[len(arguments)-1].End)
	mark := s.mark()
	from, next := 0, 0
	for _, match := range placeholder().FindAllStringSubmatchIndex(layout.Text, -1) {
		if match[2] < 0 { // a doubled brace
			continue
		}
		s.pushText(layout.Start, layout.End, singleBraces(layout.Text[from:match[0]]))
		from = match[1]
		name := layout.Text[match[2]:match[3]]
		if name == "" {
			name = strconv.Itoa(next)
			next++
		}
		s.push(s.takeValue(values, name, layout))
	}
	s.pushText(layout.Start, layout.End, singleBraces(layout.Text[from:]))
	n.Items = s.collect(mark)
	return append(arguments[:at], n)
}

// takeValue returns what a placeholder stands for. It takes an argument out of values, since a node can be in one place only.
func (s *rust) takeValue(values []*Node, name string, layout *Node) *Node {
	index, err := strconv.Atoi(name)
	if err != nil {
		index = slices.IndexFunc(values, func(n *Node) bool { return n.Is(Pair) && n.Name == name })
	}
	switch {
	case index < 0:
		start := layout.Start + strings.Index(s.source[layout.Start:layout.End], "{"+name) + 1
		n := s.node(Name, start, min(start+len(name), layout.End))
		n.Name = name
		return n
	case index >= len(values) || values[index] == nil:
		return s.node(Other, layout.Start, layout.End)
	}
	value := values[index]
	values[index] = nil
	if value.Is(Pair) {
		return value.Value
	}
	return value
}
