package document

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/septet/septet/internal/base/text"
)

func TestFormatsGiveOneTree(t *testing.T) {
	want := map[string]any{"é": "x", "tools": []any{map[string]any{"name": "find", "limit": 1000.0, "on": true}}}
	for name, c := range map[string]struct {
		parse func(string) (*Node, error)
		src   string
	}{
		"JSON": {ParseJSON, `{"é": "old", "é": "x", /* [ */ "tools": [{"name": "find", "limit": 1e3, "on": true,},]} // end`},
		"YAML": {ParseYAML, "é: x\ntools:\n  - <<: {limit: 1_000, name: other}\n    name: \"find\"\n    on: True\n"},
		"TOML": {ParseTOML, "\"é\" = 'x'\n[[tools]]\nname = \"find\"\nlimit = 1_000\non = true\n"},
	} {
		root, err := c.parse(c.src)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if diff := cmp.Diff(want, root.Value()); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		n := root.Get("tools").Items()[0].Get("name")
		if value, key := c.src[n.Start:n.End], c.src[n.KeyStart:n.KeyEnd]; value != `"find"` || strings.Trim(key, `"`) != "name" {
			t.Errorf("%s: the range covers %s and %s", name, key, value)
		}
	}
}

func TestBlockScalarEndsAtItsLastLine(t *testing.T) {
	src := "a:\n  text: |\n    one\n\n    two\n  next: 1\n"
	root, _ := ParseYAML(src)
	if n := root.At("a", "text"); src[n.Start:n.End] != "|\n    one\n\n    two" {
		t.Errorf("got %q", src[n.Start:n.End])
	}
}

func TestRefusals(t *testing.T) {
	bomb := "a: &a [x,x,x,x,x,x,x,x,x,x]\n"
	for c := 'b'; c < 'k'; c++ {
		bomb += string(c) + ": &" + string(c) + " [" + strings.Repeat("*"+string(c-1)+",", 10) + "]\n"
	}
	deep := strings.Repeat("[", 1_000_000)
	for name, c := range map[string]struct {
		parse func(string) (*Node, error)
		src   string
		line  int
		cause string
	}{
		"JSON syntax": {ParseJSON, "{\n\"a\": 1\n\"b\": 2}", 3, "not valid JSON"},
		"JSON cut":    {ParseJSON, "{\n\"a\": [1,\n", 2, "not valid JSON"},
		"JSON depth":  {ParseJSON, deep, 1, "nested"},
		"YAML syntax": {ParseYAML, "a: 1\nb: c: d\n", 2, "not valid YAML"},
		"YAML depth":  {ParseYAML, deep, 1, "depth"},
		"YAML bomb":   {ParseYAML, bomb, 1, "aliases"},
		"YAML cycle":  {ParseYAML, "a: &a [*a]", 1, "nested"},
		"TOML syntax": {ParseTOML, "a = 1\nb = \n", 2, "not valid TOML"},
		"TOML depth":  {ParseTOML, "a = " + deep, 1, "nested"},
	} {
		_, err := c.parse(c.src)
		if fault, ok := errors.AsType[*text.Error](err); !ok || fault.Line != c.line || !strings.Contains(fault.Cause, c.cause) {
			t.Errorf("%s: got %#v", name, err)
		}
	}
}

func TestFrontMatterRecoversUnquotedProse(t *testing.T) {
	src := "--- \nname: rota\ndescription: Use when: a rota\n  is drafted\ntools: [Read]\n---\nBody"
	matter, err := ParseFrontMatter(src)
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]any{"name": "rota", "description": "Use when: a rota is drafted", "tools": []any{"Read"}}
	if diff := cmp.Diff(want, matter.Fields.Value()); diff != "" || len(matter.Unquoted) != 1 || src[matter.Body:] != "Body" {
		t.Errorf("%+v\n%s", matter, diff)
	}
}
