package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review"
)

// Markdown writes a review for a pull request.
type Markdown struct {
	// Blobs is the address below which a commit and a path name a file. Without it nothing is linked.
	Blobs string
	// TakesCommands means that "/septet overturn" comments are read.
	TakesCommands bool
	// Verbose lists everything, however long that is.
	Verbose bool
}

const (
	// longestPage leaves room for a marker within the 65,536 characters of a comment.
	longestPage = 65_000
	// planInSight is how many lines of a long plan are not folded away, so that the findings stay near the top.
	planInSight = 20
)

var (
	verdictSigns  = map[gate.Verdict]string{gate.Denied: "⛔", gate.Held: "✋", gate.Incomplete: "⚠️", gate.Ready: "🟢"}
	severitySigns = map[finding.Severity]string{finding.Blocker: "🔴", finding.MustFix: "🟠", finding.ShouldFix: "🟡", finding.Nit: "⚪"}
)

// page is one attempt at writing a review.
type page struct {
	Markdown
	*review.Result
	most   int // entries in any one list
	blocks []string
}

// Review gives the verdict, the plan, the findings and what was not read. To
// fit in a comment every list is shortened, so that no section is lost.
func (m Markdown) Review(r *review.Result) string {
	most := 64
	if m.Verbose {
		most = 1 << 30
	}
	for ; ; most /= 2 {
		p := &page{Markdown: m, Result: r, most: most}
		p.verdict()
		p.plan()
		p.findings("Findings", r.Findings, false)
		p.findings("Advisory findings", r.Advisory, true)
		p.section("Decisions", slices.Concat(p.deferrals(false), proses(decisionsOn(r, m.Verbose))))
		p.unread()
		p.coverage()
		if whole := p.String(); len(whole) <= longestPage || m.Verbose || most == 0 {
			return whole
		}
	}
}

func (p *page) String() string { return strings.Join(p.blocks, "\n\n") + "\n" }

func (p *page) add(format string, args ...any) {
	p.blocks = append(p.blocks, fmt.Sprintf(format, args...))
}

func (p *page) list(items []string) {
	if rest := len(items) - p.most; rest > 0 {
		items = append(items[:p.most:p.most], fmt.Sprintf("… and %d more", rest))
	}
	if len(items) > 0 {
		p.add("- %s", strings.Join(items, "\n- "))
	}
}

func (p *page) section(title string, items []string) {
	if len(items) > 0 {
		p.add("### %s", title)
		p.list(items)
	}
}

func proses(lines []string) (out []string) {
	for _, line := range lines {
		out = append(out, prose(line))
	}
	return out
}

func (p *page) verdict() {
	grounds, _ := groundsOf(p.Result)
	if p.Verdict == gate.Ready {
		grounds = "ready " + grounds
	}
	if len(p.Unread()) > 0 && p.Verdict != gate.Incomplete {
		grounds += ", and part of the change was not read"
	}
	p.add("## %s Septet: %s", verdictSigns[p.Verdict], p.Verdict)
	p.add("**%s.**", strings.ToUpper(grounds[:1])+grounds[1:])
	p.list(slices.Concat(p.ignoredHere(), p.deferrals(true), proses(p.Notes)))
}

func (p *page) ignoredHere() (items []string) {
	for _, answer := range p.Excused() {
		if f, d := answer.Finding, answer.Decision; d.Action == gate.Ignore {
			items = append(items, fmt.Sprintf("**Ignored by this change** in %s: %s, %s (%s). Its reason: %s",
				code(fileLine(d.File, d.Line)), f.Severity, prose(issueWithAlike(f)), code(f.Policy), prose(d.Reason)))
		}
	}
	return items
}

func (p *page) deferrals(inChange bool) (items []string) {
	for _, answer := range p.Settled {
		if f, d := answer.Finding, answer.Decision; d.Action == gate.Defer && d.InChange == inChange {
			by := "Deferred"
			if inChange {
				by = "**Deferred by this change**"
			}
			items = append(items,
				fmt.Sprintf("%s in %s, %s: %s (%s)", by, code(d.File), expiry(prose(d.Expires)), prose(f.Issue), code(f.Policy)))
		}
	}
	return items
}

// plan is a diff block, which a forge colours by the sign in the first column.
func (p *page) plan() {
	options := Options{Width: 120, Verbose: p.Verbose}
	var lines []string
	if p.Audit {
		p.add("### Agent")
		lines = linesOf(options, func(t *terminal) { printInventory(t, p.Plan) })
		lines[0] = strings.Replace(lines[0], "Agent:", "      ", 1)
	} else {
		p.add("### Plan: %s → %s", code(cmp.Or(p.Base, "nothing")), code(p.Head))
		lines = linesOf(options, func(t *terminal) { printPlan(t, p.Result) })[1:]
		if len(p.Plan)+len(p.Coverage.NotUnderstood) == 0 {
			p.add("%s", strings.TrimSpace(lines[0]))
			return
		}
	}
	for i, line := range lines {
		rest := strings.TrimLeft(line, " ")
		if sign, isSigned := map[string]string{"+ ": "+", "- ": "-", "~ ": "!"}[rest[:min(2, len(rest))]]; isSigned {
			lines[i] = sign + line[2:len(line)-len(rest)] + rest[1:]
		} else if p.Audit {
			lines[i] = "• " + rest
		}
	}
	if rest := len(lines) - 2*p.most; rest > 0 {
		lines = append(lines[:2*p.most], "… and "+text.Count(rest, "more line"))
	}
	if len(lines) <= planInSight+planInSight/2 {
		p.add("%s", diffBlock(lines))
		return
	}
	p.add("%s", diffBlock(lines[:planInSight]))
	p.add("<details><summary>The rest of the plan</summary>\n\n%s\n\n</details>", diffBlock(lines[planInSight:]))
}

func (p *page) findings(title string, all []finding.Finding, isAdvice bool) {
	if len(all) == 0 {
		return
	}
	p.add("### %s", title)
	if isAdvice {
		p.add("These do not count towards the verdict: %s.", prose(p.Reading.Advisory))
	}
	left := len(all)
	for i, group := range byCase(all, false) {
		if i == p.most {
			p.add("… and %s, which `septet review` lists.", text.Count(left, "more finding"))
			break
		}
		left -= len(group)
		f := group[0]
		p.add("%s", headline(f, onlyIf(isAdvice, "advisory ")))
		detail := &page{Markdown: p.Markdown, Result: p.Result, most: p.most}
		detail.add("%s", p.link(f))
		detail.source(f)
		var steps []string
		for _, step := range f.Way() {
			steps = append(steps, code(fileLine(step.File, step.Line))+": "+prose(step.Text))
		}
		detail.list(steps)
		detail.advice(f, isAdvice)
		var repeats []string
		for _, repeat := range group[1:] {
			repeats = append(repeats, fmt.Sprintf("Also %s: %s (%s)", p.link(repeat), prose(repeat.Issue), code(repeat.Fingerprint)))
		}
		detail.list(repeats)
		p.add("%s", strings.ReplaceAll("> "+strings.ReplaceAll(strings.Join(detail.blocks, "\n\n"), "\n", "\n> "), "> \n", ">\n"))
	}
}

func headline(f finding.Finding, prefix string) string {
	return fmt.Sprintf("%s **%s%s:** %s", severitySigns[f.Severity], prefix, f.Severity, prose(f.Issue))
}

func (p *page) link(f finding.Finding) string {
	at := p.Places[f.Fingerprint].Exact
	name := code(fileLine(at.File, at.Line))
	if p.Blobs != "" && at.Commit != "" {
		name = fmt.Sprintf("[%s](%s/%s/%s#L%d)", name, p.Blobs, at.Commit, urlPath(at.File), at.Line)
	}
	if f.Old {
		return name + " on " + code(p.Base)
	}
	return name
}

func (p *page) source(f finding.Finding) {
	t := &terminal{Options: Options{Width: 100}}
	line, _, _ := t.window(f.Label, 0)
	line = strings.TrimSpace(string(escape(line)))
	if strings.Trim(line, "{[-") == "" {
		return // an opening bracket says nothing
	}
	sign := "  "
	if f.Old {
		sign = "- "
	}
	p.add("%s", diffBlock([]string{fmt.Sprintf("%s%d | %s", sign, p.Places[f.Fingerprint].Exact.Line, line)}))
}

func (p *page) advice(f finding.Finding, isAdvice bool) {
	p.add("**Why:** %s\\\n**Fix:** %s", prose(f.Reason), prose(f.Recommendation)+
		onlyIf(len(f.Edits) > 0, " "+code("septet review --fix")+" makes the edit."))
	about := []string{code(f.Policy), prose(reviewerOf(f))}
	switch {
	case !isAdvice && f.Severity == finding.Blocker && p.TakesCommands:
		about = append(about, "if it is wrong, someone other than the author can comment "+overturnOf(f.Fingerprint))
	case !isAdvice && f.Severity == finding.MustFix:
		about = append(about, "to put it off, run "+code("septet gate defer "+f.Fingerprint+" --reason …"),
			"if it is wrong, "+ignoreHint(f, code))
	default:
		about = append(about, code(f.Fingerprint))
	}
	p.add("<sub>%s</sub>", strings.Join(about, " · "))
}

func overturnOf(fingerprint string) string {
	return code("/septet overturn " + fingerprint + " REASON")
}

func (p *page) unread() {
	var items []string
	for _, u := range p.Unread() {
		item := code(strings.TrimSuffix(fileLine(u.File, u.Line), ":0")) + ": " + prose(u.Reason) + "."
		if u.Reviewer != "" {
			item = "The " + prose(u.Reviewer) + " reviewer could not finish: " + prose(u.Reason) + "."
		}
		if u.Hint != "" {
			item += " **Fix:** " + prose(u.Hint) + "."
		}
		if p.TakesCommands {
			item += " To accept it unread: " + overturnOf(u.Fingerprint)
		}
		items = append(items, item)
	}
	for _, gap := range p.Coverage.Gaps {
		items = append(items, code(fileLine(gap.File, gap.Line))+" has "+prose(gap.Reason)+"; the rest of the file was read.")
	}
	p.section("Not read", items)
}

// coverage is folded away, behind the line that sums it up.
func (p *page) coverage() {
	p.add("<details><summary>%s read, %s skipped</summary>",
		text.Count(len(p.Coverage.Read), "agent file"), number(len(p.Coverage.Skipped)))
	lines := linesOf(Options{}, func(t *terminal) {
		printReviewers(t, p.Result)
		printNotRun(t, p.Result)
		printNotShown(t, p.Result)
		printReading(t, p.Reading)
		printEvalsOfChange(t, p.Evals)
	})
	summary := linesOf(Options{}, func(t *terminal) { printCoverage(t, p.Coverage) })[0]
	if _, skipped, ok := strings.Cut(summary, ": "); ok {
		lines = append(lines, "skipped: "+skipped)
	}
	items := proses(lines)
	for _, file := range p.Coverage.Read {
		items = append(items, "read "+code(file))
	}
	p.list(items)
	p.add("</details>")
}
