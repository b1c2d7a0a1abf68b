package prose

import "github.com/septet/septet/internal/base/markdown"

// Fences returns a test of whether an offset of a template is within tags, a code fence or triple quotes.
// It is for templates whose placeholders Slots does not know.
func Fences(template string) func(at int) bool {
	doc, enclosed := markdown.Parse(template), enclosures(template)
	return func(at int) bool {
		_, block := doc.BlockFrom(at)
		return block.Kind == markdown.Code || enclosed.Contain(at)
	}
}
