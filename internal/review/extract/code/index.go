package code

import (
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
)

// index holds what would otherwise take a walk of the file for each tool.
type index struct {
	file *scope.File
	// listOf is the literal list that each call or object is a member of.
	listOf map[*syntax.Node]*syntax.Node
	// toolKeys holds the pairs of "tools: {key: variable}", by variable. The model sees the key.
	toolKeys map[string]*syntax.Node
	// handlerOf is the function that each tool is registered with. It is nil until it is needed.
	handlerOf map[*syntax.Node]constant.Value
	// servesMCP is nil until it is needed.
	servesMCP *bool
	// registrations is nil until it is needed.
	registrations *registrations
	// handedOn holds the places at which each variable is one of several arguments, fields or results.
	handedOn map[*scope.Symbol][]use
}

type use struct {
	node, holder *syntax.Node
	in           *scope.Function
}

func (r *reader) indexOf(file *scope.File) *index {
	if x := r.indexes[file]; x != nil {
		return x
	}
	x := &index{
		file:     file,
		listOf:   map[*syntax.Node]*syntax.Node{},
		toolKeys: map[string]*syntax.Node{},
		handedOn: map[*scope.Symbol][]use{},
	}
	r.indexes[file] = x
	x.add(file.Root, file.Top)
	return x
}

func (x *index) add(n *syntax.Node, in *scope.Function) {
	if n.Is(syntax.Func) && x.file.Function(n) != nil {
		in = x.file.Function(n)
	}
	if n.Is(syntax.Pair) && n.Name == "tools" && n.Value.Is(syntax.Object) {
		x.addKeys(n.Value)
	}
	for _, item := range n.Items {
		if n.Is(syntax.List) && (item.Is(syntax.Call) || item.Is(syntax.Object)) {
			x.listOf[item] = n
		}
		if item.Is(syntax.Pair) {
			item = item.Value
		}
		if symbol := x.file.Symbol(item); symbol != nil && item.Is(syntax.Name) && len(n.Items) > 1 {
			x.handedOn[symbol] = append(x.handedOn[symbol], use{node: item, holder: n, in: in})
		}
	}
	n.Each(func(child *syntax.Node) { x.add(child, in) })
}

func (x *index) addKeys(tools *syntax.Node) {
	for _, pair := range tools.Items {
		variable := pair.Value.LastName()
		if pair.Is(syntax.Pair) && pair.Name != "" && pair.Name != variable && x.toolKeys[variable] == nil {
			x.toolKeys[variable] = pair
		}
	}
}
