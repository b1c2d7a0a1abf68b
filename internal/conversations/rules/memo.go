package rules

import (
	"strings"
	"sync"
	"sync/atomic"
)

// memo remembers what was worked out from a text that many conversations share, such as a prompt or a schema.
// It starts afresh when it is full, since each conversation may have a text of its own.
type memo[T any] struct {
	known sync.Map
	count atomic.Int32
}

const maxRemembered = 512

func (m *memo[T]) get(source string, workOut func(string) T) T {
	if known, ok := m.known.Load(source); ok {
		return known.(T)
	}
	if m.count.Add(1)%maxRemembered == 0 {
		m.known.Clear()
	}
	source = strings.Clone(source) // a log's strings share their record's memory
	value := workOut(source)
	m.known.Store(source, value)
	return value
}
