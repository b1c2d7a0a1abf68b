package syntax

import (
	"path"
	"reflect"
	"testing"

	"github.com/septet/septet/internal/testkit"
)

// fuzzLanguage checks that any source gives a tree whose positions lie within it, and that the cache gives that tree back.
func fuzzLanguage(f *testing.F, name string, examples []example) {
	for _, e := range examples {
		f.Add(e.source)
	}
	for _, file := range testkit.Seeds(f, "models/samples/*.txtar") {
		if path.Ext(file.Name) == path.Ext(name) {
			f.Add(string(file.Data))
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		file := Parse(name, source)
		if err := checkShape(file, source); err != nil {
			t.Fatal(err)
		}
		if decoded := Decode(file.Encode()); !reflect.DeepEqual(decoded, file) {
			t.Fatalf("parsed as %s, but decoded as %s", show(file.Root), show(decoded.Root))
		}
	})
}

func FuzzJava(f *testing.F) { fuzzLanguage(f, "a.java", javaExamples) }

func FuzzCSharp(f *testing.F) { fuzzLanguage(f, "a.cs", csharpExamples) }

func FuzzRust(f *testing.F) { fuzzLanguage(f, "a.rs", rustExamples) }
