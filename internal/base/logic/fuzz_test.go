package logic_test

import (
	"encoding/json"
	"testing"

	"github.com/septet/septet/internal/base/logic"
)

func FuzzLogic(f *testing.F) {
	f.Add(`{"if": [{"some": [{"var": "a"}, {">": [{"var": "n"}, 1]}]},
		{"substr": [{"cat": ["x", {"var": "s"}]}, -2, 1]}, {"missing_some": [1, ["b"]]}]}`, `{"a": [{"n": 2}], "s": "é"}`)
	f.Add(`{"reduce": [{"merge": [[1], {"var": ["a.0", 2]}]},
		{"%": [{"var": "current"}, {"max": [{"var": "accumulator"}, 1]}]}, 0]}`, `{"a": [3]}`)
	f.Fuzz(func(t *testing.T, ruleText, dataText string) {
		var source, data any
		if json.Unmarshal([]byte(ruleText), &source) != nil || json.Unmarshal([]byte(dataText), &data) != nil {
			return
		}
		before, _ := json.Marshal(data)
		if rule, err := logic.Compile(source); err == nil {
			_, _ = rule.Apply(data)
		}
		if after, _ := json.Marshal(data); string(after) != string(before) {
			t.Errorf("the rule changed its data to %s", after)
		}
	})
}
