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

	"github.com/septet/septet/internal/base/text"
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
		g := gapFinder{ps}
		in, err := g.insightNamed(ctx, id)
		if err != nil {
			return nil, err
		}
		set, err := judges.ReviewersIn(ps.Files())
		if err != nil {
			return nil, err
		}
		drafted := &Drafted{}
		if own := set.OwnNamed(in.Reviewer); own == nil {
			drafted.Paths, err = g.startExtension(in, set.Panel)
		} else {
			drafted.Paths, err = g.addFixture(in, own)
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

func (g gapFinder) insightNamed(ctx context.Context, id string) (*Insight, error) {
	insights, err := g.insights(ctx)
	if err != nil {
		return nil, err
	}
	insights = slices.DeleteFunc(insights, func(in Insight) bool { return !strings.HasPrefix(in.ID, "in_"+strings.TrimPrefix(id, "in_")) })
	switch {
	case len(insights) == 0:
		return nil, &text.Error{Cause: fmt.Sprintf("no insight has the id %q", id), Hint: "septet reviewers gaps lists them"}
	case len(insights) > 1:
		var ids []string
		for _, in := range insights {
			ids = append(ids, in.ID)
		}
		return nil, &text.Error{Cause: id + " is the start of several ids", Hint: "use one of " + strings.Join(ids, ", ")}
	case insights[0].Landed:
		return nil, &text.Error{Cause: insights[0].folder() + " has the fixture of " + insights[0].ID + " already", Hint: "septet reviewers test runs it"}
	case insights[0].Golden == nil:
		return nil, &text.Error{Cause: "there is nothing to draft " + insights[0].ID + " from", Hint: "its text was erased, held no agent file, or was overturned; write the fixture yourself"}
	}
	return &insights[0], nil
}

// startExtension gives a built-in reviewer a folder of the team's own.
func (g gapFinder) startExtension(in *Insight, panel reviewer.Panel) (paths []string, err error) {
	i := slices.IndexFunc(panel, func(r *reviewer.Reviewer) bool { return r.Name == in.Reviewer })
	if i < 0 {
		return nil, &text.Error{Cause: "the " + in.Reviewer + " reviewer is not here any more", Hint: "septet reviewers new " + in.Reviewer + " starts one"}
	}
	files := panel[i].Extension(*in.Golden, in.Fixture)
	folder, err := g.CreateFolder(g.Root, in.folder(), files)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		paths = append(paths, path.Join(folder, name))
	}
	return paths, err
}

func (g gapFinder) addFixture(in *Insight, own *reviewer.Reviewer) ([]string, error) {
	if own.Broken != nil {
		return nil, own.Broken
	}
	edits := map[string]func(string) (string, bool){reviewer.GoldenFile: in.Golden.AddTo, reviewer.SkillFile: own.RaiseVersion}
	before, after := map[string][]byte{}, map[string][]byte{}
	for file, edit := range edits {
		name := path.Join(in.folder(), file)
		was, err := os.ReadFile(filepath.Join(g.Root, name))
		edited, ok := edit(string(was))
		if err != nil || !ok {
			return nil, &text.Error{File: name, Cause: "it cannot be edited, so nothing was written", Hint: "take the draft from septet reviewers gaps --format json"}
		}
		before[name], after[name] = was, []byte(edited)
	}
	written, err := g.CreateFile(g.Root, path.Join(in.folder(), reviewer.FixturesDir, in.Golden.Fixture), []byte(in.Fixture))
	paths := []string{written}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if err == nil {
			written, err = g.ReplaceFile(g.Root, name, before[name], after[name])
			paths = append(paths, written)
		}
	}
	return paths, err
}
