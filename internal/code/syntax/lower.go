package syntax

// This file holds the steps that every lowering of a tree-sitter grammar takes.

// language is the lowering of one grammar.
type language interface {
	// expression returns the one node for r, or nil for none.
	expression(r ref) *Node
	// statement pushes the nodes that r gives, which may be none or several.
	statement(r ref)
}

// lower returns the one node for r, or nil for none. What lies too deep is cut off.
func (c *concrete) lower(r ref) *Node {
	if r == absent {
		return nil
	}
	if !c.descend(c.start(r), c.end(r)) {
		return c.at(Other, r)
	}
	n := c.language.expression(r)
	c.ascend()
	return n
}

// body returns the statements that r gives.
func (c *concrete) body(r ref) []*Node {
	if r == absent {
		return nil
	}
	return c.gather(func() { c.language.statement(r) })
}

// statements pushes those of each child of r.
func (c *concrete) statements(r ref) {
	for child := range c.children(r) {
		c.language.statement(child)
	}
}

// other keeps the statements within something that has no kind of its own.
func (c *concrete) other(r ref) *Node {
	n := c.at(Other, r)
	n.Items = c.gather(func() { c.statements(r) })
	return n
}

// repeated returns a function that lowers r for each place that needs it. Only a small
// node is lowered more than once, since repeats within repeats could take exponential time.
func (c *concrete) repeated(r ref) func() *Node {
	const maxRows = 12
	isFirst := true
	return func() *Node {
		if !isFirst && c.rows[r].after-r > maxRows {
			return c.at(Other, r)
		}
		isFirst = false
		return c.lower(r)
	}
}

func (c *concrete) infix(kind Kind, r ref, operator string) *Node {
	return c.operation(kind, r, c.lower(c.field(r, "left")), operator, c.lower(c.field(r, "right")))
}

// branch lowers an if statement or a conditional expression.
func (c *concrete) branch(r ref) *Node {
	n := c.at(If, r)
	n.Target = c.lower(c.field(r, "condition"))
	then, otherwise := c.field(r, "consequence"), c.field(r, "alternative")
	if c.kind(r) == "if_statement" {
		n.Body, n.Else = c.body(then), c.body(otherwise)
	} else {
		n.Body, n.Else = c.list(c.lower(then)), c.list(c.lower(otherwise))
	}
	return n
}

func (c *concrete) loop(r ref, target *Node, keyword string, value *Node) *Node {
	n := c.operation(Loop, r, target, keyword, value)
	n.Body = c.body(c.field(r, "body"))
	n.Else = c.body(c.field(r, "alternative"))
	return n
}

// assertion is an If that raises unless the test holds.
func (c *concrete) assertion(r ref, test, message *Node) *Node {
	n := c.at(If, r)
	n.Target = c.unary(n.Start, n.End, "!", test)
	n.Body = c.list(c.holding(Raise, r, message))
	return n
}

func (c *concrete) pair(r, key ref, value *Node) *Node {
	n := c.named(Pair, r, key)
	n.Value = value
	return n
}

// identifier makes a Name that is not written at r, but stands for what is.
func (c *concrete) identifier(r ref, name string) *Node {
	n := c.at(Name, r)
	n.Name = name
	return n
}

// declaration makes an Assign of a new variable.
func (c *concrete) declaration(r ref, target, value *Node) *Node {
	return flagged(c.operation(Assign, r, target, "=", value), Declares)
}

func (c *concrete) arrayType(r, element ref) *Node {
	n := c.at(List, r)
	n.Type = c.lower(element)
	return n
}

// at makes a node with the span of r.
func (c *concrete) at(kind Kind, r ref) *Node { return c.node(kind, c.start(r), c.end(r)) }

func (c *concrete) withText(kind Kind, r ref, text string) *Node {
	n := c.at(kind, r)
	n.Text = text
	return n
}

func (c *concrete) name(r ref) *Node { return c.identifier(r, c.text(r)) }

// named makes a node with the span of r, called by the text of name.
func (c *concrete) named(kind Kind, r, name ref) *Node {
	n := c.at(kind, r)
	n.Name, n.NameStart, n.NameEnd = c.text(name), c.start(name), c.end(name)
	return n
}

func (c *concrete) member(r ref, target *Node, name ref) *Node {
	n := c.named(Member, r, name)
	n.Target = target
	return n
}

// operation makes a node that has no more than an operator and operands.
func (c *concrete) operation(kind Kind, r ref, target *Node, operator string, value *Node) *Node {
	n := c.withText(kind, r, operator)
	n.Target, n.Value = target, value
	return n
}

// holding makes a node that has only a Value.
func (c *concrete) holding(kind Kind, r ref, value *Node) *Node {
	return c.operation(kind, r, nil, "", value)
}

func (c *concrete) imported(r ref, local, module, taken string) *Node {
	n := c.withText(Import, r, module)
	n.Name, n.Doc = local, taken
	return n
}

// each lowers the children of r into a list.
func (c *concrete) each(r ref, lower func(ref) *Node) []*Node {
	mark := c.mark()
	for child := range c.children(r) {
		c.push(lower(child))
	}
	return c.collect(mark)
}

// eachOfKind is each for the children of one kind.
func (c *concrete) eachOfKind(r ref, kind string, lower func(ref) *Node) []*Node {
	return c.each(r, func(child ref) *Node {
		if c.kind(child) != kind {
			return nil
		}
		return lower(child)
	})
}

// container makes a node whose Items are the children of r.
func (c *concrete) container(kind Kind, r ref, lower func(ref) *Node) *Node {
	n := c.at(kind, r)
	n.Items = c.each(r, lower)
	return n
}

// entries makes an Object, keeping the Pairs and Spreads from within any error in it.
func (c *concrete) entries(r ref, lower func(ref) *Node) *Node {
	n := c.at(Object, r)
	mark := c.mark()
	for child := range c.children(r) {
		lower(child).Walk(func(entry *Node) bool {
			if entry.Kind == Pair || entry.Kind == Spread {
				c.push(entry)
			}
			return entry.Kind == Other
		})
	}
	n.Items = c.collect(mark)
	return n
}
