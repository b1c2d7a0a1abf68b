package chat

import (
	"cmp"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

// Mapped is what a mapping has found in a message. What it leaves zero is looked for under the usual names.
type Mapped struct {
	Role    string
	Content lazyjson.Value
	Uses    []ToolUse
	// Taken are the other values that were read, and Loss is the cause of a gap, if there is one.
	Taken []lazyjson.Value
	Loss  string
	// HasText and HasTime mean that the mapping says where these are, so they are not looked for elsewhere.
	HasText, HasTime bool
	// Complete means that the rest of the message is no loss.
	Complete bool
}

// AddMapped reads the message v, of which a mapping has found some parts.
func (d *Dialog) AddMapped(v lazyjson.Value, found Mapped) {
	var f Fields
	d.readFields(v, &f)
	if !found.HasTime {
		d.stampFrom(v)
	}
	d.NoteGap(found.Loss)
	role := cmp.Or(found.Role, f.role, f.kind)
	if found.HasText {
		f.Content = found.Content
	}
	f.isPlain, f.hasMore = false, true
	f.mapped, f.complete = found.Taken, found.Complete
	if found.Uses != nil {
		f.Calls = lazyjson.Value{}
		f.uses = found.Uses

	}
	isEvent := !f.Content.Exists() && !f.Calls.Exists() && f.uses == nil && !f.opaque && OriginOf(role) != message.Tool
	if isEvent && found.Complete && toolRole(role) == "" { // such as an assignment, or a change of state
		return
	}
	d.addAs(role, v, &f)
}
