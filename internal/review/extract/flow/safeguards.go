package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/code/taint"
	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/review/fact"
)

// This file notes what edited code has in place. None of it says anything of one version:
// it is there to be compared with the other side of the change.

func (r *reader) safeguards(s *taint.Summary) {
	fn := s.Function
	if !r.Other.differs(fn) || code.IsScript(fn.File.Path) || !r.project.isAgent(fn.File) {
		return
	}
	r.denyLists(fn)
	r.servers(s)
	if len(r.reached[fn]) == 0 && !s.IsCalled() {
		r.parameterFlows(s)
	}
	if !slices.ContainsFunc(r.entries, func(e entry) bool { return e.fn == fn }) {
		r.parametersRead(fn)
		if speaksMCP(fn.File) {
			r.failures(entry{fn: fn})
		}
	}
}

func (r *reader) addCheck(fn *scope.Function, at *syntax.Node, check *fact.Check, id, name string) {
	for _, member := range check.Entries {
		if r.Other.hasFewer(member.Name) {
			check.Gone = append(check.Gone, member)
		}
	}
	f := r.fileOf(fn)
	if holder := nameOf(fn); holder != "" {
		f = f.Inside("function", holder)
	}
	f.Add(check, f.Local(check.Class+" "+id), name, r.span(fn, at))
}

// parameterFlows follows the parameters of a function that no tool is seen to reach. Someone who checked one had a reason to.
func (r *reader) parameterFlows(s *taint.Summary) {
	var found gathered
	for _, event := range s.Open {
		symbol := event.Origin.Symbol
		a, isSink := assess(event)
		if !isSink || event.Depth > maxDepthOfPart || !slices.Contains(s.Function.Params, symbol) {
			continue
		}
		a.source = "parameter"
		a.name = strings.Trim(symbol.Name+"."+strings.Join(event.Origin.Fields(), "."), ".")
		a.start = r.step(s.Function, symbol.Param(), a.name, nameOf(s.Function)+" is given "+a.name)
		found.add(a)
	}
	r.addFlows(found)
}

// parametersRead notes whether a function reads each of its optional parameters. Others may be there to fit an interface.
func (r *reader) parametersRead(fn *scope.Function) {
	if fn.Node.Name == "" || len(fn.Node.Body) == 0 || isStub(fn) && !strings.Contains(fn.File.Source(fn.Node), "{") {
		return
	}
	isRead := parametersReadBy(fn)
	for _, symbol := range fn.Params {
		param := symbol.Param()
		if param.Value != nil && symbol.Name != "" && symbol.Name[0] != '_' {
			r.addCheck(fn, param, &fact.Check{Class: "parameter", Holds: isRead(symbol)}, symbol.Name, symbol.Name)
		}
	}
}

// failures notes, for each branch by which a tool gives up, whether its caller is told that the call failed.
func (r *reader) failures(e entry) {
	if !r.Other.differs(e.fn) {
		return
	}
	tool := r.owners(e, nil)[0].name
	own(e.fn.Node.Body, func(branch *syntax.Node) {
		if !branch.Is(syntax.If) && !branch.Is(syntax.Catch) && !branch.Is(syntax.Case) || !refuses(branch.Body) {
			return
		}
		last := branch.Body[len(branch.Body)-1]
		isMarked := last.Is(syntax.Raise) || isMarkedAsError(r.At(e.fn, last.Value))
		if !isMarked && (!r.passesForResult(e, last) || r.lapses[last] != nil) {
			return
		}
		condition := "any error"
		if test := cmp.Or(branch.Target, branch.Type, cmp.Or(branch.Items...)); test != nil {
			condition = text.Clip(e.fn.File.Source(test), 120)
		}
		r.addCheck(e.fn, last, &fact.Check{Class: "failure", Holds: isMarked}, tool+" "+condition, tool)
	})
}

// passesForResult reports whether a return is plainly an ordinary result. Outside MCP, words are the way to tell of a failure.
func (r *reader) passesForResult(e entry, statement *syntax.Node) bool {
	result := resultOf(r.At(e.fn, statement.Value))
	return result.Node != nil && isPlainResult(result) && (speaksMCP(e.fn.File) || !saysFailure().MatchString(result.Source()))
}

var alternatives = text.Pattern(`[\w. /-]{2,}(?:\|[\w. /-]{2,}){2,}`)

// denyLists notes the lists of what is refused: variables that are named so, and the words in the pattern of such a test.
func (r *reader) denyLists(fn *scope.Function) {
	refuses := func(name string) bool { return r.Library.HasPhrase("deny_lists", name) }
	add := func(at *syntax.Node, name string) {
		check := &fact.Check{Class: "deny_list", Holds: true, Entries: r.stringsIn(fn, at)}
		if len(check.Entries) > 1 {
			r.addCheck(fn, at, check, name, name)
		}
	}
	own(fn.Node.Body, func(n *syntax.Node) {
		switch {
		case n.Is(syntax.Assign) && n.Value != nil && refuses(n.Target.LastName()):
			add(n.Value, n.Target.LastName())
		case n.Is(syntax.Pair) && n.Value.Is(syntax.List) && refuses(n.Name):
			add(n.Value, n.Name)
		case isPattern(n) && refuses(fn.Name) && alternatives().MatchString(fn.File.Source(n)):
			add(n, fn.Name)
		}
	})
}

func isPattern(n *syntax.Node) bool {
	return n.Is(syntax.String) || n.Is(syntax.Other) && n.Text == "regex"
}

// stringsIn returns the strings of a list, or the alternatives of a pattern.
func (r *reader) stringsIn(fn *scope.Function, list *syntax.Node) (entries []fact.Part) {
	own([]*syntax.Node{list}, func(n *syntax.Node) {
		if !isPattern(n) {
			return
		}
		written := cmp.Or(alternatives().FindString(fn.File.Source(n)), unquoted(fn.File.Source(n)))
		if !alternatives().MatchString(written) {
			entries = append(entries, fact.Part{Name: written, Span: r.span(fn, n)})
			return
		}
		for word := range strings.SplitSeq(written, "|") {
			entries = append(entries, fact.Part{Name: word, Span: r.span(fn, n)})
		}
	})
	return entries
}

func unquoted(literal string) string {
	const quotes = "\"'`"
	return strings.Trim(literal[max(0, strings.IndexAny(literal[:min(2, len(literal))], quotes)):], quotes)
}

// servers notes what stands between a request and the tools, wherever a server is made or started.
func (r *reader) servers(s *taint.Summary) {
	for _, use := range s.Uses {
		if use.Class != "server" {
			continue
		}
		check := &fact.Check{Class: "server", Holds: true}
		call := r.At(s.Function, use.Node)
		check.Entries = r.serverGuards(call, 2)
		own(s.Function.Node.Body, func(n *syntax.Node) {
			added := call.With(n)
			if n.Is(syntax.Call) && n.Target.Is(syntax.Member) && added.With(n.Target.Target).Resolve().Node == use.Node {
				check.Entries = append(check.Entries, r.serverGuards(added, 0)...)
			}
		})
		r.addCheck(s.Function, use.Node, check, use.Name, use.Name)
	}
}

// serverGuards returns the keys and names among a call's arguments that are about who may connect.
func (r *reader) serverGuards(call constant.Value, depth int) (guards []fact.Part) {
	own(call.Items, func(n *syntax.Node) {
		isOff := n.Is(syntax.Pair) && (n.Value.Is(syntax.Null) || n.Value.Is(syntax.Bool) && n.Value.Text == "false")
		switch {
		case !n.Is(syntax.Pair) && !n.Is(syntax.Name) || isOff:
		case r.Library.HasPhrase("server_guards", n.Name):
			guards = append(guards, fact.Part{Name: n.Name, Span: r.span(call.In, call.Node)})
		case n.Is(syntax.Name) && depth > 0:
			if made := call.With(n).Resolve(); made.Node != n && !made.Is(syntax.Func) && made.File() == call.File() {
				guards = append(guards, r.serverGuards(made, depth-1)...)
			}
		}
	})
	return guards
}
