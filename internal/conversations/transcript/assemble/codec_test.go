package assemble

import (
	"reflect"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// fill gives every exported field a value, so that one which its code method forgets is noticed.
func fill(v reflect.Value) {
	switch kind := v.Kind(); {
	case !v.CanSet():
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(1772600000, 5).UTC()))
	case kind == reflect.String:
		v.SetString("é")
	case kind == reflect.Bool:
		v.SetBool(true)
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i))
		}
	default:
		v.SetInt(-300)
	}
}

func TestEveryFieldSurvivesASort(t *testing.T) {
	row := &doubledRow{Row: Row{file: 3}, key: "k", secondary: true}
	entry := &traceEntry{outline: &Outline{}, step: &Step{trace: "t", conversation: "c", scope: "s", asked: "a", subagent: true}}
	for _, v := range []any{row, entry.outline, entry.step} {
		fill(reflect.ValueOf(v).Elem())
	}
	for want, got := range map[codable]codable{row: new(doubledRow), entry: new(traceEntry)} {
		decode(encode(want), got)
		if diff := cmp.Diff(want, got, cmp.Exporter(func(reflect.Type) bool { return true })); diff != "" {
			t.Error(diff)
		}
	}
}
