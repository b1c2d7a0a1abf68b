package lessons

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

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
	if e.act(Act{Action: "wrote", File: path}); len(review.Lessons) > 0 {
		e.done.Next = "septet staging promote" + e.ScopeFlag() + " --review " + staging.Stem(path)
	}
	return e.commit(store.Entry{Kind: "stage"}, staging.Stem(path))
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
		Corrections *[]string `json:"self_corrections"`
	}
	if json.Unmarshal([]byte(source), &whole.Corrections) != nil {
		if whole.Corrections = nil; json.Unmarshal([]byte(source), &whole) != nil || whole.Corrections == nil {
			return &text.Error{File: name, Cause: "it holds no self_corrections", Hint: "give the agent's JSON reply, or a JSON list of strings"}
		}
	}
	review := staging.Review{Source: "live"}
	for i := 0; whole.Corrections != nil && i < len(*whole.Corrections); i++ {
		if l, err := lessonfile.New(text.Clip(rules.Mask((*whole.Corrections)[i]), lessonfile.MaxLength/2), e.Time); err == nil { // a blank one is dropped
			if review.Lessons = append(review.Lessons, l.Content()); from != nil {
				review.Records = append(review.Records, lessonfile.Record{Lesson: l.Content(), From: from})
			}
		}
	}
	if review.Corrections = review.Lessons; len(review.Lessons) == 0 {
		e.done.Next = "the agent corrected nothing"
		return nil
	}
	return e.stage(review, "corrections_")
}

// find returns the one file in the piles whose name starts so. A whole name beats a longer one.
func (e *scopeEdit) find(what, prefix string, piles ...string) (string, error) {
	var all, matches []string
	for _, pile := range piles {
		for _, path := range e.List(e.staging.Dir(pile)) {
			name := filepath.Base(path)
			if all = append(all, staging.Stem(path)); name == prefix || staging.Stem(path) == prefix || filepath.ToSlash(path) == filepath.ToSlash(e.Scope.Staging)+"/"+prefix || e.Show(path) == prefix || path == project.Absolute(prefix) {
				return path, nil
			}
			if prefix != "" && (strings.HasPrefix(name, prefix) || strings.HasPrefix(strings.TrimPrefix(name, "retracted_"), prefix)) {
				matches = append(matches, path)
			}
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	refusal := &text.Error{Cause: fmt.Sprintf("no %s of %s starts with %q", what, e.Scope.ID, prefix)}
	if prefix == "" {
		refusal.Cause = "say which " + what + " is meant"
	} else if len(matches) > 1 {
		refusal.Cause, all = fmt.Sprintf("%q is the start of several", prefix), nil
		for _, path := range matches {
			all = append(all, staging.Stem(path))
		}
	}
	if refusal.Hint = "use one of " + strings.Join(all[max(0, len(all)-8):], ", "); len(all) == 0 {
		refusal.Hint = "there is none in " + strings.Join(piles, "/ or ") + "/"
		if others := otherScopesStaged(e, ""); len(others) > 0 && what == "review" {
			refusal.Hint += "; something is staged for --scope " + others[0].Name + andMore(len(others)-1)
		}
	}
	return "", refusal
}

// keep moves a staged file to saved/, under a name that is free.
func (e *scopeEdit) keep(path, name string) {
	to := e.Unused(filepath.Join(e.staging.Dir(staging.SavedDir), name))
	e.Move(path, to)
	e.act(Act{Action: "saved", File: to})
}
