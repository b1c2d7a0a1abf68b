package transcript

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/format/caresupport"
	"github.com/septet/septet/internal/conversations/transcript/logfile"
)

const chatLine = `{"messages":[{"role":"user","content":"Hi"},{"role":"assistant","content":"Hello"}]}` + "\n"

func gzipped(b []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(b)
	w.Close()
	return out.Bytes()
}

func TestTheWayAFileIsSavedChangesNothing(t *testing.T) {
	ends := func(end string) func([]byte) []byte {
		return func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("\n"), []byte(end)) }
	}
	wide := func(order unicode.Endianness) func([]byte) []byte {
		return func(b []byte) []byte {
			out, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes(b)
			return out
		}
	}
	ways := map[string]func([]byte) []byte{
		"bom":  func(b []byte) []byte { return append([]byte("\ufeff"), b...) },
		"crlf": ends("\r\n"), "cr": ends("\r"), "utf-16le": wide(unicode.LittleEndian), "utf-16be": wide(unicode.BigEndian),
	}
	for _, e := range examples(t) {
		for name, save := range ways {
			t.Run(filepath.Base(e.path)+"/"+name, func(t *testing.T) {
				enter(t, e.logs, save)
				if diff := cmp.Diff(e.want, readAll(t, paths(".")).String()); diff != "" {
					t.Error(diff)
				}
			})
		}
	}
}

func TestEncodings(t *testing.T) {
	clean := []byte(strings.Replace(chatLine, "Hi", "It’s a café", 1))
	encoder, _ := zstd.NewWriter(nil)
	for name, saved := range map[string][]byte{
		"gzip": gzipped(clean), "zstd": encoder.EncodeAll(clean, nil),
		"windows-1252": []byte(strings.Replace(chatLine, "Hi", "It\x92s a caf\xe9", 1)),
	} {
		if diff := cmp.Diff(readAll(t, piped(string(clean))).String(), readAll(t, piped(string(saved))).String()); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestCutOffGzipKeepsWhatCameBefore(t *testing.T) {
	var lines strings.Builder
	for i := range 5000 {
		lines.WriteString(strings.Replace(chatLine, "Hi", fmt.Sprint(i*i*7919), 1))
	}
	whole := gzipped([]byte(lines.String()))
	r := readAll(t, piped(string(whole[:len(whole)/2])))
	if r.err != nil || len(r.Conversations) < 1000 || !strings.Contains(fmt.Sprint(r.Faults), "compressed data is cut off") {
		t.Errorf("%d conversations, faults %v, error %v", len(r.Conversations), r.Faults, r.err)
	}
}

func TestNothingReadIsAnErrorThatSaysWhy(t *testing.T) {
	for input, want := range map[string]string{
		"Dear diary":             "formats tried: adk, ",
		`{"a":1}`:                "no conversation in any known format",
		`{"messages":[{"ro`:      "stdin:1: no conversation could be read: the JSON is cut off",
		"PAR1\x00\x00":           "JSON Lines",
		"id,text\n1,Hi\n":        "no speaker column",
		"speaker,text\nAna,Hi\n": `whether the speaker "Ana" is the user or the agent`,
		"\x1f\x8b\x08":           "cut off",
		`{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"1"}]}]}]}`: "content capture is off",
		`{"type":"session_meta","payload":{"id":"s"}}`:                     "codex records hold no messages",
		"[2026-03-04 15:00:00] User: Hi\n":                                 "no conversation in any known format",
	} {
		fault, ok := errors.AsType[*text.Error](readAll(t, piped(input)).err)
		if !ok || !strings.Contains(fault.Error()+" "+fault.Hint, want) {
			t.Errorf("%q: got %#v, want %q", input, fault, want)
		}
	}
	if err := readAll(t, piped(" \n")).err; err != nil {
		t.Errorf("empty input: %v", err)
	}
}

func TestFolders(t *testing.T) {
	enter(t, []txtar.File{
		{Name: "logs/a.jsonl", Data: []byte(chatLine)}, {Name: "logs/staging/b.jsonl", Data: []byte(chatLine)},
		{Name: "logs/.git/c.jsonl", Data: []byte(chatLine)}, {Name: "outside.jsonl", Data: []byte(chatLine)},
		{Name: "notes/a.txt", Data: []byte("Dear diary")},
	}, asIs)
	if err := os.Symlink("../outside.jsonl", "logs/link.jsonl"); err != nil {
		t.Log(err)
	}
	if r := readAll(t, paths("logs", "logs/a.jsonl", "notes")); len(r.Conversations) != 2 || r.err != nil {
		t.Errorf("want a.jsonl once and the logs of the staging environment, got\n%s", r)
	}
	for _, path := range []string{"notes", "missing"} {
		if readAll(t, paths(path)).err == nil {
			t.Errorf("%s: no error", path)
		}
	}
}

func TestLongLines(t *testing.T) {
	limits := usualLimits
	limits.Record = 1 << 20
	long := func(n int) string { return strings.Replace(chatLine, "Hi", strings.Repeat("x", n), 1) }
	records := []string{long(1<<20 - 200), long(1 << 20), chatLine}
	for _, input := range []string{strings.Join(records, ""), "[" + strings.Join(records, ",") + "]"} {
		r := readWith(t, limits, piped(input))
		if len(r.Conversations) != 2 || len(r.Faults) != 1 || r.Faults[0].Line != 2 {
			t.Errorf("%d conversations, faults %v", len(r.Conversations), r.Faults)
		}
	}
}

func TestFaultsAreCapped(t *testing.T) {
	var files []txtar.File
	for i := range 12 {
		files = append(files, txtar.File{Name: fmt.Sprint(i), Data: []byte(chatLine + strings.Repeat("{\n", 30))})
	}
	enter(t, files, asIs)
	if r := readAll(t, paths(".")); len(r.Faults) != maxFaults || r.Faults[logfile.MaxFaults].File != "1" || r.Files[11].Unreadable != 30 {
		t.Errorf("%d faults, files %v", len(r.Faults), r.Files)
	}
}

func TestAHugeSessionComesInParts(t *testing.T) {
	const (
		call   = `{"type":"assistant","sessionId":"s","message":{"content":[{"type":"tool_use","id":"t%d","name":"Read"}]}}`
		result = `{"type":"user","sessionId":"s","message":{"content":[{"type":"tool_result","tool_use_id":"t%d","content":"ok"}]}}`
	)
	var session strings.Builder
	for i := range 100 {
		fmt.Fprintf(&session, call+"\n"+result+"\n", i, i)
	}
	limits := usualLimits
	limits.Part = 10 << 10
	parts := readWith(t, limits, piped(session.String())).Conversations
	turn := 0
	for i, c := range parts {
		if c.ID != "s" || c.Partial != (i > 0) || c.Messages[0].Replayed != (i > 0) || c.Live != (i == len(parts)-1) {
			t.Fatalf("part %d: %s", i, describe(c))
		}
		for _, m := range c.Messages {
			if !m.Replayed {
				if m.Turn != turn || m.Origin == message.Tool && m.ToolName != "Read" {
					t.Fatalf("turn %d: %+v", turn, m)
				}
				turn++
			}
		}
	}
	if len(parts) < 3 || turn != 200 {
		t.Errorf("%d parts, %d turns", len(parts), turn)
	}
}

func TestAFailingCollectorStopsTheRunAndLeavesNoFile(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	limits := usualLimits
	stop := errors.New("stop")
	limits.Sort, limits.Chunk = 1, 1
	silent, writer := io.Pipe()
	defer writer.Close()
	input := strings.Repeat(`{"role":"user","content":"Hi"}`+"\n", 50) + strings.Repeat(chatLine, 10_000)
	source := Source{Paths: []string{"-"}, Stdin: io.MultiReader(strings.NewReader(input), silent)}
	_, err := read(context.Background(), source, limits, func(Batch) func() error { return func() error { return stop } })
	if left, _ := os.ReadDir(temporary); !errors.Is(err, stop) || len(left) > 0 {
		t.Errorf("error %v, left %v", err, left)
	}
}

func TestProgressEndsAtTheSizeOnDisk(t *testing.T) {
	data := gzipped([]byte(strings.Repeat(chatLine, 10_000)))
	enter(t, []txtar.File{{Name: "a.gz", Data: data}}, asIs)
	var last int64
	readAll(t, Source{Paths: []string{"."}, Progress: func(done, total int64) {
		if done < last || total != int64(len(data)) {
			t.Errorf("%d of %d after %d", done, total, last)
		}
		last = done
	}})
	if last != int64(len(data)) {
		t.Errorf("ended at %d of %d", last, len(data))
	}
}

func TestWorkspace(t *testing.T) {
	record := []byte("[2026-03-04 15:02:11 UTC] [INBOUND] Hi\n")
	routing := []byte(`{"members":{"+15555550101":{}}}`)
	enter(t, []txtar.File{
		{Name: "new/fork/workspace/conversations/+15555550101/2026-03.log", Data: record},
		{Name: "new/fork/workspace/families/okafor/routing.json", Data: routing},
		{Name: "new/fork/workspace/families/okafor/pending_approvals.json"},
		{Name: "new/fork/workspace/logs/2026-03-04/phi_access.log"},
		{Name: "old/runtime/conversations/+15555550101/2026-03.log", Data: record},
		{Name: "old/runtime/phi_access/2026-03-04.log"},
		{Name: "old/families/okafor/routing.json", Data: routing},
		{Name: "other/conversations/a/b.jsonl"}, {Name: "other/logs/today/app.log"},
	}, asIs)
	for dir, want := range map[string]int{"new": 3, "new/fork/workspace": 3, "old": 2, "old/runtime": 2, "other": 0} {
		if got := caresupport.Workspace(dir, ""); len(got) != want {
			t.Errorf("%s: %v", dir, got)
		}
	}
	for _, root := range []string{"new/fork/workspace", "old/runtime"} {
		if r := readAll(t, paths(root+"/conversations/+15555550101/2026-03.log")); r.err != nil || r.Conversations[0].Scope != "okafor" {
			t.Errorf("a log named directly has no family:\n%s", r)
		}
	}
}
