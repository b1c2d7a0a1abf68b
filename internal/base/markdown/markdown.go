// Package markdown finds the blocks, code, comments and links of a Markdown text, with their byte offsets.
// goldmark does the parsing. Start at Parse; dialect.go says where prompts are read differently from CommonMark.
package markdown

import (
	"cmp"
	"sort"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	segments "github.com/yuin/goldmark/text"

	"github.com/septet/septet/internal/base/text"
)

// Span is a range of bytes. End is the first one past it.
type Span struct{ Start, End int }

// In returns the part of source that the span covers.
func (s Span) In(source string) string { return source[s.Start:s.End] }

// Spans are in order and do not overlap.
type Spans []Span

// Contain reports whether one of the spans covers offset.
func (all Spans) Contain(offset int) bool {
	i := sort.Search(len(all), func(i int) bool { return all[i].End > offset })
	return i < len(all) && all[i].Start <= offset
}

// Kind says what a block is.
type Kind int

// The kinds of block.
const (
	Paragraph Kind = iota
	Item           // the first paragraph of a list item
	Heading
	Row  // of a table
	Code // one line of a fenced block
)

// Block is a run of text, without its marker and without white space at either end. It is never empty.
type Block struct {
	Span
	Kind     Kind
	Indent   int    // the bytes of white space that open its first line
	Quoted   bool   // it is text inside a block quotation
	Level    int    // of a heading, or of the underline below a paragraph of several lines
	Language string // of a line of code, in lower case
}

// Fence is a fenced block, with its opening and closing lines. One that is never closed runs to the end of the text.
type Fence struct {
	Span
	Code     Span   // from its first line of code to its last; empty if it has none
	Language string // in lower case
}

// Document is what a text consists of. Each list is in the order of the text.
type Document struct {
	Blocks []Block
	Fences []Fence
	// Code has each line of fenced code, and each piece of inline code without its closing backticks.
	Code Spans
	// Comments has the whole lines of each comment that opens a line. Parse leaves it empty.
	Comments Spans
	// Links has the destination of each link, as it is written. Only ParseStrict fills it.
	Links []string
}

// BlockFrom returns the block that holds offset, or else the next one, with its index. Past the last block it returns -1.
func (d Document) BlockFrom(offset int) (int, Block) {
	i := sort.Search(len(d.Blocks), func(i int) bool { return d.Blocks[i].End > offset })
	if i == len(d.Blocks) {
		return -1, Block{}
	}
	return i, d.Blocks[i]
}

// Parse reads a prompt as a model does, to whom a comment is text like any other.
func Parse(source string) Document {
	// Most chat replies are one line without markup, and a scan reads millions of them.
	if source != "" && source[0] >= 'A' && source[0] <= 'Z' && !text.ContainsAny(source, "\n", "`") {
		return Document{Blocks: []Block{{Span: Span{End: len(strings.TrimRight(source, " \t\r"))}}}}
	}
	return parse(promptParser(), source, unindented(source))
}

// ParseWithComments is like Parse, but a comment that opens a line holds no blocks and no code.
func ParseWithComments(source string) Document {
	return parse(commentParser(), source, unindented(source))
}

// ParseStrict reads plain CommonMark, as a rendered page shows it. Indented code and HTML give no blocks.
func ParseStrict(source string) Document {
	return parse(strictParser(), source, withFewBrackets(source))
}

// FrontMatterEnd returns the offset after the three dashes that close a text's front matter, or 0 if it has none.
func FrontMatterEnd(source string) int {
	const closer = "\n---"
	if at := strings.Index(source, closer); at >= 0 && strings.HasPrefix(source, "---\n") {
		return at + len(closer)
	}
	return 0
}

// builder turns goldmark's tree into a Document.
type builder struct {
	Document
	source         string
	frontMatterEnd int
}

// parse hands goldmark a copy of source, which has the same offsets.
func parse(p parser.Parser, source string, copied []byte) Document {
	b := builder{source: source, frontMatterEnd: FrontMatterEnd(source)}
	b.visit(p.Parse(segments.NewReader(copied)), false)
	return b.Document
}

func (b *builder) visit(node ast.Node, quoted bool) {
	switch node := node.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		block := Block{Quoted: quoted}
		if node.Parent().Kind() == ast.KindListItem && node.PreviousSibling() == nil {
			block.Kind = Item
		}
		b.addText(block, node.Lines())
	case *ast.Heading:
		b.addText(Block{Kind: Heading, Quoted: quoted, Level: node.Level}, node.Lines())
	case *ast.FencedCodeBlock:
		b.addFence(node)
	case *ast.HTMLBlock:
		if node.HTMLBlockType == ast.HTMLBlockType2 { // CommonMark's number for a comment
			first, last := node.Lines().At(0), node.Lines().At(node.Lines().Len()-1)
			b.Comments = append(b.Comments, Span{first.Start, max(last.Stop, node.ClosureLine.Stop)})
		}
	case *ast.Link:
		b.Links = append(b.Links, string(node.Destination))
	case *ast.CodeSpan:
		b.Code = append(b.Code, Span{node.Pos(), node.LastChild().(*ast.Text).Segment.Stop})
	case *ast.Blockquote:
		quoted = true
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		b.visit(child, quoted)
	}
}

// addText adds a paragraph or a heading. In front matter, each field is a block of its own.
func (b *builder) addText(block Block, lines *segments.Segments) {
	if lines.Len() == 0 {
		return
	}
	block.Span = b.trimmed(lines.At(0).Start, lines.At(lines.Len()-1).Stop)
	inFrontMatter := block.Start < b.frontMatterEnd
	switch {
	case block.Kind == Item:
		rest := strings.TrimPrefix(strings.TrimPrefix(block.In(b.source), "[ ] "), "[x] ")
		block.Start = block.End - len(rest)
	case strings.HasPrefix(block.In(b.source), "|"):
		block.Kind = Row
	case lines.Len() > 1, inFrontMatter && b.source[block.Start-1] == '\n':
		block.Kind = Paragraph // the dashes below it are a rule, and no underline
	}
	for i := 1; inFrontMatter && i < lines.Len(); i++ {
		if start := lines.At(i).Start; b.source[start-1] == '\n' {
			field := block
			field.Span = b.trimmed(block.Start, start)
			b.add(field)
			block.Kind = Paragraph
			block.Start = start
		}
	}
	b.add(block)
}

func (b *builder) addFence(node *ast.FencedCodeBlock) {
	var fence Fence
	if node.Info != nil {
		info := node.Info.Segment
		fence.Language, _, _ = strings.Cut(strings.ToLower(b.source[info.Start:info.Stop]), " ")
	}
	start, end := text.LineAround(b.source, node.Pos())
	fence.Start = start + strings.IndexAny(b.source[start:], "`~")
	fence.End = min(end+1, len(b.source))
	for _, line := range node.Lines().Sliced(0, node.Lines().Len()) {
		fence.End = line.Stop
		if code := b.trimmed(line.Start, line.Stop); code.Start < code.End {
			b.add(Block{Span: code, Kind: Code, Language: fence.Language})
			b.Code = append(b.Code, code)
			fence.Code = Span{cmp.Or(fence.Code.Start, code.Start), code.End}
		}
	}
	if end, isClosed := node.AttributeString(closedAt); isClosed {
		fence.End = end.(int)
	}
	b.Fences = append(b.Fences, fence)
}

func (b *builder) add(block Block) {
	if block.Start < block.End {
		start, _ := text.LineAround(b.source, block.Start)
		block.Indent = indentOf(b.source[start:])
		b.Blocks = append(b.Blocks, block)
	}
}

func (b *builder) trimmed(start, end int) Span {
	content := strings.TrimRight(b.source[start:end], " \t\r\n")
	return Span{start + indentOf(content), start + len(content)}
}
