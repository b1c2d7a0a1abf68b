package app

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project/git"
	"github.com/septet/septet/internal/team/job"
	"github.com/septet/septet/internal/team/roster"
)

// HasTokens reports whether the database is a team's.
func (o *Office) HasTokens(ctx context.Context) (bool, error) {
	return roster.HasTokens(ctx, o.ledger.Database())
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
	if o.Roster, err = roster.Open(ctx, o.ledger.Database()); err != nil {
		return err
	}
	o.jobs, o.filings = job.New(o.ledger.Database(), log), semaphore.NewWeighted(filingsAtOnce)
	job.Handle(o.jobs, job.Rules{AtOnce: 32, Timeout: time.Minute, Attempts: 25}, o.scanInbox)
	job.Handle(o.jobs, job.Rules{AtOnce: 1, Timeout: 30 * time.Minute, Attempts: 3, Every: time.Hour}, o.expire)
	job.Handle(o.jobs, job.Rules{AtOnce: 2, Timeout: reader.Budget.Time + time.Minute, Attempts: 10}, o.readSubmission)
	job.Handle(o.jobs, job.Rules{AtOnce: 4, Attempts: 15}, o.deliver)
	o.ledger.Watch(o.afterAppend)
	return o.jobs.Open(ctx)
}

// IsTeam reports whether it has been opened to a team.
func (o *Office) IsTeam() bool { return o.Roster != nil }

// Work does a team's background jobs until it is cancelled.
func (o *Office) Work(ctx context.Context) error { return o.jobs.Run(ctx) }

// Backlogs counts the jobs that are not done.
func (o *Office) Backlogs(ctx context.Context) ([]job.Backlog, error) { return o.jobs.Backlogs(ctx) }

// afterAppend adds the job that an entry calls for, in its transaction. A review that waits for the model is no verdict yet.
func (o *Office) afterAppend(ctx context.Context, tx *sql.Tx, entry ledger.Appended) error {
	if entry.Event.Action == gate.Review && entry.Event.Texts[submissionText] != "" {
		return o.jobs.Add(ctx, tx, readingJob{entry.Repository, entry.Event.Proposal})
	}
	return o.announceEntry(ctx, tx, entry)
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

// VisitAs lets a caller into one repository, if they have a role there. Whether
// a repository exists is not told to someone who has none.
func (o *Office) VisitAs(ctx context.Context, c *roster.Caller, name string, role roster.Role) (*Visit, error) {
	if !c.Roles.Allow(name, role) {
		return nil, &problem.Error{Code: problem.Forbidden, Cause: fmt.Sprintf("that takes the role %s in %q", role, text.Clip(name, 80)), Hint: "an admin gives roles, with septet team person or septet team token"}
	}
	v, err := o.visitOf(ctx, name)
	if err != nil {
		return nil, err
	}
	v.Person, v.caller = c.Email, c
	return v, nil
}

// visitOf is the server's own visit to a repository.
func (o *Office) visitOf(ctx context.Context, name string) (*Visit, error) {
	repository, err := o.Roster.Repository(ctx, nil, name)
	if repository == nil {
		return nil, cmp.Or(err, error(&problem.Error{Code: problem.NotFound, Cause: fmt.Sprintf("the server holds no repository %q", text.Clip(name, 80)), Hint: "an admin adds one with septet team repository NAME"}))
	}
	return &Visit{Name: name, office: o, ledger: o.ledger.Of(name), archive: o.archive.Of(name), settings: repository, caller: &roster.Caller{}}, nil
}

// May reports whether the visitor has a role here. On their own machine a person has all.
func (v *Visit) May(role roster.Role) bool {
	return v.caller == nil || v.caller.Roles.Allow(v.Name, role)
}
