package app

import (
	"context"
	"errors"
	"path/filepath"

	"golang.org/x/sync/semaphore"

	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/git"
	"github.com/septet/septet/internal/team/archive"
	"github.com/septet/septet/internal/team/job"
	"github.com/septet/septet/internal/team/roster"
)

// Office is what a server keeps open: the ledger and the conversations of the project that it is run in.
type Office struct {
	// Name is the project's.
	Name string
	// IsDemo means that all it holds is made up.
	IsDemo bool

	// Roster is nil unless it is a team's.
	Roster *roster.Roster

	jobs    *job.Queue
	filings *semaphore.Weighted
	reader  Reader
	root    string
	inGit   bool
	ledger  *ledger.Ledger
	archive *archive.Archive
	logs    logMirror
	effects effectCache
}

// OpenOffice creates the database if need be.
func OpenOffice(ctx context.Context, db string) (*Office, error) {
	o := &Office{root: project.Absolute(".")}
	repo, err := git.Open(ctx, ".")
	if err == nil {
		o.root, o.inGit = repo.Root, true
		defer repo.Close()
	} else if !errors.Is(err, git.ErrNoRepository) {
		return nil, err
	}
	o.Name = filepath.Base(o.root)
	if o.ledger, err = openLedger(ctx, db, repo, o.root, true); err != nil {
		return nil, err
	}
	if err := o.ledger.Database().NoRoom; err != nil { // it would stay read-only after room was made
		_ = o.Close() // it only read
		return nil, err
	}
	// Each SQLite connection has a cache of its own, and each of PostgreSQL's a process.
	const connections = 12
	o.ledger.Database().SetMaxOpenConns(connections)
	o.ledger.Database().SetMaxIdleConns(connections)
	if o.archive, err = archive.Open(ctx, o.ledger.Database(), o.ledger.Repository()); err != nil {
		_ = o.Close() // the first failure is the one to report
		return nil, err
	}
	return o, nil
}

// Close ends its connections.
func (o *Office) Close() error { return o.ledger.Close() }

// Visit is one person at one repository.
type Visit struct {
	// Person is their e-mail address, or "". Name is the repository's.
	Person, Name string

	office  *Office
	ledger  *ledger.Ledger
	archive *archive.Archive
	// Both are nil on a person's own machine.
	caller   *roster.Caller
	settings *roster.Repository
}

// Visit is at the project that the server is run in, by whoever git now says runs it.
func (o *Office) Visit(ctx context.Context) *Visit {
	return &Visit{Person: git.Identity(ctx, nil), Name: o.Name, office: o, ledger: o.ledger, archive: o.archive}
}

// atDesk opens git afresh, since who may decide is read from the default branch as it is now.
func (v *Visit) atDesk(ctx context.Context, work func(*desk) error) (err error) {
	d := &desk{Ledger: v.ledger, root: v.office.root, person: v.Person}
	if v.caller != nil {
		d.member = &member{v.caller.Roles.Named(v.Name), v.caller.Aliases, v.settings}
	}
	if v.office.inGit {
		if d.repo, err = git.Open(ctx, d.root); err != nil {
			return err
		}
		defer d.repo.Close()
	}
	return work(d)
}
