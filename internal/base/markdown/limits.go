package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	segments "github.com/yuin/goldmark/text"
)

// goldmark's work can grow with the square of a hostile text. These limits keep it linear, and no real text reaches them.
const (
	// maxDepth bounds the nesting of lists and quotations. A deeper marker opens nothing.
	maxDepth = 32
	// maxUnclosed bounds the runs of backticks with no partner in one block. No code is found in the block after that many.
	maxUnclosed = 8
	// maxBrackets bounds the opening brackets in a text. No links are found in a text with more.
	maxBrackets = 3000
)

// withFewBrackets returns a copy of a text that keeps to maxBrackets, since each unclosed link costs a search to the end of its block.
func withFewBrackets(source string) []byte {
	if strings.Count(source, "[") > maxBrackets {
		source = strings.ReplaceAll(source, "[", "(")
	}
	return []byte(source)
}

// shallow opens a block only within maxDepth, since each line visits every open block.
type shallow struct{ parser.BlockParser }

func (p shallow) Open(parent ast.Node, reader segments.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for outer := parent; outer != nil; outer = outer.Parent() {
		depth++
	}
	if depth > maxDepth && parent.Kind() != ast.KindList { // a list that was opened must get its item
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

var codeSpans parser.InlineParser = limitedCodeSpans{parser.NewCodeSpanParser()}

// limitedCodeSpans applies maxUnclosed, since each run with no partner costs a search to the end of its block.
type limitedCodeSpans struct{ parser.InlineParser }

func (p limitedCodeSpans) Parse(block ast.Node, reader segments.Reader, pc parser.Context) ast.Node {
	attribute, _ := block.AttributeString("unclosed")
	unclosed, _ := attribute.(int)
	if unclosed == maxUnclosed {
		return nil
	}
	node := p.InlineParser.Parse(block, reader, pc)
	if node.Kind() != ast.KindCodeSpan {
		block.SetAttributeString("unclosed", unclosed+1)
	}
	return node
}
