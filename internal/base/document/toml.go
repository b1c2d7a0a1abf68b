package document

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// ParseTOML reads TOML. Errors are *text.Error.
func ParseTOML(src string) (*Node, error) {
	// Decoding reports what the bare parser lets through, such as a table defined twice.
	if err := toml.Unmarshal([]byte(src), new(map[string]any)); err != nil {
		line := 1
		if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = decode.Position()
		}
		return nil, syntaxError("TOML", line, strings.TrimPrefix(err.Error(), "toml: "))
	}
	var parser unstable.Parser
	parser.Reset([]byte(src))
	root := &Node{Kind: Object, End: len(src)}
	table := root
	for parser.NextExpression() {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.Table:
			table = descend(root, expression.Key())
		case unstable.ArrayTable:
			list := descend(root, expression.Key())
			table = &Node{Kind: Object, Start: list.KeyStart, End: list.KeyEnd}
			list.Kind = Array
			list.Children = append(list.Children, table)
		default:
			assign(table, expression)
		}
	}
	if deep := deeperThan(root, MaxDepth); deep != nil {
		return nil, depthError(src, deep.Start)
	}
	return root, nil
}

// descend returns the node that a dotted key names, creating tables on the way.
func descend(n *Node, keys unstable.Iterator) *Node {
	for keys.Next() {
		if n.Kind == Array {
			n = n.Children[len(n.Children)-1]
		}
		key := keys.Node()
		start, end := int(key.Raw.Offset), int(key.Raw.Offset+key.Raw.Length)
		child := n.Get(string(key.Data))
		if child == nil {
			child = &Node{Kind: Object, Key: string(key.Data), Start: start, End: end}
			n.Children = append(n.Children, child)
		}
		if child.KeyEnd == 0 || child.Kind == Array {
			child.KeyStart, child.KeyEnd = start, end
		}
		n = child
	}
	return n
}

func assign(table *Node, pair *unstable.Node) {
	if pair.Kind == unstable.KeyValue {
		fillTOML(descend(table, pair.Key()), pair.Value())
	}
}

// fillTOML gives n a value. Where the parser has no range, n keeps the one it has.
func fillTOML(n *Node, value *unstable.Node) {
	if value.Raw.Length > 0 {
		n.Start, n.End = int(value.Raw.Offset), int(value.Raw.Offset+value.Raw.Length)
	}
	switch value.Kind {
	case unstable.InlineTable:
		n.Kind = Object
		for members := value.Children(); members.Next(); {
			assign(n, members.Node())
		}
	case unstable.Array:
		n.Kind = Array
		for items := value.Children(); items.Next(); {
			item := &Node{Start: n.Start, End: n.End}
			fillTOML(item, items.Node())
			n.Children = append(n.Children, item)
		}
	case unstable.Bool:
		n.Kind, n.Text = Bool, string(value.Data)
	case unstable.Integer, unstable.Float:
		n.Kind, n.Text = Number, strings.ReplaceAll(string(value.Data), "_", "")
	default:
		n.Kind, n.Text = String, string(value.Data)
	}
}

// deeperThan returns the first node that lies more than some levels below n, or nil.
func deeperThan(n *Node, levels int) *Node {
	if levels < 0 {
		return n
	}
	for _, child := range n.Children {
		if deep := deeperThan(child, levels-1); deep != nil {
			return deep
		}
	}
	return nil
}
