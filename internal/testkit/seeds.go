package testkit

import (
	"path/filepath"
	"testing"

	"golang.org/x/tools/txtar"
)

// Seeds returns the short input files in the txtar archives that match some patterns, which start at the repository's top.
func Seeds(f *testing.F, patterns ...string) (files []txtar.File) {
	for _, pattern := range patterns {
		names, _ := filepath.Glob(filepath.Join(root, pattern))
		if len(names) == 0 {
			f.Fatalf("no fixture matches %s", pattern)
		}
		for _, name := range names {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				f.Fatal(err)
			}
			for _, file := range archive.Files {
				if len(file.Data) < 8<<10 && filepath.Ext(file.Name) != ".want" && file.Name != "want" {
					files = append(files, file)
				}
			}
		}
	}
	return files
}
