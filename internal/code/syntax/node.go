// Package syntax parses Python, TypeScript, JavaScript, Go, Java, C# and Rust into one small
// tree, so that whoever reads it need not know the language. It runs nothing.
//
// Start with Parse and with the kinds of Node. Each language has a lowering, in the files named after it,
// from its parser's tree to this one. Those of Java, C# and Rust share the files named "typed".
package syntax

// Kind says what a node is, and so which of its fields are used.
type Kind uint8

// The kinds of node. Whatever only wraps a value is dropped: await, parentheses,
// casts, "new", "export", "!" after a value, Go's & and *, and type arguments
// in TypeScript and Go. So are Rust's ?, Some, Ok and conversions such as clone and unwrap.
// An expression that stands as a statement is itself. A block or a switch that stands
// as a value is a Call of a Func that holds it.
const (
	// Other is anything else. Items are the nodes inside it. Text is "global" for
	// Python's global and nonlocal, "del" for its del, and "regex" for a literal one.
	Other Kind = iota
	// Module is a file. Body is its statements.
	Module
	// Import binds one name: Name is the local one, Text the module as written,
	// and Doc what is taken from it ("" for the whole module, "default", "*").
	// "import a.b" binds a with Text "a", and has the String "a.b" as Value. Go's Name is the alias
	// or the path's last part that is no version. require() and "export … from" give imports too.
	// A file takes "*" from its own Java package or C# namespace. Rust's modules are spelled with dots.
	Import
	// Func is a function, method or lambda: Name ("" if it has none), Items
	// (Params), Type (what it returns), Decorators, Doc and Body. The body of a
	// lambda is one Return. A Go or Rust method has its type's name in Text and
	// the receiver as Target, a Param. A named one in an object is a Pair's Value.
	// A constructor in Java or C# is named "constructor". Annotations and attributes are Decorators, each a Call.
	Func
	// Param has Name, Type and Value (its default). Text is "*" or "**" for one
	// that gathers the rest. A destructured one has no Name, and a pattern as Target.
	Param
	// Class is a class, struct, record, trait or enum: Name, Items (bases),
	// Decorators, Doc and Body. Its fields are Assigns, a Go field with its tag in Doc.
	// Text is "enum" for one in Java, C# or Rust.
	Class
	// Assign has Target, Type and Value, either of which may be nil, and its
	// operator in Text ("=" also for declarations). A pattern as Target is an
	// Object of Pairs whose Values are Names, or a List. Go's "a, b := x, y"
	// gives two Assigns, and "a, err := f()" one with a List as Target.
	Assign
	// Call has Target (the callee) and Items (arguments; a keyword one is a Pair).
	// Text is "new" for a constructor call. What a builder or a C# initializer sets are keyword arguments of that.
	Call
	// Object is a dict, an object or a keyed Go literal. Items are Pairs and
	// Spreads, and Type is a Go literal's type. An empty Go literal is an Object
	// unless its type is a slice or array.
	Object
	// Pair has Name and Value. A key that is computed has no Name, and is Target.
	// Shorthand {a} is a Pair whose Value is the Name a.
	Pair
	// Spread is *x, **x, ...x or x...; Value is x.
	Spread
	// List is a list, tuple, set, array or unkeyed Go literal: Items, and Type for Go.
	List
	// String has its decoded value in Text. Adjacent Python literals are one.
	String
	// Template is an f-string or template literal. Items are Strings and expressions.
	// A tagged one has the tag as Target.
	Template
	// Number has Text that strconv.ParseFloat reads, sign included.
	Number
	// Bool has Text "true" or "false".
	Bool
	// Null is None, null, undefined or nil.
	Null
	// Name is an identifier, "self" and "this" too. It has Name.
	Name
	// Member is Target.Name, also with ?.
	Member
	// Index is Target[Value]. Several subscripts are one List. A slice has Text ":".
	Index
	// Binary has Target, Value, and its operator in Text: "+", "%", "==", "in",
	// "not in", "|" and so on. "and" and "or" are spelled "&&" and "||".
	Binary
	// Unary has Value and its operator in Text. "not" is spelled "!". x++ is an Assign with "+=".
	Unary
	// If is a statement or a conditional expression: Target (the condition), Body
	// and Else. An "elif" is an If alone in Else. Items hold Go's init statement.
	// An assert is an If that raises.
	If
	// Switch is a switch or match: Target and Items (Cases). Without a Target, as always
	// in Java, C# and Rust, the values of its Cases are conditions.
	Switch
	// Case has Items (its values, none for the default) and Body.
	Case
	// Loop has Text "while" with the condition as Value (nil for none), or "for"
	// with Target (the variables) and Value (what they run over). A three-part
	// loop is a "while" with its other parts in Items. It has a Body.
	// A comprehension is a Loop whose Body is its element.
	Loop
	// Try has Body, Items (Catches) and Else (Python's else, and finally).
	Try
	// Catch has Name (the variable), Type and Body.
	Catch
	// With has Items (Assigns, whose Target may be nil) and Body.
	With
	// Return has Value, or nil. Several Go results are one List. yield is a Return with Text "yield".
	Return
	// Raise has Value, or nil. To return an Err in Rust is to raise.
	Raise
	// Jump has Text "break" or "continue".
	Jump
)

// Node is a piece of source code. Types are expressions too: Names, Members,
// Indexes and Binaries. Go's []T is a List and map[K]V an Object, with T or V as Type.
type Node struct {
	Kind  Kind
	Flags Flags
	// Ref is for whoever resolves names: on a Name, Param or Catch, the number of its symbol, from 1.
	Ref        int32
	Name       string
	Text       string
	Doc        string // a docstring, or the comment just above, without its markers
	Target     *Node
	Value      *Node
	Type       *Node
	Items      []*Node
	Decorators []*Node
	Body       []*Node
	Else       []*Node

	Start, End         int // bytes of the source
	NameStart, NameEnd int // of the name or key of a Func, Class, Param, Pair or Member
}

// Flags are what the words that were dropped said of a node.
type Flags uint8

// The flags.
const (
	// Declares is on an Assign that makes a new variable in its block. Python has none.
	Declares Flags = 1 << iota
	// Async is on a Func.
	Async
	// Awaited is on what is awaited.
	Awaited
	// Later is on a Call after go or defer.
	Later
)

// Has reports whether the node exists and has a flag.
func (n *Node) Has(flag Flags) bool { return n != nil && n.Flags&flag != 0 }

func flagged(n *Node, flag Flags) *Node {
	if n != nil {
		n.Flags |= flag
	}
	return n
}

// LastName returns the last identifier of an expression, as written.
func (n *Node) LastName() string {
	for n.Is(Call) || n.Is(Index) {
		n = n.Target
	}
	if n.Is(Name) || n.Is(Member) {
		return n.Name
	}
	return ""
}

// Is reports whether the node exists and has that kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Walk visits the node and those below it, except below a node for which visit returns false.
func (n *Node) Walk(visit func(*Node) bool) {
	if n != nil && visit(n) {
		n.Each(func(child *Node) { child.Walk(visit) })
	}
}

// Each visits the nodes just below this one.
func (n *Node) Each(visit func(*Node)) {
	for _, child := range n.Decorators {
		visit(child)
	}
	for _, child := range [...]*Node{n.Target, n.Type, n.Value} {
		if child != nil {
			visit(child)
		}
	}
	for _, list := range [...][]*Node{n.Items, n.Body, n.Else} {
		for _, child := range list {
			visit(child)
		}
	}
}

// Language is one of those that Parse reads.
type Language uint8

// The languages. Script is TypeScript and JavaScript.
const (
	None Language = iota
	Python
	Script
	Go
	Java
	CSharp
	Rust
)

// IsTyped reports whether the language is Java, C# or Rust. In those, annotations declare tools,
// and a type is known throughout a project by its name.
func (l Language) IsTyped() bool { return l == Java || l == CSharp || l == Rust }

// File is a parsed file.
type File struct {
	Root *Node
	// Gaps are the regions that could not be parsed, in order. The rest is still in Root.
	Gaps []Gap
}

// Gap is a range of bytes.
type Gap struct{ Start, End int }
