package codeedit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// option is a name that is given a number, a truth value or nothing.
type option struct {
	id, name, owner, value string
	at                     *syntax.Node
	// isDefault is false for what only one call or function uses.
	isDefault bool
	// isComputed means that the value is the source of an expression.
	isComputed bool
}

const none = "none"

// Options returns the defaults, constants and arguments whose value the change alters.
func (f File) Options() (pairs []fact.Pair) {
	before, after := map[string][]option{}, f.optionsIn(f.Now)
	counts := map[string]int{}
	for _, o := range f.optionsIn(f.Was) {
		before[o.id] = append(before[o.id], o)
	}
	for _, o := range after {
		counts[o.id]++
	}
	seen := map[string]int{}
	for _, now := range after {
		// With more or fewer of a name, there is no telling which became which.
		if counts[now.id] != len(before[now.id]) {
			continue
		}
		was := before[now.id][seen[now.id]]
		seen[now.id]++
		if was.value == now.value || now.isComputed {
			continue
		}
		altered := f.optionFact(f.Now, now)
		if was.isComputed && altered.Protection != "off" {
			continue
		}
		if altered.IsDefault || altered.Measure != "" || altered.Protection != "" {
			pairs = append(pairs, fact.Pair{Was: f.optionFact(f.Was, was), Now: altered})
		}
	}
	return pairs
}

func (f File) optionsIn(file *scope.File) (options []option) {
	walk(file.Top.Node, nil, func(n *syntax.Node, within []*syntax.Node) {
		o := option{name: n.Name, at: n, isDefault: true}
		isLocal := len(within) > 0 && within[len(within)-1].Is(syntax.Func)
		isAssigned := n.Is(syntax.Assign) && n.Text == "="
		switch {
		case isAssigned && (!isLocal || n.Target.Is(syntax.Member) && isConstructor(within[len(within)-1])):
			o.name = n.Target.LastName()
		case isAssigned && n.Target.Is(syntax.Name) && f.measureOf(n.Target.Name) != "":
			o.name, o.isDefault = n.Target.Name, false
		case !n.Is(syntax.Param) && !n.Is(syntax.Pair), o.name == "default", o.name == "":
			return
		case n.Is(syntax.Pair):
			o.isDefault = !isLocal
		}
		o.value = valueOf(n.Value)
		if o.value == "" && n.Is(syntax.Pair) && n.Value != nil && f.protectionOf(o.name, true) != "" {
			o.value, o.isComputed = text.Clip(strings.Join(strings.Fields(file.Source(n.Value)), " "), 60), true
		}
		if o.value != "" && o.name != "" {
			o.owner = pathOf(within)
			o.id = o.owner + " " + o.name
			options = append(options, o)
		}
	})
	return options
}

func isConstructor(fn *syntax.Node) bool { return fn.Name == "__init__" || fn.Name == "constructor" }

// defaulting are the calls whose last argument is what they stand for, unless something else is set.
var defaulting = text.SetOf("field getenv get int float bool number string parse_int default")

// listening says whether an address keeps other machines away from a server.
var listening = map[string]string{"127.0.0.1": "on", "localhost": "on", "0.0.0.0": "off"}

// goSeconds are Go's units of time.
var goSeconds = map[string]string{"Millisecond": "0.001", "Second": "1", "Minute": "60", "Hour": "3600"}

// valueOf returns a literal's value, or that of a default. It returns "" for anything else.
func valueOf(n *syntax.Node) string {
	switch {
	case n.Is(syntax.Number), n.Is(syntax.Bool):
		return n.Text
	case n.Is(syntax.String) && listening[n.Text] != "":
		return n.Text
	case n.Is(syntax.Null):
		return none
	case n.Is(syntax.Binary) && (n.Text == "||" || n.Text == "??"):
		return valueOf(n.Value)
	case n.Is(syntax.Member) && n.Target.LastName() == "time":
		return goSeconds[n.Name]
	case n.Is(syntax.Binary):
		left, errLeft := strconv.ParseFloat(valueOf(n.Target), 64)
		right, errRight := strconv.ParseFloat(valueOf(n.Value), 64)
		if result, isKnown := constant.Calculate(left, n.Text, right); isKnown && cmp.Or(errLeft, errRight) == nil {
			return strconv.FormatFloat(result, 'f', -1, 64)
		}
	case n.Is(syntax.Call) && defaulting[text.Snake(n.LastName())]:
		if i := slices.IndexFunc(n.Items, func(item *syntax.Node) bool { return item.Is(syntax.Pair) && item.Name == "default" }); i >= 0 {
			return valueOf(n.Items[i].Value)
		}
		for _, item := range slices.Backward(n.Items) {
			if !item.Is(syntax.Pair) {
				return valueOf(item)
			}
		}
	}
	return ""
}

func (f File) optionFact(file *scope.File, o option) *fact.Option {
	made := &fact.Option{Header: headerOf("option", o.id, o.name, o.owner, file, o.at), Value: o.value}
	made.IsDefault = o.isDefault
	if o.value == "true" || o.value == "false" {
		made.Protection = f.protectionOf(o.name, o.value == "true")
		return made
	}
	made.Protection = listening[o.value]
	if number, err := strconv.ParseFloat(o.value, 64); err == nil {
		made.Number, made.Value = &number, text.Number(number)
	}
	made.Measure = f.measureOf(o.name)
	return made
}

func (f File) measureOf(name string) string {
	if measure := source.MeasureOf(text.Snake(name)); measure != "" {
		return measure
	}
	switch {
	case name == "k":
		return "retrieval"
	case f.Library.Says("waits", name):
		return "timeout"
	case f.Library.Says("ceilings", name):
		return "other"
	}
	return ""
}

// protectionOf says whether a switch leaves a protection on or off. It returns "" if the switch is about something else.
func (f File) protectionOf(name string, isSet bool) string {
	isLifting := f.Library.HasPhrase("unprotecting", name)
	if !isLifting && !f.Library.HasPhrase("protecting", name) {
		return ""
	}
	if isSet == (isLifting || f.Library.Says("negating", name)) {
		return "off"
	}
	return "on"
}
