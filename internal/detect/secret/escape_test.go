package secret

import (
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"math/rand/v2"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"
	"golang.org/x/text/unicode/runenames"
)

// spelling writes a string with escapes, and reads it back with a real parser if Go has one.
type spelling struct {
	file, frame string
	escapes     []string
	decode      func(string) (string, error)
}

func field(unmarshal func([]byte, any) error) func(string) (string, error) {
	return func(src string) (string, error) {
		var fields map[string]string
		err := unmarshal([]byte(src), &fields)
		return fields["a"], err
	}
}

var spelledFormats = []spelling{
	{"a.json", `{"a": "%s"}`, []string{`\u%04x`}, field(json.Unmarshal)},
	{"a.yaml", `a: "%s"`, []string{`\u%04X`, `\x%02x`, `\U%08x`, "\\\n  \\x%02x", "\\\r\n  \\x%02x"}, field(yaml.Unmarshal)},
	{"a.toml", `a = """%s"""`, []string{`\u%04x`, `\U%08X`, "\\  \n  \\u%04x"}, field(toml.Unmarshal)},
	{"a.go", `"%s"`, []string{`\u%04x`, `\x%02X`, `\%03o`, `\U%08x`}, strconv.Unquote},
	{"a.txt", "%s", []string{"%%%02X"}, url.PathUnescape},
	{"a.txt", "%s", []string{"%%25%02x"}, nil},
	{"a.html", "%s", []string{"&#%d;", "&#x%X;"}, func(s string) (string, error) { return html.UnescapeString(s), nil }},
	{"a.html", "%s", []string{"&amp;#%d;"}, nil},
	{"a.js", `"%s"`, []string{`\u{%x}`, `\u{%06X}`, "\\\n\\x%02x"}, nil},
	{"a.py", `"%s"`, []string{`\N{%s}`, `\%03o`}, nil},
	{"a.json", `"{\"a\": \"%s\"}"`, []string{`\\u%04x`}, nil},
	{"a.json", `"%s"`, []string{`\\\\u%04x`}, nil},
}

// spell escapes about one character in eight, and all that must be.
func (f spelling) spell(random *rand.Rand, text string) string {
	var out strings.Builder
	for _, r := range text {
		switch escape := f.escapes[random.IntN(len(f.escapes))]; {
		case r != '\n' && r != '"' && random.IntN(8) > 0:
			out.WriteRune(r)
		case r <= ' ' && strings.Contains(escape, "\n"):
			fmt.Fprintf(&out, `\u%04x`, r) // a continued line would lose it with its indent
		case !strings.Contains(escape, "%s"):
			fmt.Fprintf(&out, escape, r)
		case r == '\n':
			out.WriteString(`\n`)
		default:
			fmt.Fprintf(&out, escape, runenames.Name(r))
		}
	}
	return fmt.Sprintf(f.frame, out.String())
}

func TestAnySpellingIsMaskedAndStillParses(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	texts := map[string]string{strings.Join(privateKeyLines(), "\n"): strings.Join(privateKeyLines()[1:4], "\n")}
	for _, key := range providerKeys() {
		texts["Use "+key+" now"] = key
	}
	for _, frame := range []string{
		`{"password": "%s"}`, "api_key:\n  %s\n", "Bearer %s", "run --token %s",
		"postgres://app:%s@db/app", "mysql -u a -p%s", "The API key is %s.",
	} {
		texts[fmt.Sprintf(frame, alnum(32))] = alnum(32)
	}
	for _, text := range slices.Sorted(maps.Keys(texts)) {
		for _, f := range spelledFormats {
			for range 10 {
				f.check(t, f.spell(random, text), texts[text])
			}
		}
	}
}

// check masks src, and fails unless the result parses and holds no part of value.
func (f spelling) check(t *testing.T, src, value string) {
	t.Helper()
	masked, found := MaskFile(f.file, src)
	if len(found) != 1 || len(masked) != len(src) || strings.Count(masked, "\n") != strings.Count(src, "\n") {
		t.Fatalf("%+v in %s gives %s", found, src, masked)
	}
	if f.decode != nil {
		var err error
		if masked, err = f.decode(masked); err != nil {
			t.Fatalf("%s no longer parses: %v", src, err)
		}
	}
	for ; len(value) >= 5; value = value[1:] {
		if strings.Contains(masked, value[:5]) {
			t.Fatalf("%q is left of %s in %s", value[:5], src, masked)
		}
	}
}

func TestAKeyIsFoundAfterAnyEscape(t *testing.T) {
	escapes := strings.Fields(`\a \b \e \f \n \r \t \v \0 \12 \101 \N \L \P \_ \\ \\n \\\\n \x41 \xe9 \u0041 \u00a0 \u201c
		\ud83d\ude00 \u0000
		\U0001F600 \u{1F600} \N{BULLET} %20 %3D %41 %E2%80%9C
		%2520 %5Cn &nbsp; &#32 &#x41; \033[0m \e[1;32m \u001b[K`)
	for _, key := range providerKeys() {
		for _, escape := range append(escapes, "\x1b[31m", "\\\n") {
			only(t, "a.yaml", `a: "one`+escape+key+`"`, key)
		}
	}
}

func TestWhatOnlyLooksLikeAnEscapeHidesNothing(t *testing.T) {
	for _, c := range []struct{ frame, value string }{
		{`C:\keys\%s`, providerKeys()["JSON web token"]},
		{`"C:\\keys\\%s"`, "npm" + "_" + alnum(36)},
		{`password = "%s"`, alnum(9) + "%20" + hexOf(6) + "&lt;"},
		{`"postgres:\\/\\/app:%s@db"`, alnum(12) + "%2F" + hexOf(6)},
		{"Use %s.", `ghp\_` + alnum(36)},
		{"run --token\\\n  %s", alnum(32)},
	} {
		only(t, "", fmt.Sprintf(c.frame, c.value), c.value)
	}
	only(t, "a.ts", `"g\hp_`+alnum(36)+`"`, `g\hp_`+alnum(36))
}

func TestFoldedLinesAreReadAsOne(t *testing.T) {
	for _, frame := range []string{
		"a: >-\n  Send Bearer\n  %s now\n", "a: run --api-key\r\n  %s\r\n",
		"a:\n  - 'mysql -u app\n    -p%s'\n", "a: \"The API key\n  is %s\"\nb: 1\n",
	} {
		only(t, "A.YML", fmt.Sprintf(frame, alnum(32)), alnum(32))
		only(t, "SKILL.md", "---\n"+fmt.Sprintf(frame, alnum(32))+"---\n", alnum(32))
	}
	for _, frame := range []string{"a: |\n  mongo\n  mkdir -p %s\n", "a:\n  b: Bearer\n  %s: 1\n", "a:\n  - Bearer\n  - %s\n"} {
		if found := Find("a.yaml", fmt.Sprintf(frame, alnum(32))); len(found) > 0 {
			t.Errorf("in %q: got %+v", frame, found)
		}
	}
}

// A fingerprint is made of the rule and the value, so what decoding adds must change neither.
func TestDecodingWidensTheMaskAlone(t *testing.T) {
	src := "API_KEY=" + alnum(24) + "\\\n" + hexOf(12)
	only(t, "", src, alnum(24))
	if got, want := Mask(src), "API_KEY=MASKED"+strings.Repeat("x", 18)+"\\\n"+strings.Repeat("x", 12); got != want {
		t.Errorf("got %q", got)
	}
	key := providerKeys()["Stripe access token"]
	if m := only(t, "", "https://app:"+key+"@ferry.invalid", key); m.Rule != "url-password" {
		t.Errorf("got %+v", m)
	}
}
