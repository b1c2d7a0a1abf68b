package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/septet/septet/bench/internal/corpus"
	"github.com/septet/septet/bench/internal/measure"
)

// reading is the part of septet scan's JSON that is scored.
type reading struct {
	Goals   []goal
	Kept    int
	Dropped []json.RawMessage
}

type goal struct{ Conversation, Outcome string }

// tally counts the answers "not met" against the labels. An unclear outcome is no such answer.
type tally struct{ found, missed, wrong, quiet int }

// add refuses a run with no outcome, which would pass for a sound one.
func (t *tally) add(runs []corpus.Record, goals []goal) error {
	for _, run := range runs {
		at := slices.IndexFunc(goals, func(g goal) bool { return g.Conversation == run.ID })
		if at < 0 {
			return fmt.Errorf("%s has no goal: answer every packet, and score with the version that wrote the pages", run.ID)
		}
		switch flagged := goals[at].Outcome == "not_met"; {
		case flagged && run.Failed:
			t.found++
		case flagged:
			t.wrong++
		case run.Failed:
			t.missed++
		default:
			t.quiet++
		}
	}
	return nil
}

func (t *tally) f1() float64 { return float64(2*t.found) / float64(max(1, 2*t.found+t.missed+t.wrong)) }

func score(septet, scratch, dir string, pages [][]corpus.Record) error {
	var total tally
	var kept, dropped int
	for i, runs := range pages {
		answers := filepath.Join(dir, fmt.Sprintf("answers-%d.yaml", i+1))
		var report struct{ Reading reading }
		if _, err := measure.RunJSON(&report, scratch, scan(septet, i, "--json", "--answers", answers)...); err != nil {
			return err
		}
		if err := total.add(runs, report.Reading.Goals); err != nil {
			return fmt.Errorf("%s: %w", answers, err)
		}
		kept += report.Reading.Kept
		dropped += len(report.Reading.Dropped)
	}
	fmt.Printf("\"Not met\" for %d of %d failed runs, and for %d of %d others: F1 %.3f\n",
		total.found, total.found+total.missed, total.wrong, total.wrong+total.quiet, total.f1())
	fmt.Printf("%d findings kept, %d claims dropped\n", kept, dropped)
	return nil
}
