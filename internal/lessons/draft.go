package lessons

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/septet/septet/internal/conversations"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/staging"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
)

// stageDrafts stages the drafts that are new, each in the scope that it was drawn from. None goes live.
func stageDrafts(ctx context.Context, proj *project.Project, w *store.Workspace, drafts []*rules.Draft) (staged []*Outcome, err error) {
	byScope := map[string][]*rules.Draft{}
	for _, draft := range drafts {
		id := scopeOf(w, conversations.Subject{Scope: draft.Scope, Channel: draft.Channel})
		byScope[id] = append(byScope[id], draft)
	}
	for _, id := range slices.Sorted(maps.Keys(byScope)) {
		done, err := editScopeIn(ctx, proj, w, InScope{Scope: id, Start: true}, toWrite, func(e *scopeEdit) error {
			review := staging.Review{Source: "draft", Title: "drafted from what tools and users said"}
			for _, draft := range byScope[id] {
				l, err := lessonfile.New(draft.Lesson, e.Time)
				if err == nil && alreadyTaught(e, l) == "" && stagedAs(e, l, "") == "" {
					review.Lessons = append(review.Lessons, l.Content())
					review.Findings = append(review.Findings, draft.From)
					review.Records = append(review.Records, recordOfDraft(draft, l, id))
				}
			}
			if len(review.Lessons) == 0 {
				return nil
			}
			return e.stage(review, "drafts_")
		})
		if err != nil {
			return staged, err
		}
		if len(done.Acts) > 0 {
			staged = append(staged, done)
		}
	}
	return staged, nil
}

func recordOfDraft(draft *rules.Draft, l lessonfile.Lesson, scope string) lessonfile.Record {
	r := lessonfile.Record{Lesson: l.Content(), From: originOf(draft.From), Check: lessonfile.ImpliedCheck(l)}
	if scope != store.Global {
		r.From.Scope = scope
	}
	r.Tool, r.Refusal, r.NeverRun = draft.Tool, draft.Refusal, draft.NeverRun
	if !r.IsOwn() {
		r.Rule = cmp.Or(r.Rule, draft.Rule) // it has not worked if the user must say it again
	}
	return r
}
