package syntax

import "slices"

const (
	maxDepth = 200 // of the lowered tree, so that readers may recurse freely
	maxGaps  = 20
	maxSlab  = 256 // nodes that are allocated at once
)

// builder makes the nodes of one file. Nodes and lists are cut from slabs, and
// lists are gathered on a stack: mark, push any number of times, collect.
type builder struct {
	source string
	gaps   []Gap
	depth  int

	nodes   []Node
	lists   []*Node
	pending []*Node
}

// slabSize keeps a small file from paying for a large slab.
func (b *builder) slabSize() int { return min(8+len(b.source)/32, maxSlab) }

func (b *builder) node(kind Kind, start, end int) *Node {
	if len(b.nodes) == 0 {
		b.nodes = make([]Node, b.slabSize())
	}
	n := &b.nodes[0]
	b.nodes = b.nodes[1:]
	n.Kind = kind
	n.Start, n.End = start, max(start, end)
	return n
}

// list copies the nodes that are not nil. Appending to the result harms no other list.
func (b *builder) list(nodes ...*Node) []*Node {
	if len(b.lists) < len(nodes) {
		b.lists = make([]*Node, max(len(nodes), b.slabSize()))
	}
	count := 0
	for _, n := range nodes {
		if n != nil {
			b.lists[count] = n
			count++
		}
	}
	if count == 0 {
		return nil
	}
	list := b.lists[:count:count]
	b.lists = b.lists[count:]
	return list
}

// mark returns the height of the stack, for collect to come back to.
func (b *builder) mark() int { return len(b.pending) }

func (b *builder) push(n *Node) {
	if n != nil {
		b.pending = append(b.pending, n)
	}
}

// collect takes what was pushed since a mark off the stack.
func (b *builder) collect(mark int) []*Node {
	list := b.list(b.pending[mark:]...)
	b.pending = b.pending[:mark]
	return list
}

// gather returns the nodes that push pushes.
func (b *builder) gather(push func()) []*Node {
	mark := b.mark()
	push()
	return b.collect(mark)
}

// gap notes a region that was not understood. Past maxGaps, the last one grows to take in the rest.
func (b *builder) gap(start, end int) {
	switch {
	case slices.ContainsFunc(b.gaps, func(known Gap) bool { return known.Start <= start && end <= known.End }):
	case len(b.gaps) < maxGaps:
		b.gaps = append(b.gaps, Gap{start, end})
	default:
		last := &b.gaps[maxGaps-1]
		last.Start, last.End = min(last.Start, start), max(last.End, end)
	}
}

// descend goes down a level, and ascend must follow. If that is too deep, it records a gap and reports false.
func (b *builder) descend(start, end int) bool {
	if b.depth >= maxDepth {
		b.gap(start, end)
		return false
	}
	b.depth++
	return true
}

func (b *builder) ascend() { b.depth-- }

// unary folds a sign into the number after it.
func (b *builder) unary(start, end int, operator string, value *Node) *Node {
	if value.Is(Number) && (operator == "-" || operator == "+") {
		if operator == "-" {
			value.Text = negated(value.Text)
		}
		value.Start = start
		return value
	}
	n := b.node(Unary, start, end)
	n.Text, n.Value = operator, value
	return n
}

// step lowers x++ or x--.
func (b *builder) step(start, end int, target *Node, up bool) *Node {
	n := b.node(Assign, start, end)
	n.Target = target
	n.Value = b.node(Number, start, end)
	n.Value.Text = "1"
	n.Text = "-="
	if up {
		n.Text = "+="
	}
	return n
}

// returned makes the statement that returns a value, as the body of a lambda does. What raises stays as it is.
func (b *builder) returned(value *Node) *Node {
	if value == nil || value.Is(Raise) {
		return value
	}
	n := b.node(Return, value.Start, value.End)
	n.Value = value
	return n
}

// pushText adds a piece of text to a Template, unless it is empty.
func (b *builder) pushText(start, end int, text string) {
	if text != "" {
		n := b.node(String, start, end)
		n.Text = text
		b.push(n)
	}
}

// setKey names a Pair after a constant key, and makes any other its Target.
func setKey(pair, key *Node) {
	if key.Is(String) || key.Is(Number) {
		pair.Name, pair.NameStart, pair.NameEnd = key.Text, key.Start, key.End
	} else {
		pair.Target = key
	}
}

// oneOf is nil for no nodes, the node itself for one, and a List for several.
func (b *builder) oneOf(nodes []*Node) *Node {
	switch len(nodes) {
	case 0:
		return nil
	case 1:
		return nodes[0]
	}
	n := b.node(List, nodes[0].Start, nodes[len(nodes)-1].End)
	n.Items = nodes
	return n
}
