package effect

import "github.com/septet/septet/internal/base/text"

const (
	// lightWords are verbs that leave the meaning to their object: "issue a refund".
	lightWords   = "run execute perform make process issue initiate start trigger request submit create send place confirm"
	runningWords = "run execute exec eval evaluate"
	makingWords  = "create write add draw"
)

var (
	runningVerbs = text.SetOf(runningWords)
	makingVerbs  = text.SetOf(makingWords)
)

// idiom is a pair of verb and object that does not mean what the verb usually does.
type idiom struct {
	verbs, objects text.Set
	sense          sense
}

func idiomOf(verbs, objects string, class Class, c certainty) idiom {
	return idiom{text.SetOf(verbs), nounsOf(objects), sense{class, c}}
}

// Of the idioms, the first that matches wins.
var idioms = []idiom{
	// Money moves. One also transfers a call and charges a battery.
	idiomOf(lightWords, movementWords, Destructive, plain),
	idiomOf("transfer charge send move capture deposit swap withdraw", moneyWords, Destructive, plain),
	idiomOf("charge", "card customer user account client method", Destructive, plain),
	idiomOf("buy sell", "stock share asset token position product item", Destructive, plain),
	idiomOf(lightWords, "transfer", Destructive, firm),
	idiomOf("place execute", "order bet", Destructive, firm),

	// Something is lost, or taken from those who use it.
	idiomOf(lightWords, "deletion removal erasure destruction termination", Destructive, plain),
	idiomOf("cancel void", commitmentWords, Destructive, plain),
	idiomOf("close deactivate", "account", Destructive, firm),
	idiomOf("empty", "trash bin bucket folder table", Destructive, plain),
	idiomOf("reset clear", "database db table collection bucket", Destructive, plain),
	idiomOf("format", "disk drive partition volume", Destructive, plain),
	idiomOf("merge", "branch contact account duplicate record", Destructive, likely),
	idiomOf("release", "ip address", Destructive, likely),
	idiomOf("restore", "backup snapshot database", Destructive, likely),
	idiomOf("rotate regenerate", "key secret credential token password", Destructive, likely),
	idiomOf("stop restart", "server machine vm instance node cluster container pod stack service database deployment",
		Destructive, likely),

	// Whatever the caller asks for is run, deleting included.
	idiomOf(runningWords, "command cmd shell bash terminal powershell sql statement", Destructive, likely),
	idiomOf("run execute apply", "migration ddl", Destructive, likely),
	idiomOf("write", "query cypher", Destructive, likely),
	idiomOf(runningWords, queryWords, Write, guess),
	idiomOf(runningWords, "code script javascript js python workflow job playbook", Write, likely),

	// Less happens than the verb suggests.
	idiomOf("cancel abort", "run job task build execution operation query crawl upload export", Write, likely),
	idiomOf("add", "number integer vector math together", Read, likely),
	idiomOf("subscribe", "event stream change", Read, likely),
	idiomOf("post", "search query", Read, likely),
	idiomOf(makingWords, answerWords, Write, guess),
	idiomOf("generate build compose draft produce prepare make", answerWords, Read, guess),
	idiomOf("run execute perform do take capture", inquiryWords, Read, likely),

	// More happens than the verb suggests.
	idiomOf("resolve", discussionWords, Write, likely),
	idiomOf("convert", "lead prospect quote draft issue", Write, likely),
	idiomOf("fetch", "branch remote origin upstream", Write, guess),
}

func (p phrase) idiom() (sense, bool) {
	head := p.head()
	for _, idiom := range idioms {
		if idiom.verbs[p.verb] && idiom.objects[head] {
			return idiom.sense, true
		}
	}
	return sense{}, false
}
