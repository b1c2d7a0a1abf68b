package report

import (
	"strings"

	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/review/change"
)

func printRelatives(t *terminal, lead string, relatives []ledger.Summary) {
	var named []string
	for _, s := range relatives {
		named = append(named, s.ID+" ("+string(s.State)+")")
	}
	if len(named) > 0 {
		t.printf("%s %s", lead, strings.Join(named, ", "))
	}
}

// maxListed is how many commits and files are named without --verbose.
const maxListed = 20

// printContents writes a proposal's commits and files. Only with --verbose does it add the whole messages, and the diffs.
func printContents(t *terminal, c *review.Contents) {
	if c == nil || len(c.Files) == 0 {
		return
	}
	commits, files := c.Commits, c.Files
	if !t.Verbose {
		commits, files = commits[:min(len(commits), maxListed)], files[:min(len(files), maxListed)]
	}
	for _, commit := range commits {
		subject, body, _ := strings.Cut(commit.Message, "\n")
		t.printf("%s  %s", t.paint(faint, commit.ID), subject)
		for line := range strings.Lines(onlyIf(t.Verbose, strings.TrimSpace(body))) {
			t.styled("  | ", faint, strings.TrimSuffix(line, "\n"))
		}
	}
	if more := c.TotalCommits - len(commits); more > 0 {
		t.styled("", faint, "and "+text.Count(more, "other commit"))
	}
	for _, file := range files {
		printEdit(t, file)
	}
	if more := len(c.Files) - len(files); more > 0 {
		t.styled("", faint, "and "+text.Count(more, "other file")+"; --verbose shows all")
	}
	if !t.Verbose {
		t.printf("")
	}
}

// diffColours gives a line of a diff its colour, by its first character.
var diffColours = map[byte]style{'+': green, '-': red, '@': faint}

func printEdit(t *terminal, file change.Edit) {
	heading := joinPresent("; ", file.Action+" "+onlyIf(file.OldPath != "", file.OldPath+" → ")+file.Path, file.Note)
	t.styled("", bold, heading+onlyIf(file.Hidden != "", "; no diff, since "+file.Hidden))
	if !t.Verbose {
		return
	}
	_, hunks, _ := strings.Cut(file.Diff, "+++ head\n")
	for line := range strings.Lines(hunks) {
		t.styled("  | ", diffColours[line[0]], strings.TrimSuffix(line, "\n"))
	}
	t.printf("")
}

func printTasks(t *terminal, s *approval.Standing) {
	for i, task := range s.Tasks {
		t.printf("%d. %s %s", i+1, task.Who, task.What)
		if task.Command != "" {
			t.printf("   %s", t.paint(bold, task.Command))
		}
	}
	for _, id := range s.Closes {
		t.printf("its approval closes the post-hoc review of %s, unless it is by someone who had a part in that emergency", id)
	}
}
