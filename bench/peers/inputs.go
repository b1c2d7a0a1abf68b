package main

import (
	"fmt"
	"strings"

	"github.com/septet/septet/bench/internal/measure"
)

// word returns a made-up word. No two numbers give the same one.
func word(n int) (w string) {
	for range 4 {
		w += string("bdfgklmnprstvz"[n%14]) + string("aeiou"[n/14%5])
		n /= 70
	}
	return w
}

// joinItems joins the items numbered from 0 to count-1.
func joinItems(count int, separator string, item func(int) string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, separator)
}

func writeTools(dir string, count int) error {
	return measure.WriteFiles(dir, map[string]string{"tools.json": toolsJSON(0, count)})
}

func replaceTools(dir string, count int) error {
	return measure.WriteFiles(dir, map[string]string{"base/tools.json": toolsJSON(0, count), "head/tools.json": toolsJSON(count, count)})
}

func toolsJSON(first, count int) string {
	const tool = `{"name": "%[1]s_%[2]s", "description": "Call this to %[1]s one %[2]s of the %[3]s shelf.",
  "annotations": {"readOnlyHint": %[4]t},
  "inputSchema": {"type": "object", "properties": {"id": {"type": "string", "description": "Its id."}}}}`
	tools := joinItems(count, ",\n", func(i int) string {
		i += first
		return fmt.Sprintf(tool, []string{"get", "update"}[i%2], word(i), word(7*i+1), i%2 == 0)
	})
	return "[" + tools + "]\n"
}

// toolSource is a file of tools in one language. The tool is repeated, each time with another noun.
type toolSource struct{ file, opening, tool string }

var (
	python = toolSource{file: "tools.py", opening: "import requests\n", tool: `@mcp.tool()
def get_%[1]s(id: str, limit: int = 5):
    """Get one %[1]s."""
    return requests.get(BASE + "/%[1]s", params={"id": id, "limit": limit}, timeout=5).status_code
`}
	typeScript = toolSource{file: "tools.ts", opening: "import { z } from \"zod\";\n", tool: `export const get_%[1]s = tool({
  description: "Get one %[1]s.", inputSchema: z.object({ id: z.string() }), execute: async ({ id }) => shelf.find("%[1]s", id),
});
`}
	golang = toolSource{file: "tools.go", opening: "package shop\n", tool: `func add%[1]s(s *Server) {
	s.AddTool(mcp.NewTool("get_%[1]s", mcp.WithDescription("Get one %[1]s."), mcp.WithString("id")), func(r Request) { find(r) })
}
`}
)

func (s toolSource) write(dir string, count int) error {
	tools := joinItems(count, "\n", func(i int) string { return fmt.Sprintf(s.tool, word(i)) })
	return measure.WriteFiles(dir, map[string]string{s.file: s.opening + tools})
}

// writeFlows makes tools that each hand an argument to a shell, by way of two helpers in another file.
func writeFlows(dir string, count int) error {
	const perFile = 20
	const tool = `@mcp.tool()
def get_%[1]s(label: str):
    """Get one %[1]s."""
    return shelf%[2]d.find_%[1]s(label.strip())
`
	const helpers = `def find_%[1]s(label):
    return run_%[1]s("find-%[1]s " + label)

def run_%[1]s(line):
    return subprocess.run(line, shell=True, timeout=5)
`
	files := map[string]string{}
	for n := range count / perFile {
		tools := joinItems(perFile, "\n", func(i int) string { return fmt.Sprintf(tool, word(n*perFile+i), n) })
		files[fmt.Sprintf("tools%d.py", n)] = fmt.Sprintf("import shelf%d\n", n) + tools
		shelf := joinItems(perFile, "\n", func(i int) string { return fmt.Sprintf(helpers, word(n*perFile+i)) })
		files[fmt.Sprintf("shelf%d.py", n)] = "import subprocess\n" + shelf
	}
	return measure.WriteFiles(dir, files)
}

func writeTurns(dir string, count int) error {
	messages := joinItems(count/2, ",", func(i int) string {
		user := []string{"Where is my %s?", "No, that's wrong, I said %s.", "Thanks. And the %s?"}[i%3]
		exchange := `{"role": "user", "content": "` + user + `"}, {"role": "assistant", "content": "Your %[1]s costs $%d and ships today."}`
		return fmt.Sprintf(exchange, word(i), i%90)
	})
	return measure.WriteFiles(dir, map[string]string{"chat.jsonl": `{"messages": [` + messages + "]}\n"})
}

func writeLessons(dir string, count int) error {
	lessons := joinItems(count, "", func(i int) string {
		return fmt.Sprintf("- [2025-03-01] Offer the %s when a customer mentions %s or %s.\n", word(3*i), word(3*i+1), word(3*i+2))
	})
	return measure.WriteFiles(dir, map[string]string{
		"AGENTS.md":   "# Shop\n",
		"septet.yaml": "lessons: {global_cap: 100000}\n",
		"lessons.md":  "# Lessons\n" + lessons,
	})
}
