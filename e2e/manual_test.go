//go:build unix

package e2e_test

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/septet/septet/internal/testkit"
)

// TestTheManualsCommandsRun runs each page's sh blocks in a shop. Those that need a server, a model
// or an installation are fenced as shell instead, and the docs' own test checks their flags.
// A command may exit 0 or 1, unless it ends in a comment such as "# exits 2".
func TestTheManualsCommandsRun(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(testkit.Root(), "docs", "*.md"))
	pages = append(pages, filepath.Join(testkit.Root(), "README.md"), filepath.Join(testkit.Root(), "examples", "README.md"))
	for _, page := range pages {
		content := readFile(t, "", page)
		commands := fenced(content, "sh")
		if len(commands) == 0 {
			continue
		}
		t.Run(page[len(testkit.Root())+1:], func(t *testing.T) {
			t.Parallel()
			d := newShop(t)
			d.run(0, "sh", "-ec", pageSetup[filepath.Base(page)], "sh", testkit.Root())
			output := d.runManual(strings.Join(commands, ""))
			if filepath.Base(page) == "tutorial.md" {
				d.expectInOrder(output, fenced(content, "text"))
			}
		})
	}
}

// fenced returns the content of a page's code blocks in one language.
func fenced(page, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

var statedExit = regexp.MustCompile(`# exits (\d)\n`)

// runManual runs commands from the manual, one on each line, and returns all that they printed.
func (d testDir) runManual(commands string) (output string) {
	prelude := "deployed=main; HOME=$PWD; "
	if strings.Contains(commands, "git config user.email") {
		prelude += "unset GIT_AUTHOR_EMAIL GIT_COMMITTER_EMAIL; " // these would override the page's own people
	}
	review, _ := d.command("septet", "review", "--format", "json").Output()
	for line := range strings.Lines(commands) {
		if folder, ok := strings.CutPrefix(line, "cd "); ok {
			d.dir = filepath.Join(d.dir, strings.TrimSpace(folder))
			continue
		}
		line = runnable(line, string(review)+output)
		out, err := d.command("sh", "-c", prelude+line).CombinedOutput()
		output += string(out)
		code := exitCode(err)
		isRight := code <= 1
		if stated := statedExit.FindStringSubmatch(line); stated != nil {
			isRight = stated[1] == strconv.Itoa(code)
		}
		if !isRight {
			d.Errorf("%sexit %d:\n%s", line, code, out)
		}
	}
	return output
}

// expectInOrder checks that the blocks which a page shows occur in the output, in their order. A line of […] stands for any text.
func (d testDir) expectInOrder(output string, blocks []string) {
	for part := range strings.SplitSeq(strings.Join(blocks, "[…]\n"), "[…]\n") {
		_, rest, found := strings.Cut(output, part)
		if !found {
			d.Fatalf("the page shows:\n%s\nwhich is not in the rest of the output:\n%s", part, output)
		}
		output = rest
	}
}

// runnable adapts a command from the manual. The ids on the pages are made up, so each is replaced by one from the output so far.
func runnable(line, output string) string {
	idFrom := func(pattern string) string {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(output); match != nil {
			return match[1]
		}
		return ""
	}
	return strings.NewReplacer(
		"go run ./cmd/septet", "septet",
		"go test ./...", "",
		"2031-03-31", "9999-03-31",
		"2031", time.Now().UTC().Format("2006"),
		"3f2a", idFrom(`"proposal": "(\w+)`),
		"7c41e9", idFrom(`(?s)"must-fix".*?"fingerprint": "(\w+)`),
		"in_d18d", idFrom(`\b(in_[0-9a-f]+)`),
	).Replace(line)
}

// pageSetup has a script for each page that takes something for granted.
var pageSetup = map[string]string{
	"README.md": `cp -R "$1/examples" .; git add -A; git commit -qm Examples; git branch -f main`,
	"lessons.md": `echo '- [2025-01-01] Smile.' >lessons.md
		sed 's/^{/{"timestamp": "2025-01-02T10:00:00Z", /' chat.jsonl >logs/day.jsonl`,
	"reviewing.md": `echo 'Call find_order first.' >>prompts/system.md
		sed 's/find_order/get_order/' "$1/examples/shop/before/tools.json" >tools.json`,
	"scanning.md": `mkdir -p .claude/projects; cp chat.jsonl .claude/projects`,
	"tutorial.md": `cp -R "$1/examples" .`,
	"loop.md":     `cp -R "$1/examples" .`,
}

func TestTheReadmeShowsRealOutput(t *testing.T) {
	d := newTestDir(t)
	d.run(0, "cp", "-R", testkit.Root()+"/examples", ".")
	output := d.run(0, "sh", "-ec", `
		septet review --base examples/server/before examples/server/after --fail-on never
		septet scan examples/shop/day.jsonl`)
	blocks := fenced(readFile(t, testkit.Root(), "README.md"), "text")
	assertEqual(t, "blocks of output", len(blocks), 2)
	d.expectInOrder(output, blocks)
}
