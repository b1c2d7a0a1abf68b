// Peers measures Septet beside other programs in the same run, and against itself on
// larger input. It fails if a target is missed. A peer that is not installed is left out, with a note.
//
//	go run ./bench/peers -repo DIR [-rules DIR] [-semgrep DIR] [-only start,commits,audit,scan,tenfold] SET.jsonl.gz…
package main

import (
	"errors"
	"flag"
	"fmt"
	"os/exec"
	"strings"

	"github.com/septet/septet/bench/internal/measure"
)

var (
	repo    = flag.String("repo", "", "a clone of a real agent's repository")
	clones  = flag.String("clones", "", "a folder of such clones, whose commits are reviewed in place of the one's")
	rules   = flag.String("rules", "", "a local git repository of Trustabl's rules, so that it fetches none")
	semgrep = flag.String("semgrep", "", "a local folder of Semgrep's security rules")
	only    = flag.String("only", "start,commits,audit,scan,tenfold", "the parts to run")
	runs    = flag.Int("runs", 7, "how often a short command is timed")
	commits = flag.Int("commits", 100, "how many of the repository's last commits are reviewed")
	logMB   = flag.Int("mb", 1000, "the size of the log, which repeats the sets")
)

// benchmark holds what the parts share, and collects the targets that they miss.
type benchmark struct {
	septet, scratch string
	missed          []string
}

func main() {
	measure.Main(func(septet, scratch string) error {
		b := &benchmark{septet: septet, scratch: scratch}
		parts := map[string]func() error{"start": b.start, "commits": b.commits, "audit": b.audit, "scan": b.scan, "tenfold": b.tenfold}
		for name := range strings.SplitSeq(*only, ",") {
			lacksRepo := *repo == "" && (name == "commits" && *clones == "" || name == "audit")
			lacksSets := flag.NArg() == 0 && name == "scan"
			if parts[name] == nil || lacksRepo || lacksSets {
				return errors.New("usage: go run ./bench/peers -repo DIR [FLAG…] SET.jsonl.gz…")
			}
			fmt.Printf("\n%s\n", name)
			if err := parts[name](); err != nil {
				return err
			}
		}
		if len(b.missed) > 0 {
			return fmt.Errorf("\nmissed: %s", strings.Join(b.missed, "; "))
		}
		return nil
	})
}

func (b *benchmark) expect(holds bool, target string) {
	if !holds {
		b.missed = append(b.missed, target)
	}
}

func isInstalled(peer string) bool {
	_, err := exec.LookPath(peer)
	if err != nil {
		fmt.Printf("  %s is not installed\n", peer)
	}
	return err == nil
}

// show prints a cost, and returns its time as a multiple of Septet's.
func show(name string, cost, ours measure.Cost) float64 {
	ratio := cost.Wall.Seconds() / ours.Wall.Seconds()
	fmt.Printf("  %-52s %9.1f ms %6.0f MB %7.2f×\n", name, cost.Milliseconds(), cost.PeakMB, ratio)
	return ratio
}

type command struct {
	dir  string
	args []string
}

// inTurns returns the median cost of each command. It alternates them, so that a busy machine slows them alike.
// A first round warms the file cache and is not counted.
func inTurns(runs int, commands ...command) ([]measure.Cost, error) {
	costs := make([][]measure.Cost, len(commands))
	for range runs + 1 {
		for i, c := range commands {
			cost, err := measure.Run(c.dir, c.args...)
			if err != nil {
				return nil, err
			}
			costs[i] = append(costs[i], cost)
		}
	}
	var medians []measure.Cost
	for _, series := range costs {
		medians = append(medians, measure.Median(series[1:]))
	}
	return medians, nil
}

func (b *benchmark) start() error {
	costs, err := inTurns(*runs*30, command{b.scratch, []string{b.septet, "version"}}, command{b.scratch, []string{"git", "version"}})
	if err != nil {
		return err
	}
	show("septet version", costs[0], costs[0])
	show("git version", costs[1], costs[0])
	b.expect(costs[0].Milliseconds() < 25, "version in under 25 ms")
	return nil
}
