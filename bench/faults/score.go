package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/bench/internal/measure"
	"github.com/septet/septet/reviewers"
)

type scorer struct {
	septet, scratch string
	kinds           map[string][]string
}

type place struct {
	File    string
	Line    int
	EndLine int  `json:"end_line"`
	InBase  bool `json:"in_base"`
}

type finding struct {
	place
	Severity, Issue string
	Policy          string `json:"policy_id"`
	Related         []place
}

// margin is how many lines from a fault a finding may stand.
const margin = 3

func (f finding) isAt(at *fault) bool {
	return slices.ContainsFunc(append(f.Related, f.place), func(p place) bool {
		return p.File == at.File && p.Line >= at.Lines[0]-margin && p.Line <= at.Lines[1]+margin
	})
}

func (f finding) isIn(file string) bool {
	return slices.ContainsFunc(append(f.Related, f.place), func(p place) bool { return p.File == file })
}

// clone borrows a repository's objects, so that nothing is written to it.
func (s scorer) clone(r repository) (string, error) {
	dir := filepath.Join(s.scratch, r.folder())
	_, err := measure.Run(".", "git", "clone", "-q", "--shared", "--no-checkout", filepath.Join(*clones, r.folder()), dir)
	return dir, err
}

func (s scorer) all(repositories []repository, faults []*fault) (scored []*fault, err error) {
	for _, r := range repositories {
		dir, err := s.clone(r)
		for _, f := range faults {
			if f.Repo == r.Repo && err == nil {
				f.isLast = r.isLast
				f.hasPolicy = slices.ContainsFunc(s.kinds[f.Kind], isPolicy)
				err = s.score(dir, f)
				scored = append(scored, f)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return scored, nil
}

func isPolicy(id string) bool {
	files, _ := fs.Glob(reviewers.Files, "*/policies.json") // the pattern is valid
	return slices.ContainsFunc(files, func(name string) bool {
		policies, _ := reviewers.Files.ReadFile(name) // it was just listed
		return strings.Contains(string(policies), `"id": "`+id+`"`)
	})
}

func (s scorer) score(dir string, f *fault) error {
	policies := s.kinds[f.Kind]
	undone, err := s.review(dir, f.Fix+".."+f.Fix+"~1", append(slices.Clip(policies), "safeguard_not_removed"))
	if err != nil {
		return err
	}
	f.undone = slices.ContainsFunc(undone, func(found finding) bool { return found.isAt(f) })
	before, err := s.reviewAsNew(dir, f.Fix+"~1", f.File, policies)
	if err != nil || !slices.ContainsFunc(before, func(found finding) bool { return found.isAt(f) }) {
		return err
	}
	after, err := s.reviewAsNew(dir, f.Fix, f.File, policies)
	f.asWritten = len(after) < len(before)
	return err
}

// reviewAsNew reviews a commit against itself without one file, and returns the findings in that file.
func (s scorer) reviewAsNew(dir, commit, file string, policies []string) ([]finding, error) {
	const without = `git read-tree "$1" && git update-index --force-remove -- "$2" &&
		git -c user.name=bench -c user.email=bench@example.invalid commit-tree -m without "$(git write-tree --missing-ok)"`
	made, err := measure.Run(dir, "sh", "-c", without, "sh", commit, file)
	if err != nil {
		return nil, err
	}
	found, err := s.review(dir, strings.TrimSpace(string(made.Output))+".."+commit, policies)
	return slices.DeleteFunc(found, func(f finding) bool { return !f.isIn(file) }), err
}

func (s scorer) review(dir, span string, policies []string) (found []finding, err error) {
	run, err := measure.Run(dir, s.septet, "review", span, "--no-record", "--format", "json")
	if err != nil {
		return nil, err
	}
	var report struct {
		Reviews []struct{ Findings []finding }
	}
	if err := json.Unmarshal(run.Output, &report); err != nil {
		return nil, fmt.Errorf("%s %s: %w", dir, span, err)
	}
	for _, review := range report.Reviews {
		for _, f := range review.Findings {
			if f.Severity != "nit" && slices.Contains(policies, f.Policy) {
				found = append(found, f)
			}
		}
	}
	return found, nil
}
