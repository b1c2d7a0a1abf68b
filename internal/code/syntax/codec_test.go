package syntax

import (
	"path/filepath"
	"reflect"
	"testing"

	"golang.org/x/tools/txtar"
)

// The samples of the models use most of each language.
func TestADecodedTreeIsTheParsedOne(t *testing.T) {
	samples, _ := filepath.Glob("../../../models/samples/*.txtar")
	files := []txtar.File{{Name: "broken.py", Data: []byte("def f(:\n  x = ]\ny = 1\n")}}
	for _, name := range samples {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, archive.Files...)
	}
	if len(files) < len(samples)+1 || len(samples) == 0 {
		t.Fatal("the samples are missing")
	}
	for _, file := range files {
		if parsed := Parse(file.Name, string(file.Data)); !reflect.DeepEqual(Decode(parsed.Encode()), parsed) {
			t.Errorf("%s differs", file.Name)
		}
	}
}
