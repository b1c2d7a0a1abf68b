package lessons

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/staging"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
)

// stage adds a review to reviews/, and first takes a baseline if the last is missing or stale.
func (e *scopeEdit) stage(review staging.Review, prefix string) error {
	baseline{e}.renew()
	path := e.staging.Put(staging.ReviewsDir, prefix+e.Time.Format(staging.StampLayout), review)
	for i, content := range review.Lessons {
		e.act(Act{Action: "staged", Item: &i, Lesson: content})
	}
	e.act(Act{Action: "wrote", File: path})
	e.offerEvals(review.Records)
	if len(review.Lessons) == 0 {
		return e.commit("stage", staging.Stem(path))
	}
	e.done.Next = "septet staging promote" + e.ScopeFlag() + " --review " + staging.Stem(path)
	return e.commit("stage", staging.LessonText(review.Lessons[0])+andMore(len(review.Lessons)-1))
}

// scopeNamedIn returns whom the agent's reply says that it was for, or "".
func scopeNamedIn(reply []byte) string {
	var named map[string]any
	_ = staging.DecodeText(string(reply), &named) // a bare list names nobody
	for _, key := range []string{"scope", "family_id", "user_id", "userId"} {
		if id, _ := named[key].(string); id != "" {
			return id
		}
	}
	return ""
}

func stageCorrections(e *scopeEdit, name string, reply []byte, from *lessonfile.Origin, drawnFrom string) error {
	if e.Scope.ID != store.Global { // a person has said whose it is
		drawnFrom = e.Scope.ID
	}
	if drawnFrom != "" {
		from = cmp.Or(from, &lessonfile.Origin{})
		from.Scope = drawnFrom
	}
	source, _ := text.Decode(reply) // binary data is no JSON either
	var whole struct {
		Corrections []string `json:"self_corrections"`
	}
	var corrections []string
	if json.Unmarshal([]byte(source), &corrections) != nil { // it is not a bare list
		if json.Unmarshal([]byte(source), &whole) != nil || whole.Corrections == nil {
			return problem.InFile(name, "it holds no self_corrections", "give the agent's JSON reply, or a JSON list of strings")
		}
		corrections = whole.Corrections
	}

	review := staging.Review{Source: "live"}
	for _, correction := range corrections {
		l, err := lessonfile.New(text.Clip(lessonfile.Flatten(rules.Mask(correction)), lessonfile.MaxLength/2), e.Time)
		if err == nil { // a blank one is dropped
			review.Lessons = append(review.Lessons, l.Content())
			if from != nil {
				review.Records = append(review.Records, lessonfile.Record{Lesson: l.Content(), From: from})
			}
		}
	}
	review.Corrections = review.Lessons
	if len(review.Lessons) == 0 {
		e.done.Next = "the agent corrected nothing"
		return nil
	}
	return e.stage(review, "corrections_")
}

// find returns the one file in some folders of the staging whose name has a prefix. A whole name or path beats a longer name.
func (e *scopeEdit) find(what, prefix string, dirs ...string) (string, error) {
	var all, matches []string
	for _, path := range e.staging.Files(dirs...) {
		name := filepath.Base(path)
		isNamed := name == prefix || staging.Stem(path) == prefix || e.Show(path) == prefix
		if isNamed || path == project.Absolute(prefix) || filepath.ToSlash(path) == filepath.ToSlash(e.Scope.Staging)+"/"+prefix {
			return path, nil
		}
		all = append(all, staging.Stem(path))
		if prefix != "" && (strings.HasPrefix(name, prefix) || strings.HasPrefix(strings.TrimPrefix(name, "retracted_"), prefix)) {
			matches = append(matches, path)
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	cause := fmt.Sprintf("no %s of %s starts with %q", what, e.Scope.ID, prefix)
	if prefix == "" {
		cause = "say which " + what + " is meant"
	} else if len(matches) > 1 {
		cause, all = fmt.Sprintf("%q is the start of several", prefix), nil
		for _, path := range matches {
			all = append(all, staging.Stem(path))
		}
	}
	hint := "use one of " + strings.Join(all[max(0, len(all)-8):], ", ")
	if len(all) == 0 {
		hint = "there is none in " + strings.Join(dirs, "/ or ") + "/"
		if others := otherScopesStaged(e, ""); len(others) > 0 && what == "review" {
			hint += "; something is staged for --scope " + others[0].Name + andMore(len(others)-1)
		}
	}
	return "", problem.New(cause, hint)
}

// keep moves a staged file to saved/, under a name that is free.
func (e *scopeEdit) keep(path, name string) {
	to := e.Unused(e.staging.Path(staging.SavedDir, name))
	e.Move(path, to)
	e.act(Act{Action: "saved", File: to})
}
