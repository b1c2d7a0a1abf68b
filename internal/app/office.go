package app

import (
	"context"
	"path/filepath"

	"golang.org/x/sync/semaphore"

	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/team/archive"
	"github.com/septet/septet/internal/team/job"
	"github.com/septet/septet/internal/team/roster"
)

// Office is what a server keeps open: the ledger and the conversations of the project that it is run in.
type Office struct {
	*project.Project
	// Name is the project's.
	Name string

	// Roster is nil unless it is a team's.
	Roster *roster.Roster

	jobs    *job.Queue
	filings *semaphore.Weighted
	reader  Reader
	ledger  *ledger.Ledger
	archive *archive.Archive
	logs    logMirror
	effects effectCache
}

// OpenOffice creates the database if need be.
func OpenOffice(ctx context.Context, proj *project.Project) (*Office, error) {
	here, err := proj.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer here.Close()
	o := &Office{Project: proj, Name: filepath.Base(here.Root)}
	if o.ledger, err = here.OpenLedger(ctx, true); err != nil {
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
	return &Visit{Person: project.Checkout{Project: o.Project}.User(ctx), Name: o.Name, office: o, ledger: o.ledger, archive: o.archive}
}

// atDesk opens git afresh, since who may decide is read from the default branch as it is now.
func (v *Visit) atDesk(ctx context.Context, work func(*desk) error) (err error) {
	d := &desk{Ledger: v.ledger, Checkout: project.Checkout{Project: v.office.Project}, person: v.Person}
	if v.caller != nil {
		d.member = &member{v.caller.Roles.Named(v.Name), v.caller.Aliases, v.settings}
	} else {
		if d.Checkout, err = d.Open(ctx); err != nil {
			return err
		}
		defer d.Checkout.Close()
	}
	return work(d)
}
