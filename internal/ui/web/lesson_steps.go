package web

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/project"
)

// lessonStep is a command on lessons. Each is shown as a dry run first, and then taken on just those files.
type lessonStep struct {
	Title, Advice, Button string
	// Picks means that it takes some of a staged file's items.
	Picks bool
	run   func(context.Context, *call, lessons.Selection) (*lessons.Outcome, error)
}

func onScope(run func(context.Context, *project.Project, lessons.InScope) (*lessons.Outcome, error)) func(context.Context, *call, lessons.Selection) (*lessons.Outcome, error) {
	return func(ctx context.Context, c *call, p lessons.Selection) (*lessons.Outcome, error) {
		return run(ctx, c.backend.Project, p.InScope)
	}
}

var lessonSteps = map[string]lessonStep{
	"promote": {"Promote", "The reviewers see each lesson first. Once promoted, it is in the agent's prompt.", "Promote", true,
		func(ctx context.Context, c *call, p lessons.Selection) (*lessons.Outcome, error) {
			return lessons.Promote(ctx, c.backend.Project, p)
		}},
	"retract": {"Retract", "This takes the lessons out of the live file again.", "Retract", true,
		func(ctx context.Context, c *call, p lessons.Selection) (*lessons.Outcome, error) {
			return lessons.Retract(ctx, c.backend.Project, p)
		}},
	"save": {"Save", "A saved review outlasts a reset.", "Save", false,
		func(ctx context.Context, c *call, p lessons.Selection) (*lessons.Outcome, error) {
			return lessons.Save(ctx, c.backend.Project, p, "")
		}},
	"graduate": {"Plan a graduation", "This finds a permanent place for each lesson. Nothing live changes until you merge.", "Keep this plan", false, onScope(lessons.Graduate)},
	"merge": {"Merge", "Each lesson moves to its permanent place, once the reviewers have seen it.", "Merge", false,
		func(ctx context.Context, c *call, p lessons.Selection) (*lessons.Outcome, error) {
			return lessons.Merge(ctx, c.backend.Project, lessons.MergeRequest{Selection: p, Force: c.Field("force") != "", Reword: strings.TrimSpace(c.Field("reword"))})
		}},
	"undo": {"Undo", "This reverses one operation line by line, so later edits survive.", "Undo", false,
		func(ctx context.Context, c *call, p lessons.Selection) (*lessons.Outcome, error) {
			return lessons.Undo(ctx, c.backend.Project, p.InScope, c.number("operation", -1))
		}},
	"snapshot": {"Take a baseline", "A reset brings the scope back to this point.", "Take it", false, onScope(lessons.Snapshot)},
	"diff":     {"Changes since the baseline", "", "", false, onScope(lessons.Diff)},
	"reset": {"Reset", "This goes back to the baseline. Promotions stay, and all else that is new moves to the saved pile.", "Reset", false,
		onScope(func(ctx context.Context, proj *project.Project, in lessons.InScope) (*lessons.Outcome, error) {
			return lessons.Restore(ctx, proj, in, true)
		})},
}

func selectionIn(c *call) lessons.Selection {
	settle := c.Field("settle")
	return lessons.Selection{
		InScope: scopeIn(c), Name: c.Field("name"), Items: strings.Join(c.r.Form["item"], ","),
		Settlement: lessons.Settlement{Replace: settle == "replace", KeepBoth: settle == "both"},
	}
}

// choices returns the items of the file that a step picks from. Its name is
// one of the piles' here, and never a path as it may be on the command line.
func (s lessonStep) choices(c *call, pick lessons.Selection) ([]string, error) {
	if !s.Picks {
		return nil, nil
	}
	staged, err := lessons.ListStaging(c.r.Context(), c.backend.Project, pick.InScope, "")
	for _, file := range staged {
		if file.Path() == pick.Name && len(file.Items) > 0 && (file.Pile == "reviews" || file.Pile == "saved") {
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

// Has reports whether anything came to a certain end.
func (v *previewView) Has(actions ...string) bool {
	return slices.ContainsFunc(v.Done.Acts, func(a lessons.Act) bool { return slices.Contains(actions, a.Action) })
}

func previewPage(c *call) error {
	ctx, pick := c.r.Context(), selectionIn(c)
	step, ok := lessonSteps[c.r.PathValue("step")]
	if !ok {
		return notFound(c)
	}
	choices, err := step.choices(c, pick)
	if err != nil {
		return err
	}
	pick.Preview = true
	done, err := step.run(ctx, c, pick)
	if err != nil {
		return err
	}
	v := &previewView{lessonStep: step, Name: c.r.PathValue("step"), Done: done, Seen: c.held.put(done.Seen), Choices: choices, Picked: c.r.Form["item"]}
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
		return &text.Error{Cause: "no lesson is ticked", Hint: "tick at least one"}
	case c.Sent("again") != "":
		return previewPage(c)
	case pick.Seen == nil:
		return problem.Changed("that preview is too old to act on", "nothing was written; this is what would happen now")
	}
	if _, err := step.choices(c, pick); err != nil {
		return err
	}
	done, err := step.run(c.r.Context(), c, pick)
	switch {
	case err != nil:
		return err
	case done.Unfinished && done.Operation == 0:
		return &text.Error{Cause: "nothing was written", Hint: "what stands in the way is shown below"}
	}
	return showOutcome(c, done)
}
