package reviewer

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/logic"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/fact"
)

// linter refuses names that no fact has. The evaluator would read them as null,
// and the policy would pass in silence for ever.
type linter struct {
	document document.Document
	data     fact.Field
}

// configField describes what a policy can read under "config".
var configField = sync.OnceValue(func() fact.Field {
	field := fact.FieldOf(reflect.TypeFor[config.Config]())
	field.Name = "config"
	field.Fields = append(field.Fields, fact.Field{Name: "audit", Type: fact.TypeBoolean})
	return field
})

// readable caches, by kind of fact, the fields that a policy can read.
var readable sync.Map

// newLinter returns nil if there is no such kind.
func newLinter(doc document.Document, kind string) *linter {
	fields, known := readable.Load(kind)
	if !known {
		was, ok := fact.Describe(kind)
		if !ok {
			return nil
		}
		now, delta := was, fact.DeltaOf(was)
		was.Name, now.Name = "was", "now"
		fields, _ = readable.LoadOrStore(kind, []fact.Field{was, now, delta, configField()})
	}
	return &linter{document: doc, data: fact.Field{Type: fact.TypeObject, Fields: slices.Clip(fields.([]fact.Field))}}
}

// enterList makes the members of the list that "each" names readable as "item".
func (l *linter) enterList(each *document.Node) error {
	if each.Str() == "" {
		return nil
	}
	list, err := l.field(each, each.Text)
	if err != nil {
		return err
	}
	if list.Type != fact.TypeList {
		return l.document.Fault(each, each.Text+" is not a list", `"each" repeats the cases over a list`)
	}
	l.data.Fields = append(l.data.Fields, fact.Field{Name: "item", Type: fact.TypeObject, Fields: list.Fields})
	return nil
}

// rule checks that a rule, if there is one, compiles and reads only fields that exist.
func (l *linter) rule(n *document.Node) error {
	if n == nil {
		return nil
	}
	if n.Is(document.String) {
		return l.document.Fault(n, "a rule cannot be text, which would always hold",
			`write JsonLogic, as in {"===": [{"var": "now.name"}, "search"]}`)
	}
	rule, err := logic.Compile(n.Value())
	if err != nil {
		return l.compileFault(n, err)
	}
	if rule.Computed {
		return l.document.Fault(n, "the rule reads a field whose name cannot be checked",
			`name each field outright, as in {"var": "now.name"}`)
	}
	for _, path := range slices.Concat(rule.Reads, rule.ItemReads) {
		if _, err := l.field(n, path); err != nil {
			return err
		}
	}
	return nil
}

// compileFault places the error of a rule that does not compile: at a bad pattern if it has one, or else at the rule.
func (l *linter) compileFault(rule *document.Node, err error) error {
	at := rule
	for n := range rule.All() {
		if arguments := n.Items(); len(arguments) == 2 {
			if bad := logic.CheckPattern(n.Key, arguments[1].Value()); bad != nil {
				at, err = arguments[1], bad
				break
			}
		}
	}
	if fault, ok := errors.AsType[*text.Error](err); ok {
		return l.document.Fault(at, fault.Cause, fault.Hint)
	}
	return l.document.Fault(at, err.Error(), "write the rule in JsonLogic")
}

// template checks the placeholders of a text that stands somewhere in a node.
func (l *linter) template(in *document.Node, template string) error {
	for _, slot := range placeholder().FindAllStringSubmatch(template, -1) {
		if _, err := l.field(in, slot[1]); err != nil {
			return err
		}
	}
	return nil
}

// field returns the field at a dotted path that is written somewhere in a node, or an error at its line.
func (l *linter) field(in *document.Node, path string) (fact.Field, error) {
	field := l.data
	for step := range strings.SplitSeq(path, ".") {
		_, notNumber := strconv.Atoi(step)
		if field.Type == fact.TypeList && (notNumber == nil || step == "*") {
			field = fact.Field{Type: fact.TypeObject, Fields: field.Fields}
			continue
		}
		next, ok := field.Get(step)
		if !ok || field.Type == fact.TypeList {
			var names []string
			for _, known := range field.Fields {
				names = append(names, known.Name)
			}
			hint := "septet explain KIND lists a fact's fields"
			if field.Type == fact.TypeObject && len(names) > 0 {
				hint = text.Suggest(step, names)
			}
			return fact.Field{}, l.document.Fault(mentioning(in, path), fmt.Sprintf("unknown field %q", path), hint)
		}
		field = next
	}
	return field, nil
}

// mentioning finds the string that names a path, so that an error has the right line.
func mentioning(in *document.Node, path string) *document.Node {
	for n := range in.All() {
		if strings.Contains(n.Text, path) {
			return n
		}
	}
	return in
}
