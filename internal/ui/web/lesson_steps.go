package web

import (
	"crypto/rand"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/review"
)

// lessonStep is a command on lessons. It is shown as a dry run first, and then taken on the files that the dry run read.
type lessonStep struct {
	// Button is empty for a step that only shows something.
	Title, Advice, Button string
	// Picks means that it takes some of a staged file's items, and OnlyStaged that it leaves those that are live.
	Picks, OnlyStaged bool
}

var lessonSteps = map[string]lessonStep{
	"promote": {
		Title: "Promote", Button: "Promote", Picks: true, OnlyStaged: true,
		Advice: "The reviewers see each lesson first. Once promoted, it is in the agent's prompt.",
	},
	"discard": {
		Title: "Discard", Button: "Discard", Picks: true, OnlyStaged: true,
		Advice: "A discarded lesson never goes live, and a scan does not stage it again. You can undo this.",
	},
	"retract": {Title: "Retract", Button: "Retract", Picks: true, Advice: "This takes the lessons out of the live file again."},
	"save":    {Title: "Save", Button: "Save", Advice: "This keeps it in the saved pile, which a reset leaves alone. Nothing goes live."},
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
	case "discard":
		return lessons.Discard(ctx, proj, pick)
	case "retract":
		return lessons.Retract(ctx, proj, pick)
	case "save":
		return lessons.Save(ctx, proj, pick, "")
	case "graduate":
		return lessons.Graduate(ctx, proj, pick.InScope)
	case "merge":
		return lessons.Merge(ctx, proj, lessons.MergeRequest{Selection: pick})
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
	return lessons.Selection{InScope: scopeIn(c), Name: c.Field("name"), Items: strings.Join(c.r.Form["item"], ","), Answers: answersIn(c)}
}

// choices returns the items that a step picks from.
func (s lessonStep) choices(c *call) ([]stagedLesson, error) {
	if !s.Picks {
		return nil, nil
	}
	file, err := stagedNamed(c)
	if s.OnlyStaged && file.Has("staged") {
		return slices.DeleteFunc(file.Lessons(), func(l stagedLesson) bool { return l.State != "staged" }), nil
	}
	return file.Lessons(), err
}

type previewView struct {
	lessonStep
	Name string
	Done *lessons.Outcome
	// Seen names the files that the dry run rested on.
	Seen string
	// Choices are the staged file's items, and Picked the indexes of those that the dry run took.
	Choices []stagedLesson
	Picked  []string
	// Questions stay on the page once answered, so that an answer can be changed.
	Questions []question
	// Carried are the answers, by field, whose questions other answers have since hidden.
	Carried map[string]string
}

// IsPicked reports whether an item was taken.
func (v *previewView) IsPicked(item int) bool { return slices.Contains(v.Picked, strconv.Itoa(item)) }

// Acts are those of the dry run that ask nothing.
func (v *previewView) Acts() []lessons.Act {
	return slices.DeleteFunc(slices.Clone(v.Done.Acts), func(a lessons.Act) bool { return kindOfQuestion(v.Name, a) != "" })
}

// Objections are the reviewers' findings, but for conflicts, which are asked as questions.
func (v *previewView) Objections() *review.Result {
	if v.Done.Review == nil {
		return nil
	}
	result := *v.Done.Review
	result.Findings = slices.DeleteFunc(slices.Clone(result.Findings), func(f finding.Finding) bool { return f.Case == "conflict" })
	return &result
}

// Has reports whether the dry run did any of these actions.
func (v *previewView) Has(actions ...string) bool {
	return slices.ContainsFunc(v.Done.Acts, func(a lessons.Act) bool { return slices.Contains(actions, a.Action) })
}

func previewPage(c *call) error {
	step, ok := lessonSteps[c.r.PathValue("step")]
	if !ok {
		return notFound(c)
	}
	choices, err := step.choices(c)
	if err != nil {
		return err
	}
	v := &previewView{lessonStep: step, Name: c.r.PathValue("step"), Choices: choices, Picked: c.r.Form["item"], Carried: answerFields(c)}
	if len(v.Picked) == 0 {
		for _, l := range choices {
			v.Picked = append(v.Picked, strconv.Itoa(l.Index))
		}
	}
	if err := v.dryRun(c); err != nil {
		return err
	}
	for _, q := range v.Questions {
		delete(v.Carried, q.Field())
	}
	v.Seen = c.held.put(rand.Text(), v.Done.Seen)
	return c.render("preview", step.Title, v)
}

// dryRun runs the step with no answers, to find what it asks, and then with those that were given.
func (v *previewView) dryRun(c *call) (err error) {
	pick := selectionIn(c)
	answers := pick.Answers
	pick.Preview, pick.Items, pick.Answers = true, strings.Join(v.Picked, ","), nil
	if v.Done, err = runStep(c, pick); err != nil {
		return err
	}
	acts := v.Done.Acts
	if len(answers) > 0 {
		pick.Answers = answers
		answered, err := runStep(c, pick)
		if err != nil { // such as a rewording that is too long: the form stays, to be corrected
			c.Problem = c.problemOf(err)
		} else {
			v.Done, acts = answered, slices.Concat(acts, answered.Acts)
		}
	}
	v.Questions = questionsIn(v.Name, acts)
	return nil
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
	if _, err := step.choices(c); err != nil {
		return err
	}
	done, err := runStep(c, pick)
	switch {
	case err != nil:
		return err
	case done.Unfinished && done.Operation == 0:
		return problem.New("nothing was written", "what stands in the way, or still needs an answer, is shown below")
	}
	return showOutcome(c, done)
}
