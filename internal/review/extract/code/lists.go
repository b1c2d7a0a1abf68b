package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/fact"
)

// This file reads the lists in which an agent is given its tools.

// toolList reads a list under a key or a variable. Its members are a setting too, so that the plan shows a tool being handed over.
func (r *reader) toolList(v constant.Value, name string, parents []*syntax.Node) {
	list := v.With(v.Value)
	r.listed(list)
	if !list.Is(syntax.List) && !list.Is(syntax.Object) {
		return
	}
	var names []string
	for _, item := range list.Items {
		if member := memberName(list.With(item)); member != "" {
			names = append(names, member)
		}
	}
	if len(names) == len(list.Items) && len(names) > 0 {
		f := r.holder(v, name, parents)
		slices.Sort(names)
		f.Add(&fact.Setting{Value: strings.Join(names, ", "), Members: names}, f.Local(name), name, r.span(v))
	}
}

// memberName returns the name by which a list refers to a tool, or "" for one that is defined there.
func memberName(item constant.Value) string {
	switch named := item.Get("name"); {
	case item.Is(syntax.Object), item.Get("description").Node != nil, item.Value.Is(syntax.Call) && item.Is(syntax.Pair):
		return ""
	case item.Is(syntax.Spread), item.Is(syntax.Pair):
		return cmp.Or(item.Name, item.Value.LastName())
	case named.Is(syntax.Member):
		return named.Target.LastName()
	case named.Is(syntax.String):
		return named.Text
	case item.Is(syntax.String):
		return item.Text
	}
	return item.LastName()
}

// listed makes tools of the plain functions, the models and the libraries' tools in an agent's list.
func (r *reader) listed(list constant.Value) {
	list = list.Resolve()
	if !list.Begin(listing) {
		return
	}
	defer list.Done()
	switch {
	case list.Is(syntax.Binary):
		r.listed(list.With(list.Target))
		r.listed(list.With(list.Value))
	case list.Is(syntax.List), list.Is(syntax.Object) && list.Language() == syntax.Script:
		for _, item := range list.Items {
			r.listedMember(list.With(item))
		}
	}
}

func (r *reader) listedMember(item constant.Value) {
	if item.Is(syntax.Spread) {
		r.listed(item.With(item.Value))
		return
	}
	if item.Is(syntax.Pair) {
		item = item.With(item.Value)
	}
	member := item.Resolve()
	isPython := item.Language() == syntax.Python
	switch {
	case member.Is(syntax.If):
		r.listed(member.With(&syntax.Node{Kind: syntax.List, Items: slices.Concat(member.Body, member.Else)}))
	case member.Is(syntax.Call) && member.Callee() == "tool" && len(member.Items) == 1:
		r.listed(member.With(&syntax.Node{Kind: syntax.List, Items: member.Items}))
	case isPython && member.Is(syntax.Func) && member.Name != "" && !r.isDecoratedAsTool(member):
		r.addTool(shape{name: r.renamed(member, member.Name), anchor: nameOf(member), handler: member})
	case isPython && member.Is(syntax.Class) && hasBase(member, "BaseModel"):
		r.addTool(shape{name: member.Name, anchor: nameOf(member), schema: member})
	case member.Is(syntax.Import):
		r.libraryTool(item, member, member.Doc)
	case member.Is(syntax.Call) && member.Get("description").Node == nil && !r.wrapsOwn(member):
		r.libraryTool(member, member.With(member.Target), member.LastName())
	case member.Is(syntax.Object):
		r.hostedTool(member)
	}
}

// wrapsOwn reports whether a call makes a tool of something that it is given.
func (r *reader) wrapsOwn(call constant.Value) bool {
	name := strings.TrimSuffix(strings.TrimSuffix(call.Callee(), "tool"), "_")
	isWrapper := r.library.Words("tool_wrappers")[name] || name == "" || strings.HasPrefix(name, "from_")
	return isWrapper || call.Pair(r.known.HandlerKeys).Node != nil || call.Argument(0).Resolve().Is(syntax.Func)
}

// libraryTool adds a tool that a library defines. Only its name can be known.
func (r *reader) libraryTool(at, maker constant.Value, name string) {
	qualified := maker.Qualified()
	isOwn := maker.Resolve().Is(syntax.Class) || maker.Resolve().Is(syntax.Func)
	words := text.Words(qualified)
	// A function that is named for something else gives a tool only by chance.
	isOwn = isOwn || at.Is(syntax.Name) && strings.HasSuffix(text.Lower(name), "name")
	isSet := text.ContainsAny(text.Lower(name), "toolset", "toolkit", "tools", "mcp")
	if isOwn || isSet || qualified[0] == '?' || qualified[0] == '.' || !slices.Contains(words, "tool") && !slices.Contains(words, "tools") {
		return
	}
	s := shape{name: cmp.Or(at.Get("name").AsName(), strings.TrimSuffix(text.Snake(name), "_tool")), anchor: at, description: nameOf(at)}
	if at.Is(syntax.Call) {
		s.settings = []constant.Value{at}
	}
	r.addFromLibrary(s, name)
}

// hostedTool adds one that a provider defines, which a request names by its type alone.
func (r *reader) hostedTool(v constant.Value) {
	kind := v.Get("type").AsName()
	if kind == "" || kind == "function" || kind == "mcp" || v.Get("description").Node != nil || !r.library.Says("hosted_tools", kind) {
		return
	}
	r.addFromLibrary(shape{name: cmp.Or(v.Get("name").AsName(), kind), anchor: v.Get("type"), description: nameOf(v)}, kind)
}

func (r *reader) addFromLibrary(s shape, kind string) {
	if r.tools[s.anchor.File().Path+"\x00"+s.name] {
		return // its list is read once where it is made, and again where it is used
	}
	if added := r.addTool(s); added != nil {
		added.FromLibrary, added.RunsAnything = true, r.library.Says("unconfined_tools", kind)
	}
}

// renamed returns the name that the file gives a tool after making it, as in calculator.name = "Calculator", or else its own.
func (r *reader) renamed(fn constant.Value, name string) string {
	for _, n := range fn.File().Root.Body {
		if !n.Is(syntax.Assign) || !n.Target.Is(syntax.Member) || n.Target.Name != "name" || !n.Value.Is(syntax.String) {
			continue
		}
		made := fn.Evaluator.Top(fn.File()).With(n.Target.Target).Resolve()
		if made.Is(syntax.Call) && made.Argument(0).Resolve().Node == fn.Node {
			return n.Value.Text
		}
	}
	return name
}
