package team

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/team/webhook"
)

// announcement is the job that tells a repository's webhook of something. Its id is the same on every attempt.
type announcement struct{ Repository, ID, Body string }

func (announcement) Kind() string { return "webhook" }

// webhooks tells each repository's webhook what happens there.
type webhooks struct{ *Server }

// announce adds that job for each event of one kind, in the transaction of their cause, if the
// repository has a webhook. An event holds ids, and never the text of a change or a message.
func (w webhooks) announce(ctx context.Context, tx *sql.Tx, repository, kind string, events ...any) error {
	if len(events) == 0 {
		return nil
	}
	settings, err := w.Roster.Repository(ctx, tx, repository)
	if settings == nil || settings.Webhook == "" {
		return err
	}
	for _, event := range events {
		body, err := json.Marshal(map[string]any{
			"type": kind, "timestamp": w.Now().UTC().Truncate(time.Millisecond), "repository": repository, "data": event,
		})
		if err != nil {
			return err
		}
		if err := w.Jobs.Add(ctx, tx, announcement{repository, "msg_" + rand.Text(), string(body)}); err != nil {
			return err
		}
	}
	return nil
}

// deliver goes by the settings as they now are, so that what waits is delivered once a wrong address is corrected.
func (w webhooks) deliver(ctx context.Context, a announcement) error {
	settings, err := w.Roster.Repository(ctx, nil, a.Repository)
	if settings == nil || settings.Webhook == "" {
		return err
	}
	return webhook.Send(ctx, settings.Webhook, settings.WebhookSecret, a.ID, []byte(a.Body), w.Now())
}

// entryEvent is what a webhook is told of an entry. Seq puts events in order, which their delivery does not.
type entryEvent struct {
	Seq      int64        `json:"seq"`
	Proposal string       `json:"proposal"`
	Action   gate.Action  `json:"action"`
	State    gate.State   `json:"state"`
	Verdict  gate.Verdict `json:"verdict"`
	Actor    string       `json:"actor,omitempty"`
	Stage    string       `json:"stage,omitempty"`
	Item     *gate.Item   `json:"item,omitempty"`
}

func (w webhooks) announceEntry(ctx context.Context, tx *sql.Tx, entry ledger.Appended) error {
	e, kind := entry.Event, "proposal.decided"
	switch e.Action {
	case gate.Review:
		kind = "proposal.reviewed"
	case gate.Security:
		kind = "proposal.security_event"
	}
	told := entryEvent{
		Seq: entry.Seq, Proposal: e.Proposal, Action: e.Action, State: entry.Proposal.State(), Verdict: entry.Proposal.Verdict(),
		Actor: e.Actor, Stage: e.Stage, Item: e.Item,
	}
	return w.announce(ctx, tx, entry.Repository, kind, told)
}
