package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/bench/internal/measure"
	"github.com/septet/septet/internal/base/tokenizer"
)

type trial struct {
	septet  string
	commits []*commit
}

const plainPage = `# Review this change

It is a change to an AI agent or to the program around it. Report at most three real faults that it brings in, the gravest first.
Answer in YAML, with "findings: []" if there are none:

findings:
  - {file: "…", line: 0, issue: "one sentence", stops: false}  # stops: whether it must be fixed before the change is merged

%s
`

func (t trial) review(c *commit, flags ...string) ([]byte, error) {
	run, err := measure.Run(c.clone(), slices.Concat([]string{t.septet, "review", c.ID + "~1.." + c.ID, "--no-record"}, flags)...)
	return run.Output, err
}

// writePages writes both arms, and prints what each costs and whether every faulty file reaches a reader.
func (t trial) writePages(faulty []*commit) error {
	for _, c := range t.commits {
		page, err := t.review(c, "--packet", "-")
		if err != nil {
			return err
		}
		pages := map[string]string{c.page("septet", ".md"): string(page)}
		if c.What != "" {
			pages[c.page("plain", ".md")] = fmt.Sprintf(plainPage, c.diff)
		}
		for name, content := range pages {
			if err := measure.WriteFiles(filepath.Dir(name), map[string]string{filepath.Base(name): content}); err != nil {
				return err
			}
		}
	}
	var ratios []float64
	reached := 0
	for _, c := range faulty {
		uncached, material, err := t.input(c)
		if err != nil {
			return err
		}
		ratios = append(ratios, float64(uncached)/float64(tokenizer.Count(plainPage+string(c.diff))))
		if c.isShownIn(material) {
			reached++
		} else {
			fmt.Printf("not in a packet: %s %.8s %s\n", c.Repo, c.ID, c.File)
		}
	}
	slices.Sort(ratios)
	fmt.Printf("the faulty file is in a packet for %d of %d faults\n", reached, len(faulty))
	fmt.Printf("uncached input is %.2f times the plain arm's in the median\n", ratios[len(ratios)/2])
	fmt.Fprintf(os.Stderr, "wrote pages for %d commits\n", len(t.commits))
	return nil
}

// input counts the task and each piece of material once, since a provider caches those, and every rubric each time.
func (t trial) input(c *commit) (uncached int, material string, err error) {
	raw, err := t.review(c, "--packet", "-", "--format", "json")
	var outbox struct {
		Packets []struct{ Instructions, Input string }
	}
	if err == nil {
		err = json.Unmarshal(raw, &outbox)
	}
	seen := map[string]bool{}
	for _, p := range outbox.Packets {
		rubric := strings.LastIndex(p.Input, "\n# You are the ")
		uncached += tokenizer.Count(p.Input[rubric:])
		for _, shared := range []string{p.Instructions, p.Input[:rubric]} {
			if !seen[shared] {
				seen[shared] = true
				uncached += tokenizer.Count(shared)
				material += shared
			}
		}
	}
	return uncached, material, err
}

// isShownIn looks for the faulty file under the name that it had when the fault came in.
func (c *commit) isShownIn(material string) bool {
	names := []string{c.File}
	if run, err := measure.Run(c.clone(), "git", "log", "--follow", "--format=", "--name-only", c.Fix+"~1", "--", c.File); err == nil {
		names = append(names, strings.Fields(string(run.Output))...)
	}
	return slices.ContainsFunc(names, func(name string) bool {
		isNamed := strings.Contains(material, "\nfile "+name+" (") || strings.Contains(material, "| prompt "+name+" says: ")
		return isNamed || strings.Contains(material, "/"+path.Base(name)+" (added)")
	})
}
