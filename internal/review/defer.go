package review

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review/adr"
	"github.com/septet/septet/internal/review/judges"
)

// deferrals reads the decision records of the head, and those that the target
// gained after the change left it.
func (t *Target) deferrals() ([]gate.Decision, error) {
	if t.submitted != nil {
		return t.submitted.Deferrals, nil
	}
	var decisions []gate.Decision
	for _, tree := range []snapshot.Tree{t.Head, t.Target} {
		names, err := recordsIn(tree)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			was := judges.TextOf(t.Base, name)
			if tree != t.Head && (was != "" || judges.TextOf(t.Head, name) != "") {
				continue
			}
			source := judges.TextOf(tree, name)
			masked := secret.Mask(source)
			record := adr.Parse(masked)
			reason := cmp.Or(adr.Reason(masked), record.Title)
			for _, deferral := range record.Defers {
				decisions = append(decisions, gate.Decision{
					Action: gate.Defer, Fingerprint: deferral.Name, Reason: reason, File: name, Line: deferral.Line,
					Status: record.Status, Expires: record.Expires, InChange: !t.audit && tree == t.Head && source != was,
				})
			}
		}
	}
	return decisions, nil
}

func recordsIn(tree snapshot.Tree) (names []string, err error) {
	for _, folder := range adr.Folders {
		err := snapshot.Walk(tree, folder, func(name string, mode snapshot.Mode) bool {
			if mode == snapshot.File && path.Ext(name) == ".md" {
				names = append(names, name)
			}
			return true
		})
		if err != nil {
			return nil, err
		}
	}
	return names, nil
}

// Deferral is a request to put off a must-fix.
type Deferral struct {
	Request
	Fingerprint string // or its start
	Reason      string
	Expires     string
}

// Defer writes a decision record for a must-fix of the change, and returns its path and the finding.
func Defer(ctx context.Context, proj *project.Project, d Deferral) (written string, f finding.Finding, err error) {
	today := proj.Now().UTC().Format(time.DateOnly)
	if strings.TrimSpace(d.Reason) == "" {
		return "", f, problem.New("a deferral needs a reason", `add --reason "why it can wait"`)
	}
	if _, err := time.Parse(time.DateOnly, d.Expires); d.Expires != "" && (err != nil || d.Expires < today) {
		return "", f, problem.New(fmt.Sprintf("%q is not a date from today on", d.Expires), "write it as YEAR-MM-DD")
	}
	d.NoRecord = true // the record is about to change it
	review, err := Run(ctx, proj, d.Request)
	if err != nil {
		return "", f, err
	}
	f, err = review.mustFix(d.Fingerprint)
	if err != nil {
		return "", f, err
	}
	disk := snapshot.OpenFolder(review.root)
	existing, err := recordsIn(disk)
	if err != nil {
		return "", f, err
	}
	folder := max(0, slices.IndexFunc(adr.Folders, func(folder string) bool { return project.IsFolder(path.Join(review.root, folder)) }))
	name, content := adr.New(existing, f, secret.Mask(d.Reason), today, d.Expires)
	written, err = proj.CreateFile(review.root, path.Join(adr.Folders[folder], name), []byte(content))
	return written, f, err
}

// ShortestPrefix is how many characters of a fingerprint will name a finding.
const ShortestPrefix = 4

// mustFix finds the one standing must-fix that a fingerprint's start names.
func (r *Result) mustFix(prefix string) (finding.Finding, error) {
	named := func(f finding.Finding) bool {
		return len(prefix) >= ShortestPrefix && strings.HasPrefix(f.Fingerprint, prefix)
	}
	var matches, open []string
	var match finding.Finding
	for _, f := range r.Findings {
		if named(f) {
			match = f
			matches = append(matches, f.Fingerprint)
		}
		if f.Severity == finding.MustFix {
			open = append(open, f.Fingerprint+" ("+f.Policy+")")
		}
	}
	settled := slices.IndexFunc(r.Settled, func(answer gate.Answer) bool { return named(answer.Finding) })
	var cause, hint string
	switch {
	case len(matches) > 1:
		cause, hint = prefix+" names several findings", "use one of "+strings.Join(matches, ", ")
	case len(matches) == 0 && settled >= 0:
		cause, hint = prefix+" is answered already", "see "+r.Settled[settled].Decision.File
	case len(matches) == 0 && len(open) > 0:
		cause = "this change has no finding " + prefix
		hint = "its must-fixes are " + strings.Join(open[:min(len(open), 10)], ", ")
	case len(matches) == 0:
		cause = "this change has no finding " + prefix
		hint = "give the same range, --base or --all as to the review that showed it"
	case match.Severity == finding.Blocker:
		cause, hint = "a blocker cannot be deferred", "fix it: "+match.Recommendation
	case match.Severity != finding.MustFix:
		cause = fmt.Sprintf("%s is a %s, which holds nothing up", match.Fingerprint, match.Severity)
		hint = "only a must-fix needs deferring"
	default:
		return match, nil
	}
	return match, problem.New(cause, hint)
}
