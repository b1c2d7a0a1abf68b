package syntax

// #include "flatten.h"
import "C"

import (
	"sync"
	"unsafe"

	// These link in the parser and the grammars that flatten.c calls.
	_ "github.com/smacker/go-tree-sitter/csharp"
	_ "github.com/smacker/go-tree-sitter/java"
	_ "github.com/smacker/go-tree-sitter/python"
	_ "github.com/smacker/go-tree-sitter/rust"
	_ "github.com/smacker/go-tree-sitter/typescript/tsx"
	_ "github.com/smacker/go-tree-sitter/typescript/typescript"
)

// grammar is a tree-sitter language. Its names are loaded on first use.
type grammar struct {
	open  func() *C.TSLanguage
	newer []respelling

	once     sync.Once
	language *C.TSLanguage
	kinds    []string // by symbol; "" for punctuation and keywords
	fields   []string
}

var (
	pythonGrammar     = grammar{open: func() *C.TSLanguage { return C.tree_sitter_python() }, newer: newerPython}
	typescriptGrammar = grammar{open: func() *C.TSLanguage { return C.tree_sitter_typescript() }, newer: newerScript}
	tsxGrammar        = grammar{open: func() *C.TSLanguage { return C.tree_sitter_tsx() }, newer: newerScript}
	javaGrammar       = grammar{open: func() *C.TSLanguage { return C.tree_sitter_java() }}
	csharpGrammar     = grammar{open: func() *C.TSLanguage { return C.tree_sitter_c_sharp() }, newer: newerCSharp}
	rustGrammar       = grammar{open: func() *C.TSLanguage { return C.tree_sitter_rust() }}

	allocatorOnce sync.Once
)

func (g *grammar) load() {
	allocatorOnce.Do(func() { C.septet_install_allocator() })
	const namedSymbol = 0
	g.language = g.open()
	g.kinds = make([]string, C.ts_language_symbol_count(g.language))
	for symbol := 1; symbol < len(g.kinds); symbol++ {
		if C.ts_language_symbol_type(g.language, C.uint16_t(symbol)) == namedSymbol {
			g.kinds[symbol] = C.GoString(C.ts_language_symbol_name(g.language, C.uint16_t(symbol)))
		}
	}
	g.fields = make([]string, C.ts_language_field_count(g.language)+1)
	for field := 1; field < len(g.fields); field++ {
		g.fields[field] = C.GoString(C.ts_language_field_name_for_id(g.language, C.uint16_t(field)))
	}
}

// parse returns the statements of the builder's source, as the lowering that newLanguage makes gives them.
func (g *grammar) parse(b *builder, newLanguage func(*concrete) language) []*Node {
	g.once.Do(g.load)
	tree := g.read(b.source)
	if tree.gaps.count > 0 {
		if older := respell(b.source, g.newer); older != b.source {
			retried := g.read(older)
			if retried.gaps.count < tree.gaps.count {
				tree, retried = retried, tree
			}
			C.septet_free(retried)
		}
	}
	defer C.septet_free(tree)
	for _, gap := range rowsOf(tree.gaps) {
		b.gap(int(gap.start), int(gap.end))
	}
	if ref(tree.nodes.count) <= root {
		return nil
	}
	c := &concrete{builder: b, kinds: g.kinds, fields: g.fields, rows: rowsOf(tree.nodes), comments: rowsOf(tree.comments)}
	c.language = newLanguage(c)
	return c.body(root)
}

// parseExpression parses a part of the source as a statement of its own. If that finds no error,
// it hands the tree to lower, which must not keep it.
func (g *grammar) parseExpression(b *builder, start, end int, lower func(*concrete)) {
	tree := g.read(b.source[start:end] + "\n;")
	defer C.septet_free(tree)
	if tree.gaps.count > 0 || ref(tree.nodes.count) <= root {
		return
	}
	rows := rowsOf(tree.nodes)
	for r := root; int(r) < len(rows); r++ {
		rows[r].start = min(rows[r].start+uint32(start), uint32(end))
		rows[r].end = min(rows[r].end+uint32(start), uint32(end))
	}
	lower(&concrete{builder: b, kinds: g.kinds, fields: g.fields, rows: rows})
}

func (g *grammar) read(source string) C.septet_tree {
	return C.septet_parse(g.language, (*C.char)(unsafe.Pointer(unsafe.StringData(source))), C.uint32_t(len(source)))
}

// row has the layout of septet_row.
type row struct {
	symbol, field uint16
	start, end    uint32
	after         ref
}

func rowsOf(rows C.septet_rows) []row {
	return unsafe.Slice((*row)(unsafe.Pointer(rows.at)), rows.count)
}
