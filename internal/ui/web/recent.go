package web

import (
	"sync"
)

// recent keeps the latest few values by key. Older ones make way.
type recent struct {
	mu     sync.Mutex
	keys   []string // the oldest first
	values map[string]any
}

const maxRecent = 200

// put keeps a value under a key, and returns the key.
func (r *recent) put(key string, value any) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.keys) > maxRecent {
		delete(r.values, r.keys[0])
		r.keys = r.keys[1:]
	}
	if r.values == nil {
		r.values = map[string]any{}
	}
	r.keys = append(r.keys, key)
	r.values[key] = value
	return key
}

// get returns nil for a value that has made way for newer ones.
func (r *recent) get(key string) any {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.values[key]
}
