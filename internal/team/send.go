package team

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/transcript"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/project"
)

// SendLogs reads logs here, where files that belong together can be joined and
// masked, and uploads their conversations. A dry run only counts them.
func SendLogs(
	ctx context.Context, proj *project.Project, r lessons.ScanRequest, upload func(context.Context, []byte) (*Receipt, error),
) (*Receipt, error) {
	c, err := lessons.CompleteRequest(ctx, proj, &r.Request)
	if err != nil || len(r.Paths) == 0 { // a new workspace has no logs yet
		return &Receipt{Coverage: conversations.CoverageOf(transcript.Coverage{})}, err
	}
	since, until, err := proj.Window(r.Since, r.Until)
	if err != nil {
		return nil, err
	}
	total := &Receipt{}
	var pending parcels
	var refused []*text.Error
	flush := func() error {
		parcel := pending[0]
		pending = pending[1:]
		if r.DryRun {
			return nil
		}
		receipt, err := upload(ctx, parcel)
		if err != nil {
			return err
		}
		total.Repository = receipt.Repository
		for _, fault := range receipt.Coverage.Faults {
			refused = append(refused, problem.New(
				"the server could not read a conversation: "+fault.Reason,
				"use a server as new as this Septet",
			))
		}
		return nil
	}
	type maskedBatch struct {
		transcript.Batch
		lines  [][]byte
		chosen []*message.Conversation
	}
	coverage, err := transcript.Read(ctx, r.Source(c), func(batch transcript.Batch) maskedBatch {
		batch = choose(r.Request, batch, since, until)
		chosen := slices.Clone(batch.Conversations)
		batch.Conversations = slices.DeleteFunc(batch.Conversations, func(c *message.Conversation) bool { return c.Gap() != nil })
		return maskedBatch{batch, nativeLines(batch), chosen}
	}, func(s maskedBatch) error {
		total.Coverage.NoteGapsIn(s.chosen)
		for i, line := range s.lines {
			switch {
			case i >= len(s.Conversations):
				total.Signals++
			case len(line) >= MaxUpload:
				c := s.Conversations[i]
				refused = append(refused, &text.Error{
					File:  c.File,
					Line:  c.Line,
					Cause: fmt.Sprintf("the conversation is over the server's limit of %d MB", MaxUpload>>20),
					Hint:  "scan it here, without --server",
				})
				continue
			default:
				total.Conversations++
			}
			pending.add(line)
			if len(pending) > 1 {
				if err := flush(); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err == nil && len(pending) > 0 {
		err = flush()
	}
	coverage.Faults = append(coverage.Faults, refused...)
	total.Coverage = total.Coverage.With(coverage)
	total.Coverage.Unreadable += len(refused)
	return total, secret.MaskError(err)
}

// choose keeps what is in the scope, and whole conversations that touch the window, since each replaces its earlier revision.
func choose(r conversations.Request, batch transcript.Batch, since, until time.Time) transcript.Batch {
	inWindow := func(t time.Time) bool { return !t.Before(since) && (until.IsZero() || t.Before(until)) }
	batch.Conversations = slices.DeleteFunc(batch.Conversations, func(c *message.Conversation) bool {
		dated, touches := false, false
		for _, m := range c.Messages {
			if !m.Time.IsZero() {
				dated = true
				touches = touches || inWindow(m.Time)
			}
		}
		if r.Channel != "" {
			c.Channel = message.Channel(r.Channel)
		}
		isOther := r.Conversation != "" && c.ID != r.Conversation && rules.Mask(c.ID) != r.Conversation
		return r.Scope != "" && c.Scope != r.Scope || isOther || dated && !touches
	})
	batch.Signals = slices.DeleteFunc(batch.Signals, func(s message.Signal) bool {
		isCurrent := s.Kind == message.PendingApproval || s.Time.IsZero() || inWindow(s.Time)
		return r.Scope != "" && s.Scope != r.Scope || r.Conversation != "" || !isCurrent
	})
	return batch
}
