package lessons

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/conversations"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/meter"
	"github.com/septet/septet/internal/lessons/staging"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
)

// learner turns a scan's findings into lessons.
type learner struct {
	*store.Workspace
	in    InScope
	stage bool
	// records has the first finding of each lesson, and findings those that a staged review keeps.
	records  []lessonfile.Record
	findings []rules.Finding
}

// maxStagedFindings keeps a staged review small enough to open.
const maxStagedFindings = 2000

// learnerFor returns nil outside a workspace, where nothing is written.
func learnerFor(w *store.Workspace, r *ScanRequest) (*learner, error) {
	if w == nil && r.Stage {
		return nil, problem.New("there is nowhere to stage lessons here", "septet init starts them")
	}
	if w == nil || !w.IsSetUp() && !r.Stage {
		return nil, nil
	}
	l := &learner{Workspace: w, in: InScope{DryRun: r.DryRun}, stage: r.Stage, findings: []rules.Finding{}}
	switch {
	case w.NeedsScope && r.Stage && r.Scope == "":
		return nil, problem.New("--stage needs to know whose review it is", "add --family ID, or --scope global")
	case r.Scope != "" && (w.KeepsLogs && len(r.Paths) == 0 || w.HasScope(r.Scope)):
		if _, err := w.Scope(r.Scope); err != nil {
			return nil, err
		}
		l.in.Scope = r.Scope
	// A log may name a customer who has no folder yet. The scan fails if it does not.
	case r.Scope != "" && !w.IsOwnProject(r.Scope):
		l.in.Scope, l.in.Start = w.ScopeFor(r.Scope), true
	}
	if r.Scope == store.Global {
		r.Scope = ""
	}
	return l, nil
}

// addChecks has the scan look for what lessons forbid: the global ones, and each scope's in its own conversations.
func (l *learner) addChecks(scanner *rules.Scanner) {
	ids := []string{store.Global, l.in.Scope}
	if scanner.Scope == "" {
		ids = append(ids[:1], l.ScopeIDs()...)
	}
	for _, id := range ids {
		if scope, err := l.Scope(id); err == nil && project.Exists(scope.Records) {
			files := l.Look().In(scope) // lessons list reports a broken line
			for _, r := range files.RecordsInForce() {
				if r.IsOwn() {
					meter.AddCheck(scanner, r, files.Covers())
				}
			}
		}
	}
}

// join has a scan check the lessons, and tell the learner of each finding.
func (l *learner) join(r *conversations.Request, setup *conversations.Setup, isOwnLogs bool) {
	hasFolder := l.in.Scope != "" && !l.in.Start
	if hasFolder && isOwnLogs {
		setup.Family = r.Scope
	}
	setup.MayBeSilent = hasFolder && l.KeepsLogs
	setup.AddChecks = l.addChecks
	next := r.Found
	r.Found = func(f rules.Finding) error {
		l.note(f)
		if next == nil {
			return nil
		}
		return next(f)
	}
}

func (l *learner) note(f rules.Finding) {
	if l.stage && len(l.findings) < maxStagedFindings {
		l.findings = append(l.findings, f)
	}
	if f.Lesson != nil && !slices.ContainsFunc(l.records, func(r lessonfile.Record) bool { return r.Lesson == *f.Lesson }) {
		l.records = append(l.records, lessonfile.Record{Lesson: *f.Lesson, From: originOf(f), Check: lessonfile.Check{Rule: f.Rule}})
	}
}

// learn writes each rule's lesson once, or stages them all with the transcript.
func (l *learner) learn(ctx context.Context, proj *project.Project, s *ScanResult, since string) (*Outcome, error) {
	return editScopeIn(ctx, proj, l.Workspace, l.in, l.stage || len(l.records) > 0, func(e *scopeEdit) error {
		if l.stage {
			return e.stage(staging.Review{
				Since:         since,
				ExchangeCount: &s.ExchangeCount,
				Findings:      l.findings,
				Lessons:       s.Lessons,
				Exchanges:     s.Exchanges,
				Records:       l.records,
			}, "")
		}
		return addRuleLessons(e, l.records)
	})
}

// addRuleLessons writes the rules' lessons that are new. Nobody is here to decide, so one that opposes
// a line is left out, and one that would push another past the cap is staged.
func addRuleLessons(e *scopeEdit, records []lessonfile.Record) error {
	var added []lessonfile.Lesson
	waiting := staging.Review{Source: "cap", Title: e.Show(e.Scope.Lessons) + " was full"}
	for _, r := range records {
		fresh, err := lessonfile.New(r.Lesson, e.Time)
		if err != nil {
			return err
		}
		if where := alreadyTaught(e, fresh); where != "" {
			e.act(Act{Action: "known", Lesson: fresh.Content(), File: where})
			continue
		}
		switch opposed := e.opposingPrompts(fresh); {
		case len(opposed) > 0:
			e.act(Act{Action: "conflict", Lesson: fresh.Content(), Matches: opposed})
		case len(e.LiveLessons()) < e.Scope.Cap:
			admitted, _, _ := admission{scopeEdit: e, via: lessonfile.ByRule}.admit([]candidate{{Lesson: fresh, record: r}})
			added = append(added, admitted...)
		case stagedAs(e, fresh, "") != "":
			e.act(Act{Action: "staged", Lesson: fresh.Content(), File: stagedAs(e, fresh, "")})
		default:
			waiting.Lessons = append(waiting.Lessons, r.Lesson)
			waiting.Records = append(waiting.Records, r)
		}
	}
	if len(added) > 0 {
		if err := e.commit("scan", added[0].Text+andMore(len(added)-1)); err != nil {
			return err
		}
	}
	if len(waiting.Lessons) == 0 {
		return nil
	}
	const full = "%s is at its cap of %d, and a scan evicts nothing; septet lessons graduate%s makes room"
	e.Remarks = append(e.Remarks, fmt.Sprintf(full, e.Show(e.Scope.Lessons), e.Scope.Cap, e.ScopeFlag()))
	return e.stage(waiting, "")
}

// stagedAs returns a staged file that holds a lesson and whose name has a prefix, or "".
func stagedAs(e *scopeEdit, l lessonfile.Lesson, prefix string) string {
	isLesson := func(item string) bool { return staging.LessonText(item) == l.Text }
	for _, v := range e.staging.ReviewsIn(e.Scope) {
		if strings.HasPrefix(filepath.Base(v.Path), prefix) && slices.ContainsFunc(v.Items(), isLesson) {
			return v.Path
		}
	}
	return ""
}

// alreadyTaught returns where a rule's lesson is or has been, in any wording that has the same check.
func alreadyTaught(e *scopeEdit, l lessonfile.Lesson) string {
	implied := lessonfile.ImpliedCheck(l)
	saysSo := func(other lessonfile.Lesson) bool {
		check := lessonfile.ImpliedCheck(other)
		return other.Text == l.Text ||
			implied.Rule != "" && check.Rule == implied.Rule ||
			implied.IsOwn() && slices.EqualFunc(check.NeverSay, implied.NeverSay, strings.EqualFold)
	}
	if slices.ContainsFunc(e.LiveLessons(), saysSo) {
		return e.Scope.Lessons
	}
	if slices.ContainsFunc(e.Records(), func(r lessonfile.Record) bool { return saysSo(lessonfile.Lesson{Text: r.Text()}) }) {
		return e.Scope.Records // it was evicted, graduated or taken out
	}
	for _, v := range e.staging.ReviewsIn(e.Scope) {
		if slices.ContainsFunc(v.Discarded, func(item string) bool { return staging.LessonText(item) == l.Text }) {
			return v.Path
		}
	}
	return stagedAs(e, l, "retracted_")
}

func originOf(f rules.Finding) *lessonfile.Origin {
	return &lessonfile.Origin{Conversation: f.Conversation, File: f.File, Line: f.Line, Turn: f.Turn}
}
