// Command conversations scores septet scan on public, labelled conversations:
// its corrections against the turn labels, and its ranking against failed runs.
//
//	go run ./bench/conversations DIR
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/septet/septet/bench/internal/corpus"
	"github.com/septet/septet/bench/internal/measure"
)

// report is the part of septet scan's JSON that is scored.
type report struct {
	Findings []struct {
		Rule, Conversation, Severity string
		Turn                         int
	}
	Conversations []struct {
		ID    string
		Score float64
	}
}

func main() {
	measure.Main(func(septet, _ string) error {
		if len(os.Args) != 2 {
			return errors.New("usage: go run ./bench/conversations DIR")
		}
		fmt.Println("user_correction  labelled  precision  recall    F1")
		for _, set := range []string{"sgd", "eurtad"} {
			if err := corrections(septet, filepath.Join(os.Args[1], set)); err != nil {
				return err
			}
		}
		fmt.Println("\nranking       failed   AUC  by length   top fifth  by length")
		for _, set := range []string{"tau-airline", "tau-retail", "dbdc3"} {
			if err := ranking(septet, filepath.Join(os.Args[1], set)); err != nil {
				return err
			}
		}
		return nil
	})
}

func scan(septet, set string) (r report, err error) {
	_, err = measure.RunJSON(&r, ".", septet, "scan", "--json", "--top", "0", set+".jsonl.gz")
	return r, err
}

// corrections prints how well the rule user_correction agrees with a set's labels, on the turns that have one.
func corrections(septet, set string) error {
	s, scanErr := scan(septet, set)
	labels, err := corpus.Read(set + ".turn-labels.jsonl.gz")
	if err := cmp.Or(scanErr, err); err != nil {
		return err
	}
	found := map[string]bool{}
	for _, f := range s.Findings {
		if f.Rule == "user_correction" {
			found[fmt.Sprint(f.Conversation, " ", f.Turn)] = true
		}
	}
	var right, claimed, actual float64
	for _, label := range labels {
		isFound := found[fmt.Sprint(label.ID, " ", label.Turn)]
		isCorrection := label.Label == "correction"
		right += oneIf(isFound && isCorrection)
		claimed += oneIf(isFound)
		actual += oneIf(isCorrection)
	}
	fmt.Printf("%-15s %9.0f %10.2f %7.2f %5.2f\n", filepath.Base(set), actual, right/claimed, right/actual, 2*right/(claimed+actual))
	return nil
}

func oneIf(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

// ranking prints how well the scores put a set's failed runs first, beside a ranking by length alone.
func ranking(septet, set string) error {
	s, scanErr := scan(septet, set)
	conversations, readErr := corpus.Read(set + ".jsonl.gz")
	labels, err := corpus.Read(set + ".labels.jsonl.gz")
	if err := cmp.Or(scanErr, readErr, err); err != nil {
		return err
	}
	scores := map[string]float64{}
	for _, c := range s.Conversations {
		scores[c.ID] = c.Score
	}
	lengths := map[string]float64{}
	for _, c := range conversations {
		lengths[c.ID] = float64(len(c.Messages))
	}
	failed := 0.0
	for _, label := range labels {
		failed += oneIf(label.Failed)
	}
	hasWarning := map[string]bool{}
	for _, f := range s.Findings {
		hasWarning[f.Conversation] = hasWarning[f.Conversation] || f.Severity != "info"
	}
	var warned, rightly float64
	for _, label := range labels {
		warned += oneIf(hasWarning[label.ID])
		rightly += oneIf(hasWarning[label.ID] && label.Failed)
	}
	fmt.Printf("%-13s %5.0f%% %5.2f %10.2f %11.2f %10.2f   %.0f of %.0f runs with a warning failed, which is %.0f%% of those that did\n",
		filepath.Base(set), 100*failed/float64(len(labels)),
		auc(labels, scores), auc(labels, lengths), topFifth(labels, scores), topFifth(labels, lengths), rightly, warned, 100*rightly/failed)
	return nil
}

// auc is the chance that a failed run outranks a sound one. A tie counts half.
func auc(labels []corpus.Record, scores map[string]float64) float64 {
	var wins, pairs float64
	for _, bad := range labels {
		for _, good := range labels {
			if bad.Failed && !good.Failed {
				wins += float64(1+cmp.Compare(scores[bad.ID], scores[good.ID])) / 2
				pairs++
			}
		}
	}
	return wins / pairs
}

// topFifth is the share of failed runs in the top fifth of a ranking. Runs that tie at its edge share the last places.
func topFifth(labels []corpus.Record, scores map[string]float64) float64 {
	sorted := slices.SortedFunc(slices.Values(labels), func(a, b corpus.Record) int { return cmp.Compare(scores[b.ID], scores[a.ID]) })
	places := len(sorted) / 5
	edge := scores[sorted[places-1].ID]
	var above, failedAbove, tied, failedTied float64
	for _, label := range sorted {
		if score := scores[label.ID]; score > edge {
			above++
			failedAbove += oneIf(label.Failed)
		} else if score == edge {
			tied++
			failedTied += oneIf(label.Failed)
		}
	}
	return (failedAbove + (float64(places)-above)*failedTied/tied) / float64(places)
}
