package code

import (
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/detect/prose"
	"github.com/septet/septet/internal/review/fact"
)

// lapses finds the faults in how code makes its prompts and repeats its calls.
func (r *reader) lapses(v, parent constant.Value) {
	v.Spend(1)
	switch v.Kind {
	case syntax.Call:
		r.templateCall(v)
	case syntax.Binary:
		if v.Text == "%" && (v.Value.Is(syntax.List) || v.Value.Is(syntax.Object)) {
			r.compareFields(v, writtenText(v.With(v.Target)), prose.PercentFields, v.With(v.Value))
		}
	case syntax.String, syntax.Template:
		r.unfilled(v, parent)
	case syntax.Loop:
		r.agentLoop(v)
	}
	r.earlyClock(v)
	inner := v
	if v.Function() != nil {
		inner = v.Inside()
	}
	v.Each(func(child *syntax.Node) { r.lapses(inner.With(child), v) })
}

// addLapse adds one in the file where it is written, once.
func (r *reader) addLapse(at constant.Value, lapse *fact.Lapse, name string) {
	f, span := r.fileOf(at), r.span(at)
	for _, known := range fact.Only[*fact.Lapse](f.Facts) {
		if known.Name == name && known.Line == span.Line {
			return
		}
	}
	lapse.InScript = IsScript(f.Path)
	f.Add(lapse, lapse.Class+" "+name, name, span)
}

func (r *reader) stepAt(v constant.Value, what string) fact.Step {
	step := fact.Step{Text: what}
	step.File, step.Span = v.File().Path, r.span(v)
	return step
}
