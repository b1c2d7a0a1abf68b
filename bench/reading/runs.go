package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/septet/septet/bench/internal/corpus"
)

// runsPerPage is also how many failed runs, and how many others, each set gives.
const runsPerPage = 10

func byHash(salt string) func(a, b corpus.Record) int {
	hash := func(r corpus.Record) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(salt+r.ID))) }
	return func(a, b corpus.Record) int { return cmp.Compare(hash(a), hash(b)) }
}

// choose returns the runs of each page, with their labels. A second hash deals them out, so a page's share of failures is not known.
func choose(data string) (pages [][]corpus.Record, err error) {
	for _, set := range []string{"tau-airline", "tau-retail"} {
		labels, err := corpus.Read(filepath.Join(data, set+".labels.jsonl.gz"))
		if err != nil {
			return nil, err
		}
		runs, err := corpus.Read(filepath.Join(data, set+".jsonl.gz"))
		if err != nil {
			return nil, err
		}
		slices.SortFunc(labels, byHash(""))
		var chosen []corpus.Record
		taken := map[bool]int{}
		for _, label := range labels {
			at := slices.IndexFunc(runs, func(r corpus.Record) bool { return r.ID == label.ID })
			if at >= 0 && taken[label.Failed] < runsPerPage {
				taken[label.Failed]++
				label.Messages = runs[at].Messages
				chosen = append(chosen, label)
			}
		}
		slices.SortFunc(chosen, byHash("page"))
		pages = slices.AppendSeq(pages, slices.Chunk(chosen, runsPerPage))
	}
	return pages, nil
}

// writeLog writes runs without their labels. A packet does not show a conversation's id.
func writeLog(name string, runs []corpus.Record) error {
	var log []byte
	for _, r := range runs {
		line, err := json.Marshal(map[string]any{"id": r.ID, "messages": r.Messages})
		if err != nil {
			return err
		}
		log = append(append(log, line...), '\n')
	}
	return os.WriteFile(name, log, 0o644)
}
