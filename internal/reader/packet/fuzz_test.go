package packet_test

import (
	"testing"

	"github.com/septet/septet/internal/reader/packet"
)

// FuzzParse fails only by a panic: any answer may be refused.
func FuzzParse(f *testing.F) {
	f.Add("```json\n" + `{"findings": [{"policy": "p", "file": "a.md", "line": 1, "quote": "q", "severity": "nit", "issue": "i"}],
		"lessons": []}` + "\n```")
	f.Fuzz(func(_ *testing.T, source string) {
		_, _ = packet.Parse(source)
		_, _ = packet.ParseFile("answers.json", source)
	})
}
