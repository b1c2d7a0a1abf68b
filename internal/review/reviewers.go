package review

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/judges"
	"github.com/septet/septet/internal/review/reviewer"
)

// TestReviewers scores the named reviewers, or all: the built-in ones and those on disk here.
func TestReviewers(ctx context.Context, proj *project.Project, names []string) (results []judges.GoldenResult, err error) {
	tested, err := reviewersNamed(ctx, proj, names)
	for _, r := range tested {
		result, err := judges.ScoreReviewer(ctx, r)
		results = append(results, result)
		if err != nil {
			return results, err
		}
	}
	return results, err
}

func reviewersNamed(ctx context.Context, proj *project.Project, names []string) (tested []*reviewer.Reviewer, err error) {
	set, err := reviewersOf(ctx, proj)
	if err != nil {
		return nil, err
	}
	builtIn, _ := judges.BuiltIn() // reviewersOf has loaded them
	var known []string
	for _, r := range set.Panel {
		known = append(known, r.Name)
	}
	wanted := map[string]bool{}
	for _, given := range names {
		name := filepath.Base(given) // a folder's path will do
		wanted[name] = true
		if !slices.Contains(known, name) {
			return nil, problem.New(fmt.Sprintf("no reviewer is called %q", name), text.Suggest(name, known))
		}
	}
	for _, r := range slices.Concat(builtIn, set.Own) {
		if len(names) > 0 && !wanted[r.Name] {
			continue
		}
		if r.Broken != nil {
			return nil, r.Broken
		}
		tested = append(tested, r)
	}
	return tested, nil
}

// NewReviewer writes a reviewer's folder, and returns its files' paths. It replaces nothing.
func NewReviewer(ctx context.Context, proj *project.Project, name, owner string) ([]string, error) {
	files, err := reviewer.Starter(name, owner)
	if err != nil {
		return nil, err
	}
	root, err := proj.FindRoot(ctx)
	if err != nil {
		return nil, err
	}
	return proj.CreateFolder(root, path.Join(config.ReviewersDir, name), files)
}

// reviewersOf returns the reviewers of the project that the command is run in, as they are on disk.
func reviewersOf(ctx context.Context, proj *project.Project) (judges.Reviewers, error) {
	root, err := proj.FindRoot(ctx)
	if err != nil {
		return judges.Reviewers{}, err
	}
	return judges.ReviewersIn(snapshot.OpenFolder(root))
}
