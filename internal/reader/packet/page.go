package packet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// signature ends the first line of a page of packets.
const signature = " from Septet"

var pageTitle = text.Pattern(`\A# [\w,]+ packets?` + signature + `\n`)

// IsPage reports whether a text is a page of packets, answered or not.
func IsPage(s string) bool { return pageTitle().MatchString(s) }

const (
	pageStart = "# %s" + signature + "\n\n" +
		"Each packet is the task, one piece of material, and its reviewer's rubric if it has one. " +
		"Answer every packet on its own, in the form at the end of this page.\n\n%s\n"
	pageEnd = "# Your answers\n\n" +
		"Fill in this form, as YAML or JSON, here or in a file of its own, and give it to the same command with `--answers FILE`. " +
		"Each answer has the fields that the task describes. " +
		"Write `findings: []` where you found nothing: a packet that is left blank counts as not read.\n\n```yaml\nanswers:\n%s```\n"
)

// Document returns packets as one Markdown page, which ends in a form for the answers.
// Text that several packets share is written only once.
func Document(packets []*Packet) string {
	if len(packets) == 0 {
		return "# No packets" + signature + "\n\nNo reader has anything to look at here.\n\n```yaml\nanswers: []\n```\n"
	}
	var out strings.Builder
	fmt.Fprintf(&out, pageStart, text.Count(len(packets), "packet"), packets[0].Task)
	var materials, setups []string
	var form, rubrics strings.Builder
	ids := map[string][]string{} // by material
	seenRubrics := text.Set{"": true}
	for _, p := range packets {
		if !seenRubrics[p.Rubric] {
			seenRubrics[p.Rubric] = true
			rubrics.WriteString(strings.Replace(p.Rubric, "second look\n", "second look, for "+p.ID+"\n", 1) + "\n")
		}
		material := p.Material
		if p.Shared != "" {
			if !slices.Contains(setups, p.Shared) {
				setups = append(setups, p.Shared)
				fmt.Fprintf(&out, "# Agent %d\n\n%s\n\n", len(setups), p.Shared)
			}
			material = fmt.Sprintf("Its prompt and tools are under Agent %d.\n\n%s", slices.Index(setups, p.Shared)+1, material)
		}
		if ids[material] == nil {
			materials = append(materials, material)
		}
		ids[material] = append(ids[material], p.ID)
		key := "findings"
		if p.Reviewer == SecondLook {
			key = "verdicts"
		}
		fmt.Fprintf(&form, "  - packet: %s  # material %d\n    %s:\n", p.ID, slices.Index(materials, material)+1, key)
		if p.Reviewer == Conversations {
			form.WriteString("    goal: {reason: \"\", outcome: \"\"}\n")
		}
	}
	for i, material := range materials {
		fmt.Fprintf(&out, "# Material %d\n\nFor: %s\n\n%s\n\n", i+1, strings.Join(ids[material], ", "), material)
	}
	out.WriteString(rubrics.String())
	fmt.Fprintf(&out, pageEnd, &form)
	return out.String()
}
