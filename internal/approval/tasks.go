package approval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
)

// Task is something that someone has to do before a proposal is approved. Who and What make one sentence.
type Task struct {
	Who  string `json:"who"`
	What string `json:"what"`
	// Command does it, if no page can.
	Command string `json:"command,omitempty"`
}

// tasksOf lists what lies between a proposal and its approval. The approval is an event by whoever asks.
func tasksOf(p *gate.Proposal, approval gate.Event) (tasks []Task) {
	isOpen := p.PostHoc != nil || !p.IsDecided() || p.Lapse() != nil || p.State() == gate.RolledBack
	if !isOpen || p.Review == nil || p.IsFinal() {
		return nil
	}
	authors := joinOr(p.CoreAuthors(), "An author")
	if approval.From != "" {
		what := "approves it, which closes its post-hoc review in favour of its approved successor, " + gate.Short(approval.From) + "."
		return []Task{{Who: decidersOf(p.MissingRoles(), " and ", p.Involved(), approval.Solo), What: what}}
	}
	if p.IsErased() {
		tasks = append(tasks, Task{Who: authors, What: "has it reviewed again, since nobody can approve what was erased."})
	}
	bySeverity := map[finding.Severity][]gate.Item{}
	for _, item := range p.Standing() {
		bySeverity[item.Severity] = append(bySeverity[item.Severity], item)
	}
	overturners := decidersOf(p.Review.Approvers, " or ", p.Authors, approval.Solo)
	if n := len(bySeverity[finding.Blocker]); n > 0 {
		what := fmt.Sprintf("overturns %s with a reason, unless an author makes the fix.", text.Count(n, "blocker"))
		tasks = append(tasks, Task{Who: overturners, What: what})
	}
	if n := len(bySeverity[finding.Off]); n > 0 {
		what := fmt.Sprintf("accepts %s that could not be read, unless an author makes the fix.", text.Count(n, "item"))
		tasks = append(tasks, Task{Who: overturners, What: what})
	}
	mustFixes := bySeverity[finding.MustFix]
	if len(mustFixes) > 0 {
		tasks = append(tasks, deferTask(authors, mustFixes))
	}
	return append(tasks, approveTask(p, len(mustFixes) > 0, approval.Solo))
}

func deferTask(authors string, mustFixes []gate.Item) Task {
	task := Task{Who: authors, Command: "septet gate defer " + mustFixes[0].ID + ` --reason "…"`}
	which := "the must-fix"
	if len(mustFixes) > 1 {
		which = fmt.Sprintf("each of %d must-fixes", len(mustFixes))
	}
	task.What = "fixes " + which + " or defers it, commits that, and has it reviewed again. " +
		"If deferrals are the only edit, whoever commits them can still approve, and overturns are kept."
	return task
}

func approveTask(p *gate.Proposal, needsEdit, solo bool) Task {
	task := Task{Who: decidersOf(p.MissingRoles(), " and ", p.Involved(), solo), What: "approves it"}
	if needsEdit {
		task.What = "approves the proposal that this makes"
	}
	if len(p.MissingRoles()) > 1 {
		task.Who = strings.Replace(task.Who, "Someone with the role ", "Someone for each of the roles ", 1)
	}
	if p.PostHoc != nil {
		task.What += ", which closes the post-hoc review"
	}
	task.What += "."
	return task
}

// decidersOf describes who can take a step that some people are barred from.
func decidersOf(roles []string, conjunction string, barred []string, solo bool) string {
	who := "Someone"
	if len(roles) > 0 {
		who += " with the role " + strings.Join(roles, conjunction)
	}
	switch {
	case solo || len(barred) == 0:
		return who
	case len(roles) > 0:
		return who + ", other than " + joinOr(barred, "") + ","
	}
	return who + " other than " + joinOr(barred, "")
}

// joinOr names a few people, or with none gives a word for them.
func joinOr(people []string, otherwise string) string {
	const most = 3
	switch {
	case len(people) == 0:
		return otherwise
	case len(people) > most:
		people = append(slices.Clone(people[:most]), "another author")
	}
	return strings.Join(people, " or ")
}
