package effect

import (
	"slices"

	"github.com/septet/septet/internal/base/text"
)

// Reach says which of three abilities a tool gives an agent. An agent that has all
// three (the "lethal trifecta") can be talked by a stranger into giving data away.
type Reach struct{ PrivateData, UntrustedContent, Sends bool }

var (
	private = nounsOf(`email mail mailbox inbox dm calendar contact file database db sql customer patient employee payroll
		salary invoice payment transaction secret credential password vault spreadsheet crm message`)
	// Strangers write these.
	untrusted = nounsOf(`web webpage website internet email mail inbox tweet rss news forum issue ticket comment`)
	// A tool that mentions one of these deals with a thing's outline or setup, not its contents.
	metadataNouns = nounsOf(`count schema type template label folder setting config configuration status stat statistic metric
		info metadata size rule policy field app server service version engine draft`)

	// These return a verdict on their object, not its contents.
	judgingVerbs  = text.SetOf(`validate verify check scan count troubleshoot diagnose`)
	carryingVerbs = text.SetOf(`send post reply forward publish share broadcast`)
	// These need no object to say that words leave.
	messagingVerbs = text.SetOf(`email tweet retweet reply`)
	messages       = nounsOf(`email mail message sms mms dm text tweet post comment reply webhook notification fax reminder`)
	postings       = nounsOf(`tweet post comment reply gist`)

	visitingVerbs = text.SetOf(`fetch browse navigate scrape crawl open go goto visit download read extract request`)
	addresses     = text.SetOf(`url urls`)
	httpClients   = text.SetOf(`http https curl`)
)

// ReachOf returns what a tool of the given class can reach. It judges by the
// name, and by the description's first verb and object only where the name says
// too little: long descriptions mention much that a tool does not touch.
func ReachOf(tool Tool, class Class) Reach {
	var named, described phrase
	opening, _ := cutSentence(text.Lower(tool.Description))
	prose := tokens(opening)
	if at, verb := leadingVerb(prose); at >= 0 {
		described = phrase{verb, prose[at+1:]}
	}
	name := joinParticles(text.Words(tool.Name))
	if at, _ := mainVerb(name, described.verb); at >= 0 {
		named = phraseAt(name, at)
	}

	reach := named.reach(class)
	if reach == (Reach{}) && !metadataNouns.Any(name) {
		reach = described.reach(class)
	}
	if class != Read && slices.Contains(name, "send") && messages.Any(name) {
		reach.Sends = true // "create_and_send_email"
	}
	isClient := httpClients.Any(name)
	if takesAddress(tool) && (isClient || visitingVerbs[named.verb] || visitingVerbs[described.verb]) {
		reach.UntrustedContent = true
		// An address can carry data too, but counting every fetch as a way out
		// would flag nearly every agent that can search its files and the web.
		reach.Sends = reach.Sends || takesPayload(tool) || isClient && class != Read
	}
	return reach
}

func (p phrase) reach(class Class) Reach {
	if metadataNouns[p.head()] {
		return Reach{}
	}
	// Only the end of the object says what is reached: "secret scanning alerts" are not secrets.
	object := p.directObject()
	object = object[max(0, len(object)-2):]
	switch {
	case judgingVerbs[p.verb]:
		return Reach{}
	case class == Read, runningVerbs[p.verb] && queries[p.head()]:
		return Reach{
			PrivateData:      private.Any(object) && !slices.Contains(object, "public"),
			UntrustedContent: untrusted.Any(object) || p.verb == "scrape" || p.verb == "crawl",
		}
	}
	return Reach{Sends: messagingVerbs[p.verb] ||
		carryingVerbs[p.verb] && messages.Any(object) ||
		(p.verb == "create" || p.verb == "add") && postings[p.head()] && !slices.Contains(object, "draft")}
}

// takesAddress reports whether the caller chooses a web address, as the name or a parameter says.
func takesAddress(tool Tool) bool {
	return addresses.Any(text.Words(tool.Name)) ||
		slices.ContainsFunc(tool.Parameters, func(p Parameter) bool { return addresses[text.Snake(p.Name)] })
}

func takesPayload(tool Tool) bool {
	return slices.ContainsFunc(tool.Parameters, func(p Parameter) bool {
		return p.Name == "body" || p.Name == "payload" || p.Name == "method" && (len(p.Enum) == 0 || slices.Contains(p.Enum, "POST"))
	})
}
