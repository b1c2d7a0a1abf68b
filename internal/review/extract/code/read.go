// Package code recognises what an agent's source declares: its tools, prompts, models and limits.
// It neither imports nor runs anything. What the code does is for package flow.
package code

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// IsSource reports whether a file is in a language that can be read.
func IsSource(name string) bool { return syntax.LanguageOf(name) != syntax.None }

// IsGenerated reports whether source is too long, or its lines are, for a person to have written it.
// What a name or a comment says is no evidence, since a change can add either.
func IsGenerated(name, source string) bool {
	const longFile, longLine = 1 << 20, 500
	isMinified := strings.HasSuffix(name, "js") && len(source) > 10*longLine && len(source)/(strings.Count(source, "\n")+1) > longLine
	return isMinified || len(source) > longFile
}

// Reading is what a source file yields besides the facts added to it.
type Reading struct {
	// Others are the files in which it found tools or prompts.
	Others []source.File
	// Owners are the calls that could hold a limit, whether or not they do.
	Owners []string
	Gaps   []Gap
	// Imports are the project's own files that it imports.
	Imports  []string
	Handlers []Handler
	// Parsed means that the file had signs of something that is worth following.
	Parsed bool
	// HasClient means that it imports a model's client or a framework.
	HasClient bool
}

// Gap is a region whose syntax was not understood.
type Gap struct {
	Line int
	Text string // its lines, whole
}

// Handler is the function that runs a tool. A dispatcher runs them all, and has no tool of its own.
type Handler struct {
	Tool *fact.Tool
	// Path and Start say where the function is.
	Path  string
	Start int
}

// The walks that may meet a cycle.
var (
	listing     = new(constant.Question)
	translating = new(constant.Question)
	copying     = new(constant.Question)
	unwrapping  = new(constant.Question)
)

type reader struct {
	main    source.File
	files   map[string]source.File
	library *library.Library
	known   *library.Spellings
	// isAmongPrompts means that the main file's path speaks of prompts.
	isAmongPrompts bool
	// A place is read once, however many routes lead to it.
	tools    map[string]bool
	prompts  map[place]*fact.Prompt
	owners   map[string]bool
	written  map[string]constant.Value // the definition of each tool
	indexes  map[*scope.File]*index
	handlers []Handler
	// inTemplate holds the strings that have been read as parts of a template.
	inTemplate map[*syntax.Node]bool
	// withheld holds the place at which a read-only mode keeps each tool from the model, by the tool's name.
	withheld map[string]constant.Value
}

type place struct {
	path  string
	start int
}

func placeOf(v constant.Value) place { return place{v.File().Path, v.Start} }

// Read adds the facts of a source file. With thorough, it also reads a file
// that can only show that something was taken away.
func Read(f source.File, program *scope.Program, known *library.Library, thorough bool) Reading {
	thorough = thorough || len(f.Config.Domains) > 0 || f.Config.Governed.Match(f.Path)
	isAgent, worthParsing := sniff(f.Text, known, thorough)
	isAgent = isAgent || known.Says("prompting", f.Path)
	hasClient := importsFramework(f.Text, known)
	if !worthParsing && !isAgent {
		return Reading{HasClient: hasClient}
	}
	r := &reader{
		main: f, files: map[string]source.File{f.Path: f}, library: known, known: known.Spellings(),
		tools: map[string]bool{}, owners: map[string]bool{}, prompts: map[place]*fact.Prompt{}, inTemplate: map[*syntax.Node]bool{},
		written: map[string]constant.Value{}, indexes: map[*scope.File]*index{}, withheld: map[string]constant.Value{},
	}
	r.isAmongPrompts = r.isNamedForPrompt(f.Path)
	file := program.Parsed.Parse(f.Path, f.Text)
	root := constant.NewEvaluator(program, f.Budget).Top(file)
	if isAgent {
		r.declarations(root, nil)
		r.graphs(root)
		r.lapses(root, root)
		r.addReadOnlyChecks()
		r.compareHandlers(root)
	}
	reading := Reading{Owners: slices.Sorted(maps.Keys(r.owners)), Handlers: r.handlers, Parsed: true, HasClient: hasClient}
	if thorough {
		reading.Imports = r.imports(root)
	}
	for _, name := range slices.Sorted(maps.Keys(r.files)) {
		if name != f.Path {
			reading.Others = append(reading.Others, r.files[name])
		}
	}
	for _, gap := range file.Gaps {
		start, _ := text.LineAround(f.Text, gap.Start)
		_, end := text.LineAround(f.Text, gap.End)
		reading.Gaps = append(reading.Gaps, Gap{Line: f.Span(gap.Start, gap.Start).Line, Text: f.Text[start:end]})
	}
	return reading
}

// fileOf returns the file that a value's facts go in.
func (r *reader) fileOf(v constant.Value) source.File {
	f, ok := r.files[v.File().Path]
	if !ok {
		f = source.New(v.File().Path, v.File().Text, r.main.Config, r.main.Exists, r.main.Budget)
		r.files[f.Path] = f
	}
	return f
}

func (r *reader) span(v constant.Value) text.Span { return r.fileOf(v).Span(v.Start, v.End) }

func (r *reader) addHandler(fn constant.Value, tool *fact.Tool) {
	if fn.Is(syntax.Func) {
		r.handlers = append(r.handlers, Handler{Tool: tool, Path: fn.File().Path, Start: fn.Start})
	}
}

// declarations finds tools, prompts and settings. parents ends with the node just above v.
func (r *reader) declarations(v constant.Value, parents []*syntax.Node) {
	v.Spend(1)
	if !r.recognise(v, parents) {
		r.setting(v, parents)
	}
	inner := v
	if v.Function() != nil {
		inner = v.Inside()
	}
	parents = append(parents, v.Node)
	v.Each(func(child *syntax.Node) {
		// A tool's schema speaks of limits and models without setting them.
		isSchema := child.Is(syntax.Pair) && (child.Name == "properties" || child.Name == "Properties")
		isPattern := child == v.Target && (v.Is(syntax.Assign) || v.Is(syntax.Param))
		if !isSchema && !isPattern {
			r.declarations(inner.With(child), parents)
		}
	})
}

// imports returns the project's files that a file imports, and adds the references between declared domains.
func (r *reader) imports(root constant.Value) (files []string) {
	c := r.main.Config
	from := c.DomainOf(r.main.Path)
	referred := map[string]bool{}
	for _, n := range root.File().Imports {
		targets := root.Evaluator.Imported(root.File(), n)
		files = append(files, targets...)
		if from == "" || len(targets) == 0 || referred[n.Text] {
			continue
		}
		target := targets[len(targets)-1]
		if to := c.DomainOf(target); to != "" && to != from {
			referred[n.Text] = true
			crosses := !c.MayUse(from, to) && !IsAdapter(target) && !IsAdapter(r.main.Path)
			reference := &fact.Reference{Relation: fact.ToModule, Resolves: true, FromDomain: from, ToDomain: to, Crosses: crosses}
			reference.Governed = true
			r.main.Add(reference, from+" "+n.Text, n.Text, r.span(root.With(n)))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(files)))
}

// IsAdapter reports whether a file is one of those through which a harness reaches other systems.
func IsAdapter(name string) bool { return strings.Contains(text.Lower(name), "adapter") }

var scriptFolders = text.SetOf("scripts script bin tools_dev deployment deploy setup examples example hack cli cmd eval evals")

// IsScript reports whether a file is a program that a developer runs by hand.
func IsScript(name string) bool {
	return scriptFolders.Any(strings.Split(path.Dir(name), "/")) || text.ContainsAny(path.Base(name), "setup", "cli.", "deploy", "login")
}
