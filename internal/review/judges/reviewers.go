package judges

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/review/reviewer"
)

// Reviewers is a tree's own reviewers. One that does not load is there as Broken.
type Reviewers struct {
	Panel reviewer.Panel // with the built-in ones
	Own   []*reviewer.Reviewer
}

// ReviewersIn loads a tree's own reviewers, on top of the built-in ones.
func ReviewersIn(tree snapshot.Tree) (Reviewers, error) {
	panel, err := BuiltIn()
	if err != nil {
		return Reviewers{}, err
	}
	return extend(panel, tree)
}

func extend(panel reviewer.Panel, tree snapshot.Tree) (Reviewers, error) {
	folders, err := reviewer.Folders(tree, config.ReviewersDir)
	set := Reviewers{Panel: panel}
	for _, folder := range folders {
		r, err := reviewer.Load(tree, folder, set.Panel)
		if fault, broken := errors.AsType[*text.Error](err); broken {
			r = &reviewer.Reviewer{Name: path.Base(folder), Version: "0.0.0", Broken: fault, Files: tree, Dir: folder}
		} else if err != nil {
			return set, err
		}
		set.Panel = set.Panel.With(r)
		set.Own = append(set.Own, r)
	}
	return set, err
}

// OwnNamed returns the tree's own reviewer of that name, or nil.
func (set Reviewers) OwnNamed(name string) *reviewer.Reviewer {
	for _, r := range set.Own {
		if r.Name == name {
			return r
		}
	}
	return nil
}

// FirstFault returns why one of the tree's own reviewers does not load, or nil.
func (set Reviewers) FirstFault() error {
	for _, r := range set.Own {
		if r.Broken != nil {
			return r.Broken
		}
	}
	return nil
}

// EditedReviewers returns the names of the reviewers that a change touches.
func EditedReviewers(c *fact.Change) []string {
	var names []string
	note := func(file string) {
		if rest, ok := strings.CutPrefix(file, config.ReviewersDir+"/"); ok && strings.Contains(rest, "/") {
			name, _, _ := strings.Cut(rest, "/")
			names = append(names, name)
		}
	}
	for _, file := range c.Files {
		note(file.Path)
		note(file.OldPath)
	}
	for _, skip := range c.Coverage.Skipped {
		note(skip.File)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// addReviewers makes facts of the reviewers that a change edits, and runs their
// golden sets. Those policies are only data, and judge nothing but their own fixtures.
func addReviewers(ctx context.Context, c *fact.Change, base, head snapshot.Tree) error {
	names := EditedReviewers(c)
	if len(names) == 0 {
		return nil
	}
	before, err := ReviewersIn(base)
	if err != nil {
		return err
	}
	after, err := ReviewersIn(head)
	if err != nil {
		return err
	}
	for _, name := range names {
		var pair fact.Pair
		if r := before.OwnNamed(name); r != nil {
			if pair.Was, err = reviewerFact(r, c.BaseText); err != nil {
				return err
			}
		}
		if r := after.OwnNamed(name); r != nil {
			now, err := reviewerFact(r, c.HeadText)
			if err != nil {
				return err
			}
			if err := addGoldenFaults(ctx, now, r, c.HeadText); err != nil {
				return err
			}
			pair.Now = now
		}
		if pair.Was != nil || pair.Now != nil {
			c.Pairs = append(c.Pairs, pair)
		}
	}
	return nil
}

// keepText reads a file of a reviewer for quoting, and returns it.
func keepText(r *reviewer.Reviewer, name string, texts map[string]string) string {
	if texts[name] == "" {
		texts[name] = secret.Mask(TextOf(r.Files, name)) // what cannot be read is quoted as blank
	}
	return texts[name]
}

func wholeLine(source string, line int) text.Span {
	line = max(line, 1)
	return text.Span{Line: line, Column: 1, EndLine: line, EndColumn: len([]rune(text.NewIndex(source).Line(line))) + 1}
}

func reviewerFact(r *reviewer.Reviewer, texts map[string]string) (*fact.Reviewer, error) {
	skill := path.Join(r.Dir, reviewer.SkillFile)
	f := &fact.Reviewer{Version: r.Version, Header: fact.Header{Kind: "reviewer", ID: r.Name, Name: r.Name, File: skill}}
	f.Mark("self", wholeLine(keepText(r, skill, texts), r.VersionLine))
	var major, minor, patch float64
	if _, err := fmt.Sscan(strings.NewReplacer(".", " ", "-", " ", "+", " ").Replace(r.Version), &major, &minor, &patch); err == nil {
		f.VersionKey = (major*1e4+minor)*1e4 + patch
	}
	for _, policy := range r.Policies {
		f.Policies = append(f.Policies, fact.Bound{Part: fact.Part{Name: policy.ID}, Slack: -float64(policy.Standard().Severity)})
	}
	digest := sha256.New()
	err := snapshot.Walk(r.Files, r.Dir, func(name string, mode snapshot.Mode) bool {
		if mode != snapshot.Dir {
			fmt.Fprintf(digest, "%q %q", name, keepText(r, name, texts))
		}
		return true
	})
	f.Content = fmt.Sprintf("%x", digest.Sum(nil)[:6])
	return f, err
}

func addGoldenFaults(ctx context.Context, f *fact.Reviewer, r *reviewer.Reviewer, texts map[string]string) error {
	fault := func(file string, line int, what string) {
		f.Faults = append(f.Faults, fact.Member{File: file, Part: fact.Part{Name: what, Span: wholeLine(keepText(r, file, texts), line)}})
	}
	var result GoldenResult
	var err error = r.Broken
	if r.Broken == nil {
		result, err = ScoreReviewer(ctx, r)
	}
	if refusal, ok := errors.AsType[*text.Error](err); ok {
		fault(cmp.Or(refusal.File, f.File), refusal.Line, "it does not load: "+refusal.Cause)
		return nil
	}
	for _, score := range result.Scores {
		if misses := score.Misses(); len(misses) > 0 {
			fault(path.Join(r.Dir, reviewer.GoldenFile), score.Line, "it fails "+score.Fixture+": "+misses[0])
		}
	}
	f.Untested = result.Untested
	return err
}
