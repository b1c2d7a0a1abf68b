package document

import (
	"encoding"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/septet/septet/internal/base/text"
)

// Document is a parsed file of Septet's own, whose faults are reported by line.
type Document struct {
	File   string
	Source string
	Root   *Node
}

// Line returns the line of n's key, or of n if it has none.
func (d Document) Line(n *Node) int {
	switch {
	case n == nil:
		return 1
	case n.KeyEnd > 0:
		return lineAt(d.Source, n.KeyStart)
	}
	return lineAt(d.Source, n.Start)
}

// Fault returns an error at n.
func (d Document) Fault(n *Node, cause, hint string) *text.Error {
	return &text.Error{File: d.File, Line: d.Line(n), Cause: cause, Hint: hint}
}

// Decode fills target, a pointer, from n by its json tags. Unlike encoding/json
// it reports lines, and suggests the nearest key for an unknown one. A field of
// type *Node takes the value as it is; tagged "-", it takes the enclosing object.
// An enum tag lists the values that a field may have. Errors are *text.Error.
func (d Document) Decode(n *Node, target any) error {
	return d.decode(n, reflect.ValueOf(target).Elem())
}

func (d Document) decode(n *Node, v reflect.Value) error {
	if n == nil || n.Kind == Null {
		return nil
	}
	switch target := v.Addr().Interface().(type) {
	case **Node:
		*target = n
		return nil
	case encoding.TextUnmarshaler:
		if err := target.UnmarshalText([]byte(n.Text)); err != nil {
			if fault, ok := errors.AsType[*text.Error](err); ok {
				return d.Fault(n, fault.Cause, fault.Hint)
			}
			return d.Fault(n, err.Error(), "")
		}
		return nil
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return d.decode(n, v.Elem())
	case reflect.Struct:
		return d.decodeStruct(n, v)
	case reflect.Map:
		return d.decodeMap(n, v)
	case reflect.Slice:
		items := n.OneOrMany()
		v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
		for i, item := range items {
			if err := d.decode(item, v.Index(i)); err != nil {
				return err
			}
		}
		return nil
	default:
		return d.decodeScalar(n, v)
	}
}

func (d Document) decodeScalar(n *Node, v reflect.Value) error {
	number := n.Float()
	switch v.Kind() {
	case reflect.String:
		if n.Kind == Array || n.Kind == Object {
			return d.mismatch(n, String.String())
		}
		v.SetString(n.Text)
	case reflect.Bool:
		if n.Kind != Bool {
			return d.mismatch(n, Bool.String())
		}
		v.SetBool(n.True())
	case reflect.Int:
		if number == nil || *number < 0 || *number != math.Trunc(*number) || *number > math.MaxInt32 {
			return d.mismatch(n, "a whole number, 0 or more")
		}
		v.SetInt(int64(*number))
	default:
		if number == nil || *number < 0 {
			return d.mismatch(n, "a number, 0 or more")
		}
		v.SetFloat(*number)
	}
	return nil
}

func (d Document) decodeMap(n *Node, v reflect.Value) error {
	if n.Kind != Object {
		return d.mismatch(n, Object.String())
	}
	v.Set(reflect.MakeMap(v.Type()))
	for _, member := range n.Children {
		value := reflect.New(v.Type().Elem()).Elem()
		if err := d.decode(member, value); err != nil {
			return err
		}
		v.SetMapIndex(reflect.ValueOf(member.Key), value)
	}
	return nil
}

// layout says where a struct keeps each key, and the node that it was decoded from.
type layout struct {
	fields  map[string][]int
	choices map[string][]string
	node    []int
}

// layouts are kept by type, since every review decodes hundreds of policies' cases.
var layouts sync.Map

func layoutOf(t reflect.Type) *layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*layout)
	}
	l := &layout{fields: map[string][]int{}, choices: map[string][]string{}}
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case name == "-" && field.Type == reflect.TypeFor[*Node]():
			l.node = field.Index
		case name != "" && name != "-":
			l.fields[name] = field.Index
			l.choices[name] = strings.Fields(field.Tag.Get("enum"))
		}
	}
	layouts.Store(t, l)
	return l
}

func (d Document) decodeStruct(n *Node, v reflect.Value) error {
	if n.Kind != Object {
		return d.mismatch(n, Object.String())
	}
	layout := layoutOf(v.Type())
	if layout.node != nil {
		v.FieldByIndex(layout.node).Set(reflect.ValueOf(n))
	}
	for _, member := range n.Children {
		index, ok := layout.fields[member.Key]
		if !ok {
			hint := text.Suggest(member.Key, slices.Collect(maps.Keys(layout.fields)))
			return d.Fault(member, fmt.Sprintf("unknown key %q", member.Key), hint)
		}
		if err := d.decode(member, v.FieldByIndex(index)); err != nil {
			return err
		}
		allowed := layout.choices[member.Key]
		for _, value := range member.OneOrMany() {
			if len(allowed) > 0 && !slices.Contains(allowed, value.Text) {
				cause := fmt.Sprintf("%q is not a value of %s", value.Text, member.Key)
				return d.Fault(value, cause, "use one of "+strings.Join(allowed, ", "))
			}
		}
	}
	return nil
}

func (d Document) mismatch(n *Node, want string) error {
	name := "this value"
	if n.Key != "" {
		name = strconv.Quote(n.Key)
	}
	got := n.Kind.String()
	if n.Text != "" {
		got = strconv.Quote(text.Clip(n.Text, 40))
	}
	return d.Fault(n, name+" is "+got, "write "+want)
}

// ParseDocument parses a file of Septet's own: JSON if it is named so, else YAML.
func ParseDocument(file, source string) (Document, error) {
	parse := ParseYAML
	if strings.HasSuffix(file, ".json") {
		parse = ParseJSON
	}
	root, err := parse(source)
	if fault, ok := errors.AsType[*text.Error](err); ok {
		fault.File = file
	}
	return Document{File: file, Source: source, Root: root}, err
}
