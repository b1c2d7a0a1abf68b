package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/extract/prompt"
	"github.com/septet/septet/internal/review/fact"
)

// This file finds a clock, or a fresh id, near the start of a system prompt that code puts together.

var (
	readsClock = text.Pattern(`^(?:[\w.]*\b(?:now|utcnow|Now|uuid4|randomUUID)\(|new Date\(\)|time\.(?:time|ctime|strftime)\(|uuid\.New)`)
	// showsMinutes is true of a layout that has more than the day and the hour.
	showsMinutes = text.Pattern(`%[MSTXcsR]|:04|:mm|RFC|Kitchen|DateTime|[mM]inute`)
	showsLess    = text.Pattern(`(?i)format\(.+\)|strftime|date\(\)$|datestring|\.(?:date|year|month|day|weekday|` +
		`tzinfo|tzname|zone|location)\b|` +
		`get\w+\(|slice|substring|split|\[:`)
	appenders = text.SetOf("append push extend write write_string")
	verb      = text.Pattern(`%[-+# 0-9.]*[a-zA-Z]`)
)

// assembly follows the parts of a text in order, and measures what comes after its first clock.
type assembly struct {
	clock constant.Value
	// written counts the bytes of text after the clock, and loaded the calls there that load or build a further part.
	written, loaded int
	steps           int
}

var assembling = new(constant.Question)

// earlyClock looks at a value if it is a system prompt, or a function that is named for one.
func (r *reader) earlyClock(v constant.Value) {
	var a assembly
	switch {
	case v.Is(syntax.Func) && isSystemPromptName(v.Name):
		a.add(v.Inside().Result())
	case v.Is(syntax.Pair) && r.known.SystemPrompts[text.Snake(v.Name)]:
		a.add(v.With(v.Value))
	case v.Is(syntax.Call) && r.known.SystemPrompts[v.Callee()]:
		a.add(cmp.Or(v.Get("content"), v.Argument(0)))
	case v.Is(syntax.Object) && v.Get("role").Is(syntax.String) && v.Get("role").Text == "system":
		a.add(v.Get("content"))
	}
	const bytesPerToken, someText, severalParts = 4, 400, 3
	isLong := a.written >= bytesPerToken*prompt.LongPrompt || a.written >= someText && a.loaded >= severalParts
	if !isLong {
		return
	}
	if slices.ContainsFunc(fact.Only[*fact.Prompt](r.fileOf(a.clock).Facts), prompt.HasEarlySlot) {
		return
	}
	r.addLapse(a.clock, &fact.Lapse{Class: "early_clock"}, text.Clip(a.clock.Source(), 60))
}

func isSystemPromptName(name string) bool {
	name = text.Lower(name)
	return strings.Contains(name, "system") && text.ContainsAny(name, "prompt", "message", "instruction")
}

func (a *assembly) add(v constant.Value) {
	const maxSteps = 2000
	a.steps++
	if v.Node == nil || a.steps > maxSteps || !v.Begin(assembling) {
		return
	}
	defer v.Done()
	switch {
	case v.Is(syntax.String):
		a.addText(v.Text)
	case v.Is(syntax.Template), v.Is(syntax.List):
		a.addAll(v, v.Items...)
	case v.Is(syntax.Binary) && v.Text == "+":
		a.addAll(v, v.Target, v.Value)
	case v.Is(syntax.Spread):
		a.addAll(v, v.Value)
	case v.Is(syntax.Call):
		a.addCall(v)
	case v.Is(syntax.Name) && v.Symbol() != nil && v.Symbol().Owner == v.In && v.Symbol().Param() == nil:
		a.addVariable(v)
	default:
		if resolved := v.Resolve(); resolved.Node != v.Node {
			a.add(resolved)
		}
	}
}

func (a *assembly) addAll(in constant.Value, parts ...*syntax.Node) {
	for _, part := range parts {
		a.add(in.With(part))
	}
}

func (a *assembly) addText(s string) {
	if a.clock.Node != nil {
		a.written += len(s)
	}
}

// addVariable adds all that a function puts into a variable before it is read, in order.
func (a *assembly) addVariable(variable constant.Value) {
	isIt := func(n *syntax.Node) bool { return n.Is(syntax.Name) && n.Name == variable.Name }
	variable.In.Node.Walk(func(n *syntax.Node) bool {
		variable.Spend(1)
		switch {
		case n.End > variable.Start:
		case n.Is(syntax.Assign) && isIt(n.Target):
			a.add(variable.With(n.Value))
		case n.Is(syntax.Call) && n.Target.Is(syntax.Member) && isIt(n.Target.Target) && appenders[variable.With(n).Callee()]:
			a.addAll(variable, n.Items...)
		}
		return n.Start <= variable.Start && (n == variable.In.Node || !n.Is(syntax.Func))
	})
}

func (a *assembly) addCall(call constant.Value) {
	receiver := constant.Value{}
	if call.Target.Is(syntax.Member) {
		receiver = call.With(call.Target.Target)
	}
	switch name := call.Callee(); {
	case isClock(call):
		// At the top of a file, or in a constructor, it is read once.
		isReadOnce := call.In.Node.Is(syntax.Module) || text.ContainsAny(call.In.Name, "__init__", "constructor") || call.In.Name == "main"
		if a.clock.Node == nil && !isReadOnce {
			a.clock = call
		}
	case name == "append" && len(call.Items) > 0:
		a.addAll(call, call.Items[1:]...)
	case name == "join" && call.Language() == syntax.Script, name == "string", name == "strip", name == "trim":
		a.add(receiver)
	case name == "join", name == "dedent":
		a.add(call.Argument(0))
	case name == "sprintf":
		for i, between := range verb().Split(writtenText(call.Argument(0)).text, -1) {
			a.addText(between)
			a.add(call.Argument(i + 1))
		}
	case name == "format" && writtenText(receiver).text != "":
		for part := range strings.SplitSeq(writtenText(receiver).text, "{") {
			if field, _, isField := strings.Cut(part, "}"); isField {
				a.add(call.Get(text.Snake(field)))
			}
			a.addText(part)
		}
	default:
		if a.clock.Node != nil && loadsText().MatchString(name) {
			a.loaded++
		}
		a.add(call.Enter().Result())
	}
}

var loadsText = text.Pattern(`load|read|build|render|context|summary|section|prompt`)

// isClock reports whether a call gives a new text at least once a minute.
func isClock(call constant.Value) bool {
	written := call.Source()
	if call.Target.Is(syntax.Member) && call.Target.Target.Is(syntax.Name) { // as now.strftime(…)
		if held := call.With(call.Target.Target).Resolve(); held.Is(syntax.Call) {
			written = held.Source() + strings.TrimPrefix(written, call.Target.Target.Name)
		}
	}
	return readsClock().MatchString(written) && (showsMinutes().MatchString(written) || !showsLess().MatchString(written))
}
