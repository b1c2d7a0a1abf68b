//go:build unix

// Team sends conversations and reviews to two copies of the server on one PostgreSQL.
// It kills one copy a third of the way through, and crashes the database at two thirds.
// Then it checks that nothing acknowledged was lost or doubled, and times the pages.
//
//	go run ./bench/team [-conversations 1000000] [-reviews 10000] [-rounds 100] SET.jsonl.gz…
package main

import (
	"errors"
	"flag"
	"fmt"
	"time"

	"github.com/septet/septet/bench/internal/corpus"
	"github.com/septet/septet/bench/internal/load"
	"github.com/septet/septet/bench/internal/measure"
)

var (
	conversations = flag.Int("conversations", 1_000_000, "how many to send, dated over a year")
	reviews       = flag.Int("reviews", 10_000, "how many the ledger holds at the start")
	rounds        = flag.Int("rounds", 100, "how often each page is timed")
)

const (
	// targetRate is the fewest conversations a second that must be scanned.
	targetRate = 1000
	// targetMB is the most memory that a copy of the server may take.
	targetMB = 300
)

func main() {
	measure.Main(func(septet, scratch string) error {
		if flag.NArg() == 0 {
			return errors.New("usage: go run ./bench/team [FLAG…] SET.jsonl.gz…")
		}
		generator, err := corpus.NewGenerator(flag.Args())
		if err != nil {
			return err
		}
		d, err := deploy(septet, scratch)
		if err != nil {
			return err
		}
		err = run(d, generator)
		peak, closeErr := d.close()
		fmt.Printf("a copy's peak memory: %.0f MB\n", peak)
		if peak > targetMB {
			err = errors.Join(err, fmt.Errorf("over %d MB", targetMB))
		}
		return errors.Join(err, closeErr)
	})
}

func run(d *deployment, generator *corpus.Generator) error {
	start := time.Now()
	sent, err := send(d, generator)
	if err != nil {
		return err
	}
	acknowledged := time.Since(start)
	if err := d.awaitScans(); err != nil {
		return err
	}
	rate := float64(*conversations) / time.Since(start).Seconds()
	fmt.Printf("%d conversations in %d MB: acknowledged in %.0f s and scanned in %.0f s, or %.0f a second; %d requests were tried again\n",
		*conversations, sent.bytes.Load()/1e6, acknowledged.Seconds(), time.Since(start).Seconds(), rate, sent.retries.Load())
	wrong := errors.Join(d.checkFindings(generator), d.checkLedger(sent.proposals))
	v := load.NewVisitor(d.client(0), *reviews)
	v.IsTeam = true
	v.IsIndexed = true
	for range *rounds {
		v.Round()
	}
	if v.Err != nil {
		return errors.Join(wrong, v.Err)
	}
	missed := load.Print([]load.Phase{{Name: "at rest", Times: v.Take()}})
	if rate < targetRate {
		missed = errors.Join(missed, fmt.Errorf("under %d a second", targetRate))
	}
	return errors.Join(wrong, missed)
}
