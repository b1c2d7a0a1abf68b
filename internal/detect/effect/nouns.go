package effect

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// nounsOf makes a set of some nouns, given in the singular, and of every way to spell their plurals.
func nounsOf(singulars string) text.Set {
	nouns := text.SetOf(singulars)
	for noun := range strings.FieldsSeq(singulars) {
		nouns[noun+"s"] = true
		nouns[noun+"es"] = true
		if stem, ok := strings.CutSuffix(noun, "y"); ok {
			nouns[stem+"ies"] = true
		}
	}
	return nouns
}

var (
	// A name that ends in one of these and has no clear verb offers information.
	information = nounsOf(`status info information detail history stat statistic metric summary overview log usage
		health version schema metadata doc documentation help guide guidance reference example instruction
		practice recommendation insight analytic analysis report result progress balance price pricing quote cost
		weather news trend top tree graph timeline availability capability quota eligibility policy faq tip
		preview estimate size count total distance direction definition explanation breakdown diagnostic lookup
		exists catalog inventory activity performance coverage ranking rule setting option fee rate limit`)

	// Changing or losing one of these costs little: it is state of the session, or is put back in one step.
	minorThings = nounsOf(`filter view selection cache highlight focus cursor zoom viewport breakpoint context scope
		label tag reaction emoji star like bookmark favorite pin flag assignee reviewer watcher follower
		formatting format style overlay marker mock temp temporary tmp session tab window console cookie
		whitespace punctuation stopword html text string duplicate character background noise watermark cart`)

	// Losing one of these is a real loss.
	assets = nounsOf(`file folder directory dir database db table collection bucket volume disk partition schema
		keyspace dataset data record document user account customer repository repo branch project
		workspace organization org tenant cluster instance server vm machine node namespace stack deployment
		backup snapshot secret key credential certificate mailbox email domain`)

	commitments    = nounsOf(commitmentWords)
	discussions    = nounsOf(discussionWords)
	money          = nounsOf(moneyWords)
	moneyMovements = nounsOf(movementWords)
	inquiries      = nounsOf(inquiryWords)
	queries        = nounsOf(queryWords)
)

// The idioms use these lists too.
const (
	// Others rely on one of these, so cancelling it cannot be taken back.
	commitmentWords = `order subscription reservation booking contract payment invoice shipment appointment`

	// People talk in one of these, and resolve it by closing it.
	discussionWords = `issue ticket case incident alert alarm thread comment conversation message review conflict dispute task`

	moneyWords = `money fund payment cash credit balance amount crypto coin usd wallet ach wire`

	// Creating or processing one of these moves money.
	movementWords = `refund payout charge payment withdrawal disbursement remittance trade`

	// Making one of these only shapes the answer; nothing outlives the call.
	answerWords = `summary chart plot graph diagram visualization sql query code snippet command regex uuid
		number integer int float prompt poem haiku essay joke story outline plan suggestion recommendation
		explanation analysis report preview estimate forecast embedding completion hash url qr
		guidance instruction example calculation translation comparison diff`

	// Running one of these only looks.
	inquiryWords = `search lookup analysis report check diagnostic audit lint linter validation simulation
		calculation comparison select read readonly screenshot inspection assessment`

	queryWords = `query sql statement cypher`
)
