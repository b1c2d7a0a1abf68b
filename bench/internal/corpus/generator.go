package corpus

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"time"
)

// Generated conversations are spread over this many days and scopes.
const (
	Days   = 365
	Scopes = 5000
)

// longest is how many conversations are strung together to make the first sample.
const longest = 300

// Generator makes any number of conversations from a few sets, each with an id and a scope of its own.
type Generator struct {
	// Samples are the lists of messages that it draws from. The first is very long, and one in three breaks off early.
	Samples []json.RawMessage
}

// NewGenerator reads the sets.
func NewGenerator(sets []string) (*Generator, error) {
	whole := [][]json.RawMessage{nil}
	for _, set := range sets {
		records, err := Read(set)
		if err != nil {
			return nil, err
		}
		for _, r := range records {
			whole = append(whole, r.Messages)
		}
	}
	random := rand.New(rand.NewPCG(7, 7))
	for range longest {
		whole[0] = append(whole[0], whole[1+random.IntN(len(whole)-1)]...)
	}
	g := &Generator{}
	for i, messages := range whole {
		if i%3 == 1 {
			messages = messages[:len(messages)-random.IntN(len(messages)/2+1)]
		}
		sample, _ := json.Marshal(messages) // they were decoded from JSON
		g.Samples = append(g.Samples, sample)
	}
	return g, nil
}

// Line returns a conversation as a line of a log, and the index of its sample. The same number gives the same conversation.
// Number 0 is the very long one, and has the scope "longest" to itself.
func (g *Generator) Line(number int, at time.Time) (line []byte, sample int) {
	scope := "longest"
	if number > 0 {
		random := rand.New(rand.NewPCG(7, uint64(number)))
		sample = 1 + random.IntN(len(g.Samples)-1)
		// Scopes are skewed: a few customers write daily, and most hardly ever.
		scope = fmt.Sprint("customer-", rand.NewZipf(random, 1.1, 1, Scopes-1).Uint64())
	}
	const format = `{"id":"conversation-%d","scope":%q,"timestamp":%q,"prompt_version":"v%d.%d","messages":%s}` + "\n"
	year, week := at.ISOWeek()
	return fmt.Appendf(nil, format, number, scope, at.UTC().Format(time.RFC3339), year, week, g.Samples[sample]), sample
}

// Spread returns the time of one of count things that are spread evenly over the year before end.
func Spread(number, count int, end time.Time) time.Time {
	return end.Add(-Days * 24 * time.Hour / time.Duration(count) * time.Duration(count-number))
}
