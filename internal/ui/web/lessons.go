package web

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/lessons/store"
)

func scopeIn(c *call) lessons.InScope {
	return lessons.InScope{Scope: cmp.Or(strings.TrimSpace(c.Field("scope")), store.Global)}
}

// suggestedScopes bounds the names that the field for a scope offers.
const suggestedScopes = 200

func offered(scopes []string) []string {
	return append([]string{store.Global}, scopes[:min(len(scopes), suggestedScopes)]...)
}

func lessonsPage(c *call) error {
	in := scopeIn(c)
	scopes, err := lessons.ListScopes(c.ctx, c.backend.Project)
	if err != nil {
		return err
	}
	if scopes == nil {
		return c.render("lessons", "Lessons", nil)
	}
	live, err := lessons.List(c.ctx, c.backend.Project, in, false)
	if err != nil {
		return err
	}
	staged, err := lessons.ListStaging(c.ctx, c.backend.Project, in, "")
	if err != nil {
		return err
	}
	history, err := lessons.History(c.ctx, c.backend.Project, in, 15)
	if err != nil {
		return err
	}
	isBaseline := func(s lessons.Staged) bool { return s.Folder == "baseline" }
	hasBaseline := slices.ContainsFunc(staged, isBaseline)
	staged = slices.DeleteFunc(staged, isBaseline)
	slices.Reverse(history)
	// What waits for a decision comes first, the newest on top.
	order := []string{"graduations", "reviews", lessons.OtherScopes, "proposals", "saved"}
	slices.SortFunc(staged, func(a, b lessons.Staged) int {
		return cmp.Or(slices.Index(order, a.Folder)-slices.Index(order, b.Folder), strings.Compare(b.Name, a.Name))
	})
	done, _ := c.held.get(c.Field("done")).(*lessons.Outcome)
	return c.render("lessons", "Lessons", &lessonsView{
		Live: live, Staged: pageOf(staged, 20, c.number("page", 1)), History: history,
		HasBaseline: hasBaseline, Done: done, Scopes: offered(scopes),
	})
}

type lessonsView struct {
	Live        *lessons.LessonList
	Staged      paged[lessons.Staged]
	History     []lessons.HistoryItem
	HasBaseline bool
	// Done is the step that was just taken, if any.
	Done   *lessons.Outcome
	Scopes []string
}

// Kind says what a staged file is.
func (v *lessonsView) Kind(s lessons.Staged) string {
	switch {
	case s.Folder == "graduations":
		return "graduation"
	case s.Folder == "proposals":
		return "proposal"
	case s.Folder == lessons.OtherScopes:
		return "scope"
	case s.Source == "process_observation":
		return "observation"
	case len(s.Items) > 0 && !v.Has(s, "staged") && v.Has(s, "promoted"):
		return "promoted"
	case len(s.Items) > 0 && !v.Has(s, "staged"):
		return "graduated"
	case s.Folder == "saved":
		return "saved"
	}
	return "staged"
}

// Has reports whether one of a staged file's lessons is in a state.
func (v *lessonsView) Has(s lessons.Staged, state string) bool {
	return slices.Contains(s.States, state)
}

func showOutcome(c *call, done *lessons.Outcome) error {
	return c.redirect(c.Link("/lessons", "scope", done.Scope, "done", c.held.put(rand.Text(), done)))
}

func stagedFilePage(c *call) error {
	content, err := lessons.ReadStaged(c.ctx, c.backend.Project, scopeIn(c), c.Field("name"))
	if err != nil {
		return err
	}
	lines := diffRows("@@ -1 +1 @@\n " + strings.ReplaceAll(strings.TrimRight(content, "\r\n"), "\n", "\n "))
	return c.render("staged", c.Field("name"), pageOf(lines, rowsPerPage, c.number("page", 1)))
}
