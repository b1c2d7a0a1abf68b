// Package assemble makes conversations of records that hold only a part of one.
//
// A format whose records come in order adds them to a Builder. One whose records are scattered holds each as a Row or a
// Span in its Output. The Assembler sorts those on disk, and joins them after the last file.
package assemble

import (
	"context"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/field"
	"github.com/septet/septet/internal/conversations/transcript/logfile"
)

// Limits are the bounds on memory, in bytes.
type Limits struct {
	Chunk    int // of records given to a worker at once
	InFlight int // of chunks not yet collected
	Record   int // of one line or JSON value
	Sort     int // held by each sorter before it spills to disk
	Part     int // of a conversation that is put together from many records
}

// Output is what came of a stretch of one file.
type Output struct {
	logfile.Report
	Conversations []*message.Conversation
	Signals       []message.Signal
	// Size is roughly the memory that the output takes, in bytes.
	Size int
	// IsLast means that the file ends with this output.
	IsLast bool

	held []heldEntry
}

// NewOutput returns an empty output for a file.
func NewOutput(file *logfile.File) *Output { return &Output{Report: logfile.Report{File: file}} }

// AddConversation passes on a conversation that is complete.
func (o *Output) AddConversation(c *message.Conversation) {
	field.Complete(c)
	o.Conversations = append(o.Conversations, c)
	o.Found(c.Format)
}

// AddSignal passes on a signal from the output's file.
func (o *Output) AddSignal(s message.Signal) {
	s.File = o.File.Path
	o.Signals = append(o.Signals, s)
	o.Size += messageOverhead + len(s.Detail)
}

// Producer is the state of the one goroutine that reads the files in order, and then assembles what they held.
type Producer struct {
	Context context.Context
	Limits  Limits
	Files   []*logfile.File
	// Out gathers what that goroutine makes itself. Flush replaces it, so do not keep the pointer.
	Out *Output
	// Submit passes on an output that takes about size bytes. If fill is not nil, a worker first calls it on the output.
	Submit func(out *Output, size int, fill func(*Output))
}

// Flush passes Out on, and starts another for the same file.
func (p *Producer) Flush() {
	out := p.Out
	p.Out = NewOutput(out.File)
	p.Submit(out, out.Size, nil)
}

// Proceed flushes Out once it holds enough, and reports whether to go on.
func (p *Producer) Proceed() bool {
	if p.Out.Size < p.Limits.Chunk {
		return true
	}
	p.Flush()
	return !p.Stopped()
}

// Stopped reports whether the run has been cancelled, or has failed.
func (p *Producer) Stopped() bool { return p.Context.Err() != nil }
