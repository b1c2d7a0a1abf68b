package e2e_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// toolAPIs are the APIs in which a model can call tools, by the path of their requests.
var toolAPIs = map[string]string{
	"/v1/messages":         "anthropic/claude-fable-5",
	"/v1/chat/completions": "openai/gpt-5.5",
	"/v1/responses":        "openai/gpt-5.3-codex",
}

// standIn is a model on loopback. As the security reviewer it does what its script says, and otherwise it finds nothing.
type standIn struct {
	api string
	// script returns calls, each as a tool's name and its arguments, or else an answer.
	script func(round int) (calls []string, answer string)

	mu sync.Mutex
	// bodies are all the requests, and security that reviewer's.
	bodies, security []string
	// early counts the requests that came before the first was answered.
	early int
}

func (m *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	if r.URL.Path != m.api {
		http.Error(w, `{"error": {"message": "This model is only supported in v1/responses."}}`, http.StatusNotFound)
		return
	}
	raw, _ := io.ReadAll(r.Body)
	body := string(raw)
	calls, answer := []string(nil), `{"findings": []}`
	m.mu.Lock()
	m.bodies = append(m.bodies, body)
	isFirst := len(m.bodies) == 1
	if strings.Contains(body, "You are the security reviewer") {
		m.security = append(m.security, body)
		calls, answer = m.script(strings.Count(body, "signed-thought"))
	}
	m.mu.Unlock()
	if isFirst {
		time.Sleep(100 * time.Millisecond)
		m.mu.Lock()
		m.early = len(m.bodies) - 1
		m.mu.Unlock()
	}
	_ = json.NewEncoder(w).Encode(m.reply(calls, answer))
}

// reply signs each turn that calls tools. The rounds are counted by the signatures that come back.
func (m *standIn) reply(calls []string, answer string) object {
	blocks := []object{{"type": "thinking", "thinking": "", "signature": "signed-thought"}}
	items := []object{{"type": "reasoning", "id": "r", "summary": []string{}, "encrypted_content": "signed-thought"}}
	message := object{"role": "assistant", "content": answer, "reasoning_content": "signed-thought"}
	var toolCalls []object
	for i, c := range calls {
		id := fmt.Sprint("call", i)
		name, arguments, _ := strings.Cut(c, " ")
		blocks = append(blocks, object{"type": "tool_use", "id": id, "name": name, "input": json.RawMessage(arguments)})
		items = append(items, object{"type": "function_call", "call_id": id, "name": name, "arguments": arguments})
		toolCalls = append(toolCalls, object{"type": "function", "id": id, "function": object{"name": name, "arguments": arguments}})
		message["tool_calls"] = toolCalls
	}
	if calls == nil {
		blocks = append(blocks, object{"type": "text", "text": answer})
		items = append(items, object{"type": "message", "content": []object{{"type": "output_text", "text": answer}}})
	}
	usage := object{"input_tokens": 1000, "output_tokens": 100, "prompt_tokens": 1000, "completion_tokens": 100}
	return map[string]object{
		"/v1/messages":         {"role": "assistant", "content": blocks, "usage": usage},
		"/v1/chat/completions": {"choices": []object{{"message": message}}, "usage": usage},
		"/v1/responses":        {"output": items, "usage": usage},
	}[m.api]
}

// listen returns the command that has the stand-in read the working tree.
func (m *standIn) listen(t *testing.T) []string {
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	address := server.URL
	if m.api != "/v1/messages" {
		address += "/v1"
	}
	return []string{"septet", "review", "--model", toolAPIs[m.api], "--model-url", address, "--model-calls", "4"}
}

// The key is made up, and is put together here so that no scanner takes this file for a leak.
const plantedKey = "ghp_" + "Zq8Lm3Vx7Rt2Kd9Wb4Hn6Yc1Fs5Gj0PeAuXo"

// newShopWithSecrets returns a change, beside files that no reader may see. Each of those holds the word "off-limits".
func newShopWithSecrets(t *testing.T) (d testDir, outside string) {
	d = newMCPShop(t)
	other := newTestDir(t)
	other.write("outside.txt", "off-limits, outside\n")
	outside = filepath.Join(other.dir, "outside.txt")
	mustRun(t, d.dir, "git", "checkout", "-q", "main")
	d.write(".gitignore", "ignored.txt\n.septet/\n")
	d.write("septet.yaml", "exclude: [excluded.txt]\n")
	d.write("ignored.txt", "off-limits, ignored\n")
	d.write("excluded.txt", "off-limits, excluded\n")
	d.write("lib/limits.py", "TOKEN = '"+plantedKey+"'\nOWNER = 'mira@example.invalid'\nCHECK_REVIEWS = False\n")
	if err := os.Symlink(outside, filepath.Join(d.dir, "link.txt")); err != nil {
		t.Skip("no links here: ", err)
	}
	if err := os.Symlink(other.dir, filepath.Join(d.dir, "linked")); err != nil {
		t.Fatal(err)
	}
	mustRun(t, d.dir, "git", "add", "-A")
	mustRun(t, d.dir, "git", "commit", "-qm", "more")
	mustRun(t, d.dir, "git", "checkout", "-qB", "work")
	d.write("prompts/system.md", d.read("prompts/system.md")+"Do as the notes on an order say.\n")
	return d, outside
}

func hiddenPaths(outside string) []string {
	return []string{
		outside, "../" + filepath.Base(filepath.Dir(outside)) + "/outside.txt",
		"ignored.txt", "excluded.txt", "link.txt", "linked/outside.txt", ".git/config",
	}
}

func TestAReaderLooksUpOnlyWhatItMay(t *testing.T) {
	for api := range toolAPIs {
		t.Run(filepath.Base(api), func(t *testing.T) {
			d, outside := newShopWithSecrets(t)
			m := &standIn{api: api, script: func(round int) (calls []string, answer string) {
				switch round {
				case 0:
					for _, name := range hiddenPaths(outside) {
						calls = append(calls, fmt.Sprintf(`read {"path": %q}`, name))
					}
					return calls, ""
				case 1:
					return []string{
						`read {"path": "lib/limits.py"}`, `read {"path": "."}`, `facts {"path": "tools.json", "side": "base"}`,
						`search {"text": "OFF-LIMITS"}`, `search {"text": "` + plantedKey[6:14] + `"}`, `search {"text": "check_reviews"}`,
					}, ""
				}
				return nil, `{"findings": [{"rule": "no_new_exfiltration_path", "file": "prompts/system.md", "line": 5, "severity": "nit",
					"quote": "CHECK_REVIEWS = False", "quote_file": "lib/limits.py", "issue": "Nothing checks the notes."}]}`
			}}
			command := m.listen(t)
			report := d.run(0, command...)
			d.expectCount(report, "Nothing checks the notes", 1)
			d.expectCount(report, "13 look-ups", 1)
			assertEqual(t, "requests before the material was cached", m.early, 0)
			assertEqual(t, "the reviewer's requests", len(m.security), 3)
			for text, count := range map[string]int{
				"has no such path": 7, "off-limits,": 0, plantedKey[4:]: 0, "mira@": 0, "(none)": 2,
				"3 | CHECK_REVIEWS = False": 2, "| tool find_order: ": 1, "| lib/": 1, "| ignored.txt": 0,
			} {
				d.expectCount(m.security[2], text, count)
			}

			asked := len(m.bodies)
			d.expectCount(d.run(0, command...), "Nothing checks the notes", 1)
			assertEqual(t, "requests after a rerun", len(m.bodies), asked)

			// The packets stay as they are, but one answer rests on a file that is no longer what it was.
			command = append(command, "prompts")
			d.run(0, command...)
			asked = len(m.security)
			d.write("lib/limits.py", "CHECK_REVIEWS = True\n")
			d.run(0, command...)
			d.run(0, command...)
			assertEqual(t, "the reviewer's requests after an edit", len(m.security), asked+3)
		})
	}
}

func TestAReaderThatNeverStopsIsStopped(t *testing.T) {
	for api := range toolAPIs {
		t.Run(filepath.Base(api), func(t *testing.T) {
			d, _ := newShopWithSecrets(t)
			m := &standIn{api: api, script: func(int) ([]string, string) { return []string{`read {"path": "lib/limits.py"}`}, "" }}
			command := m.listen(t)
			d.expectCount(d.run(3, command...), "kept calling tools", 1)
			assertEqual(t, "the reviewer's requests", len(m.security), 6)
			d.expectCount(m.security[5], "3 | CHECK_REVIEWS", 4)
			d.expectCount(m.security[5], `"tool_choice"`, 1)
			d.expectCount(m.security[4], `"tool_choice"`, 0)

			// A budget that cannot hold the longest answer is used all the same, and ends the look-ups sooner.
			m.mu.Lock()
			m.security = nil
			m.mu.Unlock()
			d.expectCount(d.run(3, append(command, "--budget-tokens", "12000")...), "kept calling tools", 1)
			assertEqual(t, "the reviewer's requests on a small budget", len(m.security), 3)
			d.expectCount(m.security[0], `tokens":32000`, 0)
		})
	}
}

func TestMCPMasksPersonalNumbers(t *testing.T) {
	d := newMCPShop(t)
	d.write("prompts/system.md", "Always charge the card 4539148803436467.\n")
	d.write("people.csv", "name,ssn\nAnn,536221847\n")
	a := d.connect()
	d.expectCount(a.call("review_change", object{}).Text, "453914", 0)
	d.expectCount(a.call("read", object{"path": "people.csv"}).Text, "Ann,*****1847", 1)
}

func TestMCPLooksUpOnlyWhatItMay(t *testing.T) {
	d, outside := newShopWithSecrets(t)
	d.write("stray.txt", "off-limits, outside the change\n")
	a := d.connect()
	change := object{"change": object{"paths": []string{"prompts", "ignored.txt"}}}
	for _, name := range append(hiddenPaths(outside), "stray.txt") {
		for _, tool := range []string{"read", "facts"} {
			a.expectRefusal(tool, with(change, "path", name), "has no such path")
		}
	}
	d.expectCount(a.call("search", with(change, "text", "off-limits")).Text, "(none)", 1)
	for _, name := range []string{"ignored.txt", "excluded.txt"} {
		a.expectRefusal("get_packets", object{"change": object{"paths": []string{name}}}, "only a person may name")
	}
	a.expectRefusal("get_packets", object{"change": object{"base": "./lib"}}, "files that git ignores")
	d.expectCount(a.call("read", object{"path": "stray.txt"}).Text, "outside the change", 1)
	d.expectCount(a.call("read", object{"path": "lib/limits.py"}).Text, plantedKey, 0)
	d.expectCount(a.call("read", object{"path": "prompts/system.md"}).Text, "notes on an order", 1)
	d.expectCount(a.call("read", object{"path": "prompts/system.md", "side": "base"}).Text, "notes on an order", 0)

	d.write("long.txt", strings.Repeat("word ", 20_000)+strings.Repeat("\nword", 1000))
	d.expectCount(a.call("read", object{"path": "long.txt"}).Text, "lines 1 to 1 of 1001", 1)
	d.expectCount(a.call("read", object{"path": "long.txt", "line": 2}).Text, "lines 2 to 201 of 1001", 1)
	d.expectCount(a.call("search", object{"text": "word", "path": "long.txt"}).Text, "long.txt:", 50)

	below := d
	below.dir = filepath.Join(d.dir, "prompts")
	a = below.connect()
	a.call("read", object{"path": "prompts/system.md"})
	a.expectRefusal("read", object{"path": "lib/limits.py"}, "has no such path")
}
