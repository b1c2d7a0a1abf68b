package code

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/extract/harness"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

var (
	stepCounters = text.SetOf("step_count_is")
	// tracingSwitches give the value at which tracing is on.
	tracingSwitches = map[string]string{
		"set_tracing_disabled": "false", "tracing_disabled": "false", "is_enabled": "true", "enable_tracing": "true",
	}
)

// setting reads a named value: an argument, a key, a variable or a default.
func (r *reader) setting(v constant.Value, parents []*syntax.Node) {
	r.keptPrompt(v, parents)
	name := v.Name
	switch v.Kind {
	case syntax.List:
		r.promptInMessage(v, parents)
		return
	case syntax.Assign:
		name = v.Target.LastName()
	case syntax.Pair, syntax.Param:
	case syntax.Call:
		r.settingCall(v, parents)
		return
	case syntax.Object:
		r.settingObject(v, parents)
		return
	default:
		return
	}
	if name == "" || v.Value == nil {
		return
	}
	key, given := text.Snake(name), v.With(v.Value)
	f := func() source.File { return r.holder(v, name, parents) }
	parent := v.With(parents[len(parents)-1])
	isTracing := tracingSwitches[key] != "" && (key != "is_enabled" || strings.Contains(text.Lower(holderKey(parents)), "telemetry"))
	switch measure := source.MeasureOf(key); {
	case r.isModelKey(key):
		r.modelUnder(v, name, parent, f)
	case r.promptUnder(v, name, parents):
	case r.library.Words("model_settings")[key] && given.IsLiteral() && given.Text != "":
		f().Add(&fact.Setting{Value: given.Text}, f().Local(name), name, r.span(v))
	case v.Is(syntax.Pair) && r.known.Guardrails[key]:
		r.guardrails(f(), v)
	case v.Is(syntax.Assign) && strings.Contains(key, "tool") && text.ContainsAny(key, "read_only", "readonly"):
		r.readOnlyList(name, given)
	case v.Is(syntax.Assign) && strings.Contains(key, "tool") && text.ContainsAny(key, "write", "writing", "mutating"):
		r.writersList(given)
	case key == "cache_control":
		f().Add(&fact.Switch{Feature: "caching", On: true}, f().Local("cache marker"), name, r.span(v))
	case isTracing && given.Is(syntax.Bool):
		f().Add(&fact.Switch{Feature: "tracing", On: given.Text == tracingSwitches[key]}, f().Local(key), name, r.span(v))
	case key == "role" && v.Is(syntax.Pair):
		r.roles(v, parents)
	case measure != "" && measure != "timeout" && (key != "top_k" || parent.Get("temperature").Node == nil):
		r.limit(f(), v, name, measure, given)
	}
}

func when(condition bool, s string) string {
	if condition {
		return s
	}
	return ""
}

// holderName says which call or variable a setting belongs to.
func holderName(parents []*syntax.Node) string {
	for _, parent := range slices.Backward(parents) {
		if parent.Is(syntax.Call) && parent.LastName() != "" {
			if name := (constant.Value{Node: parent}).Get("name"); name.Is(syntax.String) {
				return name.Text
			}
			return parent.LastName()
		}
		if parent.Is(syntax.Assign) || parent.Is(syntax.Func) || parent.Is(syntax.Class) {
			return cmp.Or(parent.Target.LastName(), parent.Name)
		}
	}
	return ""
}

func holderKey(parents []*syntax.Node) string {
	if len(parents) < 2 {
		return ""
	}
	return parents[len(parents)-2].Name
}

// holder returns the view for a setting. An argument belongs to its call, so
// that dropping it is noticed. A variable stands alone, since it may only have been renamed.
func (r *reader) holder(v constant.Value, name string, parents []*syntax.Node) source.File {
	if v.Is(syntax.Pair) || v.Is(syntax.Call) {
		return r.main.Inside("call", holderName(parents))
	}
	return r.main.Inside("variable", name)
}

func (r *reader) settingCall(v constant.Value, parents []*syntax.Node) {
	// A call that is given its settings in bulk may still have the limit.
	if !hasSpread(v.Node) && !slices.ContainsFunc(v.Items, func(n *syntax.Node) bool {
		return text.ContainsAny(text.Lower(cmp.Or(n.Value, n).LastName()), "config", "option")
	}) {
		r.owners[fact.OwnerName("call", holderName(append(parents, v.Node)))] = true
	}
	r.promptInCall(v, parents)
	r.modelInCall(v, parents)
	switch name, arguments := v.Callee(), v.Positional(); {
	case stepCounters[name] && len(arguments) == 1:
		r.limit(r.holder(v, name, parents), v, v.LastName(), "turns", arguments[0])
	case tracingSwitches[name] != "" && len(arguments) == 1 && arguments[0].Is(syntax.Bool):
		r.main.Add(&fact.Switch{Feature: "tracing", On: arguments[0].Text == tracingSwitches[name]}, name, name, r.span(v))

	case v.Get("record_id").Node != nil, v.Get("envelope_version").Node != nil:
		r.harnessObject(v)
	}
}

func hasSpread(n *syntax.Node) (found bool) {
	n.Walk(func(inner *syntax.Node) bool {
		found = found || inner.Is(syntax.Spread)
		return !found && !inner.Is(syntax.Func)
	})
	return found
}

func (r *reader) settingObject(v constant.Value, parents []*syntax.Node) {
	r.promptInMessage(v, parents)
	if v.Get("envelope_version").Node != nil || v.Get("record_id").Node != nil || v.Get("tier_target").Node != nil {
		r.harnessObject(v)
	}
}

// fieldsOfKeys names the field of a record's fact that rests on each key.
var fieldsOfKeys = map[string]string{"evidence_refs": "missing", "consent_check": "consent", "contradiction_check": "contradiction"}

// harnessObject reads an envelope or record that code builds. Only its keys can be known.
func (r *reader) harnessObject(v constant.Value) {
	if slices.ContainsFunc(v.Items, func(item *syntax.Node) bool { return !item.Is(syntax.Pair) }) {
		return
	}
	t := newTranslator(v)
	object := t.node(document.Object, v)
	var unknown []string
	for _, item := range v.Items {
		key := text.Snake(item.Name)
		t.partial = false
		member := t.literal(v.With(item.Value))
		if t.partial || member.Is(document.Array) && !item.Value.Is(syntax.List) {
			unknown = append(unknown, key)
			member = t.scalar(document.String, text.Clip(v.With(item.Value).Source(), 40), v.With(item.Value))
			if key == "principal_chain" {
				member = &document.Node{Kind: document.Array, Children: []*document.Node{member}}
			}
		}
		t.putAt(object, key, member, v.With(item))
	}
	before := len(r.main.Facts)
	harness.Read(r.main, object, "", "")
	for _, added := range r.main.Facts[before:] {
		for _, key := range unknown {
			if field := fieldsOfKeys[key]; field != "" {
				added.Head().Unresolved = append(added.Head().Unresolved, field)
			}
		}
	}
}

func (r *reader) limit(f source.File, at constant.Value, name, measure string, given constant.Value) {
	limit := &fact.Limit{Measure: measure}
	resolved := given.Resolve()
	number, err := strconv.ParseFloat(resolved.Text, 64)
	switch {
	case resolved.Is(syntax.Number) && err == nil && number >= 0:
		limit.Value = &number
	case resolved.Is(syntax.Name) && resolved.Name == "Infinity", resolved.Is(syntax.String) && resolved.Text == "inf",
		given.Is(syntax.Null) && measure == "turns" && at.Is(syntax.Pair):
		limit.Unlimited = true
	case !at.Is(syntax.Pair) && !at.Is(syntax.Call), measure != "turns" && measure != "calls":
		return // only passed along
	default:
		limit.Unresolved = []string{"value"}
	}
	// A constant is reported where it is defined, if its own name says what it is.
	if limit.Value != nil && resolved.Node != given.Node && source.MeasureOf(text.Snake(given.LastName())) != "" {
		limit.Value, limit.Unresolved = nil, []string{"value"}
	}
	f.Add(limit, f.Local(name), name, r.span(at))
}
