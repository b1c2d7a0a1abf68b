package config

import (
	"strings"
	"testing"
)

func TestWithIgnoresKeepsWhatIsThere(t *testing.T) {
	for _, source := range []string{
		"", Starter, "max_nits: 2", "ignore:\nmax_nits: 2\n", "ignore: []\n", "ignore: [{fingerprint: ab, reason: old}]\n",
		"ignore: # known\n# first\n- fingerprint: ab\n  reason: old\nmax_nits: 2\n",
		"\ufeffignore:\r\n    - fingerprint: ab\r\n      reason: old\r\n",
	} {
		got, err := WithIgnores(source, []Ignore{{Fingerprint: "012345678901", Reason: `a "b": c`}})
		if err != nil || !strings.Contains(got, `{fingerprint: "012345678901", reason: "a \"b\": c"}`) {
			t.Errorf("%q gives %q, %v", source, got, err)
		}
		if strings.Contains(source, "\r") && strings.Count(got, "\r\n") != strings.Count(got, "\n") {
			t.Errorf("the line ends are mixed in %q", got)
		}
	}
	if got, err := WithIgnores("{max_nits: 2}\n", []Ignore{{Fingerprint: "ab", Reason: "c"}}); err == nil {
		t.Errorf("got %q", got)
	}
}
