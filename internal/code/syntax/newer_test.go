package syntax

import "testing"

func TestValidSyntaxLeavesNoGap(t *testing.T) {
	for name, sources := range map[string][]string{
		"a.ts": {
			`interface A { rules?: import("./shared").Config["rules"] }`,
			`let entries: import("node:fs").Dirent[]`,
			`let a: Array<import('./x').Y<string>>; const m = await import("./x").then((m) => m.y)`,
			`const a = await vi.importActual<typeof import("./x")>("./x")`,
			`type A = keyof import("./x").Y; type B = (typeof import("./x"))["y"]`,
			`export type * from "./x"`, `export type * as x from "./x"`,
			`import a from "./a.json" with { type: "json" }`, `import a from "./a.json" assert { type: "json" }`,
			`export { default } from "./a.json" with { type: "json" }`,
			`import defer * as x from "./x"`,
			`async function f() { await using a = open(); using b = open(); for (using c of d) {} }`,
			`class A { accessor x = 1; static accessor y = 2; declare z: string; override f() {} static { g() } #p = 1; h(o) { ` +
				`return #p in o } }`,
			`function f<const T>(a: T) {}`, `interface A<in out T, in U, out V> {}`,
			`type A<T> = T extends [infer U extends string] ? U : never`, `type A = abstract new () => void`,
			`const a = b satisfies C; const d = e<string>; a ??= 1; const r = /[\p{L}--[a-z]]/v`,
			"const rows = await sql<Row[]>`select 1`", "const a = styled.div<{ b: 1 }>`x`",
			`type A = [first: string, second?: number, ...rest: boolean[]]`,
			`function f(a: unknown): asserts a is string {}`, `declare global { var a: 1 }`,
			"interface A {\n  a: string\n  <T>(b: T): void\n}", "interface A {\n  get a(): string\n  set a(b)\n}",
			`export * as default from "./x"; export { a as "b c" }`, `const a = { using: 1, accessor: 2, satisfies: 3 }; using.x = 1`,
			`export default abstract class A {}`, `let unique = 1; if (a < unique.length) {}`, `export namespace a.b {}`,
			"interface A { abstract: string; in: 1 }", "interface A {\n  b: string\n  in: 1\n}",
		},
		"a.tsx": {`const a = <a href="x?a=1&b=2">Tom & Jerry</a>`, `const a = <p>R&D</p>`, `const f = <T,>(a: T) => <A<T> b={a} {...c} />`},
		"a.js":  {`const a = b < c, d = e > (f)`, `for (let i = 0; i < a.length; i++) { type = 1; declare(module) }`, `a ? (b) : c => d`},
		"a.py": {
			"try:\n    f()\nexcept A, B:\n    pass\n", "try:\n    f()\nexcept* A:\n    pass\n", "a = t\"x {y}\"\n",
			"def f[T: int = str, *Ts, **P](a: T): pass\n", "type A[T = int] = list[T]\n", "class A[T = int]: pass\n",
			"a = f\"{b[\"c\"]!r:>{w}} {d=}\"\n", "def f(*a: *Ts): return *a, 1\n",
			"with (open(a) as b, open(c) as d):\n    pass\n", "match a:\n    case {\"b\": [c, *_]} if c:\n        pass\n",
			"print(a, file=b)\nprint >> c\nmatch = type = 1\n", "def f():\n    a = (b +\nc)\n    return a\n", "a[*b] = 1\n",
		},
	} {
		for _, source := range sources {
			if gaps := Parse(name, source).Gaps; len(gaps) > 0 {
				t.Errorf("%s: %s\n  has gaps %v", name, source, gaps)
			}
		}
	}
}
