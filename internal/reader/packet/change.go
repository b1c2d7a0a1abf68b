package packet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/change"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/review/plan"
	"github.com/septet/septet/internal/review/reviewer"
)

// Change is what packets about a change are made from.
type Change struct {
	*fact.Change
	Panel  reviewer.Panel
	Config *config.Config
	// Found is what the policies found, which a reader need not repeat.
	Found []finding.Finding
	// TextOf returns any file that a reader may look at, with secrets masked. It is nil where the files are not at hand.
	TextOf func(path string) string
}

// Packets asks each reviewer about each part of the change that concerns it. The size of a part is in tokens.
func (c Change) Packets(size int) (packets []*Packet) {
	size *= bytesPerToken
	var parts []part
	if c.Audit {
		parts = c.partsOfAudit(size)
	} else {
		parts = c.partsOfDiff(size)
	}
	plan := plan.Of(c.Change)
	for i, one := range parts {
		context := c.contextOf(one, size)
		written := c.write(one, plan, context, partOf("The diff", i, len(parts)), size)
		kinds := c.kindsIn(one.files())
		for _, r := range c.Panel {
			if len(r.Citable(c.Config)) == 0 || kinds != nil && !kinds.Any(r.Reads) {
				continue
			}
			p := &Packet{
				Reviewer:     r.Name,
				About:        partOf(one.about(), i, len(parts)),
				Task:         changeTask,
				Rubric:       rubricOf(r, c.Config),
				Material:     written,
				rows:         slices.Concat(one.rows, context),
				answerSchema: changeSchema(),
				change:       &reviewedChange{Change: c, reviewer: r},
			}
			packets = append(packets, p.withID(r.Version))
		}
	}
	return packets
}

// kindsIn returns the kinds of fact that some files change. It returns nil if facts do not tell all that
// they do, as with code or any file that the rules made nothing of, which concern every reviewer.
func (c Change) kindsIn(files []string) text.Set {
	kinds, described := text.Set{}, text.Set{}
	for _, pair := range c.Pairs {
		if h := pair.Latest().Head(); h.Kind != "agent" && slices.Contains(files, h.File) {
			kinds[h.Kind], described[h.File] = true, true
		}
	}
	for _, file := range files {
		if !described[file] || isCode(file) {
			return nil
		}
	}
	return kinds
}

// write makes the material of one part.
func (c Change) write(one part, plan []plan.Step, context []row, title string, size int) string {
	files := one.files()
	var steps, found, others []string
	for _, step := range plan {
		if one.has(step.File, step.Line) && step.Kind != "agent" && step.Kind != "reviewer" {
			line := fmt.Sprintf("%s %s %s: %s", step.Action, step.Kind, step.Name, text.Clip(step.Summary, 120))
			steps = append(steps, oneLine(strings.TrimSuffix(line, ": ")))
		}
	}
	changed := c.changedFiles()
	for _, f := range c.Found {
		isTouched := slices.ContainsFunc(changed, func(file fact.File) bool { return file.Path == f.File })
		if one.has(f.File, f.Line) || !isTouched && !c.Audit {
			found = append(found, oneLine(fmt.Sprintf("%s at %s:%d: %s", f.Policy, f.File, f.Line, f.Issue)))
		}
	}
	for _, file := range changed {
		if !c.Audit && !slices.Contains(files, file.Path) {
			others = append(others, oneLine(file.Path))
		}
	}
	for _, skip := range c.surroundings().LeftOut {
		if skip.Reason != change.Staged { // staging a lesson must not void an answer
			others = append(others, oneLine(skip.File+" ("+skip.Reason+")"))
		}
	}
	const mostOfEach = 2000
	var m material
	m.section("The plan", within(steps, min(size/8, mostOfEach)))
	m.section("Found already", within(found, size/8))
	m.section("Changed too, and not shown here", within(others, min(size/16, mostOfEach/2)))
	m.section("The agent's tools, by side effect", within(c.toolsByEffect(files), min(size/8, mostOfEach)))
	m.section("Where arguments go, by rule", within(c.flowsThrough(one), min(size/8, mostOfEach)))
	m.section("Unchanged, and linked to the change", within(c.linked(one), min(size/8, mostOfEach)))
	m.rows(title, one.rows)
	if len(context) > 0 {
		m.WriteByte('\n')
		m.rows("Unchanged code that bears on it", context)
	}
	return m.fenced()
}

func (c Change) surroundings() fact.Surroundings {
	if c.Surroundings == nil {
		return fact.Surroundings{}
	}
	return *c.Surroundings
}

func rubricOf(r *reviewer.Reviewer, c *config.Config) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# You are the %s reviewer\n\n%s\n\n%s\n", r.Name, r.Concern, r.Rubric)
	citable := r.Citable(c)
	var policies []string
	for _, policy := range r.Policies {
		_, inForce := citable[policy.ID]
		if inForce && r.Rule(policy.ID) == nil && slices.Contains(policy.Profiles(), reviewer.Everyday) {
			policies = append(policies, "`"+policy.ID+"`")
		}
	}
	if policies != nil {
		fmt.Fprintf(&out, "\nYou may also cite these, for a breach that the rules missed: %s.\n", strings.Join(policies, ", "))
	}
	return mask(out.String())
}
