package transcript_test

import (
	"bytes"
	"encoding/json"
	"testing"
	"time"

	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/transcript"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/testkit"
)

// FuzzLog also runs the rules on whatever is read.
func FuzzLog(f *testing.F) {
	for _, file := range testkit.Seeds(f, "internal/conversations/transcript/testdata/*.txtar", "e2e/testdata/scan_*.txtar") {
		f.Add(file.Data)
	}
	f.Add([]byte(`{"septet_conversation": {"channel": "sms", "messages": [{"origin": "human", "text": "No."},
		{"origin": "agent", "turn": 1, "calls": [{"id": "a", "name": "pay", "arguments": "{}"}]},
		{"origin": "tool", "turn": 2, "call_id": "a", "failed": true, "replayed": false}]}}`))
	scanner, err := rules.New(config.Default(), rules.Options{Now: time.Date(2031, 3, 2, 0, 0, 0, 0, time.UTC)})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, log []byte) {
		judge := func(b transcript.Batch) (all []any) {
			for _, c := range b.Conversations {
				if result := scanner.Judge(c); result != nil {
					all = append(all, result.Findings, result.Summary)
				}
			}
			for _, signal := range b.Signals {
				scanner.JudgeSignal(signal)
			}
			return all
		}
		source := transcript.Source{Paths: []string{"-"}, Stdin: bytes.NewReader(log)}
		_, _ = transcript.Read(t.Context(), source, judge, func(all []any) error {
			if _, err := json.Marshal(all); err != nil {
				t.Errorf("the findings cannot be written: %v", err)
			}
			return nil
		})
	})
}
