package reviewer

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/logic"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/fact"
)

// scope is the data that policies read for one pair. Fields are converted on first use.
type scope struct {
	pair   fact.Pair
	config *config.Config
	audit  bool
	item   any            // the current member of the list that "each" names
	fields map[string]any // the converted fields, by the first two steps of their path
}

func newScope(pair fact.Pair, c *config.Config, audit bool) *scope {
	return &scope{pair: pair, config: c, audit: audit, fields: map[string]any{}}
}

// side returns the fact that the first step of a path stands for.
func (s *scope) side(root string) fact.Fact {
	if root == "was" {
		return s.pair.Was
	}
	return s.pair.Now
}

// get returns the value at a dotted path, or nil.
func (s *scope) get(path string) any {
	root, rest, _ := strings.Cut(path, ".")
	value := s.item
	if root != "item" {
		var field string
		field, rest, _ = strings.Cut(rest, ".")
		value = s.field(root, field)
	}
	for rest != "" {
		var step string
		step, rest, _ = strings.Cut(rest, ".")
		switch v := value.(type) {
		case map[string]any:
			value = v[step]
		case []any:
			if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(v) {
				value = v[i]
				continue
			}
			return nil
		default:
			return nil
		}
	}
	return value
}

func (s *scope) field(root, field string) any {
	key := root + "." + field
	value, known := s.fields[key]
	if known {
		return value
	}
	switch {
	case (root == "was" || root == "now") && s.side(root) == nil:
	case field == "": // a rule can only test a whole fact for being there, so it is not converted
		value = map[string]any{"present": true}
	case root == "delta":
		value = s.pair.Delta(field)
	case key == "config.audit":
		value = s.audit
	case root == "config":
		value = fact.Value(s.config, field)
	default:
		value = fact.Value(s.side(root), field)
	}
	s.fields[key] = value
	return value
}

// unknown means that the answer depends on something that could not be worked out.
type unknown struct {
	wants string // what would resolve it, if the user can add that
}

func (unknown) Error() string { return "unknown" }

// holds evaluates a rule. A nil rule always holds. The error is an unknown if the answer cannot be worked out.
func (s *scope) holds(compiled condition) (bool, error) {
	if compiled == nil {
		return true, nil
	}
	rule, err := compiled()
	if err != nil {
		return false, err
	}
	data := map[string]any{}
	for _, path := range rule.Reads {
		if err := s.unresolved(path); err != nil {
			return false, err
		}
		put(data, path, s.get(path))
	}
	result, err := rule.Apply(data)
	if errors.Is(err, logic.ErrUnknown) {
		return false, unknown{}
	}
	return logic.Truthy(result), err
}

// put copies a value into the data for one rule. The evaluator's time grows
// with the size of its data, so it is given only what the rule reads.
func put(data map[string]any, path string, value any) {
	if value == nil {
		return
	}
	for {
		step, rest, nested := strings.Cut(path, ".")
		if !nested {
			// The stand-in for a whole fact must not replace the fields of it that are there already.
			if _, hasFields := data[step].(map[string]any); !hasFields || !isStandIn(value) {
				data[step] = value
			}
			return
		}
		if data[step] == nil {
			data[step] = map[string]any{}
		}
		inner, ok := data[step].(map[string]any)
		if !ok {
			return // a whole list is there already
		}
		data, path = inner, rest
	}
}

func isStandIn(value any) bool {
	object, _ := value.(map[string]any)
	return object["present"] == true
}

// unresolved returns an unknown if a path leads through an unresolved field.
func (s *scope) unresolved(path string) error {
	root, rest, _ := strings.Cut(path, ".")
	field, _, _ := strings.Cut(rest, ".")
	for _, side := range []string{"now", "was"} {
		f := s.side(side)
		isRead := root == side || root == "delta"
		if isRead && f != nil && slices.Contains(f.Head().Unresolved, field) {
			return unknown{wants: f.Head().Wants[field]}
		}
	}
	return nil
}

var placeholder = text.Pattern(`\{([a-z]+(?:\.[a-z0-9_]+)+|item)\}`)

// maxQuoted keeps a message to a line or two, whatever it quotes.
const maxQuoted = 160

// render fills in the placeholders of a template.
func (s *scope) render(template string) string {
	if !strings.Contains(template, "{") {
		return template
	}
	return placeholder().ReplaceAllStringFunc(template, func(slot string) string {
		return text.Clip(show(s.get(slot[1:len(slot)-1])), maxQuoted)
	})
}

// show writes a value for a message. A member of a list is shown by its name.
func show(value any) string {
	switch v := value.(type) {
	case nil:
		return "none"
	case float64:
		return text.Number(v)
	case map[string]any:
		return fact.NameOf(v)
	case []any:
		const most = 4
		var parts []string
		for _, item := range v[:min(len(v), most)] {
			parts = append(parts, show(item))
		}
		if len(v) > most {
			return fmt.Sprintf("%s and %d more", strings.Join(parts, ", "), len(v)-most)
		}
		return strings.Join(parts, ", ")
	}
	return fmt.Sprint(value)
}

// has reports whether there is source text at a pointer.
func (s *scope) has(at string) bool {
	root, field, _ := strings.Cut(at, ".")
	f := s.side(root)
	if root == "item" || f == nil || field == "" {
		return root == "item" || f != nil
	}
	// What is linked from another file has no place of its own.
	return s.label(Pointer{At: at}, "").Span != f.Head().SpanOf("self")
}

// label returns the place that a pointer names. If its side of the pair does not exist, the place is on the other side.
// each is the list that "item" is a member of.
func (s *scope) label(p Pointer, each string) finding.Label {
	root, field, _ := strings.Cut(p.At, ".")
	isOldItem := root == "item" && (strings.HasPrefix(each, "was.") || strings.HasSuffix(each, ".removed"))
	old := s.pair.Now == nil || s.pair.Was != nil && (root == "was" || isOldItem)
	h := s.pair.Latest().Head()
	if old {
		h = s.pair.Was.Head()
	}
	label := finding.Label{File: h.File, Span: h.SpanOf(field), Old: old, Text: s.render(p.Label)}
	if p.At == "" {
		return label
	}
	member, _ := s.get(p.At).(map[string]any)
	if file, ok := member["file"].(string); ok {
		label.File = file
	}
	label.Old = label.Old && member["is_in_head"] != true
	if span, ok := member["span"].(map[string]any); ok && span["line"] != 0.0 {
		number := func(key string) int { return int(span[key].(float64)) }
		label.Span = text.Span{Line: number("line"), Column: number("column"), EndLine: number("end_line"), EndColumn: number("end_column")}
	}
	return label
}

// WithoutPlaceholders returns a message's template with an ellipsis for each placeholder.
func WithoutPlaceholders(template string) string {
	return placeholder().ReplaceAllString(template, "…")
}

// steps points at each member of a list, except one that stands where the finding does.
func (s *scope) steps(p Pointer, main finding.Label) (labels []finding.Label) {
	members, _ := s.get(p.Each).([]any)
	for i, member := range members {
		step, _ := member.(map[string]any)
		label := s.label(Pointer{At: p.Each + "." + strconv.Itoa(i), Label: p.Label}, "")
		if p.Label == "" {
			label.Text, _ = step["text"].(string)
			label.Step = true
		}
		if label.Span != main.Span || label.File != main.File || label.Old != main.Old {
			labels = append(labels, label)
		}
	}
	return labels
}
