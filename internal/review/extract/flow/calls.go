package flow

import (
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

// This file finds the calls out of the program that each tool reaches.

// visit is a function as one tool reaches it.
type visit struct {
	// fn has the arguments of the way here, which may hold a timeout.
	fn      constant.Value
	matched []string
	way     []fact.Step
	// deadline means that something on the way bounds its time, and onLoop that it runs on the event loop.
	deadline, onLoop bool
	// debug means that only a debugging flag leads here.
	debug bool
	// dropped is the call that leads here, if nothing is done with its result.
	dropped *taint.Site
}

// maxWay is how many calls deep a tool is held to what it reaches. Further down, the calls are the whole program's.
const maxWay = 6

// nearWay is how many calls deep a function is still the tool's own work.
const nearWay = 3

type reach struct {
	tool string
	fn   *scope.Function
}

func (r *reader) walk(e entry) {
	type key struct {
		fn      *scope.Function
		matched string
	}
	seen := map[key]bool{{fn: e.fn}: true}
	queue := []visit{{fn: r.At(e.fn, e.fn.Node), onLoop: e.fn.Node.Has(syntax.Async)}}
	for ; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		s := r.Known(v.fn.Function())
		v.fn.Spend(1 + len(s.Calls) + len(s.Uses))
		r.arriveAt(e, v, s)
		for _, call := range s.Calls {
			next := r.into(v, s, call)
			if k := (key{call.Callee, strings.Join(next.matched, " ")}); !seen[k] && len(v.way) < maxWay {
				seen[k] = true
				queue = append(queue, next)
			}
		}
	}
}

func (r *reader) into(v visit, s *taint.Summary, call taint.Call) visit {
	next := visit{fn: r.At(call.Callee, call.Callee.Node), matched: v.matched, way: v.way, deadline: v.deadline || call.Deadline}
	next.debug = v.debug || call.Debug
	if v.matched == nil {
		next.matched = call.Case
	}
	if !call.IsCallback {
		next.fn = v.fn.Inside().With(call.Node).EnterInto(next.fn)
		next.way = append(slices.Clip(v.way), r.step(s.Function, call.Node, call.Callee.Name, "it calls "+nameOf(call.Callee)))
	}
	// A tool that does nothing else cannot be doing it on the side.
	if isDropped(call.Node, call.Context) && !call.IsCallback && (len(s.Calls) == 1 || !isBookkeeping(call.Callee)) {
		next.dropped = &taint.Site{In: s.Function, Node: call.Node, Name: call.Callee.Name}
	}
	// A function that is only handed over may run anywhere, unless it is async itself.
	next.onLoop = call.Callee.Node.Has(syntax.Async) || v.onLoop && !call.Offloaded && !call.IsCallback
	return next
}

func (r *reader) arriveAt(e entry, v visit, s *taint.Summary) {
	for _, by := range r.owners(e, v.matched) {
		r.reach(s.Function, by.name)
		if len(v.way) <= nearWay {
			r.near[reach{by.name, s.Function}] = true
			if !v.deadline && (len(v.way) > 0 || s.Function == e.fn) { // a callback may run in the background
				r.endlessPolls(s.Function, by.name, v)
			}
		}
		// What a dispatcher asks before it tells its tools apart is no one tool's check.
		if by.tool != nil && len(v.way) <= 2 && (e.tool != nil || v.matched != nil) {
			by.tool.Checks = withChecks(by.tool.Checks, r.refusalsOn(v.way, s.Function))
		}
	}
	for _, use := range s.Uses {
		matched := v.matched
		if matched == nil {
			matched = use.Case
		}
		for _, by := range r.owners(e, matched) {
			r.toolUses(by, v, use)
		}
	}
}

var callClasses = text.SetOf("http subprocess database eval secret")

func (r *reader) toolUses(by owner, v visit, use taint.Use) {
	call := v.fn.Inside().With(use.Node)
	if callClasses[use.Class] {
		c := r.callAt(use.Site, use.Class, by.name)
		// The worst of the tools counts.
		if timeout := timeoutOf(call, use, v.deadline); len(c.Tools) <= 1 || timeout == fact.TimeoutNone {
			setTimeout(c, use, timeout)
		}
	}
	if (use.Class == "print" || sharesOutput(call, use)) && !use.Debug && !v.debug && r.project.servesStdio(v.fn.File().Path) {
		r.lapse(use.Site, "prints_to_protocol", by.name, v.way)
	}
	if blocks(use) && v.onLoop {
		r.lapse(use.Site, "blocks_event_loop", by.name, v.way)
	}
	if by.tool != nil && len(v.way) <= 2 {
		switch use.Class {
		case "http":
			effectOfRequest(by.tool, call)
		case "sql":
			effectOfStatement(by.tool, use.Text)
		}
		r.unheededFailure(by, v, use)
	}
}

// ownUses adds the calls of a function whoever makes them, so that one which loses its timeout is seen.
func (r *reader) ownUses(s *taint.Summary) {
	fn := s.Function
	inAgent := func() bool {
		return !code.IsScript(fn.File.Path) && !isPage(fn.File.Path) && r.project.isAgent(fn.File)
	}
	for _, use := range s.Uses {
		call := r.At(fn, use.Node)
		switch {
		case use.Class == "event":
			r.event(call)
		case use.Class == "stdio":
			r.printsAround(s, use)
		case use.Model == nil:
		case use.Class == "logger":
			r.defaultLogger(s, use)
		case use.Class == "client":
			if timeout := call.Pair(timeoutKeys); timeout.Node != nil && timeout.Value.Is(syntax.Null) && inAgent() && !callsOut(s) {
				r.lapse(taint.Site{In: fn, Node: timeout.Node, Name: use.Name}, "timeout_off", "", nil)
			}
		case use.Model.Timeout != "" && r.calls[use.Node] == nil:
			c := r.callAt(use.Site, use.Class, "")
			c.InAgent = inAgent()
			setTimeout(c, use, timeoutOf(call, use, false))
		}
		if blocks(use) && fn.Node.Has(syntax.Async) && fn.File.Language == syntax.Python && inAgent() {
			r.lapse(use.Site, "blocks_event_loop", "", nil)
		}
	}
}

// callsOut reports whether a function is seen to make a request, which is then judged itself.
func callsOut(s *taint.Summary) bool {
	return slices.ContainsFunc(s.Uses, func(use taint.Use) bool { return use.Class == "http" })
}

// sharesOutput reports whether a call starts a child in Python that writes to this program's own standard output.
func sharesOutput(call constant.Value, use taint.Use) bool {
	starts := text.HasAnySuffix(use.Name, "subprocess.run", "subprocess.call", "subprocess.check_call", "os.system")
	if !starts || slices.ContainsFunc(call.Items, isSpread) || call.Get("stdout").Node != nil || call.Get("capture_output").Node != nil {
		return false
	}
	return !isSilent().MatchString(call.Argument(0).Resolve().Source() + call.Source())
}

// isSilent matches a command that is redirected, is told to be quiet, or has nothing to say.
var isSilent = text.Pattern(`>|quiet|silent|["' ]-q\b|["'](?:open|xdg-open|start|kill|pkill|chmod|mkdir|rm|cp|mv|touch|pbcopy|xclip)\b`)

func blocks(use taint.Use) bool {
	return use.Model != nil && use.Model.Blocks && !use.Offloaded && !use.Node.Has(syntax.Awaited)
}

// isPage reports whether a file runs in a browser, which has its own time limits.
func isPage(name string) bool {
	return strings.HasSuffix(name, "sx") || text.ContainsAny("/"+name, "/frontend/", "/components/", "/public/", "/static/")
}

func (r *reader) callAt(site taint.Site, class, tool string) *fact.Call {
	c := r.calls[site.Node]
	if c == nil {
		c = &fact.Call{Class: class, Adapter: code.IsAdapter(site.In.File.Path)}
		r.calls[site.Node] = c
		r.add(site, c, site.Name, site.Name)
	}
	c.Tools = withName(c.Tools, tool)
	return c
}

var eventName = text.Pattern(`^[\pL_][\pL\d_.:/-]{0,127}$`)

// event notes an event that code emits.
func (r *reader) event(call constant.Value) {
	name := call.Argument(0).AsName()
	if !eventName().MatchString(name) {
		return
	}
	file, span := r.fileOf(call.In), r.span(call.In, call.Node)
	event := &fact.Schema{Purpose: "emitted event"}
	for _, holder := range append(call.Positional()[1:], call) {
		holder = holder.Resolve()
		if holder.Node != call.Node && !holder.Is(syntax.Object) {
			event.Unresolved = []string{"fields"}
			continue
		}
		for _, item := range holder.Items {
			if item.Is(syntax.Pair) {
				event.Fields = append(event.Fields, fact.Parameter{Part: fact.Part{Name: text.Snake(item.Name), Span: span}})
			} else if item.Is(syntax.Spread) {
				event.Unresolved = []string{"fields"}
			}
		}
	}
	file.Add(event, "emitted "+name, name, span)
	file.Add(&fact.Reference{Relation: fact.ToEvent}, "event "+name, name, r.span(call.In, call.Argument(0).Node))
}
