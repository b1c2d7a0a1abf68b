package library

import (
	"errors"
	"path"
	"testing"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/testkit"
)

// FuzzModel checks that a model is refused with its file's name, or else has bounded names and can be indexed.
func FuzzModel(f *testing.F) {
	for _, file := range testkit.Seeds(f, "models/samples/team.txtar") {
		if path.Ext(file.Name) == ".yaml" {
			f.Add(string(file.Data))
		}
	}
	f.Add("language: java\nsinks:\n  - {names: [\"shop.{db,cache}.{run,put}\", \"*.run\"], kind: sql}\n")
	f.Add("sanitisers:\n  - {names: [shop.quote], for: [shell]}\ncarriers:\n  - names: [shop.join]\n")
	f.Fuzz(func(t *testing.T, source string) {
		model, err := Parse("shop.yaml", source)
		if err != nil {
			if fault, ok := errors.AsType[*text.Error](err); !ok || fault.File != "shop.yaml" {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		for _, entry := range model.Entries() {
			for _, name := range entry.Names {
				if n := len(expand(name)); n == 0 || n > maxNames {
					t.Fatalf("%q stands for %d names", name, n)
				}
			}
		}
		l := New([]*Model{model})
		l.Spellings()
		l.Signs()
		if l.Lookup(syntax.Python, "os.system") == nil {
			t.Fatal("the model hides what is built in")
		}
	})
}
