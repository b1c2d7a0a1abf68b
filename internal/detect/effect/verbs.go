package effect

import (
	"strings"
	"sync"

	"github.com/septet/septet/internal/base/text"
)

// certainty is how far a piece of evidence can be trusted.
type certainty int

const (
	absent certainty = iota
	guess            // any other evidence overrules it
	likely           // only firm evidence overrules it
	firm
	plain // nobody would argue
)

// sense is what a verb usually means when it names a tool.
type sense struct {
	class     Class
	certainty certainty
}

var verbsBySense = map[sense]string{
	{Read, plain}: `get list read search find describe show lookup retrieve inspect count enumerate view whoami
		ls grep glob peek`,
	{Read, firm}: `fetch browse explain compare diff preview estimate calculate summarize summarise discover
		explore examine display look suggest recommend predict measure geocode tail cat stat blame dryrun introspect
		diagnose troubleshoot autocomplete recall simulate obtain tell determine hgetall mget`,
	{Read, likely}: `check analyze analyse validate verify lint audit assess review scan detect classify compute
		query extract parse decode encode convert translate transcribe tokenize rank rerank score filter sort
		aggregate monitor watch observe wait poll ping probe trace screenshot scrape download visualize visualise
		plot return provide give answer ask help think reason research investigate consult advise define match
		profile benchmark correlate infer interpret recognize recognise solve subtract multiply divide round sum
		average hash decrypt traverse walk see learn understand gather echo print dump sample stream listen locate
		derive identify forecast tabulate`,
	{Read, guess}: `export render format test report resolve map select plan transform design`,

	// These say that something happens, but not what, or change only the session.
	// On their own they leave the class unknown.
	{Write, guess}: `run execute exec call invoke perform do manage handle process use make generate build open
		request operate interact control take capture prepare compile produce compose draft pull work eval issue
		apply batch bulk turn enrich load empty connect disconnect login logout authenticate navigate go scroll
		hover switch focus zoom confirm crawl evaluate access guide collect`,
	{Write, likely}: `start begin launch trigger initiate initialize initialise init click tap press type fill
		swipe drag play seek skip change authorize sign record log track mark flag complete finish accept decline
		deny dismiss sync synchronize refresh reload retry rerun replay renew fix repair migrate replicate copy
		clone duplicate fork checkout stage stash place order queue enqueue dispatch emit notify alert forward
		respond comment annotate label tag star like vote react follow subscribe watchlist bookmark favorite pin
		join link attach bind mount associate enter input resize crop rotate draw paint adjust toggle prioritize
		synthesize train tune index ingest embed seed populate store remember persist cache backup snapshot compress
		zip unzip encrypt release ship promote delegate transition claim activate pause resume snooze mute hide lock
		unlock block allow permit spawn scaffold allocate extend increase decrease increment decrement convene
		redeem mint stake deposit swap split group reorder arrange organize organise optimize optimise refactor
		clean tidy undo redo restore recover install boot wake dial speak say broadcast announce email message text
		tweet repost retweet upvote downvote leave exit quit end transfer charge adopt power reindex rebuild
		regenerate setup exchange`,
	{Write, firm}: `configure assign reassign unassign enable disable deactivate move merge commit push patch put
		post reply share submit register enroll grant archive unarchive import save replace stop restart scale
		upgrade downgrade provision reschedule postpone acknowledge unsubscribe unfollow unstar unlike unpin unlink
		unblock unmute unhide unmount unbind unshare unpublish unstage unban detach disassociate amend alter mutate
		finalize finalise suspend cordon uncordon mkdir chmod chown mv cp book reserve approve reject close reopen
		schedule escalate`,
	{Write, plain}: `create update add set write send insert upsert upload edit modify append prepend rename
		publish deploy redeploy invite`,

	{Destructive, likely}: `clear reset cancel revert rollback discard abort flush evict expire invalidate void
		cleanup forget dissolve drain reboot shutdown ban kick unset retire abandon unauthorize deauthorize rebase
		withdraw bash shell`,
	{Destructive, firm}: `remove drop truncate terminate kill revoke prune trash overwrite uninstall deregister
		unregister deprovision decommission teardown undeploy deallocate del rm rmdir flushall flushdb purchase`,
	{Destructive, plain}: `delete destroy purge wipe erase expunge shred nuke refund pay payout disburse remit
		buy sell liquidate`,
}

var senses = sync.OnceValue(func() map[string]sense {
	senses := map[string]sense{}
	for sense, verbs := range verbsBySense {
		for verb := range strings.FieldsSeq(verbs) {
			senses[verb] = sense
		}
	}
	return senses
})

// alsoNouns are verbs that as often name what a tool acts on, so that
// "comment_delete" deletes a comment and "refund_status" reads a status.
var alsoNouns = text.SetOf(`list search view count diff preview estimate forecast look display measure stat tail cat
	check audit review scan compute query filter aggregate monitor watch poll ping probe trace screenshot download plot
	return answer help reason research match profile benchmark sum average hash access dump sample stream score
	rank export format load test report map plan transform run call process build request control capture draft pull
	work issue batch bulk open eval launch trigger click type play switch change connect login sign record log track
	flag sync refresh replay fix repair copy clone fork checkout stage stash place order book schedule queue dispatch
	alert comment label tag star like vote watchlist bookmark favorite pin link mount input focus zoom index seed store
	cache backup snapshot zip release transition claim lock block deposit stake swap split group restore boot email
	message text tweet broadcast transfer charge power merge commit push patch post reply share grant archive import
	upgrade scale deploy invite upload set rollback cleanup trash drop refund pay payout purchase setup go exit end
	install ban stop recall complete use turn select guide design empty exchange reserve buy sell bash shell`)

// particles change a verb's meaning, so a verb with its particle stands for another verb.
var particles = map[string]string{
	"shut down": "shutdown", "tear down": "teardown", "roll back": "rollback",
	"clean up": "cleanup", "set up": "setup", "look up": "lookup", "back up": "backup",
	"check out": "checkout", "check in": "register", "log in": "login", "log out": "logout",
	"pay out": "payout", "cash out": "withdraw", "spin up": "launch", "kick off": "start",
	"who am": "whoami", "dry run": "dryrun", "power off": "shutdown", "power cycle": "reboot",
	"drill down": "explore", "force push": "overwrite", "block until": "wait",
	"opt out": "unsubscribe", "opt in": "subscribe",
}

// joinParticles returns the words with each phrasal verb made one word.
func joinParticles(words []string) []string {
	joined := make([]string, 0, len(words))
	for i := 0; i < len(words); i++ {
		word := words[i]
		if i+1 < len(words) {
			if verb, ok := particles[strings.TrimSuffix(word, "s")+" "+words[i+1]]; ok {
				word = verb
				i++
			}
		}
		joined = append(joined, word)
	}
	return joined
}

// senseOf returns what a verb usually means, or nothing if the word is no verb.
func senseOf(word string) sense {
	known := senses()
	if sense, ok := known[word]; ok {
		return sense
	}
	// Whatever can be undone or done again is a change: "unresolve", "reassign".
	if len(word) > 5 && !falseRepeats[word] {
		if root, ok := known[word[2:]]; ok && (word[:2] == "un" || word[:2] == "re" && root.class != Read) {
			return sense{Write, likely}
		}
	}
	return sense{}
}

// falseRepeats only look like a prefix and a verb.
var falseRepeats = text.SetOf(`unread repress`)

func isVerb(word string) bool { return senseOf(word).certainty != absent }

// baseVerb returns the verb that word is, or is the third person of, or "".
func baseVerb(word string) string {
	if isVerb(word) {
		return word
	}
	for _, ending := range [][2]string{{"s", ""}, {"es", ""}, {"ies", "y"}} {
		if stem, ok := strings.CutSuffix(word, ending[0]); ok && isVerb(stem+ending[1]) {
			return stem + ending[1]
		}
	}
	return ""
}

// anyForm is baseVerb that also knows the forms in -ing.
func anyForm(word string) string {
	stem, ok := strings.CutSuffix(word, "ing")
	if verb := baseVerb(word); verb != "" || !ok || len(stem) < 3 {
		return verb
	}
	for _, verb := range []string{stem, stem + "e", stem[:len(stem)-1]} {
		if isVerb(verb) {
			return verb
		}
	}
	return ""
}
