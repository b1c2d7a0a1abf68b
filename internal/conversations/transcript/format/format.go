// Package format has one file for each log format, and tells a file's format from its content.
//
// A format that is only a renaming is a mapping in products.go.
// For any other, add a file that calls Register; atif.go is a short one to follow. Files that share a prefix are one
// format, and one product's several logs get a folder. Only format.go, reader.go, record.go and envelope.go are common to all.
package format

import (
	"cmp"
	"slices"

	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
	"github.com/septet/septet/internal/conversations/transcript/stream"
)

// Format is one kind of log. One for JSON sets Claims, with Decode or Follow. Any other sets Opens and Read.
type Format struct {
	// Names has one name for each dialect. A conversation gets the first, unless its reader names another.
	Names []string
	// Evidence orders the formats: one that claims a record on weaker evidence is asked later.
	Evidence Evidence

	// Claims recognises a JSON record.
	Claims func(lazyjson.Value) bool
	// Decode reads a record that needs no other. It runs on any core.
	Decode func(*Record, lazyjson.Value)
	// Follow starts on a file whose records must be read in order.
	Follow func(*Reader) Follower
	// LaterKey is the key by which the later records of a followed file are known, if that is not "type".
	LaterKey string

	// Opens recognises a text that is not JSON by its start.
	Opens func(head string) bool
	// Read reads all of such a text.
	Read func(*Reader, *stream.Stream)
	// NearMiss, if set, may explain a text that no format opens.
	NearMiss func(head string) (cause, hint string)
}

// Evidence says how sure it is that a log is in a format that recognises it.
type Evidence int

// The degrees of evidence, the strongest first.
const (
	Distinct Evidence = iota
	Likely
	Weak
)

// Follower reads the records of one file in order.
type Follower interface {
	Decode(*Record, lazyjson.Value)
	// Finish is called after the last record.
	Finish()
}

var formats []*Format

// Register adds a format. Call it from an init function.
func Register(f Format) {
	formats = append(formats, &f)
	slices.SortFunc(formats, func(a, b *Format) int {
		return cmp.Or(cmp.Compare(a.Evidence, b.Evidence), cmp.Compare(a.Names[0], b.Names[0]))
	})
}

// Names returns the names of the formats that are read, sorted.
func Names() []string {
	var names []string
	for _, f := range formats {
		names = append(names, f.Names...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// formatOf returns the first format that claims a JSON record, or nil. A team's own formats are asked first.
func formatOf(v lazyjson.Value, own ...*Format) *Format {
	for _, f := range own {
		if f.Claims(v) {
			return f
		}
	}
	for _, f := range formats {
		if f.Claims != nil && f.Claims(v) {
			return f
		}
	}
	return nil
}
