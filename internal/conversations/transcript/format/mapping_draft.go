package format

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/keyname"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
	"github.com/septet/septet/internal/conversations/transcript/timestamp"
)

// What is said of a file that no format reads. MappingHint is followed by a mapping.
const (
	NoKnownFormat = "no conversation in any known format"
	MappingHint   = "check this mapping, and put it in septet.yaml: "
)

// maxSamples is how many messages a mapping is drafted from.
const maxSamples = 50

// draftMapping returns a mapping to start from for a record, as a line of YAML, or "" if nothing in it looks like speech.
func draftMapping(record lazyjson.Value) string {
	at, list := longestListIn(record, 0)
	if draft := draftFor(slices.Collect(list.Items()), record, at); draft != "" {
		return draft
	}
	return draftFor([]lazyjson.Value{record}, record, "")
}

// draftTableMapping is draftMapping for the first rows of a table.
func draftTableMapping(head string) string {
	for l := range possibleHeaders(head) {
		var rows []lazyjson.Value
		for row := range tableRows(headLines(head, l.headerLine+maxSamples), l.separator) {
			if row.line > l.headerLine && len(row.cells) == len(l.header.cells) {
				rows = append(rows, lazyjson.Of(l.asObject(row)))
			}
		}
		isHeader := !slices.ContainsFunc(l.header.cells, func(name string) bool { return strings.Count(name, " ") > 3 })
		if isHeader && len(rows) > 1 {
			return draftFor(rows, rows[0], "")
		}
	}
	return ""
}

func longestListIn(v lazyjson.Value, depth int) (at string, list lazyjson.Value) {
	for key, member := range v.Members() {
		if member.IsObject() && depth < maxEnvelopes {
			inner, found := longestListIn(member, depth+1)
			key, member = key+"."+inner, found
		}
		if member.First().IsObject() && len(member.Raw()) > len(list.Raw()) {
			at, list = key, member
		}
	}
	return at, list
}

// sampledKey is a path in the messages, with the different values that it has.
type sampledKey struct {
	path, name       string
	values           []string
	count, sentences int
}

func sampleKeys(keys []*sampledKey, v lazyjson.Value, prefix string) []*sampledKey {
	for name, member := range v.Members() {
		if member.IsObject() && prefix == "" {
			keys = sampleKeys(keys, member, name+".")
		}
		value := member.Str()
		if value == "" {
			continue
		}
		i := slices.IndexFunc(keys, func(k *sampledKey) bool { return k.path == prefix+name })
		if i < 0 {
			i = len(keys)
			keys = append(keys, &sampledKey{path: prefix + name, name: name})
		}
		k := keys[i]
		k.count++
		if chat.IsSentence(value) {
			k.sentences++
		}
		if !slices.Contains(k.values, value) {
			k.values = append(k.values, value)
		}
	}
	return keys
}

func draftFor(messages []lazyjson.Value, record lazyjson.Value, listPath string) string {
	var keys []*sampledKey
	for _, item := range messages[:min(len(messages), maxSamples)] {
		keys = sampleKeys(keys, item, "")
	}
	if len(keys) == 0 {
		return ""
	}
	parts := []string{"name: mine"}
	add := func(name string, among []*sampledKey, fits func(*sampledKey) bool) *sampledKey {
		i := slices.IndexFunc(among, fits)
		if i < 0 {
			return nil
		}
		parts = append(parts, name+": "+yamlString(among[i].path))
		return among[i]
	}
	if listPath != "" {
		parts = append(parts, "messages: "+yamlString(listPath))
	}
	add("id", sampleKeys(nil, record, ""), func(k *sampledKey) bool { return keyname.Of(k.name).MayNameConversation })
	wordsOf := func(who message.Origin) func(*sampledKey) bool {
		return func(k *sampledKey) bool { return k.sentences > 0 && keyname.Of(k.name).Speaker == who }
	}
	wordiest := slices.MaxFunc(keys, func(a, b *sampledKey) int { return a.sentences - b.sentences })
	switch {
	case wordiest.sentences == 0:
		return ""
	case slices.ContainsFunc(keys, wordsOf(message.Human)) && slices.ContainsFunc(keys, wordsOf(message.Agent)):
		add("user", keys, wordsOf(message.Human))
		add("agent", keys, wordsOf(message.Agent))
	default:
		role := add("role", keys, func(k *sampledKey) bool { return k.mayBeRole() })
		if role == nil {
			return ""
		}
		parts = append(parts, "roles: {"+draftRoles(role.values)+"}", "text: "+yamlString(wordiest.path))
	}
	add("time", keys, func(k *sampledKey) bool {
		return len(k.values[0]) >= len("2031-03-04") && !timestamp.ParseAs(k.values[0], timestamp.MonthFirst).IsZero()
	})
	parts = append(parts, draftCall(messages[:min(len(messages), maxSamples)])...)
	return "scan: {mappings: [{" + strings.Join(parts, ", ") + "}]}"
}

// draftCall returns the part of a mapping that reads calls, if the messages hold any under names of their own.
func draftCall(messages []lazyjson.Value) (parts []string) {
	for _, item := range messages {
		keys := unknownCallIn(item)
		if keys.tool == "" {
			continue
		}
		parts = []string{"tool: " + yamlString(keys.tool), "arguments: " + yamlString(keys.arguments)}
		if keys.result != "" {
			return append(parts, "result: "+yamlString(keys.result))
		}
	}
	return parts
}

// callKeys name the parts of a call in a message or a row.
type callKeys struct{ tool, arguments, result string }

// unknownCallIn finds a call that is not read without a mapping: a name in one word, and then a JSON object, and perhaps a result.
func unknownCallIn(item lazyjson.Value) (keys callKeys) {
	if chat.ToolUseOf(item).Name != "" {
		return callKeys{}
	}
	for key, member := range item.Members() {
		words := text.Words(key)
		switch {
		case member.Text() == "":
		case argumentWords.Any(words) && member.Embedded().IsObject():
			keys.arguments = key
		case resultWords.Any(words):
			keys.result = key
		case toolWords.Any(words) && bareString().MatchString(member.Str()):
			keys.tool = cmp.Or(keys.tool, key)
		}
	}
	if keys.arguments == "" {
		return callKeys{}
	}
	return keys
}

var (
	toolWords     = text.SetOf("tool action function func fn op operation api method skill command")
	argumentWords = text.SetOf("input inputs args arguments params parameters payload request")
	resultWords   = text.SetOf("output outputs result response observation")
)

// draftRoles takes the first to speak for the user and the second for the agent, unless their names say otherwise.
// A third is left out, so that it is reported and not misread.
func draftRoles(values []string) string {
	user, agent := values[0], append(slices.Clip(values), "*")[1]
	if speakerOrigin(user) == message.Agent || speakerOrigin(agent) == message.Human {
		user, agent = agent, user
	}
	return yamlString(user) + ": user, " + yamlString(agent) + ": agent"
}

// mayBeRole reports whether the key has a few short values, and more than one if there are several messages.
func (k *sampledKey) mayBeRole() bool {
	const maxRoles, maxLength = 6, 20
	first := k.values[0]
	isName := len(first) <= maxLength && (len(first) == 1 || !strings.ContainsAny(first, "0123456789"))
	repeats := k.count <= 2 || len(k.values) < k.count
	varies := k.count == 1 || len(k.values) > 1
	return isName && repeats && varies && k.sentences == 0 && len(k.values) <= maxRoles && !keyname.Of(k.name).MayNameConversation
}

var bareString = text.Pattern(`^[A-Za-z_][\w.]*$`)

func yamlString(s string) string {
	if bareString().MatchString(s) {
		return s
	}
	return strconv.Quote(text.Clip(s, 60))
}
