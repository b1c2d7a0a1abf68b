package lessons

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/septet/septet/internal/conversations"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
)

// scopeOf says whose lessons a conversation belongs with. That scope may have no folder yet.
func scopeOf(w *store.Workspace, a conversations.Subject) string {
	if w == nil || a.Channel == message.Coding && w.IsOwnProject(a.Scope) {
		return store.Global
	}
	return w.ScopeFor(a.Scope)
}

// ScopesFor returns where a lesson from a conversation can go, its own scope first.
func ScopesFor(ctx context.Context, proj *project.Project, talk rules.Summary) ([]string, error) {
	w, _, err := findWorkspace(ctx, proj)
	if err != nil || w == nil {
		return nil, err
	}
	return scopesFor(ctx, w, talk), nil
}

func scopesFor(ctx context.Context, w *store.Workspace, talk rules.Summary) []string {
	whom := conversations.Subject{Scope: talk.Scope, Channel: talk.Channel}
	if strings.Contains(talk.Scope, "*") || strings.Contains(talk.Scope, "MASKED") { // two customers may share one mask
		whom.Scope = cmp.Or(conversations.SubjectAt(ctx, w.Config, talk.File, talk.Line).Scope, talk.Scope+" "+talk.ID)
	}
	return slices.Compact([]string{scopeOf(w, whom), store.Global})
}

// scopeOfCorrections returns the scope that the agent's reply names, or else that of the turn that it came from, or "".
func scopeOfCorrections(ctx context.Context, proj *project.Project, a AddRequest) string {
	w, _, err := findWorkspace(ctx, proj)
	if err != nil || w == nil {
		return "" // the command says what is wrong
	}
	whom := conversations.Subject{Scope: scopeNamedIn(a.Reply)}
	if place := placeInLog().FindStringSubmatch(a.From); whom.Scope == "" && place != nil {
		from, _ := originAt(a.From) // the pattern has matched
		whom = conversations.SubjectAt(ctx, w.Config, place[1], from.Line)
	}
	if id := scopeOf(w, whom); id != store.Global {
		return id
	}
	return ""
}

// ListScopes returns every scope but the global one. The list is nil only outside a workspace.
func ListScopes(ctx context.Context, proj *project.Project) ([]string, error) {
	w, _, err := findWorkspace(ctx, proj)
	if err != nil || w == nil {
		return nil, err
	}
	return append([]string{}, w.ScopeIDs()...), nil
}
