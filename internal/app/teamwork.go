package app

import (
	"context"
	"database/sql"
	"log/slog"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/project/git"
	"github.com/septet/septet/internal/team/job"
	"github.com/septet/septet/internal/team/roster"
)

// HasTokens reports whether the database is a team's.
func (o *Office) HasTokens(ctx context.Context) (bool, error) {
	return roster.HasTokens(ctx, o.Ledger.Database())
}

// OpenToTeam makes it a team's: many repositories, people who prove who they are,
// and work in the background. From then on it reads nothing from the folder that it runs in.
func (o *Office) OpenToTeam(ctx context.Context, reader Reader, log *slog.Logger) (err error) {
	o.reader = reader
	if c, err := reader.open(); err != nil {
		return err
	} else if c != nil {
		if err := c.model.Ready(); err != nil {
			return err
		}
	}
	if o.Roster, err = roster.Open(ctx, o.Ledger.Database()); err != nil {
		return err
	}
	o.Jobs = job.New(o.Ledger.Database(), log)
	o.inbox = inbox{server: o, filings: semaphore.NewWeighted(filingsAtOnce)}
	job.Handle(o.Jobs, job.Rules{AtOnce: 32, Timeout: time.Minute, Attempts: 25}, o.inbox.scan)
	job.Handle(o.Jobs, job.Rules{AtOnce: 1, Timeout: 30 * time.Minute, Attempts: 3, Every: time.Hour}, o.inbox.expire)
	job.Handle(o.Jobs, job.Rules{AtOnce: 2, Timeout: reader.Budget.Time + time.Minute, Attempts: 10}, o.readSubmission)
	job.Handle(o.Jobs, job.Rules{AtOnce: 4, Attempts: 15}, webhooks{o}.deliver)
	o.Ledger.Watch(o.afterAppend)
	return o.Jobs.Open(ctx)
}

// IsTeam reports whether it has been opened to a team.
func (o *Office) IsTeam() bool { return o.Roster != nil }

// afterAppend adds the job that an entry calls for, in its transaction. A review that waits for the model is no verdict yet.
func (o *Office) afterAppend(ctx context.Context, tx *sql.Tx, entry ledger.Appended) error {
	if AwaitsReader(entry.Event) {
		return o.Jobs.Add(ctx, tx, readingJob{entry.Repository, entry.Event.Proposal})
	}
	return webhooks{o}.announceEntry(ctx, tx, entry)
}

// Reach lists the repositories in which a caller has any role.
func (o *Office) Reach(ctx context.Context, c *roster.Caller) ([]string, error) {
	if c.Roles[roster.Everywhere] == nil {
		return slices.Sorted(maps.Keys(c.Roles)), nil
	}
	return o.RepositoryNames(ctx)
}

// RepositoryNames lists all that the server holds.
func (o *Office) RepositoryNames(ctx context.Context) ([]string, error) {
	all, err := o.Roster.Repositories(ctx)
	names := []string{}
	for _, repository := range all {
		names = append(names, repository.Name)
	}
	return names, err
}

// RepositoryAt returns the name that stands for a clone's origin, or "". An admin may have written it as git does.
func RepositoryAt(origin string, names []string) string {
	if slices.Contains(names, origin) {
		return origin
	}
	for _, name := range names {
		if origin != "" && (git.NameAt(name) == origin || git.NameAt("https://"+name) == origin) {
			return name
		}
	}
	return ""
}

// readingJob has the server's model read a proposal.
type readingJob struct{ Repository, Digest string }

func (readingJob) Kind() string { return "reading" }

func (o *Office) readSubmission(ctx context.Context, j readingJob) error {
	v, err := o.visitOf(ctx, j.Repository)
	if err != nil {
		return err
	}
	return v.receiver().ReadAwaited(ctx, j.Digest)
}
