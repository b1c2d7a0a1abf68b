package team

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"time"

	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/team/roster"
)

// Administration is what an admin does, at the database or through the server.
type Administration struct {
	*roster.Roster
	Now func() time.Time
}

// Administer runs an admin's work directly at the database, which is how the first admin is made.
func Administer[T any](ctx context.Context, proj *project.Project, work func(Administration) (T, error)) (T, error) {
	return approval.WithLedger(ctx, proj, func(ps *approval.Proposals) (none T, err error) {
		r, err := roster.Open(ctx, ps.Database())
		if err != nil {
			return none, err
		}
		return work(Administration{Roster: r, Now: proj.Now})
	})
}

// Overview is everything that an admin has set, without its secrets.
type Overview struct {
	Repositories []roster.Repository `json:"repositories"`
	People       []roster.Person     `json:"people"`
	Tokens       []roster.Token      `json:"tokens"`
}

// Overview returns the repositories, people and tokens.
func (a Administration) Overview(ctx context.Context) (*Overview, error) {
	repositories, repositoriesErr := a.Repositories(ctx)
	for i := range repositories {
		repositories[i].WebhookSecret = ""
	}
	people, peopleErr := a.People(ctx)
	tokens, err := a.Tokens(ctx)
	return &Overview{repositories, people, tokens}, cmp.Or(repositoriesErr, peopleErr, err)
}

// RevokeToken revokes the token with an id.
func (a Administration) RevokeToken(ctx context.Context, id string) (roster.Token, error) {
	token, err := a.Revoke(ctx, id, a.Now())
	if errors.Is(err, roster.ErrNoToken) {
		err = &text.Error{Code: problem.NotFound, Cause: err.Error(), Hint: "septet team list shows their ids"}
	}
	return token, err
}

// RepositoryEdit adds a repository, or changes the settings that are not null.
type RepositoryEdit struct {
	Name          string                `json:"name"`
	Solo          *bool                 `json:"solo,omitempty"`
	Require       *[]config.Requirement `json:"require,omitempty"`
	RetentionDays *int                  `json:"retention_days,omitempty"`
	Rules         *string               `json:"rules,omitempty"`
	Webhook       *string               `json:"webhook,omitempty"`
}

// EditRepository applies an edit. The result holds the webhook's secret only if it is new.
func (a Administration) EditRepository(ctx context.Context, e RepositoryEdit) (roster.Repository, error) {
	if e.Rules != nil {
		e.Rules = new(secret.Mask(*e.Rules))
		if _, err := scannerFor(*e.Rules, a.Now()); err != nil {
			return roster.Repository{}, err
		}
	}
	return a.SetRepository(ctx, e.Name, func(r *roster.Repository) {
		r.Rules = *cmp.Or(e.Rules, &r.Rules)
		r.Solo, r.Require = *cmp.Or(e.Solo, &r.Solo), *cmp.Or(e.Require, &r.Require)
		r.RetentionDays = *cmp.Or(e.RetentionDays, &r.RetentionDays)
		r.Webhook = *cmp.Or(e.Webhook, &r.Webhook)
	})
}

// PersonEdit adds a person, or replaces their aliases, or their roles in the repositories that it names.
type PersonEdit struct {
	Email   string        `json:"email"`
	Aliases *[]string     `json:"aliases,omitempty"`
	Roles   roster.Grants `json:"roles,omitempty"`
	// Remove first takes away every role.
	Remove bool `json:"remove,omitempty"`
}

// EditPerson applies an edit, which takes effect on the person's next request.
func (a Administration) EditPerson(ctx context.Context, e PersonEdit) (roster.Person, error) {
	return a.SetPerson(ctx, e.Email, func(p *roster.Person) {
		p.Aliases = *cmp.Or(e.Aliases, &p.Aliases)
		if e.Remove {
			clear(p.Roles)
		}
		maps.Copy(p.Roles, e.Roles)
	})
}

// TokenRequest asks for a person's token, or for a program's in one repository.
type TokenRequest struct {
	Name       string        `json:"name"`
	Email      string        `json:"email,omitempty"`
	Repository string        `json:"repository,omitempty"`
	Roles      []roster.Role `json:"roles,omitempty"`
	Expires    time.Time     `json:"expires,omitzero"`
}

// IssueToken makes a token and returns it with its secret, which is never shown again.
func (a Administration) IssueToken(ctx context.Context, r TokenRequest) (roster.Token, error) {
	return a.AddToken(ctx, roster.Token{
		Name: r.Name, Email: r.Email, Repository: r.Repository, Roles: r.Roles, Expires: r.Expires,
	}, a.Now())
}
