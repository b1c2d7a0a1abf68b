package lessons

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/reader"
	"github.com/septet/septet/internal/reader/packet"
)

// ScanRequest is a scan, with who reads after the rules and what becomes of its lessons.
type ScanRequest struct {
	conversations.Request
	// In a workspace, lessons are written unless they are to be staged, or this is a dry run.
	Stage, DryRun bool
	// The Reader is given the first Read conversations of the ranking, and Sample others that are drawn at random.
	Reader       reader.Options
	Read, Sample int
}

// ScanResult is the result of a scan, with what was learned from it.
type ScanResult struct {
	*conversations.Result
	// Learned is what became of the lessons, in a workspace.
	Learned *Outcome `json:"learned,omitempty"`
	// Drafted has an entry for each scope in which a draft was staged.
	Drafted []*Outcome `json:"drafted,omitempty"`
	// Reading is what a reader made of it, and Outbox what one would be asked.
	Reading *LogReading    `json:"reading,omitempty"`
	Outbox  *reader.Outbox `json:"-"`
	// NotLearned is why the lessons could not be written. The rest of the scan stands.
	NotLearned error `json:"-"`
}

// LogReading is what a reader made of some conversations, and where that was staged.
type LogReading struct {
	*conversations.Observations
	// Staged has an entry for each scope that got something, in a workspace.
	Staged []*Outcome `json:"staged,omitempty"`
}

// Gravest returns the highest severity that a rule or a reader found.
func (s *ScanResult) Gravest() rules.Severity {
	gravest := rules.Off
	if len(s.Rules) > 0 {
		gravest = s.Rules[0].Severity
	}
	if s.Reading == nil {
		return gravest
	}
	for _, theme := range s.Reading.Themes {
		if theme.Severity.Rank() > gravest.Rank() {
			gravest = theme.Severity
		}
	}
	return gravest
}

// Scan scans logs by the rules and by the lessons' checks, has a reader read if one is asked for, and learns from both.
func Scan(ctx context.Context, proj *project.Project, r ScanRequest) (*ScanResult, error) {
	w, c, err := findWorkspace(ctx, proj)
	if err != nil {
		return nil, err
	}
	session, err := r.Reader.Open()
	if err != nil {
		return nil, err
	}
	learner, err := learnerFor(w, &r)
	if err != nil {
		return nil, err
	}
	isOwnLogs, err := findLogs(proj, w, &r.Request)
	if err != nil {
		return nil, err
	}
	facts := factsOf(ctx, proj, w)
	request, setup := r.Request, conversations.Setup{Config: c, ProjectTools: projectTools(facts)}
	request.Full = r.Full || r.Stage
	if session != nil {
		session.Prices = c.Prices
		ahead := 0
		if session.HasModel() {
			ahead = conversations.LookAhead
		}
		setup.Drawn = r.Read + r.Sample + ahead
		if r.Top > 0 {
			request.Top = max(r.Top, r.Read+ahead)
		}
	}
	if learner != nil {
		learner.join(&request, &setup, isOwnLogs)
	}
	s := &ScanResult{}
	if s.Result, err = conversations.Scan(ctx, proj, request, setup); err != nil {
		return nil, err
	}
	if session != nil {
		if err := s.read(ctx, proj, session, r, settings(w, facts)); err != nil {
			return nil, err
		}
	}
	if learner != nil {
		s.Learned, s.NotLearned = learner.learn(ctx, proj, s, r.Since)
		if s.NotLearned == nil && !r.DryRun {
			s.Drafted, s.NotLearned = stageDrafts(ctx, proj, w, s.Drafts)
		}
		if s.Reading != nil && s.NotLearned == nil && !r.DryRun {
			s.NotLearned = stageReading(ctx, proj, w, s.Reading)
		}
	}
	if !r.Full { // they were only for staging
		s.Exchanges = nil
		for i := range s.Conversations {
			s.Conversations[i].Transcript = nil
		}
	}
	return s, nil
}

// read has a reader read, and announces its findings.
func (s *ScanResult) read(
	ctx context.Context, proj *project.Project, session *reader.Session, r ScanRequest, setting func(rules.Summary) packet.Setting,
) error {
	top, sampled, err := conversations.Choose(ctx, proj, session, &s.Digest, r.Read, r.Sample)
	if err != nil {
		return err
	}
	observed, outbox, err := conversations.Read(ctx, proj, session, top, sampled, setting)
	if err != nil {
		return err
	}
	if r.Top > 0 { // more may have been ranked, for the reader
		s.Conversations = s.Conversations[:min(len(s.Conversations), r.Top)]
	}
	if outbox != nil {
		if unread := s.Coverage.Unread; unread > 0 {
			outbox.Notes = append(outbox.Notes, "left out for being only partly read: "+text.Count(unread, "conversation"))
		}
		s.Outbox = outbox
		return nil
	}
	s.Reading = &LogReading{Observations: observed}
	if !r.DryRun {
		if err := conversations.KeepReadings(ctx, proj, slices.Concat(top, sampled), observed); err != nil {
			observed.Notes = append(observed.Notes, "septet problems will lack these findings: "+err.Error())
		}
	}
	return conversations.Announce(observed.Findings, r.Found)
}

// findLogs fills in a request that names no logs: the workspace's own, or else standard input. It reports whether it chose the former.
func findLogs(proj *project.Project, w *store.Workspace, r *conversations.Request) (isOwn bool, err error) {
	if len(r.Paths) > 0 {
		return false, nil
	}
	r.Paths = logsOf(proj, w, r.Scope)
	if r.Paths == nil && (w == nil || !w.KeepsLogs) {
		return false, r.UseStdin(proj.Home)
	}
	r.Since = cmp.Or(r.Since, "24h")
	return true, nil
}

// CompleteRequest finds the logs for a request as a scan would, and returns the configuration that applies to them.
func CompleteRequest(ctx context.Context, proj *project.Project, r *conversations.Request) (*config.Config, error) {
	w, c, err := findWorkspace(ctx, proj)
	if err == nil {
		_, err = findLogs(proj, w, r)
	}
	return c, err
}

// SetupFor finds the logs for a request as a scan would, and returns all that the project adds to it.
func SetupFor(ctx context.Context, proj *project.Project, r *conversations.Request) (conversations.Setup, error) {
	w, c, err := findWorkspace(ctx, proj)
	if err != nil {
		return conversations.Setup{}, err
	}
	setup := conversations.Setup{Config: c, ProjectTools: projectTools(factsOf(ctx, proj, w))}
	if w != nil {
		setup.AddChecks = (&learner{Workspace: w}).addChecks
	}
	_, err = findLogs(proj, w, r)
	return setup, err
}

// logsOf returns where the workspace keeps a scope's logs, or all of them, as seen from the project's folder.
func logsOf(proj *project.Project, w *store.Workspace, scope string) (paths []string) {
	for _, path := range store.Logs(w, proj.Dir, scope) {
		if near, below := project.Relative(proj.Dir, path); below {
			path = filepath.FromSlash(near)
		}
		paths = append(paths, path)
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

// WorkspaceLogs returns what a scan reads here when no path is named.
func WorkspaceLogs(ctx context.Context, proj *project.Project, scope string) ([]string, error) {
	root, err := proj.FindRoot(ctx)
	if err != nil {
		return nil, err
	}
	w, err := store.Find(proj.Dir, root, proj.Getenv) // without its configuration, which may be broken
	if err != nil {
		return nil, err
	}
	return logsOf(proj, w, scope), nil
}

// Scanner returns the rules for conversations as the project configures them, with the checks of its lessons.
func Scanner(ctx context.Context, proj *project.Project, options rules.Options) (*rules.Scanner, error) {
	w, c, err := findWorkspace(ctx, proj)
	if err != nil {
		return nil, err
	}
	scanner, err := rules.New(c, options)
	if err == nil && w != nil {
		(&learner{Workspace: w}).addChecks(scanner)
	}
	return scanner, err
}
