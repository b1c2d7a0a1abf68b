package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
)

// shape is a tool as the code spells it. Any part but the name may be missing.
type shape struct {
	name        string
	anchor      constant.Value // where the name is written
	description constant.Value
	schema      constant.Value
	handler     constant.Value
	// otherHandlers may run in its place.
	otherHandlers []constant.Value
	// options are a command's, which stand for a schema.
	options []constant.Value
	// settings are the calls, objects and classes whose keys are hints, approval and the like.
	settings []constant.Value
	// wrapped means that it passes through a function which may add approval.
	wrapped bool
}

// A function named with one of these and "tool" uses a tool, and declares none.
var usingVerbs = text.SetOf(`call list get find remove delete use run execute has is invoke handle before after on wrap process
	format print log render lookup select enable disable unregister test assert expect mock validate check parse convert agent
	track record capture emit require load show fetch`)

// isDeclarer reports whether a snake-case name is one that makes a tool.
func (r *reader) isDeclarer(name string) bool {
	first, _, _ := strings.Cut(name, "_")
	endsInTool := strings.HasSuffix(name, "_tool") || strings.HasSuffix(name, "_tool_definition")
	return r.known.Declarers[name] || name == "tool" || endsInTool && !usingVerbs[first]
}

// recognise tries the shapes of a tool, and reports whether v is one.
func (r *reader) recognise(v constant.Value, parents []*syntax.Node) bool {
	if v.Language().IsTyped() {
		return r.recogniseTyped(v, parents)
	}
	var s shape
	switch v.Kind {
	case syntax.Func:
		s = r.decorated(v)
	case syntax.Class:
		s = r.classShape(v)
	case syntax.Call, syntax.Object:
		if last := parents[len(parents)-1]; slices.Contains(last.Decorators, v.Node) {
			return false
		}
		s = r.constructed(v, parents)
	case syntax.Pair:
		if r.known.ToolLists[text.Snake(v.Name)] {
			r.toolList(v, v.Name, parents)
		}
	case syntax.Assign:
		if name := text.Snake(v.Target.LastName()); name == "tools" || strings.HasSuffix(name, "_tools") {
			r.toolList(v, v.Target.LastName(), parents)
		}
	default:
	}
	if s.name != "" {
		r.addTool(s)
		r.registeredIfWritable(s.name, v, parents)
	}
	return s.name != ""
}

func nameOf(v constant.Value) constant.Value {
	return v.With(&syntax.Node{Start: v.NameStart, End: v.NameEnd})
}

func (r *reader) decorated(fn constant.Value) shape {
	for _, node := range fn.Decorators {
		decorator := fn.With(node)
		if r.known.Dispatchers[decorator.Callee()] {
			r.addHandler(fn, nil)
		}
		if !r.makesTool(decorator) {
			continue
		}
		s := shape{name: fn.Name, anchor: nameOf(fn), handler: fn}
		if decorator.Is(syntax.Call) {
			r.take(&s, decorator)
		}
		// A registry's decorator may start with the description.
		if !r.isDeclarer(decorator.Callee()) && !identifier().MatchString(s.name) || decorator.Callee() == "action" {
			s.description = cmp.Or(s.description, decorator.Argument(0))
			s.name, s.anchor = cmp.Or(decorator.Get("name").AsName(), fn.Name), nameOf(fn)
		}
		return s
	}
	return shape{}
}

// take reads a call's arguments or an object's keys.
func (r *reader) take(s *shape, v constant.Value) {
	s.settings = append(s.settings, v)
	if !v.Is(syntax.Object) {
		r.takePositional(s, v)
	}
	for _, item := range v.Items {
		if !item.Is(syntax.Spread) {
			continue
		}
		if spread := v.With(item.Value).Resolve(); spread.Is(syntax.Object) && spread.Begin(listing) {
			r.take(s, spread)
			spread.Done()
		}
	}
	if pair := cmp.Or(v.Pair(text.Set{"name": true}), v.Pair(r.known.NameKeys)); pair.Node != nil {
		s.anchor = pair.With(pair.Value)
		s.name = toolName(s.anchor)
	}
	s.description = cmp.Or(valueUnder(v, r.known.DescriptionKeys), s.description)
	s.schema = cmp.Or(valueUnder(v, r.known.SchemaKeys), s.schema)
	s.handler = cmp.Or(valueUnder(v, r.known.HandlerKeys), s.handler)
	if s.handler.Is(syntax.Call) {
		s.handler = cmp.Or(functionOf(s.handler), s.handler)
	}
}

// valueUnder returns the value of the first pair that has one of the keys, or an unknown.
func valueUnder(v constant.Value, keys text.Set) constant.Value {
	pair := v.Pair(keys)
	if pair.Node == nil {
		return constant.Value{}
	}
	return pair.With(pair.Value)
}

// takePositional reads strings in the order name, description. An object is either more keys or the schema itself.
func (r *reader) takePositional(s *shape, call constant.Value) {
	named := false
	for _, argument := range call.Positional() {
		resolved := argument.Resolve()
		isSchema := resolved.Is(syntax.Object) || resolved.Is(syntax.Class) || resolved.Is(syntax.Member) && resolved.Name == "shape"
		switch {
		case resolved.Is(syntax.Func):
			if resolved.Name != "" || resolved.Node == argument.Node || argument.Is(syntax.Name) {
				s.handler = resolved
			}
		case !named && argument.AsName() != "":
			s.name, s.anchor, named = argument.AsName(), argument, true
		case resolved.Is(syntax.String), resolved.Is(syntax.Template), resolved.Is(syntax.Binary), resolved.Callee() == "join":
			s.description = cmp.Or(s.description, argument)
		case resolved.Is(syntax.Object) && isSettings(resolved):
			r.take(s, resolved)
		case resolved.Is(syntax.Call) && resolved.Callee() == "with_description":
			s.description = resolved.Argument(0)
		case resolved.Is(syntax.Class) && r.descendsFromTool(resolved): // it is only being registered
		case named && s.schema.Node == nil && (isSchema || resolved.Language() == syntax.Script && resolved.Evaluate().Is(syntax.Object)):
			s.schema = argument
		case named && resolved.Is(syntax.Call) && resolved.Language() != syntax.Go:
			s.handler = cmp.Or(functionOf(resolved), s.handler)
		}
	}
}

// isSettings tells a tool's options from a bare schema, which may have a field called "description".
func isSettings(object constant.Value) bool {
	for _, item := range object.Items {
		key := text.Snake(item.Name)
		isFieldToo := key == "annotations" || key == "execute" || strings.HasSuffix(key, "_hint")
		if key == "input_schema" || isFieldToo && !isZodChain(object.With(item.Value)) {
			return true
		}
	}
	_, where := object.Get("description").AsText()
	return where.Node != nil || object.Get("title").Resolve().Is(syntax.String) || object.Get("name").AsName() != ""
}

var identifier = text.Pattern(`^[\pL_][\pL\d_.:/-]{0,127}$`)

// constructed recognises a call or object that defines a tool.
func (r *reader) constructed(v constant.Value, parents []*syntax.Node) shape {
	callee := v.Callee()
	if v.Is(syntax.Call) {
		r.handedOver(v, callee)
	}
	declared := r.isDeclarer(callee) || v.Is(syntax.Object) && r.isTypedAsTool(parents)
	hasSchemaAndDescription := v.Pair(r.known.SchemaKeys).Node != nil && v.Pair(r.known.DescriptionKeys).Node != nil
	if !declared && !hasSchemaAndDescription && v.Get("input_schema").Node == nil && !hasHints(v) {
		return shape{}
	}
	if v.Is(syntax.Call) && declared {
		if s, ok := r.throughWrapper(v); ok {
			return s
		}
	}
	var s shape
	r.take(&s, v)
	if s.handler.Node == nil {
		s.handler = r.handlerBeside(v, parents)
	}
	if s.anchor.Node == nil && declared {
		r.nameFromAround(&s, v, parents)
	}
	isNamed := identifier().MatchString(s.name) || declared && strings.Count(s.name, " ") <= 6
	hasParts := s.description.Node != nil || s.schema.Node != nil || s.handler.Resolve().Is(syntax.Func)
	if isNamed && (declared && hasParts || looksLikeTool(s, v, parents[len(parents)-1])) {
		return s
	}
	return shape{}
}

// looksLikeTool judges an object or a call that nothing declares to be one.
func looksLikeTool(s shape, v constant.Value, parent *syntax.Node) bool {
	runs := s.handler.Resolve().Is(syntax.Func)
	parameters := v.Get("parameters").Resolve()
	isFunction := v.Get("type").AsName() == "function" || parent.Is(syntax.Pair) && parent.Name == "function"
	switch {
	case v.Get("input_schema").Node != nil, hasHints(v) && s.description.Node != nil:
		return true
	case parameters.Node != nil && !parameters.Is(syntax.List) && (isFunction || parameters.Get("properties").Node != nil):
		return true
	}
	return runs && s.schema.Node != nil && !s.schema.Resolve().Is(syntax.List)
}

func hasHints(v constant.Value) bool {
	annotations := v.Get("annotations")
	return annotations.Get("read_only_hint").Node != nil || annotations.Get("destructive_hint").Node != nil
}

// isTypedAsTool reports whether an object is assigned to a Tool, or listed in a []Tool.
func (r *reader) isTypedAsTool(parents []*syntax.Node) bool {
	parent := parents[len(parents)-1]
	if parent.Is(syntax.List) && parent.Type != nil {
		return r.isDeclarer(text.Snake(parent.Type.Type.LastName()))
	}
	return parent.Is(syntax.Assign) && r.isDeclarer(text.Snake(parent.Type.LastName()))
}

// nameFromAround names a tool that has no name of its own after its function, or else its key or variable.
func (r *reader) nameFromAround(s *shape, v constant.Value, parents []*syntax.Node) {
	fn := s.handler.Resolve()
	isNamedFunction := fn.Is(syntax.Func) && fn.Name != ""
	byReference := isNamedFunction && !s.handler.Is(syntax.Func)
	declaredEarlier := isNamedFunction && fn.Start < v.Start
	imported := s.handler.File() != nil && s.handler.File() != v.File()
	if byReference || declaredEarlier || imported {
		if isNamedFunction && !r.isDecoratedAsTool(fn) {
			s.name, s.anchor = r.renamed(fn, fn.Name), nameOf(fn)
		}
		return
	}
	// A first argument that is no object is a name, though one that is only known at run time.
	isNamedElsewhere := v.Is(syntax.Call) && len(v.Items) > 1 && !v.Argument(0).Resolve().Is(syntax.Func)
	if s.description.Node == nil || v.Language() != syntax.Script || isNamedElsewhere {
		return
	}
	for _, parent := range slices.Backward(parents) {
		switch {
		case parent.Is(syntax.Pair), parent.Is(syntax.Func) && parent.Name != "":
			s.name, s.anchor = parent.Name, nameOf(v.With(parent))
			return
		case parent.Is(syntax.Assign):
			s.name, s.anchor = parent.Target.LastName(), v.With(parent.Target)
			if key := v.With(r.indexOf(v.File()).toolKeys[s.name]); key.Node != nil {
				s.name, s.anchor = key.Name, nameOf(key)
			}
			return
		case parent.Is(syntax.Call) && len(parent.Items) == 1:
			s.wrapped = true
		case !parent.Is(syntax.Return) && !parent.Is(syntax.Func):
			return
		}
	}
}

// throughWrapper follows a call of the file's own helper that builds a tool from its arguments.
func (r *reader) throughWrapper(call constant.Value) (shape, bool) {
	symbol := call.With(call.Target).Symbol()
	if symbol == nil || len(symbol.Definitions) == 0 || symbol.Definitions[0].By.Is(syntax.Import) {
		return shape{}, false
	}
	fn := call.Enter()
	if !fn.Begin(unwrapping) {
		return shape{}, false
	}
	defer fn.Done()
	var found shape
	var search func(v constant.Value, parents []*syntax.Node)
	search = func(v constant.Value, parents []*syntax.Node) {
		v.Spend(1)
		if v.Is(syntax.Call) || v.Is(syntax.Object) {
			if s := r.constructed(v, parents); s.name != "" && found.name == "" {
				found = s
			}
		}
		if !v.Is(syntax.Func) || v.Node == fn.Node {
			v.Each(func(child *syntax.Node) { search(v.With(child), append(parents, v.Node)) })
		}
	}
	search(fn.Inside(), []*syntax.Node{fn.Node})
	if found.name != "" {
		found.anchor = found.anchor.Resolve()
	}
	return found, found.name != ""
}

// handedOver notes functions that a call makes into tools or into their dispatcher.
func (r *reader) handedOver(call constant.Value, callee string) {
	arguments := call.Positional()
	switch {
	case r.known.ToolLists[callee] && callee != "tools":
		for _, argument := range arguments {
			r.listed(argument)
		}
	case (callee == "append" || callee == "push") && strings.HasSuffix(text.Snake(call.Target.Target.LastName()), "tools"):
		r.listed(call.With(&syntax.Node{Kind: syntax.List, Items: call.Items}))
	case len(arguments) == 2 && r.known.Dispatchers[arguments[0].Callee()]:
		r.addHandler(functionOf(arguments[1]), nil)
	case len(arguments) == 1 && call.Target.Is(syntax.Call) && r.isDeclarer(callee): // mcp.tool(…)(function)
		if fn := arguments[0].Resolve(); fn.Is(syntax.Func) && fn.Name != "" {
			s := shape{name: fn.Name, anchor: nameOf(fn), handler: fn}
			r.take(&s, call.With(call.Target))
			r.addTool(s)
		}
	}
}

// hasBase reports whether the name of one of a class's bases ends so.
func hasBase(class constant.Value, ending string) bool {
	return slices.ContainsFunc(class.Items, func(base *syntax.Node) bool { return strings.HasSuffix(base.LastName(), ending) })
}

var namespace = text.Pattern(`(?i)^\{[^{}]*(?:prefix|namespace)[^{}]*\}[_.-]?`)

// toolName returns a name that is known, apart from a prefix that each installation chooses.
func toolName(v constant.Value) string {
	name, where := v.AsText()
	name = namespace().ReplaceAllString(name, "")
	if where.Node == nil || strings.ContainsAny(name, "{\n") {
		return ""
	}
	return name
}
