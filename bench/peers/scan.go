package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/septet/septet/bench/internal/corpus"
	"github.com/septet/septet/bench/internal/measure"
)

// Neither peer judges anything: jq prints the replies, and ripgrep shows how fast the bytes can be searched at all.
const (
	printReplies = `jq -r '.messages[] | select(.role == "assistant") | .content' chat.jsonl >/dev/null`
	tenPhrases   = `that's wrong|not what i|i already|speak to a|as an ai|i apologize|let me check|try again|went wrong|never mind`
)

func (b *benchmark) scan() error {
	if err := repeat(filepath.Join(b.scratch, "chat.jsonl"), flag.Args(), *logMB*1e6); err != nil {
		return err
	}
	ours, err := measure.Run(b.scratch, b.septet, "scan", "--verbose", "chat.jsonl")
	alone, aloneErr := measure.Run(b.scratch, "env", "GOMAXPROCS=1", b.septet, "scan", "--verbose", "chat.jsonl")
	if err := errors.Join(err, aloneErr); err != nil {
		return err
	}
	show(fmt.Sprintf("septet scan, %d MB", *logMB), ours, ours)
	show("  on one core", alone, ours)
	b.expect(ours.PeakMB < 200, "a scan in under 200 MB")
	b.expect(bytes.Equal(ours.Output, alone.Output), "the same output on any number of cores")
	problems, err := measure.Run(b.scratch, b.septet, "problems", "chat.jsonl")
	if err != nil {
		return err
	}
	b.expect(show("septet problems", problems, ours) <= 1.3 && problems.PeakMB < 250, "problems in 1.3 times a scan, and 250 MB")
	if isInstalled("jq") {
		jq, err := measure.Run(b.scratch, "sh", "-c", printReplies)
		if err != nil {
			return err
		}
		b.expect(show("jq, printing the replies", jq, ours) > 1, "a scan faster than jq")
	}
	if !isInstalled("rg") {
		return nil
	}
	rg, err := measure.Run(b.scratch, "rg", "-ic", tenPhrases, "chat.jsonl")
	show("rg -i, with ten phrases", rg, ours)
	return err
}

// repeat writes a file of at least size bytes, which holds the sets over and over.
func repeat(name string, sets []string, size int) error {
	var content []byte
	for _, set := range sets {
		unzipped, err := corpus.Unzip(set)
		if err != nil {
			return err
		}
		content = append(content, unzipped...)
	}
	file, err := os.Create(name)
	for written := 0; err == nil && written < size; written += len(content) {
		_, err = file.Write(content)
	}
	return errors.Join(err, file.Close())
}
