package app

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/transcript"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/team/archive"
)

// logMirror keeps the archive a copy of some logs.
type logMirror struct {
	sync.Mutex
	LogStatus
}

// LogStatus says how far the logs have been read.
type LogStatus struct {
	Paths []string
	// Passes counts the times that they were read to the end, and Percent is how far the first has got.
	Passes, Percent int
	Coverage        LogCoverage
	// Fault is why the latest pass failed.
	Fault error
}

// Remedy is the next step for the Fault, or "".
func (s LogStatus) Remedy() string {
	if fault, explained := errors.AsType[*text.Error](s.Fault); explained {
		return fault.Hint
	}
	return ""
}

// Logs returns how far they have been read.
func (o *Office) Logs() LogStatus {
	o.logs.Lock()
	defer o.logs.Unlock()
	return o.logs.LogStatus
}

func (m *logMirror) note(change func(*LogStatus)) {
	m.Lock()
	defer m.Unlock()
	change(&m.LogStatus)
}

// UseLogs names the logs to follow. With none, those of a CareSupport workspace are.
func (o *Office) UseLogs(ctx context.Context, paths []string) error {
	if slices.Contains(paths, "-") {
		return &text.Error{Cause: "standard input cannot be followed", Hint: "name a file or a folder"}
	}
	w, _, err := workspaceHere(ctx, o.Project)
	if err != nil {
		return err
	}
	if o.logs.Paths = paths; len(paths) == 0 {
		o.logs.Paths = logsOf(o.Project, w, "")
	}
	if len(o.logs.Paths) > 0 {
		o.ledger.Database().KeepPrivate() // the logs may be closed to others
	}
	_, err = transcript.Stamp(o.logs.Paths)
	return secret.MaskError(err)
}

// FollowLogs reads the logs, and again whenever they change, until it is cancelled.
// A conversation can span files, so all are read each time; only what differs is masked and stored.
func (o *Office) FollowLogs(ctx context.Context) {
	// Some rules go by the clock, and the configuration may be edited.
	const atLeastEvery = 5 * time.Minute
	var stamp string
	var last time.Time
	for paths := o.Logs().Paths; len(paths) > 0; {
		started := o.Now()
		if now, err := transcript.Stamp(paths); err != nil {
			stamp = ""
			o.logs.note(func(s *LogStatus) { s.Fault = secret.MaskError(err) })
		} else if now != stamp || started.Sub(last) > atLeastEvery {
			coverage, err := o.mirror(ctx, paths)
			if stamp, last = now, o.Now(); err != nil {
				last = last.Add(10*time.Second - atLeastEvery)
			}
			o.logs.note(func(s *LogStatus) {
				s.Passes, s.Coverage, s.Fault = s.Passes+1, coverageOf(coverage), secret.MaskError(err)
			})
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(min(max(time.Second, 3*o.Now().Sub(started)), 30*time.Second)): // leaves most of the machine to the pages
		}
	}
}

// revised is a judged conversation. Its record is nil until its text has been masked.
type revised struct {
	*rules.Result
	// source is nil for a file's signals.
	source   *message.Conversation
	revision archive.Key
	record   *archive.Record
}

// revise returns nil if there is nothing in a conversation to judge.
func revise(scanner *rules.Scanner, c *message.Conversation) *revised {
	result := scanner.Judge(c)
	if result == nil {
		return nil
	}
	result.Summary.Rank()
	sum := sha256.New()
	for _, m := range c.Messages {
		fmt.Fprintln(sum, m.Origin, m.Speaker, m.ToolName, m.Turn, m.File, m.Line, m.Time.Unix(), len(m.Text))
		_, _ = io.WriteString(sum, m.Text) // a hash takes anything
		for _, call := range m.Calls {
			_, _ = io.WriteString(sum, call.Name+call.Arguments)
		}
	}
	_ = json.NewEncoder(sum).Encode(result)
	return &revised{Result: result, source: c, revision: archive.KeyFrom(sum.Sum(nil))}
}

func (r *revised) masked() *archive.Record {
	if r.record == nil {
		r.record = archive.NewRecord(r.Summary.WithTranscript(), r.Findings)
		r.record.Revision = r.revision
	}
	return r.record
}

// maxSignals keeps the entry for one file of signals small enough to open.
const maxSignals = 2000

// pass is one reading of all the logs.
type pass struct {
	*Office
	keys    *mirrorKeys
	pending []*archive.Record
	size    int
	// changed may be revisions of stored conversations, which only the end of the pass can tell.
	changed []changedRecord
	// signals are the findings that are in no conversation, by file.
	signals map[string][]rules.Finding
}

type changedRecord struct {
	*archive.Record
	candidates []archive.Key
}

func (o *Office) mirror(ctx context.Context, paths []string) (coverage transcript.Coverage, err error) {
	scanner, err := Scanner(ctx, o.Project, rules.Options{Deferred: true, Now: o.Now()})
	if err != nil {
		return coverage, err
	}
	keys, err := loadMirrorKeys(ctx, o.archive)
	if err != nil {
		return coverage, err
	}
	p := &pass{Office: o, keys: keys, signals: map[string][]rules.Finding{}}
	type share struct {
		conversations []*revised
		signals       []rules.Finding
	}
	source := transcript.Source{Paths: paths, Dates: datesOf(scanner.Config()), Progress: func(done, total int64) {
		o.logs.note(func(s *LogStatus) { s.Percent = int(100 * done / max(total, 1)) })
	}}
	coverage, err = transcript.Read(ctx, source, func(batch transcript.Batch) (s share) {
		for _, c := range batch.Conversations {
			if o.DemoUser != "" {
				nameFilesFrom(o.Dir, c)
			}
			if r := revise(scanner, c); r != nil {
				if keys.byRevision[r.revision] == 0 {
					r.masked()
				}
				s.conversations = append(s.conversations, r)
			}
		}
		for _, signal := range batch.Signals {
			if f, ok := scanner.JudgeSignal(signal); ok {
				s.signals = append(s.signals, f)
			}
		}
		return s
	}, func(s share) error {
		for _, f := range s.signals {
			if len(p.signals[f.File]) < maxSignals {
				p.signals[f.File] = append(p.signals[f.File], f)
			}
		}
		for _, r := range s.conversations {
			if err := p.add(ctx, r); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return coverage, err
	}
	return coverage, p.finish(ctx, scanner)
}

func (p *pass) add(ctx context.Context, r *revised) error {
	if p.keys.take(p.keys.byRevision[r.revision]) != 0 {
		return nil
	}
	growth := []archive.Key{r.revision}
	if r.source != nil {
		growth = growthOf(r.source, 0)
	}
	record := r.masked()
	record.Mirrored, record.Content, record.Name = true, latestOf(growth), nameOf(&record.Entry)
	if candidates := p.keys.match(record, growth); len(candidates) > 0 {
		p.changed = append(p.changed, changedRecord{record, candidates})
		return nil
	}
	return p.store(ctx, record)
}

func (p *pass) store(ctx context.Context, record *archive.Record) error {
	if record.Key == 0 {
		record.Key = p.keys.fresh(record)
	}
	// A short transaction keeps a review in another process from waiting.
	if p.pending, p.size = append(p.pending, record), p.size+record.Size(); p.size < 1<<20 {
		return nil
	}
	return p.flush(ctx)
}

func (p *pass) flush(ctx context.Context) error {
	if len(p.pending) == 0 {
		return nil
	}
	if err := p.archive.Write(ctx, func(w *archive.Writer) error { return w.Put(p.pending, p.Now()) }); err != nil {
		return err
	}
	p.pending, p.size = nil, 0
	return nil
}

// finish stores each file of signals as an entry of its own, and removes what the logs no longer hold.
func (p *pass) finish(ctx context.Context, scanner *rules.Scanner) error {
	for file, findings := range p.signals {
		content, _ := json.Marshal(findings) // they are plain data
		result := &rules.Result{Summary: scanner.SummaryOf(file, findings), Findings: findings}
		if err := p.add(ctx, &revised{Result: result, revision: archive.KeyOf(string(content))}); err != nil {
			return err
		}
	}
	for _, r := range p.changed {
		r.Key = p.keys.take(r.candidates...)
		if err := p.store(ctx, r.Record); err != nil {
			return err
		}
	}
	if err := p.flush(ctx); err != nil {
		return err
	}
	for some := range slices.Chunk(p.keys.gone(), 500) {
		if err := p.archive.Write(ctx, func(w *archive.Writer) error { return w.Remove(some) }); err != nil {
			return err
		}
	}
	return nil
}

// nameFilesFrom keeps the name of a temporary folder off the demo's pages.
func nameFilesFrom(dir string, c *message.Conversation) {
	prefix := dir + string(filepath.Separator)
	c.File = strings.TrimPrefix(c.File, prefix)
	for i, m := range c.Messages {
		c.Messages[i].File = strings.TrimPrefix(m.File, prefix)
	}
}
