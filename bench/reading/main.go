// Command reading is a blind trial of a reader on labelled runs of tau-bench. DATA is the folder that holds the sets.
//
//	go run ./bench/reading [-peer SEPTET] pages DATA DIR   writes DIR/page-N.md, and counts their tokens
//	go run ./bench/reading score DATA DIR                  scores DIR/answers-N.yaml
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/septet/septet/bench/internal/measure"
	"github.com/septet/septet/internal/base/tokenizer"
)

var peer = flag.String("peer", "", "another build of septet, whose tokens are counted too")

func main() {
	measure.Main(func(septet, scratch string) error {
		if flag.NArg() != 3 || flag.Arg(0) != "pages" && flag.Arg(0) != "score" {
			return errors.New("usage: go run ./bench/reading [-peer SEPTET] pages|score DATA DIR")
		}
		pages, err := choose(flag.Arg(1))
		if err != nil {
			return err
		}
		dir, err := filepath.Abs(flag.Arg(2))
		if err != nil {
			return err
		}
		for i, page := range pages {
			if err := writeLog(filepath.Join(scratch, logName(i)), page); err != nil {
				return err
			}
		}
		if flag.Arg(0) == "score" {
			return score(septet, scratch, dir, pages)
		}
		return writePages(septet, scratch, dir, len(pages))
	})
}

func logName(page int) string { return fmt.Sprintf("runs-%d.jsonl", page+1) }

// scan returns the command that has every run of a page read. All are taken as the sample, so their order says nothing of their rank.
func scan(septet string, page int, more ...string) []string {
	return append([]string{septet, "scan", logName(page), "--read", "0", "--sample", fmt.Sprint(runsPerPage)}, more...)
}

func writePages(septet, scratch, dir string, count int) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	var own, other tokens
	for i := range count {
		page, err := own.add(septet, scratch, i)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("page-%d.md", i+1)), page, 0o644); err != nil {
			return err
		}
		if *peer != "" {
			if _, err := other.add(*peer, scratch, i); err != nil {
				return err
			}
		}
	}
	fmt.Printf("Wrote %d pages of %d runs to %s. Save the answers to page-N.md as answers-N.yaml.\n\n", count, runsPerPage, dir)
	line := func(name string, own, other int) {
		fmt.Printf("%-22s %7d", name, own)
		if other > 0 {
			fmt.Printf("   peer %7d   %.1f%% fewer", other, 100-100*float64(own)/float64(other))
		}
		fmt.Println()
	}
	line("tokens on pages", own.pages, other.pages)
	line("tokens in calls", own.calls, other.calls)
	return nil
}

// tokens counts a build's pages, and the same packets as calls to a model with nothing cached.
type tokens struct{ pages, calls int }

func (t *tokens) add(septet, scratch string, page int) ([]byte, error) {
	written, err := measure.Run(scratch, scan(septet, page, "--packet", "-")...)
	if err != nil {
		return nil, err
	}
	t.pages += tokenizer.Count(string(written.Output))
	var outbox struct{ Packets []struct{ Tokens int } }
	_, err = measure.RunJSON(&outbox, scratch, scan(septet, page, "--packet", "-", "--format", "json")...)
	for _, p := range outbox.Packets {
		t.calls += p.Tokens
	}
	return written.Output, err
}
