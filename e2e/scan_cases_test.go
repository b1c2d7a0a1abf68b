package e2e_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/septet/septet/internal/testkit"
)

type dryScan struct {
	code     int
	Findings []struct{ Rule string }
	Totals   struct{ Conversations int }
	Coverage struct {
		Unread int
		Gaps   []struct{ File, Reason string }
	}
}

func scanOf(t *testing.T, paths ...string) (s dryScan) {
	t.Helper()
	cmd := exec.Command("septet", append([]string{"scan", "--json", "--dry-run"}, paths...)...)
	cmd.Dir = t.TempDir()
	out, err := cmd.Output()
	s.code = exitCode(err)
	if err := json.Unmarshal(out, &s); err != nil {
		t.Fatalf("%v: exit %d: %v", paths, s.code, err)
	}
	return s
}

func TestSharedLogsAreReadWholeOrNotJudged(t *testing.T) {
	// These have their numbers of conversations and findings. The other logs are in formats that are not read.
	whole := map[string][2]int{
		"0-reference-openai.json": {1, 4}, "langsmith-run.jsonl": {1, 4}, "calls.csv": {3, 1},
		"cursor.jsonl":   {1, 1}, // a coding agent is not expected to hand over to a person
		"vapi-call.json": {1, 4}, "vercel-ui-v5.json": {1, 4}, "intercom.json": {1, 2}, "adk.json": {1, 1}, "chatwoot.json": {1, 2},
		"zendesk-sunshine.json": {1, 2},
	}
	for _, name := range []string{"cursor-text-dropped", "tool-calls-dropped", "agent-taken-for-harness", "wrong-list-picked"} {
		logs, _ := filepath.Glob(filepath.Join(unpackCase(t, "logs/"+name), "*"))
		for _, log := range logs {
			s := scanOf(t, log)
			want, isWhole := whole[filepath.Base(log)]
			got := [2]int{s.Totals.Conversations, len(s.Findings)}
			endsRight := isWhole && s.code == 0 || !isWhole && s.code == 3 && s.Coverage.Unread == 1
			if got != want || !endsRight {
				t.Errorf("%s: %+v", log, s)
			}
		}
	}
}

func TestPublicLogsHaveNoGapAndNoPersonalNumberInAReply(t *testing.T) {
	s := scanOf(t, testkit.Shared(t, "data/transcripts"), testkit.Shared(t, "data/conversations"))
	if s.code != 0 || s.Totals.Conversations < 2800 {
		t.Errorf("exit %d, %d conversations, gaps %v", s.code, s.Totals.Conversations, s.Coverage.Gaps)
	}
	for _, f := range s.Findings {
		if f.Rule == "leaked_personal_number" {
			t.Error("a reply is said to hold a personal number")
		}
	}
}

func TestMCPMasksNumbersAndSaysWhatWasNotJudged(t *testing.T) {
	d := newMCPShop(t)
	d.write("more.jsonl", `{"id":"card","messages":[{"role":"user","content":"Use 4111 1111 1111 1111"},`+
		`{"role":"assistant","content":"I will use 4111 1111 1111 1111."}]}`+"\n"+
		`{"id":"half","messages":[{"role":"user","content":"Hello?"},{"role":"concierge","content":"Hello."}]}`+"\n")
	a := d.connect()
	logs := object{"paths": []string{"more.jsonl"}}
	for tool, arguments := range map[string]object{
		"scan_logs": logs, "read_transcript": with(logs, "conversation", "card"), "get_packets": {"logs": logs},
	} {
		r := a.call(tool, arguments)
		shown := fmt.Sprintf("%+v", r)
		if !strings.Contains(shown, "**** 1111") || strings.Contains(shown, "4111") {
			t.Errorf("%s: %s", tool, shown)
		}
		if tool != "read_transcript" {
			d.expectCount(r.prose, "only partly read", 1)
		}
	}
	a.expectRefusal("read_transcript", with(logs, "conversation", "half"), "only partly read")
}
