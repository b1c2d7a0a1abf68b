package team

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/transcript"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/database"
	"github.com/septet/septet/internal/team/archive"
)

// Mirror keeps the archive a copy of one person's logs.
type Mirror struct {
	proj    *project.Project
	archive *archive.Archive
	db      *database.DB
	effects effectCache
	// scanner is that of the latest pass.
	scanner atomic.Pointer[rules.Scanner]

	mu     sync.Mutex
	status LogStatus
}

// LogStatus says how far the logs have been read.
type LogStatus struct {
	Paths []string
	// Passes counts the times that they were read to the end, and Percent is how far the first has got.
	Passes, Percent int
	Coverage        conversations.Coverage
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

// Status returns how far the logs have been read.
func (m *Mirror) Status() LogStatus {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.status
}

func (m *Mirror) note(change func(*LogStatus)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change(&m.status)
}

// Use names the logs to follow. With no paths, it follows the logs of a CareSupport workspace.
func (m *Mirror) Use(ctx context.Context, paths []string) error {
	if slices.Contains(paths, "-") {
		return problem.New("standard input cannot be followed", "name a file or a folder")
	}
	own, err := lessons.WorkspaceLogs(ctx, m.proj, "")
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		paths = own
	}
	m.status.Paths = paths
	if len(paths) > 0 {
		m.db.KeepPrivate() // the logs may be closed to others
	}
	_, err = transcript.Stamp(paths)
	return secret.MaskError(err)
}

// Follow reads the logs, and again whenever they change, until it is cancelled.
// A conversation can span files, so all are read each time; only what differs is masked and stored.
func (m *Mirror) Follow(ctx context.Context) {
	// Some rules go by the clock, and the configuration may be edited.
	const atLeastEvery = 5 * time.Minute
	var stamp string
	var last time.Time
	for paths := m.Status().Paths; len(paths) > 0; {
		started := m.proj.Now()
		if latest, err := transcript.Stamp(paths); err != nil {
			stamp = ""
			m.note(func(s *LogStatus) { s.Fault = secret.MaskError(err) })
		} else if latest != stamp || started.Sub(last) > atLeastEvery {
			coverage, err := m.Sync(ctx)
			stamp, last = latest, m.proj.Now()
			if err != nil {
				last = last.Add(10*time.Second - atLeastEvery) // so that it tries again in ten seconds
			}
			m.note(func(s *LogStatus) {
				s.Passes++
				s.Coverage = conversations.CoverageOf(coverage)
				s.Fault = secret.MaskError(err)
			})
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(min(max(time.Second, 3*m.proj.Now().Sub(started)), 30*time.Second)): // leaves most of the machine to the pages
		}
	}
}

// maxSignals keeps the entry for one file of signals small enough to open.
const maxSignals = 2000

// pass is one reading of all the logs.
type pass struct {
	*Mirror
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

// Sync reads all the logs once, and stores what differs.
func (m *Mirror) Sync(ctx context.Context) (coverage transcript.Coverage, err error) {
	scanner, err := lessons.Scanner(ctx, m.proj, rules.Options{Deferred: true, Chances: true, Now: m.proj.Now()})
	if err != nil {
		return coverage, err
	}
	m.scanner.Store(scanner)
	keys, err := loadMirrorKeys(ctx, m.archive)
	if err != nil {
		return coverage, err
	}
	p := &pass{Mirror: m, keys: keys, signals: map[string][]rules.Finding{}}
	source := conversations.SourceOf(scanner.Config(), m.Status().Paths...)
	source.Progress = func(done, total int64) {
		m.note(func(s *LogStatus) { s.Percent = int(100 * done / max(total, 1)) })
	}
	judge := func(batch transcript.Batch) judgedBatch { return p.judge(scanner, batch) }
	coverage, err = transcript.Read(ctx, source, judge, func(b judgedBatch) error {
		for _, f := range b.signals {
			if len(p.signals[f.File]) < maxSignals {
				p.signals[f.File] = append(p.signals[f.File], f)
			}
		}
		for _, r := range b.conversations {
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

type judgedBatch struct {
	conversations []*revised
	signals       []rules.Finding
}

// judge applies the rules to a batch, and masks the conversations that have changed. It runs on several goroutines at once.
func (p *pass) judge(scanner *rules.Scanner, batch transcript.Batch) (b judgedBatch) {
	for _, c := range batch.Conversations {
		if p.proj.DemoUser != "" {
			nameFilesFrom(p.proj.Dir, c)
		}
		if r := revise(scanner, c); r != nil {
			if p.keys.byRevision[r.revision] == 0 {
				r.masked() // kept for the write, which then need not wait for it
			}
			b.conversations = append(b.conversations, r)
		}
	}
	for _, signal := range batch.Signals {
		if f, ok := scanner.JudgeSignal(signal); ok {
			b.signals = append(b.signals, f)
		}
	}
	return b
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
	p.pending = append(p.pending, record)
	p.size += record.Size()
	if p.size < 1<<20 {
		return nil
	}
	return p.flush(ctx)
}

func (p *pass) flush(ctx context.Context) error {
	if len(p.pending) == 0 {
		return nil
	}
	if err := p.archive.Write(ctx, func(w *archive.Writer) error { return w.Put(p.pending, p.proj.Now()) }); err != nil {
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
