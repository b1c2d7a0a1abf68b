package effect

import (
	"slices"

	"github.com/septet/septet/internal/base/text"
)

// phrase is a verb and the words for what it acts on. Names, descriptions and
// choices of action are all read as phrases, and so share one vocabulary.
type phrase struct {
	verb   string
	object []string
}

// evidence is what one part of a tool suggests.
type evidence struct {
	sense
	quote string // the words that suggest it
	// figurative is set for a writing verb that may only describe how an answer is made.
	figurative bool
}

func evidenceFor(class Class, c certainty, quote string) evidence {
	return evidence{sense: sense{class, c}, quote: quote}
}

// moreSevere returns the evidence for the higher class, or else the more certain.
func moreSevere(a, b evidence) evidence {
	if b.class.Rank() > a.class.Rank() || b.class == a.class && b.certainty > a.certainty {
		return b
	}
	return a
}

var (
	prepositions = text.SetOf(`to from for in into on onto at by with without of as via using within across between
		that which so if when based`)
	conjunctions = text.SetOf(`and or then`)
)

// directObject drops the words that go on to say where, how or why.
func (p phrase) directObject() []string {
	if end := slices.IndexFunc(p.object, func(w string) bool { return prepositions[w] || conjunctions[w] || w == comma }); end >= 0 {
		return p.object[:end]
	}
	return p.object
}

// head returns the noun that the object is about: "link" in "a payment link for a customer".
func (p phrase) head() string {
	object := p.directObject()
	if len(object) == 0 {
		return ""
	}
	return object[len(object)-1]
}

// hasConcreteObject reports whether the object is a thing that lasts, which
// makes a verb of the first word in "refund_order" and "post_message".
func (p phrase) hasConcreteObject() bool {
	switch head := p.head(); head {
	case "data":
		return false
	case "request":
		return p.verb == "merge" || slices.Contains(p.object, "pull") || slices.Contains(p.object, "merge")
	default:
		return assets[head] || commitments[head] || discussions[head] || money[head] || moneyMovements[head]
	}
}

// weigh returns the verb's usual sense, corrected for its object.
func (p phrase) weigh() evidence {
	usual, head := senseOf(p.verb), p.head()
	withObject := func(s sense) evidence { return evidence{sense: s, quote: p.verb + " " + head} }
	if runningVerbs[p.verb] && queries[head] {
		switch {
		case inquiries.Any(p.object):
			return evidenceFor(Read, likely, inquiries.First(p.object)+" "+head)
		case slices.Contains(p.directObject(), "write"):
			return evidenceFor(Destructive, likely, "write "+head)
		}
	}
	if meant, ok := p.idiom(); ok {
		return withObject(meant)
	}
	switch {
	case p.verb == "add" && head == "":
		usual.certainty = guess
	case usual.class == Destructive && usual.certainty < plain && minorThings[head]:
		return withObject(sense{Write, likely})
	case usual.certainty == plain && usual.class != Read && minorThings[head] && !makingVerbs[p.verb]:
		usual.certainty = firm
	case usual == sense{Destructive, firm} && assets[head] && !p.takesOutOf():
		return withObject(sense{Destructive, plain})
	case usual == sense{Write, firm} && p.hasConcreteObject():
		usual.certainty = plain
	}
	return evidence{sense: usual, quote: p.verb}
}

// takesOutOf reports whether the object may outlive its removal, as a user does who is removed from a team.
func (p phrase) takesOutOf() bool {
	return p.verb == "remove" && slices.Contains(p.object, "from") && !slices.Contains(p.object, "disk")
}
