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
	hasBaseline := false
	var files []stagedFile
	for _, file := range staged {
		if file.Folder == "baseline" {
			hasBaseline = true
		} else if !file.IsDiscarded {
			files = append(files, stagedFile{file})
		}
	}
	slices.Reverse(history)
	// What waits for a decision comes first, the newest on top.
	order := []string{"graduations", "reviews", lessons.OtherScopes, "proposals", "saved"}
	rank := func(file stagedFile) int {
		if len(file.Items) > 0 && !file.Has("staged") {
			return len(order)
		}
		return slices.Index(order, file.Folder)
	}
	slices.SortFunc(files, func(a, b stagedFile) int {
		return cmp.Or(rank(a)-rank(b), strings.Compare(b.stamp(), a.stamp()), strings.Compare(a.Name, b.Name))
	})
	done, _ := c.held.get(c.Field("done")).(*lessons.Outcome)
	return c.render("lessons", "Lessons", &lessonsView{
		Live: live, Staged: pageOf(files, 20, c.number("page", 1)), History: history,
		HasBaseline: hasBaseline, Done: done, Scopes: offered(scopes),
	})
}

type lessonsView struct {
	Live        *lessons.LessonList
	Staged      paged[stagedFile]
	History     []lessons.HistoryItem
	HasBaseline bool
	// Done is the step that was just taken, if any.
	Done   *lessons.Outcome
	Scopes []string
}

func showOutcome(c *call, done *lessons.Outcome) error {
	return c.redirect(c.Link("/lessons", "scope", done.Scope, "done", c.held.put(rand.Text(), done)))
}
