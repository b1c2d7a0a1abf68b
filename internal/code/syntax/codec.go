package syntax

import "encoding/binary"

// Encode writes a file's tree as bytes, which Decode reads some twenty times as fast as the source is parsed.
// They are only for the same build of Septet.
func (f File) Encode() []byte {
	e := encoder{nodes: map[*Node]int{}, texts: map[string]int{"": 0}}
	e.node(f.Root)
	e.number(len(f.Gaps))
	for _, gap := range f.Gaps {
		e.number(gap.Start)
		e.number(gap.End)
	}
	return append(binary.AppendUvarint(nil, uint64(len(e.nodes))), e.out...)
}

// encoder writes a node or a text once, and after that its number. Some nodes have two parents.
type encoder struct {
	out   []byte
	nodes map[*Node]int
	texts map[string]int
}

func (e *encoder) number(n int) { e.out = binary.AppendVarint(e.out, int64(n)) }

func (e *encoder) text(s string) {
	if known, ok := e.texts[s]; ok {
		e.number(known)
		return
	}
	e.texts[s] = len(e.texts)
	e.number(-len(s))
	e.out = append(e.out, s...)
}

const noNode, newNode = 0, -1

func (e *encoder) node(n *Node) {
	if known := e.nodes[n]; n == nil || known != noNode {
		e.number(known)
		return
	}
	e.nodes[n] = len(e.nodes) + 1
	for _, number := range [...]int{newNode, int(n.Kind), int(n.Flags), n.Start, n.End - n.Start, n.NameStart, n.NameEnd - n.NameStart} {
		e.number(number)
	}
	for _, s := range [...]string{n.Name, n.Text, n.Doc} {
		e.text(s)
	}
	for _, child := range [...]*Node{n.Target, n.Value, n.Type} {
		e.node(child)
	}
	for _, list := range [...][]*Node{n.Items, n.Decorators, n.Body, n.Else} {
		if list == nil {
			e.number(-1)
			continue
		}
		e.number(len(list))
		for _, child := range list {
			e.node(child)
		}
	}
}

// Decode reads what Encode wrote. It may panic on anything else, so the caller must first check that the bytes are whole.
func Decode(encoded []byte) File {
	count, length := binary.Uvarint(encoded)
	d := decoder{in: encoded[length:], nodes: make([]Node, 0, count), texts: []string{""}}
	f := File{Root: d.node()}
	for range d.number() {
		f.Gaps = append(f.Gaps, Gap{d.number(), d.number()})
	}
	return f
}

type decoder struct {
	in    []byte
	nodes []Node
	texts []string
}

func (d *decoder) number() int {
	n, length := binary.Varint(d.in)
	d.in = d.in[length:]
	return int(n)
}

func (d *decoder) text() string {
	n := d.number()
	if n >= 0 {
		return d.texts[n]
	}
	d.texts, d.in = append(d.texts, string(d.in[:-n])), d.in[-n:]
	return d.texts[len(d.texts)-1]
}

func (d *decoder) node() *Node {
	switch known := d.number(); known {
	case noNode:
		return nil
	case newNode:
	default:
		return &d.nodes[known-1]
	}
	d.nodes = d.nodes[:len(d.nodes)+1]
	n := &d.nodes[len(d.nodes)-1]
	n.Kind, n.Flags = Kind(d.number()), Flags(d.number())
	n.Start = d.number()
	n.End = n.Start + d.number()
	n.NameStart = d.number()
	n.NameEnd = n.NameStart + d.number()
	n.Name, n.Text, n.Doc = d.text(), d.text(), d.text()
	n.Target, n.Value, n.Type = d.node(), d.node(), d.node()
	n.Items, n.Decorators, n.Body, n.Else = d.list(), d.list(), d.list(), d.list()
	return n
}

func (d *decoder) list() []*Node {
	length := d.number()
	if length < 0 {
		return nil
	}
	list := make([]*Node, length)
	for i := range list {
		list[i] = d.node()
	}
	return list
}
