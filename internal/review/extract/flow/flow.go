// Package flow makes facts of what an agent's code does: where its tools' arguments go, what it
// reveals, which calls it makes, and what it does that is seldom meant.
package flow

import (
	"context"
	"maps"
	"slices"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/code/taint"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// Input is one side of a change.
type Input struct {
	Program *scope.Program
	Library *library.Library
	Config  *config.Config
	// Handlers are followed wherever they lead. Their tools are given what that shows.
	Handlers []code.Handler
	// Tools are those that a dispatcher may run.
	Tools []*fact.Tool
	// Files have every function read, whether or not a tool reaches it.
	Files   []string
	Watched Watched
	// Untouched reports whether a change leaves a file as it was.
	Untouched func(path string) bool
	Other     *Other
}

// Result is the facts, by the file that each is in.
type Result struct {
	Files []source.File
	// Failures says why a file could not be followed to the end.
	Failures map[string]error
}

type reader struct {
	*taint.Analysis
	Config    *config.Config
	Handlers  []code.Handler
	Tools     []*fact.Tool
	Untouched func(path string) bool

	Other *Other

	entries []entry
	ctx     context.Context
	files   map[string]source.File
	tools   map[string]*fact.Tool
	// reached holds the tools that reach each function, and order those functions.
	reached map[*scope.Function][]string
	order   []*scope.Function
	project project
	near    map[reach]bool
	// followed holds the tools whose code has been seen.
	followed map[*fact.Tool]bool
	// choosesFile holds the tools of which an argument names a file.
	choosesFile map[string]bool

	calls      map[*syntax.Node]*fact.Call
	statements map[*syntax.Node]*fact.Statement
	lapses     map[*syntax.Node]*fact.Lapse
	checks     map[*scope.Function][]fact.Refusal
}

// Read follows the handlers and reads the files. It fails only if the context ends.
func Read(ctx context.Context, in Input) (Result, error) {
	r := &reader{
		Config: in.Config, Handlers: in.Handlers, Tools: in.Tools, Untouched: in.Untouched, Other: in.Other,
		Analysis: taint.New(ctx, in.Program, in.Library, sensitivity), ctx: ctx,
		files: map[string]source.File{}, tools: map[string]*fact.Tool{}, reached: map[*scope.Function][]string{},
		calls: map[*syntax.Node]*fact.Call{}, statements: map[*syntax.Node]*fact.Statement{},
		lapses: map[*syntax.Node]*fact.Lapse{}, checks: map[*scope.Function][]fact.Refusal{},
		near: map[reach]bool{}, choosesFile: map[string]bool{}, followed: map[*fact.Tool]bool{},
		project: project{program: in.Program, library: in.Library, known: map[[2]string]bool{}},
	}
	r.Watched = in.Watched
	for _, t := range in.Tools {
		r.tools[t.Name] = t
	}
	r.entries = r.findEntries()
	for _, e := range r.entries {
		r.read(e.fn, maxWay, func(s *taint.Summary) { r.follow(e, s) })
	}
	r.compareSiblings()
	for _, name := range in.Files {
		if file := r.Evaluator.Load(name); file != nil {
			for _, fn := range append([]*scope.Function{file.Top}, file.Functions...) {
				if r.Other.bearsOn(fn) {
					r.read(fn, nearWay, r.examine)
				}
			}
		}
	}
	for _, fn := range r.order {
		r.read(fn, 0, r.speech)
		r.read(fn, 0, r.safeguards)
	}
	result := Result{Failures: r.Failures}
	for _, name := range slices.Sorted(maps.Keys(r.files)) {
		result.Files = append(result.Files, r.files[name])
	}
	return result, ctx.Err()
}

// read hands a function's summary to some work, which spends the budget of its file.
func (r *reader) read(fn *scope.Function, reach int, use func(*taint.Summary)) {
	s, err := r.Summarise(fn, reach)
	if err == nil && r.Failures[fn.File.Path] == nil {
		_ = r.Within(fn.File, func() { use(s) }) // a failure is noted there
	}
}

// entry is a handler whose function has been found.
type entry struct {
	tool *fact.Tool
	fn   *scope.Function
}

func (r *reader) findEntries() (entries []entry) {
	seen := map[[2]any]bool{}
	for _, h := range r.Handlers {
		fn := r.Evaluator.Load(h.Path).FunctionAt(h.Start)
		if fn != nil && !seen[[2]any{h.Tool, fn}] {
			seen[[2]any{h.Tool, fn}] = true
			entries = append(entries, entry{h.Tool, fn})
		}
	}
	return entries
}

// owner is a tool, or a dispatcher where it stands for all of its tools.
type owner struct {
	name string
	tool *fact.Tool // nil if its definition was not seen
}

// owners returns the tools for which something happens, given the names that a dispatcher has matched.
func (r *reader) owners(e entry, matched []string) (all []owner) {
	if e.tool != nil {
		return []owner{{e.tool.Name, e.tool}}
	}
	for _, name := range matched {
		all = append(all, owner{name, r.tools[name]})
	}
	if all != nil {
		return all
	}
	// With one tool beside it, a dispatcher has no need to ask which is meant.
	for _, t := range r.Tools {
		if t.File == e.fn.File.Path {
			all = append(all, owner{t.Name, t})
		}
	}
	if len(all) == 1 {
		return all
	}
	if e.fn.Name == "" {
		return []owner{{name: "call_tool"}}
	}
	return []owner{{name: e.fn.Name}}
}

func (r *reader) follow(e entry, s *taint.Summary) {
	r.arguments(e, s)
	r.walk(e)
	r.results(e, s)
	r.errorBranches(e, s)
	r.failures(e)
	for _, tool := range r.toolsOf(e, s) {
		unread := r.unreadParameters(e, tool)
		if r.followed[tool] { // another of its handlers may read them
			unread = slices.DeleteFunc(unread, func(p fact.Part) bool { return !slices.Contains(tool.Unread, p) })
		}
		tool.Unread = unread
		r.followed[tool] = true
	}
}

// toolsOf returns a handler's tool, or those that a dispatcher is seen to tell apart.
func (r *reader) toolsOf(e entry, s *taint.Summary) (tools []*fact.Tool) {
	if e.tool != nil {
		return []*fact.Tool{e.tool}
	}
	for _, exit := range s.Exits {
		for _, name := range exit.Case {
			if tool := r.tools[name]; tool != nil && !slices.Contains(tools, tool) {
				tools = append(tools, tool)
			}
		}
	}
	return tools
}

// examine reads a function for what is a fault whoever calls it.
func (r *reader) examine(s *taint.Summary) {
	r.reach(s.Function, "")
	r.ownUses(s)
	r.retries(s.Function)
	r.failsOpen(s.Function)
	r.errorResults(s)
	r.unreadErrorMark(s.Function)
	r.blockingHelpers(s)
	r.opensWhenUnset(s.Function)
	r.settings(s.Function)
}

func (r *reader) reach(fn *scope.Function, tool string) {
	tools, known := r.reached[fn]
	if !known {
		r.order = append(r.order, fn)
	}
	r.reached[fn] = withName(tools, tool)
}

// maxNamed bounds a list of tools. A helper that thousands share is no more at fault for that.
const maxNamed = 50

func withName(names []string, name string) []string {
	if name == "" || len(names) == maxNamed || slices.Contains(names, name) {
		return names
	}
	return append(slices.Clip(names), name)
}

func (r *reader) fileOf(fn *scope.Function) source.File {
	f, ok := r.files[fn.File.Path]
	if !ok {
		f = source.New(fn.File.Path, fn.File.Text, r.Config, nil, work.NewBudget(r.ctx, len(fn.File.Text)))
		r.files[f.Path] = f
	}
	return f
}

func (r *reader) span(fn *scope.Function, n *syntax.Node) text.Span {
	return r.fileOf(fn).Span(n.Start, n.End)
}

// add keeps a fact whose id is shared by every alike call or statement.
func (r *reader) add(at taint.Site, added fact.Fact, id, name string) {
	f, site := r.fileOf(at.In), text.Clip(at.In.File.Source(at.Node), 200)
	if fn := at.In.Named(); fn != nil {
		f = f.Inside("function", fn.Name)
		site = f.Owner
	}
	f.Add(added, id, name, r.span(at.In, at.Node))
	added.Head().Site = site
}

func (r *reader) step(in *scope.Function, n *syntax.Node, name, what string) fact.Step {
	return fact.Step{Member: fact.Member{Part: fact.Part{Name: name, Span: r.span(in, n)}, File: in.File.Path}, Text: what}
}

func nameOf(fn *scope.Function) string {
	for ; fn != nil; fn = fn.Outer {
		if fn.Name != "" {
			return fn.Name
		}
	}
	return ""
}

// own visits the nodes of a function, without those of the functions within it.
func own(statements []*syntax.Node, visit func(*syntax.Node)) {
	for _, statement := range statements {
		statement.Walk(func(n *syntax.Node) bool {
			if n.Is(syntax.Func) {
				return false
			}
			visit(n)
			return true
		})
	}
}
