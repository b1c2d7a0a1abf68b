// Package keyname says what the name of a JSON key, a table's column or a type suggests of its value, in any log.
// Readers go by it where a log follows no known spelling. Start at Of.
package keyname

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
)

var (
	// speechNames are spelled as Plain spells them.
	speechNames = text.SetOf(`text content contents body message msg value utterance parts blocks segments transcript markdown html
		plaintext plainbody htmlbody messagetext messagebody textcontent speech said say payload`)
	ancillaryWords = text.SetOf(`reasoning thinking thought thoughts summary summaries compaction
		image images file files document documents attachment attachments sources citation citations annotations retrieved
		choice choices candidates generations alternative alternatives swipes draft drafts rejected original edits quoted parent referenced
		system instructions schema template config example examples shot shots suggestions suggested
		expected reference references gold golden truth ideal target feedback evaluation eval rubric reward info labels moderation`)
	metadataWords = text.SetOf(`id name title description error errors reason status url model agent metadata context details tools note
		time date at signature`)

	questionWords = text.SetOf("user human customer question query prompt input request")
	replyWords    = text.SetOf("assistant agent bot ai model answer response reply completion output")
	neutralWords  = text.SetOf("message msg text said final last utterance content")

	callWords     = text.SetOf("call calls invocation invocations use uses used")
	toolWords     = text.SetOf("tool tools function functions action actions mcp")
	argumentWords = text.SetOf("arguments args input params kwargs parameters")
	resultWords   = text.SetOf("result results output outputs response observation error return")
	// detailWords end a key that only describes what it names, as in response_id.
	detailWords = text.SetOf("id type metadata schema format time")

	labelEndings = text.SetOf(`id uuid guid sid key ref number no phone email customer user username
		conversation session thread call case room`)
	// otherSubjects have ids that change within one conversation.
	otherSubjects = text.SetOf(`message msg turn request exchange span parent model response prompt event
		agent bot assistant step tool intent`)

	// timeNames are spelled as Plain spells them, the best first. When a thing began is better than when it ended.
	timeNames = strings.Fields(`
		sentdate datesent timestamp createdat datetime sentat startedat starttime starttimestamp startdate startat started
		datecreated created createtime createdtime createdon createddate creationtime creationdate createdtimestamp
		messagetime messagedate senttime sent receivedat received postedat eventtime occurredat loggedat insertedat
		date ts time epoch unixtime endedat endtime completedat closedat updatedat updatetime lastupdated`)
)

// Meaning is what a name says of its value.
type Meaning struct {
	// Speech is the text of a message.
	Speech bool
	// Ancillary stands beside a conversation: reasoning, media, material, other drafts, and how it is graded.
	Ancillary bool
	// Metadata describes a message, and may be a sentence without being a part of it.
	Metadata bool
	// These are the parts of a tool's use. ToolResults is a name such as tool_results.
	Call, Tool, Arguments, Result, ToolResults bool
	// MayNameConversation is a name such as visit_id.
	MayNameConversation bool
	// Speaker is whose words a name such as user_message or answer holds, or "".
	Speaker message.Origin
	// TimeRank orders the names of times, from 1 for the best. It is 0 for a name that is no time's.
	TimeRank int
	// Describes is a name whose value may describe a whole conversation, as prompt_version does.
	Describes bool
	Grade     Grade
}

// cache remembers the first few thousand names, since every record of a log has the same.
var cache struct {
	byName sync.Map
	count  atomic.Int32
}

// Of returns the meaning of a name in any spelling. The result is shared, and must not be changed.
func Of(name string) *Meaning {
	const maxCached, maxLength = 4096, 64
	if known, found := cache.byName.Load(name); found {
		return known.(*Meaning)
	}
	snake := text.Snake(name)
	words := strings.Split(snake, "_")
	last := words[len(words)-1]
	m := &Meaning{
		Speech:              speechNames[Plain(name)],
		Ancillary:           ancillaryWords.Any(words) || strings.HasSuffix(snake, "reply_to"),
		Metadata:            metadataWords[last],
		Call:                callWords.Any(words),
		Tool:                toolWords.Any(words),
		Arguments:           argumentWords.Any(words) && !detailWords[last],
		Result:              resultWords.Any(words) && !detailWords[last],
		ToolResults:         len(words) == 2 && (words[0] == "tool" || words[0] == "function") && resultWords[last],
		MayNameConversation: labelEndings[last] && !otherSubjects.Any(words),
		Speaker:             speakerNamedBy(words),
		TimeRank:            timeRank(Plain(name)),
		Grade:               gradeNamedBy(words),
	}
	m.Describes = describes(snake, words, m)
	if len(name) <= maxLength && cache.count.Load() < maxCached {
		cache.count.Add(1)
		cache.byName.Store(strings.Clone(name), m)
	}
	return m
}

// Plain returns a name's letters and digits in lower case, without a note in brackets such as "(UTC)".
func Plain(name string) string {
	name, _, _ = strings.Cut(name, "(")
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func speakerNamedBy(words []string) (speaker message.Origin) {
	if slices.Equal(words, []string{"user", "agent"}) { // a browser
		return ""
	}
	for _, word := range slices.Backward(words) {
		switch {
		case questionWords[word]:
			speaker = message.Human
		case replyWords[word]:
			speaker = message.Agent
		case !neutralWords[word]:
			return ""
		}
	}
	return speaker
}

func timeRank(plain string) int {
	for _, unit := range [...]string{"", "utc", "ms", "millis", "unix", "unixsecs", "epoch", "iso"} {
		bare, hasUnit := strings.CutSuffix(plain, unit)
		if hasUnit && slices.Contains(timeNames, bare) {
			return slices.Index(timeNames, bare) + 1
		}
	}
	return 0
}
