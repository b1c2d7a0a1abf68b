package team

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/team/archive"
	"github.com/septet/septet/internal/team/roster"
)

// Erased counts what an erasure deleted.
type Erased struct {
	Conversations int `json:"conversations"`
	Traces        int `json:"traces"`
}

// EraseScope deletes all that has been received of a scope. It is named as it was sent, and not as it is shown, masked.
func (session *Session) EraseScope(ctx context.Context, scope string) (*Erased, error) {
	if scope == "" {
		return nil, problem.New("say whose conversations are to be erased", "give the scope, such as a customer's id")
	}
	inbox := session.server.inbox
	latest := session.server.Now().Add(time.Second).UnixNano() // another copy's clock may be ahead
	if err := inbox.scan(ctx, scanJob{session.Name, latest}); err != nil {
		return nil, err
	}
	erased, err := inbox.forget(ctx, session.Name, func(w *archive.Writer) (archive.Deleted, error) {
		return w.Erase(archive.OwnerOf(scope))
	})
	if err != nil {
		return nil, err
	}
	// A scan that shares this database may have had a model read them.
	if err := session.ledger.EraseAnswers(ctx, ledger.ScopeOwner(scope), ledger.ScopeOwner(secret.MaskPrivate(scope))); err != nil {
		return nil, err
	}
	return erased, session.server.archive.Scrub(ctx)
}

// forget repeats a step, each in a short transaction, until it finds nothing.
func (in inbox) forget(ctx context.Context, repository string, step func(*archive.Writer) (archive.Deleted, error)) (*Erased, error) {
	for total := (&Erased{}); ; {
		var gone archive.Deleted
		err := in.transact(ctx, repository, func(f *transaction) (err error) {
			if gone, err = step(f.Writer); err != nil {
				return err
			}
			return f.join(gone.Threads)
		})
		if err != nil || gone.Conversations+gone.Traces == 0 {
			return total, err
		}
		total.Conversations += gone.Conversations
		total.Traces += gone.Traces
	}
}

// retentionJob deletes what is past each repository's retention period.
type retentionJob struct{}

func (retentionJob) Kind() string { return "retention" }

// idleTraces is how long a trace with no messages is kept, in case they come late. An application sends all its traces.
const idleTraces = 24 * time.Hour

func (in inbox) expire(ctx context.Context, _ retentionJob) error {
	repositories, err := in.server.Roster.Repositories(ctx)
	if err != nil {
		return err
	}
	for _, r := range repositories {
		err = errors.Join(err, in.expireIn(ctx, r, in.server.Now()))
	}
	// Also when nothing went just now: an earlier run may have been cut short, and what arrives too old passes through the inbox.
	if slices.ContainsFunc(repositories, func(r roster.Repository) bool { return r.RetentionDays > 0 }) {
		err = errors.Join(err, in.server.archive.Scrub(ctx))
	}
	return err
}

func (in inbox) expireIn(ctx context.Context, r roster.Repository, now time.Time) error {
	_, err := in.forget(ctx, r.Name, func(w *archive.Writer) (archive.Deleted, error) { return w.DropIdle(now.Add(-idleTraces)) })
	if err != nil || r.RetentionDays == 0 {
		return err
	}
	_, err = in.forget(ctx, r.Name, func(w *archive.Writer) (archive.Deleted, error) { return w.Expire(r.OldestKept(now)) })
	return err
}
