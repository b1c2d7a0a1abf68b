package demo

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/examples"
	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/project/git"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/team"
)

// demoBranch is a made-up line of work, and what people did about its last push.
type demoBranch struct {
	Branch, Subject, By string
	HoursAgo            int `yaml:"hours_ago"`
	Pushes              [][]demoEdit
	Steps               []demoStep
}

// demoEdit adds a line to a file, replaces Old in it, or copies an example over it.
type demoEdit struct{ File, Add, Old, New, Copy string }

type demoStep struct {
	Action     gate.Action
	By, Reason string
}

// demoDays is how far back the demo's history goes.
const demoDays = 56

func playChanges(ctx context.Context, server *team.Server, now time.Time) error {
	var story struct{ Routine, Open []demoBranch }
	if err := readStory("changes.yaml", &story); err != nil {
		return err
	}
	var branches []demoBranch
	for days := demoDays; days > 3; days -= 2 {
		b := story.Routine[len(branches)%len(story.Routine)]
		b.HoursAgo, b.Steps = 24*days, []demoStep{{Action: gate.Approve, By: "you"}}
		b.Steps = append(b.Steps, slices.Repeat([]demoStep{{Action: gate.Advance, By: b.By}}, len(gate.Stages)-1)...)
		branches = append(branches, b)
	}
	trunk := map[string][]byte{}
	err := fs.WalkDir(demoAgent(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			trunk[name], err = fs.ReadFile(demoAgent(), name)
		}
		return err
	})
	for n, b := range append(branches, story.Open...) {
		if err == nil {
			fill := strings.NewReplacer("{n}", fmt.Sprint(n+1), "{key}", fmt.Sprintf("%.16x", sha256.Sum256([]byte(b.Branch))))
			err = playBranch(ctx, server, b, trunk, fill, now.Add(-time.Duration(b.HoursAgo)*time.Hour))
		}
	}
	return err
}

func playBranch(
	ctx context.Context, server *team.Server, b demoBranch, trunk map[string][]byte, fill *strings.Replacer, at time.Time,
) (err error) {
	const pause = 20 * time.Minute
	head := maps.Clone(trunk)
	from := git.Origin{Authors: []string{demoAddress(b.By)}, Branch: b.Branch, Subject: b.Subject}
	var p *gate.Proposal
	for _, push := range b.Pushes {
		for _, edit := range push {
			if head[edit.File], err = edit.apply(string(head[edit.File]), fill); err != nil {
				return err
			}
		}
		if p, err = review.RecordMadeUp(ctx, server.Ledger, snapshot.Memory(trunk), snapshot.Memory(head), from, at); err != nil {
			return err
		}
		at = at.Add(pause)
	}
	_, err = server.Ledger.Update(ctx, p.Digest, func(*gate.Proposal) (drafts []ledger.Draft, _ error) {
		stage := 0
		for _, step := range b.Steps {
			e := gate.Event{Action: step.Action, Time: at, Actor: demoAddress(step.By)}
			at = at.Add(pause)
			switch step.Action {
			case gate.Advance:
				stage++
				e.Stage = gate.Stages[stage]
			case gate.Emergency:
				e.Stage = gate.Stages[len(gate.Stages)-1]
				drafts = append(drafts, approval.EmergencyDrafts(review.WithNote(e, step.Reason, ""))...)
				continue
			default:
			}
			drafts = append(drafts, review.WithNote(e, step.Reason, ""))
		}
		return drafts, nil
	})
	return err
}

func (e demoEdit) apply(content string, fill *strings.Replacer) ([]byte, error) {
	switch {
	case e.Copy != "":
		return examples.Files.ReadFile(e.Copy)
	case e.Add != "":
		return []byte(content + fill.Replace(e.Add) + "\n"), nil
	case !strings.Contains(content, e.Old):
		return nil, fmt.Errorf("the demo's %s does not hold %q", e.File, e.Old)
	}
	return []byte(strings.Replace(content, e.Old, fill.Replace(e.New), 1)), nil
}
