package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/change"
	"github.com/septet/septet/internal/review/extract"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/review/reviewer"
	"github.com/septet/septet/reviewers"
)

// BuiltIn returns the seven reviewers.
var BuiltIn = sync.OnceValues(func() (reviewer.Panel, error) { return panelIn(snapshot.Embedded{Files: reviewers.Files}, ".") })

func panelIn(files snapshot.Tree, dir string) (panel reviewer.Panel, err error) {
	folders, err := reviewer.Folders(files, dir)
	for _, folder := range folders {
		r, err := reviewer.Load(files, folder, panel)
		if err != nil {
			return nil, err
		}
		panel = panel.With(r)
	}
	return panel, err
}

// judges are the reviewers and the configuration that a change is held to.
type judges struct {
	team
	config *config.Config
	notes  []string
}

// judgesIn reads them from the tree that a change targets, never from the
// change itself. A broken file there gives way to the defaults, since the
// change may be its repair; an audit has no such excuse.
func judgesIn(tree snapshot.Tree, where string, audit bool) (*judges, error) {
	t, err := teamIn(tree)
	if err == nil && audit {
		err = t.firstFault()
	}
	if err != nil {
		return nil, err
	}
	j := &judges{team: t}
	j.config, err = readConfig(tree, t.panel)
	if fault, broken := errors.AsType[*text.Error](err); broken && !audit {
		j.config, err = config.Default(), nil
		j.notes = append(j.notes, fmt.Sprintf("the defaults apply, because the configuration on %s is broken: %v", where, fault))
	}
	return j, err
}

// build makes the change that these judges will see. Files are masked as they are read;
// here so are their names, and whatever reading them has decoded or put together.
func (j *judges) build(ctx context.Context, in change.Input) (*fact.Change, error) {
	in.Settings = extract.Settings{Config: j.config, Standards: j.panel.Standards()}
	in.Derive = j.panel.Deriver(j.config)
	// A change may add a policy and configure it at once.
	if !in.Audit && slices.ContainsFunc(in.Paths, func(name string) bool { return snapshot.Under(name, config.ReviewersDir) }) {
		proposed, err := teamIn(in.Head)
		if err != nil {
			return nil, err
		}
		standards := proposed.panel.Standards()
		maps.Copy(standards, in.Settings.Standards)
		in.Settings.Standards = standards
	}
	c, err := change.Build(ctx, in)
	if err != nil || in.Audit {
		return secret.MaskAll(c), err
	}
	// A broken reviewer leaves every review incomplete, except that of its repair.
	for i, r := range j.panel {
		if r.Broken != nil && slices.Contains(editedReviewers(c), r.Name) {
			excused := *r
			excused.Broken, j.panel[i] = nil, &excused
			j.notes = append(j.notes, fmt.Sprintf("the %s reviewer's own policies did not run, because the target's copy is broken: %v", r.Name, r.Broken))
		}
	}
	err = addReviewers(ctx, c, in.Base, in.Head)
	return secret.MaskAll(c), err
}

func readConfig(tree snapshot.Tree, panel reviewer.Panel) (*config.Config, error) {
	c, err := project.ReadConfig(tree)
	if err != nil {
		return nil, err
	}
	return c, c.Check(panel.Standards())
}

func (j *judges) decisions(audit bool) []gate.Decision {
	var decisions []gate.Decision
	for _, ignore := range j.config.Ignore {
		decisions = append(decisions, gate.Decision{
			Action: gate.Ignore, Fingerprint: ignore.Fingerprint, Reason: ignore.Reason,
			File: config.FileName, Line: j.config.Document.Line(ignore.Node), Older: !audit,
		})
	}
	return decisions
}

// preloadReviewers starts to load the built-in reviewers, so that they are ready when they are asked for.
func preloadReviewers() { work.Start(BuiltIn) }
