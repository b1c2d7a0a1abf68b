package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/code/taint"
	"github.com/septet/septet/internal/review/fact"
)

// arrival is data at one sink, with what that comes to.
type arrival struct {
	taint.Event
	owner        owner
	source, name string
	start        fact.Step

	kind string
	// needs are the marks that protect it, and partial those that go part of the way.
	needs, partial library.Marks
	protected      bool
	gap            string
	// bySchema means that the tool's schema is what protects it.
	bySchema bool
}

const pathChecks = library.NoParent | library.NoAbsolute | library.InsideAsWritten | library.Inside | library.LookAlike

// How many calls away a sink may be. Further on, what arrives is an object that was made with the value, and seldom the value itself.
const (
	maxDepth       = 5
	maxDepthOfPart = 2
)

// assess says what kind of sink data has reached, given where in its input the data stands.
func assess(e taint.Event) (a arrival, isSink bool) {
	a = arrival{Event: e, kind: e.Kind}
	switch marks := e.Marks; {
	case e.Depth > maxDepth, e.Depth > maxDepthOfPart && marks.Has(library.Part|library.Derived):
		return a, false
	case e.Kind == "shell", e.Kind == "argv" && marks.Has(library.Script):
		a.kind, a.needs = "shell", library.Shell
	case e.Kind == "argv" && marks.Has(library.Split):
		a.kind, a.needs = "flags", library.Flags|library.Shell
	case e.Kind == "argv" && marks.Has(library.Option) && !marks.Has(library.Prefixed|library.Normalised):
		a.kind, a.needs = "option", library.Flags
	case e.Kind == "eval":
		a.needs = library.Code
	case e.Kind == "sql" && marks.Has(library.InStatement):
		a.needs = library.SQL
	case e.Kind == "path":
		a.needs, a.partial, a.gap = library.Path|library.Optional, pathChecks, gapIn(marks)
		staysBelow := marks.Has(library.NoAbsolute|library.InsideAsWritten) || marks.Has(library.Rooted) && !marks.Has(library.Resets)
		a.protected = marks.Has(library.NoParent) && staysBelow
	case e.Kind == "url" && marks.Has(library.InURLPath) && !marks.Has(library.InQuery):
		a.kind, a.needs = "url_part", library.URLPart
	case e.Kind == "url" && !marks.Has(library.InQuery):
		a.kind, a.needs = "host", library.Host|library.Optional
	default:
		return a, false
	}
	a.protected = a.protected || e.Marks.Has(a.needs)
	if a.protected {
		a.gap = ""
	}
	return a, true
}

// isFarFetched reports whether data has been handed back and forth so often that it is more likely an object by now.
func (a arrival) isFarFetched() bool {
	const most = 7
	return len(slices.DeleteFunc(a.Trail.Steps(), func(s taint.Step) bool { return s.Role != taint.Passed })) > most
}

func gapIn(marks library.Marks) string {
	switch {
	case marks.Has(library.Inside):
		return "link"
	case marks.Has(library.InsideAsWritten):
		return "parent"
	case marks.Has(library.LookAlike):
		return "look_alike"
	case marks.Has(library.NoParent):
		return "absolute"
	}
	return ""
}

// gravity orders the arrivals of one source.
func (a arrival) gravity() (n int) {
	weightiestFirst := []bool{
		!a.protected,
		a.gap != "link",
		a.Marks.Has(library.Rooted) || a.gap != "",
		a.Marks.Has(library.Spliced),
		!a.Marks.Has(library.Optional),
		a.Marks.Has(library.Excepted),
	}
	for _, holds := range weightiestFirst {
		n *= 2
		if holds {
			n++
		}
	}
	return n
}

// gathered holds arrivals by their tool, source and kind, in the order in which those were first seen.
type gathered struct {
	groups [][]arrival
	index  map[[4]string]int
}

func (g *gathered) add(a arrival) {
	key := [4]string{a.owner.name, a.source, a.name, a.kind}
	i, known := g.index[key]
	if !known {
		if g.index == nil {
			g.index = map[[4]string]int{}
		}
		i, g.index[key], g.groups = len(g.groups), len(g.groups), append(g.groups, nil)
	}
	g.groups[i] = append(g.groups[i], a)
}

// withoutPretence drops the ways to a sink that look confined, where another takes any path to it untouched.
func withoutPretence(group []arrival) []arrival {
	open := map[*syntax.Node]bool{}
	for _, a := range group {
		open[a.Node] = open[a.Node] || a.kind == "path" && !a.protected && !a.isRooted()
	}
	return slices.DeleteFunc(group, func(a arrival) bool { return open[a.Node] && a.isRooted() })
}

func (a arrival) isRooted() bool {
	return a.kind == "path" && (a.Marks.Has(library.Rooted) || a.gap != "")
}

const maxOtherSinks = 4

func (r *reader) addFlows(found gathered) {
	for _, group := range found.groups {
		group = withoutPretence(group)
		slices.SortStableFunc(group, func(a, b arrival) int { return cmp.Or(b.gravity()-a.gravity(), a.Depth-b.Depth) })
		worst := group[0]
		f := r.flowOf(worst)
		for _, other := range group[1:] {
			step := r.step(other.In, other.Node, other.Name, "it reaches "+other.Name+" too")
			if !other.protected && other.Node != worst.Node && len(f.OtherSinks) < maxOtherSinks && !slices.Contains(f.OtherSinks, step) {
				f.OtherSinks = append(f.OtherSinks, step)
			}
		}
		file := r.fileOf(worst.In).Inside("function", f.Function)
		if f.Tool != "" {
			file = file.Inside("tool", f.Tool)
		}
		file.Add(f, file.Local(worst.name+" to "+worst.kind), worst.name, r.span(worst.In, worst.Node))
		r.noteSpliced(worst)
	}
}

var pagingWords = text.SetOf(`limit max top page cursor offset start end head tail lines count size first last n range rows length
	depth since`)

var credentialHeader = text.Pattern(`(?i)\bauthorization["']?\]?\s*[:=,]|["'\x60]bearer |["'][\w-]*(?:api-key|-token)["']|\bauth=`)

func (r *reader) flowOf(a arrival) *fact.Flow {
	f := &fact.Flow{
		Tool: a.owner.name, Source: a.source, SinkKind: a.kind, Sink: a.Name, Function: nameOf(a.In),
		Whole: !a.Marks.Has(library.Spliced), Rooted: a.isRooted(), Tested: a.Marks.Has(library.Tested),
		Quoted: a.Marks.Has(library.Quoted), Protected: a.protected, Gap: a.gap, Excepted: a.Marks.Has(library.Excepted),
	}
	if t := a.owner.tool; t != nil {
		f.ToolDescription = text.Clip(t.Description, 300)
		f.ToolPages = slices.ContainsFunc(t.Parameters, func(p fact.Parameter) bool {
			isUsed := strings.Count(a.In.File.Text, p.Name) > 1 || t.File != a.In.File.Path
			return isUsed && pagingWords.Any(text.Words(p.Name))
		})
	}
	if a.kind == "host" || a.kind == "url_part" {
		request := text.Lower(a.In.File.Source(a.In.Node))
		f.Credentialed = text.ContainsAny(request, "authorization", "bearer", "api_key", "apikey", "api-key", "token", "auth=")
		// A client is given its credential once, away from its requests. Its paths share one host, so each request has it.
		f.Credentialed = f.Credentialed || a.kind == "url_part" && credentialHeader().MatchString(a.In.File.Text)
	}
	if a.start.File != "" {
		f.Steps = append(f.Steps, a.start)
	}
	if a.bySchema {
		f.Guards = append(f.Guards, fact.Step{Member: a.start.Member, Text: "its schema limits it"})
		f.Guards[0].Name = "the limit in its schema"
	}
	for _, step := range a.Trail.Steps() {
		isProtection := step.Role == taint.Cleaned || step.Role == taint.Checked
		if isProtection && !step.Marks.Has(a.needs|a.partial) {
			continue
		}
		shown := r.describe(step)
		switch step.Role {
		case taint.Cleaned:
			f.Sanitisers = withStep(f.Sanitisers, shown)
		case taint.Checked:
			f.Guards = withStep(f.Guards, shown)
		default:
		}
		f.Steps = withStep(f.Steps, shown)
	}
	f.Steps = shortened(f.Steps)
	return f
}

func (r *reader) describe(step taint.Step) fact.Step {
	what := map[taint.Role]string{
		taint.Read: "it comes from here", taint.Joined: "it is joined with other text", taint.Passed: "it is passed to " + step.Name,
		taint.Cleaned: "it goes through " + step.Name, taint.Checked: "it is checked by " + step.Name,
	}
	return r.step(step.In, step.Node, cmp.Or(step.Name, "text"), what[step.Role])
}

func withStep(steps []fact.Step, step fact.Step) []fact.Step {
	if slices.ContainsFunc(steps, func(known fact.Step) bool { return known.File == step.File && known.Span == step.Span }) {
		return steps
	}
	return append(steps, step)
}

// shortened keeps both ends of a long way.
func shortened(steps []fact.Step) []fact.Step {
	const most = 10
	if len(steps) <= most {
		return steps
	}
	return slices.Concat(steps[:most/2], steps[len(steps)-most/2:])
}

var destinations = map[string]string{
	"shell": "a shell command", "flags": "a command's flags", "eval": "code that is run", "sql": "an SQL statement",
}

// noteSpliced repeats a flow on its call, where a team's own policy may look for it.
func (r *reader) noteSpliced(a arrival) {
	if destinations[a.kind] == "" || a.protected || a.source != "argument" || !a.Marks.Has(library.Spliced) {
		return
	}
	class := map[string]string{"eval": "eval", "sql": "database"}[a.kind]
	c := r.callAt(a.Site, cmp.Or(class, "subprocess"), a.owner.name)
	if !slices.ContainsFunc(c.Spliced, func(known fact.Note) bool { return strings.EqualFold(known.Name, a.name) }) {
		c.Spliced = append(c.Spliced, fact.Note{Part: fact.Part{Name: a.name, Span: c.SpanOf("self")}, Text: destinations[a.kind]})
	}
}
