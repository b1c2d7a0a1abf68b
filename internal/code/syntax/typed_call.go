package syntax

import (
	"slices"

	"github.com/septet/septet/internal/base/text"
)

// This file lowers calls in Java, C# and Rust. Some of them spell what other languages have syntax for.

var (
	equalityMethods = text.SetOf("equals equalsIgnoreCase Equals eq_ignore_ascii_case")
	// equalityOwners have a static method that compares its first two arguments.
	equalityOwners = text.SetOf("Objects string String")
	builderStarts  = text.SetOf("builder newBuilder Builder")
)

// call makes a Call, or the comparison or construction that it stands for.
func (t *typed) call(r ref, callee *Node, arguments []*Node) *Node {
	n := t.at(Call, r)
	n.Target = callee
	n.Items = arguments
	switch {
	case !callee.Is(Member):
	case equalityMethods[callee.Name] && len(arguments) > 0:
		return t.equality(r, callee.Target, arguments)
	case callee.Name == "build" && len(arguments) == 0:
		return t.built(n)
	}
	return n
}

// equality puts a constant on the right, where readers look for it.
func (t *typed) equality(r ref, receiver *Node, arguments []*Node) *Node {
	left, right := receiver, arguments[0]
	if equalityOwners[receiver.LastName()] && len(arguments) > 1 {
		left, right = arguments[0], arguments[1]
	}
	if left.Is(String) {
		left, right = right, left
	}
	return t.operation(Binary, r, left, "==", right)
}

// built turns T.builder(a).b(c).build() into T(a, b=c). Any other call of build stays as it is.
func (t *typed) built(build *Node) *Node {
	var steps []*Node
	step := build.Target.Target
	for step.Is(Call) && step.Target.Is(Member) && !builderStarts[step.Target.Name] {
		steps = append(steps, step)
		step = step.Target.Target
	}
	if !step.Is(Call) || !step.Target.Is(Member) {
		return build
	}
	build.Text = "new"
	build.Target = step.Target.Target
	build.Items = step.Items
	for _, setter := range slices.Backward(steps) {
		method := setter.Target
		pair := t.node(Pair, method.NameStart, setter.End)
		pair.Name, pair.NameStart, pair.NameEnd = method.Name, method.NameStart, method.NameEnd
		pair.Value = t.oneOf(setter.Items)
		build.Items = append(build.Items, pair)
	}
	return build
}

// keyed makes a Pair of a key and a value that stand side by side.
func (t *typed) keyed(key, value *Node) *Node {
	n := t.node(Pair, key.Start, value.End)
	n.Value = value
	setKey(n, key)
	return n
}
