package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestFixKeepsHowAFileWasSavedAndItsSecrets(t *testing.T) {
	key := "ghp_" + "k3Jx9QmZ2vLp8RtY5wNc7HbD4fGs6AeU1oXi"
	source := "import requests\nTOKEN = '" + key + "'\n@mcp.tool()\ndef weigh():\n    'Weighs crème.'\n" +
		"    return requests.get('https://example.com/crème'%s)\n" +
		"@mcp.tool()\ndef count():\n    'Counts.'\n    return requests.get('https://example.com', auth=('a', '" + key + "'))"
	for name, save := range map[string]func(string) string{
		"plain":        strings.Clone,
		"CRLF and BOM": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		"mixed ends":   func(s string) string { return strings.Replace(s, "\n", "\r\n", 3) },
		"Windows-1252": func(s string) string { return strings.ReplaceAll(s, "è", "\xe8") },
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			with := func(argument string) string { return save(strings.Replace(source, "%s", argument, 1)) }
			writeTree(t, dir, map[string]string{"server.py": with("")})
			out, _ := run(dir, "septet", "review", "--no-record", "--all", "--fix")
			expectParts(t, out, "fixed 1 finding", "NOT "+key)
			got, err := os.ReadFile(filepath.Join(dir, "server.py"))
			if want := with(", timeout=60"); err != nil || string(got) != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestASuggestionReplacesJustItsOwnLines(t *testing.T) {
	const skill = "skills/jam/SKILL.md"
	const matter = "---\nname: jam\n%sdescription: Use when: it sets,\n  or ``` nearly\n---\nStir.\n"
	h := newPull(t)
	h.commit("opener", skill, fmt.Sprintf(matter, ""))
	h.onPush().review(0, "--post")
	h.expectInline(skill + ":4 RIGHT should-fix:")
	expectParts(t, h.inline[0].Body, "````suggestion\ndescription: \"Use when: it sets,\n  or ``` nearly\"\n````")
	if h.inline[0].Start != 3 {
		t.Errorf("it starts at line %d", h.inline[0].Start)
	}
	h.onPush().review(0, "--post")
	expectParts(t, h.inline[0].Body, "suggestion")

	// The comment is now on other lines than the finding.
	h.commit("opener", skill, fmt.Sprintf(matter, "license: MIT\n"))
	h.onPush().review(0, "--post")
	expectParts(t, h.inline[0].Body, "NOT suggestion", "septet review --fix")
}
