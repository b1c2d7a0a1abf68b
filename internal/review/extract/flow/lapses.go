package flow

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/code/taint"
	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/review/fact"
)

// This file finds prints on a protocol's stream, and settings that are faults.

func (r *reader) lapse(site taint.Site, class, tool string, way []fact.Step) *fact.Lapse {
	l := r.lapses[site.Node]
	if l == nil {
		l = &fact.Lapse{Class: class, Detail: nameOf(site.In), Steps: way, InScript: code.IsScript(site.In.File.Path)}
		r.lapses[site.Node] = l
		r.add(site, l, class+" "+site.Name, site.Name)
	}
	l.Tools = withName(l.Tools, tool)
	return l
}

// printsAround finds the prints that come before or after the start of a server on standard input and output.
func (r *reader) printsAround(s *taint.Summary, start taint.Use) {
	call := r.At(s.Function, start.Node)
	transport := call.Get("transport").AsName() + call.Argument(0).AsName()
	if transport != "" && transport != "stdio" || !r.project.servesStdio(s.Function.File.Path) {
		return
	}
	// Where the transport is chosen at run time, a print may be for one of the others.
	if transport == "" && call.Callee() == "run" && len(call.Items) > 0 {
		return
	}
	isOnItsWay := func(c taint.Context) bool {
		return s.Graph.Reaches(c.Block, start.Block) || s.Graph.Reaches(start.Block, c.Block)
	}
	way := []fact.Step{r.step(s.Function, start.Node, start.Name, "the server speaks on standard output")}
	r.prints(s, way, isOnItsWay)
}

// prints finds those that a function makes where isReached holds, and those that the functions called there always make.
func (r *reader) prints(s *taint.Summary, way []fact.Step, isReached func(taint.Context) bool) {
	const maxCalls = 2
	counts := func(c taint.Context) bool { return c.Block.Catch == nil && !c.Debug && isReached(c) }
	for _, use := range s.Uses {
		if use.Class == "print" && counts(use.Context) {
			r.lapse(use.Site, "prints_to_protocol", "", way)
		}
	}
	for _, call := range s.Calls {
		isHelp := text.ContainsAny(text.Lower(call.Callee.Name), "usage", "help")
		if len(way) > maxCalls || call.IsCallback || !counts(call.Context) || isHelp {
			continue
		}
		callee := r.Known(call.Callee)
		step := r.step(s.Function, call.Node, call.Callee.Name, "it calls "+nameOf(call.Callee))
		r.prints(callee, append(slices.Clip(way), step), func(c taint.Context) bool { return callee.Graph.Returns(c.Block) })
	}
}

// defaultLogger finds a logger that is always made, and is left to write where its library does: on standard output.
func (r *reader) defaultLogger(s *taint.Summary, use taint.Use) {
	file := s.Function.File
	isDirected := text.ContainsAny(text.Lower(file.Text), "stderr", "destination", "transport:", "silent", `"stdio"`, "'stdio'")
	isDirected = isDirected || len(use.Node.Items) > 1
	isConditional := false
	own(s.Function.Node.Body, func(n *syntax.Node) {
		isConditional = isConditional || n.Is(syntax.If) && n.Start <= use.Node.Start && use.Node.End <= n.End
	})
	if !isDirected && !isConditional && !code.IsScript(file.Path) && r.project.servesStdio(file.Path) {
		r.lapse(use.Site, "prints_to_protocol", "", nil).IsDefault = true
	}
}

// settings finds the keys and variables that are given a value which the models call a fault.
func (r *reader) settings(fn *scope.Function) {
	known := r.Library.Settings(fn.File.Language)
	var visit func(n *syntax.Node, isConditional bool)
	visit = func(n *syntax.Node, isConditional bool) {
		if n.Is(syntax.Func) {
			return
		}
		key, given := settingOf(r.At(fn, n))
		for _, setting := range known {
			if key != "" && slices.Contains(setting.Keys, key) {
				r.setting(setting, taint.Site{In: fn, Node: n, Name: key}, given, isConditional)
			}
		}
		n.Each(func(child *syntax.Node) {
			visit(child, isConditional || n.Is(syntax.If) || n.Is(syntax.Case) || n.Is(syntax.Catch))
		})
	}
	for _, n := range slices.Concat(fn.Node.Items, fn.Node.Body) {
		visit(n, false)
	}
}

// settingOf returns a key and the values that it may be given.
func settingOf(v constant.Value) (string, []constant.Value) {
	switch {
	case v.Is(syntax.Call) && len(v.Items) == 2 && v.Items[0].Is(syntax.String) && strings.Contains(v.Items[0].Text, "-"): // a header
		return v.Items[0].Text, []constant.Value{v.Argument(1)}
	case v.Is(syntax.Call):
		return v.LastName(), v.Positional()
	case v.Value == nil:
	case v.Is(syntax.Pair) && v.Value.Is(syntax.List): // its only item, or of a child's streams the second, which is its output
		return v.Name, []constant.Value{v.With(v.Value).Argument(min(1, max(0, len(v.Value.Items)-1)))}
	case v.Is(syntax.Pair), v.Is(syntax.Param):
		return v.Name, []constant.Value{v.With(v.Value)}
	case v.Is(syntax.Assign) && v.Target.Is(syntax.Index):
		return v.With(v.Target.Value).AsName(), []constant.Value{v.With(v.Value)}
	case v.Is(syntax.Assign):
		return v.Target.LastName(), []constant.Value{v.With(v.Value)}
	}
	return "", nil
}

var (
	authenticating = []string{"auth", "bearer", "api_key", "apikey", "api-key", "token", "jwt"}
	serving        = []string{"fastmcp", "mcpserver", "mcp.server", "servertransport", "streamablehttp", "sseserver"}
	requesting     = []string{"requests", "httpx", "aiohttp", "urllib", "ssl", "http", "tls"}
)

// defaultOf returns what a value is when nothing sets it, looking through a comparison with "true".
func defaultOf(v constant.Value) constant.Value {
	v = v.Resolve()
	if v.Is(syntax.Binary) && (v.Text == "==" || v.Text == "===") && v.Value.Text == "true" {
		v = v.With(v.Target)
	}
	if v.Is(syntax.Call) && v.Target.Is(syntax.Member) && strings.Contains(v.Callee(), "lower") {
		v = v.With(v.Target.Target)
	}
	return v.Resolve()
}

// namesNoHost reports whether a listener is given a port alone, and so takes every address.
func namesNoHost(arguments []constant.Value) bool {
	if len(arguments) == 0 {
		return false
	}
	if arguments[0].Language() == syntax.Go {
		address, _ := arguments[0].AsText()
		return strings.HasPrefix(address, ":")
	}
	return !arguments[0].Resolve().Is(syntax.Object) && (len(arguments) == 1 || arguments[1].Is(syntax.Func))
}

// isOneOf reports whether a value, or its default, is one of some names or literals.
func isOneOf(v constant.Value, values []string) bool {
	value := defaultOf(v)
	if v.Is(syntax.Binary) {
		v = v.With(v.Target)
	}
	return slices.Contains(values, v.LastName()) || value.IsLiteral() && slices.Contains(values, text.Lower(value.Text))
}

func (r *reader) setting(setting library.Setting, site taint.Site, given []constant.Value, isConditional bool) {
	i := slices.IndexFunc(given, func(v constant.Value) bool { return isOneOf(v, setting.Values) })
	isImplied := setting.Kind == "open_listener" && site.Node.Is(syntax.Call) && namesNoHost(given)
	isImplied = isImplied || setting.Kind == "any_origin" && site.Node.Is(syntax.Call) && len(given) == 0
	if i < 0 && !isImplied {
		return
	}
	file := site.In.File
	isDefault := i < 0 || site.Node.Is(syntax.Param) || !given[i].IsLiteral() && !slices.Contains(setting.Values, given[i].LastName())
	source, class := text.Lower(file.Text), setting.Kind
	switch class {
	case "certificates_unchecked":
		if isConditional || !text.ContainsAny(source, requesting...) || !r.project.isAgent(file) {
			return
		}
	case "open_listener", "any_origin":
		refusesOrigins := class == "any_origin" && (isConditional || text.ContainsAny(source, "403", "forbidden", "rebinding"))
		if !text.ContainsAny(source, serving...) || text.ContainsAny(source, authenticating...) || refusesOrigins {
			return
		}
	case "child_output":
		if len(r.reached[site.In]) == 0 || !r.project.servesStdio(file.Path) {
			return
		}
		class = "prints_to_protocol"
	default:
		class, isDefault = "prints_to_protocol", isDefault || isConditional
		if !r.project.servesStdio(file.Path) {
			return
		}
	}
	r.lapse(site, class, "", nil).IsDefault = isDefault
}
