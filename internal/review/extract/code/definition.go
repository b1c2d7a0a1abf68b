package code

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/extract/tool"
	"github.com/septet/septet/internal/review/fact"
)

// addTool restates a shape as the definition that a JSON file would hold, so
// that one reader serves both.
// It returns nil if the tool has been added already.
func (r *reader) addTool(s shape) *fact.Tool {
	key := s.anchor.File().Path + "\x00" + s.name
	isRepeat := r.tools[key] && r.isRepeat(r.written[key], s.written())
	if r.tools[key] && !isRepeat && !r.isAlternative(r.written[key], s.written()) {
		return nil
	}
	t := newTranslator(s.anchor)
	fn := s.handler.Resolve()
	definition := t.node(document.Object, s.anchor)
	var unresolved []string

	description, where := s.description.AsText()
	switch {
	case s.description.Node == nil:
		description = cmp.Or(docOf(fn), docOf(s.schema.Resolve()))
	case where.Node == nil:
		description = r.fromFile(s.description)
		if description == "" {
			unresolved = append(unresolved, "description")
		}
	}
	t.noteSource(where)
	described := t.node(document.String, cmp.Or(s.description, s.anchor))
	described.Text = description
	if s.description.Node == nil && fn.Is(syntax.Func) && fn.File() == s.anchor.File() {
		described.End = fn.End
	}
	put(definition, "description", described)

	schema := t.withDefinitions(t.schemaFor(s, fn))
	put(definition, "inputSchema", schema)
	if schema == nil || t.partial {
		unresolved = append(unresolved, "parameters", "safeguards")
	}
	if schema == nil {
		unresolved = append(unresolved, "has_schema")
	}
	if s.wrapped {
		unresolved = append(unresolved, "needs_approval")
	}
	for _, settings := range s.settings {
		unresolved = append(unresolved, r.addSettings(t, definition, settings)...)
	}
	f := r.fileOf(s.anchor)
	added := tool.ReadCode(f, tool.Code{
		Name: s.name, Span: r.span(s.anchor), Body: definition, Unresolved: unresolved, Repeated: isRepeat,
		Served: r.isServed(s), ForOpenAI: isForOpenAI(s), Filled: parameterNames(fn),
		Attributes: t.attributes, Vague: t.vague, Unwritable: t.unwritable, Elsewhere: t.placeElsewhere,
	})
	added.Mark(fact.Definition, r.span(s.extent()))
	added.Server, added.Sources = r.serverOf(s), t.sources
	if registry := r.registryWith(s); registry != "" {
		observation := registry + ", which is listed with it, has a tool of this name too"
		added.Faults = append(added.Faults, tool.NoteOnName(f, r.span(s.anchor), "registered", observation))
	}
	r.tools[key] = true
	r.written[key] = s.written()
	for _, handler := range append(s.otherHandlers, functionOf(s.handler)) {
		r.addHandler(handler, added)
	}
	return added
}

// extent returns the text that is the tool's alone. Whatever lies outside it, such as a constant, may serve others too.
func (s shape) extent() constant.Value {
	written := s.written()
	if written.Node == nil {
		return s.anchor
	}
	end := written.End
	if s.handler.Node != nil && slices.Contains(s.handler.Decorators, written.Node) {
		end = s.handler.End
	}
	return written.With(&syntax.Node{Start: written.Start, End: end})
}

// isServed reports whether an MCP server offers a tool, going by its hints, its file's imports and its package.
func (r *reader) isServed(s shape) bool {
	isMCP := func(imported *syntax.Node) bool {
		module := text.Lower(imported.Text)
		return text.ContainsAny(module, "mcp", "modelcontextprotocol") && !text.ContainsAny(module, "client", "adapter")
	}
	x := r.indexOf(s.anchor.File())
	if x.servesMCP == nil {
		inPackage := s.anchor.Language() == syntax.Script && strings.Contains(packageJSON(s.anchor), `"@modelcontextprotocol/`)
		x.servesMCP = new(inPackage || slices.ContainsFunc(x.file.Imports, isMCP))
	}
	return *x.servesMCP || slices.ContainsFunc(s.settings, hasHints)
}

func isForOpenAI(s shape) bool {
	return len(s.settings) > 0 && s.settings[0].Is(syntax.Object) && s.settings[0].Get("parameters").Resolve().Get("properties").Node != nil
}

func parameterNames(fn constant.Value) (names []string) {
	if fn.Is(syntax.Func) {
		for _, parameter := range fn.Items {
			names = append(names, parameter.Name)
		}
	}
	return names
}

func docOf(v constant.Value) string {
	if v.Node == nil || v.Language() != syntax.Python || v.Kind != syntax.Func && v.Kind != syntax.Class {
		return ""
	}
	return v.Doc
}

// fromFile reads a description that a helper loads by name from beside itself, as in get_prompt("cli/build").
func (r *reader) fromFile(description constant.Value) string {
	call := description.Resolve()
	if !call.Is(syntax.Call) || len(call.Positional()) == 0 || call.Positional()[0].AsName() == "" {
		return ""
	}
	for _, home := range []constant.Value{call.With(call.Target).Resolve(), call} {
		for _, ending := range []string{".md", ".txt", ""} {
			if content, ok := call.Evaluator.Read(path.Join(path.Dir(home.File().Path), call.Positional()[0].AsName()+ending)); ok {
				return content
			}
		}
	}
	return ""
}

// Some wrappers derive a tool's hints from the kind of operation that it declares.
var (
	operationKeys  = text.SetOf("type operation_type operation")
	operationHints = map[string]string{
		"read": "readOnlyHint", "read_only": "readOnlyHint", "delete": "destructiveHint", "destructive": "destructiveHint",
	}
)

// addSettings copies hints, approval and governance, and returns the fields that it could not work out.
func (r *reader) addSettings(t *translator, definition *document.Node, from constant.Value) (unresolved []string) {
	for _, item := range from.Items {
		setting, key := from.With(item), text.Snake(item.Name)
		switch {
		// mcp-go passes hints as options: WithReadOnlyHintAnnotation(true).
		case item.Is(syntax.Call) && strings.HasSuffix(setting.Callee(), "_annotation") && len(item.Items) == 1:
			key = strings.TrimSuffix(strings.TrimPrefix(setting.Callee(), "with_"), "_annotation")
			put(definition, strings.Replace(key, "tool", "annotations", 1), t.literal(from.With(item.Items[0])))
		case !item.Is(syntax.Pair):
		case r.known.NameKeys[key], r.known.DescriptionKeys[key], r.known.SchemaKeys[key], r.known.HandlerKeys[key]:
		case operationKeys[key] && operationHints[text.Snake(setting.With(item.Value).AsName())] != "":
			put(definition, operationHints[text.Snake(setting.With(item.Value).AsName())], t.scalar(document.Bool, "true", setting))
		case key == "output_schema":
			t.partial = false
			t.putAt(definition, "outputSchema", t.withDefinitions(t.schema(setting.With(item.Value))), setting)
			if t.partial {
				unresolved = append(unresolved, "outputs")
			}
		default:
			t.partial = false
			member := t.literal(setting.With(item.Value))
			given := setting.With(item.Value).Resolve()
			if key == "annotations" && given.Is(syntax.Call) && len(given.Positional()) == 0 {
				member = t.literal(given.With(&syntax.Node{Kind: syntax.Object, Items: given.Items, Start: given.Start, End: given.End}))
			}
			if member == nil && slices.Contains(tool.ApprovalKeys, key) { // a function that decides for each call
				member = t.scalar(document.Bool, "true", setting)
			}
			t.putAt(definition, key, member, setting)
			if member == nil && (key == "annotations" || strings.HasSuffix(key, "_hint")) {
				unresolved = append(unresolved, "declared_effect", "declared_rank")
			}
		}
	}
	return unresolved
}
