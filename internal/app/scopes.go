package app

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
)

// GlobalScope is that of lessons which are about nobody in particular.
const GlobalScope = store.Global

// ListScopes returns all but the global one, and nil only outside a workspace.
func ListScopes(ctx context.Context, proj *project.Project) ([]string, error) {
	w, _, err := workspaceHere(ctx, proj)
	if err != nil || w == nil {
		return nil, err
	}
	return append([]string{}, w.ScopeIDs()...), nil
}

// scopeOf says whose lessons a conversation belongs with. That scope may have no folder yet.
func scopeOf(w *store.Workspace, a about) string {
	if w == nil || a.channel == message.Coding && w.IsOwnProject(a.scope) {
		return store.Global
	}
	return w.ScopeFor(a.scope)
}

// ScopesFor returns where a lesson from a conversation can go, its own scope first.
func ScopesFor(ctx context.Context, proj *project.Project, talk rules.Summary) ([]string, error) {
	w, _, err := workspaceHere(ctx, proj)
	if err != nil || w == nil {
		return nil, err
	}
	whom := about{scope: talk.Scope, channel: talk.Channel}
	if strings.Contains(talk.Scope, "*") || strings.Contains(talk.Scope, "MASKED") { // two customers may share one mask
		whom.scope = cmp.Or(aboutAt(ctx, talk.File, talk.Line).scope, talk.Scope+" "+talk.ID)
	}
	return slices.Compact([]string{scopeOf(w, whom), GlobalScope}), nil
}

// scopeOfCorrections returns the scope that the agent's reply names, or else that of the turn that it came from, or "".
func scopeOfCorrections(ctx context.Context, proj *project.Project, a Addition) string {
	w, _, err := workspaceHere(ctx, proj)
	if err != nil || w == nil {
		return "" // the command says what is wrong
	}
	whom := about{scope: scopeNamedIn(a.Reply)}
	if place := turnAt().FindStringSubmatch(a.From); whom.scope == "" && place != nil {
		from, _ := originAt(a.From) // the pattern has matched
		whom = aboutAt(ctx, place[1], from.Line)
	}
	if id := scopeOf(w, whom); id != store.Global {
		return id
	}
	return ""
}

// drawnFrom returns the scope of the conversation that a staged item was drawn from. A rule's fixed lesson has none.
func (b *bench) drawnFrom(v stagedView, item string) string {
	from := v.recordOf(item).From
	if from != nil && from.Scope != "" {
		return from.Scope
	}
	// CareSupport's files and the first release's say it only by where they are, or in a reader's finding.
	isDrawn := v.isModels() || v.Source == "person" && from != nil || filepath.Ext(v.path) == ".md"
	if id := b.ScopeHolding(v.path); id != "" && isDrawn {
		return id
	}
	for _, raw := range v.Findings {
		var f struct{ Lesson, Scope, Reader string }
		isReaders := json.Unmarshal(raw, &f) == nil && f.Reader != "" && f.Lesson == item
		if isReaders && b.ScopeFor(f.Scope) != GlobalScope && !b.IsOwnProject(f.Scope) {
			return b.ScopeFor(f.Scope)
		}
	}
	return ""
}

// learnedFrom is drawnFrom for a live lesson.
func (b *bench) learnedFrom(l lessonfile.Lesson, s store.Scope) string {
	r := b.recordOf(s, l.Text)
	switch {
	case r.From != nil && r.From.Scope != "":
		return r.From.Scope
	case isStock(r):
		return ""
	case r.From != nil && r.From.File != "" && s.ID != store.Global:
		return s.ID
	}
	for _, v := range b.stagedIn(s) {
		for _, item := range v.items() {
			if lessonText(item) == l.Text && b.drawnFrom(v, item) != "" {
				return b.drawnFrom(v, item)
			}
		}
	}
	if s.ID != store.Global && r.Lesson == "" { // it may be one of those, edited by hand
		for _, drawn := range b.records() {
			isScoped := drawn.From != nil && drawn.From.Scope != ""
			if isScoped && len(lessonfile.Resembling(lessonfile.Lesson{Text: drawn.Text()}, []lessonfile.Lesson{l})) > 0 {
				return drawn.From.Scope
			}
		}
	}
	return ""
}

// keptFromAll says why a staged lesson may not go live in this scope, or is "".
func (b *bench) keptFromAll(l lessonfile.Lesson, drawnFrom string, isModels bool) string {
	if drawnFrom != "" && drawnFrom != b.scope.ID {
		return "It was learned from " + drawnFrom + ", and stays in that scope"
	}
	details := slices.Concat(lessonfile.PrivateDetails(l), lessonfile.Names(l.Text, nil))
	if isModels && b.scope.ID == store.Global && len(details) > 0 {
		return "It gives " + strings.Join(details, " and ") + ", and every conversation reads " + b.Show(b.scope.Lessons)
	}
	return ""
}
