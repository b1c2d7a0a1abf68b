package team

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/team/roster"
)

// Session is one person at one repository.
type Session struct {
	// Person is their e-mail address, or "". Name is the repository's.
	Person, Name  string
	Conversations StoredConversations

	server *Server
	ledger *ledger.Ledger
	// Both are nil on a person's own machine.
	caller   *roster.Caller
	settings *roster.Repository
}

// OwnSession starts a session at the project that the server is run in, for whoever git now says runs it.
func (server *Server) OwnSession(ctx context.Context) *Session {
	person := project.Checkout{Project: server.Project}.User(ctx)
	stored := StoredConversations{proj: server.Project, archive: server.archive, person: person}
	return &Session{Person: person, Name: server.Name, Conversations: stored, server: server, ledger: server.Ledger}
}

// SessionAs lets a caller into one repository, if they have a role there. Whether
// a repository exists is not told to someone who has none.
func (server *Server) SessionAs(ctx context.Context, c *roster.Caller, name string, role roster.Role) (*Session, error) {
	if !c.Roles.Allow(name, role) {
		return nil, &text.Error{
			Code:  problem.Forbidden,
			Cause: fmt.Sprintf("that takes the role %s in %q", role, text.Clip(name, 80)),
			Hint:  "an admin gives roles, with septet team person or septet team token",
		}
	}
	session, err := server.sessionOf(ctx, name)
	if err != nil {
		return nil, err
	}
	session.caller = c
	session.Person, session.Conversations.person = c.Email, c.Email
	return session, nil
}

// sessionOf returns the server's own session at a repository.
func (server *Server) sessionOf(ctx context.Context, name string) (*Session, error) {
	repository, err := server.Roster.Repository(ctx, nil, name)
	if repository == nil {
		return nil, cmp.Or(err, error(&text.Error{
			Code:  problem.NotFound,
			Cause: fmt.Sprintf("the server holds no repository %q", text.Clip(name, 80)),
			Hint:  "an admin adds one with septet team repository NAME",
		}))
	}
	return &Session{
		Name: name, server: server, ledger: server.Ledger.Of(name), settings: repository, caller: &roster.Caller{},
		Conversations: StoredConversations{proj: server.Project, archive: server.archive.Of(name)},
	}, nil
}

// May reports whether the person has a role here. On their own machine a person has all.
func (session *Session) May(role roster.Role) bool {
	return session.caller == nil || session.caller.Roles.Allow(session.Name, role)
}

// WithProposals runs work on the repository's proposals. On a person's own
// machine it opens git afresh, since who may decide is read from the default branch as it is now.
func (session *Session) WithProposals(ctx context.Context, work func(*approval.Proposals) error) (err error) {
	ps := &approval.Proposals{Ledger: session.ledger, Checkout: project.Checkout{Project: session.server.Project}, Person: session.Person}
	if session.caller != nil {
		ps.Member = &approval.Member{
			Roles: session.caller.Roles.Named(session.Name), Aliases: session.caller.Aliases, Settings: session.settings,
			MayApprove: session.May(roster.Approver),
		}
		return work(ps)
	}
	if ps.Checkout, err = session.server.Open(ctx); err != nil {
		return err
	}
	defer ps.Checkout.Close()
	return work(ps)
}

// Submit judges a change by the server's own reviewers and settings, and records that.
func (session *Session) Submit(ctx context.Context, s *review.Submission) (*review.Result, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	if err := session.credit(ctx, s); err != nil {
		return nil, err
	}
	return session.receiver().Receive(ctx, s)
}

func (session *Session) receiver() review.Receiver {
	return review.Receiver{
		Ledger: session.ledger, Reader: session.server.reader, Require: session.settings.Require, Now: session.server.Now,
	}
}

// credit counts among the authors whoever submits it, and whoever commits under another address.
func (session *Session) credit(ctx context.Context, s *review.Submission) error {
	for i, author := range s.Authors {
		s.Authors[i] = strings.ToLower(strings.Join(strings.Fields(author), "_"))
	}
	if session.Person != "" {
		s.Authors = append(s.Authors, session.Person)
	}
	people, err := session.server.Roster.People(ctx)
	for _, person := range people {
		if slices.ContainsFunc(person.Aliases, func(alias string) bool { return slices.Contains(s.Authors, alias) }) {
			s.Authors = append(s.Authors, person.Email)
		}
	}
	s.Authors = slices.Compact(slices.Sorted(slices.Values(s.Authors)))
	return err
}
