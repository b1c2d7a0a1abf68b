package taint

import (
	"maps"
	"slices"

	"github.com/septet/septet/internal/code/library"
)

// Value is what is known of an expression. It does not change once made.
type Value struct {
	// taints are those of the value itself, and of the fields that are not listed.
	taints []Taint
	fields map[string]*Value
	depth  int
	// text is the start of a string, with gap for each part that is unknown. For a list it is the first item's.
	text string
	// plain means that it is known to hold no secret: a constant, a flag, or something masked.
	plain bool
	// exact means that it is what the function was given, and not something made from that.
	exact bool
	// optionsEnded means that a list of arguments has had its "--".
	optionsEnded bool
	// lastWord is the text of a list's last item, which says what the next would be in a command.
	lastWord string
	// whenTrue and whenFalse are what follows if the value is found to be so.
	whenTrue, whenFalse *checks
}

const gap = "\x00"

// Values are kept small, so that the analysis ends soon whatever the code does.
const (
	maxTaints = 32
	maxFields = 48
	maxDepth  = 3
	maxText   = 240
)

var (
	unknown = &Value{}
	plain   = &Value{plain: true}
	truthy  = &Value{plain: true, whenFalse: never}
	falsy   = &Value{plain: true, whenTrue: never}
)

func valueOf(taints []Taint) *Value {
	if len(taints) == 0 {
		return unknown
	}
	return &Value{taints: taints}
}

// Taints returns those of the value and of all its fields.
func (v *Value) Taints() []Taint {
	all := v.taints
	for _, name := range v.fieldNames() {
		all = merged(all, v.fields[name].Taints())
	}
	return all
}

// fieldNames are sorted, so that the same code always gives the same flows.
func (v *Value) fieldNames() []string {
	if len(v.fields) == 0 {
		return nil
	}
	return slices.Sorted(maps.Keys(v.fields))
}

// merged returns a itself if b adds nothing.
func merged(a, b []Taint) []Taint {
	if len(a) == 0 {
		return b
	}
	a = slices.Clip(a)
	for _, t := range b {
		// One that differs only in being safer adds nothing.
		isCovered := slices.ContainsFunc(a, func(known Taint) bool {
			return known.Origin == t.Origin && known.Marks&^t.Marks == 0 && t.Marks&^known.Marks&^library.Protective == 0
		})
		if !isCovered && len(a) < maxTaints {
			a = append(a, t)
		}
	}
	return a
}

// mapped changes every taint, in the fields too. One for which change returns false is dropped.
func (v *Value) mapped(change func(Taint) (Taint, bool)) *Value {
	if len(v.taints)+len(v.fields) == 0 {
		return v
	}
	out := *v
	out.taints = make([]Taint, 0, len(v.taints))
	for _, t := range v.taints {
		if t, kept := change(t); kept {
			out.taints = append(out.taints, t)
		}
	}
	if len(v.fields) > 0 {
		out.fields = make(map[string]*Value, len(v.fields))
		for name, field := range v.fields {
			out.fields[name] = field.mapped(change)
		}
	}
	return &out
}

// marked adds marks to every taint, and a step if it has a role.
func (v *Value) marked(marks library.Marks, step Step) *Value {
	return v.mapped(func(t Taint) (Taint, bool) {
		t.Marks |= marks
		if step.Role != 0 {
			t.Trail = t.Trail.then(step)
		}
		return t, true
	})
}

// flat forgets all but the taints.
func (v *Value) flat() *Value {
	if all := v.Taints(); len(all) > 0 || !v.plain {
		return valueOf(all)
	}
	return plain
}

// with returns the value with one field replaced.
func (v *Value) with(name string, field *Value) *Value {
	out := &Value{taints: v.taints, fields: maps.Clone(v.fields), depth: v.depth, text: v.text}
	out.whenTrue, out.whenFalse = v.whenTrue, v.whenFalse
	if field.plain && len(v.taints) > 0 { // whoever blanks a field has thought about what the rest holds
		out.taints = valueOf(v.taints).marked(library.Secret, Step{}).taints
	}
	out.set(name, field)
	return out
}

// set is for a value that is still being made.
func (v *Value) set(name string, field *Value) {
	if v.fields[name] == nil && len(v.fields) == maxFields {
		v.taints = merged(v.taints, field.Taints())
		return
	}
	if field.depth == maxDepth {
		field = field.flat()
	}
	if v.fields == nil {
		v.fields = map[string]*Value{}
	}
	v.fields[name], v.depth = field, max(v.depth, field.depth+1)
}

// under returns the value as it is where some checks hold.
func (v *Value) under(c *checks) *Value {
	if len(c.all()) == 0 {
		return v
	}
	out := *v
	out.whenTrue, out.whenFalse = v.whenTrue.and(c), v.whenFalse.and(c)
	if len(v.taints) > 0 {
		out.taints = make([]Taint, len(v.taints))
		for i, t := range v.taints {
			out.taints[i] = c.apply(t)
		}
	}
	if len(v.fields) > 0 {
		out.fields = make(map[string]*Value, len(v.fields))
		for name, field := range v.fields {
			out.fields[name] = field.under(c)
		}
	}
	return &out
}

// join returns a value that may be either. It returns v itself if other adds nothing.
func (a *Analysis) join(v, other *Value) *Value {
	switch {
	case v == other || other == nil:
		return v
	case v == nil:
		return other
	}
	out := Value{
		taints: merged(v.taints, other.taints), text: v.text, plain: v.plain && other.plain,
		exact:        v.exact && len(other.taints) == 0 || other.exact && len(v.taints) == 0,
		optionsEnded: v.optionsEnded && other.optionsEnded,
		whenTrue:     v.whenTrue.or(other.whenTrue), whenFalse: v.whenFalse.or(other.whenFalse),
	}
	if v.text != other.text && v.text+other.text != "" && !isOpen(v.text) {
		out.text = max(v.text, other.text) + gap
	}
	isSame := len(out.taints) == len(v.taints) && out.text == v.text && out.plain == v.plain &&
		out.optionsEnded == v.optionsEnded && out.whenTrue == v.whenTrue && out.whenFalse == v.whenFalse
	for _, side := range []*Value{v, other} {
		for _, name := range side.fieldNames() {
			if out.fields[name] == nil {
				field := a.join(a.fieldIfAny(v, name), a.fieldIfAny(other, name))
				isSame = isSame && field == v.fields[name]
				out.set(name, field)
			}
		}
	}
	if isSame {
		return v
	}
	return &out
}

func isOpen(text string) bool { return text != "" && text[len(text)-1] == gap[0] }

// maxTakenApart is the most origins of a value whose fields are worked out when two ways meet. One with more is a heap of everything.
const maxTakenApart = 6

// fieldIfAny returns nil for a field of null, or of an object that is written without it.
func (a *Analysis) fieldIfAny(v *Value, name string) *Value {
	lacksFields := len(v.taints) == 0 && (v.plain || len(v.fields) > 0)
	if v.fields[name] == nil && (lacksFields || len(v.taints) > maxTakenApart) {
		return nil
	}
	return a.field(v, name)
}

var hostFields = []string{"hostname", "host", "netloc", "origin", "Host"}

// field returns one field of a value.
func (a *Analysis) field(v *Value, name string) *Value {
	if field := v.fields[name]; field != nil {
		return field
	}
	var taints []Taint
	for _, t := range v.taints {
		depth := len(t.Origin.Fields())
		switch {
		case t.Origin.Class.isWhole():
			continue
		case t.Origin.Class == Given && t.Marks&^library.Protective == 0 && depth < maxPath:
			deeper := *t.Origin
			deeper.Path[depth] = name
			t.Origin = a.origin(deeper)
		case name == "name" && t.Marks.Has(library.Resets):
			t.Marks |= library.Path.Implied() // of a path, its last part
		case slices.Contains(hostFields, name):
			t.Marks |= library.Part | library.Hostname
		case name != "parent" && name != "href":
			t.Marks |= library.Part
		}
		taints = append(taints, t)
	}
	if len(taints) == 0 {
		return unknown
	}
	return &Value{taints: taints, exact: v.exact}
}

// element returns any one item of a list, or value of a map.
func (a *Analysis) element(v *Value) *Value {
	var item *Value
	if len(v.taints) > 0 || len(v.fields) == 0 {
		item = &Value{taints: v.taints, plain: v.plain, text: v.text}
	}
	for _, name := range v.fieldNames() {
		item = a.join(item, v.fields[name])
	}
	return item
}
