package document

import (
	"errors"
	"io"
	"math"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/septet/septet/internal/base/text"
)

// ParseYAML reads YAML with its aliases and merge keys expanded. Several
// documents give an array of them, and none gives nil. Errors are *text.Error.
func ParseYAML(src string) (*Node, error) {
	b := yamlBuilder{src: src, index: text.NewIndex(src)}
	decoder := yaml.NewDecoder(strings.NewReader(src))
	documents := &Node{Kind: Array, End: len(src)}
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, yamlError(err)
		}
		for _, content := range document.Content {
			root, err := b.build(content, -1, 0, false)
			if err != nil {
				return nil, err
			}
			if root.Kind != Null {
				documents.Children = append(documents.Children, root)
			}
		}
	}
	switch len(documents.Children) {
	case 0:
		return nil, nil
	case 1:
		return documents.Children[0], nil
	}
	return documents, nil
}

func yamlError(err error) error {
	if load, ok := errors.AsType[*yaml.LoadError](err); ok {
		return syntaxError("YAML", load.Mark.Line, load.Message)
	}
	return syntaxError("YAML", 1, strings.TrimPrefix(err.Error(), "yaml: "))
}

type yamlBuilder struct {
	src     string
	index   *text.Index
	aliased int // how many nodes aliases have expanded to so far
}

// build converts y, whose parent is indented by indent columns.
func (b *yamlBuilder) build(y *yaml.Node, indent, depth int, aliased bool) (*Node, error) {
	start := b.index.Offset(y.Line, y.Column)
	if depth > MaxDepth {
		return nil, depthError(b.src, start)
	}
	if aliased {
		// Long strings count for more: each copy is read again by every check.
		b.aliased += 1 + len(y.Value)/64
		if b.aliased > MaxAliasedNodes {
			cause := "its aliases expand to more than " + text.Count(MaxAliasedNodes, "value")
			return nil, &text.Error{Line: y.Line, Cause: cause, Hint: "use fewer nested aliases"}
		}
	}
	n := &Node{Start: start, End: start}
	switch y.Kind {
	case yaml.AliasNode:
		return b.build(y.Alias, indent, depth+1, true)
	case yaml.SequenceNode:
		n.Kind = Array
		for _, item := range y.Content {
			child, err := b.build(item, y.Column-1, depth+1, aliased)
			if err != nil {
				return nil, err
			}
			n.add(child)
		}
	case yaml.MappingNode:
		return n, b.mapping(n, y, depth, aliased)
	default:
		n.Kind, n.Text = yamlScalar(y)
		n.End = b.scalarEnd(y, start, indent)
	}
	return n, nil
}

func (b *yamlBuilder) mapping(n *Node, y *yaml.Node, depth int, aliased bool) error {
	n.Kind = Object
	var merged []*Node
	for i := 0; i+1 < len(y.Content); i += 2 {
		key := y.Content[i]
		child, err := b.build(y.Content[i+1], key.Column-1, depth+1, aliased)
		if err != nil {
			return err
		}
		if key.Value == "<<" && key.Style == 0 {
			// Of several merged mappings the first wins, and keepLast keeps the last.
			for _, source := range child.OneOrMany() {
				merged = append(source.Members(), merged...)
			}
			continue
		}
		child.Key = key.Value
		child.KeyStart = b.index.Offset(key.Line, key.Column)
		child.KeyEnd = b.scalarEnd(key, child.KeyStart, math.MaxInt)
		n.add(child)
	}
	n.Children = append(merged, n.Children...)
	n.keepLast()
	return nil
}

// add appends a child, and makes n reach to its end.
func (n *Node) add(child *Node) {
	n.Children = append(n.Children, child)
	n.End = max(n.End, child.End)
}

func yamlScalar(y *yaml.Node) (Kind, string) {
	switch y.ShortTag() {
	case "!!null":
		return Null, ""
	case "!!bool":
		return Bool, strings.ToLower(y.Value)
	case "!!int", "!!float":
		if _, err := strconv.ParseFloat(y.Value, 64); err == nil {
			return Number, y.Value
		}
		var f float64
		if y.Decode(&f) == nil && !math.IsInf(f, 0) && !math.IsNaN(f) {
			return Number, strconv.FormatFloat(f, 'f', -1, 64)
		}
	}
	return String, y.Value
}

// scalarEnd finds what the parser does not report: where a scalar stops.
func (b *yamlBuilder) scalarEnd(y *yaml.Node, start, indent int) int {
	rest := b.src[start:]
	if y.Style == 0 && strings.HasPrefix(rest, y.Value) {
		return start + len(y.Value)
	}
	if rest != "" && (rest[0] == '"' || rest[0] == '\'') {
		for i := 1; i < len(rest); i++ {
			switch {
			case rest[0] == '"' && rest[i] == '\\', rest[0] == '\'' && strings.HasPrefix(rest[i:], "''"):
				i++
			case rest[i] == rest[0]:
				return start + i + 1
			}
		}
	}
	end, at := start, start
	for line := range strings.Lines(rest) {
		if body := strings.TrimSpace(line); body != "" {
			if at > start && len(line)-len(strings.TrimLeft(line, " ")) <= indent {
				break
			}
			end = at + len(strings.TrimRight(line, " \n"))
		}
		at += len(line)
	}
	return end
}
