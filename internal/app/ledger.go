package app

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/team/roster"
)

// desk is the ledger of the project that a command is run in.
type desk struct {
	*ledger.Ledger
	project.Checkout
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

// withDesk runs a command that needs the ledger, and no change.
func withDesk[T any](ctx context.Context, proj *project.Project, work func(*desk) (T, error)) (T, error) {
	return atDesk(ctx, proj, true, work)
}

// reading is withDesk for a command that records nothing, and so creates no file.
func reading[T any](ctx context.Context, proj *project.Project, work func(*desk) (T, error)) (T, error) {
	return atDesk(ctx, proj, false, work)
}

func atDesk[T any](ctx context.Context, proj *project.Project, create bool, work func(*desk) (T, error)) (none T, err error) {
	here, err := proj.Open(ctx)
	if err != nil {
		return none, err
	}
	defer here.Close()
	l, err := here.OpenLedger(ctx, create)
	if l == nil && err == nil {
		location, _, _ := here.LocateLedger() // it was located just now
		l, err = ledger.Empty(ctx, location)
	}
	if err != nil {
		return none, err
	}
	defer l.Close()
	return work(&desk{Ledger: l, Checkout: here, person: here.User(ctx)})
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
func ListProposals(ctx context.Context, proj *project.Project, filter ledger.Filter) (*Queue, error) {
	return reading(ctx, proj, func(d *desk) (*Queue, error) { return d.queue(ctx, filter) })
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
func VerifyLedger(ctx context.Context, proj *project.Project, anchor string) (ledger.Verification, error) {
	return reading(ctx, proj, func(d *desk) (ledger.Verification, error) { return verify(ctx, d.Ledger, anchor) })
}

func verify(ctx context.Context, l *ledger.Ledger, anchor string) (ledger.Verification, error) {
	if anchor = strings.ToLower(strings.TrimSpace(anchor)); anchor != "" && (len(anchor) < 16 || !proposalID().MatchString(anchor)) {
		return ledger.Verification{}, &text.Error{Cause: fmt.Sprintf("%q is not a head hash", anchor), Hint: "give at least 16 characters of one that septet ledger verify printed"}
	}
	return l.Verify(ctx, anchor)
}

// ExportLedger gives write each line of the chain.
func ExportLedger(ctx context.Context, proj *project.Project, write func(line any) error) error {
	_, err := reading(ctx, proj, func(d *desk) (any, error) { return nil, d.Export(ctx, write) })
	return err
}

// ImportLedger adds what an export has and the chain lacks, and returns how many entries that was.
func ImportLedger(ctx context.Context, proj *project.Project, name string, export io.Reader) (int, error) {
	return withDesk(ctx, proj, func(d *desk) (int, error) { return d.Import(ctx, name, export) })
}
