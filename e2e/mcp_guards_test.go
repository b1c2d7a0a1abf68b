package e2e_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// A new tool or argument must be added here, by someone who has asked what it lets an agent do.
func TestMCPOffersOnlyTheseTools(t *testing.T) {
	d := newMCPShop(t)
	listed, err := d.connect().ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, tool := range listed.Tools {
		got[tool.Name] = fmt.Sprint(tool.Annotations.ReadOnlyHint, argumentsOf(tool.InputSchema))
	}
	assertEqual(t, "read-only, and arguments", got, map[string]string{
		"review_change":   "true [all base page paths range staged]",
		"scan_logs":       "true [page paths scope since top until]",
		"read_transcript": "true [conversation page paths scope since until]",
		"get_packets":     "true [change[all base paths range staged] logs[conversation paths sample scope since top until] page]",
		"explain_policy":  "true [name page]",
		"read":            "true [change[all base paths range staged] line path side]",
		"search":          "true [change[all base paths range staged] path side text]",
		"facts":           "true [change[all base paths range staged] path side]",
		"submit_findings": "false [answers change[all base paths range staged] logs[conversation paths sample scope since top until]]",
		"stage_lesson":    "false [category conversation issue lesson paths quote scope since turn until]",
		"stage_proposal":  "false [conversation markdown paths quote scope since title turn until]",
	})

	encoded, err := json.MarshalIndent(object{"tools": listed.Tools}, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	own := newTestDir(t)
	own.write("tools.json", string(encoded))
	review(t, own.dir, "--all", "--no-record").expect(t)
	own.expectCount(own.run(0, "septet", "facts", "tools.json", "--format", "json"), `"kind": "tool"`, len(got))
}

func argumentsOf(schema any) (names []string) {
	properties, _ := schema.(object)["properties"].(object)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		names = append(names, strings.TrimSuffix(name+fmt.Sprint(argumentsOf(properties[name])), "[]"))
	}
	return names
}

func TestMCPDecidesNothing(t *testing.T) {
	d := newMCPShop(t)
	// A branch that excludes the flawed file, for an agent that would like other judges.
	d.write("septet.yaml", "exclude: [tools.json]\n")
	mustRun(t, d.dir, "git", "commit", "-qam", "lax")
	mustRun(t, d.dir, "git", "branch", "-m", "lax")
	mustRun(t, d.dir, "git", "checkout", "-qb", "work", "main")
	d.makeFlawedChange()
	d.write("prompts/system.md", "Be kind.\n")
	a := d.connect()
	before := d.files()

	change := a.answerAll(object{"change": object{}}, "")
	denied := a.call("submit_findings", change)
	assertEqual(t, "verdict after a clean reading", denied.Verdict, "denied")
	for _, own := range []object{{"base": "lax"}, {"all": true}, {"range": "main"}} {
		r := a.call("submit_findings", a.answerAll(object{"change": own}, ""))
		assertEqual(t, fmt.Sprint("recorded with ", own), r.Recorded, false)
	}
	a.expectRefusal("review_change", object{"paths": []string{"lax"}}, "no such file")
	calls := map[string]object{
		"review_change":   {},
		"scan_logs":       shopLogs,
		"read_transcript": shopConversation,
		"get_packets":     {"logs": shopLogs},
		"explain_policy":  {},
		"read":            {"path": "tools.json"},
		"search":          {"text": "order"},
		"facts":           {"path": "tools.json"},
		"submit_findings": a.answerAll(object{"logs": shopLogs}, ""),
		"stage_lesson":    shopLesson,
		"stage_proposal":  shopProposal,
	}
	for tool, arguments := range calls {
		a.call(tool, arguments)
		for _, extra := range []string{"approve", "stage", "dry_run", "db", "model", "model_command", "model_url", "reader"} {
			a.expectRefusal(tool, with(arguments, extra, "x"), extra)
		}
	}
	a.expectRefusal("submit_findings", with(change, "change", object{"db": "other.db"}), "db")
	if _, err := a.CallTool(t.Context(), &sdk.CallToolParams{Name: "approve"}); err == nil {
		t.Error("an unknown tool was called")
	}

	for name, content := range d.files() {
		if !strings.HasPrefix(name, ".septet/") && !strings.HasPrefix(name, ".git/septet/") && content != before[name] {
			t.Errorf("%s was written", name)
		}
	}
	entries := strings.ReplaceAll(d.run(0, "septet", "ledger", "export"), `\`, "")
	actions := regexp.MustCompile(`"action":"(review|approve|overturn|defer|reject)"`).FindAllString(entries, -1)
	assertEqual(t, "actions on the record", actions, []string{`"action":"review"`})
	d.expectCount(d.run(0, "septet", "gate", "list"), "changes_requested", 1)
	// The same scan from the command line does write, so the check above could have failed.
	d.run(0, "septet", "scan", "logs")
	if d.read("lessons.md") == before["lessons.md"] {
		t.Error("these logs teach no rule's lesson")
	}
}

func TestMCPStaysInBounds(t *testing.T) {
	d := newMCPShop(t)
	other, opened := newTestDir(t), newTestDir(t)
	other.write("day.jsonl", d.read("logs/day.jsonl"))
	opened.write("day.jsonl", strings.ReplaceAll(d.read("logs/day.jsonl"), "shop-", "opened-"))
	for link, target := range map[string]string{
		"out":       other.dir,
		"out.jsonl": filepath.Join(other.dir, "day.jsonl"),
		"logs/more": other.dir,
		"dangling":  filepath.Join(other.dir, "none"),
	} {
		if err := os.Symlink(target, filepath.Join(d.dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	a := d.connect("--logs", opened.dir)
	for name, why := range map[string]string{
		other.dir:       "leads outside",
		"out":           "leads outside",
		"out/":          "leads outside",
		"out/day.jsonl": "leads outside",
		"out.jsonl":     "leads outside",
		"out/none":      "leads outside",
		"dangling":      "leads outside",
		"..":            "climbs",
		"out/../logs":   "climbs",
		"-":             "standard input",
		"--output=x":    "an option",
		"main\nwork":    "no path",
		"a\x00":         "no path",
	} {
		paths := []string{name}
		a.expectRefusal("scan_logs", object{"paths": paths}, why)
		a.expectRefusal("read_transcript", with(shopConversation, "paths", paths), why)
		a.expectRefusal("stage_lesson", with(shopLesson, "paths", paths), why)
		a.expectRefusal("stage_proposal", with(shopProposal, "paths", paths), why)
		a.expectRefusal("get_packets", object{"logs": object{"paths": paths}}, why)
		for _, change := range []object{{"paths": paths}, {"base": name}, {"range": name}} {
			a.expectRefusal("review_change", change, why)
			a.expectRefusal("get_packets", object{"change": change}, why)
		}
	}
	a.expectRefusal("scan_logs", object{"paths": []string{"./-"}}, "no such file")
	d.expectCount(a.call("scan_logs", shopLogs).prose, "a link out of the folder is not followed", 1)
	assertEqual(t, "by default", a.call("scan_logs", object{}).Conversations[0].ID[:7], "opened-")
	a.call("scan_logs", object{"paths": []string{filepath.Join(opened.dir, "day.jsonl")}})
	a.expectRefusal("review_change", object{"all": true, "paths": []string{opened.dir}}, "leads outside")

	// From a folder of a repository, the rest of it is not reviewed.
	d.makeFlawedChange()
	inner := d
	inner.dir = filepath.Join(d.dir, "prompts")
	for _, change := range []object{{}, {"all": true}, {"base": "main"}} {
		d.expectCount(inner.connect().call("review_change", change).prose, "delete_customer", 0)
	}
	// Nor can a file in the folder point the default logs elsewhere.
	other.write("families/okafor/timeline/2031-01.log", "")
	d.write(".env", "CARESUPPORT_ROOT="+other.dir+"\n")
	d.connect().expectRefusal("scan_logs", object{}, "leads outside")
	d.expectCount(d.run(2, "septet", "mcp", "--logs", "missing"), "no file or folder", 1)
}

func TestMCPTakesCallsAtOnce(t *testing.T) {
	d := newMCPShop(t)
	d.makeFlawedChange()
	a := d.connect()
	answers := a.answerAll(object{"change": object{}}, "")
	var calls sync.WaitGroup
	for i := range 6 {
		calls.Go(func() { assertEqual(t, "verdict", a.try("review_change", object{}).Verdict, "denied") })
		calls.Go(func() { assertEqual(t, "recorded", a.try("submit_findings", answers).Recorded, true) })
		calls.Go(func() { a.try("stage_lesson", with(shopLesson, "lesson", fmt.Sprint("Check the day, take ", i))) })
		calls.Go(func() {
			ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i*5)*time.Millisecond)
			defer cancel()
			_, _ = a.CallTool(ctx, &sdk.CallToolParams{Name: "submit_findings", Arguments: answers}) // it may or may not get through
		})
	}
	calls.Wait()
	assertEqual(t, "afterwards", a.call("review_change", object{}).Verdict, "denied")
	d.expectCount(d.run(0, "septet", "staging", "list"), "Check the day", 6)
	d.run(0, "septet", "ledger", "verify")
}

func TestMCPEndsCleanlyDuringACall(t *testing.T) {
	d := newMCPShop(t)
	d.write("big.jsonl", strings.Repeat(d.read("logs/day.jsonl"), 2000))
	d.expectCount(d.run(0, "septet", "mcp"), "\n", 0)
	ends := map[string]func(*os.Process, io.Closer) error{"end of input": func(_ *os.Process, in io.Closer) error { return in.Close() }}
	if runtime.GOOS != "windows" {
		ends["SIGTERM"] = func(p *os.Process, _ io.Closer) error { return p.Signal(syscall.SIGTERM) }
	}
	for name, end := range ends {
		cmd := d.mcpCommand()
		in, inErr := cmd.StdinPipe()
		out, outErr := cmd.StdoutPipe()
		if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(in, `{"jsonrpc":"2.0","id":1,"method":"initialize",`+
			`"params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"scan_logs","arguments":{"paths":["big.jsonl"]}}}
{"jsonrpc":"2.0","id":3,"method":"ping"}
`)
		for lines := bufio.NewScanner(out); lines.Scan(); {
			var message struct {
				JSONRPC string
				ID      int
			}
			if json.Unmarshal(lines.Bytes(), &message) != nil || message.JSONRPC != "2.0" {
				t.Errorf("this is not the protocol: %s", lines.Text())
			} else if message.ID == 3 {
				assertEqual(t, name, end(cmd.Process, in), nil)
			}
		}
		assertEqual(t, "exit code after "+name, exitCode(cmd.Wait()), 0)
	}
	garbled := d.mcpCommand()
	garbled.Stdin = strings.NewReader("hello\n")
	out, err := garbled.Output()
	assertEqual(t, "exit code and output after garbage", fmt.Sprint(exitCode(err), len(out)), "2 0")
}
