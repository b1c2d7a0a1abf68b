package scope

import (
	"slices"

	"github.com/septet/septet/internal/code/syntax"
)

// block is a region in which names are declared.
type block struct {
	outer *block
	names map[string]int32
	fn    *Function
}

type resolver struct {
	file  *File
	block *block
	// waiting are the bodies of functions. They are resolved once all around them is declared,
	// since a function may use a name that is declared below it.
	waiting []func()
}

func resolve(f *File) {
	top := &block{names: map[string]int32{}, fn: f.Top}
	r := &resolver{file: f, block: top}
	r.body(f.Root.Body)
	for i := 0; i < len(r.waiting); i++ {
		r.waiting[i]()
	}
	for name, ref := range top.names {
		f.globals[name] = f.symbols[ref-1]
	}
	slices.SortStableFunc(f.Functions, func(a, b *Function) int { return a.Node.Start - b.Node.Start })
}

func (r *resolver) isPython() bool { return r.file.Language == syntax.Python }

func (r *resolver) lookUp(name string) int32 {
	for b := r.block; b != nil; b = b.outer {
		if ref := b.names[name]; ref != 0 {
			return ref
		}
	}
	return 0
}

// declare returns the symbol that the current block has under a name, making it if need be.
func (r *resolver) declare(name string) int32 {
	if r.block.names == nil {
		r.block.names = map[string]int32{}
	}
	if r.block.names[name] == 0 {
		r.file.symbols = append(r.file.symbols, &Symbol{Name: name, Owner: r.block.fn})
		r.block.names[name] = int32(len(r.file.symbols))
	}
	return r.block.names[name]
}

func (r *resolver) define(ref int32, by, value *syntax.Node) {
	if ref != 0 {
		symbol := r.file.symbols[ref-1]
		symbol.Definitions = append(symbol.Definitions, Definition{By: by, Value: value, In: r.block.fn})
	}
}

// nested runs visit in a block of its own. In Python only functions and comprehensions have one.
func (r *resolver) nested(visit func()) {
	if !r.isPython() {
		r.block = &block{outer: r.block, fn: r.block.fn}
		defer func() { r.block = r.block.outer }()
	}
	visit()
}

// body resolves the statements of a function or a file.
func (r *resolver) body(statements []*syntax.Node) {
	if r.isPython() {
		r.hoistPython(statements)
	}
	r.statements(statements)
}

func (r *resolver) statements(statements []*syntax.Node) {
	for _, n := range statements {
		isTopOfGo := r.file.Language == syntax.Go && r.block.outer == nil
		switch {
		case n.Is(syntax.Func) && n.Text == "" && n.Name != "", n.Is(syntax.Class):
			r.declare(n.Name)
		case isTopOfGo && n.Is(syntax.Assign) && n.Target.Is(syntax.Name):
			r.declare(n.Target.Name)
		}
	}
	for _, n := range statements {
		r.statement(n)
	}
}

// hoistPython declares every name that is bound anywhere in a body, as Python does.
func (r *resolver) hoistPython(statements []*syntax.Node) {
	outside := map[string]bool{}
	declare := func(name string) {
		if name != "" && !outside[name] {
			r.declare(name)
		}
	}
	for _, n := range statements {
		switch {
		case n.Is(syntax.Other) && n.Text == "global":
			for _, name := range n.Items {
				outside[name.Name] = true
				r.shareWithTop(name.Name)
			}
		case n.Is(syntax.Func), n.Is(syntax.Class), n.Is(syntax.Import), n.Is(syntax.Catch):
			declare(n.Name)
		case n.Is(syntax.Assign), n.Is(syntax.Loop):
			eachBound(n.Target, func(name *syntax.Node) { declare(name.Name) })
		}
	}
}

// shareWithTop makes a name refer to the variable outside the function, which need not exist yet.
func (r *resolver) shareWithTop(name string) {
	inner := r.block
	ref := r.lookUp(name)
	if ref == 0 {
		for r.block.outer != nil {
			r.block = r.block.outer
		}
		ref = r.declare(name)
		r.block = inner
	}
	inner.names[name] = ref
}

func eachBound(pattern *syntax.Node, visit func(*syntax.Node)) {
	switch {
	case pattern.Is(syntax.Name):
		visit(pattern)
	case pattern.Is(syntax.Pair), pattern.Is(syntax.Spread):
		eachBound(pattern.Value, visit)
	case pattern.Is(syntax.List), pattern.Is(syntax.Object):
		for _, item := range pattern.Items {
			eachBound(item, visit)
		}
	}
}

func (r *resolver) statement(n *syntax.Node) {
	switch {
	case n.Is(syntax.Func) && n.Text != "":
		r.define(r.declare(n.Text+"."+n.Name), n, n)
	case n.Is(syntax.Func) && n.Name != "", n.Is(syntax.Class):
		r.define(r.declare(n.Name), n, n)
	}
	r.visit(n, "")
}

// visit resolves a node. holder is the variable or key that it is given to, which names a lambda.
func (r *resolver) visit(n *syntax.Node, holder string) {
	if n == nil {
		return
	}
	switch n.Kind {
	case syntax.Name:
		n.Ref = r.lookUp(n.Name)
		r.addReceiver(n)
	case syntax.Import:
		r.file.Imports = append(r.file.Imports, n)
		if n.Name != "" {
			r.define(r.declare(n.Name), n, n)
		}
	case syntax.Func:
		r.function(n, holder, nil)
	case syntax.Class:
		r.class(n)
	case syntax.Assign:
		r.assign(n)
	case syntax.Pair:
		r.visit(n.Target, "")
		r.visit(n.Value, n.Name)
	case syntax.Loop:
		r.loop(n)
	case syntax.If, syntax.Try, syntax.With, syntax.Switch, syntax.Case, syntax.Catch:
		r.nested(func() { r.compound(n) })
	default:
		n.Each(func(child *syntax.Node) { r.visit(child, "") })
	}
}

func (r *resolver) compound(n *syntax.Node) {
	if n.Is(syntax.Catch) && n.Name != "" {
		n.Ref = r.declare(n.Name)
		r.define(n.Ref, n, n)
	}
	if n.Is(syntax.Switch) {
		r.visit(n.Target, "")
	}
	for _, item := range n.Items {
		r.visit(item, "")
	}
	if !n.Is(syntax.Switch) {
		r.visit(n.Target, "")
	}
	r.visit(n.Type, "")
	r.nested(func() { r.body(n.Body) })
	r.nested(func() { r.body(n.Else) })
}

func (r *resolver) loop(n *syntax.Node) {
	r.nested(func() {
		if n.Text == "for" {
			r.visit(n.Value, "")
			r.bind(n, n.Target, nil, true)
		}
		for _, item := range n.Items {
			r.visit(item, "")
		}
		if n.Text != "for" {
			r.visit(n.Value, "")
		}
		r.nested(func() { r.body(n.Body) })
		r.body(n.Else)
	})
}

func (r *resolver) assign(n *syntax.Node) {
	declares := n.Has(syntax.Declares) || r.isPython()
	if declares && n.Value.Is(syntax.Func) && n.Target.Is(syntax.Name) {
		r.declare(n.Target.Name) // it may call itself
	}
	r.visit(n.Value, n.Target.LastName())
	r.visit(n.Type, "")
	if !declares {
		r.addReceiver(n.Target)
	}
	r.bind(n, n.Target, n.Value, declares)
	fn := r.block.fn
	if n.Target.Is(syntax.Member) && fn.Class != nil && r.isReceiver(n.Target.Target) {
		fn.Class.Members[n.Target.Name] = append(fn.Class.Members[n.Target.Name], Definition{By: n, Value: n.Value, In: fn})
	}
}

func (r *resolver) isReceiver(n *syntax.Node) bool {
	symbol := r.file.Symbol(n)
	return symbol != nil && symbol.Owner.Self == symbol
}

// bind gives the names of a pattern their parts of a value.
func (r *resolver) bind(by, pattern, from *syntax.Node, declares bool) {
	switch {
	case pattern == nil:
	case pattern.Is(syntax.Name):
		if declares {
			pattern.Ref = r.declare(pattern.Name)
		} else {
			pattern.Ref = r.lookUp(pattern.Name)
		}
		r.define(pattern.Ref, by, from)
	case pattern.Is(syntax.List):
		for i, item := range pattern.Items {
			r.bind(by, item, itemOf(from, i), declares)
		}
	case pattern.Is(syntax.Object):
		for _, pair := range pattern.Items {
			var member *syntax.Node
			if from != nil && pair.Name != "" {
				member = &syntax.Node{Kind: syntax.Member, Target: from, Name: pair.Name, Start: pair.Start, End: pair.End}
			}
			r.bind(by, pair.Value, member, declares)
		}
	case pattern.Is(syntax.Spread):
		r.bind(by, pattern.Value, nil, declares)
	default:
		r.visit(pattern, "")
	}
}

// itemOf takes the first of several results for the value, as in Go's "value, err :=".
func itemOf(from *syntax.Node, i int) *syntax.Node {
	switch {
	case from.Is(syntax.List) && i < len(from.Items):
		return from.Items[i]
	case i == 0:
		return from
	}
	return nil
}
