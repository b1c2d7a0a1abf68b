package approval

import (
	"context"

	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/team/roster"
)

// Proposals is a project's ledger, open for one person.
type Proposals struct {
	*ledger.Ledger
	project.Checkout
	// Person is the address of whoever is acting, or "".
	Person string
	// Member, on a team's server, takes the place of what git and the default branch say.
	Member *Member
}

// Member is what a team's server knows of a person in one repository.
type Member struct {
	Roles, Aliases []string
	Settings       *roster.Repository
	MayApprove     bool
}

// mayApprove reports whether the person has the role for deciding. On their own machine they do.
func (ps *Proposals) mayApprove() bool { return ps.Member == nil || ps.Member.MayApprove }

// WithLedger runs a command that needs the ledger, and no change.
func WithLedger[T any](ctx context.Context, proj *project.Project, work func(*Proposals) (T, error)) (T, error) {
	return withProposals(ctx, proj, true, work)
}

// readLedger is WithLedger for a command that records nothing, and so creates no file.
func readLedger[T any](ctx context.Context, proj *project.Project, work func(*Proposals) (T, error)) (T, error) {
	return withProposals(ctx, proj, false, work)
}

func withProposals[T any](ctx context.Context, proj *project.Project, create bool, work func(*Proposals) (T, error)) (none T, err error) {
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
	return work(&Proposals{Ledger: l, Checkout: here, Person: here.User(ctx)})
}
