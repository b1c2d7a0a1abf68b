package chat

import (
	"slices"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/keyname"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
	"github.com/septet/septet/internal/conversations/transcript/logfile"
)

// Label is a field of a message that might name its conversation, under a name that is not known for one.
type Label struct{ Name, Value string }

// MaxLabels is how many labels of one message are followed.
const MaxLabels = 8

// LabelsOf returns the labels of a message and of its metadata.
func LabelsOf(v lazyjson.Value) (labels []Label) {
	if isPydantic(v) { // its run_id changes with each question
		return nil
	}
	for _, object := range [...]lazyjson.Value{v, v.Get("metadata")} {
		for key, member := range object.Members() {
			if key != "role" && key != "content" && len(labels) < MaxLabels && keyname.Of(key).MayNameConversation && member.Str() != "" {
				labels = append(labels, Label{Name: key, Value: member.Str()})
			}
		}
	}
	return labels
}

// Grouping notices that messages which were taken for one conversation are several: a label
// that a question shares with its answer has another value on a later question.
type Grouping struct{ labels []followedLabel }

type followedLabel struct {
	Label           // as the latest question has it
	shared, changed bool
}

// Check takes the labels of the next message. It returns the cause of a gap once the messages are plainly several
// conversations, and "" until then.
func (g *Grouping) Check(origin message.Origin, labels []Label) string {
	for _, l := range labels {
		i := slices.IndexFunc(g.labels, func(seen followedLabel) bool { return seen.Name == l.Name })
		if i < 0 {
			if origin == message.Human && len(g.labels) < MaxLabels {
				g.labels = append(g.labels, followedLabel{Label: l})
			}
			continue
		}
		seen := &g.labels[i]
		if origin == message.Agent && seen.Value == l.Value {
			seen.shared = true
		} else if origin == message.Human && seen.Value != l.Value {
			seen.changed = true
			seen.Value = l.Value
		}
		if seen.shared && seen.changed {
			return logfile.Quote(l.Name) + " seems to tell several conversations apart, and is not read as their id"
		}
	}
	return ""
}
