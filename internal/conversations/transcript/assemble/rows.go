package assemble

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/field"
	"github.com/septet/septet/internal/conversations/transcript/logfile"
	"github.com/septet/septet/internal/conversations/transcript/spill"
	"github.com/septet/septet/internal/conversations/transcript/timestamp"
)

// Row is one turn, from a log that mixes the turns of many conversations.
type Row struct {
	Messages []message.Message
	Usage    message.Usage
	Fields   field.List
	Outcome  *message.Outcome

	// These are the conversation's.
	ID, Format, Scope string
	Channel           message.Channel
	// Endless means that ID names two parties, whose conversations are told apart by silences.
	Endless bool
	// Partial means that the log leaves out what tools returned.
	Partial bool
	// Unique is the row's own id, by which exports that overlap count it once.
	Unique string
	// Labels are set if nothing is known to name the row's conversation.
	Labels []chat.Label

	file int // the index of its file
}

func (r *Row) code(c *codec) {
	codeList(c, &r.Messages, c.message)
	c.usage(&r.Usage)
	c.fields(&r.Fields)
	hasOutcome := r.Outcome != nil
	c.flags(&hasOutcome)
	if hasOutcome {
		r.Outcome = cmp.Or(r.Outcome, new(message.Outcome))
		codeStrings(c, &r.Outcome.Text)
		c.flags(&r.Outcome.Failed, &r.Outcome.Succeeded)
	}
	codeInts(c, &r.file)
	codeStrings(c, &r.ID, &r.Format, &r.Scope, &r.Unique)
	codeStrings(c, &r.Channel)
	c.flags(&r.Endless, &r.Partial)
	codeList(c, &r.Labels, func(l *chat.Label) { codeStrings(c, &l.Name, &l.Value) })
}

// TimeOrder returns the order that sorts the row by its time.
func (r *Row) TimeOrder() int64 { return timestamp.SortKey(r.Messages[0].Time) }

// HoldRow keeps a row until the last file has been read. Rows with one key are joined, sorted by order.
// A row whose order is 0 stays behind the one before it.
func (o *Output) HoldRow(key string, order int64, r *Row) {
	r.file = o.File.Index
	o.Found(r.Format)
	h := heldEntry{sort: rowSort, Entry: spill.Entry{Key: key, Order: order}, series: key}
	if r.Channel == message.SMS {
		h.series = r.Format // a carrier's export is sorted as a whole
	}
	o.hold(h, r)
}

// HoldGap is HoldRow for a row that could not be read. It does not make its file a log, and counts only if other rows do.
func (o *Output) HoldGap(key string, order int64, r *Row) {
	r.file = o.File.Index
	o.hold(heldEntry{sort: rowSort, Entry: spill.Entry{Key: key, Order: order}}, r)
}

// ShortID is the length below which another file may use an id for something else.
const ShortID = 8

// Key returns the key of the rows that have an id. It joins them across files, unless the id is short.
func (o *Output) Key(id string) string {
	if len(id) >= ShortID {
		return id
	}
	return o.FileKey(id)
}

// FileKey returns a key that joins rows only within their file. Such keys sort by file, and then with numbers in order.
func (o *Output) FileKey(id string) string {
	return "\x00" + strconv.Itoa(1e9+o.File.Index) + strconv.Itoa(1e3+len(id)) + id
}

// rowJoiner takes rows in their order, and builds one conversation at a time.
type rowJoiner struct {
	producer *Producer
	builder  *Builder
	// key and order are the latest row's, and seen holds the unique ids of the rows that share both.
	key   string
	order int64
	seen  map[string]bool
	// tied are rows of the same moment, from a file that has the newest first. They are added in reverse.
	tied []*Row
	// latest is the time of the latest message that has one.
	latest time.Time
	// pauses goes on past a silence, which may itself be in doubt.
	pauses logfile.PauseChecker
	groups chat.Grouping
}

func (a *Assembler) joinRows() error {
	const maxTied = 1000
	j := rowJoiner{producer: a.producer, seen: map[string]bool{}}
	err := drain(a, rowSort, func(e spill.Entry, next *Row) error {
		if !a.producer.Files[next.file].IsLog {
			return nil
		}
		if e.Key != j.key || e.Order != j.order || len(j.tied) > maxTied {
			j.addTied()
			clear(j.seen)
		}
		if e.Key != j.key {
			j.finish()
			j.pauses = logfile.PauseChecker{}
		}
		j.key, j.order = e.Key, e.Order
		if next.Unique != "" {
			if j.seen[next.Unique] {
				return nil
			}
			j.seen[next.Unique] = true
		}
		if a.descents[next.file] > 0 {
			j.tied = append(j.tied, next)
		} else {
			j.add(next)
		}
		return nil
	})
	j.addTied()
	j.finish()
	return err
}

func (j *rowJoiner) addTied() {
	for _, r := range slices.Backward(j.tied) {
		j.add(r)
	}
	j.tied = nil
}

func (j *rowJoiner) add(r *Row) {
	path := j.producer.Files[r.file].Path
	first := r.Messages[0]
	j.pauses.Check(&j.producer.Out.Report, path, &first)
	if r.Endless && !j.latest.IsZero() && first.Time.Sub(j.latest) > logfile.Silence {
		if isReply := j.builder.Last().IsHuman() && !first.IsHuman(); !isReply {
			j.finish()
		}
	}
	if j.builder == nil {
		isSMS := r.Channel == message.SMS
		c := message.Conversation{ID: r.ID, File: path, Format: r.Format, Channel: r.Channel, Live: isSMS, Partial: isSMS || r.Partial}
		if r.Endless && first.Swapped != 0 {
			c.ID += ":" + strconv.Itoa(first.Line)
		} else if r.Endless && !first.Time.IsZero() {
			c.ID += "@" + first.Time.Format("2006-01-02T15:04")
		}
		j.builder = &Builder{Producer: j.producer, Conversation: c}
	}
	if cause := j.groups.Check(r.Messages[len(r.Messages)-1].Origin, r.Labels); cause != "" {
		r.Messages = append(r.Messages, chat.Gap(first.Line, cause))
		j.groups = chat.Grouping{}
	}
	for i := range r.Messages {
		r.Messages[i].File = path
	}
	j.builder.Scope = cmp.Or(j.builder.Scope, r.Scope)
	if !first.IsTool() && !first.HasCalls() { // the success of a call is not that of the conversation
		j.builder.Common.Add(r.Fields)
	}
	j.builder.Outcome = cmp.Or(r.Outcome, j.builder.Outcome)
	j.builder.Add(r.Messages...)
	j.builder.Usage.Add(r.Usage)
	if !first.Time.IsZero() {
		j.latest = first.Time
	}
}

func (j *rowJoiner) finish() {
	if b := j.builder; b != nil {
		if cause := chat.MisreadCause(b.Messages); cause != "" {
			b.Add(chat.Gap(b.Last().Line, cause))
		}
		b.Finish()
	}
	j.builder = nil
	j.latest = time.Time{}
	j.groups = chat.Grouping{}
}
