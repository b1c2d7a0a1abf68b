package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/team/roster"
)

// Visit is one person at one repository.
type Visit struct {
	// Person is their e-mail address, or "". Name is the repository's.
	Person, Name  string
	Conversations StoredConversations

	office *Office
	ledger *ledger.Ledger
	// Both are nil on a person's own machine.
	caller   *roster.Caller
	settings *roster.Repository
}

// Visit starts a session at the project that the server is run in, for whoever git now says runs it.
func (o *Office) Visit(ctx context.Context) *Visit {
	person := project.Checkout{Project: o.Project}.User(ctx)
	stored := StoredConversations{proj: o.Project, archive: o.archive, person: person}
	return &Visit{Person: person, Name: o.Name, Conversations: stored, office: o, ledger: o.Ledger}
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
	v.caller = c
	v.Person, v.Conversations.person = c.Email, c.Email
	return v, nil
}

// visitOf is the server's own visit to a repository.
func (o *Office) visitOf(ctx context.Context, name string) (*Visit, error) {
	repository, err := o.Roster.Repository(ctx, nil, name)
	if repository == nil {
		return nil, cmp.Or(err, error(&problem.Error{Code: problem.NotFound, Cause: fmt.Sprintf("the server holds no repository %q", text.Clip(name, 80)), Hint: "an admin adds one with septet team repository NAME"}))
	}
	return &Visit{
		Name: name, office: o, ledger: o.Ledger.Of(name), settings: repository, caller: &roster.Caller{},
		Conversations: StoredConversations{proj: o.Project, archive: o.archive.Of(name)},
	}, nil
}

// May reports whether the visitor has a role here. On their own machine a person has all.
func (v *Visit) May(role roster.Role) bool {
	return v.caller == nil || v.caller.Roles.Allow(v.Name, role)
}

// WithProposals runs work on the repository's proposals. On a person's own
// machine it opens git afresh, since who may decide is read from the default branch as it is now.
func (v *Visit) WithProposals(ctx context.Context, work func(*Proposals) error) (err error) {
	d := &Proposals{Ledger: v.ledger, Checkout: project.Checkout{Project: v.office.Project}, Person: v.Person}
	if v.caller != nil {
		d.Member = &Member{
			Roles: v.caller.Roles.Named(v.Name), Aliases: v.caller.Aliases, Settings: v.settings, MayApprove: v.May(roster.Approver),
		}
		return work(d)
	}
	if d.Checkout, err = v.office.Open(ctx); err != nil {
		return err
	}
	defer d.Checkout.Close()
	return work(d)
}

// Submit judges a change by the server's own reviewers and settings, and records that.
func (v *Visit) Submit(ctx context.Context, s *Submission) (*Review, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	if err := v.credit(ctx, s); err != nil {
		return nil, err
	}
	return v.receiver().Receive(ctx, s)
}

func (v *Visit) receiver() Receiver {
	return Receiver{Ledger: v.ledger, Reader: v.office.reader, Require: v.settings.Require, Now: v.office.Now}
}

// credit counts among the authors whoever submits it, and whoever commits under another address.
func (v *Visit) credit(ctx context.Context, s *Submission) error {
	for i, author := range s.Authors {
		s.Authors[i] = strings.ToLower(strings.Join(strings.Fields(author), "_"))
	}
	if v.Person != "" {
		s.Authors = append(s.Authors, v.Person)
	}
	people, err := v.office.Roster.People(ctx)
	for _, person := range people {
		if slices.ContainsFunc(person.Aliases, func(alias string) bool { return slices.Contains(s.Authors, alias) }) {
			s.Authors = append(s.Authors, person.Email)
		}
	}
	s.Authors = slices.Compact(slices.Sorted(slices.Values(s.Authors)))
	return err
}
