package tracker

import (
	"context"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/reader/packet"
)

// A reading is kept among the ledger's answers, so that it is erased with its scope as they are.
const readingPrefix = "reading "

// reading is what a reader found in one conversation, which may be nothing.
type reading struct {
	Conversation string
	Time         time.Time
	Findings     []rules.Finding
}

// Readings are readers' findings, by KeyOf their conversation.
type Readings map[string][]rules.Finding

// KeyOf identifies a conversation from run to run, wherever its log is read from.
func KeyOf(id, file string) string {
	return finding.Fingerprint(strings.TrimPrefix(id, file), path.Base(filepath.ToSlash(file)))
}

// KeepReading records what a reader found in a conversation.
func KeepReading(ctx context.Context, l *ledger.Ledger, talk rules.Summary, findings []rules.Finding, now time.Time) error {
	said, _ := json.Marshal(findings) // both are plain data
	key := KeyOf(talk.ID, talk.File)
	content, _ := json.Marshal(reading{Conversation: key, Time: now, Findings: findings})
	_, err := l.KeepAnswer(ctx, readingPrefix+finding.Fingerprint(key, string(said)), ledger.ScopeOwner(talk.Scope), content)
	return err
}

// Readings returns all that readers have found. Topics that are alike take the name of the earliest, so a problem keeps its id.
func (t *Tracker) Readings(ctx context.Context) (Readings, error) {
	contents, err := t.ledger.AnswersUnder(ctx, readingPrefix)
	if err != nil {
		return nil, err
	}
	all := make([]reading, len(contents))
	for i, content := range contents {
		if err := json.Unmarshal(content, &all[i]); err != nil {
			return nil, t.db.Explain(err)
		}
	}
	slices.SortStableFunc(all, func(a, b reading) int { return a.Time.Compare(b.Time) })
	var topics []string
	readings := Readings{}
	for _, r := range all {
		findings := readings[r.Conversation]
		for _, f := range r.Findings {
			at := slices.IndexFunc(topics, func(topic string) bool { return topic == f.Group || packet.IsAlike(topic, f.Group) })
			if at < 0 {
				at, topics = len(topics), append(topics, f.Group)
			}
			f.Group = topics[at]
			findings = append(findings, f)
		}
		readings[r.Conversation] = findings
	}
	return readings, nil
}
