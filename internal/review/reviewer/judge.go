package reviewer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/fact"
)

// Judgement is what one reviewer makes of a change.
type Judgement struct {
	Reviewer *Reviewer
	// Findings are what the change introduces, and Fixed what it takes away.
	Findings, Fixed []finding.Finding
	// Old counts the faults of changed facts that were there before.
	Old int
	// Unknown counts the cases skipped because a value could not be worked out.
	Unknown int
	NotRun  []finding.NotRun
	Errors  []string
	// Exercised means that some policy applied to a fact that changed.
	Exercised bool
	Done      time.Time
}

// Judge runs every reviewer at the same time, and returns their judgements in the panel's order.
func (p Panel) Judge(change *fact.Change, c *config.Config) []Judgement {
	judgements := make([]Judgement, len(p))
	var running sync.WaitGroup
	for i, r := range p {
		running.Go(func() {
			err := work.Contain(func() error { // a server judges facts that it is sent, which may be malformed
				judgements[i] = r.Judge(change, c)
				return nil
			})
			if err != nil {
				judgements[i] = Judgement{Reviewer: r, Errors: []string{err.Error()}, Done: time.Now()}
			}
		})
	}
	running.Wait()
	return judgements
}

// timeLimit is a last resort. Each rule is bounded, but the number of facts is not.
const timeLimit = 30 * time.Second

// hit is a finding with a key that identifies it within its pair.
type hit struct {
	finding.Finding
	key, once string
}

// judge holds one reviewer's work on one change.
type judge struct {
	Judgement
	config *config.Config
	change *fact.Change
	checks map[string][]boundCheck // by kind of fact
	merged map[string]int          // where in Findings each "once" is
}

// boundCheck is a check with the policy that it belongs to.
type boundCheck struct {
	*Check
	policy *Policy
}

// Judge returns the findings of the head less those that the base had already.
func (r *Reviewer) Judge(change *fact.Change, c *config.Config) Judgement {
	j := &judge{Judgement: Judgement{Reviewer: r}, config: c, change: change}
	j.checks, j.merged = map[string][]boundCheck{}, map[string]int{}
	if r.Broken != nil {
		j.Errors = append(j.Errors, r.Broken.Error())
	}
	for _, policy := range r.Policies {
		for _, check := range policy.Checks() {
			j.checks[check.On] = append(j.checks[check.On], boundCheck{check, policy})
		}
	}
	started := time.Now()
	for _, pair := range change.Pairs {
		if time.Since(started) > timeLimit {
			j.Errors = append(j.Errors, fmt.Sprintf("its policies were stopped after %v", timeLimit))
			break
		}
		if len(j.checks[pair.Latest().Head().Kind]) == 0 {
			continue
		}
		before := j.faultsOfBase(pair)
		for _, h := range j.apply(pair) {
			if i := slices.IndexFunc(before, func(old hit) bool { return old.key == h.key }); i >= 0 {
				before = slices.Delete(before, i, i+1)
				j.Old++
			} else {
				j.keep(h)
			}
		}
		for _, h := range before {
			j.Fixed = append(j.Fixed, h.Finding)
		}
	}
	numberCopies(j.Findings, change.Taken)
	numberCopies(j.Fixed, nil)
	for _, f := range change.Reopened[r.Name] {
		if slices.ContainsFunc(r.Policies, func(p *Policy) bool { return p.ID == f.Policy }) {
			f.Reviewer = r.Name
			j.Findings = append(j.Findings, f)
		}
	}
	j.Done = time.Now()
	return j.Judgement
}

// faultsOfBase judges the base of a pair against itself. Only the head counts towards the judgement's totals.
func (j *judge) faultsOfBase(pair fact.Pair) []hit {
	if pair.Was == nil {
		return nil
	}
	base := *j
	hits := base.apply(fact.Pair{Was: pair.Was, Now: pair.Was})
	j.Errors = base.Errors
	return hits
}

// keep adds a finding, or adds its place to the one that it is merged into.
func (j *judge) keep(h hit) {
	const maxRelated = 40
	i, isMerged := j.merged[h.once]
	if !isMerged || h.once == "" {
		j.merged[h.once] = len(j.Findings)
		j.Findings = append(j.Findings, h.Finding)
		return
	}
	first := &j.Findings[i]
	first.Alike++
	if h.File == first.File {
		first.Edits = withEdits(first.Edits, h.Edits)
	}
	isShown := func(l finding.Label) bool { return l.File == h.File && l.Line == h.Line && l.Old == h.Old }
	if len(first.Related) < maxRelated && !isShown(first.Label) && !slices.ContainsFunc(first.Related, isShown) {
		label := h.Label
		label.Text = "also: " + h.Issue
		first.Related = append(first.Related, label)
	}
}

// numberCopies gives each further finding with the same fingerprint a new one,
// so that a decision about one finding does not cover a copy in another file.
func numberCopies(findings []finding.Finding, taken map[string]int) {
	copies := map[string]int{}
	number := func(fingerprint string) string {
		copies[fingerprint]++
		if nth := taken[fingerprint] + copies[fingerprint]; nth > 1 && fingerprint != "" {
			return finding.Fingerprint(fingerprint, strconv.Itoa(nth))
		}
		return fingerprint
	}
	for i, f := range findings {
		findings[i].Fingerprint = number(f.Fingerprint)
		findings[i].Former = number(f.Former)
	}
}

// apply runs the checks for a pair's kind of fact.
func (j *judge) apply(pair fact.Pair) []hit {
	var hits []hit
	s := newScope(pair, j.config, j.change.Audit)
	for _, check := range j.checks[pair.Latest().Head().Kind] {
		s.item = nil
		if !check.appliesTo(pair) || j.isOff(check) || !j.test(s, check, check.where) {
			continue
		}
		j.Exercised = j.Exercised || pair.Was != pair.Now && pair.Action() != fact.Same
		items := []any{nil}
		if check.Each != "" {
			items, _ = s.get(check.Each).([]any)
			if err := s.unresolved(check.Each); err != nil {
				items = nil
				j.note(check, err)
			}
		}
		for _, s.item = range items {
			if i := slices.IndexFunc(check.Cases, func(c *Case) bool { return j.test(s, check, c.when) }); i >= 0 {
				hits = append(hits, j.report(s, check, check.Cases[i]))
			}
		}
	}
	return hits
}

func (j *judge) isOff(check boundCheck) bool {
	override, ok := j.config.Policies[check.policy.ID]
	return ok && override == finding.Off && !check.policy.Standard().Floor
}

func (j *judge) test(s *scope, check boundCheck, rule condition) bool {
	holds, err := s.holds(rule)
	if err != nil {
		j.note(check, err)
	}
	return holds && err == nil
}

// note accounts for a rule that gave no answer.
func (j *judge) note(check boundCheck, err error) {
	skipped, isUnknown := errors.AsType[unknown](err)
	switch {
	case !isUnknown:
		j.Errors = appendOnce(j.Errors, fmt.Sprintf("policy %s: %v", check.policy.ID, err))
	case skipped.wants == "":
		j.Unknown++
	default:
		j.NotRun = appendOnce(j.NotRun, finding.NotRun{Policy: check.policy.ID, Wants: skipped.wants})
	}
}

func appendOnce[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// report makes the finding of a case that matched.
func (j *judge) report(s *scope, check boundCheck, c *Case) hit {
	severity := c.Severity
	if override, ok := j.config.Policies[check.policy.ID]; ok && !c.Floor {
		severity = override
	}
	pointer := c.Pointer
	if check.Each != "" {
		pointer.At = cmp.Or(pointer.At, "item")
	}
	item := fact.NameOf(s.item) + s.render(c.About)
	h := hit{key: finding.Fingerprint(check.policy.ID, c.Name, item), Finding: finding.Finding{
		Severity:       severity,
		Label:          s.label(pointer, check.Each),
		Issue:          s.render(c.Message),
		Policy:         check.policy.ID,
		Case:           c.Name,
		Reviewer:       j.Reviewer.Name,
		Reason:         s.render(c.Reason),
		Recommendation: s.render(c.Recommendation),
		Fingerprint:    finding.Fingerprint(check.policy.ID, c.Name, s.pair.Latest().Head().ID, item),
	}}
	if site := s.pair.Latest().Head().Site; site != "" {
		h.Former, h.Fingerprint = h.Fingerprint, finding.Fingerprint(h.Fingerprint, site)
	}
	if c.Formerly != nil {
		parts := []string{check.policy.ID}
		for _, template := range c.Formerly {
			parts = append(parts, s.render(template))
		}
		h.Former = finding.Fingerprint(parts...)
	}
	if s.pair.Was != s.pair.Now { // or else it is the base, judged against itself
		h.Edits = j.editsFor(s, c, h.Label)
	}
	if c.Once != "" {
		h.once = check.policy.ID + " " + c.Name + " " + s.render(c.Once)
	}
	for _, related := range c.Related {
		if related.Each != "" {
			h.Related = append(h.Related, s.steps(related, h.Label)...)
		} else if s.has(related.At) {
			if label := s.label(related, check.Each); label.Span != h.Span || label.Old != h.Old {
				h.Related = append(h.Related, label)
			}
		}
	}
	return h
}
