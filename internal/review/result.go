package review

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/evals"
	"github.com/septet/septet/internal/reader"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/review/judges"
	"github.com/septet/septet/internal/review/plan"
	"github.com/septet/septet/internal/review/reviewer"
)

// Result is the outcome of reviewing one change.
type Result struct {
	Verdict  gate.Verdict `json:"verdict"`
	Proposal string       `json:"proposal"`
	// State is the proposal's, if the ledger knows it.
	State gate.State `json:"state,omitempty"`
	Base  string     `json:"base"`
	Head  string     `json:"head"`
	Audit bool       `json:"audit"`
	Notes []string   `json:"notes,omitempty"`
	// Inventory is the whole agent, given when there was no change to review.
	Inventory []plan.Step      `json:"inventory,omitempty"`
	Plan      []plan.Step      `json:"plan"`
	Reviews   []finding.Review `json:"reviews"`
	Settled   []gate.Answer    `json:"settled,omitempty"`
	Void      []gate.Answer    `json:"void_decisions,omitempty"`
	// Accepted names what could not be read or run, and was accepted by a person.
	Accepted []gate.Decision `json:"accepted,omitempty"`
	// Refused are the overturns in a pull request that do not count.
	Refused []Overturn `json:"refused_overturns,omitempty"`
	// Unused decisions answer a finding that is gone.
	Unused   []gate.Decision `json:"unused_decisions,omitempty"`
	NotShown NotShown        `json:"not_shown"`
	Files    []fact.File     `json:"files"`
	Coverage fact.Coverage   `json:"coverage"`
	// Reading is given if a reader has read this content, and Outbox is what one would be asked.
	Reading *reader.Reading `json:"reading,omitempty"`
	Outbox  *reader.Outbox  `json:"-"`
	// Evals is given if a model has tried the change on the target's evals.
	Evals *evals.Report `json:"evals,omitempty"`

	// Findings are those of all reviews, gravest first.
	Findings []finding.Finding `json:"-"`
	// Advisory are a reader's that do not count towards the verdict.
	Advisory []finding.Finding `json:"-"`
	// Places holds those of Findings and Advisory, by fingerprint.
	Places map[string]Places `json:"-"`
	// Paths are those that the review was narrowed to.
	Paths []string `json:"-"`
	// Complete means that every changed agent file was read and every policy ran.
	Complete bool `json:"-"`
	// Warnings are why it could not be recorded.
	Warnings []error `json:"-"`
	root     string
	// unshown are the nits past the cap, and headText the masked text that edits are about.
	unshown  []finding.Finding
	headText map[string]string
}

// NotShown counts what the findings leave out.
type NotShown struct {
	Nits        int `json:"nits"`
	PreExisting int `json:"pre_existing"`
	Fixed       int `json:"fixed"`
	Unknown     int `json:"unknown"`
}

// assessment is a review with all that the ledger keeps of it.
type assessment struct {
	*Result
	target *Target
	judges *judges.Set
	change *fact.Change
	digest string
	origin func() (gate.Event, error)

	arrived time.Time
	// ruled are the policies' judgements, to which judgements adds a reader's.
	ruled, judgements []reviewer.Judgement
	// awaited is the submission, while a server's model has yet to read it.
	awaited []byte
	advice  []finding.Finding
	// found is every finding, before any decision or cap.
	found []finding.Finding
	// deferrals are the decisions that were read from the files, other than the judges' own. Replay needs them.
	deferrals []gate.Decision
	// job is the CI job that the review runs in, if any.
	job *Job
}

// conclude has the reviewers judge a change, and sums up what they found.
func conclude(t *Target, j *judges.Set, c *fact.Change, content string, now time.Time) (*assessment, error) {
	return sumUp(t, j, c, j.Panel.Judge(c, j.Config), content, now)
}

func sumUp(t *Target, j *judges.Set, c *fact.Change, judgements []reviewer.Judgement, content string, now time.Time) (*assessment, error) {
	r := &Result{
		root: t.Root, Paths: t.named, Base: t.BaseName, Head: t.HeadName, Audit: t.audit, Notes: slices.Concat(t.Notes, j.Notes),
		Plan: plan.Of(c), Files: c.Files, Coverage: c.Coverage, Complete: len(c.Coverage.Unread()) == 0,
	}
	var findings, fixed []finding.Finding
	for _, judgement := range judgements {
		findings = append(findings, judgement.Findings...)
		fixed = append(fixed, judgement.Fixed...)
		r.NotShown.PreExisting += judgement.Old
		r.NotShown.Unknown += judgement.Unknown
		r.Complete = r.Complete && len(judgement.Errors) == 0
	}
	slices.SortFunc(findings, finding.ByUrgency)
	decisions := j.Decisions(t.audit)
	var deferrals []gate.Decision
	if len(findings) > 0 && stopsChange(findings[0]) {
		var err error
		if deferrals, err = t.deferrals(); err != nil {
			return nil, err
		}
	}
	ignores := ignoresOf(c, findings)
	deferrals = slices.Concat(ignores.decisions, deferrals)
	outcome := gate.Decide(findings, slices.Concat(decisions, deferrals), r.Complete, now)
	r.Void = outcome.Void
	r.Verdict, r.Settled, r.NotShown.Fixed = outcome.Verdict, outcome.Settled, len(fixed)
	r.Findings, r.NotShown.Nits = capNits(outcome.Standing, j.Config.MaxNits)
	wholeTree := t.audit && (len(t.named) == 0 || slices.Contains(t.named, "."))
	r.unshown, r.headText = outcome.Standing[len(r.Findings):], c.HeadText
	r.Notes = append(r.Notes, ignores.notes(j.Panel, wholeTree)...)
	r.Unused = slices.DeleteFunc(decisions, func(d gate.Decision) bool {
		d.Older = false
		return slices.ContainsFunc(findings, d.Names) || !wholeTree && !slices.ContainsFunc(fixed, d.Names)
	})
	quote(r.Findings, c)

	subject := subjectOf(t, c)
	digest := digestOf(subject, content, findings)
	r.Proposal = gate.Short(cmp.Or(content, digest))
	for i, judgement := range judgements {
		review := envelope(judgement, r.Findings, subject, digest, now)
		review.ID = fmt.Sprintf("%s%02d", reviewID(digest, now), i+1)
		review.EvidenceRefs = evidenceFor(judgement.Reviewer.Name, c, r)
		r.Reviews = append(r.Reviews, review)
	}
	return &assessment{
		Result:     secret.MaskAll(r),
		target:     t,
		judges:     j,
		change:     c,
		digest:     content,
		arrived:    now,
		ruled:      judgements,
		judgements: judgements,
		found:      findings,
		deferrals:  deferrals,
	}, nil
}

// gatherAdvisory lists the envelopes' advisory findings, ready to be shown.
func (r *Result) gatherAdvisory(c *fact.Change) {
	r.Advisory = nil
	for _, envelope := range r.Reviews {
		for _, f := range envelope.Advisory {
			f.Reviewer = reviewerOf(envelope)
			r.Advisory = append(r.Advisory, f)
		}
	}
	slices.SortFunc(r.Advisory, finding.ByUrgency)
	quote(r.Advisory, c)
}

// reviewID is what the ids of a review's envelopes start with.
func reviewID(digest string, now time.Time) string {
	return "rv_" + now.UTC().Format("2006_01_02") + "_" + digest[:10]
}

// IDLength is how much of an envelope's id names the whole review.
const IDLength = len("rv_2006_01_02_") + 10

// capNits leaves out the nits beyond a limit. The findings must be sorted, with the nits last.
func capNits(findings []finding.Finding, most int) (shown []finding.Finding, hidden int) {
	first := slices.IndexFunc(findings, func(f finding.Finding) bool { return f.Severity == finding.Nit })
	if first < 0 || len(findings)-first <= most {
		return findings, 0
	}
	return findings[:first+most], len(findings) - first - most
}

// quote gives each label the line that it points at.
func quote(findings []finding.Finding, c *fact.Change) {
	type side struct {
		file string
		old  bool
	}
	indexes := map[side]*text.Index{}
	for _, label := range labelsOf(findings) {
		key, texts := side{label.File, label.Old}, c.HeadText
		if label.Old {
			texts = c.BaseText
		}
		if indexes[key] == nil {
			indexes[key] = text.NewIndex(texts[label.File])
		}
		label.Source, label.SourceColumn = indexes[key].Excerpt(label.Line, label.Column)
	}
}

func digestOf(subject finding.Subject, content string, findings []finding.Finding) string {
	parts := fmt.Appendf(nil, "%q %q", subject.DiffRef, content)
	for _, f := range findings {
		parts = append(parts, f.Fingerprint...)
	}
	sum := sha256.Sum256(parts)
	return hex.EncodeToString(sum[:])
}

func envelope(j reviewer.Judgement, findings []finding.Finding, subject finding.Subject, digest string, now time.Time) finding.Review {
	now = now.UTC().Truncate(time.Second)
	review := finding.Review{
		Agent: j.Reviewer.Name + "-reviewer", Version: j.Reviewer.Version, Subject: subject, Status: finding.Pass,
		Findings: []finding.Finding{}, Owner: j.Reviewer.Owner, NotRun: j.NotRun, TraceID: digest[32:], CompletedAt: now, Errors: j.Errors,
	}
	for _, f := range findings {
		if f.Reviewer != j.Reviewer.Name {
			continue
		}
		f.ID = fmt.Sprintf("f_%02d", len(review.Findings)+1)
		review.Findings = append(review.Findings, f)
		if stopsChange(f) {
			review.Status = finding.Fail
		}
	}
	if len(j.Errors) > 0 {
		review.Status = finding.Error
	}
	return review
}

// reviewerOf gives the name that an envelope's findings do not hold themselves.
func reviewerOf(envelope finding.Review) string {
	return strings.TrimSuffix(envelope.Agent, "-reviewer")
}
