package lessons

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/lookup"
	"github.com/septet/septet/internal/lessons/staging"
	"github.com/septet/septet/internal/project"
)

// Learned is a lesson that came from a turn.
type Learned struct {
	Scope, Text string
	// State is staged, promoted or graduated.
	State string
	// File is the staged file that holds it, if there is one.
	File string
	From lessonfile.Origin
}

// LearnedNear returns the lessons, staged or live, that name a turn, in the scopes where a conversation's lessons can go.
func LearnedNear(ctx context.Context, proj *project.Project, talk rules.Summary) (all []Learned, err error) {
	w, _, err := findWorkspace(ctx, proj)
	if err != nil || w == nil {
		return nil, err
	}
	for _, id := range scopesFor(ctx, w, talk) {
		all = append(all, learnedIn(&lookup.Locator{Area: staging.In(w.Look().In(w.Start(id)))})...)
	}
	return all, nil
}

func learnedIn(scope *lookup.Locator) (all []Learned) {
	listed := text.Set{}
	add := func(r lessonfile.Record, file string) {
		if r.From == nil || r.From.Turn == nil {
			return
		}
		key := fmt.Sprintln(r.Text(), r.From.File, r.From.Line, *r.From.Turn)
		state := scope.StateOf(r.Lesson)
		isGone := state == "staged" && file == "" // it was evicted, or deleted by hand
		if isGone || listed[key] {
			return
		}
		listed[key] = true
		all = append(all, Learned{Scope: scope.Scope.ID, Text: secret.Mask(r.Text()), State: state, File: file, From: *r.From})
	}
	for _, v := range scope.ReviewsIn(scope.Scope) {
		for _, item := range v.Items() {
			add(v.RecordOf(item), filepath.Base(filepath.Dir(v.Path))+"/"+filepath.Base(v.Path))
		}
	}
	for _, r := range scope.Records() {
		add(r, "")
	}
	return all
}
