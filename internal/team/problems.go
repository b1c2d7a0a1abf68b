package team

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/tracker"
	"github.com/septet/septet/internal/conversations/transcript"
	"github.com/septet/septet/internal/conversations/trend"
	"github.com/septet/septet/internal/problems"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/team/archive"
)

// ProblemQuery says how to group stored conversations, and which to take. All three are written as for septet problems.
type ProblemQuery struct{ By, Since, Until string }

// Problems is a report on the stored conversations.
type Problems struct {
	problems.Result
	// Grouping is what the groups are, even if there is only one. Fields are those that could be chosen instead.
	Grouping string   `json:"-"`
	Fields   []string `json:"-"`
}

// Problems reports on the stored conversations of whole UTC days.
func (session *Session) Problems(ctx context.Context, q ProblemQuery) (*Problems, error) {
	since, until, err := session.server.Window(q.Since, q.Until)
	if err != nil {
		return nil, err
	}
	stored, days := session.Conversations.archive, archive.Days{Since: since, Until: until}
	census, err := stored.Census(ctx, days)
	if err != nil {
		return nil, err
	}
	by, err := groupingOf(q.By, census)
	if err != nil {
		return nil, err
	}
	tally, err := stored.Problems(ctx, by, days)
	if err != nil {
		return nil, err
	}
	marks, err := session.tracker().Marks(ctx)
	if err != nil {
		return nil, err
	}
	found := &Problems{Grouping: by, Fields: census.Fields}
	found.Report = tally.Report(by, marks, session.summaryOfRules())
	found.Coverage = conversations.CoverageOf(transcript.Coverage{})
	found.Coverage.Records = census.Dated + census.Undated
	if found.Coverage.Unread, err = stored.CountUnread(ctx, days); err != nil {
		return nil, err
	}
	ungrouped := found.Coverage.Records
	for _, g := range found.Groups {
		ungrouped -= g.Conversations
	}
	problems.NoteGrouping(found.Report, by, ungrouped)
	return found, session.addSuspects(ctx, found.Report)
}

// groupingOf returns the period or the stored field that a person means. Weeks are the default, unless most conversations have no times.
func groupingOf(by string, census archive.Census) (string, error) {
	isPeriod := by == trend.Day || by == trend.Week
	switch {
	case by == "" && census.Undated > census.Dated:
		return trend.All, nil
	case isPeriod && census.Dated == 0 && census.Undated > 0:
		return "", problem.New("these conversations have no times, so they cannot be compared by "+by, "leave by out, or name a field")
	case by == "", by == trend.All, isPeriod, census.Dated+census.Undated == 0:
		return cmp.Or(by, trend.Week), nil
	}
	names := &message.Conversation{Fields: map[string]string{}}
	for _, field := range census.Fields {
		names.Fields[field] = field
	}
	if field := names.Field(by); field != "" {
		return field, nil
	}
	choices := append([]string{trend.Day, trend.Week, trend.All}, census.Fields[:min(len(census.Fields), 12)]...)
	return "", problem.New(fmt.Sprintf("no conversations here are added up by %q", text.Clip(by, 80)),
		"only fields that name a version are; use one of "+strings.Join(choices, ", "))
}

func (session *Session) tracker() *tracker.Tracker { return session.server.tracker.Of(session.ledger) }

// summaryOfRules returns a way to get a rule's headline. A rule that is no longer configured goes by its id.
func (session *Session) summaryOfRules() func(id string) string {
	known := rules.BuiltIn()
	scanner := session.server.Mirror.scanner.Load()
	if session.settings != nil {
		scanner, _ = scannerFor(session.settings.Rules, time.Time{}) // broken rules cost only their headlines
	}
	if scanner != nil {
		known = scanner.Rules
	}
	return func(id string) string {
		if at := slices.IndexFunc(known, func(rule rules.Rule) bool { return rule.ID == id }); at >= 0 {
			return known[at].Summary
		}
		return id
	}
}

// checkout opens the project's repository. A team's server reads nothing from the folder that it runs in, so it has none.
func (session *Session) checkout(ctx context.Context) (project.Checkout, error) {
	if session.server.IsTeam() {
		return project.Checkout{Project: session.server.Project}, nil
	}
	return session.server.Open(ctx)
}

func (session *Session) addSuspects(ctx context.Context, r *trend.Report) error {
	if !slices.ContainsFunc(r.Problems, (*trend.Problem).IsAlarming) {
		return nil
	}
	here, err := session.checkout(ctx)
	if err != nil {
		return err
	}
	defer here.Close()
	problems.AddSuspects(ctx, here, session.ledger, session.server.plans.Plans, r)
	return nil
}

// Find returns the problem whose id starts with a prefix.
func (p *Problems) Find(prefix string) (*trend.Problem, error) {
	const shortest = 4
	found := slices.DeleteFunc(slices.Clone(p.Problems), func(one *trend.Problem) bool { return !strings.HasPrefix(one.ID, prefix) })
	if len(found) != 1 || len(prefix) < shortest {
		return nil, &text.Error{
			Code:  problem.NotFound,
			Cause: fmt.Sprintf("no one problem here has the id %q", text.Clip(prefix, 80)),
			Hint:  "its conversations may be from another time, or may have been erased",
		}
	}
	return found[0], nil
}

// Marked is what a person has said of a problem.
type Marked struct {
	ID string `json:"id"`
	// Mark is trend.Muted, trend.Fixed, or "" for one that is open.
	Mark string `json:"mark"`
}

// MarkProblem mutes a problem or marks it fixed. An empty mark opens it again. by matters only for conversations with no times.
func (session *Session) MarkProblem(ctx context.Context, id, by, mark string) (*Marked, error) {
	all, err := session.Problems(ctx, ProblemQuery{By: trend.All})
	if err != nil {
		return nil, err
	}
	p, err := all.Find(id)
	if err != nil {
		return nil, err
	}
	if p.Last.IsZero() && by != "" {
		grouped, err := session.Problems(ctx, ProblemQuery{By: by})
		if err != nil {
			return nil, err
		}
		if inGroups, err := grouped.Find(p.ID); err == nil { // or else its conversations lack the field
			p = inGroups
		}
	}
	if err := session.tracker().Keep(ctx, &trend.Report{Problems: []*trend.Problem{p}}); err != nil {
		return nil, err
	}
	return &Marked{ID: p.ID, Mark: mark}, session.tracker().Mark(ctx, tracker.SeenOf(p), mark, session.server.Now())
}
