package lessons

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/conversations"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/staging"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/reader"
	"github.com/septet/septet/internal/reader/packet"
)

// backgroundOf returns a scope's lessons and profiles, and the global lessons.
func backgroundOf(w *store.Workspace, id string) (files []packet.Background) {
	if w == nil {
		return nil
	}
	scope, global := w.Start(id), w.Start(store.Global)
	add := func(path, content string) {
		if strings.TrimSpace(content) != "" {
			files = append(files, packet.Background{Name: w.Show(path), Text: content})
		}
	}
	add(global.Lessons, taughtByPeople(w.Look().In(global)))
	if id == store.Global {
		return files
	}
	own := w.Look().In(scope)
	add(scope.Lessons, taughtByPeople(own))
	places := own.Places(scope)
	names := []string{places.Profile.File}
	for _, member := range slices.Sorted(maps.Keys(places.Members)) {
		names = append(names, places.Members[member].File)
	}
	for _, name := range names {
		if path, _, err := own.Target(scope, name); err == nil { // one that leads out of the workspace is not sent
			add(path, own.Read(path))
		}
	}
	return files
}

// taughtByPeople lists a scope's lessons but for the rules' own. A scan writes
// those, and would so change its own packets from one run to the next.
func taughtByPeople(files *store.ScopeFiles) string {
	var entries []string
	for _, l := range files.LiveLessons() {
		if files.RecordOf(files.Scope, l.Text).Via != lessonfile.ByRule {
			entries = append(entries, l.Entry())
		}
	}
	return strings.Join(entries, "\n")
}

// stageReading puts a reader's findings, lessons and proposals in each scope's staging. Nothing goes live.
func stageReading(ctx context.Context, proj *project.Project, w *store.Workspace, read *LogReading) error {
	byScope := map[string]conversations.Found{}
	inOrder := func(a, b conversations.Subject) int {
		return cmp.Or(cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.Channel, b.Channel))
	}
	for _, whom := range slices.SortedFunc(maps.Keys(read.BySubject), inOrder) {
		id, more := scopeOf(w, whom), read.BySubject[whom]
		if len(more.Findings)+len(more.Proposals) > 0 {
			found := byScope[id]
			found.Findings = append(found.Findings, more.Findings...)
			found.Proposals = append(found.Proposals, more.Proposals...)
			byScope[id] = found
		}
	}
	for _, id := range slices.Sorted(maps.Keys(byScope)) {
		done, err := editScopeIn(ctx, proj, w, InScope{Scope: id, Start: true}, toWrite, func(e *scopeEdit) error {
			return stageFindings(e, read.Reader, byScope[id].Findings, byScope[id].Proposals)
		})
		if err != nil {
			return err
		}
		read.Staged = append(read.Staged, done)
	}
	return nil
}

func stageFindings(e *scopeEdit, readerName string, findings []rules.Finding, proposals []packet.WriteUp) error {
	// Recorded answers give the same again, which is not staged twice.
	content, _ := json.Marshal([]any{findings, proposals}) // both are plain data
	prefix := "read_" + finding.Fingerprint(string(content))[:6] + "_"
	for _, path := range e.staging.Files(staging.ReviewsDir, staging.SavedDir) {
		if strings.Contains(filepath.Base(path), prefix) {
			e.done.Next = "this was staged before, as " + staging.Stem(path)
			return nil
		}
	}
	findings, proposals, earlier := notYetStaged(e, findings, proposals)
	if len(findings)+len(proposals) == 0 {
		e.done.Next = "this was staged before, as " + earlier
		return nil
	}
	for _, proposal := range proposals {
		if _, err := propose(e, "", proposal.Markdown); err != nil {
			return err
		}
	}
	review := staging.Review{Source: sourceOf(readerName), Title: "as read by " + readerName, Findings: findings, Lessons: []string{}}
	taught := map[string]string{} // each theme's lessons, as a list
	for _, f := range findings {
		if f.Lesson == nil || slices.Contains(review.Lessons, *f.Lesson) || isTaught(*f.Lesson, taught[f.Group]) {
			continue
		}
		from := originOf(f)
		if e.Scope.ID != store.Global {
			from.Scope = e.Scope.ID
		}
		review.Lessons = append(review.Lessons, *f.Lesson)
		review.Records = append(review.Records, lessonfile.Record{Lesson: *f.Lesson, From: from})
		taught[f.Group] += "- " + staging.LessonText(*f.Lesson) + "\n"
	}
	return e.stage(review, prefix)
}

// notYetStaged leaves out what an earlier reading has staged, and names a file that holds some of that.
func notYetStaged(e *scopeEdit, findings []rules.Finding, proposals []packet.WriteUp) ([]rules.Finding, []packet.WriteUp, string) {
	findings, proposals = slices.Clone(findings), slices.Clone(proposals)
	var earlier string
	written, _ := filepath.Glob(e.staging.Path(staging.ProposalsDir, "*.md")) // with none found, all are new
	for _, path := range e.staging.Files(staging.ReviewsDir, staging.SavedDir) {
		var review staging.Review
		if !strings.Contains(filepath.Base(path), "read_") || e.staging.Decode(path, &review) != nil {
			continue
		}
		for _, old := range review.Findings {
			at := slices.IndexFunc(findings, func(f rules.Finding) bool {
				sameLesson := *cmp.Or(f.Lesson, new("")) == *cmp.Or(old.Lesson, new(""))
				return sameLesson && f.Conversation == old.Conversation && f.Title == old.Title && f.Evidence == old.Evidence
			})
			if at >= 0 {
				findings = slices.Delete(findings, at, at+1)
				earlier = staging.Stem(path)
			}
		}
	}
	proposals = slices.DeleteFunc(proposals, func(p packet.WriteUp) bool {
		for _, path := range written {
			if strings.TrimSpace(e.Read(path)) == strings.TrimSpace(secret.MaskPrivate(p.Markdown)) {
				earlier = cmp.Or(earlier, staging.Stem(path))
				return true
			}
		}
		return false
	})
	return findings, proposals, earlier
}

// isTaught reports whether a theme's lessons hold this one in nearly the same words. A fact never counts as a repeat.
func isTaught(content, theme string) bool {
	l, _ := lessonfile.New(content, time.Time{}) // grounding has made one of it before
	return l.Category != lessonfile.Factual && slices.ContainsFunc(lessonfile.NewCorpus(theme).Compare(l), func(m lessonfile.Match) bool {
		return m.Relation != lessonfile.Conflict && m.IsRewording()
	})
}

// sourceOf says in a staged file what kind of reader it came from.
func sourceOf(readerName string) string {
	if readerName == reader.AgentReader {
		return "agent"
	}
	return "reader"
}

// ErrNowhereToStage means that the project has no lessons.
var ErrNowhereToStage = problem.New("there is nowhere to stage anything here", "a person can start lessons with septet init")

// StageReading stages what the reader of a dry run found. Unlike a scan, it never writes a rule's lesson.
func StageReading(ctx context.Context, proj *project.Project, read *LogReading) error {
	w, _, err := findWorkspace(ctx, proj)
	if err != nil {
		return err
	}
	if w == nil {
		return ErrNowhereToStage
	}
	return stageReading(ctx, proj, w, read)
}

// wholeTranscript is a packet size, in tokens, that splits no conversation.
const wholeTranscript = 1 << 28

// StageCited stages an agent's one lesson or proposal about the request's conversation.
// It is grounded as the answer to a packet is, and nothing is staged unless all of it holds.
func StageCited(ctx context.Context, proj *project.Project, r ScanRequest, cited packet.Answer) (*Outcome, error) {
	const maxWithSameID = 100 // logs may use an id more than once
	r.Reader = reader.Options{Prepare: true, Size: wholeTranscript}
	r.Read = maxWithSameID
	r.Top = maxWithSameID
	r.DryRun = true
	s, err := Scan(ctx, proj, r)
	if err != nil {
		return nil, err
	}
	why := packet.NoQuote
	for _, p := range s.Outbox.Packets {
		read := &LogReading{Observations: &conversations.Observations{Reading: &reader.Reading{Reader: reader.AgentReader}}}
		read.Add(p.Packet, cited)
		switch {
		case len(read.Dropped) > 0 && read.Dropped[0].Why == packet.NoQuote:
		case len(read.Dropped) > 0:
			why = read.Dropped[0].Why
		case len(read.Findings) > 0 && read.Findings[0].Lesson == nil:
			why = packet.NoIssue
		default:
			if err := StageReading(ctx, proj, read); err != nil {
				return nil, err
			}
			return read.Staged[0], nil
		}
	}
	return nil, problem.New("nothing was staged: it "+why, reader.Remedy(why))
}
