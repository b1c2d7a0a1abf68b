package format

import (
	"slices"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/keyname"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

// maxEnvelopes is how deep records are looked for.
const maxEnvelopes = 3

// unwrap reads a conversation or a list of records, bare or in an envelope such as {"data": […]}.
// It reports whether it found any.
func (rec *Record) unwrap(v lazyjson.Value, depth int) (found bool) {
	if only, ok := onlyChatIn(v, depth); ok && !rec.isMapped(only) {
		rec.formatKnown = true
		rec.Records++
		rec.Line = rec.LineOf(v)
		decodeChat(rec, only.list, only.holders...)
		return true
	}
	var unclaimed []chat.Leftover
	for key, member := range v.Members() {
		if !member.IsArray() && !member.IsObject() {
			continue
		}
		if !chat.IsMessage(member) && rec.dispatch(member, depth+1) {
			found = true
		} else if !keyname.Of(key).Ancillary {
			unclaimed = append(unclaimed, chat.Leftover{Key: key, Value: member})
		}
		rec.nth++
	}
	for i := 0; found && i < len(unclaimed); i++ {
		rec.checkUnclaimed(unclaimed[i])
	}
	for item := range v.Items() {
		switch {
		case rec.dispatch(item, depth+1):
			found = true
		case !found:
			return false
		default:
			rec.reportUnknown(item, rec.LineOf(item))
		}
		rec.nth++
	}
	return found
}

// isMapped reports whether a team's mapping is for a list's first message, or for an object around it.
func (rec *Record) isMapped(c wrappedChat) bool {
	return slices.ContainsFunc(rec.own, func(f *Format) bool {
		return f.Claims(c.list.First()) || slices.ContainsFunc(c.holders, f.Claims)
	})
}

// reportUnknown reports a record that no format claims.
func (rec *Record) reportUnknown(v lazyjson.Value, line int) {
	if !rec.formatKnown && !rec.isPastFirst {
		if draft := draftMapping(v); draft != "" {
			rec.Explain(NoKnownFormat, MappingHint+draft)
		}
	}
	rec.Fault(line, UnknownRecord, repairHint)
	rec.checkUnclaimed(chat.Leftover{Value: v})
}

// checkUnclaimed looks for words or calls in a value that no format claims, and leaves a gap in their conversation.
func (rec *Record) checkUnclaimed(l chat.Leftover) {
	v := l.Value
	isTurn := chat.LooksLikeTurn(v)
	if isTurn {
		l.Words = chat.SpokenStrings
	}
	cause := l.Loss()
	if cause == "" {
		return
	}
	rec.Line = rec.LineOf(v)
	row, key := rec.rowFor(chat.HeadingOf(v))
	if !isTurn && !chat.LooksLikeToolUse(v) && !v.Has(chat.SessionKeys...) { // then it is a conversation of its own
		row.ID = rec.Place()
		key = rec.FileKey(row.ID)
	}
	gap := chat.Gap(rec.Line, cause)
	gap.Time, gap.Swapped = rec.TimeIn(v, rec.Line)
	row.Messages = []message.Message{gap}
	rec.HoldGap(key, row.TimeOrder(), row)
}

// wrappedChat is a list of messages, with the objects around it from the innermost out.
type wrappedChat struct {
	list    lazyjson.Value
	holders []lazyjson.Value
	// key is the one in the outermost holder that leads to the list.
	key string
}

// runSides name the halves of one run, in which the same conversation stands before and after.
var runSides = text.SetOf("input inputs output outputs request response result state before after")

// onlyChatIn returns the conversation that an object is about, unless it holds several or none.
func onlyChatIn(v lazyjson.Value, depth int) (wrappedChat, bool) {
	chats := chatsIn(v, depth)
	if len(chats) == 0 {
		return wrappedChat{}, false
	}
	hasOwnList := slices.ContainsFunc(chats, func(c wrappedChat) bool { return len(c.holders) == 1 })
	isOneRun := !slices.ContainsFunc(chats, func(c wrappedChat) bool { return !runSides[keyname.Plain(c.key)] })
	// What the fullest list lacks is found when the rest of the object is searched for gaps.
	fullest := slices.MaxFunc(chats, func(a, b wrappedChat) int { return a.list.Len() - b.list.Len() })
	return fullest, len(chats) == 1 || hasOwnList || isOneRun
}

// chatsIn finds the lists of messages that only objects lead to.
func chatsIn(v lazyjson.Value, depth int) (chats []wrappedChat) {
	for key, member := range v.Members() {
		var inner []wrappedChat
		if chat.IsMessageList(member) {
			inner = []wrappedChat{{list: member}}
		} else if !member.IsObject() || depth+1 >= maxEnvelopes || chat.IsMessage(member) {
			continue
		} else if f := formatOf(member); f == nil {
			inner = chatsIn(member, depth+1)
		} else if f.Names[0] == chat.OpenAIChat {
			inner = []wrappedChat{{list: chat.MessagesOf(member), holders: []lazyjson.Value{member}}}
		}
		for _, c := range inner {
			c.holders = append(c.holders, v)
			c.key = key
			chats = append(chats, c)
		}
	}
	return chats
}
