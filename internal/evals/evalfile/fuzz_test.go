package evalfile

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/testkit"
)

// FuzzEval checks that a file is refused with its name, or else is the same eval once written and read again.
func FuzzEval(f *testing.F) {
	for _, file := range testkit.Seeds(f, "reviewers/security/fixtures/review_is_not_weakened.eval*.txtar") {
		if strings.HasSuffix(file.Name, Suffix) {
			f.Add(string(file.Data))
		}
	}
	f.Add(`from: {log: day.jsonl, line: 3, turn: 2}
channel: sms
values: {shop: "yes"}
history:
  - user: |
      Two jars: plum, # and fig.
  - {call: find_order, arguments: '{"id": 7}'}
  - {result: "null", of: find_order}
went_wrong: [{agent: Refunded.}]
next: {never_say: [refunded], expect: ["It says: no such order."]}
`)
	const name = "evals/refund" + Suffix
	f.Fuzz(func(t *testing.T, source string) {
		source, err := text.Decode([]byte(source))
		if err != nil {
			return
		}
		e, err := Parse(name, source)
		if err != nil {
			if fault, ok := errors.AsType[*text.Error](err); !ok || fault.File != name {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		written, err := e.Marshal()
		if err != nil {
			t.Fatal(err)
		}
		again, err := Parse(name, string(written))
		if err != nil {
			t.Fatalf("%v in:\n%s", err, written)
		}
		if diff := cmp.Diff(e, again, cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("%s in:\n%s", diff, written)
		}
	})
}
