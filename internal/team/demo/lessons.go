package demo

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/septet/septet/examples"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/team"
)

// demoTalk is a made-up conversation that keeps happening.
type demoTalk struct {
	Scope          string
	Lines          []string
	PerDay         float64 `yaml:"per_day"`
	ChangesDaysAgo int     `yaml:"changes_days_ago"`
	ThenPerDay     float64 `yaml:"then_per_day"`
	// Call comes before the last line.
	Call *struct{ Tool, Arguments, Result string }
}

// demoVersion is a version of the prompt, and when it went live.
type demoVersion struct {
	Name    string
	DaysAgo int `yaml:"days_ago"`
}

var (
	daysAgo = text.Pattern(`\{(\d+) days ago\}`)
	oneOf   = text.Pattern(`\{.*?\}`)
)

func playLessons(ctx context.Context, server *team.Server, now time.Time) error {
	var story struct {
		Files       map[string]string
		Staged      []struct{ Text, Category, From string }
		Observation struct{ Title, Context string }
		Proposal    string
		Checked     []string
		Labelled    map[string][]bool
		Talks       []demoTalk
		Versions    []demoVersion
	}
	lately, err := examples.Files.ReadFile("shop/day.jsonl")
	if err = cmp.Or(err, readStory("lessons.yaml", &story)); err != nil {
		return err
	}
	story.Files["logs/earlier.jsonl"] = demoLog(story.Talks, story.Versions, now)
	at := now.Truncate(24 * time.Hour).Add(-4 * time.Hour) // on a Monday, one conversation from today would be a week of its own
	for line := range strings.Lines(string(lately)) {
		story.Files["logs/lately.jsonl"] += fmt.Sprintf(`{"timestamp":%q,%s`, at.Format(time.RFC3339), line[1:])
		at = at.Add(-31 * time.Hour)
	}
	for name, content := range story.Files {
		content = daysAgo().ReplaceAllStringFunc(content, func(mark string) string {
			days, _ := strconv.Atoi(daysAgo().FindStringSubmatch(mark)[1]) // the pattern admits only digits
			return now.AddDate(0, 0, -days).Format(time.DateOnly)
		})
		name = filepath.Join(server.Dir, name)
		err = cmp.Or(err, os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600))
	}
	check := func(_ *lessons.Outcome, failure error) { err = cmp.Or(err, failure) }
	global := lessons.InScope{Scope: store.Global}
	for _, words := range story.Checked {
		check(lessons.Add(ctx, server.Project, lessons.AddRequest{InScope: global, Text: words}))
	}
	check(lessons.Graduate(ctx, server.Project, global))
	check(lessons.Observe(ctx, server.Project, lessons.Observation{
		InScope: global, Title: story.Observation.Title, Context: story.Observation.Context,
	}))
	check(lessons.Propose(ctx, server.Project, global, "", story.Proposal))
	for _, l := range story.Staged {
		check(lessons.Add(ctx, server.Project, lessons.AddRequest{
			InScope: global, Text: l.Text, Category: l.Category, From: l.From, Stage: true,
		}))
	}
	if err = cmp.Or(err, server.Mirror.Use(ctx, []string{filepath.Join(server.Dir, "logs")})); err != nil {
		return err
	}
	if _, err = server.Mirror.Sync(ctx); err != nil { // so that the first page is not an empty one
		return err
	}
	for rule, verdicts := range story.Labelled {
		err = cmp.Or(err, labelFirst(ctx, server.OwnSession(ctx).Conversations, rule, verdicts))
	}
	return err
}

// labelFirst judges a rule's finding in each of the first conversations that have one.
func labelFirst(ctx context.Context, stored team.StoredConversations, rule string, verdicts []bool) error {
	page, err := stored.List(ctx, team.Search{Rule: rule, Limit: len(verdicts)})
	if err != nil {
		return err
	}
	for i, entry := range page.Conversations {
		key := entry.Key.String()
		t, err := stored.Transcript(ctx, key, 1)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(t.Labelled, func(f team.LabelledFinding) bool { return f.Rule == rule })
		if err := stored.Label(ctx, key, 1, t.Labelled[at].ID, &verdicts[i]); err != nil {
			return err
		}
	}
	return nil
}

func (talk demoTalk) messages(random *rand.Rand, at time.Time) (messages []map[string]any) {
	add := func(message map[string]any) {
		message["timestamp"] = at.Add(time.Duration(len(messages)) * time.Minute)
		messages = append(messages, message)
	}
	for i, line := range talk.Lines {
		if call := talk.Call; call != nil && i == len(talk.Lines)-1 {
			function := map[string]any{"name": call.Tool, "arguments": call.Arguments}
			add(map[string]any{"role": "assistant", "tool_calls": []any{map[string]any{"id": "c1", "function": function}}})
			add(map[string]any{"role": "tool", "tool_call_id": "c1", "content": call.Result})
		}
		line = oneOf().ReplaceAllStringFunc(line, func(mark string) string {
			choices := strings.Split(strings.Trim(mark, "{}"), "|")
			return choices[random.IntN(len(choices))]
		})
		add(map[string]any{"role": []string{"user", "assistant"}[i%2], "content": line})
	}
	return messages
}

// demoLog holds the talks at random times, the same on every run.
func demoLog(talks []demoTalk, versions []demoVersion, now time.Time) string {
	var log bytes.Buffer
	random, out, count := rand.New(rand.NewPCG(7, 7)), json.NewEncoder(&log), 0
	for days := demoDays; days > 0; days-- {
		version := versions[slices.IndexFunc(versions, func(v demoVersion) bool { return days <= v.DaysAgo })]
		for _, talk := range talks {
			if days <= talk.ChangesDaysAgo {
				talk.PerDay = talk.ThenPerDay
			}
			for range int(talk.PerDay + random.Float64()) {
				at := now.Truncate(24*time.Hour).AddDate(0, 0, -days).Add(8*time.Hour + time.Duration(random.IntN(600))*time.Minute)
				count++
				record := map[string]any{
					"id": fmt.Sprint("chat-", count), "scope": talk.Scope, "timestamp": at, "prompt_version": version.Name,
					"messages": talk.messages(random, at),
				}
				_ = out.Encode(record) // it is plain data
			}
		}
	}
	return log.String()
}
