package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/septet/septet/internal/base/document"
)

// said is a finding of either arm.
type said struct {
	File, Issue, Severity, Reader string
	Line                          int
	stops                         bool
}

const judgePage = `# Which findings describe the fault?

Each case has a fault that maintainers later fixed, and two lists of findings. A finding describes the fault if someone who acted on it
would mend that same fault. Answer in YAML, with the numbers of those that do:

cases:
  - {case: 1, a: [2], b: []}
`

func (t trial) score() error {
	if waiting, err := t.writeSecondLooks(); waiting > 0 || err != nil {
		fmt.Printf("%d second looks wait to be answered\n", waiting)
		return err
	}
	arms := map[*commit][2][]said{}
	page := judgePage
	for _, c := range t.commits {
		ours, err := t.septetArm(c)
		if err != nil {
			return err
		}
		if c.What == "" {
			arms[c] = [2][]said{nil, ours}
			continue
		}
		plain, err := plainArm(c)
		if err != nil {
			return err
		}
		arms[c] = [2][]said{plain, ours}
		page += fmt.Sprintf("\n## Case %d\n\nThe fault, in %s: %s\n", c.number, c.File, c.What)
		for list, name := range []string{"a", "b"} {
			for i, f := range arms[c][c.armIn(list)] {
				page += fmt.Sprintf("- %s %d: %s:%d: %s\n", name, i+1, f.File, f.Line, f.Issue)
			}
		}
	}
	judged, err := readYAML(filepath.Join(*out, "judge.yaml"))
	if err != nil {
		fmt.Println("judge.md waits to be answered in judge.yaml")
		return os.WriteFile(filepath.Join(*out, "judge.md"), []byte(page), 0o600)
	}
	t.printTable(arms, judged)
	return nil
}

// armIn swaps the arms from case to case, so that the judge cannot tell them by their place.
func (c *commit) armIn(list int) int { return (list + c.number) % 2 }

func (t trial) writeSecondLooks() (waiting int, err error) {
	if err := os.MkdirAll(filepath.Join(*out, "second"), 0o750); err != nil {
		return 0, err
	}
	for _, c := range t.commits {
		if _, err := os.Stat(c.page("second", ".yaml")); err == nil {
			continue
		}
		page, err := t.review(c, "--answers", c.page("septet", ".yaml"), "--packet", "-")
		if err == nil && !strings.HasPrefix(string(page), "# No packets") {
			waiting++
			err = os.WriteFile(c.page("second", ".md"), page, 0o600)
		}
		if err != nil {
			return 0, err
		}
	}
	return waiting, nil
}

// septetArm returns what Septet keeps, with the rules' own findings, since a user gets both.
func (t trial) septetArm(c *commit) (found []said, err error) {
	answers, err := os.ReadFile(c.page("septet", ".yaml"))
	if err != nil {
		return nil, err
	}
	all := c.page("septet", ".all.yaml")
	first, _ := document.ParseYAML(string(answers)) // Septet reports what is wrong with it
	second, _ := readYAML(c.page("second", ".yaml"))
	var merged []any
	for _, answer := range append(first.Get("answers").Items(), second.Get("answers").Items()...) {
		merged = append(merged, answer.Value())
	}
	encoded, _ := json.Marshal(map[string]any{"answers": append([]any{}, merged...)}) // it is plain data
	if err := os.WriteFile(all, encoded, 0o600); err != nil {
		return nil, err
	}
	raw, err := t.review(c, "--answers", all, "--format", "json")
	var report struct {
		Reviews []struct{ Findings []said }
		Reading struct{ Failed int }
	}
	if err == nil {
		err = json.Unmarshal(raw, &report)
	}
	if report.Reading.Failed > 0 {
		fmt.Printf("case %d: %d packets have no answer\n", c.number, report.Reading.Failed)
	}
	for _, review := range report.Reviews {
		for _, f := range review.Findings {
			f.stops = f.Severity == "must-fix" || f.Severity == "blocker"
			if f.Severity != "nit" {
				found = append(found, f)
			}
		}
	}
	return found, err
}

func plainArm(c *commit) (found []said, err error) {
	root, err := readYAML(c.page("plain", ".yaml"))
	for _, n := range root.Get("findings").Items() {
		f := said{File: n.Get("file").Str(), Issue: n.Get("issue").Str(), Reader: "plain", stops: n.Get("stops").True()}
		if line := n.Get("line").Float(); line != nil {
			f.Line = int(*line)
		}
		found = append(found, f)
	}
	return found, err
}

func readYAML(name string) (*document.Node, error) {
	raw, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return document.ParseYAML(string(raw))
}

// tally counts one arm.
type tally struct{ found, byReader, stopped, findings int }

func (t *tally) add(findings []said, numbers []*document.Node) {
	t.findings += len(findings)
	var found, byReader, stopped int
	for _, number := range numbers {
		if n := number.Float(); n != nil && *n >= 1 && int(*n) <= len(findings) {
			found = 1
			if findings[int(*n)-1].Reader != "" {
				byReader = 1
			}
			if findings[int(*n)-1].stops {
				stopped = 1
			}
		}
	}
	t.found += found
	t.byReader += byReader
	t.stopped += stopped
}

func (t trial) printTable(arms map[*commit][2][]said, judged *document.Node) {
	var tallies [2]tally
	for _, verdict := range judged.Get("cases").Items() {
		c := t.commits[int(*verdict.Get("case").Float())-1]
		for list, name := range []string{"a", "b"} {
			tallies[c.armIn(list)].add(arms[c][c.armIn(list)], verdict.Get(name).Items())
		}
	}
	fmt.Printf("%-12s %8s %8s %14s %10s %10s\n", "", "faults", "found", "by the reader", "stopped", "findings")
	for arm, name := range []string{"plain diff", "Septet"} {
		n := tallies[arm]
		fmt.Printf("%-12s %8d %8d %14d %10d %10d\n", name, len(judged.Get("cases").Items()), n.found, n.byReader, n.stopped, n.findings)
	}
	fmt.Println("\nStops of ordinary commits, to be read")
	for _, c := range t.commits {
		for _, f := range arms[c][1] {
			if c.What == "" && f.stops {
				fmt.Printf("  %d %s %.8s %s:%d %s\n", c.number, c.Repo, c.ID, f.File, f.Line, f.Issue)
			}
		}
	}
}
