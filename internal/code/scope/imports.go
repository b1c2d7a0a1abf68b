package scope

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/septet/septet/internal/code/syntax"
)

// Module returns the path of the file that an import names, or "". Only the project's own can be found.
func (p *Program) Module(from *File, name string) string {
	dir := path.Dir(from.Path)
	found := once(&p.modules, [2]string{dir, name}, func() string {
		if from.Language == syntax.Python {
			return p.firstOf(pythonStems(dir, name), ".py", "/__init__.py")
		}
		stems := scriptStems(dir, name)
		if stems == nil {
			stems = p.workspaceStems(dir, name)
		}
		return p.firstOf(stems, ".ts", ".tsx", ".js", ".mjs", ".cjs", ".mts", "/index.ts", "/index.js")
	})
	if found == from.Path {
		return "" // a library that the file is named after
	}
	return found
}

func pythonStems(dir, name string) []string {
	rest := strings.TrimLeft(name, ".")
	below := strings.ReplaceAll(rest, ".", "/")
	if dots := len(name) - len(rest); dots > 0 {
		return []string{path.Join(dir, strings.Repeat("../", dots-1), below)}
	}
	return roots(dir, below)
}

func scriptStems(dir, name string) []string {
	for _, ending := range []string{".js", ".ts", ".mjs", ".cjs"} {
		name = strings.TrimSuffix(name, ending)
	}
	switch {
	case strings.HasPrefix(name, "."):
		return []string{path.Join(dir, name)}
	case strings.HasPrefix(name, "@/"), strings.HasPrefix(name, "~/"), strings.HasPrefix(name, "#/"):
		return roots(dir, name[2:])
	case strings.HasPrefix(name, "src/"):
		return roots(dir, name)
	}
	return nil
}

// workspaceStems returns where the source of a package starts, if it is one of the repository's own under "packages".
func (p *Program) workspaceStems(dir, name string) []string {
	for ; !slices.Contains(p.List(dir), "packages"); dir = path.Dir(dir) {
		if dir == path.Dir(dir) {
			return nil
		}
	}
	packages := path.Join(dir, "packages")
	home := once(&p.modules, [3]string{"workspace", packages, name}, func() string {
		for _, folder := range p.List(packages) {
			var manifest struct{ Name string }
			content, _ := p.Peek(path.Join(packages, folder, "package.json"))
			if strings.Contains(content, name) && json.Unmarshal([]byte(content), &manifest) == nil && manifest.Name == name {
				return path.Join(packages, folder)
			}
		}
		return ""
	})
	if home == "" {
		return nil
	}
	return []string{path.Join(home, "src"), home}
}

// roots lists where an absolute import may start: in any folder above, or in its src.
func roots(dir, name string) (stems []string) {
	for ; ; dir = path.Dir(dir) {
		stems = append(stems, path.Join(dir, name), path.Join(dir, "src", name))
		if dir == "." || dir == "/" {
			return stems
		}
	}
}

func (p *Program) firstOf(stems []string, endings ...string) string {
	for _, stem := range stems {
		for _, ending := range endings {
			if file := path.Clean(stem + ending); slices.Contains(p.List(path.Dir(file)), path.Base(file)) {
				return file
			}
		}
	}
	return ""
}

// Package returns the folder of one of the project's own Go packages, or "".
func (p *Program) Package(from *File, importPath string) string {
	return once(&p.modules, [2]string{path.Dir(from.Path), importPath}, func() string {
		for dir := path.Dir(from.Path); ; dir = path.Dir(dir) {
			if slices.Contains(p.List(dir), "go.mod") {
				return p.packageInModule(dir, importPath)
			}
			if dir == "." {
				return p.packageBySuffix(importPath)
			}
		}
	})
}

func (p *Program) packageInModule(root, importPath string) string {
	manifest, _ := p.Peek(path.Join(root, "go.mod"))
	below, inside := strings.CutPrefix(importPath+"/", modfile.ModulePath([]byte(manifest))+"/")
	if !inside {
		return ""
	}
	return path.Join(root, below)
}

// packageBySuffix serves a tree that has no go.mod.
func (p *Program) packageBySuffix(importPath string) string {
	if first, _, _ := strings.Cut(importPath, "/"); !strings.Contains(first, ".") {
		return ""
	}
	for _, rest, more := strings.Cut(importPath, "/"); more; _, rest, more = strings.Cut(rest, "/") {
		if len(p.PackageFiles(rest)) > 0 {
			return rest
		}
	}
	return ""
}

// PackageFiles returns the files of a Go package, without its tests.
func (p *Program) PackageFiles(dir string) (files []string) {
	if dir == "" {
		return nil
	}
	for _, name := range p.List(dir) {
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			files = append(files, path.Join(dir, name))
		}
	}
	return files
}

// Imported returns the project's own files that an import brings in.
func (p *Program) Imported(from *File, n *syntax.Node) []string {
	if from.Language == syntax.Go {
		return p.PackageFiles(p.Package(from, n.Text))
	}
	names := []string{n.Text}
	if n.Value != nil {
		names = append(names, n.Value.Text)
	}
	if from.Language == syntax.Python && n.Doc != "" {
		names = append(names, strings.TrimSuffix(n.Text, ".")+"."+n.Doc)
	}
	var files []string
	for _, name := range names {
		if file := p.Module(from, name); file != "" {
			files = append(files, file)
		}
	}
	return files
}
