package team

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/transcript"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/team/archive"
)

// scanJob scans the inbox up to one parcel, which is a stored part of an upload.
// Most jobs find that an earlier job has scanned their parcel already.
type scanJob struct {
	Repository string
	// Parcel is text in JSON, where so large a number may be rounded on its way through the queue.
	Parcel int64 `json:",string"`
}

func (scanJob) Kind() string { return "scan" }

// inbox moves what has arrived into the archive, and takes out what is erased or too old.
type inbox struct {
	server       *Server
	transactions *semaphore.Weighted
}

func (in inbox) scan(ctx context.Context, j scanJob) error {
	for {
		if waiting, err := in.server.archive.Of(j.Repository).IsWaiting(ctx, j.Parcel); err != nil || !waiting {
			return err
		}
		if err := in.transact(ctx, j.Repository, (*transaction).takeParcels); err != nil {
			return err
		}
	}
}

// transaction is one write to a repository's conversations. A parcel leaves the
// inbox in the same one that stores its findings, so it is scanned exactly once.
type transaction struct {
	*archive.Writer
	ctx     context.Context
	session *Session
	scanner *rules.Scanner
}

// transactionsAtOnce bounds a copy's memory, and the connections that wait for a repository's lock.
const transactionsAtOnce = 2

func (in inbox) transact(ctx context.Context, repository string, work func(*transaction) error) error {
	if err := in.transactions.Acquire(ctx, 1); err != nil {
		return err
	}
	defer in.transactions.Release(1)
	session, err := in.server.sessionOf(ctx, repository)
	if err != nil {
		return err
	}
	scanner, err := scannerFor(session.settings.Rules, in.server.Now())
	if err != nil {
		return err
	}
	return session.Conversations.archive.Write(ctx, func(w *archive.Writer) error { return work(&transaction{w, ctx, session, scanner}) })
}

// scannerFor returns the scanner for the text of a septet.yaml.
func scannerFor(ruleSet string, now time.Time) (*rules.Scanner, error) {
	c, err := config.Parse(ruleSet)
	if err != nil {
		return nil, err
	}
	return rules.New(c, rules.Options{Deferred: true, Chances: true, Now: now})
}

func (tx *transaction) takeParcels() error {
	parcels, err := tx.TakeUploads()
	if err != nil {
		return err
	}
	arrived, err := unpack(parcels)
	if err != nil {
		return err
	}
	var all []*incoming
	for _, c := range arrived.conversations {
		all = append(all, &incoming{source: c})
	}
	if err := tx.judge(all); err != nil {
		return err
	}
	if err := tx.recognise(all); err != nil {
		return err
	}
	for _, signal := range arrived.signals {
		if finding, ok := tx.scanner.JudgeSignal(signal); ok {
			findings := []rules.Finding{finding}
			record := archive.NewRecord(tx.scanner.SummaryOf(finding.File, findings), findings)
			keys := keysOf(signal)
			record.Key, record.Owner = archive.Key(keys.Key), archive.Key(keys.Owner)
			all = append(all, &incoming{record: record, findings: findings})
		}
	}
	if err := tx.store(all); err != nil {
		return err
	}
	threads, err := tx.AddSpans(arrived.spans, tx.scanner.Now)
	if err != nil {
		return err
	}
	return tx.join(threads)
}

// incoming is a conversation on its way into the archive. It has no record if there is nothing in it to judge.
type incoming struct {
	source   *message.Conversation
	thread   archive.Key
	record   *archive.Record
	findings []rules.Finding
	// growth and former, its formerKey, are set for one that has no id to be known by.
	growth []archive.Key
	former archive.Key
}

func (tx *transaction) judge(all []*incoming) error {
	return onAllCores(len(all), func(i int) error {
		one := all[i]
		if r := revise(tx.scanner, one.source); r != nil {
			one.record, one.findings = r.masked(), r.Findings
			one.record.Thread, one.record.Owner = one.thread, one.owner()
			one.identify()
		}
		return nil
	})
}

func (one *incoming) owner() archive.Key {
	return cmp.Or(archive.Key(one.source.Owner), archive.OwnerOf(one.source.Scope))
}

// join makes the conversations of some threads afresh, in place of those that they made before.
func (tx *transaction) join(keys []archive.Key) error {
	for threads, err := range tx.Threads(keys) {
		if err != nil {
			return err
		}
		obsolete, err := tx.ConversationsOf(threads)
		answered := func(answer uint64) bool {
			found, failure := tx.HasAnswer(answer)
			err = cmp.Or(err, failure)
			return found
		}
		var all []*incoming
		for _, thread := range threads {
			conversations, failure := transcript.Join(tx.ctx, thread.Spans, answered)
			if err = cmp.Or(err, failure); err != nil {
				return err
			}
			for _, c := range conversations {
				c.Owner = int64(thread.Owner)
				all = append(all, &incoming{source: c, thread: thread.Key})
			}
		}
		if err := tx.judge(all); err != nil {
			return err
		}
		obsolete = slices.DeleteFunc(obsolete, func(key archive.Key) bool {
			return slices.ContainsFunc(all, func(one *incoming) bool { return one.record != nil && one.record.Key == key })
		})
		if err := tx.Remove(obsolete); err != nil {
			return err
		}
		if err := tx.store(all); err != nil {
			return err
		}
	}
	return nil
}

func (tx *transaction) store(all []*incoming) error {
	oldest := tx.session.settings.OldestKept(tx.scanner.Now)
	all = slices.DeleteFunc(all, func(one *incoming) bool {
		return one.record == nil || !one.record.Start.IsZero() && one.record.Start.Before(oldest)
	})
	if err := tx.announceCritical(all); err != nil {
		return err
	}
	records := make([]*archive.Record, len(all))
	for i, one := range all {
		records[i] = one.record
	}
	return tx.Put(records, tx.scanner.Now)
}

// criticalEvent is what a webhook is told of a conversation.
type criticalEvent struct {
	Conversation archive.Key `json:"conversation"`
	Rule         string      `json:"rule"`
	Findings     int         `json:"findings"`
}

// announceCritical tells of each rule that has more critical findings than in the revision before.
func (tx *transaction) announceCritical(all []*incoming) error {
	if tx.session.settings.Webhook == "" {
		return nil
	}
	var events []any
	for i, one := range all {
		record := one.record
		isRevision := func(later *incoming) bool { return later.record.Key == record.Key }
		if record.Gravest != rules.Critical || slices.ContainsFunc(all[i+1:], isRevision) {
			continue
		}
		earlier, err := tx.Entries([]archive.Key{record.Key})
		if err != nil {
			return err
		}
		told := map[string]bool{}
		for _, finding := range one.findings {
			count := record.Counts[finding.Rule]
			if finding.Severity == rules.Critical && !told[finding.Rule] && (len(earlier) == 0 || count > earlier[0].Counts[finding.Rule]) {
				told[finding.Rule] = true
				events = append(events, criticalEvent{record.Key, finding.Rule, count})
			}
		}
	}
	return webhooks{tx.session.server}.announce(tx.ctx, tx.Tx(), tx.session.Name, "conversation.critical_finding", events...)
}
