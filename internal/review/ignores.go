package review

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/review/judges"
	"github.com/septet/septet/internal/review/marker"
	"github.com/septet/septet/internal/review/reviewer"
)

// This file turns the ignores that a change brings with it, in comments and in septet.yaml, into decisions.

// ignores are those of one change.
type ignores struct {
	decisions []gate.Decision
	// idle are the comments that stand beside no finding of their policy.
	idle []comment
}

// comment is a marker in a file of the head.
type comment struct {
	marker.Marker
	file string
	// isNew means that the change wrote it.
	isNew bool
}

// ignoresOf gives each comment at most one of the findings, which must be sorted.
func ignoresOf(c *fact.Change, findings []finding.Finding) ignores {
	var all ignores
	for _, entry := range newEntries(c) {
		all.decisions = append(all.decisions, decisionsOf(entry, findings)...)
	}
	open := slices.Clone(findings)
	for _, m := range commentsOf(c, findings) {
		i := slices.IndexFunc(open, m.isBeside)
		if i < 0 {
			all.idle = append(all.idle, m)
			continue
		}
		all.decisions = append(all.decisions, gate.Decision{
			Action: gate.Ignore, Fingerprint: open[i].Fingerprint, Reason: m.Reason, File: m.file, Line: m.Line,
			InChange: m.isNew, InComment: true, Stale: !m.isNew && !c.Audit,
		})
		open = slices.Delete(open, i, i+1)
	}
	return all
}

// decisionsOf returns what a new entry decides. Policies judge before a reader does, so they object
// to an entry for a reader's finding, as one that names nothing. The entry answers that objection too.
func decisionsOf(entry *fact.ReviewSetting, findings []finding.Finding) []gate.Decision {
	d := gate.Decision{
		Action: gate.Ignore, Fingerprint: entry.Name, Reason: entry.Value, File: entry.File, Line: entry.Line, InChange: true,
	}
	decisions := []gate.Decision{d}
	if !slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Reader != "" && d.Names(f) }) {
		return decisions
	}
	for _, f := range findings {
		if f.Policy == weakeningPolicy && f.File == entry.File && f.Span == entry.SpanOf("self") {
			d.Fingerprint = f.Fingerprint
			decisions = append(decisions, d)
		}
	}
	return decisions
}

const weakeningPolicy = "review_is_not_weakened"

// isBeside allows for a finding's last line too, which is where formatters move a comment.
func (m comment) isBeside(f finding.Finding) bool {
	isTrailing := m.Line == m.About
	return f.Policy == m.Policy && f.File == m.file && !f.Old && (m.About == f.Line || isTrailing && m.Line == f.EndLine)
}

// newEntries returns what the change adds under ignore in septet.yaml.
func newEntries(c *fact.Change) (entries []*fact.ReviewSetting) {
	for _, pair := range c.Pairs {
		setting, ok := pair.Now.(*fact.ReviewSetting)
		if ok && setting.Class == "ignore" && pair.Was == nil && !c.Audit {
			entries = append(entries, setting)
		}
	}
	return entries
}

// commentsOf returns the markers in source code, in agent files and in files with findings. The new ones come first.
func commentsOf(c *fact.Change, findings []finding.Finding) []comment {
	wanted := text.Set{}
	for _, f := range findings {
		wanted[f.File] = true
	}
	for _, file := range c.Coverage.Read {
		wanted[file] = true
	}
	formerly := map[string]string{}
	for _, file := range c.Files {
		formerly[file.Path] = file.OldPath
	}
	var fresh, older []comment
	for _, file := range slices.Sorted(maps.Keys(c.HeadText)) {
		if !wanted[file] && !code.IsSource(file) {
			continue
		}
		markers := marker.Find(c.HeadText[file])
		if len(markers) == 0 {
			continue
		}
		// Of several with the same words, any could be the new one.
		gained := map[[2]string]int{}
		for _, m := range markers {
			gained[[2]string{m.Policy, m.Reason}]++
		}
		for _, m := range marker.Find(c.BaseText[cmp.Or(formerly[file], file)]) {
			gained[[2]string{m.Policy, m.Reason}]--
		}
		for _, m := range markers {
			if !c.Audit && gained[[2]string{m.Policy, m.Reason}] > 0 {
				fresh = append(fresh, comment{Marker: m, file: file, isNew: true})
			} else {
				older = append(older, comment{Marker: m, file: file})
			}
		}
	}
	return append(fresh, older...)
}

// notes say which comments do nothing. An older one is left to an audit, which sees the findings that a change does not.
func (all ignores) notes(panel reviewer.Panel, wholeTree bool) (notes []string) {
	for _, m := range all.idle {
		owner := panel.Owner(m.Policy)
		at := fmt.Sprintf("%s:%d: the %s comment", m.file, m.Line, marker.Word)
		switch {
		case !m.isNew && !wholeTree:
		case owner == nil:
			hint := text.Suggest(m.Policy, slices.Sorted(maps.Keys(panel.Standards())))
			notes = append(notes, strings.TrimSuffix(at+" must name a policy, and then give a reason; "+hint, "; "))
		case owner.Rule(m.Policy) == nil: // only a reader can tell for a rubric's rule
			notes = append(notes, fmt.Sprintf("%s is unused: line %d has no finding of %s", at, m.About, m.Policy))
		}
	}
	return notes
}

// reopenIgnored makes a change answer for the older findings that it ignores, so that its approver sees them,
// and so that a blocker still needs an overturn. The head is audited only if an ignore fits none of the change's own.
func (t *Target) reopenIgnored(ctx context.Context, j *judges.Set, c *fact.Change) error {
	entries := newEntries(c)
	if len(entries) == 0 && !slices.ContainsFunc(commentsOf(c, nil), func(m comment) bool { return m.isNew }) {
		return nil
	}
	own, _ := judgeAll(j, c)
	slices.SortFunc(own, finding.ByUrgency)
	entries = slices.DeleteFunc(entries, func(entry *fact.ReviewSetting) bool {
		entry.Answers = slices.ContainsFunc(own, gate.Decision{Fingerprint: entry.Name}.Names)
		return entry.Answers
	})
	idle := slices.DeleteFunc(ignoresOf(c, own).idle, func(m comment) bool { return !m.isNew || j.Panel.Owner(m.Policy) == nil })
	if len(entries)+len(idle) == 0 {
		return nil
	}
	head, err := t.auditOf(ctx, j, t.Head)
	if err != nil {
		return err
	}
	older, _ := judgeAll(j, head)
	older = slices.DeleteFunc(older, func(f finding.Finding) bool { return indexOfSame(own, f) >= 0 })
	slices.SortFunc(older, finding.ByUrgency)
	c.Reopened = map[string][]finding.Finding{}
	reopen := func(fits func(finding.Finding) bool) bool {
		i := slices.IndexFunc(older, fits)
		if i < 0 {
			return false
		}
		f := older[i]
		older = slices.Delete(older, i, i+1)
		c.Reopened[f.Reviewer] = append(c.Reopened[f.Reviewer], f)
		for _, label := range labelsOf([]finding.Finding{f}) {
			if c.HeadText[label.File] == "" {
				c.BaseText[label.File], c.HeadText[label.File] = head.HeadText[label.File], head.HeadText[label.File]
			}
		}
		return true
	}
	for _, entry := range entries {
		entry.Answers = reopen(gate.Decision{Fingerprint: entry.Name}.Names)
	}
	for _, m := range idle {
		reopen(m.isBeside)
	}
	return nil
}
