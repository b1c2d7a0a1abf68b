package lessons

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/staging"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review/judges"
)

// AddRequest holds a lesson from a person, or an agent's corrections of itself.
type AddRequest struct {
	InScope
	Settlement
	Text     string
	Category string
	// Reply is the agent's JSON, which has self_corrections, and ReplyName is where it came from.
	Reply     []byte
	ReplyName string
	Stage     bool
	// From is FILE:LINE or FILE:LINE:TURN.
	From string
	// Key is that of the turn's conversation in the web app.
	Key   string
	Check lessonfile.Check
	// Try are logs on which to try the lesson's own rule.
	Try []string
}

// Add writes a person's lesson. What a model wrote is only staged.
func Add(ctx context.Context, proj *project.Project, a AddRequest) (*Outcome, error) {
	judges.Preload()
	drawnFrom := ""
	if a.Reply != nil {
		drawnFrom = scopeOfCorrections(ctx, proj, a)
	}
	if a.Scope == "" && drawnFrom != "" {
		a.Scope, a.Start = drawnFrom, true
	}
	return editScope(ctx, proj, a.InScope, toWrite, func(e *scopeEdit) error {
		from, err := originAt(a.From)
		if err != nil {
			return err
		}
		if a.Reply != nil {
			return stageCorrections(e, a.ReplyName, a.Reply, from, drawnFrom)
		}
		l, err := lessonfile.New(secret.MaskAccounts(a.Text), e.Time)
		if err != nil {
			return err
		}
		if a.Category != "" {
			l = l.As(lessonfile.Category(a.Category))
		}
		if from != nil && e.Scope.ID != store.Global {
			from.Scope = e.Scope.ID
		}
		if from != nil {
			from.Key = a.Key
		}
		c := candidate{Lesson: l, settlement: a.Settlement, record: lessonfile.Record{Lesson: l.Content(), From: from, Check: a.Check}}
		if err := completeCheck(e, &c); err != nil {
			return err
		}
		if err := tryOnLogs(ctx, e, []candidate{c}, a.Try); err != nil {
			return err
		}
		if a.Stage {
			r := maskedRecord(c.record)
			return e.stage(staging.Review{
				Source: "person", Lessons: []string{secret.Mask(l.Content())}, Records: []lessonfile.Record{r},
			}, "")
		}
		return admission{e, lessonfile.ByPerson}.admitReviewed(ctx, []candidate{c}, "add")
	})
}

func maskedRecord(r lessonfile.Record) lessonfile.Record {
	r.Lesson, r.NeverSay = secret.Mask(r.Lesson), slices.Clone(r.NeverSay)
	for i := range r.NeverSay {
		r.NeverSay[i] = secret.Mask(r.NeverSay[i])
	}
	return r
}

var placeInLog = text.Pattern(`^(.+?):(\d+)(?:(?::| turn )(\d+))?$`)

func originAt(place string) (*lessonfile.Origin, error) {
	if place == "" {
		return nil, nil
	}
	m := placeInLog().FindStringSubmatch(place)
	if m == nil {
		return nil, problem.New(
			fmt.Sprintf("--from %q is not a place in a log", place),
			"write FILE:LINE or FILE:LINE:TURN, as septet scan shows them",
		)
	}
	origin := &lessonfile.Origin{File: filepath.ToSlash(rules.Mask(m[1]))}
	origin.Line, _ = strconv.Atoi(m[2]) // the pattern admits only digits
	if turn, err := strconv.Atoi(m[3]); err == nil {
		origin.Turn = &turn
	}
	return origin, nil
}
