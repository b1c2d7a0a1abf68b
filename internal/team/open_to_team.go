package team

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
	"github.com/septet/septet/internal/reader"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/team/job"
	"github.com/septet/septet/internal/team/roster"
)

// HasTokens reports whether the database is a team's.
func (server *Server) HasTokens(ctx context.Context) (bool, error) {
	return roster.HasTokens(ctx, server.db)
}

// OpenToTeam makes the server a team's: many repositories, people who prove who they are,
// and work in the background. From then on it reads nothing from the folder that it runs in.
func (server *Server) OpenToTeam(ctx context.Context, reader reader.Options, log *slog.Logger) (err error) {
	server.reader = reader
	if reading, err := reader.Open(); err != nil {
		return err
	} else if reading != nil {
		if err := reading.Ready(); err != nil {
			return err
		}
	}
	if server.Roster, err = roster.Open(ctx, server.db); err != nil {
		return err
	}
	server.Jobs = job.New(server.db, log)
	server.inbox = inbox{server: server, transactions: semaphore.NewWeighted(transactionsAtOnce)}
	job.Handle(server.Jobs, job.Rules{AtOnce: 32, Timeout: time.Minute, Attempts: 25}, server.inbox.scan)
	job.Handle(server.Jobs, job.Rules{AtOnce: 1, Timeout: 30 * time.Minute, Attempts: 3, Every: time.Hour}, server.inbox.expire)
	job.Handle(server.Jobs, job.Rules{AtOnce: 2, Timeout: reader.Budget.Time + time.Minute, Attempts: 10}, server.readSubmission)
	job.Handle(server.Jobs, job.Rules{AtOnce: 4, Attempts: 15}, webhooks{server}.deliver)
	server.Ledger.Watch(server.afterAppend)
	return server.Jobs.Open(ctx)
}

// IsTeam reports whether the server has been opened to a team.
func (server *Server) IsTeam() bool { return server.Roster != nil }

// afterAppend adds the job that an entry calls for, in its transaction. A review that waits for the model is no verdict yet.
func (server *Server) afterAppend(ctx context.Context, tx *sql.Tx, entry ledger.Appended) error {
	if review.AwaitsReader(entry.Event) {
		return server.Jobs.Add(ctx, tx, readingJob{entry.Repository, entry.Event.Proposal})
	}
	return webhooks{server}.announceEntry(ctx, tx, entry)
}

// RepositoriesOf lists the repositories in which a caller has any role.
func (server *Server) RepositoriesOf(ctx context.Context, c *roster.Caller) ([]string, error) {
	if c.Roles[roster.Everywhere] == nil {
		return slices.Sorted(maps.Keys(c.Roles)), nil
	}
	return server.RepositoryNames(ctx)
}

// RepositoryNames lists all that the server holds.
func (server *Server) RepositoryNames(ctx context.Context) ([]string, error) {
	all, err := server.Roster.Repositories(ctx)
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

func (server *Server) readSubmission(ctx context.Context, j readingJob) error {
	session, err := server.sessionOf(ctx, j.Repository)
	if err != nil {
		return err
	}
	return session.receiver().ReadAwaited(ctx, j.Digest)
}
