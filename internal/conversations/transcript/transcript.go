// Package transcript reads conversation logs of any size, in any format that it can tell from their content. Start at Read.
//
// One goroutine cuts each file into records, all cores decode them, and one collects the results in order. What belongs
// together but is written apart, such as spans or rows, is sorted on disk and joined after the last file.
//
// The packages below it, in the order in which a log meets them:
//
//   - logfile lists the files, and keeps the faults and the date order of each.
//   - stream decompresses a file, and cuts it into lines or JSON values.
//   - format has one file for each log format. A new format goes there.
//   - chat reads the messages of the models' APIs, which most formats hold, and notices what was not read.
//   - field gathers what a log says of a whole conversation, such as its version and its outcome.
//   - assemble joins rows and spans into conversations.
//
// They share lazyjson, keyname, timestamp and spill, which know no format.
package transcript

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/assemble"
	"github.com/septet/septet/internal/conversations/transcript/format"
	_ "github.com/septet/septet/internal/conversations/transcript/format/caresupport" // registers its formats
	"github.com/septet/septet/internal/conversations/transcript/logfile"
	"github.com/septet/septet/internal/conversations/transcript/stream"
	"github.com/septet/septet/internal/conversations/transcript/timestamp"
	"github.com/septet/septet/internal/project/config"
)

// Source says what to read.
type Source struct {
	// Paths are files, folders (walked in sorted order), or "-" for Stdin.
	Paths []string
	Stdin io.Reader
	// Name, if set, is what Stdin is called.
	Name string
	// Family, if set, is the only scope that the caller wants. A format may then spare itself looking up the others.
	Family string
	Dates  Dates
	// Mappings are a team's own formats.
	Mappings []config.Mapping
	// Progress, if set, is told how many of the bytes on disk have been read, from one goroutine at a time.
	Progress func(done, total int64)
}

type (
	// Dates says what to do with a file in which no date shows whether the day or the month comes first.
	Dates = logfile.Dates
	// DateOrder says how to read 03/04/2026.
	DateOrder = timestamp.Order
	// Native is a record in Septet's own log format.
	Native = format.Native
)

// GapHint is the next step for a conversation that was only partly read.
const GapHint = "say where the log keeps its messages and calls, under scan.mappings in septet.yaml"

// Batch is a share of the input. A message's strings may share memory with its
// whole record, so clone those that outlive the batch.
type Batch struct {
	Conversations []*message.Conversation
	Signals       []message.Signal
}

var usualLimits = assemble.Limits{Chunk: 128 << 10, InFlight: 12 << 20, Record: stream.MaxRecord, Sort: 8 << 20, Part: 4 << 20}

// Read runs work on batches on all cores, and collect on one goroutine, in an
// order that depends only on the input. Memory is bounded by the bytes in flight.
//
// A named file that is not empty and yields nothing is a *text.Error, as is a
// folder of such files when nothing else is read.
func Read[T any](ctx context.Context, source Source, work func(Batch) T, collect func(T) error) (Coverage, error) {
	return read(ctx, source, usualLimits, func(b Batch) func() error {
		result := work(b)
		return func() error { return collect(result) }
	})
}

// Stamp returns a value that changes whenever a file that Read would open does.
func Stamp(paths []string) (string, error) {
	files, err := logfile.List(paths, logfile.StdinName)
	sum := sha256.New()
	for _, f := range files {
		fmt.Fprintln(sum, f.Path, f.Size, f.Modified.UnixNano())
	}
	return string(sum.Sum(nil)), err
}
