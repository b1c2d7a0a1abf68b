package syntax

import "testing"

func TestJava(t *testing.T)   { checkExamples(t, "a.java", javaExamples) }
func TestCSharp(t *testing.T) { checkExamples(t, "a.cs", csharpExamples) }
func TestRust(t *testing.T)   { checkExamples(t, "a.rs", rustExamples) }

var javaExamples = []example{
	{
		`package a.b; import c.D; import static c.D.e; import f.*;`,
		`Import('a.b' doc"*") Import(D 'c' doc"D") Import(e 'c.D' doc"e") Import('f' doc"*")`,
	},
	{
		`/** Doc. */ @A(x = @B) class C<T> extends D<T> implements E { static final String F = "f", G; C(int h) { super(h); } }`,
		`Class(C doc"Doc." @[Call(A [Pair(x =Call(B))])] [Index(D =T) E] {Assign('=' F :String ="f") Assign('=' G :String) ` +
			`Func(constructor [Param(h :int)] {Call(super [h])})})`,
	},
	{
		`interface A { @T({"a", "b"}) List<B> f(@P("c") int[] c, String... d); }`,
		`Class(A {Func(f @[Call(T [List(["a" "b"])])] :Index(List =B) [Param(c @[Call(P ["c"])] :List(:int)) Param(d '*')])})`,
	},
	{`record A(String b) {} enum C { D, E }`, `Class(A {Assign('=' b :String)}) Class(C 'enum' {Assign('=' D) Assign('=' E)})`},
	{"f(1L, 0x1F, 1.5f, 'c', \"\"\"\n  a\n   b\n  \"\"\", (T) x, T.class, T::g);", `Call(f [1 31 1.5 "c" "a\n b" x T Member(g T)])`},
	{
		`var a = new java.io.File(b[0]); a.c += -1; i++;`,
		`Assign('=' a =Call('new' File [Index(b =0)])) Assign('+=' Member(c a) =-1) Assign('+=' i =1)`,
	},
	{
		`f(List.of(a), Map.of("b", c), new String[] {d}, "e".equals(g));`,
		`Call(f [List([a]) Object([Pair(b =c)]) List([d]) Binary('==' g ="e")])`,
	},
	{
		`T.builder(a).b(c).d(e, f).build(); g.h().build();`,
		`Call('new' T [a Pair(b =c) Pair(d =List([e f]))]) Call(Member(build Call(Member(h g))))`,
	},
	{`f(a -> a, (b, c) -> { return; });`, `Call(f [Func([Param(a)] {Return(=a)}) Func([Param(b) Param(c)] {Return()})])`},
	{
		`try (var a = f()) { g(); } catch (B | C e) { throw e; } finally { h(); }`,
		`Try([Catch(e :List([B C]) {Raise(=e)})] {With([Assign('=' a =Call(f))] {Call(g)})} else{Call(h)})`,
	},
	{`for (T a : b) continue; for (int i = 0; c; i--) break;`, `Loop('for' a =b {Jump('continue')}) ` +
		`Loop('while' =c [Assign('=' i :int =0) Assign('-=' i =1)] {Jump('break')})`},
	{
		`switch (a) { case 1: case 2: f(); break; default: g(); }`,
		`Switch([Case([Binary('==' a =1) Binary('==' a =2)] {Call(f) Jump('break')}) Case({Call(g)})])`,
	},
	{
		`x = switch (f()) { case A -> 1; default -> throw e; };`,
		`Assign('=' x =Call(Func({Assign('=' (subject) =Call(f)) Switch([Case([Binary('==' (subject) =A)] {Return(=1)}) ` +
			`Case({Raise(=e)})])})))`,
	},
	{`if (!(a instanceof B c)) return;`, `Assign('=' c) If(Unary('!' =Binary('instanceof' Assign('=' c =a) =Other())) {Return()})`},
}

var csharpExamples = []example{
	{`using A.B; using C = D.E; namespace F { class G {} }`, `Import('A.B' doc"*") Import(C 'D' doc"E") Import('F' doc"*") Class(G)`},
	{
		`[A(1, b: 2, C = true), D] class E(int f) : G<H>(f), I { const string J = "j"; E() {} }`,
		`Class(E @[Call(A [1 Pair(b =2) Pair(C =true)]) Call(D)] [Index(G =H) I] {Assign('=' f :int) Assign('=' J :string ="j") ` +
			`Func(constructor)})`,
	},
	{
		`class A { string B => "b"; C? D { get; } = new(); int E { get { return 1; } } }`,
		`Class(A {Assign('=' B :string ="b") Assign('=' D :Binary('|' C =null) =Call('new' C)) Func(E :int {Return(=1)})})`,
	},
	{
		`class A { [T] async Task<B> F([D("c")] int c = 1, params int[] d) => await base.G(this).ConfigureAwait(false); }`,
		`Class(A {Func(F @[Call(T)] :Index(Task =B) [Param(c @[Call(D ["c"])] :int =1) Param(d '*')] {Return(=Call(Member(G ` +
			`super) [this]))})})`,
	},
	{
		"f(\"a\\n\", @\"b\"\"\\\", $\"c{d:x}{{\", \"\"\"\n  e\n  \"\"\", 1.5m, 2UL, nameof(g.h));",
		`Call(f ["a\n" "b\"\\" Template(["c" d "{"]) "e" 1.5 2 "h"])`,
	},
	{
		`f(new A(b) { C = 1 }, new D { 1, 2 }, new E { ["f"] = 1 }, new { g, H = 1 });`,
		`Call(f [Call('new' A [b Pair(C =1)]) List([1 2]) Object([Pair(f =1)]) Object([Pair(g =g) Pair(H =1)])])`,
	},
	{
		`f(a?.b!, c[..2], d.G<T>(), d.G<T>(e), x ?? throw y);`,
		`Call(f [Member(b a) Index(':' c =2) Call(Member(G d) [T]) Call(Member(G d) [e]) x])`,
	},
	{`if (!f(out var a)) return;`, `Assign('=' a) If(Unary('!' =Call(f [a])) {Return()})`},
	{
		`f(a is null || b, a is not (1 or 2));`,
		`Call(f [Binary('||' Binary('==' a =null) =b) Binary('&&' Binary('!=' a =1) =Binary('!=' a =2))])`,
	},
	{
		`x = a switch { 1 when b => 2, _ => 3 };`,
		`Assign('=' x =Call(Func({Switch([Case([Binary('&&' Binary('==' a =1) =b)] {Return(=2)}) Case({Return(=3)})])})))`,
	},
	{`foreach (var (a, b) in c) using (var d = f()) g();`, `Loop('for' List([a b]) =c {With([Assign('=' d =Call(f))] {Call(g)})})`},
	{`try { f(); } catch (A e) { throw; } catch { }`, `Try([Catch(e :A {Raise()}) Catch()] {Call(f)})`},
	// The grammar knows none of these.
	{"#:package A\nint[] a = [], b = [1, 2,];\nc?.d = 1;\nclass E : F;\n", `Assign('=' a :List(:int) =List()) ` +
		`Assign('=' b :List(:int) =List([1 2])) Assign('=' Member(d c) =1) Class(E [F])`},
	{"f(\n#if A\n b,\n#else\n c,\n#endif\n d);", `Call(f [b c d])`},
}

var rustExamples = []example{
	{
		`use a::{b, c::{self, D as E}, f::*}; use g; mod h; #[cfg(test)] mod i { fn j() {} }`,
		`Import(b 'a' doc"b") Import(c 'a' doc"c") Import(E 'a.c' doc"D") Import('a.f' doc"*") Import(g 'g') Import(h 'self' doc"h")`,
	},
	{
		"/// Doc.\n#[t(a = concat!(\"b\", C), d(e = true))]\nstruct S {\n/// Field.\nf: Option<&'a [u8]> }",
		`Class(S doc"Doc." @[Call(t [Pair(a =Template(["b" C])) Pair(d =Object([Pair(e =true)]))])] ` +
			`{Assign('=' doc"Field." f :Index(Option =List(:u8)))})`,
	},
	{
		`impl T for S { const A: u8 = 1u8; async fn f(&self, P(Q { b, .. }): P<Q>) -> Self { Self::g(b).await?.clone() } }`,
		`Assign('=' S.A :u8 =1) Func(f 'S' Param(self :S) :S [Param(Object([Pair(b =b)]) :Index(P =Q))] {Return(=Call(Member(g S) [b]))})`,
	},
	{`fn f() { if a { Ok(b) } else { g(); Err(c) } }`, `Func(f {If(a {Return(=b)} else{Call(g) Raise(=c)})})`},
	{
		`let a = match b { Some(c) => c, None => return };`,
		`Assign('=' (value)) Switch([Case([Assign('=' c =b)] {Assign('=' (value) =c)}) Case([Binary('==' b =null)] {Return()})]) ` +
			`Assign('=' a =(value))`,
	},
	{`let Some(a) = b else { return };`, `Assign('=' a =b) If(Other() {Return()})`},
	{`if let Err(e) = f() && g { h(); }`, `If(Binary('&&' Assign('=' e =Unary('!' =Call(f))) =g) {Call(h)})`},
	{`for (a, b) in c.iter() { loop { break; } }`, `Loop('for' List([a b]) =c {Loop('while' {Jump('break')})})`},
	{
		`f(S { a, b: *c, ..d }, &e[..2], g.0, |h| h, async { i });`,
		`Call(f [Object(:S [Pair(a =a) Pair(b =c) Spread(=d)]) Index(':' e =2) Index(g =0) Func([Param(h)] {Return(=h)}) ` +
			`Call(Func({Return(=i)}))])`,
	},
	{`format!("a{}{{{b}{c:?}", d.e(1), c = 2);`, `Template(["a" Call(Member(e d) [1]) "{" b 2])`},
	{`log::info!(a = %b, ?c, "d");`, `Call(Member(info log) [Pair(a =b) c Template(["d"])])`},
	{`f(vec![a, b], json!({"c": [d], "e": g(h)}));`, `Call(f [List([a b]) Object([Pair(c =List([d])) Pair(e =Call(g [h]))])])`},
	{
		`ensure!(matches!(a, "b" | "c"), "d"); bail!(e);`,
		`If(Unary('!' =Binary('in' a =List(["b" "c"]))) {Raise(=Template(["d"]))}) Raise(=Call(bail [e]))`,
	},
	{`m!(a => b);`, `Call(m [Other([a b])])`},
	{"f(r#\"a\"\\\"#, \"b\\\n   c\\u{e9}\");", `Call(f ["a\"\\" "bcé"])`},
}
