// Package ir turns a function into a graph of the ways through it.
package ir

import (
	"slices"

	"github.com/septet/septet/internal/code/syntax"
)

// Graph is the blocks of one function. Each comes after those that lead to it, except round a loop.
// The first is the entry.
type Graph struct{ Blocks []*Block }

// Block is steps that run one after another.
type Block struct {
	Index int
	// Steps are expressions and simple statements. A Loop stands for taking its next item,
	// and a Catch for binding the error.
	Steps []*syntax.Node
	Next  []Edge
	// Catch is the handler that the block is in, and Within the With statements around it.
	Catch  *syntax.Node
	Within []*syntax.Node
	// Ends means that the function returns by running off the end of this block.
	Ends bool
}

// Edge leads from one block to another.
type Edge struct {
	To *Block
	// Test, if there is one, has the truth value Holds on this edge.
	Test  *syntax.Node
	Holds bool
	// Empty marks the edge that passes a loop with nothing to run over.
	Empty bool
	// Closes is the test of the branch that ends with this edge.
	Closes *syntax.Node
}

type builder struct {
	graph    Graph
	language syntax.Language
	// current is nil where control cannot reach.
	current         *Block
	breaks, repeats *Block
	handlers        []*Block
	catch           *syntax.Node
	within          []*syntax.Node
}

// Build makes the graph of a function's body.
func Build(body []*syntax.Node, language syntax.Language) Graph {
	b := &builder{language: language}
	b.start(&Block{})
	b.statements(body)
	if b.current != nil {
		b.current.Ends = true
	}
	return b.graph
}

// start makes a block the current one, which also fixes its place in the order.
func (b *builder) start(block *Block) {
	block.Index, block.Catch, block.Within = len(b.graph.Blocks), b.catch, b.within
	b.graph.Blocks = append(b.graph.Blocks, block)
	b.current = block
}

func (b *builder) link(e Edge) {
	if b.current != nil && e.To != nil {
		b.current.Next = append(b.current.Next, e)
	}
}

// jump leaves the current block for another.
func (b *builder) jump(to *Block) {
	b.link(Edge{To: to})
	b.current = nil
}

// proceed goes on in another block.
func (b *builder) proceed(to *Block) {
	b.jump(to)
	b.start(to)
}

// branch ends the current block with a test. A literal one goes one way only.
func (b *builder) branch(test *syntax.Node, then, otherwise *Block) {
	isLiteral := test == nil || test.Is(syntax.Bool)
	if !isLiteral || test == nil || test.Text == "true" {
		b.link(Edge{To: then, Test: test, Holds: true})
	}
	if !isLiteral || test != nil && test.Text == "false" {
		b.link(Edge{To: otherwise, Test: test})
	}
	b.current = nil
}

// add appends a step. Inside a try, whatever has been done before it may reach a handler.
func (b *builder) add(step *syntax.Node) {
	if len(b.handlers) > 0 && b.current != nil {
		for _, handler := range b.handlers {
			b.link(Edge{To: handler})
		}
		b.proceed(&Block{})
	}
	if b.current != nil {
		b.current.Steps = append(b.current.Steps, step)
	}
}

func (b *builder) statements(statements []*syntax.Node) {
	for _, n := range statements {
		if b.current == nil {
			return
		}
		b.statement(n)
	}
}

func (b *builder) statement(n *syntax.Node) {
	switch n.Kind {
	case syntax.If:
		b.conditional(n)
	case syntax.Loop:
		b.loop(n)
	case syntax.Switch:
		b.cases(n)
	case syntax.Try:
		b.try(n)
	case syntax.With:
		b.with(n)
	case syntax.Jump:
		if n.Text == "break" {
			b.jump(b.breaks)
		} else {
			b.jump(b.repeats)
		}
	case syntax.Func, syntax.Class, syntax.Import:
	default:
		b.add(n)
		if leaves(n) {
			b.current = nil
		}
	}
}

// leaves reports whether control never gets past a statement.
func leaves(n *syntax.Node) bool {
	if n.Is(syntax.Call) {
		return slices.Contains([]string{"exit", "Exit", "_exit", "panic", "Fatal", "Fatalf", "Fatalln", "abort"}, n.LastName())
	}
	return n.Is(syntax.Raise) || n.Is(syntax.Return) && n.Text != "yield"
}

func (b *builder) conditional(n *syntax.Node) {
	b.statements(n.Items)
	then, otherwise, after := &Block{}, &Block{}, &Block{}
	b.branch(n.Target, then, otherwise)
	b.start(then)
	b.statements(n.Body)
	b.link(Edge{To: after, Closes: n.Target})
	b.start(otherwise)
	b.statements(n.Else)
	b.proceed(after)
}

func (b *builder) loop(n *syntax.Node) {
	body, again, ended, after := &Block{}, &Block{}, &Block{}, &Block{}
	var eachRound []*syntax.Node
	if n.Text == "for" {
		b.link(Edge{To: ended, Empty: true})
		b.proceed(body)
		b.add(n)
	} else {
		for _, item := range n.Items {
			if item.Has(syntax.Declares) {
				b.add(item)
			} else {
				eachRound = append(eachRound, item)
			}
		}
		b.branch(n.Value, body, ended)
		b.start(body)
	}
	breaks, repeats := b.breaks, b.repeats
	b.breaks, b.repeats = after, again
	b.statements(n.Body)
	b.breaks, b.repeats = breaks, repeats
	b.proceed(again)
	b.statements(eachRound)
	if n.Text == "for" {
		b.link(Edge{To: body})
		b.jump(ended)
	} else {
		b.branch(n.Value, body, ended)
	}
	b.start(ended)
	b.statements(n.Else)
	b.proceed(after)
}

// cases tests each in turn. Only in JavaScript does one run on into the next.
func (b *builder) cases(n *syntax.Node) {
	after, breaks := &Block{}, b.breaks
	if b.language != syntax.Python && b.language != syntax.Rust {
		b.breaks = after
	}
	if n.Target != nil && !n.Target.Is(syntax.Name) {
		b.add(n.Target)
	}
	bodies, fallback := make([]*Block, len(n.Items)), after
	for i, c := range n.Items {
		bodies[i] = &Block{}
		if len(c.Items) == 0 || c.Items[0].Is(syntax.Name) && c.Items[0].Name == "_" {
			fallback = bodies[i]
			continue
		}
		next := &Block{}
		b.branch(testOf(n.Target, c), bodies[i], next)
		b.start(next)
	}
	b.jump(fallback)
	for i, c := range n.Items {
		if b.language != syntax.Script {
			b.jump(after)
		}
		b.proceed(bodies[i])
		b.statements(c.Body)
	}
	b.breaks = breaks
	b.proceed(after)
}

// testOf restates a case as a condition.
func testOf(subject, c *syntax.Node) *syntax.Node {
	if subject != nil {
		values := &syntax.Node{Kind: syntax.List, Items: c.Items, Start: c.Items[0].Start, End: c.Items[len(c.Items)-1].End}
		return &syntax.Node{Kind: syntax.Binary, Text: "in", Target: subject, Value: values, Start: values.Start, End: values.End}
	}
	test := c.Items[0]
	for _, other := range c.Items[1:] {
		test = &syntax.Node{Kind: syntax.Binary, Text: "||", Target: test, Value: other, Start: test.Start, End: other.End}
	}
	return test
}

func (b *builder) try(n *syntax.Node) {
	outer, catch, after := b.handlers, b.catch, &Block{}
	handlers := make([]*Block, len(n.Items))
	for i := range handlers {
		handlers[i] = &Block{}
		b.link(Edge{To: handlers[i]})
	}
	if len(handlers) > 0 {
		b.handlers = handlers
	}
	b.proceed(&Block{})
	b.statements(n.Body)
	b.handlers = outer
	b.jump(after)
	for i, handler := range n.Items {
		b.catch = handler
		b.start(handlers[i])
		b.add(handler)
		b.statements(handler.Body)
		b.jump(after)
	}
	b.catch = catch
	b.start(after)
	b.statements(n.Else)
}

func (b *builder) with(n *syntax.Node) {
	b.statements(n.Items)
	outer := b.within
	b.within = append(slices.Clip(outer), n)
	b.proceed(&Block{})
	b.statements(n.Body)
	b.within = outer
	b.proceed(&Block{})
}

// Returns reports whether the function can still return from a block, and does not always raise or end the program.
func (g Graph) Returns(from *Block) bool {
	return slices.ContainsFunc(g.Blocks, func(b *Block) bool {
		returns := b.Ends || len(b.Steps) > 0 && b.Steps[len(b.Steps)-1].Is(syntax.Return)
		return returns && g.Reaches(from, b)
	})
}

// Reaches reports whether control can get from one block to another.
func (g Graph) Reaches(from, to *Block) bool {
	seen := make([]bool, len(g.Blocks))
	for queue := []*Block{from}; len(queue) > 0; queue = queue[1:] {
		if queue[0] == to {
			return true
		}
		for _, e := range queue[0].Next {
			if !seen[e.To.Index] {
				seen[e.To.Index] = true
				queue = append(queue, e.To)
			}
		}
	}
	return false
}
