package lazyjson_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

func FuzzJSON(f *testing.F) {
	f.Add(`{"a":[1,-2.5e3,true,null,{}],"k\u0020":"\"\\\n\ud83d\ude90 \ud83d"}`)
	f.Fuzz(func(t *testing.T, source string) {
		v, rest, err := new(lazyjson.Parser).Parse(source)
		if !json.Valid([]byte(source)) || strings.Count(source, "[")+strings.Count(source, "{") > 50 {
			return
		}
		if err != nil || strings.TrimSpace(rest) != "" || v.Raw() != strings.TrimSpace(source) {
			t.Fatalf("got %q and %q: %v", v.Raw(), rest, err)
		}
		var want string
		if v.Kind() == lazyjson.String && json.Unmarshal([]byte(source), &want) == nil && string([]rune(v.Str())) != want {
			t.Errorf("got %q, want %q", v.Str(), want)
		}
	})
}
