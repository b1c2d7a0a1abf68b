package format

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
	"github.com/septet/septet/internal/conversations/transcript/logfile"
	"github.com/septet/septet/internal/project/config"
)

// path leads to a value in a record. It holds alternatives, of which the first that is there counts.
type path []route

type route struct {
	// whole is tried first, as one key, since a column's name may have a full stop.
	whole string
	steps []string
}

func pathOf(written string) (p path) {
	for alternative := range strings.SplitSeq(written, "|") {
		if whole := strings.TrimSpace(alternative); whole != "" {
			p = append(p, route{whole: whole, steps: strings.Split(whole, ".")})
		}
	}
	return p
}

// find returns the value in v, and the last key on the way to it.
func (p path) find(v lazyjson.Value) (found lazyjson.Value, key string) {
	for _, r := range p {
		holder, key := r.holderIn(v)
		if found := stepInto(holder, key); found.Exists() {
			return found, key
		}
	}
	return lazyjson.Value{}, ""
}

func (p path) in(v lazyjson.Value) lazyjson.Value {
	found, _ := p.find(v)
	return found
}

// textIn returns a copy of the string, the number or the truth value in v.
func (p path) textIn(v lazyjson.Value) string {
	if found := p.in(v); found.Kind() <= lazyjson.String {
		return strings.Clone(plainValue(found))
	}
	return ""
}

// plainValue returns a value's text, without the ".0" that some writers add to a whole number.
func plainValue(v lazyjson.Value) string {
	written := strings.TrimSpace(v.Text())
	if v.Kind() == lazyjson.Number {
		return strings.TrimSuffix(written, ".0")
	}
	return written
}

// isIn reports whether v has a place for the value, even an empty one.
func (p path) isIn(v lazyjson.Value) bool {
	return slices.ContainsFunc(p, func(r route) bool {
		holder, key := r.holderIn(v)
		return stepInto(holder, key).Exists() || hasKey(holder, key)
	})
}

// holderIn returns the object or the list that would hold the route's value, and its key there.
func (r route) holderIn(v lazyjson.Value) (holder lazyjson.Value, key string) {
	last := len(r.steps) - 1
	if last == 0 || v.Has(r.whole) {
		return v, r.whole
	}
	for i := 0; i < last && v.Exists(); i++ {
		v = stepInto(v, r.steps[i]).Embedded()
	}
	return v, r.steps[last]
}

func stepInto(v lazyjson.Value, step string) lazyjson.Value {
	if !v.IsArray() || !logfile.IsDigits(step) {
		return v.Get(step)
	}
	position, _ := strconv.Atoi(step) // one that is too large is found in no list
	for item := range v.Items() {
		if position == 0 {
			return item
		}
		position--
	}
	return lazyjson.Value{}
}

// condition holds where a path leads to one of some values, in any letter case.
type condition struct {
	path   path
	values []string
}

func conditionsOf(written config.Conditions) (conditions []condition) {
	for _, at := range slices.Sorted(maps.Keys(written)) {
		conditions = append(conditions, condition{path: pathOf(at), values: written[at]})
	}
	return conditions
}

func (c condition) holds(v lazyjson.Value) bool {
	found := c.path.in(v)
	return found.Exists() && slices.ContainsFunc(c.values, func(value string) bool {
		return value == "*" || strings.EqualFold(value, plainValue(found))
	})
}

func anyHolds(conditions []condition, v lazyjson.Value) bool {
	return slices.ContainsFunc(conditions, func(c condition) bool { return c.holds(v) })
}
