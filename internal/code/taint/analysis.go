package taint

import (
	"context"
	"errors"
	"slices"

	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/ir"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
)

// Analysis holds the summaries of one program. It is for one goroutine.
type Analysis struct {
	Evaluator *constant.Evaluator
	Library   *library.Library
	// Sensitivity judges a name. It returns Given for an ordinary one.
	Sensitivity func(name string) Class
	// Watched are expressions that count as sources, by file and text.
	Watched map[[2]string]Class
	// Failures says why a file could not be analysed in full.
	Failures map[string]error

	ctx       context.Context
	budgets   map[*scope.File]*work.Budget
	summaries map[*scope.Function]*Summary
	origins   map[Origin]*Origin
	targets   map[*syntax.Node]*target
	classes   map[string]Class
	stale     []*Summary
}

// New starts an analysis.
func New(ctx context.Context, program *scope.Program, known *library.Library, sensitivity func(string) Class) *Analysis {
	return &Analysis{
		Evaluator: constant.NewEvaluator(program, work.NewBudget(ctx, 0)), Library: known, Sensitivity: sensitivity,
		Failures: map[string]error{}, ctx: ctx, budgets: map[*scope.File]*work.Budget{}, summaries: map[*scope.Function]*Summary{},
		origins: map[Origin]*Origin{}, targets: map[*syntax.Node]*target{}, classes: map[string]Class{},
	}
}

// Summary is what a function does, in terms of what it is given.
type Summary struct {
	Function *scope.Function
	Graph    ir.Graph
	// Open are the events whose data the function is given, in it or below it. Complete are those
	// whose source it knows, and that no function below it knows.
	Open, Complete []Event
	Uses           []Use
	Calls          []Call
	Exits          []Exit

	result *Value
	// returned holds whenever the function returns.
	returned *checks
	// writes are what it leaves in its receiver, and in variables of the function around.
	writes []write
	// doubts are what it is given and tests in a way that is not understood.
	doubts []*Origin

	callers []*Summary
	// reach is how many calls deep it looks, and isCut means that some call below it lay deeper.
	reach   int
	isCut   bool
	runs    int
	running bool
}

// IsCalled reports whether any function that has been run calls this one.
func (s *Summary) IsCalled() bool { return len(s.callers) > 0 }

type write struct {
	symbol *scope.Symbol
	value  *Value
}

// Site is a call or statement at which data arrives.
type Site struct {
	In   *scope.Function
	Node *syntax.Node
	// Name is the library's function, without the marks of instances.
	Name string
}

// Event is data arriving at a sink.
type Event struct {
	Taint
	Site
	// Kind is a sink's, or "result" or "child" for the environment of a process.
	Kind string
	// Case are the names that a dispatcher had matched.
	Case []string
	// Depth is how many calls lie between the function and the sink.
	Depth int
}

// Context is what surrounds a call.
type Context struct {
	Block *ir.Block
	Case  []string
	// Deadline means that something bounds its time, and Offloaded that it runs on another thread.
	Deadline, Offloaded bool
	Debug               bool
}

// Use is a call of a library that leaves the program.
type Use struct {
	Site
	Context
	// Class is a call's, or "print", "secret" or "sql". Model is nil for those three.
	Class string
	Model *library.Call
	// Text is what is known of an SQL statement.
	Text string
}

// Call is one of the project's own functions.
type Call struct {
	Node   *syntax.Node
	Callee *scope.Function
	Context
	// IsCallback means that the function is only handed to the call.
	IsCallback bool
}

// Exit is a return or a raise.
type Exit struct {
	Node  *syntax.Node
	Value *Value
	Context
}

// maxRuns bounds how often a function in a cycle of calls is run again.
const maxRuns = 3

// Summarise returns the summary of a function, once it and what it calls, so many calls deep, have settled.
func (a *Analysis) Summarise(fn *scope.Function, reach int) (*Summary, error) {
	s := a.summary(fn, nil, reach)
	for len(a.stale) > 0 {
		next := a.stale[0]
		a.stale = a.stale[1:]
		a.run(next)
	}
	return s, a.ctx.Err()
}

// Known returns the summary of a function that has been reached, or nil.
func (a *Analysis) Known(fn *scope.Function) *Summary { return a.summaries[fn] }

// summary returns what is known so far. If that grows, the caller is run again.
func (a *Analysis) summary(fn *scope.Function, caller *Summary, reach int) *Summary {
	s := a.summaries[fn]
	if s == nil {
		s = &Summary{Function: fn, Graph: ir.Build(fn.Node.Body, fn.File.Language), reach: -1, isCut: true}
		a.summaries[fn] = s
	}
	if s.isCut && s.reach < reach && !s.running {
		s.reach, s.runs, s.isCut = reach, 0, false
		a.run(s)
	}
	if caller != nil {
		caller.isCut = caller.isCut || s.isCut
	}
	if caller != nil && (len(s.callers) == 0 || s.callers[len(s.callers)-1] != caller) {
		s.callers = append(s.callers, caller)
	}
	return s
}

func (a *Analysis) run(s *Summary) {
	file := s.Function.File
	if s.running || s.runs == maxRuns || a.Failures[file.Path] != nil {
		return
	}
	s.running = true
	s.runs++
	r := newRun(a, s)
	err := a.Within(file, r.all)
	s.running = false
	if err != nil {
		return
	}
	grew := r.size() != s.size()
	s.Open, s.Complete, s.Uses, s.Calls, s.Exits = r.Open, r.Complete, r.Uses, r.Calls, r.Exits
	s.result, s.returned, s.writes, s.doubts = r.result, r.returned, r.writes, r.doubts
	for _, caller := range s.callers {
		if grew && !slices.Contains(a.stale, caller) {
			a.stale = append(a.stale, caller)
		}
	}
}

// Within does some work on a file's budget. If that runs out, or the work panics, the file is among the failures.
func (a *Analysis) Within(file *scope.File, do func()) error {
	if a.budgets[file] == nil {
		a.budgets[file] = work.NewBudget(a.ctx, len(file.Text))
	}
	outer := a.Evaluator.Path
	a.Evaluator.Path = work.Path[constant.Visit]{Budget: a.budgets[file]}
	err := work.Contain(func() error {
		do()
		return nil
	})
	a.Evaluator.Path = outer
	if err != nil && !errors.Is(err, a.ctx.Err()) {
		a.Failures[file.Path] = err
	}
	return err
}

// size tells whether another run has found more.
func (s *Summary) size() int {
	if s.result == nil {
		return len(s.Open)
	}
	return len(s.Open) + len(s.result.Taints()) + len(s.returned.all())
}

func (a *Analysis) origin(o Origin) *Origin {
	known := a.origins[o]
	if known == nil {
		known = &o
		a.origins[o] = known
	}
	return known
}

// At returns a node as a value that can be resolved.
func (a *Analysis) At(in *scope.Function, n *syntax.Node) constant.Value {
	return constant.Value{Node: n, In: in, Evaluator: a.Evaluator}
}
