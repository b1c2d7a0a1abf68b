// Package work keeps one bad input from costing more than itself: it bounds the
// work on a file (Budget), and turns a panic into an error (Contain, Group and Start).
package work

import (
	"context"
	"errors"
	"slices"
)

// A step is about one visit to one node. Ordinary files take under one for each byte.
const (
	stepsPerFile = 4_000_000
	stepsPerByte = 16
	checkEvery   = 1 << 12
	// maxDepth is far below what would overflow a stack, which no recover can catch.
	maxDepth = 2000
)

// ErrExhausted means that a file's budget ran out.
var ErrExhausted = errors.New("too intricate to analyse")

// Budget is the work that all the walkers of one file may do. It is for one goroutine.
type Budget struct {
	ctx       context.Context
	left      int
	nextCheck int
}

// NewBudget returns the budget for some bytes of input. It counts steps and
// not time, so that it runs out at the same place on every machine.
func NewBudget(ctx context.Context, size int) *Budget {
	steps := stepsPerFile + stepsPerByte*size
	return &Budget{ctx: ctx, left: steps, nextCheck: steps}
}

// Spend uses up steps. If none are left, or the context has ended, it does not
// return: the enclosing Contain does, with ErrExhausted or the context's error.
func (b *Budget) Spend(steps int) {
	b.left -= steps
	if b.left > b.nextCheck {
		return
	}
	if b.left < 0 {
		panic(stop{ErrExhausted})
	}
	if err := b.ctx.Err(); err != nil {
		panic(stop{err})
	}
	b.nextCheck = max(b.left-checkEvery, -1)
}

// Path is the chain of nodes that a recursive walk of a graph is inside.
type Path[Node comparable] struct {
	Budget *Budget
	open   []Node
}

// Enter spends a step and adds a node to the path. If the node is on it
// already, which is a cycle, it reports false and must not be followed by Leave.
func (p *Path[Node]) Enter(n Node) bool {
	p.Budget.Spend(1 + len(p.open)/16)
	if slices.Contains(p.open, n) {
		return false
	}
	if len(p.open) == maxDepth {
		panic(stop{ErrExhausted})
	}
	p.open = append(p.open, n)
	return true
}

// Leave takes the last node off the path.
func (p *Path[Node]) Leave() { p.open = p.open[:len(p.open)-1] }
