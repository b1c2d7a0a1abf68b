package field

import (
	"strconv"
	"strings"
	"testing"

	"github.com/septet/septet/internal/conversations/message"
)

func TestOnlyAPlainValueSaysHowItEnded(t *testing.T) {
	for want, fields := range map[string][]string{
		"failed":    {"reward=0.0", "resolved=false", "csat=2", "rating=2", "rating=-1", "rating=1/5", "thumbs=down", "status=unresolved"},
		"succeeded": {"reward=1", "isResolved=Yes", "CSAT score=4", "score=9 out of 10", "user_feedback=👍", "status=solved"},
		"unsure":    {"rating=1", "rating=5", "score=0", "reward=0.5", "csat=3", "csat=0", "csat=80", "score=1/0", "outcome=transferred"},
		"none":      {"status=success", "toxicity_score=1", "resolution=1080p", "feedback=it never came"},
	} {
		for _, written := range fields {
			var list List
			name, value, _ := strings.Cut(written, "=")
			list.Add(name, value)
			c := message.Conversation{Fields: list.Map()}
			Complete(&c)
			got := "none"
			if c.Outcome != nil {
				got = []string{"failed", "succeeded", "unsure"}[precedence(c.Outcome)]
			}
			if got != want {
				t.Errorf("%s: %s, want %s", written, got, want)
			}
		}
	}
}

func TestFieldsAreBoundedAndMasked(t *testing.T) {
	var list List
	list.Add("card", "4111 1111 1111 1111")
	for i := range 100 {
		list.Add("flag"+strconv.Itoa(i), "on")
	}
	list.Add("prompt_version", "v7")
	c := message.Conversation{Fields: list.Map()}
	c.Mask()
	if len(c.Fields) != usualCount+1 || c.Fields["prompt_version"] != "v7" || strings.Contains(c.Fields["card"], "4111") {
		t.Error(c.Fields)
	}
}
