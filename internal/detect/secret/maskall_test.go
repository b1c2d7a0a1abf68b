package secret

import (
	"reflect"
	"strings"
	"testing"
)

func TestMaskAllCopiesAndKeepsNamesApart(t *testing.T) {
	type record struct {
		Names []string
		Any   any
		Texts map[string]string `secret:"masked"`
		kept  string
	}
	first, second := "ghp"+"_"+madeUp(1, digits+capitals, 36), "ghp"+"_"+alnum(36)
	mask := maskLabel + strings.Repeat("x", 34)
	build := func(a, b string) *record {
		texts := map[string]string{a: "one", b: "pwd=" + alnum(20), mask: "three"}
		return &record{[]string{a, b, mask}, &record{Names: []string{b}}, texts, first}
	}
	original := build(first, second)
	got := MaskAll(original)
	if !reflect.DeepEqual(got, build(mask+" (2)", mask+" (3)")) && !reflect.DeepEqual(got, build(mask+" (3)", mask+" (2)")) {
		t.Errorf("got %+v", got)
	}
	if !reflect.DeepEqual(original, build(first, second)) {
		t.Errorf("the original became %+v", original)
	}
	if MaskAll(got) != got {
		t.Error("a value with no secret was copied")
	}
}
