package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/change"
	"github.com/septet/septet/internal/review/extract"
	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/review/judges"
	"github.com/septet/septet/internal/review/plan"
	"github.com/septet/septet/internal/review/reviewer"
)

// Run reviews what the request names, and records that it did.
func Run(ctx context.Context, proj *project.Project, r Request) (*Result, error) {
	arrived := proj.Now()
	judges.Preload() // while git starts
	session, err := r.Reader.Open()
	if err != nil {
		return nil, err
	}
	t, err := openTarget(ctx, proj, r)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	t.leaveOutPages(r.Reader)
	if r.Submit != nil {
		return t.reviewAtServer(ctx, r, arrived)
	}
	opened := work.Start(func() (*ledger.Ledger, error) { return t.OpenLedger(ctx, !r.NoRecord) })
	defer func() {
		if l, _ := opened(); l != nil {
			_ = l.Close() // what was written is durable already
		}
	}()
	if err := t.settle(ctx); err != nil {
		return nil, err
	}
	a, err := t.assess(ctx, r, arrived)
	if err != nil {
		return nil, err
	}
	l, err := opened()
	if session != nil {
		session.Ledger, session.OnlyRead = l, r.NoRecord || a.digest == ""
		session.IsTransient = proj.IsCI() && proj.ChosenDB() == ""
		if err := a.read(ctx, session); err != nil {
			return nil, err
		}
	}
	a.job = r.Job
	var p *gate.Proposal
	if l != nil && a.digest != "" {
		p, err = a.record(ctx, l, r.NoRecord)
	}
	if err != nil {
		a.Warnings = append(a.Warnings, secret.MaskError(err))
	} else if l != nil {
		a.remindOfOverdue(ctx, l)
	}
	a.applyDecisions(ctx, l, p)
	a.locate()
	return a.Result, nil
}

// settle fixes what is to be reviewed, and starts on its digest. No reviewer runs.
func (t *Target) settle(ctx context.Context) error {
	digest := func() func() (string, error) {
		base, head := t.sides()
		paths := t.Paths
		return work.Start(func() (string, error) { return change.Content(ctx, base, head, paths) })
	}
	t.content = digest()
	if !t.guessed {
		return nil
	}
	if content, err := t.content(); content != "" || err != nil {
		return nil //nolint:nilerr // a file that cannot be read is a change, which the review reports
	}
	j, err := judges.In(t.Target, t.BaseName, false)
	if err == nil {
		t.inventory, err = t.fallBack(ctx, j)
	}
	t.content = digest()
	return err
}

// assess runs the reviewers on a settled target.
func (t *Target) assess(ctx context.Context, r Request, arrived time.Time) (*assessment, error) {
	origin := work.Start(func() (gate.Event, error) { return t.Origin(ctx) })
	defer origin() //nolint:errcheck // git must outlive it
	if !r.NoCache {
		t.cache = t.Cache()
	}
	t.forReader = r.Reader.IsWanted() || r.Submit != nil // a server may have a model
	j, c, err := t.build(ctx)
	if err == nil {
		err = refusePins(r.Pins, j.Panel)
	}
	if err == nil && r.NamedByAgent {
		err = t.refusePrivate(j)
	}
	if err != nil {
		return nil, err
	}
	t.noteJudges(c)
	t.noteUnseenAgent(c)
	if len(r.Observed) > 0 {
		if err := t.observe(ctx, j.Config, c, r.Observed); err != nil {
			return nil, err
		}
	}
	digest, digestErr := t.content()
	a, err := conclude(t, j, c, digest, arrived)
	if err != nil {
		return nil, err
	}
	a.Inventory, a.origin = t.inventory, origin
	if digestErr != nil {
		a.Warnings = append(a.Warnings, unidentified(digestErr))
	}
	return a, nil
}

func unidentified(err error) error {
	return problem.New("this content has no digest: "+err.Error(), "an approval covers every byte, so make that file readable")
}

// noteUnseenAgent says so if an audit finds a model's client, but nothing that the code gives that model.
func (t *Target) noteUnseenAgent(c *fact.Change) {
	isSeen := slices.ContainsFunc(c.Pairs, func(pair fact.Pair) bool {
		h := pair.Latest().Head()
		return h.Kind == "tool" || h.Kind == "prompt" && !strings.HasPrefix(h.Agent, extract.Assistant)
	})
	if t.audit && c.ModelClient != "" && !isSeen {
		t.Notes = append(t.Notes, c.ModelClient+" uses a model or a framework, but no tool or prompt was found: "+
			"describe your framework in "+config.ModelsDir+"/, or check in the result of its tools/list")
	}
}

func (t *Target) noteJudges(c *fact.Change) {
	if !t.audit && slices.ContainsFunc(c.Files, func(f fact.File) bool { return f.Path == config.FileName }) {
		note := "a change cannot choose its judges: its " + config.FileName + " applies once it is merged"
		if len(newEntries(c)) > 0 {
			note += ", apart from what it adds under ignore"
		}
		t.Notes = append(t.Notes, note)
	}
	if mode, _ := snapshot.Stat(t.Head, "septet.yml"); mode != snapshot.Missing { // only a hint depends on it
		t.Notes = append(t.Notes, "septet.yml is not read: rename it to "+config.FileName)
	}
	if !t.audit && len(judges.EditedReviewers(c)) > 0 {
		t.Notes = append(t.Notes, "a change cannot choose its judges: its reviewers ran only on their golden sets")
	}
}

func (t *Target) build(ctx context.Context) (*judges.Set, *fact.Change, error) {
	j, err := judges.In(t.Target, t.BaseName, t.audit)
	if err != nil {
		return nil, nil, err
	}
	c, err := j.Build(ctx, change.Input{
		Base: t.Base, Head: t.Head, Paths: t.Paths, Named: t.named, Audit: t.audit, ForReader: t.forReader, Cache: t.cache,
		Progress: t.progress,
	})
	if err == nil && !t.audit {
		c.Taken, err = t.takenFingerprints(ctx, j, c)
	}
	if err == nil && !t.audit {
		err = t.reopenIgnored(ctx, j, c)
	}
	return j, c, err
}

// fallBack finds something worth reading when nothing differs: the named paths
// as they are, or else the last commit that touched the agent. For the latter it
// also returns what the agent consists of.
func (t *Target) fallBack(ctx context.Context, j *judges.Set) (inventory []plan.Step, err error) {
	nothing := "nothing differs from " + cmp.Or(t.BaseName, "an empty tree")
	everything, err := t.Repo.Everything()
	if err != nil {
		return nil, err
	}
	audit := func(why string) error {
		t.Comparison = *everything
		t.audit = true
		t.Notes = append(t.Notes, why)
		if len(t.named) > 0 {
			t.Paths, err = filesAt(t.Head, t.named)
		}
		return err
	}
	if len(t.named) > 0 {
		return nil, audit(nothing + " there, so it is reviewed as if it were new")
	}
	candidates := slices.DeleteFunc(slices.Clone(everything.Paths), func(name string) bool {
		return !extract.MayHoldFacts(name, j.Config) && !code.IsSource(name)
	})
	agent, err := j.Build(ctx, change.Input{
		Base: snapshot.Memory(nil), Head: everything.Head, Paths: candidates, Audit: true, Progress: t.progress,
	})
	if err != nil {
		return nil, err
	}
	files := agent.Coverage.Read
	for _, unread := range agent.Coverage.Unread() {
		files = append(files, unread.File)
	}
	if len(files) == 0 {
		return nil, audit(nothing + ", so every file is reviewed as if it were new")
	}
	commits, err := t.Repo.Log(1, withUnmasked(files, candidates))
	if _, cutOff := errors.AsType[*text.Error](err); cutOff || err == nil && len(commits) == 0 {
		return nil, audit(nothing + " and there is no earlier commit here, so every file is reviewed as if it were new")
	} else if err != nil {
		return nil, err
	}
	last, err := t.Repo.Range(commits[0].ID)
	if _, cutOff := errors.AsType[*text.Error](err); cutOff {
		return nil, audit(nothing + " and this clone has no earlier commit, so every file is reviewed as if it were new")
	} else if err != nil {
		return nil, err
	}
	subject := secret.Mask(commits[0].Subject)
	t.Comparison = *last
	const note = "%s, so this reviews the last commit that touched the agent: %s %s"
	t.Notes = append(t.Notes, fmt.Sprintf(note, nothing, last.HeadName, text.Clip(subject, 72)))
	return plan.Of(agent), nil
}

// Facts returns what is known about the files at the paths, and which were read. Progress is as in a Request.
func Facts(ctx context.Context, proj *project.Project, paths []string, progress func(done, total int)) (*fact.Change, error) {
	for _, name := range paths {
		if !project.Exists(name) {
			return nil, problem.InFile(name, "no such file or folder", "check the spelling")
		}
	}
	t, err := openTarget(ctx, proj, Request{Args: paths, All: true, Progress: progress})
	if err != nil {
		return nil, err
	}
	defer t.Close()
	_, c, err := t.build(ctx)
	return c, err
}

// withUnmasked adds to the names that a change gives its files any real ones that had to be masked.
func withUnmasked(names, paths []string) []string {
	for _, name := range paths {
		if masked := secret.Mask(name); masked != name && slices.Contains(names, masked) {
			names = append(names, name)
		}
	}
	return names
}

// refusePins lets a live review name only the versions that judge it anyway.
func refusePins(pins []string, panel reviewer.Panel) error {
	for _, pin := range pins {
		name, version, _ := strings.Cut(pin, "@")
		if !slices.ContainsFunc(panel, func(r *reviewer.Reviewer) bool { return r.Name == name && r.Version == version }) {
			return problem.New(
				pin+" is not the reviewer in force, and no other may judge a live change",
				"septet replay REVIEW --pin "+pin+" shows what it would say",
			)
		}
	}
	return nil
}
