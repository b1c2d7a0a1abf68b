package ledger

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/text"
)

// maxLine is far more than an entry takes, even for the audit of a large repository.
const maxLine = 128 << 20

// Import adds the entries of an export that the chain lacks, all or none, and returns how many it added.
// The export and the chain must agree as far as both go. The name is the export's, for errors.
func (l *Ledger) Import(ctx context.Context, name string, export io.Reader) (added int, err error) {
	// A shell may have saved the export with a byte order mark, or as UTF-16.
	r := &exportReader{name: name, lines: bufio.NewReader(text.NewReader(export))}

	var header exportHeader
	_, err = r.next(&header)
	switch {
	case err != nil:
		return 0, err
	case header.Version == 0:
		return 0, r.fault("this is not a ledger's export", "write one with septet ledger export")
	case header.Version > exportVersion:
		return 0, r.fault(fmt.Sprintf("a newer Septet wrote this export: its version is %d", header.Version), "upgrade Septet")
	}
	err = l.write(ctx, func(w *writer) error {
		before := w.head.Seq
		err := w.importEntries(r, header)
		added = int(w.head.Seq - before)
		return err
	})
	return added, err
}

type exportReader struct {
	name       string
	lines      *bufio.Reader
	lineNumber int
}

// next decodes the next line that is not blank, and reports whether there was one.
func (r *exportReader) next(into any) (bool, error) {
	for {
		r.lineNumber++
		line, err := r.readLine()
		switch {
		case len(bytes.TrimSpace(line)) > 0:
			if json.Unmarshal(line, into) != nil {
				return false, r.fault("this is not a line of a ledger's export", "write the file with septet ledger export")
			}
			return true, nil
		case errors.Is(err, io.EOF):
			return false, nil
		case err != nil:
			return false, r.fault(err.Error(), "check the file")
		}
	}
}

// readLine reads a line of up to maxLine bytes. A bufio.Scanner would search a long line again after each small read.
func (r *exportReader) readLine() (line []byte, err error) {
	for {
		part, err := r.lines.ReadSlice('\n')
		if len(line)+len(part) > maxLine {
			return nil, fmt.Errorf("this line is longer than %d MB", maxLine>>20)
		}
		line = append(line, part...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func (r *exportReader) fault(cause, hint string) error {
	return &text.Error{File: r.name, Line: r.lineNumber, Cause: cause, Hint: hint + "; nothing was imported"}
}

var errDiverged = errors.New("the chains differ")

func (w *writer) importEntries(r *exportReader, header exportHeader) error {
	var last entry
	for {
		var line exportLine
		more, err := r.next(&line)
		if err != nil {
			return err
		}
		if !more {
			break
		}
		err = w.importEntry(last, line)
		if altered, ok := errors.AsType[*AlteredError](err); ok {
			return r.fault(altered.Fault.Cause, "export it again from a ledger that verifies")
		}
		if errors.Is(err, errDiverged) {
			return r.fault(fmt.Sprintf("entry %d differs from that of %s", line.Seq, w.Name),
				"two histories cannot be merged, so import into a new ledger with --db")
		}
		if err != nil {
			return err
		}
		last = line.entry
	}
	if last.Seq != header.Entries || last.Hash != header.Head {
		return r.fault(fmt.Sprintf("it ends at entry %d, and should end at %d", last.Seq, header.Entries), "copy or export it again")
	}
	return nil
}

func (w *writer) importEntry(previous entry, line exportLine) error {
	line.Body = line.canonicalBody()
	event, err := w.decodeAfter(previous, line.entry)
	if err != nil {
		return err
	}
	// The texts of an entry that the chain has already are passed over, so that what was erased here stays erased.
	if line.Seq <= w.head.Seq {
		var ownHash string
		_, err := w.query(w.ctx, `SELECT hash FROM septet_entries WHERE chain = $1 AND seq = $2`, line.Seq).ScanOne(&ownHash)
		if err == nil && ownHash != line.Hash {
			return errDiverged
		}
		return err
	}
	p, err := w.Proposal(w.ctx, event.Proposal)
	if err != nil {
		return err
	}
	if err := p.AllowRecorded(event); err != nil {
		return w.altered(line.Seq, err.Error())
	}
	for name, content := range line.Texts {
		if hashOf([]byte(content)) != event.Texts[name] {
			return w.altered(line.Seq, "its "+name+" does not match its hash")
		}
		if err := w.storeText(event, name, []byte(content)); err != nil {
			return err
		}
	}
	return w.appendEntry(p, line.entry, event)
}

// canonicalBody returns the body as Septet writes it, in case a JSON tool has changed its spacing or escapes.
func (e entry) canonicalBody() []byte {
	if e.computeHash() == e.Hash {
		return e.Body
	}
	var event gate.Event
	decoder := json.NewDecoder(bytes.NewReader(e.Body))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&event) != nil {
		return e.Body
	}
	body, _ := json.Marshal(event) // what was just decoded can be encoded
	return body
}
