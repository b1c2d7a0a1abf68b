package logic

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
)

// Limits on a rule. With maxValueSize they bound its running time.
const (
	maxNodes     = 1000
	maxLoopDepth = 2
	maxRepeats   = 1000 // of a loop's body, over lists written in the rule
)

// arity is how many arguments an operator takes.
type arity struct{ least, most int }

// many stands for any number of arguments.
const many = maxNodes

var arities = map[string]arity{}

func init() {
	for takes, operators := range map[arity]string{
		{0, 2}:    "var",
		{0, many}: "if missing cat merge",
		{1, 1}:    "! !!",
		{1, 2}:    "-",
		{1, many}: "and or + * max min",
		{2, 2}:    "== === != !== > >= / % in missing_some matches glob map filter all some none",
		{2, 3}:    "< <= substr",
		{3, 3}:    "?: reduce",
	} {
		for name := range strings.FieldsSeq(operators) {
			arities[name] = takes
		}
	}
}

func (a arity) String() string {
	switch a.most {
	case a.least:
		return fmt.Sprint(a.least)
	case many:
		return fmt.Sprintf("at least %d", a.least)
	}
	return fmt.Sprintf("%d to %d", a.least, a.most)
}

var (
	// numeric operators take only numbers.
	numeric = text.SetOf("> >= < <= + * - / % max min")
	// loops run their second argument for each item of the first.
	loops = text.SetOf("map reduce filter all some none")
	// growing operators can give a result that is larger than any argument.
	growing = text.SetOf("cat merge map reduce")
)

func refusal(hint, format string, args ...any) error {
	return problem.New(fmt.Sprintf(format, args...), hint)
}

// scope says what "var" refers to at some point of a rule.
type scope struct {
	depth   int    // enclosing loops
	list    string // the variable that the innermost loop runs over, if it is one
	reduce  bool   // the innermost loop is a reduce, whose item is "current"
	repeats int    // how often the lists written in enclosing loops run it
}

type compiler struct {
	rule  *Rule
	nodes int
}

// expression checks a part of a rule and returns it with guards put in.
func (c *compiler) expression(value any, in scope) (any, error) {
	c.nodes++
	if c.nodes > maxNodes {
		return nil, refusal("split it into cases", "the rule has more than %d parts", maxNodes)
	}
	switch v := value.(type) {
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			var err error
			if out[i], err = c.expression(item, in); err != nil {
				return nil, err
			}
		}
		return out, nil
	case map[string]any:
		if len(v) > 1 {
			names := strings.Join(slices.Sorted(maps.Keys(v)), ", ")
			return nil, refusal(`join them with "and" or "or"`, "one object holds several operators: %s", names)
		}
		for name, arguments := range v {
			return c.operation(name, arguments, in)
		}
	}
	return value, nil
}

// operation checks one use of an operator and returns it with guards put in.
func (c *compiler) operation(name string, raw any, in scope) (any, error) {
	arguments, isList := raw.([]any)
	if !isList {
		arguments = []any{raw}
	}
	if err := checkArguments(name, arguments); err != nil {
		return nil, err
	}
	if loops[name] && in.depth == maxLoopDepth {
		return nil, refusal(`use "each" for the outer one`, "loops are nested more than %d deep", maxLoopDepth)
	}
	c.noteRead(name, arguments, in)
	guarded := make([]any, len(arguments))
	for i, argument := range arguments {
		inner := in
		if loops[name] && i == 1 {
			inner = in.enterLoop(name, arguments[0])
		}
		if inner.repeats > maxRepeats {
			return nil, refusal(`test membership with "in"`, "the loops run more than %d times", maxRepeats)
		}
		checked, err := c.expression(argument, inner)
		if err != nil {
			return nil, err
		}
		_, isComputed := argument.(map[string]any)
		switch {
		case numeric[name] && isComputed:
			checked = guard(numberGuard, checked)
		case name == "reduce" && i == 1:
			checked = guard(sizeGuard, checked)
		}
		guarded[i] = checked
	}
	call := map[string]any{name: guarded}
	if !isList && !numeric[name] {
		call[name] = guarded[0]
	}
	if growing[name] {
		return guard(sizeGuard, call), nil
	}
	return call, nil
}

func guard(name string, value any) any { return map[string]any{name: []any{value}} }

func checkArguments(operator string, arguments []any) error {
	takes, known := arities[operator]
	switch {
	case !known:
		return refusal(text.Suggest(operator, slices.Collect(maps.Keys(arities))), "unknown operator %q", operator)
	case len(arguments) < takes.least || len(arguments) > takes.most:
		return refusal("give it "+takes.String(), "%q has %s", operator, text.Count(len(arguments), "argument"))
	case len(arguments) == 2:
		return CheckPattern(operator, arguments[1])
	}
	return nil
}

// enterLoop returns the scope of the body of a loop over list.
func (s scope) enterLoop(operator string, list any) scope {
	written, _ := list.([]any)
	return scope{
		depth:   s.depth + 1,
		list:    s.qualify(variable(list)),
		reduce:  operator == "reduce",
		repeats: max(s.repeats, 1) * max(len(written), 1),
	}
}

// noteRead records the variable that an operation reads, if it reads one.
func (c *compiler) noteRead(name string, arguments []any, in scope) {
	if name == "missing" || name == "missing_some" {
		c.rule.Computed = true
	}
	if name != "var" {
		return
	}
	path := variable(map[string]any{name: arguments})
	switch {
	case in.depth > 0 && path == "":
		// The item itself, which its list's type already describes.
	case in.depth > 0:
		if full := in.qualify(path); full != "" {
			c.rule.ItemReads = append(c.rule.ItemReads, full)
		}
	case path == "":
		c.rule.Computed = true
	case !slices.Contains(c.rule.Reads, path):
		c.rule.Reads = append(c.rule.Reads, path)
	}
}

// qualify turns a path read inside loops into one from the top of the data, or "".
func (s scope) qualify(path string) string {
	if s.reduce {
		field, ok := strings.CutPrefix(path, "current.")
		if !ok {
			return ""
		}
		path = field
	}
	switch {
	case s.depth == 0 || path == "":
		return path
	case s.list == "":
		return ""
	}
	return s.list + ".*." + path
}

// variable returns the path of a plain {"var": path}, or "".
func variable(value any) string {
	call, _ := value.(map[string]any)
	argument := call["var"]
	if list, ok := argument.([]any); ok && len(list) > 0 {
		argument = list[0]
	}
	path, _ := argument.(string)
	return path
}
