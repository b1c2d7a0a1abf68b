package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/septet/septet/bench/internal/measure"
)

func printScores(faults []*fault) {
	fmt.Println("Missed (u: undone, w: as written)")
	for _, f := range faults {
		if !f.undone || !f.asWritten {
			missed := either(f.undone, " ", "u") + either(f.asWritten, " ", "w")
			fmt.Printf("  %s %-20s %s %.8s %s:%d\n", missed, f.Kind, f.Repo, f.Fix, f.File, f.Lines[0])
		}
	}
	printTable("Kind", faults, func(f *fault) string { return f.Kind })
	printTable("Language", faults, func(f *fault) string { return f.Language })
	printTable("Repositories", faults, func(f *fault) string { return either(f.isLast, "last third", "first two thirds") })
	printTable("In all", faults, func(f *fault) string { return either(f.hasPolicy, "a policy's kind", "left to a reader") })
	printTable("", faults, func(*fault) string { return "every fault" })
}

func either(condition bool, then, otherwise string) string {
	if condition {
		return then
	}
	return otherwise
}

func printTable(title string, faults []*fault, groupOf func(*fault) string) {
	groups := map[string][3]int{}
	for _, f := range faults {
		counts := groups[groupOf(f)]
		for i, counted := range []bool{true, f.undone, f.asWritten} {
			if counted {
				counts[i]++
			}
		}
		groups[groupOf(f)] = counts
	}
	fmt.Printf("\n%-24s %6s %12s %12s\n", title, "faults", "undone", "as written")
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		n := groups[name]
		fmt.Printf("%-24s %6d %5d (%3d%%) %5d (%3d%%)\n", name, n[0], n[1], 100*n[1]/n[0], n[2], 100*n[2]/n[0])
	}
}

// printNoise lists every stop among past commits, to be read, and counts the findings of each policy.
func (s scorer) printNoise(repositories []repository) error {
	verdicts, policies := map[string]int{}, map[string]int{}
	fmt.Println("\nStops")
	for _, r := range repositories {
		dir := filepath.Join(*clones, r.folder())
		run, err := measure.Run(dir, s.septet, "backtest", r.Head, "-n", strconv.Itoa(*commits), "--format", "json")
		if err != nil {
			return err
		}
		var report struct {
			Commits []struct {
				Commit, Verdict string
				Findings        []finding
			}
		}
		if err := json.Unmarshal(run.Output, &report); err != nil {
			return fmt.Errorf("%s: %w", r.Repo, err)
		}
		for _, commit := range report.Commits {
			verdicts[commit.Verdict]++
			for _, f := range commit.Findings {
				policies[f.Policy+" ("+f.Severity+")"]++
			}
			if commit.Verdict == "denied" || commit.Verdict == "held" {
				first := commit.Findings[0]
				fmt.Printf("  %-6s %s %.8s %s:%d %s\n", commit.Verdict, r.Repo, commit.Commit, first.File, first.Line, first.Issue)
			}
		}
	}
	for _, counts := range []map[string]int{policies, verdicts} {
		fmt.Println()
		for _, name := range slices.Sorted(maps.Keys(counts)) {
			fmt.Printf("%6d %s\n", counts[name], name)
		}
	}
	return nil
}
