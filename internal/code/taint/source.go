package taint

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
)

// This file decides where data that must not go everywhere comes from.

var sourceClasses = map[string]Class{
	"credential": Credential, "environment": Environment, "headers": Headers,
	"traceback": Traceback, "body": Body, "file": File, "outside": Outside,
}

// named evaluates a variable or a member.
func (r *run) named(n *syntax.Node) *Value {
	var entry *library.Entry
	if language := r.Function.File.Language; r.Library.Mentions(language, n.Name) && (n.Is(syntax.Member) || n.Name == "environ") {
		entry = r.target(n).entry
	}
	if n.Is(syntax.Name) {
		v := unknown
		if symbol := r.Function.File.Symbol(n); symbol != nil {
			v = r.load(symbol)
		}
		return r.modelled(n, entry, r.byName(n, n.Name, v))
	}
	holder := r.eval(n.Target)
	if entry != nil && entry.Guard != nil && entry.Guard.As == "" {
		return r.guarded(n, entry.Guard, holder)
	}
	if n.Name == "length" || n.Name == "size" {
		return plain
	}
	return r.modelled(n, entry, r.selected(n, holder, n.Name))
}

func (r *run) modelled(n *syntax.Node, entry *library.Entry, v *Value) *Value {
	if entry == nil || entry.Source == nil || sourceClasses[entry.Source.Kind] == Given {
		return v
	}
	return r.source(n, sourceClasses[entry.Source.Kind], v)
}

// selected takes a field, which its name may show to be sensitive.
func (r *run) selected(n *syntax.Node, holder *Value, name string) *Value {
	if slices.ContainsFunc(holder.taints, func(t Taint) bool { return t.Origin.Class == Environment }) {
		return r.variable(n, name)
	}
	return r.byName(n, name, r.field(holder, name))
}

// variable is a read from the environment.
func (r *run) variable(n *syntax.Node, name string) *Value {
	if r.classify(name) != Credential && !strings.EqualFold(name, "token") {
		return unknown
	}
	if r.once(n) {
		r.Uses = append(r.Uses, Use{Site: Site{r.Function, n, name}, Class: "secret", Context: r.context()})
	}
	return r.source(n, Credential, unknown)
}

func (r *run) classify(name string) Class {
	class, known := r.classes[name]
	if !known {
		class = r.Sensitivity(name)
		r.classes[name] = class
	}
	return class
}

// byName makes a source of a value whose name says that it is sensitive, unless it is known to hold nothing.
func (r *run) byName(n *syntax.Node, name string, v *Value) *Value {
	class := r.classify(name)
	switch {
	case v.plain:
		return v
	case name == "token" && r.isAboutAuthentication(), class == Given && r.isSetFromSecret(n):
		class = Credential
	case class == Headers && !hasSecret(v), class == Configuration && !r.holdsCredential(n):
		return v
	}
	if class == Given || r.isFixed(n) {
		return v
	}
	return r.source(n, class, v)
}

var environmentRead = text.Pattern(`^(?:os\.(?:environ\[|environ\.get\(|[gG]etenv\()["']|process\.env\.)(\w+)`)

// isSetFromSecret reports whether a file's variable, or a field of the receiver, is given a credential from the environment.
func (r *run) isSetFromSecret(n *syntax.Node) bool {
	fn := r.Function
	var definitions []scope.Definition
	if symbol := fn.File.Symbol(n); symbol != nil && symbol.Owner == fn.File.Top && fn != fn.File.Top {
		definitions = symbol.Definitions
	} else if n.Is(syntax.Member) && fn.Class != nil && (n.Target.Name == "self" || n.Target.Name == "this") {
		definitions = fn.Class.Members[n.Name]
	}
	if len(definitions) != 1 || !definitions[0].By.Is(syntax.Assign) || definitions[0].Value == nil {
		return false
	}
	read := environmentRead().FindStringSubmatch(fn.File.Source(definitions[0].Value))
	return read != nil && !definitions[0].Value.Is(syntax.Binary) && r.classify(read[1]) == Credential
}

// dumped is for a call that turns an object into data. With no fields named, that has any credential which its class has.
func (r *run) dumped(c *invocation, object argument) *Value {
	switch {
	case c.named["exclude"] != nil || c.named["include"] != nil:
		return object.value.marked(library.Secret, Step{})
	case object.node.Is(syntax.Name) && !hasSecret(object.value) && r.holdsCredential(object.node):
		return r.source(object.node, Configuration, object.value)
	}
	return object.value
}

// underKey makes a source of what is put under a key such as "Authorization".
func (r *run) underKey(key string, at *syntax.Node, v *Value) *Value {
	if v.plain || hasSecret(v) || !strings.EqualFold(key, "authorization") && !strings.HasSuffix(text.Lower(key), "api-key") {
		return v
	}
	return r.source(at, Credential, v)
}

func hasSecret(v *Value) bool {
	return slices.ContainsFunc(v.Taints(), func(t Taint) bool {
		return (t.Origin.Class == Credential || t.Origin.Class == Headers) && !t.Marks.Has(library.Secret)
	})
}

// isFixed reports whether a name from outside the function stands for fixed text, a flag or code.
func (r *run) isFixed(n *syntax.Node) bool {
	if symbol := r.Function.File.Symbol(n); n.Is(syntax.Call) || symbol != nil && symbol.Owner == r.Function {
		return false
	}
	resolved := r.node(n).Resolve()
	// A fallback is no more than what the value is when nothing sets it.
	hasFallback := resolved.Is(syntax.String) && resolved.Text == ""
	fixed := []syntax.Kind{syntax.String, syntax.Number, syntax.Bool, syntax.Func, syntax.Class}
	return !hasFallback && slices.ContainsFunc(fixed, resolved.Is)
}

// isAboutAuthentication tells a bare "token" that lets its holder in from one of text.
func (r *run) isAboutAuthentication() bool {
	if !r.once("token") {
		return r.seen["authentication"]
	}
	fn := r.Function
	r.seen["authentication"] = fn.Node.Is(syntax.Func) && text.ContainsAny(fn.File.Source(fn.Node), "Bearer ", "Authorization")
	return r.seen["authentication"]
}

// holdsCredential reports whether a configuration's class has a credential as plain text.
func (r *run) holdsCredential(n *syntax.Node) bool {
	class := r.node(n).Resolve()
	if !class.Is(syntax.Object) {
		class = class.Class()
	}
	if class.Node == nil {
		return false
	}
	return slices.ContainsFunc(slices.Concat(class.Body, class.Items), func(member *syntax.Node) bool {
		if member.Is(syntax.Pair) {
			return r.classify(member.Name) == Credential && !class.With(member.Value).IsLiteral()
		}
		return member.Is(syntax.Assign) && r.classify(member.Target.LastName()) == Credential && !isHidden(class.With(member))
	})
}

// isHidden reports whether a field is declared so that printing its object leaves it out.
func isHidden(field constant.Value) bool {
	return text.ContainsAny(field.Source()+field.Doc, "Secret", "repr=False", "exclude=True", `json:"-"`)
}

func hidesField(class constant.Value, name string) bool {
	return class.Node != nil && slices.ContainsFunc(class.Body, func(member *syntax.Node) bool {
		return member.Is(syntax.Assign) && member.Target.LastName() == name && isHidden(class.With(member))
	})
}

var badStatus = text.Pattern(`(?i)status(?:_?code)?\s*(?:!=|>|not in)|(?:!|not )\w+\.(?:ok|is_?success)`)

// isAboutFailure reports whether the present statement tells of an error. The body of one is short.
func (r *run) isAboutFailure() bool {
	statement := strings.Replace(r.Function.File.Source(r.current), ", err ", "", 1) // Go's second result
	isAbout := r.block.Catch != nil || text.ContainsAny(text.Lower(statement), "err", "fail")
	r.Function.Node.Walk(func(n *syntax.Node) bool {
		holds := n.Start <= r.current.Start && r.current.End <= n.End
		if holds && n.Is(syntax.If) && n.Target != nil && len(n.Body) > 0 && r.current.Start < n.Body[len(n.Body)-1].End {
			isAbout = isAbout || badStatus().MatchString(r.Function.File.Source(n.Target))
		}
		return holds
	})
	return isAbout
}

// source starts a taint here. It takes the place of the secrets that the value held under other names.
func (r *run) source(n *syntax.Node, class Class, v *Value) *Value {
	if v.plain && class == Credential || class == Body && r.isAboutFailure() {
		return v
	}
	name := text.Clip(r.Function.File.Source(n), 60)
	t := Taint{Origin: r.origin(Origin{Class: class, Name: name, In: r.Function}), Trail: (*Trail)(nil).then(r.step(Read, n, name, 0))}
	out := *v.mapped(func(old Taint) (Taint, bool) {
		if class == Credential || class == Headers {
			old.Marks |= library.Secret
		}
		return old, old.Origin != t.Origin && (old.Origin.Class != class || class.IsBulky())
	})
	out.taints, out.plain = merged([]Taint{t}, out.taints), false
	return &out
}

// watched makes a source of an expression that the base of a change hid or cut short.
func (r *run) watched(n *syntax.Node, v *Value) *Value {
	if len(r.Watched) == 0 || v.plain {
		return v
	}
	class := r.Watched[[2]string{r.Function.File.Path, r.Function.File.Source(n)}]
	// Where it has been cut short already, it is the same data and no new source.
	if class == Given || slices.ContainsFunc(v.taints, func(t Taint) bool { return t.Origin.Class == class }) {
		return v
	}
	return r.source(n, class, v)
}

var httpModules = []string{"httpx.", "requests.", "aiohttp.", "urllib.error."}

// CatchesHTTP reports whether a handler is for the exceptions of an HTTP library, whose text holds the URL.
func (a *Analysis) CatchesHTTP(at Site) (caught bool) {
	at.Node.Type.Walk(func(n *syntax.Node) bool {
		name := a.At(at.In, n).Qualified()
		caught = caught || slices.ContainsFunc(httpModules, func(module string) bool { return strings.HasPrefix(name, module) })
		return !caught
	})
	return caught
}

func (r *run) caught(handler *syntax.Node) *Value {
	v := &Value{whenFalse: never}
	if r.CatchesHTTP(Site{In: r.Function, Node: handler}) {
		v.taints = []Taint{{Origin: r.origin(Origin{Class: HTTPError, Name: handler.Name, In: r.Function})}}
	}
	return v
}
