package assemble

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/conversations/transcript/logfile"
	"github.com/septet/septet/internal/conversations/transcript/spill"
)

// sortID names one of the sorts in which entries wait for the last file to be read.
type sortID int

const (
	copySort    sortID = iota // rows by text, to find those that were logged twice
	rowSort                   // rows by conversation
	traceSort                 // spans by trace
	sessionSort               // spans by conversation
	sortCount
)

// heldEntry is an entry on its way to a sort.
type heldEntry struct {
	spill.Entry
	sort sortID
	// series names the rows whose times show which way their file runs.
	series string
	// answer is the fingerprint of what a call to the model returned, or 0.
	answer uint64
}

func (o *Output) hold(h heldEntry, v codable) {
	h.Key = strings.Clone(h.Key)
	h.Data = encode(v)
	o.held = append(o.held, h)
	o.Size += len(h.Data)
}

// Assembler sorts the rows and spans of a whole run, and joins them into conversations.
// Call Add for every output, then Join, and at last Close. One goroutine may use it at a time.
type Assembler struct {
	// AnsweredBefore, if set, reports whether a call outside this run gave the answer with a fingerprint.
	AnsweredBefore func(uint64) bool

	producer *Producer
	sorters  [sortCount]spill.Sorter
	seq      int64
	// answers tells history that some recorded call produced from history that none did.
	answers RecentSet
	// descents is, for each file's index, how much more often its times fall than rise.
	descents map[int]int
	// previous is the latest row, which is from file.
	previous heldEntry
	file     *logfile.File
}

// New returns an assembler that gives its conversations to a producer.
func New(p *Producer) *Assembler {
	a := &Assembler{producer: p, descents: map[int]int{}}
	for i := range a.sorters {
		a.sorters[i].Budget = p.Limits.Sort
	}
	return a
}

// Close removes the temporary files.
func (a *Assembler) Close() {
	for i := range a.sorters {
		a.sorters[i].Close()
	}
}

// Add takes the rows and spans that an output holds. Outputs must come in the order of the input.
func (a *Assembler) Add(o *Output) error {
	for _, h := range o.held {
		if a.file != o.File {
			a.file = o.File
			a.previous = heldEntry{}
		}
		if h.sort == rowSort {
			a.noteOrder(&h)
		}
		if h.answer != 0 {
			a.answers.Add(h.answer)
		}
		a.seq++
		h.Seq = a.seq
		if err := a.sorters[h.sort].Add(h.Entry); err != nil {
			return ExplainTempFile(err)
		}
	}
	return nil
}

// noteOrder keeps a row with no time behind the one before it, and notes which way the file runs.
func (a *Assembler) noteOrder(h *heldEntry) {
	h.Order = cmp.Or(h.Order, a.previous.Order)
	if h.series != "" && h.series == a.previous.series {
		a.descents[a.file.Index] += cmp.Compare(a.previous.Order, h.Order)
	}
	a.previous = *h
}

// Join makes conversations of all that was added. It runs on the producer's goroutine.
func (a *Assembler) Join() error {
	for _, join := range []func() error{a.dropCopies, a.joinRows, a.placeSpans, a.joinSpans} {
		if err := join(); err != nil {
			return ExplainTempFile(err)
		}
	}
	return nil
}

// drain visits a sort's entries in order, each decoded into a new T.
func drain[T any, P interface {
	*T
	codable
}](a *Assembler, from sortID, visit func(spill.Entry, *T) error) error {
	return a.sorters[from].Drain(func(e spill.Entry) error {
		v := new(T)
		decode(e.Data, P(v))
		if err := visit(e, v); err != nil {
			return err
		}
		a.producer.Proceed()
		return a.producer.Context.Err()
	})
}

// ExplainTempFile adds the next step to a failure of a temporary file. It returns any other error as it is.
func ExplainTempFile(err error) error {
	if _, ok := errors.AsType[*fs.PathError](err); !ok {
		return err
	}
	return problem.New(
		"cannot sort the logs in a temporary file: "+logfile.Reason(err),
		"set TMPDIR to a folder with room for about their size")

}
