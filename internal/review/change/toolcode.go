package change

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/review/fact"
)

// sinkRisks say how much harm an argument can do at each kind of sink.
var sinkRisks = map[string]int{"shell": 8, "eval": 8, "sql": 6, "flags": 6, "path": 4, "host": 4, "option": 3, "url_part": 2}

// toolCode returns each tool that is written in code with the functions that its data flows through, the riskiest first.
func (b *builder) toolCode(c *fact.Change, evaluator *constant.Evaluator) (all []fact.ToolCode) {
	flows := map[string][]*fact.Flow{}
	for _, pair := range c.Pairs {
		if flow, ok := pair.Now.(*fact.Flow); ok {
			flows[flow.Tool] = append(flows[flow.Tool], flow)
		}
	}
	risks := map[[2]string]int{}
	for _, f := range b.changed {
		for _, handler := range f.head.Handlers {
			fn := evaluator.Load(handler.Path).FunctionAt(handler.Start)
			if fn == nil {
				continue
			}
			code := fact.ToolCode{Name: "the dispatcher", File: f.head.path}
			risk := 0
			if tool := handler.Tool; tool != nil {
				code.Name, risk = tool.Name, tool.Effect().Rank()
			}
			functions := []*scope.Function{fn}
			for _, flow := range flows[code.Name] {
				risk += riskOf(flow)
				functions = append(functions, functionsOn(flow, evaluator)...)
			}
			code.Excerpts = excerptsOf(functions, code.Name)
			risks[[2]string{code.File, code.Name}] = risk
			all = append(all, code)
		}
	}
	slices.SortStableFunc(all, func(a, b fact.ToolCode) int {
		return risks[[2]string{b.File, b.Name}] - risks[[2]string{a.File, a.Name}]
	})
	return all
}

// riskOf counts a protected flow too, since a reader may see a way past its guard.
func riskOf(flow *fact.Flow) int {
	if flow.Protected {
		return sinkRisks[flow.SinkKind] / 2
	}
	return sinkRisks[flow.SinkKind]
}

// functionsOn returns the innermost function at each step of a flow.
func functionsOn(flow *fact.Flow, evaluator *constant.Evaluator) (functions []*scope.Function) {
	sink := fact.Step{Member: fact.Member{File: flow.File, Part: fact.Part{Span: flow.SpanOf("self")}}}
	for _, step := range append(slices.Clip(flow.Steps), sink) {
		file := evaluator.Load(step.File)
		if file == nil {
			continue
		}
		index := text.NewIndex(file.Text)
		for _, fn := range slices.Backward(file.Functions) {
			if at := index.Span(fn.Node.Start, fn.Node.End); at.Line <= step.Span.Line && step.Span.Line <= at.EndLine {
				functions = append(functions, fn)
				break
			}
		}
	}
	return functions
}

// excerptsOf quotes a handler, with the lines above it that declare the tool, and then each other function once.
func excerptsOf(functions []*scope.Function, tool string) (excerpts []fact.Excerpt) {
	const maxLines, maxDeclaration = 400, 2500
	for i, fn := range functions {
		if slices.ContainsFunc(functions[:i], func(earlier *scope.Function) bool { return earlier.Encloses(fn) }) {
			continue
		}
		start, why := fn.Node.Start, "on the way of its data"
		if i == 0 {
			from := max(0, start-maxDeclaration)
			if named := strings.LastIndex(fn.File.Text[from:start], tool); named >= 0 && fn.Name != tool {
				start = from + named
			}
			why = "tool " + tool
		}
		excerpts = append(excerpts, excerptOf(fn.File.Path, fn.File.Text, start, fn.Node.End, maxLines, why))
	}
	return excerpts
}
