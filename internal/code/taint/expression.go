package taint

import (
	"strconv"
	"strings"

	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/syntax"
)

// eval works out an expression, and notes what happens in it.
func (r *run) eval(n *syntax.Node) *Value {
	if n == nil {
		return unknown
	}
	r.spend(1)
	switch n.Kind {
	case syntax.String:
		start := n.Text[:min(len(n.Text), maxText)]
		return &Value{text: start, plain: true, whenTrue: neverIf(start == ""), whenFalse: neverIf(start != "")}
	case syntax.Number:
		return plain
	case syntax.Bool, syntax.Null:
		if n.Text == "true" {
			return truthy
		}
		return falsy
	case syntax.Name, syntax.Member:
		return r.watched(n, r.named(n))
	case syntax.Index:
		return r.watched(n, r.index(n))
	case syntax.Call:
		return r.call(n)
	case syntax.Template:
		return r.template(n)
	case syntax.Binary:
		return r.binary(n)
	case syntax.List:
		return r.list(n.Items, nil)
	case syntax.Object:
		return r.object(n)
	default:
		return r.compound(n)
	}
}

func neverIf(isImpossible bool) *checks {
	if isImpossible {
		return never
	}
	return nil
}

func (r *run) compound(n *syntax.Node) *Value {
	switch n.Kind {
	case syntax.Unary:
		v := r.condition(n.Value)
		if n.Text == "!" {
			return &Value{plain: true, whenTrue: v.whenFalse, whenFalse: v.whenTrue}
		}
		return plain
	case syntax.Assign:
		return r.assignment(n)
	case syntax.If:
		return r.conditional(n)
	case syntax.Loop:
		return r.comprehension(n)
	case syntax.Pair, syntax.Spread:
		return r.eval(n.Value)
	case syntax.Return:
		r.returns(n)
	case syntax.Other:
		r.other(n)
	default:
	}
	return unknown
}

func (r *run) other(n *syntax.Node) {
	for _, item := range n.Items {
		if n.Text == "del" {
			r.assign(item, plain)
		} else {
			r.eval(item)
		}
	}
}

func (r *run) assignment(n *syntax.Node) *Value {
	var v *Value
	switch {
	case n.Value == nil:
		v = falsy
	case n.Text == "+=" || n.Text == "/=":
		v = r.binary(&syntax.Node{Kind: syntax.Binary, Text: n.Text[:1], Target: n.Target, Value: n.Value, Start: n.Start, End: n.End})
	case n.Text != "=":
		v = r.join(r.eval(n.Target), r.eval(n.Value))
	case n.Target.Is(syntax.List) && n.Value.Is(syntax.Index) && r.Function.File.Language == syntax.Go:
		// "value, ok := table[key]" tests the key.
		v = &Value{}
		v.set("0", r.eval(n.Value))
		v.set("1", &Value{plain: true, whenTrue: r.listed(n.Value, r.eval(n.Value.Value), nil)})
	default:
		v = r.eval(n.Value)
	}
	r.assign(n.Target, v)
	return v
}

func (r *run) index(n *syntax.Node) *Value {
	if n.Text == ":" {
		return r.sliced(n, r.eval(n.Target), !strings.HasSuffix(r.Function.File.Source(n), ":]"), n.Value)
	}
	return r.keyed(n, r.eval(n.Target), n.Value)
}

// keyed returns what a container holds under a key. What is found under a key does not come from the key.
func (r *run) keyed(at *syntax.Node, container *Value, key *syntax.Node) *Value {
	if key.Is(syntax.Number) {
		if item := container.fields[key.Text]; item != nil {
			return item
		}
		return r.element(container).mapped(func(t Taint) (Taint, bool) {
			if t.Marks.Has(library.Split) {
				t.Marks = t.Marks&^library.Split | library.Part
			}
			return t, !t.Origin.Class.isWhole()
		})
	}
	given := r.eval(key)
	if name := r.textOf(key, given); name != "" && !strings.Contains(name, gap) {
		return r.selected(at, container, name)
	}
	isParameter := len(given.taints) == 1 && given.taints[0].Origin.Symbol != nil && given.taints[0].Origin.Path[0] == ""
	if isParameter && len(container.fields) == 0 {
		return r.field(container, keyMark+given.taints[0].Origin.Symbol.Name)
	}
	if len(container.fields) == 0 && r.picksOneHeader(at, key) {
		return r.field(container, keyMark)
	}
	return r.element(container).mapped(func(t Taint) (Taint, bool) { return t, !t.Origin.Class.isWhole() })
}

// picksOneHeader reports whether headers are read under a key that was worked out once, and that no loop runs through.
func (r *run) picksOneHeader(at, key *syntax.Node) bool {
	if !at.Is(syntax.Index) || !key.Is(syntax.Name) || r.classify(at.Target.LastName()) != Headers {
		return false
	}
	symbol := r.Function.File.Symbol(key)
	return symbol != nil && len(symbol.Definitions) == 1 && symbol.Definitions[0].By.Is(syntax.Assign) && symbol.Definitions[0].Value != nil
}

// keyMark opens a field that is named by a parameter, and so is only known to a caller.
const keyMark = "\x01"

// sliced is a part of a string or a list. It shows too little of a secret, and with an end it is bounded.
func (r *run) sliced(n *syntax.Node, whole *Value, hasEnd bool, bounds *syntax.Node) *Value {
	r.eval(bounds)
	marks := library.Secret
	if hasEnd {
		marks |= library.Size
	}
	v := *whole.flat().marked(marks, r.step(Cleaned, n, "a slice", marks))
	v.plain = true
	return &v
}

// maxListed is the most items of a list that are told apart, as for several results.
const maxListed = 4

// list evaluates items that may be a command's words. before is the list that they are added to, if any.
func (r *run) list(items []*syntax.Node, before *Value) *Value {
	values := make([]*Value, len(items))
	for i, item := range items {
		values[i] = r.condition(item)
	}
	return r.listOf(items, values, before)
}

func (r *run) listOf(items []*syntax.Node, values []*Value, before *Value) *Value {
	words := commandLine{run: r}
	if before != nil {
		words.program, words.count, words.optionsEnded = before.text, 1, before.optionsEnded
		words.previous = before.lastWord
	}
	v := &Value{plain: true, whenTrue: neverIf(len(items) == 0), whenFalse: neverIf(len(items) > 0)}
	for i, item := range items {
		word := words.next(item, values[i])
		v.plain = v.plain && word.plain
		if len(items) <= maxListed && before == nil && !item.Is(syntax.Spread) {
			v.set(strconv.Itoa(i), word)
		} else {
			v.taints = merged(v.taints, word.Taints())
		}
	}
	v.text, v.optionsEnded = words.program, words.optionsEnded
	v.lastWord = words.previous
	return v
}

func (r *run) appended(list, added *Value) *Value {
	v := *list
	v.taints = merged(list.taints, added.Taints())
	v.plain, v.optionsEnded = list.plain && added.plain, list.optionsEnded || added.optionsEnded
	v.whenTrue, v.whenFalse = nil, nil
	v.lastWord = added.lastWord
	return &v
}

func (r *run) object(n *syntax.Node) *Value {
	if n.Type != nil {
		r.noteUse(n, r.target(n))
	}
	v := &Value{whenFalse: neverIf(len(n.Items) > 0 || r.Function.File.Language != syntax.Python)}
	for _, item := range n.Items {
		if item.Value.Is(syntax.Func) {
			r.callback(n, item.Value, nil)
			continue
		}
		field := r.condition(item.Value)
		if item.Name != "" {
			v.set(item.Name, r.underKey(item.Name, item, field))
			continue
		}
		v.taints = merged(v.taints, field.taints)
		for _, name := range field.fieldNames() {
			v.set(name, field.fields[name])
		}
	}
	return v
}

func (r *run) conditional(n *syntax.Node) *Value {
	test, before := r.condition(n.Target), r.state
	var v *Value
	for _, branch := range []struct {
		nodes []*syntax.Node
		holds bool
	}{{n.Body, true}, {n.Else, false}} {
		r.state = before.copy()
		r.assume(n.Target, test, branch.holds)
		for _, node := range branch.nodes {
			v = r.join(v, r.condition(node).under(r.checks))
		}
	}
	r.state = before
	if v == nil {
		return unknown
	}
	return v
}

// comprehension also keeps what its element says, for any() and all(). One that picks or replaces items is taken to leave secrets out.
func (r *run) comprehension(n *syntax.Node) *Value {
	before := r.checks
	r.nextItem(n)
	for _, filter := range n.Items {
		r.assume(filter, r.condition(filter), true)
	}
	v := unknown
	for _, element := range n.Body {
		item := r.condition(element).under(r.checks)
		v = &Value{taints: item.Taints(), whenTrue: item.whenTrue, whenFalse: item.whenFalse}
		if element.Is(syntax.Pair) && (len(n.Items) > 0 || element.Value.Is(syntax.If)) {
			v = v.marked(library.Secret, Step{})
		}
	}
	r.checks = before
	if v.whenTrue == never || v.whenFalse == never {
		return valueOf(v.taints)
	}
	return v
}

func (r *run) binary(n *syntax.Node) *Value {
	switch n.Text {
	case "+":
		return r.sum(n)
	case "%":
		if layout := r.eval(n.Target); r.textOf(n.Target, layout) != "" {
			return r.formatted(n, r.textOf(n.Target, layout), r.spread(n.Value), nil)
		}
		r.eval(n.Value)
		return plain
	case "/":
		parts := []*syntax.Node{n.Target, n.Value}
		return r.joinedPath(n, parts, []*Value{r.eval(n.Target), r.eval(n.Value)}, library.Resets)
	case "&&", "||", "??":
		return r.logical(n)
	case "|":
		return r.join(r.eval(n.Target), r.eval(n.Value))
	}
	return r.comparison(n)
}

// spread returns the items of a tuple, or else the one value.
func (r *run) spread(n *syntax.Node) (values []*Value) {
	if !n.Is(syntax.List) {
		return []*Value{r.eval(n)}
	}
	for _, item := range n.Items {
		values = append(values, r.eval(item))
	}
	return values
}

func (r *run) sum(n *syntax.Node) *Value {
	left := r.eval(n.Target)
	if n.Value.Is(syntax.List) {
		return r.appended(left, r.list(n.Value.Items, left))
	}
	right := r.eval(n.Value)
	if left.fields["0"] != nil || n.Target.Is(syntax.List) {
		return r.appended(left, r.listOf([]*syntax.Node{n.Value}, []*Value{right}, left))
	}
	return r.composed(n, []piece{r.piece(n.Target, left), r.piece(n.Value, right)})
}

func (r *run) template(n *syntax.Node) *Value {
	pieces := make([]piece, len(n.Items))
	for i, item := range n.Items {
		v := r.eval(item)
		if i > 0 && strings.HasSuffix(pieces[i-1].text, "Bearer ") {
			v = r.source(item, Credential, v)
		}
		pieces[i] = r.piece(item, v)
	}
	if n.Target != nil && n.Target.LastName() != "dedent" && n.Target.LastName() != "raw" {
		return unknown // a tag binds its values as parameters
	}
	return r.composed(n, pieces)
}
