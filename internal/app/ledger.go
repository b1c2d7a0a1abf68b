package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/database"
	"github.com/septet/septet/internal/project/git"
	"github.com/septet/septet/internal/team/roster"
)

// ownChain is the only chain in a repository's own file, so that moving the repository loses nothing.
const ownChain = "local"

// locate finds the ledger of a repository, or of a folder outside git. It is never where a commit could put it.
func locate(db string, repo *git.Repo, root string) (location, chain string, err error) {
	location, chain = cmp.Or(db, os.Getenv("SEPTET_DB")), os.Getenv("SEPTET_REPOSITORY")
	switch {
	case repo != nil && (location == "" || !database.IsServer(location) && project.Absolute(location) == project.Absolute(ownFile(repo))):
		location, chain = ownFile(repo), ownChain
	case chain != "":
	case repo != nil:
		chain = repo.Name()
	case location != "":
		chain = ownChain
	default:
		chain = project.Absolute(".")
	}
	if location == "" {
		home, err := os.UserHomeDir()
		if err != nil && os.Getenv("XDG_STATE_HOME") == "" {
			return "", "", &text.Error{File: root, Cause: "there is no git directory and no home to keep a ledger in", Hint: "name a file with --db"}
		}
		location = filepath.Join(cmp.Or(os.Getenv("XDG_STATE_HOME"), filepath.Join(home, ".local", "state")), "septet", "ledger.db")
	}
	return location, chain, nil
}

func isMissing(location string) bool {
	return !strings.Contains(location, "://") && !project.Exists(location)
}

// openLedger gives nil for a file that is not there, unless it is to create it.
func openLedger(ctx context.Context, db string, repo *git.Repo, root string, create bool) (*ledger.Ledger, error) {
	location, chain, err := locate(db, repo, root)
	if err != nil || !create && isMissing(location) {
		return nil, err
	}
	return ledger.Open(ctx, location, chain)
}

func ownFile(repo *git.Repo) string { return filepath.Join(repo.Dir, "septet", "ledger.db") }

// desk is the ledger of the project that a command is run in.
type desk struct {
	*ledger.Ledger
	repo *git.Repo // nil outside git
	root string
	// person is the address of whoever is acting, or "".
	person string
	// notes say how a change was taken, where that may surprise.
	notes []string
	// seen, if set, is how far the proposal had got when the person saw it.
	seen *Sighting
	// member, on a team's server, takes the place of what git and the default branch say.
	member *member
}

type member struct {
	roles, aliases []string
	settings       *roster.Repository
}

// files are the project's on disk. A team's server has none.
func (d *desk) files() snapshot.Tree {
	if d.root == "" {
		return snapshot.Memory(nil)
	}
	return snapshot.OpenFolder(d.root)
}

// withDesk runs a command that needs the ledger, and no change.
func withDesk[T any](ctx context.Context, db string, work func(*desk) (T, error)) (T, error) {
	return atDesk(ctx, db, true, work)
}

// reading is withDesk for a command that records nothing, and so creates no file.
func reading[T any](ctx context.Context, db string, work func(*desk) (T, error)) (T, error) {
	return atDesk(ctx, db, false, work)
}

func atDesk[T any](ctx context.Context, db string, create bool, work func(*desk) (T, error)) (none T, err error) {
	d := &desk{root: project.Absolute(".")}
	if d.repo, err = git.Open(ctx, "."); err == nil {
		d.root = d.repo.Root
		defer d.repo.Close()
	} else if !errors.Is(err, git.ErrNoRepository) {
		return none, err
	}
	d.person = git.Identity(ctx, d.repo)
	location, chain, err := locate(db, d.repo, d.root)
	switch {
	case err != nil:
	case !create && isMissing(location):
		d.Ledger, err = ledger.Empty(ctx, location)
	default:
		d.Ledger, err = ledger.Open(ctx, location, chain)
	}
	if err != nil {
		return none, err
	}
	defer d.Close()
	return work(d)
}

// Queue is the proposals of a ledger.
type Queue struct {
	Proposals []ledger.Summary `json:"proposals"`
	// More means that the limit left some out.
	More bool `json:"more"`
	// Before is given by a server, and asks it for the next page.
	Before int64 `json:"before,omitempty"`
}

// ListProposals returns the overdue post-hoc reviews, and then the latest proposals.
func ListProposals(ctx context.Context, db string, filter ledger.Filter) (*Queue, error) {
	return reading(ctx, db, func(d *desk) (*Queue, error) { return d.queue(ctx, filter) })
}

func (d *desk) queue(ctx context.Context, filter ledger.Filter) (*Queue, error) {
	for _, state := range filter.States {
		if !slices.Contains(gate.States, state) {
			return nil, &text.Error{Cause: fmt.Sprintf("no proposal is ever %q", state), Hint: "use one of " + strings.Trim(fmt.Sprint(gate.States), "[]")}
		}
	}
	limit := filter.Limit
	if limit > 0 {
		filter.Limit++
	}
	list, err := d.List(ctx, filter)
	if err != nil {
		return nil, err
	}
	q := &Queue{Proposals: list, More: limit > 0 && len(list) > limit && list[len(list)-1].Overdue.IsZero()}
	if q.More {
		q.Proposals = list[:len(list)-1]
	}
	return q, d.withObstacles(ctx, q.Proposals)
}

// VerifyLedger checks the chain, and that it holds the anchor if there is one.
func VerifyLedger(ctx context.Context, db, anchor string) (ledger.Verification, error) {
	return reading(ctx, db, func(d *desk) (ledger.Verification, error) { return verify(ctx, d.Ledger, anchor) })
}

func verify(ctx context.Context, l *ledger.Ledger, anchor string) (ledger.Verification, error) {
	if anchor = strings.ToLower(strings.TrimSpace(anchor)); anchor != "" && (len(anchor) < 16 || !proposalID().MatchString(anchor)) {
		return ledger.Verification{}, &text.Error{Cause: fmt.Sprintf("%q is not a head hash", anchor), Hint: "give at least 16 characters of one that septet ledger verify printed"}
	}
	return l.Verify(ctx, anchor)
}

// ExportLedger gives write each line of the chain.
func ExportLedger(ctx context.Context, db string, write func(line any) error) error {
	_, err := reading(ctx, db, func(d *desk) (any, error) { return nil, d.Export(ctx, write) })
	return err
}

// ImportLedger adds what an export has and the chain lacks, and returns how many entries that was.
func ImportLedger(ctx context.Context, db, name string, export io.Reader) (int, error) {
	return withDesk(ctx, db, func(d *desk) (int, error) { return d.Import(ctx, name, export) })
}
