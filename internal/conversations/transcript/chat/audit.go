package chat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/keyname"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
	"github.com/septet/septet/internal/conversations/transcript/logfile"
)

// audit looks through leftovers for messages, calls and results. It goes by their shape, and knows no format.
// A copy of something that was read is no loss. Its methods return the cause of a gap, or "".
type audit struct {
	read []message.Message
	// next is the message at which to start looking for a text, since copies come in order.
	next int
	// misses counts the texts that were not found, since each costs a search of all messages.
	misses int
	// calls says what was read of each call, by its id and by its name.
	calls map[string]callParts
	// taken is the part of the present leftover that was read.
	taken  lazyjson.Value
	mapped []lazyjson.Value
}

type callParts struct{ name, arguments, result bool }

// NotRead returns the cause of a gap: that something, perhaps under a key, was not read.
func NotRead(what, key string) string {
	if key != "" {
		what += " under " + logfile.Quote(key)
	}
	return what + " was not read"
}

func (a *audit) check(l Leftover) string {
	a.taken, a.mapped = l.Taken, l.Mapped
	if !l.WasRead {
		return a.checkValue(l.Key, l.Value, l.Words)
	}
	if !l.Value.IsObject() {
		return ""
	}
	if use, isUse := toolUseIn("", l.Value); isUse && l.IsMessage {
		return a.checkToolUse("", use)
	}
	lacksQuestion := !l.IsMessage && !message.Any(a.read, (*message.Message).IsHuman)
	return cmp.Or(a.checkExchange(l.Value, l.Unanswered, lacksQuestion), a.checkMembers(l.Value, l.Words))
}

func (a *audit) checkValue(key string, v lazyjson.Value, words Words) string {
	if slices.Contains(a.mapped, v) {
		return ""
	}
	if v.IsString() && opensJSON(v) {
		v = v.Embedded()
	}
	switch {
	case v.IsString():
		counts := words != AttributedStrings && (keyname.Of(key).Speech || words == AllSentences && IsSentence(v.Str()))
		if counts && !a.wasRead(v.Str()) {
			return NotRead("text", key)
		}
	case v.IsArray():
		for item := range v.Items() {
			if cause := a.checkValue(key, item, words); cause != "" {
				return cause
			}
		}
	case v.IsObject():
		return a.checkObject(key, v, words)
	}
	return ""
}

func (a *audit) checkObject(key string, v lazyjson.Value, words Words) string {
	if use, isUse := toolUseIn(key, v); isUse {
		return a.checkToolUse(key, use)
	}
	speaker, hasSpeaker := speakerOf(v)
	if speaker == message.Harness || keyname.Of(v.GetStr("type", "part_kind")).Ancillary {
		return ""
	}
	if hasSpeaker {
		words = max(words, SpokenStrings)
	}
	return cmp.Or(a.checkExchange(v, false, false), a.checkMembers(v, words))
}

func (a *audit) checkMembers(v lazyjson.Value, words Words) string {
	for key, member := range v.Members() {
		cannotCount := member.Kind() < lazyjson.String || member.IsString() && words == AttributedStrings && !opensJSON(member)
		if member == a.taken || cannotCount {
			continue
		}
		inner := words
		switch meaning := keyname.Of(key); {
		case meaning.Ancillary:
			continue
		case meaning.ToolResults && isFilled(member) && !message.Any(a.read, isResult):
			return NotRead("a tool's result", key)
		case words == AllSentences && meaning.Metadata, words == SpokenStrings && !meaning.Speech:
			inner = AttributedStrings
		}
		if cause := a.checkValue(key, member, inner); cause != "" {
			return cause
		}
	}
	return ""
}

func isResult(m *message.Message) bool { return m.IsTool() && m.Text != "" }

// opensJSON reports whether a string starts as an object or an array does.
func opensJSON(v lazyjson.Value) bool { return v.Raw()[1] == '{' || v.Raw()[1] == '[' }

// checkExchange finds a question and its answer that keys name, as in {"query": …, "response": …}. One alone
// is as often a data set's own answer, so it counts only if the conversation lacks that side.
func (a *audit) checkExchange(v lazyjson.Value, lacksReply, lacksQuestion bool) string {
	var questionKey, replyKey string
	for key, member := range v.Members() {
		if !member.IsString() || member == a.taken || key == "id" {
			continue
		}
		switch speaker := keyname.Of(key).Speaker; {
		case speaker == "" || !IsSentence(member.Str()) || a.wasRead(member.Str()):
		case speaker == message.Human:
			questionKey = key
		default:
			replyKey = key
		}
	}
	switch {
	case questionKey != "" && (replyKey != "" || lacksQuestion):
		return NotRead("text", questionKey)
	case replyKey != "" && lacksReply:
		return NotRead("text", replyKey)
	}
	return ""
}

func (a *audit) checkToolUse(key string, use toolUse) string {
	if a.calls == nil {
		a.indexCalls()
	}
	read, known := a.calls[use.id]
	readByName, knownByName := a.calls[use.name]
	if !known || use.name != "" && !knownByName && !read.name {
		read, known = readByName, knownByName
	}
	switch {
	case !known && (use.name != "" || isFilled(use.arguments)):
		return NotRead("a tool call", key)
	case isFilled(use.arguments) && !read.arguments:
		return NotRead("a tool call's input", key)
	case isFilled(use.result) && !read.result && !a.wasRead(use.result.Text()):
		return NotRead("a tool's result", key)
	}
	return ""
}

func (a *audit) indexCalls() {
	a.calls = map[string]callParts{}
	var pairing Pairing
	for _, m := range a.read {
		m.Calls = slices.Clone(m.Calls) // pairing gives them ids
		pairing.Add(&m)
		for _, call := range m.Calls {
			for _, key := range [...]string{call.ID, call.Name} {
				parts := a.calls[key]
				parts.name = parts.name || call.Name != ""
				parts.arguments = parts.arguments || call.Arguments != ""
				a.calls[key] = parts
			}
		}
		if m.IsTool() {
			for _, key := range [...]string{m.CallID, m.ToolName} {
				parts := a.calls[key]
				parts.result = parts.result || m.Text != "" || m.Opaque
				a.calls[key] = parts
			}
		}
	}
	delete(a.calls, "")
}

// wasRead reports whether the first line of a text is in a message that was read.
func (a *audit) wasRead(s string) bool {
	const maxMisses = 100
	const short = 12 // a shorter line may be found by chance, so it must start a line
	line, _, _ := strings.Cut(strings.TrimSpace(cmp.Or(splitInjected(s))), "\n")
	line = strings.TrimSpace(line)
	if line == "" || line == redacted || a.misses > maxMisses {
		return true
	}
	for i := range a.read {
		at := (a.next + i) % len(a.read)
		said := a.read[at].Text
		if len(line) >= short && strings.Contains(said, line) || strings.HasPrefix(strings.TrimSpace(said), line) {
			a.next = at
			return true
		}
		if len(line) < short && strings.Contains(said, "\n"+line) {
			return true
		}
	}
	a.misses++
	return false
}
