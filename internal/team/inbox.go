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

// scanJob has the inbox scanned as far as one parcel. Most find that an earlier job's batch took theirs along.
type scanJob struct {
	Repository string
	// Parcel is text in JSON, where so large a number may be rounded on its way through the queue.
	Parcel int64 `json:",string"`
}

func (scanJob) Kind() string { return "scan" }

// inbox moves what has arrived into the archive, and takes out what is erased or too old.
type inbox struct {
	server  *Server
	filings *semaphore.Weighted
}

func (in inbox) scan(ctx context.Context, j scanJob) error {
	for {
		if waiting, err := in.server.archive.Of(j.Repository).IsWaiting(ctx, j.Parcel); err != nil || !waiting {
			return err
		}
		if err := in.file(ctx, j.Repository, (*filing).takeParcels); err != nil {
			return err
		}
	}
}

// filing is one transaction in a repository's conversations. A parcel leaves the
// inbox in the same one that stores its findings, so it is scanned exactly once.
type filing struct {
	*archive.Writer
	ctx     context.Context
	session *Session
	scanner *rules.Scanner
}

// filingsAtOnce bounds a copy's memory, and the connections that wait for a repository's lock.
const filingsAtOnce = 2

func (in inbox) file(ctx context.Context, repository string, work func(*filing) error) error {
	if err := in.filings.Acquire(ctx, 1); err != nil {
		return err
	}
	defer in.filings.Release(1)
	session, err := in.server.sessionOf(ctx, repository)
	if err != nil {
		return err
	}
	scanner, err := scannerFor(session.settings.Rules, in.server.Now())
	if err != nil {
		return err
	}
	return session.Conversations.archive.Write(ctx, func(w *archive.Writer) error { return work(&filing{w, ctx, session, scanner}) })
}

// scannerFor takes the text of a septet.yaml.
func scannerFor(ruleSet string, now time.Time) (*rules.Scanner, error) {
	c, err := config.Parse(ruleSet)
	if err != nil {
		return nil, err
	}
	return rules.New(c, rules.Options{Deferred: true, Now: now})
}

func (f *filing) takeParcels() error {
	parcels, err := f.TakeParcels()
	if err != nil {
		return err
	}
	arrived, err := unpack(parcels)
	if err != nil {
		return err
	}
	var all []*filed
	for _, c := range arrived.conversations {
		all = append(all, &filed{source: c})
	}
	if err := f.judge(all); err != nil {
		return err
	}
	if err := f.recognise(all); err != nil {
		return err
	}
	for _, signal := range arrived.signals {
		if finding, ok := f.scanner.JudgeSignal(signal); ok {
			findings := []rules.Finding{finding}
			record := archive.NewRecord(f.scanner.SummaryOf(finding.File, findings), findings)
			keys := keysOf(signal)
			record.Key, record.Owner = archive.Key(keys.Key), archive.Key(keys.Owner)
			all = append(all, &filed{record: record, findings: findings})
		}
	}
	if err := f.store(all); err != nil {
		return err
	}
	threads, err := f.AddSpans(arrived.spans, f.scanner.Now)
	if err != nil {
		return err
	}
	return f.join(threads)
}

// filed is a conversation on its way into the archive. It has no record if there is nothing in it to judge.
type filed struct {
	source   *message.Conversation
	thread   archive.Key
	record   *archive.Record
	findings []rules.Finding
	// growth and former, its formerKey, are set for one that has no id to be known by.
	growth []archive.Key
	former archive.Key
}

func (f *filing) judge(all []*filed) error {
	return onAllCores(len(all), func(i int) error {
		one := all[i]
		if r := revise(f.scanner, one.source); r != nil {
			one.record, one.findings = r.masked(), r.Findings
			one.record.Thread, one.record.Owner = one.thread, one.owner()
			one.identify()
		}
		return nil
	})
}

func (f *filed) owner() archive.Key {
	return cmp.Or(archive.Key(f.source.Owner), archive.OwnerOf(f.source.Scope))
}

// join makes the conversations of some threads afresh, in place of those that they made before.
func (f *filing) join(keys []archive.Key) error {
	for threads, err := range f.Threads(keys) {
		if err != nil {
			return err
		}
		obsolete, err := f.Joined(threads)
		answered := func(answer uint64) bool {
			found, failure := f.HasAnswer(answer)
			err = cmp.Or(err, failure)
			return found
		}
		var all []*filed
		for _, thread := range threads {
			conversations, failure := transcript.Join(f.ctx, thread.Spans, answered)
			if err = cmp.Or(err, failure); err != nil {
				return err
			}
			for _, c := range conversations {
				c.Owner = int64(thread.Owner)
				all = append(all, &filed{source: c, thread: thread.Key})
			}
		}
		if err := f.judge(all); err != nil {
			return err
		}
		obsolete = slices.DeleteFunc(obsolete, func(key archive.Key) bool {
			return slices.ContainsFunc(all, func(one *filed) bool { return one.record != nil && one.record.Key == key })
		})
		if err := f.Remove(obsolete); err != nil {
			return err
		}
		if err := f.store(all); err != nil {
			return err
		}
	}
	return nil
}

func (f *filing) store(all []*filed) error {
	oldest := f.session.settings.OldestKept(f.scanner.Now)
	all = slices.DeleteFunc(all, func(one *filed) bool {
		return one.record == nil || !one.record.Start.IsZero() && one.record.Start.Before(oldest)
	})
	if err := f.announceCritical(all); err != nil {
		return err
	}
	records := make([]*archive.Record, len(all))
	for i, one := range all {
		records[i] = one.record
	}
	return f.Put(records, f.scanner.Now)
}

// criticalEvent is what a webhook is told of a conversation.
type criticalEvent struct {
	Conversation archive.Key `json:"conversation"`
	Rule         string      `json:"rule"`
	Findings     int         `json:"findings"`
}

// announceCritical tells of each rule that has more critical findings than in the revision before.
func (f *filing) announceCritical(all []*filed) error {
	var events []any
	for i := 0; f.session.settings.Webhook != "" && i < len(all); i++ {
		record := all[i].record
		if record.Gravest != rules.Critical || slices.ContainsFunc(all[i+1:], func(later *filed) bool { return later.record.Key == record.Key }) {
			continue
		}
		earlier, err := f.Entries([]archive.Key{record.Key})
		if err != nil {
			return err
		}
		told := map[string]bool{}
		for _, finding := range all[i].findings {
			count := record.Counts[finding.Rule]
			if finding.Severity == rules.Critical && !told[finding.Rule] && (len(earlier) == 0 || count > earlier[0].Counts[finding.Rule]) {
				told[finding.Rule], events = true, append(events, criticalEvent{record.Key, finding.Rule, count})
			}
		}
	}
	return webhooks{f.session.server}.announce(f.ctx, f.Tx(), f.session.Name, "conversation.critical_finding", events...)
}
