package format

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/field"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

const native = "septet"

// Native is a record in Septet's own format, in which a scan sends what it has read. It holds one of the two.
type Native struct {
	Conversation *message.Conversation `json:"septet_conversation,omitzero"`
	Signal       *message.Signal       `json:"septet_signal,omitzero"`
}

func init() {
	Register(Format{
		Names:  []string{native},
		Claims: func(v lazyjson.Value) bool { return v.Has("septet_conversation", "septet_signal") },
		Decode: decodeNative,
	})
}

func decodeNative(rec *Record, v lazyjson.Value) {
	var n Native
	err := json.Unmarshal([]byte(v.Raw()), &n)
	if err == nil {
		err = n.check()
	}
	switch c := n.Conversation; {
	case err != nil:
		rec.Fault(rec.Line, err.Error(), repairHint)
	case c != nil:
		c.ID = cmp.Or(c.ID, rec.Place())
		c.File = cmp.Or(c.File, rec.File.Path)
		c.Format = cmp.Or(c.Format, native)
		var bounded field.List
		for _, name := range slices.Sorted(maps.Keys(c.Fields)) {
			bounded.Set(name, c.Fields[name])
		}
		c.Fields = bounded.Map()
		if c.Outcome != nil {
			c.Outcome.Text = text.Clip(c.Outcome.Text, 200)
		}
		chat.PairCalls(c.Messages)
		rec.AddConversation(c)
	default:
		rec.Signals = append(rec.Signals, *n.Signal) // it keeps the name of its own file
		rec.IsLog = true
	}
}

// check refuses what the other formats cannot give, and the rules therefore do not expect.
func (n *Native) check() error {
	c := n.Conversation
	switch {
	case c != nil && min(c.Key, c.Owner) < 0, n.Signal != nil && min(n.Signal.Key, n.Signal.Owner) < 0:
		return errors.New("its key or its owner is negative")
	case c == nil && n.Signal != nil:
		return nil
	case c == nil || len(c.Messages) == 0:
		return errors.New(noMessages)
	case !slices.Contains([]message.Channel{"", message.SMS, message.Chat, message.Coding}, c.Channel):
		return errors.New("its channel is none of sms, chat and coding")
	}
	turn := 0
	for _, m := range c.Messages {
		switch {
		case !slices.Contains([]message.Origin{message.Human, message.Agent, message.Tool, message.Harness}, m.Origin):
			return errors.New("a message's origin is none of human, agent, tool and harness")
		case m.Turn < turn:
			return errors.New("its turns are out of order")
		case m.HasCalls() && !m.IsAgent():
			return errors.New("only an agent's message can have calls")
		}
		turn = m.Turn
	}
	return nil
}
