package code

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/tokenizer"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/extract/source"
)

// This file finds the choice of a model, however it is given.

func (r *reader) isModelKey(key string) bool {
	return source.IsModelKey(key) || r.known.Models[key]
}

// modelUnder reads a key or a variable that names a model. In the set-up of a model's client, any name is one.
func (r *reader) modelUnder(v constant.Value, name string, holder constant.Value, f func() source.File) {
	given := v.With(v.Value)
	isClient := holder.Is(syntax.Call) && r.makesClient(holder) || r.known.Models[text.Snake(name)]
	if chosen := r.modelIn(given, isClient); chosen != "" {
		f().AddModel(name, chosen, r.span(v))
	} else if v.Is(syntax.Pair) && v.Language() != syntax.Go {
		r.chosenModel(v)
	}
}

// modelIn returns the model that a value chooses, or "". One that only hands on a variable which is itself
// named for a model chooses nothing, since that variable has its own fact.
func (r *reader) modelIn(given constant.Value, isClient bool) string {
	chosen := given.Resolve()
	if !chosen.Is(syntax.String) || !given.Holds(chosen) && r.isModelKey(text.Snake(given.LastName())) {
		return ""
	}
	isName := isClient && strings.ContainsAny(chosen.Text, "0123456789-") && !strings.ContainsAny(chosen.Text, " \n{")
	return when(isName || tokenizer.IsModel(chosen.Text), chosen.Text)
}

func (r *reader) makesClient(call constant.Value) bool {
	return r.library.Says("model_clients", call.LastName()) || r.known.Models[call.Callee()]
}

// modelInCall reads a model that is given by position, or as the default of a command-line option.
func (r *reader) modelInCall(call constant.Value, parents []*syntax.Node) {
	first := call.Argument(0)
	given, name := first, call.LastName()
	switch {
	case first.Is(syntax.String) && strings.HasPrefix(first.Text, "--") && r.isModelKey(text.Snake(first.Text)):
		given, name = call.Get("default"), first.Text
	case first.Node == nil || !r.makesClient(call) || r.library.Says("model_lookups", name):
		return
	}
	if chosen := r.modelIn(given, r.known.Models[call.Callee()]); chosen != "" {
		r.main.Inside("call", holderName(parents)).AddModel(name, chosen, r.span(call))
	}
}
