package project

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/project/database"
)

// ownChain is the only chain in a repository's own file, so that moving the repository loses nothing.
const ownChain = "local"

// ChosenDB returns the file or URL that the user chose for the ledger, or "".
func (p *Project) ChosenDB() string { return cmp.Or(p.DB, p.Getenv("SEPTET_DB")) }

// LocateLedger returns the database that holds the ledger, and the project's chain in it. It is never where a commit could put it.
func (c Checkout) LocateLedger() (location, chain string, err error) {
	location, chain = c.ChosenDB(), c.Getenv("SEPTET_REPOSITORY")
	if c.Repo != nil {
		own := filepath.Join(c.Repo.Dir, "septet", "ledger.db")
		if location == "" || !database.IsServer(location) && Absolute(location) == Absolute(own) {
			return own, ownChain, nil
		}
		if chain == "" {
			chain = c.Repo.Name()
		}
	}
	if location != "" {
		return location, cmp.Or(chain, ownChain), nil
	}
	if c.Home+c.Getenv("XDG_STATE_HOME") == "" {
		return "", "", problem.InFile(c.Root, "there is no git directory and no home to keep a ledger in", "name a file with --db")
	}
	return filepath.Join(c.StateDir(), "ledger.db"), cmp.Or(chain, c.Dir), nil
}

// OpenLedger opens the ledger. Without create, it returns nil if the ledger's file does not exist.
func (c Checkout) OpenLedger(ctx context.Context, create bool) (*ledger.Ledger, error) {
	location, chain, err := c.LocateLedger()
	if err != nil || !create && !strings.Contains(location, "://") && !Exists(location) {
		return nil, err
	}
	return ledger.Open(ctx, location, chain)
}
