package web

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/lessons"
)

// lessonStep is a command on lessons. It is shown as a dry run first, and then taken on the files that the dry run read.
type lessonStep struct {
	// Button is empty for a step that only shows something.
	Title, Advice, Button string
	// Picks means that it takes some of a staged file's items.
	Picks bool
}

var lessonSteps = map[string]lessonStep{
	"promote": {
		Title: "Promote", Button: "Promote", Picks: true,
		Advice: "The reviewers see each lesson first. Once promoted, it is in the agent's prompt.",
	},
	"retract": {Title: "Retract", Button: "Retract", Picks: true, Advice: "This takes the lessons out of the live file again."},
	"save":    {Title: "Save", Button: "Save", Advice: "A saved review outlasts a reset."},
	"graduate": {
		Title: "Plan a graduation", Button: "Keep this plan",
		Advice: "This finds a permanent place for each lesson. Nothing live changes until you merge.",
	},
	"merge":    {Title: "Merge", Button: "Merge", Advice: "Each lesson moves to its permanent place, once the reviewers have seen it."},
	"undo":     {Title: "Undo", Button: "Undo", Advice: "This reverses one operation line by line, so later edits survive."},
	"snapshot": {Title: "Take a baseline", Button: "Take it", Advice: "A reset brings the scope back to this point."},
	"diff":     {Title: "Changes since the baseline"},
	"reset": {
		Title: "Reset", Button: "Reset",
		Advice: "This goes back to the baseline. Promotions stay, and all else that is new moves to the saved pile.",
	},
}

// runStep runs the one of lessonSteps that a request's address names.
func runStep(c *call, pick lessons.Selection) (*lessons.Outcome, error) {
	ctx, proj := c.ctx, c.backend.Project
	switch c.r.PathValue("step") {
	case "promote":
		return lessons.Promote(ctx, proj, pick)
	case "retract":
		return lessons.Retract(ctx, proj, pick)
	case "save":
		return lessons.Save(ctx, proj, pick, "")
	case "graduate":
		return lessons.Graduate(ctx, proj, pick.InScope)
	case "merge":
		reword := strings.TrimSpace(c.Field("reword"))
		return lessons.Merge(ctx, proj, lessons.MergeRequest{Selection: pick, Force: c.Field("force") != "", Reword: reword})
	case "undo":
		return lessons.Undo(ctx, proj, pick.InScope, c.number("operation", -1))
	case "snapshot":
		return lessons.Snapshot(ctx, proj, pick.InScope)
	case "reset":
		return lessons.Restore(ctx, proj, pick.InScope, true)
	}
	return lessons.Diff(ctx, proj, pick.InScope)
}

func selectionIn(c *call) lessons.Selection {
	settle := c.Field("settle")
	return lessons.Selection{
		InScope: scopeIn(c), Name: c.Field("name"), Items: strings.Join(c.r.Form["item"], ","),
		Settlement: lessons.Settlement{Replace: settle == "replace", KeepBoth: settle == "both"},
	}
}

// choices returns the items of the file that a step picks from. The name must be that
// of a staged file, and never any other path, as it may be on the command line.
func (s lessonStep) choices(c *call, pick lessons.Selection) ([]string, error) {
	if !s.Picks {
		return nil, nil
	}
	staged, err := lessons.ListStaging(c.ctx, c.backend.Project, pick.InScope, "")
	for _, file := range staged {
		if file.Path() == pick.Name && len(file.Items) > 0 && (file.Folder == "reviews" || file.Folder == "saved") {
			return file.Items, nil
		}
	}
	return nil, cmp.Or(err, problem.Changed("no lessons are staged as "+text.Clip(pick.Name, 80), "someone may have saved or reset them"))
}

type previewView struct {
	lessonStep
	Name string
	Done *lessons.Outcome
	// Seen names the files that the dry run rested on.
	Seen string
	// Choices are the staged file's items, and Picked those that the dry run took.
	Choices, Picked []string
}

// IsPicked reports whether an item was taken. With none named, all are.
func (v *previewView) IsPicked(item string) bool {
	return len(v.Picked) == 0 || slices.Contains(v.Picked, item)
}

// Has reports whether the dry run did any of these actions.
func (v *previewView) Has(actions ...string) bool {
	return slices.ContainsFunc(v.Done.Acts, func(a lessons.Act) bool { return slices.Contains(actions, a.Action) })
}

func previewPage(c *call) error {
	pick := selectionIn(c)
	step, ok := lessonSteps[c.r.PathValue("step")]
	if !ok {
		return notFound(c)
	}
	choices, err := step.choices(c, pick)
	if err != nil {
		return err
	}
	pick.Preview = true
	done, err := runStep(c, pick)
	if err != nil {
		return err
	}
	v := &previewView{
		lessonStep: step,
		Name:       c.r.PathValue("step"),
		Done:       done,
		Seen:       c.held.put(rand.Text(), done.Seen),
		Choices:    choices,
		Picked:     c.r.Form["item"],
	}
	return c.render("preview", step.Title, v)
}

func takeStep(c *call) error {
	step, ok := lessonSteps[c.r.PathValue("step")]
	pick := selectionIn(c)
	pick.Seen, _ = c.held.get(c.Sent("seen")).(lessons.Seen)
	switch {
	case !ok || step.Button == "":
		return notFound(c)
	case c.Sent("choosing") != "" && pick.Items == "":
		return problem.New("no lesson is ticked", "tick at least one")
	case c.Sent("again") != "":
		return previewPage(c)
	case pick.Seen == nil:
		return problem.Changed("that preview is too old to act on", "nothing was written; this is what would happen now")
	}
	if _, err := step.choices(c, pick); err != nil {
		return err
	}
	done, err := runStep(c, pick)
	switch {
	case err != nil:
		return err
	case done.Unfinished && done.Operation == 0:
		return problem.New("nothing was written", "what stands in the way is shown below")
	}
	return showOutcome(c, done)
}
