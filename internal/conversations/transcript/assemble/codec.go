package assemble

import (
	"encoding/binary"
	"time"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/field"
	"github.com/septet/septet/internal/conversations/transcript/timestamp"
)

// codec writes a value for a sort, or reads it back. A type's one code method does both, so
// the two cannot disagree. It is several times faster than JSON or gob.
type codec struct {
	data    []byte
	reading bool
}

type codable interface{ code(*codec) }

func encode(v codable) []byte {
	c := codec{data: make([]byte, 0, 192)}
	v.code(&c)
	return c.data
}

func decode(data []byte, v codable) { v.code(&codec{data: data, reading: true}) }

func codeInts[T ~int | ~int64](c *codec, values ...*T) {
	for _, v := range values {
		if c.reading {
			n, size := binary.Varint(c.data)
			*v = T(n)
			c.data = c.data[size:]
		} else {
			c.data = binary.AppendVarint(c.data, int64(*v))
		}
	}
}

func codeStrings[T ~string](c *codec, values ...*T) {
	for _, v := range values {
		n := len(*v)
		codeInts(c, &n)
		if c.reading {
			*v = T(c.data[:n])
			c.data = c.data[n:]
		} else {
			c.data = append(c.data, *v...)
		}
	}
}

func codeList[T any](c *codec, list *[]T, each func(*T)) {
	n := len(*list)
	codeInts(c, &n)
	if c.reading && n > 0 {
		*list = make([]T, n)
	}
	for i := range *list {
		each(&(*list)[i])
	}
}

func (c *codec) flags(values ...*bool) {
	bits := 0
	for i, v := range values {
		if *v {
			bits |= 1 << i
		}
	}
	codeInts(c, &bits)
	for i, v := range values {
		*v = bits&(1<<i) != 0
	}
}

func (c *codec) time(t *time.Time) {
	n := timestamp.SortKey(*t)
	codeInts(c, &n)
	if c.reading && n != 0 {
		*t = time.Unix(0, n).UTC()
	}
}

func (c *codec) usage(u *message.Usage) {
	codeInts(c, &u.Calls, &u.InputTokens, &u.CachedTokens, &u.OutputTokens)
	codeStrings(c, &u.Model)
}

func (c *codec) fields(list *field.List) {
	codeList(c, (*[]field.Field)(list), func(f *field.Field) { codeStrings(c, &f.Name, &f.Value) })
}

func (c *codec) message(m *message.Message) {
	codeStrings(c, &m.Origin)
	codeStrings(c, &m.Text, &m.File, &m.Speaker, &m.CallID, &m.ToolName, &m.Masked, &m.Disclosed, &m.Dropped)
	codeInts(c, &m.Turn, &m.Line)
	c.time(&m.Time)
	codeInts(c, &m.Swapped)
	c.flags(&m.Failed, &m.Interim, &m.Opaque, &m.Undelivered, &m.Blocked, &m.Replayed)
	codeList(c, &m.Calls, func(call *message.Call) { codeStrings(c, &call.ID, &call.Name, &call.Arguments) })
}
