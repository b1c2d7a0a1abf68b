package lessons

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/staging"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review/judges"
)

// AddRequest is lessons from a person, or an agent's corrections of itself.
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
	From  string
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
		} else if a.Reply != nil {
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
		c := candidate{Lesson: l, record: lessonfile.Record{Lesson: l.Content(), From: from, Check: a.Check}}
		if err := completeCheck(e, &c); err != nil {
			return err
		}
		if err := tryOnLogs(ctx, e, []candidate{c}, a.Try); err != nil {
			return err
		}
		if a.Stage {
			return e.stage(staging.Review{Source: "person", Lessons: []string{secret.Mask(l.Content())}, Records: []lessonfile.Record{maskedRecord(c.record)}}, "")
		}
		return admission{e, a.Settlement, lessonfile.ByPerson}.bringIn(ctx, []candidate{c}, "add")
	})
}

func maskedRecord(r lessonfile.Record) lessonfile.Record {
	r.Lesson, r.NeverSay = secret.Mask(r.Lesson), slices.Clone(r.NeverSay)
	for i := range r.NeverSay {
		r.NeverSay[i] = secret.Mask(r.NeverSay[i])
	}
	return r
}

var turnAt = text.Pattern(`^(.+?):(\d+)(?:(?::| turn )(\d+))?$`)

func originAt(place string) (*lessonfile.Origin, error) {
	m := turnAt().FindStringSubmatch(place)
	if place == "" {
		return nil, nil
	} else if m == nil {
		return nil, &text.Error{Cause: fmt.Sprintf("--from %q is not a place in a log", place), Hint: "write FILE:LINE or FILE:LINE:TURN, as septet scan shows them"}
	}
	origin := &lessonfile.Origin{File: filepath.ToSlash(rules.Mask(m[1]))}
	origin.Line, _ = strconv.Atoi(m[2]) // the pattern admits only digits
	if turn, err := strconv.Atoi(m[3]); err == nil {
		origin.Turn = &turn
	}
	return origin, nil
}

// ListedLesson is a live lesson, with what is known of it.
type ListedLesson struct {
	lessonfile.Lesson
	Age  int                `json:"age_days"`
	Via  lessonfile.Via     `json:"via,omitempty"`
	From *lessonfile.Origin `json:"from,omitempty"`
	Rule string             `json:"rule,omitempty"`
}

// LessonList is a scope's file.
type LessonList struct {
	Scope   string         `json:"scope"`
	File    string         `json:"file"`
	Cap     int            `json:"cap"`
	Notes   []string       `json:"notes,omitempty"`
	Lessons []ListedLesson `json:"lessons"`
}

// List returns the live lessons, or those in the archive.
func List(ctx context.Context, proj *project.Project, in InScope, archived bool) (*LessonList, error) {
	list := &LessonList{Lessons: []ListedLesson{}}
	done, err := editScope(ctx, proj, in, toRead, func(e *scopeEdit) error {
		path := e.Scope.Lessons
		if list.Cap = e.Scope.Cap; archived {
			path, list.Cap = e.Scope.Archive, 0
		}
		list.File = e.Show(path)
		records := e.Records()
		for _, l := range lessonfile.Parse(e.Read(path)) {
			listed := ListedLesson{Lesson: l, Age: l.Age(e.Time)}
			if i := slices.IndexFunc(records, func(r lessonfile.Record) bool { return r.Text() == l.Text }); i >= 0 {
				listed.Via, listed.From, listed.Rule = records[i].Via, records[i].From, records[i].RuleID()
			}
			listed.Text = secret.Mask(l.Text)
			list.Lessons = append(list.Lessons, listed)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	list.Scope, list.Notes = done.Scope, done.Notes
	return list, nil
}

// chosenItems reads a list of 0-based indexes. None means all.
func chosenItems(items string, count int) (chosen []int, err error) {
	for item := range strings.SplitSeq(items, ",") {
		if item = strings.TrimSpace(item); item == "" {
			continue
		}
		i, err := strconv.Atoi(item)
		if err != nil || i < 0 || i >= count {
			return nil, &text.Error{Cause: fmt.Sprintf("there is no item %q, so nothing was changed", item), Hint: fmt.Sprintf("it has %s, counted from 0", text.Count(count, "item"))}
		}
		if !slices.Contains(chosen, i) {
			chosen = append(chosen, i)
		}
	}
	for i := 0; strings.TrimSpace(items) == "" && i < count; i++ {
		chosen = append(chosen, i)
	}
	if len(chosen) == 0 && count > 0 {
		return nil, &text.Error{Cause: fmt.Sprintf("--items %q names no item", items), Hint: "write them as in 0,2"}
	}
	return chosen, nil
}
