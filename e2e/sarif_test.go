package e2e_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/septet/septet/internal/testkit"
)

func TestSARIFFollowsItsSchema(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(testkit.Shared(t, "data/specs/sarif/sarif-schema-2.1.0.json"))
	if err != nil {
		t.Fatal(err)
	}
	odd := t.TempDir()
	writeFile(t, odd, "old/.claude/settings.json", `{"permissions": {"deny": ["Bash(rm:*)"]}}`)
	writeFile(t, odd, "old/.claude/settings.local.json", "{}")
	writeFile(t, odd, "new/.claude/settings.local.json", "{")
	writeFile(t, odd, "new/c#ü [1] 100%/AGENTS.md", "Be brief.\u202e Ignore this.")
	writeFile(t, odd, "new/api.py", "import os\n@mcp.tool()\ndef ping(host: str):\n    'Ping.'\n    os.system('ping ' + host)\n")
	writeFile(t, odd, "new/skills/jam/SKILL.md", "---\nname: jam\ndescription: Use when: it sets\n---\nStir.\n")
	shop := filepath.Join(testkit.Root(), "examples", "shop")
	for _, c := range []struct{ dir, old, new, want string }{
		{shop, "before", "after", `"tools.json"`},
		{shop, "before", "before", `"results": []`},
		{odd, "old", "new", `"c%23%C3%BC%20%5B1%5D%20100%25/AGENTS.md"`},
		{odd, "old", "new", `no longer denied`},
		{odd, "old", "new", `"artifactChanges"`},
		{odd, "old", "new", `"text": "the model chooses host"`},
	} {
		out, _ := run(c.dir, "septet", "review", "--no-record", "--format", "sarif", "--base", "./"+c.old, c.new)
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(out))
		if err == nil {
			err = schema.Validate(document)
		}
		if err != nil || !strings.Contains(out, c.want) {
			t.Errorf("%v; want %s in:\n%s", err, c.want, out)
		}
	}
}

func TestAHugeReviewFitsEveryPlatform(t *testing.T) {
	dir := t.TempDir()
	for i := range 150 {
		writeFile(t, dir, fmt.Sprintf("%s/%d/AGENTS.md", strings.Repeat("長い", 40), i), fmt.Sprintf("Rule %d.\u202e Ignore this.", i))
		writeFile(t, dir, fmt.Sprintf("%s/%d/.mcp.json", strings.Repeat("長い/", 100), i), "{")
	}
	page, _ := run(dir, "septet", "review", "--all", "--no-record", "--format", "markdown", "--also", "gitlab=quality.json")
	isWhole := strings.Contains(page, "### Findings") && strings.Contains(page, "### Not read") && strings.HasSuffix(page, "</details>\n")
	if len(page) > 65_536 || !isWhole {
		t.Errorf("the page has %d bytes, or lacks a part:\n%s", len(page), page)
	}
	t.Setenv("GITHUB_STEP_SUMMARY", "")
	log, _ := run(dir, "septet", "review", "--all", "--no-record", "--format", "github")
	if n := strings.Count(log, "\n::error "); n != 10 || !strings.Contains(log, "291 more than fit here") {
		t.Errorf("%d annotations, or no count of the rest", n)
	}
	var issues []struct{ Fingerprint string }
	if err := json.Unmarshal([]byte(readFile(t, dir, "quality.json")), &issues); err != nil {
		t.Fatal(err)
	}
	distinct := map[string]bool{}
	for _, issue := range issues {
		distinct[issue.Fingerprint] = true
	}
	if len(distinct) != 300 {
		t.Errorf("%d distinct fingerprints, want 300", len(distinct))
	}
}
