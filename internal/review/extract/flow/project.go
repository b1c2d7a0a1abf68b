package flow

import (
	"maps"
	"path"
	"slices"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
)

// project answers questions about the package that a file is in, each once.
type project struct {
	program *scope.Program
	library *library.Library
	known   map[[2]string]bool
}

var manifests = []string{
	"package.json", "pyproject.toml", "requirements.txt", "setup.py", "go.mod", "Cargo.toml", "pom.xml", "build.gradle", "build.gradle.kts",
}

func (p project) ask(question, name string, answer func(root string) bool) bool {
	root := path.Dir(name)
	for root != "." && !p.isRoot(root) {
		root = path.Dir(root)
	}
	key := [2]string{question, root}
	if _, isKnown := p.known[key]; !isKnown {
		p.known[key] = answer(root)
	}
	return p.known[key]
}

// isRoot reports whether a package starts in a folder. A .NET library is none, since it runs within the programs around it.
func (p project) isRoot(dir string) bool {
	return slices.ContainsFunc(p.program.List(dir), func(entry string) bool {
		if path.Ext(entry) != ".csproj" {
			return slices.Contains(manifests, entry)
		}
		settings, _ := p.program.Peek(path.Join(dir, entry))
		return text.ContainsAny(settings, "<OutputType>Exe", "Sdk.Web", "Sdk.Worker")
	})
}

// isAgent reports whether a file, or what its package depends on, has signs of a framework.
func (p project) isAgent(file *scope.File) bool {
	hasSigns := func(source string) bool { return text.ContainsAny(text.Lower(source), p.library.Spellings().Signs...) }
	return p.ask("agent", file.Path, func(root string) bool {
		return slices.ContainsFunc(manifests, func(manifest string) bool {
			source, _ := p.program.Peek(path.Join(root, manifest))
			return hasSigns(source)
		})
	}) || slices.ContainsFunc(file.Imports, func(n *syntax.Node) bool { return hasSigns(`"` + n.Text + `" ` + n.Doc) })
}

// servesStdio reports whether a file's package speaks MCP on its standard output, and has not pointed printing elsewhere.
func (p project) servesStdio(name string) bool {
	return p.ask("stdio", name, func(root string) bool {
		starts := slices.Collect(maps.Keys(p.library.Words("stdio_servers")))
		redirects := slices.Collect(maps.Keys(p.library.Words("stdout_redirects")))
		serves := false
		for _, file := range p.program.Sources() {
			if !snapshot.Under(file, root) {
				continue
			}
			source, _ := p.program.Peek(file)
			if text.ContainsAny(source, redirects...) {
				return false
			}
			serves = serves || text.ContainsAny(source, starts...) && text.ContainsAny(text.Lower(source), "mcp", "modelcontextprotocol")
		}
		return serves
	})
}

// IsAgentCode reports whether a file, or its package, uses a model's client or a framework, or is named for a part of an agent.
func IsAgentCode(program *scope.Program, known *library.Library, file *scope.File) bool {
	if known.Says("agent_folders", path.Dir(file.Path)) {
		return true
	}
	return project{program: program, library: known, known: map[[2]string]bool{}}.isAgent(file)
}
