package team

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/team/archive"
)

// StoredConversations are those of one repository, as one person reads and labels them.
type StoredConversations struct {
	proj    *project.Project
	archive *archive.Archive
	person  string
}

// Transcript is one page of a stored conversation.
type Transcript struct {
	*archive.Entry `json:"conversation"`
	Number         int               `json:"page"`
	Lines          []rules.Line      `json:"transcript"`
	Labelled       []LabelledFinding `json:"findings"`
}

// LabelledFinding is a finding with what a person said of it, if anything.
type LabelledFinding struct {
	ID string `json:"id"`
	rules.Finding
	Label *archive.Label `json:"label"`
}

var errNoConversation = &text.Error{
	Code:  problem.NotFound,
	Cause: "there is no such conversation",
	Hint:  "its log may have changed, or it may have been erased",
}

// Transcript returns one page of a conversation. Pages count from 1.
func (c StoredConversations) Transcript(ctx context.Context, key string, number int) (*Transcript, error) {
	var k archive.Key
	if k.UnmarshalText([]byte(key)) != nil || number < 1 || number > 1<<30 {
		return nil, errNoConversation
	}
	entry, page, err := c.archive.Read(ctx, k, number)
	if errors.Is(err, archive.ErrMissing) {
		return nil, errNoConversation
	}
	if err != nil {
		return nil, err
	}
	ids, err := c.findingIDs(ctx, entry, page, number)
	if err != nil {
		return nil, err
	}
	labels, err := c.archive.Labels(ctx, k)
	t := &Transcript{entry, number, append([]rules.Line{}, page.Lines...), []LabelledFinding{}}
	for i, f := range page.Findings {
		t.Labelled = append(t.Labelled, LabelledFinding{ids[i], f, labels[ids[i]]})
	}
	return t, err
}

// findingIDs returns the ids of a page's findings.
// A turn's findings share one page, but those of no turn may go on from earlier ones.
func (c StoredConversations) findingIDs(ctx context.Context, entry *archive.Entry, page *archive.Page, number int) ([]string, error) {
	var before []rules.Finding
	for n := 1; n < number && len(page.Findings) > 0 && page.Findings[0].Turn == nil; n++ {
		_, earlier, err := c.archive.Read(ctx, entry.Key, n)
		if err != nil {
			return nil, err
		}
		before = append(before, earlier.Findings...)
	}
	return archive.FindingIDs(append(before, page.Findings...))[len(before):], nil
}

// Label records whether a finding is right, or with nil takes that back.
func (c StoredConversations) Label(ctx context.Context, key string, page int, finding string, right *bool) error {
	t, err := c.Transcript(ctx, key, page)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(t.Labelled, func(f LabelledFinding) bool { return f.ID == finding })
	if i < 0 {
		return problem.Changed("that finding is gone: the conversation or the rules have changed", "this is the conversation as it is now")
	}
	if right == nil {
		return c.archive.SetLabel(ctx, t.Key, finding, t.Labelled[i].Rule, nil)
	}
	return c.archive.SetLabel(ctx, t.Key, finding, t.Labelled[i].Rule, &archive.Label{Right: *right, By: c.person})
}

// Trend sums up the stored conversations.
type Trend struct {
	Conversations int `json:"conversations"`
	Findings      int `json:"findings"`
	Turns         int `json:"agent_turns"`
	// Undated conversations are in no day. Unread ones were only partly read, and so not judged.
	Undated int `json:"undated"`
	Unread  int `json:"unread"`
	// Days are the totals, oldest first, and Rules are the commonest first.
	Days  []archive.Tally `json:"days"`
	Rules []RuleFigures   `json:"rules"`
}

// RuleFigures say how often a rule fires, and how often people agree with it.
type RuleFigures struct {
	Rule          string `json:"rule"`
	Conversations int    `json:"conversations"`
	Findings      int    `json:"findings"`
	archive.Precision
}

// Trend counts all that is stored.
func (c StoredConversations) Trend(ctx context.Context) (*Trend, error) {
	tallies, err := c.archive.Tallies(ctx)
	if err != nil {
		return nil, err
	}
	precisions, err := c.archive.Precisions(ctx)
	t, rules := &Trend{Days: []archive.Tally{}}, map[string]RuleFigures{}
	for _, tally := range tallies {
		if tally.Rule == archive.Unread {
			t.Unread += tally.Conversations
			continue
		}
		if tally.Rule != "" {
			r := rules[tally.Rule]
			r.Rule, r.Precision = tally.Rule, precisions[tally.Rule]
			r.Conversations += tally.Conversations
			r.Findings += tally.Findings
			rules[tally.Rule] = r
			continue
		}
		t.Conversations += tally.Conversations
		t.Findings += tally.Findings
		t.Turns += tally.Turns
		if tally.Day.IsZero() {
			t.Undated += tally.Conversations
		} else {
			t.Days = append(t.Days, tally)
		}
	}
	t.Rules = slices.AppendSeq([]RuleFigures{}, maps.Values(rules))
	slices.SortFunc(t.Rules, func(a, b RuleFigures) int { return cmp.Or(b.Findings-a.Findings, cmp.Compare(a.Rule, b.Rule)) })
	return t, err
}
