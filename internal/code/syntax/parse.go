package syntax

import (
	"path"
	"slices"
)

// maxSource keeps offsets within the 32 bits that tree-sitter has for them.
const maxSource = 1 << 30

// LanguageOf returns the language that a file's extension stands for, or None.
func LanguageOf(name string) Language {
	switch path.Ext(name) {
	case ".py":
		return Python
	case ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs":
		return Script
	case ".go":
		return Go
	case ".java":
		return Java
	case ".cs":
		return CSharp
	case ".rs":
		return Rust
	}
	return None
}

// Parse reads a file in the language of its name. It is safe for concurrent use.
// Root is always a Module, an empty one for a name in no language.
func Parse(name, source string) File {
	b := &builder{source: source}
	module := b.node(Module, 0, len(source))
	switch language := LanguageOf(name); {
	case len(source) > maxSource:
		b.gap(0, len(source))
	case language == Python:
		module.Body = pythonGrammar.parse(b, newPython)
		takeDocstring(module)
	case language == Script:
		module.Body = scriptGrammar(name).parse(b, newScript)
	case language == Java:
		module.Body = javaGrammar.parse(b, newJava)
	case language == CSharp:
		module.Body = csharpGrammar.parse(b, newCSharp)
	case language == Rust:
		module.Body = rustGrammar.parse(b, newRust)
	case language == Go:
		module.Body = parseGo(b)
	}
	slices.SortStableFunc(b.gaps, func(x, y Gap) int { return x.Start - y.Start })
	return File{Root: module, Gaps: b.gaps}
}

// scriptGrammar tells the files in which <T>x is a cast from those that may hold JSX.
func scriptGrammar(name string) *grammar {
	switch path.Ext(name) {
	case ".ts", ".mts", ".cts":
		return &typescriptGrammar
	}
	return &tsxGrammar
}
