package code

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/detect/prose"
	"github.com/septet/septet/internal/review/fact"
)

// This file compares the fields of a template with the values that code supplies.

// template is a text that is wholly written out.
type template struct {
	text string
	at   constant.Value
}

// writtenText returns the text that a value stands for, unless some of it is made at run time.
func writtenText(v constant.Value) template {
	if v.Node == nil || isReworked(v) {
		return template{}
	}
	switch resolved := v.Resolve(); {
	case resolved.Is(syntax.String):
		return template{resolved.Text, resolved}
	case resolved.Is(syntax.Binary) && resolved.Text == "+" && resolved.Begin(joining):
		defer resolved.Done()
		left, right := writtenText(resolved.With(resolved.Target)), writtenText(resolved.With(resolved.Value))
		if left.text != "" && right.text != "" {
			return template{left.text + right.text, resolved}
		}
	}
	return template{}
}

var joining = new(constant.Question)

// isReworked reports whether a value may differ from the text that it resolves to: it is passed in, set twice or filled in already.
func isReworked(v constant.Value) bool {
	if v.Is(syntax.Call) {
		return strings.Contains(v.Source(), ".format(")
	}
	if symbol := v.Symbol(); v.Is(syntax.Name) && symbol != nil && (symbol.Param() != nil || len(symbol.Definitions) > 1) {
		return true
	}
	if !v.Is(syntax.Name) && !v.Is(syntax.Member) {
		return false
	}
	resolved := v.Resolve()
	if resolved.Node == nil {
		return false
	}
	if strings.HasPrefix(resolved.File().Text[resolved.End:], ".format(") {
		return true
	}
	for line := range strings.Lines(v.File().Text) {
		if _, value, isSet := strings.Cut(line, v.Name+" = "); isSet && strings.Contains(value, ".format(") {
			return true
		}
	}
	return false
}

var (
	chainCalls     = text.SetOf("invoke ainvoke stream astream")
	promptFillers  = text.SetOf("format format_messages format_prompt aformat aformat_messages")
	promptMakers   = text.SetOf("from_template from_messages prompt_template chat_prompt_template")
	messageSenders = text.SetOf("system human user ai assistant")
)

func (r *reader) templateCall(call constant.Value) {
	name := call.Callee()
	if promptMakers[name] {
		r.compareFields(call, langChainText(call), prose.FormatFields, constant.Value{})
	}
	if !call.Target.Is(syntax.Member) {
		return
	}
	receiver, values := call.With(call.Target.Target), call
	if first := call.Argument(0); name != "format" && first.Node != nil || first.Is(syntax.Object) && call.Language() == syntax.Script {
		values = first
	}
	switch {
	case name == "substitute", name == "safe_substitute", name == "render":
		maker := receiver.Resolve()
		if !maker.Is(syntax.Call) {
			return
		}
		switch maker.With(maker.Target).Qualified() {
		case "string.Template":
			if name == "substitute" {
				r.compareFields(call, writtenText(maker.Argument(0)), prose.DollarFields, values)
			}
		case "jinja2.Template":
			r.jinja(call, maker, values)
		}
	case name == "format" && call.Language() == syntax.Python && writtenText(receiver).text != "":
		r.compareFields(call, writtenText(receiver), prose.FormatFields, call)
		r.unusedValues(call, writtenText(receiver))
	case chainCalls[name] && values.Is(syntax.Object), promptFillers[name]:
		maker := receiver.Resolve()
		for range maxChain {
			if maker.Is(syntax.Binary) && maker.Text == "|" {
				maker = maker.With(maker.Target).Resolve()
			}
		}
		if written := langChainText(maker); maker.Get("partial_variables").Node == nil && prose.FormatFields(written.text).Stray == "" {
			r.compareFields(call, written, prose.FormatFields, values)
		}
	}
}

const maxChain = 6

func (r *reader) jinja(call, maker, values constant.Value) {
	written := writtenText(maker.Argument(0))
	if len(maker.Items) != 1 {
		return // it may have delimiters of its own
	}
	r.compareFields(call, written, prose.JinjaFields, values)
	for _, flaw := range prose.UnclosedSyntax(written.text) {
		r.addLapse(written.at, &fact.Lapse{Class: "unclosed_template", Detail: flaw.What}, text.Clip(flaw.Text, 40))
	}
}

// langChainText returns what is written out of the templates that a call makes a LangChain prompt of.
func langChainText(maker constant.Value) (all template) {
	if !maker.Is(syntax.Call) || !promptMakers[maker.Callee()] || !strings.Contains(maker.File().Text, "langchain") ||
		text.ContainsAny(maker.Source(), "jinja2", "mustache") {
		return all
	}
	given := cmp.Or(maker.Get("template"), maker.Argument(0))
	messages := given.Resolve()
	if !messages.Is(syntax.List) {
		return writtenText(given)
	}
	for _, message := range messages.Positional() {
		if message.Is(syntax.List) && messageSenders[message.Argument(0).AsName()] {
			if written := writtenText(message.Argument(1)); written.text != "" {
				all = template{all.text + written.text + "\n", cmp.Or(all.at, written.at)}
			}
		}
	}
	return all
}

// compareFields adds the fields that values, which is a call, a list or an object, does not supply.
func (r *reader) compareFields(call constant.Value, t template, read func(string) prose.Fields, values constant.Value) {
	if !strings.Contains(t.text, " ") {
		return
	}
	fields := read(t.text)
	if fields.Stray != "" {
		r.addLapse(call, &fact.Lapse{Class: "stray_brace", Steps: r.templateStep(t)}, fields.Stray)
		return
	}
	supplied, isKnown := suppliedBy(values, call)
	for _, name := range fields.Names {
		if isKnown && !supplied[name] {
			r.addLapse(call, &fact.Lapse{Class: "field_not_supplied", Steps: r.templateStep(t)}, name)
		}
	}
}

// suppliedBy returns the names and the positions of some values.
func suppliedBy(values, call constant.Value) (supplied text.Set, isKnown bool) {
	isMixed := values.Node != call.Node && call.Is(syntax.Call) && len(call.Items) > 1 && !chainCalls[call.Callee()]
	if values.Node == nil || isMixed || values.Node != call.Node && !values.Is(syntax.Object) && !values.Is(syntax.List) {
		return nil, false
	}
	supplied = text.Set{}
	for i, item := range values.Items {
		switch {
		case item.Is(syntax.Spread), item.Is(syntax.Pair) && item.Name == "":
			return nil, false
		case item.Is(syntax.Pair):
			supplied[item.Name] = true
		default:
			supplied[strconv.Itoa(i)] = true
		}
	}
	return supplied, true
}

// unusedValues adds what str.format is given and has no field for.
func (r *reader) unusedValues(call constant.Value, t template) {
	fields := prose.FormatFields(t.text)
	for _, item := range call.Items {
		if item.Is(syntax.Pair) && fields.Stray == "" && !slices.Contains(fields.Names, item.Name) && len(t.text) >= minPrompt {
			r.addLapse(call.With(item), &fact.Lapse{Class: "value_not_used", Steps: r.templateStep(t)}, item.Name)
		}
	}
}

func (r *reader) templateStep(t template) []fact.Step {
	return []fact.Step{r.stepAt(t.at, "the template")}
}
