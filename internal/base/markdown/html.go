package markdown

import (
	"bytes"
	"fmt"
	"html"
	"net/url"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	markup "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
)

// converter knows no HTML and no link definitions, so both stay text: nothing that was said acts on the page, or is hidden.
var converter = sync.OnceValue(func() goldmark.Markdown {
	blocks := inOrder[parser.BlockParser](
		parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), shallow{parser.NewListParser()}, parser.NewListItemParser(),
		parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(),
		shallow{parser.NewBlockquoteParser()}, parser.NewParagraphParser())
	inlines := inOrder(codeSpans, parser.NewLinkParser(), parser.NewEmphasisParser())
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(parser.WithBlockParsers(blocks...), parser.WithInlineParsers(inlines...))),
		goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignNone))),
		goldmark.WithRendererOptions(markup.WithHardWraps(), renderer.WithNodeRenderers(inOrder(linkRenderer{})...)))
})

// maxCells bounds a text's bars times its lines, since a table's short rows are filled up to its header's width.
const maxCells = 200_000

// ToHTML renders a text that is not trusted. The result loads nothing and runs nothing.
// It reports false for a text that would take too long.
func ToHTML(source string) (string, bool) {
	marks := strings.Count(source, "[") + strings.Count(source, "*") + strings.Count(source, "_")
	if marks > maxBrackets || strings.Count(source, "|")*strings.Count(source, "\n") > maxCells {
		return "", false
	}
	var out bytes.Buffer
	err := converter().Convert([]byte(source), &out)
	return out.String(), err == nil
}

// linkRenderer makes a link only of a web address. An image, and any other link, shows its address as text.
type linkRenderer struct{}

func (linkRenderer) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindLink, renderLink)
	r.Register(ast.KindImage, renderImage)
}

func renderLink(w util.BufWriter, _ []byte, node ast.Node, entering bool) (_ ast.WalkStatus, err error) {
	link := node.(*ast.Link)
	address, fault := url.Parse(string(link.Destination))
	isWeb := fault == nil && (address.Scheme == "https" || address.Scheme == "http") && address.Host != ""
	switch {
	case isWeb && entering:
		_, err = fmt.Fprintf(w, `<a href="%s" title="%[1]s" rel="noreferrer nofollow">`, html.EscapeString(address.String()))
	case isWeb:
		_, err = fmt.Fprint(w, "</a>", aside(link.Title))
	case !entering:
		_, err = fmt.Fprint(w, aside(link.Destination), aside(link.Title))
	}
	return ast.WalkContinue, err
}

func renderImage(w util.BufWriter, _ []byte, node ast.Node, entering bool) (_ ast.WalkStatus, err error) {
	image := node.(*ast.Image)
	if entering {
		_, err = w.WriteString("Image: ")
	} else {
		_, err = fmt.Fprint(w, aside(image.Destination), aside(image.Title))
	}
	return ast.WalkContinue, err
}

func aside(words []byte) string {
	if len(words) == 0 {
		return ""
	}
	return " <small>(" + html.EscapeString(string(words)) + ")</small>"
}
