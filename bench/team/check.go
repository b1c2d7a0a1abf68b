//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/septet/septet/bench/internal/corpus"
	"github.com/septet/septet/bench/internal/measure"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/team/archive"
)

// expectedCounts returns the findings of each sample by rule, from a scan that needs no server.
func (d *deployment) expectedCounts(generator *corpus.Generator) ([]map[string]int, error) {
	var log []byte
	var counts []map[string]int
	for i, sample := range generator.Samples {
		log = fmt.Appendf(log, `{"id":"%d","timestamp":"2020-01-01T00:00:00Z","messages":%s}`+"\n", i, sample)
		counts = append(counts, map[string]int{})
	}
	folder := filepath.Dir(d.clone)
	if err := os.WriteFile(filepath.Join(folder, "samples.jsonl"), log, 0o644); err != nil {
		return nil, err
	}
	scanned, err := measure.Run(folder, d.septet, "scan", "samples.jsonl", "--format", "jsonl")
	for line := range strings.Lines(string(scanned.Output)) {
		var f rules.Finding
		err = errors.Join(err, json.Unmarshal([]byte(line), &f))
		if sample, err := strconv.Atoi(f.Conversation); err == nil && !f.NoAction {
			counts[sample][f.Rule]++
		}
	}
	return counts, err
}

// checkFindings compares every stored conversation, and the server's own totals, with a local scan.
func (d *deployment) checkFindings(generator *corpus.Generator) error {
	want, err := d.expectedCounts(generator)
	if err != nil {
		return err
	}
	var stored, findings int
	seen := make([]bool, *conversations)
	var raw []byte
	rows := d.query(`SELECT entry FROM septet_conversations`)
	for range rows.ScanEach(&raw) {
		var entry archive.Entry
		if err := json.Unmarshal(raw, &entry); err != nil {
			return err
		}
		number, _ := strconv.Atoi(strings.TrimPrefix(entry.ID, "conversation-")) // any other id gives 0, and so counts as stored twice
		_, sample := generator.Line(number, time.Time{})
		if seen[number] || !maps.Equal(entry.Counts, want[sample]) {
			return fmt.Errorf("%s has %v, and should have %v; stored twice: %t", entry.ID, entry.Counts, want[sample], seen[number])
		}
		for _, n := range entry.Counts {
			findings += n
		}
		seen[number] = true
		stored++
	}
	trend, err := d.client(0).Do("trend", http.MethodGet, "/api/v1/trend", nil)
	totals := fmt.Sprintf(`{"conversations":%d,"findings":%d,`, *conversations, findings)
	if stored != *conversations || !strings.HasPrefix(trend, totals) {
		return errors.Join(fmt.Errorf("%d are stored, and the totals are %.60s, not %s", stored, trend, totals), err, rows.Err())
	}
	var size string
	_, err = d.query(`SELECT pg_size_pretty(pg_database_size(current_database()))`).ScanOne(&size)
	fmt.Printf("each is stored once, with the findings of a local scan: %d in all, in a database of %s\n", findings, size)
	return err
}

// checkLedger checks that the ledger verifies, and has every proposal whose review was acknowledged.
func (d *deployment) checkLedger(proposals []string) error {
	if len(proposals) == 0 {
		return errors.New("no review was acknowledged; if the run took only seconds, raise -conversations")
	}
	c := d.client(1)
	for _, id := range proposals {
		if _, err := c.Do("proposal", http.MethodGet, "/api/v1/proposals/"+id, nil); err != nil {
			return err
		}
	}
	_, err := measure.Run(d.clone, "sh", "-c", `"$1" ledger verify --db "$2" >&2 || exit 2`, "sh", d.septet, d.postgres.URL)
	if err == nil {
		fmt.Printf("the ledger verifies, and holds the %d reviews that were acknowledged\n\n", len(proposals))
	}
	return err
}
