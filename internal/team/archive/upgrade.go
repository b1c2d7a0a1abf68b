package archive

import (
	"context"
	"strings"
	"time"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/transcript"
	"github.com/septet/septet/internal/conversations/trend"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project/database"
)

// upgrade stores the conversations and traces that are listed in septet_outdated again, with their personal numbers masked.
// It works in short transactions, so if it is interrupted, the next start goes on from there.
func (a *Archive) upgrade(ctx context.Context) error {
	rewroteAny := false
	for {
		var repository string
		found, err := a.db.Select(ctx, a.db, `SELECT repository FROM septet_outdated LIMIT 1`).ScanOne(&repository)
		switch {
		case err != nil, !found && !rewroteAny:
			return err
		case !found:
			return a.db.Scrub(ctx) // the file still holds the bytes from before masking
		}
		if err := a.Of(repository).Write(ctx, (*Writer).upgradeBatch); err != nil {
			return err
		}
		rewroteAny = true
	}
}

func (w *Writer) upgradeBatch() error {
	// The column traced is 0 for a conversation, 1 for a trace, and 2 for a conversation that only needs indexing.
	for traced, rewrite := range []func(Key) error{0: w.rewriteConversation, 1: w.rewriteTrace, 2: w.indexStored} {
		keys, err := w.batchOf("septet_outdated", `traced = $2`, traced)
		if err != nil {
			return err
		}
		for _, key := range keys {
			if err := rewrite(key); err != nil {
				return err
			}
		}
		if len(keys) > 0 { // upgrade calls again for whatever is left
			return w.exec(w.ctx, `DELETE FROM septet_outdated WHERE repository = $1 AND traced = $2 AND id IN `+sqlList(keys), traced)
		}
	}
	return nil
}

func (w *Writer) rewriteConversation(key Key) error {
	var old *Entry
	var whole Page
	join := func(e *Entry, page *Page) {
		old = e
		whole.Lines = append(whole.Lines, page.Lines...)
		whole.Findings = append(whole.Findings, page.Findings...)
	}
	if err := w.eachPage(w.ctx, join, `id = $2 ORDER BY page`, int64(key)); err != nil || old == nil {
		return err
	}
	masked := maskAgain(whole)
	summary := old.Summary
	summary.ID = secret.MaskAccounts(old.ID)
	summary.Scope = secret.MaskAccounts(old.Scope)
	summary.Transcript = masked.Lines
	r := NewRecord(summary, masked.Findings)
	r.Key = key
	r.Observation = observeStored(summary, masked)
	const query = `SELECT revision, mirrored, thread, owner FROM septet_conversations WHERE repository = $1 AND id = $2`
	if _, err := w.query(w.ctx, query, int64(key)).ScanOne(&r.Revision, &r.Mirrored, &r.Thread, &r.Owner); err != nil {
		return err
	}

	// Masking a finding can change its id, and its label has to follow.
	const moveLabel = `UPDATE septet_labels SET finding = $4 WHERE repository = $1 AND id = $2 AND finding = $3
		AND NOT EXISTS (SELECT 1 FROM septet_labels WHERE repository = $1 AND id = $2 AND finding = $4)`
	oldIDs := FindingIDs(whole.Findings)
	for i, newID := range FindingIDs(masked.Findings) {
		if newID == oldIDs[i] {
			continue
		}
		if err := w.exec(w.ctx, moveLabel, int64(key), oldIDs[i], newID); err != nil {
			return err
		}
	}
	// The first schema counted a conversation on the day of At, but Put takes it off the day of Start.
	w.count(old, old.At, -1)
	w.count(old, old.Start, 1)
	return w.Put([]*Record{r}, time.Now())
}

// maskAgain applies today's masking to a conversation that an earlier version stored.
func maskAgain(whole Page) (masked Page) {
	var conversation message.Conversation
	for _, line := range whole.Lines {
		conversation.Messages = append(conversation.Messages, message.Message{Origin: line.Origin, Text: line.Text})
	}
	masker := conversation.Masker()
	var maskedText strings.Builder
	for _, line := range whole.Lines {
		line.Text = masker.Mask(line.Text)
		masked.Lines = append(masked.Lines, line)
		maskedText.WriteString(line.Text)
	}
	for _, f := range whole.Findings {
		// A title of this form used to quote its value whole, even a value that the transcript masks.
		value, isQuoted := strings.CutPrefix(strings.TrimSuffix(f.Title, " came from nowhere"), "The identifier ")
		if isQuoted && !strings.Contains(maskedText.String(), value) {
			f.Title = strings.Replace(f.Title, value, "MASKED", 1)
		}
		f.Title = masker.Mask(f.Title)
		f.Evidence = masker.Mask(f.Evidence)
		f.Group = rules.Mask(f.Group)
		f.Conversation = secret.MaskAccounts(f.Conversation)
		f.Scope = secret.MaskAccounts(f.Scope)
		masked.Findings = append(masked.Findings, f)
	}
	return masked
}

func (w *Writer) rewriteTrace(key Key) error {
	var updates [][]any
	var id int64
	var packed []byte
	rows := w.query(w.ctx, `SELECT id, packed FROM septet_spans WHERE repository = $1 AND trace = $2`, int64(key))
	for range rows.ScanEach(&id, &packed) {
		data, err := database.Unpack(packed)
		if err != nil {
			return err
		}
		span, err := transcript.MaskAgain(data)
		if err != nil {
			return err
		}
		updates = append(updates, []any{w.repository, int64(key), id, int64(span.Answer >> 1), database.Pack(span.Data)})
	}
	if rows.Err() != nil {
		return rows.Err()
	}
	const update = `UPDATE septet_spans SET answer = $4, packed = $5 WHERE repository = $1 AND trace = $2 AND id = $3`
	return w.db.Repeat(w.ctx, w.tx, update, updates)
}

// observeStored counts a conversation from what is shown of it. That has no tokens, and a failed call is known only by its finding.
func observeStored(summary rules.Summary, whole Page) *trend.Observation {
	if summary.Unread != "" || len(whole.Lines) == 0 {
		return nil
	}
	judged := &rules.Result{Summary: summary, Findings: whole.Findings, Chances: rules.ChancesShown(&summary, whole.Findings)}
	return new(trend.Observe(&message.Conversation{}, judged, nil))
}
