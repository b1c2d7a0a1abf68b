package approval

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review/judges"
	"github.com/septet/septet/internal/review/reviewer"
)

// Drafted is an insight that has been written into a reviewer's folder.
type Drafted struct {
	Paths []string
	// Misses are how the reviewer fails the new fixture today.
	Misses []string
}

// DraftGap writes an insight's fixture and golden entry, and raises the reviewer's
// version. What it writes is an ordinary change, for the gate to review.
func DraftGap(ctx context.Context, proj *project.Project, id string) (*Drafted, error) {
	return readLedger(ctx, proj, func(ps *Proposals) (*Drafted, error) {
		in, err := ps.insightNamed(ctx, id)
		if err != nil {
			return nil, err
		}
		set, err := judges.ReviewersIn(ps.Files())
		if err != nil {
			return nil, err
		}
		drafted := &Drafted{}
		if own := set.OwnNamed(in.Reviewer); own == nil {
			drafted.Paths, err = ps.startExtension(in, set.Panel)
		} else {
			drafted.Paths, err = ps.addFixture(in, own)
		}
		if err == nil {
			set, err = judges.ReviewersIn(ps.Files())
		}
		if err != nil {
			return nil, err
		}
		score, err := judges.ScoreFixture(ctx, set.OwnNamed(in.Reviewer), *in.Golden)
		drafted.Misses = score.Misses()
		return drafted, err
	})
}

func (ps *Proposals) insightNamed(ctx context.Context, id string) (*Insight, error) {
	insights, err := ps.insights(ctx)
	if err != nil {
		return nil, err
	}
	insights = slices.DeleteFunc(insights, func(in Insight) bool { return !strings.HasPrefix(in.ID, "in_"+strings.TrimPrefix(id, "in_")) })
	switch {
	case len(insights) == 0:
		return nil, problem.New(fmt.Sprintf("no insight has the id %q", id), "septet reviewers gaps lists them")
	case len(insights) > 1:
		var ids []string
		for _, in := range insights {
			ids = append(ids, in.ID)
		}
		return nil, problem.New(id+" is the start of several ids", "use one of "+strings.Join(ids, ", "))
	case insights[0].Landed:
		return nil, problem.New(insights[0].folder()+" has the fixture of "+insights[0].ID+" already", "septet reviewers test runs it")
	case insights[0].Golden == nil:
		return nil, problem.New(
			"there is nothing to draft "+insights[0].ID+" from",
			"its text was erased, held no agent file, or was overturned; write the fixture yourself",
		)
	}
	return &insights[0], nil
}

// startExtension gives a built-in reviewer a folder of the team's own.
func (ps *Proposals) startExtension(in *Insight, panel reviewer.Panel) ([]string, error) {
	i := slices.IndexFunc(panel, func(r *reviewer.Reviewer) bool { return r.Name == in.Reviewer })
	if i < 0 {
		return nil, problem.New("the "+in.Reviewer+" reviewer is not here any more", "septet reviewers new "+in.Reviewer+" starts one")
	}
	return ps.CreateFolder(ps.Root, in.folder(), panel[i].Extension(*in.Golden, in.Fixture))
}

func (ps *Proposals) addFixture(in *Insight, own *reviewer.Reviewer) ([]string, error) {
	if own.Broken != nil {
		return nil, own.Broken
	}
	edits := map[string]func(string) (string, bool){reviewer.GoldenFile: in.Golden.AddTo, reviewer.SkillFile: own.RaiseVersion}
	before, after := map[string][]byte{}, map[string][]byte{}
	for file, edit := range edits {
		name := path.Join(in.folder(), file)
		was, err := os.ReadFile(filepath.Join(ps.Root, name))
		edited, ok := edit(string(was))
		if err != nil || !ok {
			return nil, problem.InFile(
				name,
				"it cannot be edited, so nothing was written",
				"take the draft from septet reviewers gaps --format json",
			)
		}
		before[name], after[name] = was, []byte(edited)
	}
	written, err := ps.CreateFile(ps.Root, path.Join(in.folder(), reviewer.FixturesDir, in.Golden.Fixture), []byte(in.Fixture))
	paths := []string{written}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if err == nil {
			written, err = ps.ReplaceFile(ps.Root, name, before[name], after[name])
			paths = append(paths, written)
		}
	}
	return paths, err
}
