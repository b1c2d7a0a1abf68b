package secret

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// MaskAll masks every string that exported fields lead to, and the keys of maps. Strings that differed
// still do, so that two files never become one. If there is a secret it returns a copy, and otherwise
// the value itself. In a field tagged `secret:"masked"` only keys are searched. The value must have no cycle.
func MaskAll[T any](value T) T {
	masks := map[string]string{}
	taken := map[string]bool{}    // the strings that a new mask must differ from
	searched := map[string]bool{} // most are repeated, such as a file's name
	original := reflect.ValueOf(&value).Elem()
	eachString(original, false, func(s string) {
		if len(s) < shortestText || searched[s] {
			return
		}
		searched[s] = true
		if masked := Mask(s); masked != s {
			masks[s] = masked
		} else if strings.Contains(s, maskLabel) {
			taken[s] = true
		}
	})
	if len(masks) == 0 {
		return value
	}
	copies := map[string]int{}
	for _, s := range slices.Sorted(maps.Keys(masks)) {
		masked := masks[s]
		for taken[masks[s]] {
			copies[masked]++
			masks[s] = fmt.Sprintf("%s (%d)", masked, copies[masked]+1)
		}
		taken[masks[s]] = true
	}
	original.Set(replaced(original, masks))
	return value
}

// eachString visits the strings that v leads to. With onlyKeys, it visits only the keys of maps.
func eachString(v reflect.Value, onlyKeys bool, visit func(string)) {
	switch v.Kind() {
	case reflect.String:
		if !onlyKeys {
			visit(v.String())
		}
	case reflect.Pointer, reflect.Interface:
		eachString(v.Elem(), onlyKeys, visit)
	case reflect.Slice:
		for i := range v.Len() {
			eachString(v.Index(i), onlyKeys, visit)
		}
	case reflect.Map:
		for entry := v.MapRange(); entry.Next(); {
			eachString(entry.Key(), false, visit)
			eachString(entry.Value(), onlyKeys, visit)
		}
	case reflect.Struct:
		for _, f := range fieldsOf(v.Type()) {
			eachString(v.Field(f.index), onlyKeys || f.masked, visit)
		}
	default:
	}
}

// textField is an exported field that may lead to a string.
type textField struct {
	index  int
	masked bool
}

var fieldCache sync.Map // reflect.Type → []textField

func fieldsOf(t reflect.Type) []textField {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]textField)
	}
	var fields []textField
	for i := range t.NumField() {
		if f := t.Field(i); f.IsExported() && f.Type.Kind() > reflect.Complex128 { // the kinds up to there are scalars
			fields = append(fields, textField{index: i, masked: f.Tag.Get("secret") == "masked"})
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

// replaced copies v, with masks in place of the strings that have one.
func replaced(v reflect.Value, masks map[string]string) reflect.Value {
	if v.IsZero() {
		return v
	}
	out := reflect.New(v.Type()).Elem()
	out.Set(v)
	switch v.Kind() {
	case reflect.String:
		if masked, ok := masks[v.String()]; ok {
			out.SetString(masked)
		}
	case reflect.Pointer:
		out.Set(reflect.New(v.Type().Elem()))
		out.Elem().Set(replaced(v.Elem(), masks))
	case reflect.Interface:
		out.Set(replaced(v.Elem(), masks))
	case reflect.Slice:
		out.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		for i := range v.Len() {
			out.Index(i).Set(replaced(v.Index(i), masks))
		}
	case reflect.Map:
		out.Set(reflect.MakeMapWithSize(v.Type(), v.Len()))
		for key, element := range v.Seq2() {
			out.SetMapIndex(replaced(key, masks), replaced(element, masks))
		}
	case reflect.Struct:
		for _, f := range fieldsOf(v.Type()) {
			out.Field(f.index).Set(replaced(v.Field(f.index), masks))
		}
	default:
	}
	return out
}
