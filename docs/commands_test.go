package docs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/ui/cli"
)

func TestCommands(t *testing.T) {
	for _, name := range []string{"SEPTET_URL", "SEPTET_OIDC_ISSUER", "SEPTET_OIDC_CLIENT_ID"} { // they would show as defaults
		t.Setenv(name, "")
	}
	var page strings.Builder
	root := cli.Root()
	fmt.Fprintf(&page, "# Commands\n\n%s\nEvery command also takes:\n\n```text\n%s```\n", generated, root.PersistentFlags().FlagUsages())
	var describe func(*cobra.Command)
	describe = func(cmd *cobra.Command) {
		if cmd.HasParent() {
			heading := strings.Repeat("#", len(strings.Fields(cmd.CommandPath())))
			fmt.Fprintf(&page, "\n%s %s\n\n%s.\n", heading, cmd.CommandPath(), cmd.Short)
		}
		if !cmd.HasSubCommands() {
			fmt.Fprintf(&page, "\n```text\n%s\n%s```\n", cmd.UseLine(), cmd.LocalFlags().FlagUsages())
		}
		for _, child := range cmd.Commands() {
			describe(child)
		}
	}
	describe(root)
	check(t, "commands.md", page.String())
}

func pages() []string {
	here, _ := filepath.Glob("*.md")
	above, _ := filepath.Glob("../*.md")
	return append(append(here, above...), "../examples/README.md")
}

func TestEveryCommandAndFlagThatAPageNamesExists(t *testing.T) {
	mention := regexp.MustCompile("(?m)(?:^|`|\\$ |\\| |exec )septet ([a-z][^`|#\n]*)")
	for _, page := range pages() {
		for _, found := range mention.FindAllStringSubmatch(read(t, page), -1) {
			checkCommandExists(t, page, found[1])
		}
	}
}

func checkCommandExists(t *testing.T, page, command string) {
	root := cli.Root()
	root.InitDefaultCompletionCmd()
	cmd, rest, err := root.Find(strings.Fields(command))
	takesPaths := strings.Contains(cmd.Use, "PATH")
	if err != nil || cmd.HasSubCommands() && !takesPaths && len(rest) > 0 && rest[0] != "--help" {
		t.Errorf("%s: there is no septet %s", page, command)
		return
	}
	for _, word := range rest {
		flag, isFlag := strings.CutPrefix(word, "--")
		name, _, _ := strings.Cut(flag, "=")
		if isFlag && flag != "help" && cmd.Flag(name) == nil {
			t.Errorf("%s: %s has no --%s", page, cmd.CommandPath(), name)
		}
	}
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	for _, page := range pages() {
		for _, found := range link.FindAllStringSubmatch(read(t, page), -1) {
			file, anchor := found[1], found[2]
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !hasHeading(read(t, target), anchor) {
				t.Errorf("%s: %s has no heading %s", page, target, anchor)
			}
		}
	}
}

var notInAnchor = regexp.MustCompile(`[^\w #\n-]`)

// hasHeading spells a whole page as GitHub spells an anchor, and looks for the anchor after a heading's #.
func hasHeading(page, anchor string) bool {
	spelled := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(page), ""), " ", "-")
	return strings.Contains(spelled, "#-"+anchor+"\n")
}
