package rules

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
)

// drawnSummary is a conversation with a number that looks random. Those with the lowest numbers are the sample.
// The same logs always give the same sample, so recorded answers go on applying.
type drawnSummary struct {
	Summary
	number [sha256.Size]byte
}

func draw(s *Summary) drawnSummary {
	return drawnSummary{Summary: *s, number: sha256.Sum256(fmt.Appendf(nil, "%s %d", s.ID, s.Line))}
}

func byNumber(a, b drawnSummary) int { return bytes.Compare(a.number[:], b.number[:]) }

// ToRead returns the top of the ranking, and a sample of the rest, which shows what the ranking misses.
// Those that wasRead come along without being counted. Options.Drawn must have been at least both counts together.
func (d *Digest) ToRead(top, sample int, wasRead func(Summary) bool) (first, others []Summary) {
	first = takeUnread(d.Conversations, top, wasRead)
	var rest []Summary
	for _, drawn := range d.sample {
		if !slices.ContainsFunc(first, func(s Summary) bool { return s.order == drawn.order }) {
			rest = append(rest, drawn.Summary)
		}
	}
	return first, takeUnread(rest, sample, wasRead)
}

// takeUnread returns the first count conversations that were not read, and all that were, with their text.
func takeUnread(all []Summary, count int, wasRead func(Summary) bool) (taken []Summary) {
	if count == 0 {
		return nil
	}
	for _, s := range all {
		switch {
		case wasRead(s):
			taken = append(taken, s.WithTranscript())
		case count > 0:
			count--
			taken = append(taken, s.WithTranscript())
		}
	}
	return taken
}
