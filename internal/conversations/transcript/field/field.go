// Package field gathers the short values that a log gives for a whole conversation, such as its prompt's version, and
// reads its outcome from them. Start at List.
package field

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/keyname"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

// The bounds of a List. The fields that matter most may go past usualCount.
const (
	usualCount = 24
	maxCount   = 32
	maxLength  = 80
)

// Field is a value under the log's own name. A team's server stores its JSON.
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// List holds the fields of one record. Its strings may share the record's memory.
type List []Field

// Add adds a value, unless its name or its form says that it is somebody's words, an id, a time or a count.
func (l *List) Add(name, value string) {
	if value == "" || len(value) > maxLength {
		return
	}
	if meaning := keyname.Of(name); meaning.Describes && (!chat.IsSentence(value) || meaning.Grade != keyname.NoGrade && isVerdict(value)) {
		l.Set(name, value)
	}
}

// Set adds a value that is known to be a field. The first of a name stands.
func (l *List) Set(name, value string) {
	value = strings.TrimSpace(value)
	if value == "" || name == "" || max(len(name), len(value)) > maxLength || strings.ContainsAny(value, "\n{[") {
		return
	}
	if hasRoom(len(*l), name) && !slices.ContainsFunc(*l, func(f Field) bool { return f.Name == name }) {
		*l = append(*l, Field{Name: name, Value: value})
	}
}

func hasRoom(count int, name string) bool {
	if count < usualCount || count >= maxCount {
		return count < usualCount
	}
	return keyname.Of(name).Grade != keyname.NoGrade || name == "model" || strings.Contains(strings.ToLower(name), "version")
}

// AddValue is Add for a JSON value. Of an object it takes only a grade, as in {"rating": {"value": 2}}.
func (l *List) AddValue(name string, v lazyjson.Value) {
	if v.IsObject() && keyname.Of(name).Grade != keyname.NoGrade {
		v = v.Get("value", "score", "rating", "avg")
	}
	if v.Exists() && v.Kind() <= lazyjson.String && len(v.Raw()) <= 2*maxLength {
		l.Add(name, v.Text())
	}
}

// AddMembers adds the members of an object, but for those named in except.
func (l *List) AddMembers(v lazyjson.Value, except ...string) {
	for name, member := range v.Members() {
		if name != "id" && !member.IsArray() && !slices.Contains(except, name) {
			l.AddValue(name, member)
		}
	}
}

// AddRecord is AddMembers for a record, with its metadata and its feedback.
func (l *List) AddRecord(v lazyjson.Value, except ...string) {
	l.AddMembers(v.Get("feedback"))
	l.AddMembers(v, except...)
	l.AddMembers(v.Get("metadata", "meta").Embedded(), except...)
}

// Map returns a copy of the fields by name, or nil if there are none.
func (l List) Map() map[string]string {
	if len(l) == 0 {
		return nil
	}
	byName := make(map[string]string, len(l))
	for _, f := range l {
		byName[strings.Clone(f.Name)] = strings.Clone(f.Value)
	}
	return byName
}

// Common keeps the fields on which the records of one conversation agree. Of a grade it keeps the last.
type Common struct {
	// seen has an empty value for a field that varies.
	seen List
}

// Add takes the fields of the next record.
func (c *Common) Add(fields List) {
	for _, f := range fields {
		i := slices.IndexFunc(c.seen, func(seen Field) bool { return seen.Name == f.Name })
		switch {
		case i < 0:
			c.seen.Set(strings.Clone(f.Name), strings.Clone(f.Value))
		case c.seen[i].Value == f.Value, f.Value == "":
		case keyname.Of(f.Name).Grade != keyname.NoGrade:
			c.seen[i].Value = strings.Clone(f.Value)
		default:
			c.seen[i].Value = ""
		}
	}
}

// List returns the fields that did not vary.
func (c *Common) List() List {
	return slices.DeleteFunc(slices.Clone(c.seen), func(f Field) bool { return f.Value == "" })
}
