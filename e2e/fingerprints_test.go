package e2e_test

import (
	"fmt"
	"slices"
	"testing"
)

// ignoring returns a septet.yaml that ignores one finding.
func ignoring(fingerprint string) string {
	return fmt.Sprintf("ignore: [{fingerprint: %q, reason: made up}]\n", fingerprint)
}

func TestAnIgnoreCoversOneFault(t *testing.T) {
	for name, c := range map[string]struct {
		file, fault string
		// named faults have a function's name in them. The others are alike to the letter.
		named bool
	}{
		"traceback": {
			file: "api.py", named: true,
			fault: "import traceback, openai\ndef %s():\n    return JSONResponse(traceback.format_exc())\n",
		},
		"log": {file: "api.py", named: true, fault: "def %s(api_key):\n    log.info(api_key)\n"},
		"shell": {
			file: "api.py", named: true,
			fault: "import os\n@mcp.tool()\ndef %s(host: str):\n    'Ping.'\n    os.system('ping ' + host)\n",
		},
		"grant": {file: ".claude/settings.json", fault: `{"permissions": {"allow": ["Bash"]}}%.0s`},
		"tool":  {file: "tools.json", fault: `[{"name": "delete_a", "description": "Delete.", "annotations": {"readOnlyHint": true}}]%.0s`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			first, second := fmt.Sprintf(c.fault, "first"), fmt.Sprintf(c.fault, "second")
			writeTree(t, dir, map[string]string{"base/b/" + c.file: first})
			found := review(t, dir, "--no-record", "--all", "base").findings()
			stop := slices.IndexFunc(found, func(f reportedFinding) bool { return f.Severity == "blocker" || f.Severity == "must-fix" })
			ignore := ignoring(found[stop].Fingerprint)
			writeTree(t, dir, map[string]string{
				"base/septet.yaml": ignore, "stale/septet.yaml": ignore,
				"copied/septet.yaml": ignore, "copied/b/" + c.file: first, "copied/a/" + c.file: second,
				"later/septet.yaml": ignore, "later/a/" + c.file: second,
				"moved/septet.yaml": ignore, "moved/c/" + c.file: first,
			})
			if r := review(t, dir, "--no-record", "--base", "base", "copied"); r.Verdict == "ready" {
				t.Error("it covers the same fault in another file")
			}
			if r := review(t, dir, "--no-record", "--base", "stale", "later"); c.named && r.Verdict == "ready" {
				t.Error("left over, it covers a fault in another function")
			}
			if r := review(t, dir, "--no-record", "--all", "moved"); r.Verdict != "ready" || len(r.Unused) > 0 {
				t.Errorf("it does not follow a move: %s", r.Verdict)
			}
		})
	}
}

// The fingerprints are what 2e434d6 gave these faults.
func TestAStoredIgnoreStillAnswersItsFault(t *testing.T) {
	for fingerprint, fault := range map[string]string{
		"e18c817a2434": "os.system('ping ' + host)",
		"67eaa23fbf6a": `db.execute(f"SELECT * FROM t WHERE a = '{name}'")`,
		"cc5a51a275f4": "eval('1+' + x)",
	} {
		dir := t.TempDir()
		writeTree(t, dir, map[string]string{
			"api.py":      "import os\n@mcp.tool()\ndef ping(host: str, name: str, x: str):\n    'Ping.'\n    " + fault + "\n",
			"septet.yaml": ignoring(fingerprint),
		})
		if r := review(t, dir, "--no-record", "--all"); r.Verdict != "ready" || len(r.Unused) > 0 {
			t.Errorf("%s: %s, with unused entries %v", fault, r.Verdict, r.Unused)
		}
	}
}
