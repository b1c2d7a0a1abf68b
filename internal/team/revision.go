package team

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"

	"github.com/septet/septet/internal/base/tokenizer"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/trend"
	"github.com/septet/septet/internal/team/archive"
)

// revised is a judged conversation. Its record is nil until its text has been masked.
type revised struct {
	*rules.Result
	// source is nil for a file's signals.
	source   *message.Conversation
	revision archive.Key
	record   *archive.Record
	prices   map[string]tokenizer.Price
}

// revise returns nil if there is nothing in a conversation to judge.
func revise(scanner *rules.Scanner, c *message.Conversation) *revised {
	result := scanner.Judge(c)
	if result == nil {
		return nil
	}
	result.Summary.Rank()
	sum := sha256.New()
	for _, m := range c.Messages {
		fmt.Fprintln(sum, m.Origin, m.Speaker, m.ToolName, m.Turn, m.File, m.Line, m.Time.Unix(), len(m.Text))
		_, _ = io.WriteString(sum, m.Text) // a hash takes anything
		for _, call := range m.Calls {
			_, _ = io.WriteString(sum, call.Name+call.Arguments)
		}
	}
	if c.Fields != nil || c.Outcome != nil {
		fmt.Fprintln(sum, c.Fields, c.Outcome)
	}
	_ = json.NewEncoder(sum).Encode(result)
	return &revised{Result: result, source: c, revision: archive.KeyFrom(sum.Sum(nil)), prices: scanner.Config().Prices}
}

func (r *revised) masked() *archive.Record {
	if r.record == nil {
		r.record = archive.NewRecord(r.Summary.WithTranscript(), r.Findings)
		r.record.Revision = r.revision
		if r.source != nil {
			r.record.Fields = r.source.MaskedFields()
		}
		if r.source != nil && r.Summary.Unread == "" {
			r.record.Observation = new(trend.Observe(r.source, r.Result, r.prices))
		}
	}
	return r.record
}
