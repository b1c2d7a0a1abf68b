package team

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/conversations"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/team/archive"
)

// parcelLine is a line of a parcel in the inbox. It holds one thing, masked.
type parcelLine struct {
	transcript.Native
	Span *transcript.Span `json:"span,omitzero"`
}

// parcels are JSON Lines, cut after about parcelSize bytes.
type parcels [][]byte

const parcelSize = 2 << 20

func (p *parcels) add(line []byte) {
	if len(*p) == 0 || len((*p)[len(*p)-1])+len(line) > parcelSize {
		*p = append(*p, nil)
	}
	last := &(*p)[len(*p)-1]
	*last = append(append(*last, line...), '\n')
}

// Receipt says what has been stored, to be scanned shortly.
type Receipt struct {
	Repository    string                 `json:"repository"`
	Conversations int                    `json:"conversations"`
	Signals       int                    `json:"signals"`
	Coverage      conversations.Coverage `json:"coverage"`
}

// nativeLines masks a batch, and writes it in Septet's own format. An id or a scope that a mask hides leaves its key.
func nativeLines(batch transcript.Batch) (lines [][]byte) {
	add := func(record transcript.Native) {
		line, _ := json.Marshal(record) // it is plain data
		lines = append(lines, line)
	}
	for _, c := range batch.Conversations {
		id, scope := c.ID, c.Scope
		c.Mask()
		if c.Scope != scope {
			c.Owner = int64(archive.OwnerOf(scope))
		}
		if secret.Mask(id) == id && isDistinctive(c) && (c.ID != id || c.Scope != scope) {
			c.Key = int64(archive.KeyOf(id, scope, c.Messages[0].Turn))
		}
		add(transcript.Native{Conversation: c})
	}
	for _, signal := range batch.Signals {
		signal.Keys = keysOf(signal)
		signal.Mask()
		add(transcript.Native{Signal: &signal})
	}
	return lines
}

// keysOf returns the keys that a signal came with, or else makes them.
func keysOf(s message.Signal) message.Keys {
	key := archive.KeyOf(s.Kind, s.Scope, secret.Mask(s.Subject), secret.Mask(s.Detail), s.Time.UnixNano())
	return message.Keys{Key: cmp.Or(s.Key, int64(key)), Owner: cmp.Or(s.Owner, int64(archive.OwnerOf(s.Scope)))}
}

// Upload stores a log of any format, to be scanned.
func (session *Session) Upload(ctx context.Context, name string, log []byte) (*Receipt, error) {
	type maskedBatch struct {
		lines [][]byte
		transcript.Batch
	}
	rules, err := config.Parse(session.settings.Rules)
	if err != nil {
		return nil, err
	}
	receipt := &Receipt{Repository: session.Name}
	var all parcels
	source := conversations.SourceOf(rules, "-")
	source.Name, source.Stdin = name, bytes.NewReader(log)
	coverage, err := transcript.Read(ctx, source, func(batch transcript.Batch) maskedBatch {
		return maskedBatch{nativeLines(batch), batch}
	}, func(s maskedBatch) error {
		receipt.Conversations += len(s.Conversations)
		receipt.Signals += len(s.Signals)
		receipt.Coverage.NoteGapsIn(s.Conversations)
		for _, line := range s.lines {
			all.add(line)
			if len(all) > maxParcels {
				return problem.InFile(
					name,
					"it holds too many conversations",
					"nothing was stored; send fewer at once, as septet scan --server does",
				)
			}
		}
		return nil
	})
	if err != nil {
		return nil, problem.WithCode(problem.Unreadable, secret.MaskError(err))
	}
	receipt.Coverage = receipt.Coverage.With(coverage)
	return receipt, session.receive(ctx, all)
}

// maxParcels bounds the memory for a log of tiny records, each of which grows when it is written out.
const maxParcels = 32

// Export stores the spans or the logged messages in OTLP's JSON, to be joined with the rest of their traces and scanned.
func (session *Session) Export(ctx context.Context, document []byte, kind transcript.ExportKind) (rejected int, warning string, err error) {
	export, err := transcript.ReadExport(string(document), kind)
	if err != nil {
		return 0, "", problem.WithCode(problem.Unreadable, secret.MaskError(err))
	}
	var all parcels
	for _, span := range export.Spans {
		line, _ := json.Marshal(parcelLine{Span: new(archive.WithKeys(span))}) // it is plain data
		all.add(line)
	}
	warning = export.Warning
	if export.WithoutIDs > 0 {
		warning = text.Count(export.WithoutIDs, kind.Item) + " had no trace id or no span id"
	}
	return export.WithoutIDs, warning, session.receive(ctx, all)
}

func (session *Session) receive(ctx context.Context, all parcels) error {
	if len(all) == 0 {
		return nil
	}
	err := session.Conversations.archive.Receive(ctx, all, func(tx *sql.Tx, last int64) error {
		return session.server.Jobs.Add(ctx, tx, scanJob{session.Name, last})
	})
	if errors.Is(err, archive.ErrBacklog) {
		return &text.Error{Code: problem.Overloaded, Cause: err.Error(), Hint: "nothing was stored; try again shortly"}
	}
	return err
}

// arrivals are what some parcels held.
type arrivals struct {
	conversations []*message.Conversation
	signals       []message.Signal
	spans         []transcript.Span
}

func unpack(all [][]byte) (a arrivals, err error) {
	var lines [][]byte
	for _, parcel := range all {
		lines = slices.AppendSeq(lines, bytes.Lines(parcel))
	}
	items := make([]parcelLine, len(lines))
	err = onAllCores(len(lines), func(i int) error { return json.Unmarshal(lines[i], &items[i]) })
	for _, item := range items {
		switch {
		case item.Conversation != nil:
			a.conversations = append(a.conversations, item.Conversation)
		case item.Signal != nil:
			a.signals = append(a.signals, *item.Signal)
		case item.Span != nil:
			a.spans = append(a.spans, *item.Span)
		}
	}
	return a, err
}

// onAllCores calls work for each index. A panic becomes an error, or one stored conversation could stop every copy in turn.
func onAllCores(count int, do func(int) error) error {
	group, _ := work.NewGroup(context.Background(), -1)
	var next atomic.Int64
	for range min(count, runtime.GOMAXPROCS(0)) {
		group.Go(func() (err error) {
			for i := next.Add(1); err == nil && i <= int64(count); i = next.Add(1) {
				err = do(int(i) - 1)
			}
			return err
		})
	}
	return group.Wait()
}

// MaxUpload is the most that a server takes in one request, in bytes, unpacked.
const MaxUpload = 16 << 20
