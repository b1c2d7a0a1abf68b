package scope

import "github.com/septet/septet/internal/code/syntax"

// This file resolves the bare names by which Java and C# refer to the members of a class.

// enterClass opens a block in which a class's members are declared, if the language has one. The function that it returns closes it.
func (r *resolver) enterClass(class *syntax.Node) (leave func()) {
	outer := r.block
	if r.file.Language == syntax.Java || r.file.Language == syntax.CSharp {
		r.block = &block{outer: outer, fn: outer.fn}
		for _, member := range class.Body {
			switch {
			case member.Is(syntax.Assign):
				r.define(r.declare(member.Target.LastName()), member, member.Value)
			case member.Is(syntax.Func), member.Is(syntax.Class):
				r.define(r.declare(member.Name), member, member)
			}
		}
	}
	return func() { r.block = outer }
}

// addReceiver rewrites a bare name as "this.name" if it is a method of the present class, or a field that
// has no value of its own. A field that has one stays a name, and is read like a constant at the top of a file.
func (r *resolver) addReceiver(n *syntax.Node) {
	class := r.block.fn.Class
	if class == nil || !n.Is(syntax.Name) || len(class.Members[n.Name]) == 0 {
		return
	}
	ref := r.lookUp(n.Name)
	if ref == 0 {
		return
	}
	member := class.Members[n.Name][0]
	definitions := r.file.symbols[ref-1].Definitions
	isMember := len(definitions) > 0 && definitions[0].By == member.By && definitions[0].In == class.In
	if !isMember || !r.file.Language.IsTyped() || member.Value != nil && !member.By.Is(syntax.Func) {
		return
	}
	n.Kind = syntax.Member
	n.Ref = 0
	n.NameStart, n.NameEnd = n.Start, n.End
	n.Target = &syntax.Node{Kind: syntax.Name, Name: "this", Ref: r.lookUp("this"), Start: n.Start, End: n.Start}
}
