package report

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/review/controls"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/review/reviewer"
)

// Explanation writes whichever page was asked for.
func Explanation(w io.Writer, e *review.Explanation, options Options) error {
	t := newTerminal(w, options)
	switch {
	case e.Policy != nil:
		printPolicy(t, e)
	case e.Rule != nil:
		printRule(t, e.Rule)
	case e.Reviewer != nil:
		printReviewer(t, e.Reviewer)
		t.printf("\nversion %s, owned by %s\n", e.Reviewer.Version, e.Reviewer.Owner)
		for line := range strings.SplitSeq(e.Reviewer.Rubric, "\n") {
			t.paragraph("", line)
		}
	case e.Kind != nil:
		t.labelled(bold, e.Kind.Name+":", "%s\n", e.Kind.Doc)
		printFields(t, e.Kind.Fields, "  ")
	default:
		for _, r := range e.Panel {
			printReviewer(t, r)
			t.printf("")
		}
		t.labelled(bold, "conversations:", "What septet scan looks for.")
		for _, rule := range e.Rules {
			t.printf("  %s %s %s",
				pad(rule.ID, 40), t.paint(scanColours[rule.Severity], pad(string(rule.Severity), 11)), t.paint(faint, rule.Where()))
		}
		t.printf("")
		t.paragraph("", "septet explain takes a policy, a rule, a reviewer, or a kind of fact: "+strings.Join(fact.Kinds(), ", ")+".")
	}
	return t.flush()
}

func printReviewer(t *terminal, r *reviewer.Reviewer) {
	t.labelled(bold, r.Name+":", "%s", r.Concern)
	for _, policy := range r.Policies {
		severity := policy.Standard().Severity
		t.printf("  %s %s %s",
			pad(policy.ID, 40), t.paint(severityColours[severity], pad(severity.String(), 11)), t.paint(faint, profilesOf(policy)))
	}
}

func profilesOf(policy *reviewer.Policy) string { return strings.Join(policy.Profiles(), " and ") }

func printPolicy(t *terminal, e *review.Explanation) {
	p := e.Policy
	t.printf("%s (%s reviewer, %s)\n", t.paint(bold, p.ID), e.Reviewer.Name, profilesOf(p))
	t.paragraph("", p.Summary)
	printSection(t, "Why", p.Reason)
	printSection(t, "Fix", p.Recommendation)
	t.heading("Cases")
	for _, check := range p.Checks() {
		for _, c := range check.Cases {
			severity := t.paint(severityColours[c.Severity], pad(c.Severity.String(), 11))
			t.printf("  %s %s", severity, t.fit(reviewer.WithoutPlaceholders(c.Message), t.Width-14))
		}
	}
	printControls(t, p.Frameworks)
	printExample(t, "Fires on", e.Fires)
	printExample(t, "Stays quiet on", e.Quiet)
	how := "In septet.yaml, set policies." + p.ID + " to one of " + strings.Join(finding.SeverityNames, ", ") + "."
	if p.Standard().Floor {
		how = "It is a floor, so it cannot be lowered. To accept one finding, list its fingerprint under ignore in septet.yaml."
	}
	printSection(t, "To change it", how)
}

func printSection(t *terminal, title, prose string) {
	if prose != "" {
		t.heading(title)
		t.paragraph("  ", prose)
	}
}

func printRule(t *terminal, r *rules.Rule) {
	t.printf("%s (%s, %s)\n", t.paint(bold, r.ID), r.Severity, r.Where())
	t.paragraph("", r.Summary+". "+r.Detail)
	if r.LimitUnit != "" {
		t.printf("It fires above %s.", text.Count(r.Limit, r.LimitUnit))
	}
	printSection(t, "Fix", r.Recommendation)
	printSection(t, "Lesson", r.Lesson)
	printSection(t, "To change it", r.HowToTune())
}

func printControls(t *terminal, references []string) {
	var frameworks []string
	labels := map[string][]string{}
	for _, reference := range references {
		control := controls.Parse(reference)
		framework := control.Title()
		if labels[framework] == nil {
			frameworks = append(frameworks, framework)
		}
		labels[framework] = append(labels[framework], control.Label())
	}
	if len(frameworks) > 0 {
		t.heading("Gives evidence for")
	}
	for _, framework := range frameworks {
		t.printf("  %s: %s", framework, strings.Join(labels[framework], ", "))
	}
}

const exampleLines = 14

func printExample(t *terminal, title string, files map[string][]byte) {
	if len(files) == 0 {
		return
	}
	t.heading(title)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		side, file, _ := strings.Cut(name, "/")
		if string(files["base/"+file]) == string(files["head/"+file]) {
			if side == "base" {
				continue
			}
			side = "both"
		}
		t.styled("  ", faint, file+map[string]string{"base": ", before", "head": ", after", "both": ", unchanged"}[side])
		for i, line := range strings.Split(strings.TrimRight(string(files[name]), "\n"), "\n") {
			if i == exampleLines && !t.Verbose {
				t.printf("  %s …", t.paint(blue, "|"))
				break
			}
			t.printf("  %s %s", t.paint(blue, "|"), cut(line, max(t.Width-4, 40)))
		}
	}
}

func printFields(t *terminal, fields []fact.Field, indent string) {
	for _, field := range fields {
		if field.Name != "span" {
			t.printf("%s %s %s", pad(indent+field.Name, 28), t.paint(faint, pad(field.Type, 8)), field.Doc)
			printFields(t, field.Fields, indent+"  ")
		}
	}
}
