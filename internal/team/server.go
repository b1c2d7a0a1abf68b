package team

import (
	"context"
	"path/filepath"

	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/conversations/tracker"
	"github.com/septet/septet/internal/problems"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/database"
	"github.com/septet/septet/internal/reader"
	"github.com/septet/septet/internal/team/archive"
	"github.com/septet/septet/internal/team/job"
	"github.com/septet/septet/internal/team/roster"
)

// Server is what septet serve keeps open: one person's project, or after OpenToTeam a team's repositories.
type Server struct {
	*project.Project
	// Name is the project's.
	Name   string
	Ledger *ledger.Ledger
	// Mirror follows one person's logs.
	Mirror *Mirror
	// Roster and Jobs are nil unless it is a team's.
	Roster *roster.Roster
	Jobs   *job.Queue

	db      *database.DB
	archive *archive.Archive
	tracker *tracker.Tracker
	plans   problems.PlanCache
	inbox   inbox
	reader  reader.Options
}

// Open returns the server for a project, and creates its database if need be.
func Open(ctx context.Context, proj *project.Project) (*Server, error) {
	here, err := proj.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer here.Close()
	server := &Server{Project: proj, Name: filepath.Base(here.Root)}
	if server.Ledger, err = here.OpenLedger(ctx, true); err != nil {
		return nil, err
	}
	server.db = server.Ledger.Database()
	if err := server.db.DiskFull; err != nil { // it would stay read-only after room was made
		_ = server.Close() // it only read
		return nil, err
	}
	// Each SQLite connection has a cache of its own, and each of PostgreSQL's a process.
	const connections = 12
	server.db.SetMaxOpenConns(connections)
	server.db.SetMaxIdleConns(connections)
	if server.archive, err = archive.Open(ctx, server.db, server.Ledger.Repository()); err != nil {
		_ = server.Close() // the first failure is the one to report
		return nil, err
	}
	if server.tracker, err = tracker.Open(ctx, server.Ledger); err != nil {
		_ = server.Close() // the first failure is the one to report
		return nil, err
	}
	server.Mirror = &Mirror{proj: proj, archive: server.archive, db: server.db}
	return server, nil
}

// Close ends the server's connections to its database.
func (server *Server) Close() error { return server.Ledger.Close() }
