package judges

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/change"
	"github.com/septet/septet/internal/review/extract"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/review/reviewer"
	"github.com/septet/septet/reviewers"
)

// BuiltIn returns the seven reviewers.
var BuiltIn = sync.OnceValues(func() (reviewer.Panel, error) {
	return panelIn(snapshot.Embedded{Files: reviewers.Files}, ".", reviewer.LoadBuiltIn)
})

type loader func(files snapshot.Tree, dir string, others reviewer.Panel) (*reviewer.Reviewer, error)

func panelIn(files snapshot.Tree, dir string, load loader) (panel reviewer.Panel, err error) {
	folders, err := reviewer.Folders(files, dir)
	for _, folder := range folders {
		r, err := load(files, folder, panel)
		if err != nil {
			return nil, err
		}
		panel = panel.With(r)
	}
	return panel, err
}

// Set holds the reviewers and the configuration that a change is held to.
type Set struct {
	Reviewers
	Config *config.Config
	Notes  []string
	// library is nil if the tree has no models of its own.
	library *library.Library
}

// In reads the reviewers and the configuration from the tree that a change targets, never from the
// change itself. A broken file there gives way to the defaults, since the
// change may be its repair; in an audit it is an error.
func In(tree snapshot.Tree, where string, audit bool) (*Set, error) {
	set, err := ReviewersIn(tree)
	if err == nil && audit {
		err = set.FirstFault()
	}
	if err != nil {
		return nil, err
	}
	j := &Set{Reviewers: set}
	j.Config, err = readConfig(tree, set.Panel)
	if fault, broken := errors.AsType[*text.Error](err); broken && !audit {
		j.Config, err = config.Default(), nil
		j.Notes = append(j.Notes, fmt.Sprintf("the defaults apply, because the configuration on %s is broken: %v", where, fault))
	}
	if err != nil {
		return nil, err
	}
	return j, j.readModels(tree, where, audit)
}

// Build makes the change that these judges will see. Files are masked as they are read;
// here so are their names, and whatever reading them has decoded or put together.
func (j *Set) Build(ctx context.Context, in change.Input) (*fact.Change, error) {
	in.Settings = extract.Settings{Config: j.Config, Standards: j.Panel.Standards(), Library: j.library}
	in.Derive = j.Panel.Deriver(j.Config)
	// A change may add a policy and configure it at once.
	if !in.Audit && slices.ContainsFunc(in.Paths, func(name string) bool { return snapshot.Under(name, config.ReviewersDir) }) {
		proposed, err := ReviewersIn(in.Head)
		if err != nil {
			return nil, err
		}
		standards := proposed.Panel.Standards()
		maps.Copy(standards, in.Settings.Standards)
		in.Settings.Standards = standards
	}
	c, err := change.Build(ctx, in)
	if err != nil || in.Audit {
		return secret.MaskAll(c), err
	}
	// A broken reviewer leaves every review incomplete, except that of its repair.
	for i, r := range j.Panel {
		if r.Broken != nil && slices.Contains(EditedReviewers(c), r.Name) {
			excused := *r
			excused.Broken, j.Panel[i] = nil, &excused
			const note = "the %s reviewer's own policies did not run, because the target's copy is broken: %v"
			j.Notes = append(j.Notes, fmt.Sprintf(note, r.Name, r.Broken))
		}
	}
	err = addReviewers(ctx, c, in.Base, in.Head)
	return secret.MaskAll(c), err
}

func readConfig(tree snapshot.Tree, panel reviewer.Panel) (*config.Config, error) {
	c, err := config.Read(tree)
	if err != nil {
		return nil, err
	}
	return c, c.Check(panel.Standards())
}

// Decisions returns the findings that the configuration ignores.
func (j *Set) Decisions(audit bool) []gate.Decision {
	var decisions []gate.Decision
	for _, ignore := range j.Config.Ignore {
		decisions = append(decisions, gate.Decision{
			Action: gate.Ignore, Fingerprint: ignore.Fingerprint, Reason: ignore.Reason,
			File: config.FileName, Line: j.Config.Document.Line(ignore.Node), Older: !audit,
		})
	}
	return decisions
}

// Preload starts to load the built-in reviewers, so that they are ready when they are asked for.
func Preload() { work.Start(BuiltIn) }

// FromFiles rebuilds a Set from what its Files returned.
func FromFiles(files map[string]string) (*Set, error) {
	contents := map[string][]byte{}
	for name, content := range files {
		contents[name] = []byte(content)
	}
	tree := snapshot.Memory(contents)
	builtIn, err := panelIn(tree, BuiltInDir, reviewer.Load)
	if err != nil {
		return nil, err
	}
	set, err := extend(builtIn, tree)
	if err != nil {
		return nil, err
	}
	c, err := config.Read(tree)
	return &Set{Reviewers: set, Config: c}, err
}

// Excusing returns a panel in which a broken reviewer is let off the review of its own repair.
func Excusing(panel reviewer.Panel, c *fact.Change) reviewer.Panel {
	panel = slices.Clone(panel)
	for i, member := range panel {
		if member.Broken != nil && slices.Contains(EditedReviewers(c), member.Name) {
			panel[i] = new(*member)
			panel[i].Broken = nil
		}
	}
	return panel
}

// BuiltInDir is where recorded judges keep the built-in reviewers. The rest is laid out as in a repository.
const BuiltInDir = "built-in"

// Files returns what the judges were made from, masked.
func (j *Set) Files() map[string]string {
	files := map[string]string{config.FileName: j.Config.Document.Source}
	for _, r := range j.Own {
		addFiles(files, r, r.Dir)
	}
	files = secret.MaskAll(files)
	builtIn, _ := BuiltIn() // the judges were made from them
	for _, r := range builtIn {
		addFiles(files, r, path.Join(BuiltInDir, r.Name))
	}
	return files
}

func addFiles(files map[string]string, r *reviewer.Reviewer, dir string) {
	for _, name := range []string{reviewer.SkillFile, reviewer.PoliciesFile} {
		files[path.Join(dir, name)] = TextOf(r.Files, path.Join(r.Dir, name))
	}
}

// WithReading adds a reader's findings and failures to what the policies found. It takes nothing away.
func (j *Set) WithReading(judgements []reviewer.Judgement, failures map[string][]string, found []finding.Finding) []reviewer.Judgement {
	judgements = slices.Clone(judgements)
	for i := range judgements {
		judgement := &judgements[i]
		citable := judgement.Reviewer.Citable(j.Config)
		for _, f := range found {
			if rule, inForce := citable[f.Policy]; inForce {
				f.Severity, f.Reviewer = min(f.Severity, rule.Severity), judgement.Reviewer.Name
				judgement.Findings = append(slices.Clip(judgement.Findings), f)
			}
		}
		judgement.Errors = slices.Concat(judgement.Errors, failures[judgement.Reviewer.Name])
	}
	return judgements
}

// TextOf returns a file's text, or "" if it is missing or unreadable.
func TextOf(tree snapshot.Tree, name string) string {
	raw, _ := tree.Read(name)
	source, _ := text.Decode(raw)
	return source
}
