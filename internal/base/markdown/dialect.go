package markdown

import (
	"bytes"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	segments "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Prompts are written for a model and are seldom rendered, so they depart from CommonMark in these ways:
//
//   - Indentation means nothing, because a prompt is often indented along with the program around it.
//   - Tags such as <rules> enclose Markdown, and not HTML.
//   - A table needs no header, "•" is a bullet, and a list may start at any number.
//   - What follows a bullet is text, unless it opens a fence.
var (
	promptParser  = sync.OnceValue(func() parser.Parser { return newPromptParser() })
	commentParser = sync.OnceValue(func() parser.Parser { return newPromptParser(comments{parser.NewHTMLBlockParser()}) })
)

// strictParser differs from goldmark's default only in its limits, and in leaving out emphasis and autolinks.
var strictParser = sync.OnceValue(func() parser.Parser {
	blocks := append(parser.DefaultBlockParsers(), util.Prioritized(fences{parser.NewFencedCodeBlockParser()}, 0))
	for i, block := range blocks {
		blocks[i].Value = shallow{block.Value.(parser.BlockParser)}
	}
	return parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(inOrder(codeSpans, parser.NewLinkParser(), parser.NewRawHTMLParser())...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...))
})

// newPromptParser tries the given parsers before its own.
func newPromptParser(blocks ...parser.BlockParser) parser.Parser {
	blocks = append(blocks,
		parser.NewSetextHeadingParser(),
		notAfterBullet{parser.NewThematicBreakParser()},
		notAfterBullet{shallow{lists{items{parser.NewListParser()}}}},
		items{parser.NewListItemParser()},
		notAfterBullet{parser.NewATXHeadingParser()},
		fences{parser.NewFencedCodeBlockParser()},
		notAfterBullet{shallow{parser.NewBlockquoteParser()}},
		notAfterBullet{singleLines{parser.NewATXHeadingParser()}},
		paragraphs{parser.NewParagraphParser()},
	)
	return parser.NewParser(parser.WithBlockParsers(inOrder(blocks...)...), parser.WithInlineParsers(inOrder(codeSpans)...))
}

func inOrder[T any](parsers ...T) (all []util.PrioritizedValue) {
	for i, p := range parsers {
		all = append(all, util.Prioritized(p, i))
	}
	return all
}

// unindented returns the copy of a text that goldmark reads. Each line break is moved to
// the far side of the indentation after it, so that everything else keeps its offset.
func unindented(source string) []byte {
	out := []byte(source)
	at := 0
	for line := range strings.Lines(source) {
		indent := indentOf(line)
		if at > 0 {
			out[at-1] = ' '
		}
		if at+indent > 0 {
			out[at+indent-1] = '\n'
		}
		if strings.HasPrefix(line[indent:], "• ") {
			copy(out[at+indent:], "-  ")
		}
		at += len(line)
	}
	return out
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// notAfterBullet leaves a list item its first characters: "- > 24 months" holds no quotation, and "- # of days" no heading.
type notAfterBullet struct{ parser.BlockParser }

func (p notAfterBullet) Open(parent ast.Node, reader segments.Reader, pc parser.Context) (ast.Node, parser.State) {
	if parent.Kind() == ast.KindListItem && !parent.HasChildren() {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// lists lets a list that starts at any number interrupt a paragraph, unless the number may end a wrapped sentence.
type lists struct{ parser.BlockParser }

func (p lists) Open(parent ast.Node, reader segments.Reader, pc parser.Context) (ast.Node, parser.State) {
	if above, ok := pc.LastOpenedBlock().Node.(*ast.Paragraph); ok {
		line := above.Lines().At(above.Lines().Len() - 1)
		written := bytes.TrimRight(line.Value(reader.Source()), " \t\r\n")
		if last := rune(written[len(written)-1]); last > unicode.MaxASCII || !unicode.In(last, unicode.Letter, unicode.Digit) {
			parent = nil // goldmark holds back only when the paragraph is the parent's child
		}
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// items keeps a list and its item open around a fence or a comment, whose lines have lost their indentation.
type items struct{ parser.BlockParser }

func (p items) Continue(node ast.Node, reader segments.Reader, pc parser.Context) parser.State {
	if pc.LastOpenedBlock().Node.IsRaw() {
		return parser.Continue | parser.HasChildren
	}
	return p.BlockParser.Continue(node, reader, pc)
}

// fences notes where a fence's closing line ends, in the attribute closedAt. goldmark does not record that.
type fences struct{ parser.BlockParser }

const closedAt = "closed at"

func (p fences) Continue(node ast.Node, reader segments.Reader, pc parser.Context) parser.State {
	_, line := reader.PeekLine()
	state := p.BlockParser.Continue(node, reader, pc)
	if state == parser.Close {
		node.SetAttributeString(closedAt, line.Stop)
	}
	return state
}

// paragraphs takes the text that would be an indented code block after a marker, as in ">     text".
type paragraphs struct{ parser.BlockParser }

func (paragraphs) CanAcceptIndentedLine() bool { return true }

// singleLines reads the blocks that are one line long, as a heading is: a table's row, a lone tag, and a rule of equals signs.
type singleLines struct{ parser.BlockParser }

func (singleLines) Trigger() []byte { return []byte("|<=") }

func (singleLines) Open(_ ast.Node, reader segments.Reader, _ parser.Context) (ast.Node, parser.State) {
	raw, segment := reader.PeekLine()
	line := string(bytes.TrimSpace(raw))
	isTag := line[0] == '<' && strings.IndexByte(line, '>') == len(line)-1 && !strings.Contains(line, "://")
	node := ast.NewTextBlock()
	switch {
	case line[0] == '|' && strings.Trim(line, "|-: \t") == "", len(line) >= 3 && strings.Trim(line, "= ") == "":
		// A rule has no text.
	case line[0] == '|', isTag:
		node.Lines().Append(segment)
	default:
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	return node, parser.NoChildren
}

// comments reads the HTML blocks that are comments, and no others.
type comments struct{ parser.BlockParser }

func (p comments) Open(parent ast.Node, reader segments.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); !bytes.HasPrefix(line, []byte("<!--")) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}
