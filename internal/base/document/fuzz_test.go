package document_test

import (
	"testing"

	"github.com/septet/septet/internal/base/document"
)

// FuzzParse fails only by a panic: any text may be refused.
func FuzzParse(f *testing.F) {
	f.Add("---\nstatus: accepted\n---\n- Status: accepted\n")
	f.Add(`{"a": [1, {"b": null}], /* c */ "d": "e\n",}`)
	f.Add("[a.b]\nc = [1, {d = 'e'}]\n[[f]]\ng = 2031-03-02\n")
	f.Add("a: &a [1, 2.5, .inf]\nb: {<<: {c: *a}}\nd: |\n  text\n")
	f.Fuzz(func(_ *testing.T, source string) {
		_, _ = document.ParseFrontMatter(source)
		for _, parse := range []func(string) (*document.Node, error){document.ParseJSON, document.ParseYAML, document.ParseTOML} {
			if root, err := parse(source); err == nil {
				root.Value()
			}
		}
	})
}
