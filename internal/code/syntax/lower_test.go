package syntax

import "testing"

// example is source code and the statements that it should give, as show prints them.
type example struct{ source, want string }

func checkExamples(t *testing.T, name string, examples []example) {
	t.Helper()
	for _, e := range examples {
		file := Parse(name, e.source)
		if got := showAll(file.Root.Body); got != e.want || len(file.Gaps) > 0 {
			t.Errorf("%s\n got %s\nwant %s\ngaps %v", e.source, got, e.want, file.Gaps)
		}
		if err := checkShape(file, e.source); err != nil {
			t.Errorf("%s\n%v", e.source, err)
		}
	}
}

func TestPython(t *testing.T) { checkExamples(t, "a.py", pythonExamples) }
func TestGo(t *testing.T)     { checkExamples(t, "a.go", goExamples) }

func TestScript(t *testing.T) {
	checkExamples(t, "a.ts", scriptExamples)
	checkExamples(t, "a.tsx", scriptExamples)
	checkExamples(t, "a.mts", []example{{`<T>x`, `x`}})
	checkExamples(t, "a.js", []example{
		{`<A b={c} d="e" {...f}>g {h(<i j={k}/>)}{/* l */}</A>`, `Other([c Spread(=f) Call(h [Other([k])])])`},
	})
}

var pythonExamples = []example{
	{``, ``},
	{`import a.b, c.d as e`, `Import(a 'a' ="a.b") Import(e 'c.d')`},
	{"from ..m import (a, b as c)\nfrom m import *", `Import(a '..m' doc"a") Import(c '..m' doc"b") Import('m' doc"*")`},
	{"@t.tool(x=1)\n@u\nasync def f(a, b: int = 2, *c: str, d=None, **e) -> R:\n  '''One.\n\n    Two.\n  Three.\n  '''\n  return await g()",
		`Func(f doc"One.\n\n  Two.\nThree." @[Call(Member(tool t) [Pair(x =1)]) u] :R [Param(a) Param(b :int =2) Param(c '*' ` +
			`:str) Param(d =null) Param(e '**')] {Return(=Call(g))})`},
	{"def f(a, /, *, b): pass", `Func(f [Param(a) Param(b)])`},
	{"class A(B, m=C):\n  # note\n  'Doc.'\n  x: list[int] | None = 1\n  y: t.Dict[str, int]",
		`Class(A doc"Doc." [B Pair(m =C)] {Assign('=' x :Binary('|' Index(list =int) =null) =1) Assign('=' y :Index(Member(Dict ` +
			`t) =List([str int])))})`},
	{"a, *b = c = d\ne += 1\n(f := 2)", `Assign('=' List([a Spread(=b)]) =Assign('=' c =d)) Assign('+=' e =1) Assign('=' f =2)`},
	{`f(a, *b, **c)`, `Call(f [a Spread(=b) Spread(=c)])`},
	{`[*a.b(), *c[0], *d.e]`, `List([Spread(=Call(Member(b a))) Spread(=Index(c =0)) Spread(=Member(e d))])`},
	{`f(x, *a.b(), *c + d)`, `Call(f [x Spread(=Call(Member(b a))) Spread(=Binary('+' c =d))])`},
	{`x = {"a": True, k: (1,), **r}`, `Assign('=' x =Object([Pair(a =true) Pair(k =List([1])) Spread(=r)]))`},
	{`f("a\n\x41\u00e9\101\d" 'b', r"\n\\", b"\xff", """q"x""", "")`, `Call(f ["a\nAéA\\db" "\\n\\\\" "\xff" "q\"x" ""])`},
	{`f("a" f"b{{{c!r:>3}}}" "d", f"e")`, `Call(f [Template(["ab{" c "}d"]) Template(["e"])])`},
	{`[-1, 0x1F, 1_000, 0o17, 1.5e3, 2j, -1e999]`, `List([-1 31 1000 15 1.5e3 2 -Inf])`},
	{`a[1:2], a[:], a[b]`, `List([Index(':' a =List([1 2])) Index(':' a) Index(a =b)])`},
	{`not a and b not in c or d is not e`, `Binary('||' Binary('&&' Unary('!' =a) =Binary('not in' b =c)) =Binary('is not' d =e))`},
	{`0 < x <= 9`, `Binary('&&' Binary('<' 0 =x) =Binary('<=' x =9))`},
	{"if a: b\nelif c: d\nelse: e", `If(a {b} else{If(c {d} else{e})})`},
	{`a if b else lambda x=1: x`, `If(b {a} else{Func([Param(x =1)] {Return(=x)})})`},
	{
		"match a:\n  case 'x' | -1: b\n  case C.D if e: f\n  case _: g",
		`Switch(a [Case(["x" -1] {b}) Case([Member(D C)] {If(e {f})}) Case({g})])`,
	},
	{"for a, b in c:\n  continue\nwhile d:\n  break", `Loop('for' List([a b]) =c {Jump('continue')}) Loop('while' =d {Jump('break')})`},
	{`f(a for b in c if d for a in b)`, `Call(f [Loop('for' b =c [d] {Loop('for' a =b {a})})])`},
	{`{k: v for k in c}`, `Loop('for' k =c {Pair(k =v)})`},
	{
		"try: a\nexcept (E, F) as e: raise\nexcept: raise G from h\nelse: b\nfinally: c",
		`Try([Catch(e :List([E F]) {Raise()}) Catch({Raise(=G)})] {a} else{b c})`,
	},
	{
		"async with a() as b, c, d as (e, f): yield g",
		`With([Assign('=' b =Call(a)) Assign('=' =c) Assign('=' List([e f]) =d)] {Return('yield' =g)})`,
	},
	{"with (a as b, c as d.e): f", `With([Assign('=' b =a) Assign('=' Member(e d) =c)] {f})`},
	{`assert f(), m`, `If(Unary('!' =Call(f)) {Raise(=m)})`},
	{"\ufeffx = '''a\r\nb'''\r\n", `Assign('=' x ="a\nb")`},
}

var scriptExamples = []example{
	{``, ``},
	{`import a, {b as c, type D} from "m"; import * as e from "n"; import "o"; import f = require("p")`,
		`Import(a 'm' doc"default") Import(c 'm' doc"b") Import(D 'm' doc"D") Import(e 'n') Import('o') Import(f 'p')`},
	{`const a = require("m"), {b, c: d} = require("n"), e = require("o").f; require("p")`,
		`Import(a 'm') Import(b 'n' doc"b") Import(d 'n' doc"c") Import(e 'o' doc"f") Import('p')`},
	{`export {a as b, default as c} from "m"; export * from "n"; export * as d from "o"; export {e, f as g}`,
		`Import(b 'm' doc"a") Import(c 'm' doc"default") Import('n' doc"*") Import(d 'o') Assign('=' g =f)`},
	{`export default f(1)`, `Assign('=' default =Call(f [1]))`},
	{`export default async function f() {}`, `Func(f) Assign('=' default =f)`},
	{"/**\n * One.\n * Two.\n */\n" +
		"export async function f<T>(a: string, {b, c: d = 1, e = 2}: P = {}, ...r: T[]): Promise<T> { return await g<T>(a!) as T }",
		`Func(f doc"One.\nTwo." :Promise [Param(a :string) Param(Object([Pair(b =b) Pair(c =d) Pair(e =e)]) :P =Object()) Param(r ` +
			`'*' :List(:T))] {Return(=Call(g [a]))})`},
	{"// One.\n// Two.\nconst f = x => x", `Assign('=' doc"One.\nTwo." f =Func(doc"One.\nTwo." [Param(x)] {Return(=x)}))`},
	{"a // no\nfunction f() {}\n/** no */\n\nfunction g() {}", `a Func(f) Func(g)`},
	{"@d export class A extends B<T> implements I {\n/** X. */\n@e x: n.T | null = 1\n/** M. */\n@f() m() { this.#y++ }\n}",
		`Class(A @[d] [B] {Assign('=' doc"X." @[e] x :Binary('|' Member(T n) =null) =1) Func(m doc"M." @[Call(f)] {Assign('+=' ` +
			`Member(#y this) =1)})})`},
	{`enum E { A, B = "b" } interface I {} type T = 1; namespace N { { f() } }`, `Class(E {Assign('=' A) Assign('=' B ="b")}) Call(f)`},
	{
		`x = {a, "b": undefined, [c]: 1, ...d, e() {}} satisfies T`,
		`Assign('=' x =Object([Pair(a =a) Pair(b =null) Pair(c =1) Spread(=d) Pair(e =Func(e))]))`,
	},
	{`let [a, , ...b] = new C(d?.e, f?.[0]), g`, `Assign('=' List([a Spread(=b)]) =Call('new' C [Member(e d) Index(f =0)])) Assign('=' g)`},
	{
		`f('a\n\u{1F600}\ud83d\ude00\x41\d', -0x10, 1_0n, .5, /r/, import.meta.env)`,
		`Call(f ["a\n😀😀Ad" -16 10 .5 Other('regex') Member(env Member(meta import))])`,
	},
	{"f(`a${b}\\`c`, t`d`)", "Call(f [Template([\"a\" b \"`c\"]) Template(t [\"d\"])])"},
	{
		`!a && b === c ? d ?? e : typeof f`,
		`If(Binary('&&' Unary('!' =a) =Binary('===' b =c)) {Binary('??' d =e)} else{Unary('typeof' =f)})`,
	},
	{`if (a) b; else if (c) { d } else { e }`, `If(a {b} else{If(c {d} else{e})})`},
	{`switch (a) { case 1: case 2: { b; break } default: c }`, `Switch(a [Case([1 2] {b Jump('break')}) Case({c})])`},
	{
		`for (let i = 0; i < n; i--) a; for (;;) continue`,
		`Loop('while' =Binary('<' i =n) [Assign('=' i =0) Assign('-=' i =1)] {a}) Loop('while' {Jump('continue')})`,
	},
	{`l: for await (const a of b) c; do d; while (e)`, `Loop('for' a =b {c}) Loop('while' =e {d})`},
	{`try { a } catch (e: any) { throw e } finally { b }`, `Try([Catch(e :any {Raise(=e)})] {a} else{b})`},
	{`function* f(a: {b?: "c"}) { yield a }`, `Func(f [Param(a :Object([Pair(b ="c")]))] {Return('yield' =a)})`},
}

var goExamples = []example{
	{`package p; import ("a/b/v2"; c "d"; "e.in/yaml.v3")`, `Import(b 'a/b/v2') Import(c 'd') Import(yaml 'e.in/yaml.v3')`},
	{"package p\n// M does.\nfunc (s *S[T]) M(a, b int, c ...m.T) (x []T, err error) { return nil, f(c...) }",
		`Func(M 'S' doc"M does." Param(s :S) :List([List(:T) error]) [Param(a :int) Param(b :int) Param(c '*' :Member(T m))] ` +
			`{Return(=List([null Call(f [Spread(=c)])]))})`},
	{"package p\n// S is.\ntype S struct {\n*B\nA string `json:\"a\"`\n// C is.\nC map[string]int\n}\ntype I interface{}",
		`Class(S doc"S is." [B] {Assign('=' doc"json:\"a\"" A :string) Assign('=' doc"C is." C :Object(:int))})`},
	{"package p\nconst a, b = -0x10, `r\\n`\nvar c, d T", `Assign('=' a =-16) Assign('=' b ="r\\n") Assign('=' c :T) Assign('=' d :T)`},
	{`package p; var _ = f(&T{A: true}, T{}, []T{}, []*T{{A: 1}}, map[K]V{"a": 1, k: 2}, T{1})`,
		`Assign('=' _ =Call(f [Object(:T [Pair(A =true)]) Object(:T) List(:List(:T)) List(:List(:T) [Object(:T [Pair(A =1)])]) ` +
			`Object(:Object(:V) [Pair(a =1) Pair(k =2)]) List(:T [1])]))`},
	goBody(`a, b := x, y; a, err := f(); i++; j *= 2`,
		`Assign('=' a =x) Assign('=' b =y) Assign('=' List([a err]) =Call(f)) Assign('+=' i =1) Assign('*=' j =2)`),
	goBody(`f([]byte(*a), b.(T), G[T](c), g[string](), h[k](), d[1:], !e)`,
		`Call(f [a b Call(G [c]) Call(g) Call(Index(h =k)) Index(':' d =1) Unary('!' =e)])`),
	goBody(`if a := b; c { d() } else if e { { return } }`, `If(c [Assign('=' a =b)] {Call(d)} else{If(e {Return()})})`),
	goBody(`switch a := b; a { case 1, 2: break; default: c() }`,
		`Assign('=' a =b) Switch(a [Case([1 2] {Jump('break')}) Case({Call(c)})])`),
	goBody(`select { case <-a: }`, `Switch([Case([Unary('<-' =a)])])`),
	goBody(`for k, v := range m {}; for {}; for i := 0; a; i++ {}`,
		`Loop('for' List([k v]) =m) Loop('while') Loop('while' =a [Assign('=' i =0) Assign('+=' i =1)])`),
	goBody(`defer a(); go func() { b() }()`, `Call(a) Call(Func({Call(b)}))`),
}

func goBody(statements, want string) example {
	return example{"package p; func f() { " + statements + " }", "Func(f {" + want + "})"}
}
