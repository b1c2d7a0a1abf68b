package app

import (
	"context"
	"path/filepath"

	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/team/archive"
	"github.com/septet/septet/internal/team/job"
	"github.com/septet/septet/internal/team/roster"
)

// Office is what septet serve keeps open: one person's project, or after OpenToTeam a team's repositories.
type Office struct {
	*project.Project
	// Name is the project's.
	Name   string
	Ledger *ledger.Ledger
	// Mirror follows one person's logs.
	Mirror *Mirror
	// Roster and Jobs are nil unless it is a team's.
	Roster *roster.Roster
	Jobs   *job.Queue

	archive *archive.Archive
	inbox   inbox
	reader  Reader
}

// OpenOffice creates the database if need be.
func OpenOffice(ctx context.Context, proj *project.Project) (*Office, error) {
	here, err := proj.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer here.Close()
	o := &Office{Project: proj, Name: filepath.Base(here.Root)}
	if o.Ledger, err = here.OpenLedger(ctx, true); err != nil {
		return nil, err
	}
	if err := o.Ledger.Database().NoRoom; err != nil { // it would stay read-only after room was made
		_ = o.Close() // it only read
		return nil, err
	}
	// Each SQLite connection has a cache of its own, and each of PostgreSQL's a process.
	const connections = 12
	o.Ledger.Database().SetMaxOpenConns(connections)
	o.Ledger.Database().SetMaxIdleConns(connections)
	if o.archive, err = archive.Open(ctx, o.Ledger.Database(), o.Ledger.Repository()); err != nil {
		_ = o.Close() // the first failure is the one to report
		return nil, err
	}
	o.Mirror = &Mirror{proj: proj, archive: o.archive, db: o.Ledger.Database()}
	return o, nil
}

// Close ends its connections.
func (o *Office) Close() error { return o.Ledger.Close() }
