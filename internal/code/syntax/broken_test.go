package syntax

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
)

var examplesByFile = map[string][]example{
	"a.py": pythonExamples, "a.ts": scriptExamples, "a.tsx": scriptExamples, "a.go": goExamples,
	"a.java": javaExamples, "a.cs": csharpExamples, "a.rs": rustExamples,
}

func functionNames(file File) (names []string) {
	for _, n := range file.Root.Body {
		if n.Kind == Func {
			names = append(names, n.Name)
		}
	}
	return names
}

func TestErrorCostsOnlyItsRegion(t *testing.T) {
	for _, c := range []struct{ name, before, broken, after string }{
		{"a.py", "def a(): pass\n", "x = = 1 $\n", "def z(): pass\n"},
		{"a.py", "def a(): pass\n", "def b[T $ int](): pass\n", "def z(): pass\n"},
		{"a.ts", "function a() {}\n", "const x = f(1 2 #);\n", "function z() {}\n"},
		{"a.tsx", "function a() {}\n", "if (x { y() }\n", "function z() {}\n"},
		{"a.go", "package p\nfunc a() {}\n", "func b() { if x {\n}\n// Z.\nfunc", " z() {}\n"},
		{"a.go", "package p\nfunc a() {}\n", strings.Repeat("var = $\n", 50), "func z() {}\n"},
		{"a.java", "void a() {}\n", "void b() { f(1 2 #); }\n", "void z() {}\n"},
		{"a.cs", "void a() {}\n", "void b() { f(1 2 `); }\n", "void z() {}\n"},
		{"a.rs", "fn a() {}\n", "fn b() { f(1 2 `); }\n", "fn z() {}\n"},
		{"a.go", "", "func a() {}\n", "func z() {}\n"},
	} {
		source := c.before + c.broken + c.after
		file := Parse(c.name, source)
		if names := functionNames(file); !slices.Contains(names, "a") || !slices.Contains(names, "z") {
			t.Errorf("%q gave %s", source, show(file.Root))
		}
		if len(file.Gaps) == 0 || file.Gaps[0].Start < len(c.before) {
			t.Errorf("%q has gaps %v", source, file.Gaps)
		}
	}
}

func TestPositions(t *testing.T) {
	for name, source := range map[string]string{
		"a.py": "# é\ndef run(arg): obj.member(key=1)",
		"a.ts": "// é\nfunction run(arg) { obj.member({key: 1}) }",
		"a.go": "package p // é\nvar = \nfunc run(arg T) { obj.member(T{key: 1}) }",
	} {
		var names []string
		Parse(name, source).Root.Walk(func(n *Node) bool {
			if n.NameEnd > 0 {
				names = append(names, source[n.NameStart:n.NameEnd])
			} else if n.Kind == Number {
				names = append(names, source[n.Start:n.End])
			}
			return true
		})
		if got := strings.Join(names, " "); got != "run arg member key 1" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestDeepNestingIsCut(t *testing.T) {
	const levels = 5000
	for name := range examplesByFile {
		before, after := "x = ", "\ndef z(): pass"
		switch LanguageOf(name) {
		case Script:
			after = "\nfunction z() {}"
		case Java, CSharp:
			after = ";\nvoid z() {}"
		case Rust:
			after = ";\nfn z() {}"
		case Go:
			before, after = "package p\nvar x = ", "\nfunc z() {}"
		}
		for _, deep := range []string{
			strings.Repeat(`"a"+`, levels) + `"b"`,
			strings.Repeat("f(", levels) + strings.Repeat(")", levels),
			"a" + strings.Repeat(".b()", levels),
		} {
			file := Parse(name, before+deep+after)
			err := checkShape(file, before+deep+after)
			if err != nil || len(file.Gaps) == 0 || !slices.Contains(functionNames(file), "z") {
				t.Errorf("%s %.12s: %v, gaps %v, functions %v", name, deep, err, file.Gaps, functionNames(file))
			}
		}
	}
}

var hostilePieces = []string{
	"(", "[", "{", ")", "<", "a<", "<a>", "(a,", "(a)=>", "a?(", "`${", `f"{`, `"`, "'''", "/*", "/", "\\\n", "\x00", "\xff",
	"#\n", "//\n", "\n", "-", "@", "@a\n", "a ", "a<b<", "*a.", "if a:", "lambda:", "if a:b\nel", "func(){", "func \n", "[]", "{a:", "$ ) ",
}

func TestHostileInput(t *testing.T) {
	for name := range examplesByFile {
		for _, piece := range hostilePieces {
			source := "package p\nvar x = " + strings.Repeat(piece, 500)
			if err := checkShape(Parse(name, source), source); err != nil {
				t.Errorf("%s %q: %v", name, piece, err)
			}
		}
	}
}

// Python's scanner reads to the end of a block of comments for each line of it.
func TestQuadraticInputIsGivenUp(t *testing.T) {
	source := "def a(): pass\ndef f():\n  b\n" + strings.Repeat("  # note\n", 3000) + "  c\n"
	first, second := Parse("a.py", source), Parse("a.py", source)
	if len(first.Gaps) == 0 || !slices.Equal(first.Gaps, second.Gaps) || !slices.Contains(functionNames(first), "a") {
		t.Errorf("gaps %v then %v, functions %v", first.Gaps, second.Gaps, functionNames(first))
	}
}

// The languages run at once, so that the race detector sees Parse used concurrently.
func TestMangledSourceKeepsItsShape(t *testing.T) {
	var group sync.WaitGroup
	for name, examples := range examplesByFile {
		group.Go(func() {
			random := rand.New(rand.NewPCG(7, 7))
			for range 2000 {
				source := mangle(random, examples)
				if err := checkShape(Parse(name, source), source); err != nil {
					t.Errorf("%s %q: %v", name, source, err)
					return
				}
			}
		})
	}
	group.Wait()
}

// mangle replaces a few stretches of an example with nothing, a hostile piece or a part of another.
func mangle(random *rand.Rand, examples []example) string {
	source := examples[random.IntN(len(examples))].source
	for range 1 + random.IntN(3) {
		other := examples[random.IntN(len(examples))].source
		inserts := []string{"", hostilePieces[random.IntN(len(hostilePieces))], other[random.IntN(len(other)+1):]}
		from := random.IntN(len(source) + 1)
		source = source[:from] + inserts[random.IntN(len(inserts))] + source[min(len(source), from+random.IntN(8)):]
	}
	return source
}

func BenchmarkParse(b *testing.B) {
	for name, examples := range examplesByFile {
		var text strings.Builder
		for _, e := range examples {
			if LanguageOf(name) == Go && text.Len() > 0 {
				e.source = strings.TrimLeft(strings.TrimPrefix(e.source, "package p"), ";")
			}
			text.WriteString(strings.TrimPrefix(e.source, "\ufeff") + "\n")
		}
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(text.Len()))
			for b.Loop() {
				Parse(name, text.String())
			}
		})
	}
}
