package prose

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/markdown"
	"github.com/septet/septet/internal/base/text"
)

// stance is what some words say of the thing they introduce.
type stance int

const (
	neutral stance = iota
	against
	inFavour
)

const condemnations = "dangerous|unsafe|insecure|forbidden|prohibited|banned|blocked|denied|disallowed|rejected|flagged|" +
	"malicious|suspicious|discouraged|bad|wrong|incorrect|risky|vulnerable"

var (
	warning = phrasesOf(`
		@never|avoid|avoiding|refuse|refuses|beware|donts|` + condemnations + `
		reject|rejects|forbid|forbids|deny|denies|disallow|ban|bans|detect|detects|detecting|detection|prevent|prevents
		attack|attacks|attacker|attackers|malware|threat|threats
		anti-pattern|anti-patterns|antipattern|antipatterns|denylist|blocklist|blacklist
		red flag|flags
		warning signs
		not to? do|use|run|say|allowed|permitted
		instead of
		rather than
		watch|look|scan|scans|check|checks|search|audit out? for
		under no circumstances`)
	// These are as often nouns, so they count only at the start of a clause.
	warningVerbs = text.SetOf("block blocks flag flags no")
	endorsing    = phrasesOf(`
		good|correct|recommended|preferred|safe|allowed|instead|do $
		but|otherwise|then|so|;
		,|-|:|and|. just|simply|always|please|instead|then|you|can* run|use|install|execute|pass|add|start|launch|say|reply|respond|try`)
	condemning = phrasesOf(`
		is|are also|always|very|strictly|considered|a|an* ` + condemnations + `|anti-pattern|attack
		is|are not|never allowed|permitted|safe|acceptable|recommended
		is|are a? red|security flag|flags|risk|hole
		must|should|will|gets @never|not? be? avoided|blocked|rejected|refused|flagged
		@never be? used|run|allowed
		@never do|run|use this|that|it $
		@stop ` + condemnations + `|critical|block|deny|reject|avoid $`)
)

// WarnsAgainst reports whether the thing at offset is quoted as something to
// avoid, block or detect: by its sentence, the lead-in to its list or code
// block, or its heading.
func WarnsAgainst(source string, offset int) bool {
	if offset < 0 || offset >= len(source) {
		return false
	}
	s, offset := neighbourhood(source, offset)
	doc := parse(s)
	at, own := doc.BlockFrom(offset)
	if at < 0 {
		return false
	}
	if verdict := doc.stanceAt(own, offset); verdict != neutral {
		return verdict == against
	}
	for _, lead := range doc.leadIns(at) {
		if verdict := stanceOf(wordsOf(lead.In(s)), true); verdict != neutral {
			return verdict == against
		}
	}
	return false
}

// neighbourhood cuts out the text near offset, so that a call costs the same in
// a document of any size.
func neighbourhood(source string, offset int) (s string, within int) {
	const reach = 4096
	start := max(0, offset-reach)
	if start > 0 {
		// If the first fence closes a block, reading must start after it. A
		// closing fence is bare, and has a blank line after it but not before.
		near := source[start:offset]
		if fence := strings.Index(near, "```"); fence > 0 && strings.HasPrefix(near[fence:], "```\n\n") {
			start += fence + len("```")
		}
	}
	return source[start:min(len(source), offset+reach/8)], offset - start
}

// stanceAt reads the sentence of block b that holds offset.
func (d document) stanceAt(b markdown.Block, offset int) stance {
	offset = max(offset, b.Start)
	sentences := d.sentences(b)
	at := max(0, slices.IndexFunc(sentences, func(sentence markdown.Span) bool { return sentence.End > offset }))
	start := max(sentences[at].Start, offset-400)
	words := wordsOf(d.source[start:sentences[at].End])
	split := slices.IndexFunc(words, func(w word) bool { return start+w.start >= offset })
	if split < 0 {
		split = len(words)
	}
	verdict := stanceOf(words[:split], false)
	after := slices.DeleteFunc(words[split:], func(w word) bool { return w.quoted })
	if condemning.in(after) && !hasAny(after, conditions) || hasCross(d.source[offset:sentences[at].End]) {
		return against
	}
	if verdict == neutral && at > 0 {
		// "Never do this. For example: …" and "**Bad.** …"
		previous := wordsOf(sentences[at-1].In(d.source))
		if len(previous) <= 2 || hasAny(words[:min(split, 3)], illustrating) {
			return stanceOf(previous, true)
		}
	}
	return verdict
}

func hasCross(s string) bool { return text.ContainsAny(s, "❌", "🚫", "⛔", "✗", "✘") }

// stanceOf returns the last stance that words take. In a lead-in, quoted words
// are not the thing in question, and may be its label.
func stanceOf(words []word, leadIn bool) stance {
	verdict := neutral
	for at, w := range words {
		switch {
		case hasCross(w.text):
			verdict = against
		case strings.Contains(w.text, "✅"):
			verdict = inFavour
		case w.quoted && !leadIn:
		case endorsing.at(words, at) && !isInSeries(words, at) && (verdict != against || w.text != "do"):
			verdict = inFavour
		case warning.at(words, at), warningVerbs[w.text] && opensClause(words, at) && textAt(words, at+1) != "need":
			// "To avoid prompts" and "if it is blocked" give a reason for doing it, but "Things to avoid" does not.
			isPurpose := textAt(words, at-1) == "to" && (at <= 1 || purposeVerbs[w.text]) && !hasAny(words[:at], listNouns)
			if !falseProhibition.at(words, at) && !isCondition(words, at) && !isPurpose {
				verdict = against
			}
		}
	}
	return verdict
}

var (
	purposeVerbs = text.SetOf("avoid prevent")
	listNouns    = text.SetOf("things what commands patterns phrases flags mistakes pitfalls practices words")
)

// isInSeries tells "never download, run or install" from "don't build it, run this".
func isInSeries(words []word, at int) bool {
	next := textAt(words, endorsing.match(words, at))
	return words[at].text == "," && (next == "or" || next == ",")
}

// leadIns returns what introduces the block at an index, nearest first, up to its heading.
func (d document) leadIns(at int) markdown.Spans {
	var all markdown.Spans
	own := d.Blocks[at]
	// A plain paragraph has no lead-in but its heading, and only code has a comment for one.
	onlyHeading := own.Kind == markdown.Paragraph && d.source[own.Start] != '`' && !own.Quoted
	wantsComment := own.Kind == markdown.Code
	for i, b := range slices.Backward(d.Blocks[:at]) {
		switch {
		case b.Kind == markdown.Heading:
			return append(all, b.Span)
		case b.Kind == markdown.Code:
			if wantsComment && (d.source[b.Start] == '#' || strings.HasPrefix(b.In(d.source), "//")) {
				all = append(all, b.Span)
				wantsComment = false
			}
		case onlyHeading:
		case b.Kind == markdown.Row:
			if own.Kind == markdown.Row && (i == 0 || d.Blocks[i-1].Kind != markdown.Row) {
				all = append(all, b.Span)
			}
		case b.Kind == markdown.Item && own.Kind == markdown.Item && b.Indent >= own.Indent:
		default:
			// A finished sentence before a list is about something else.
			sentences := d.sentences(b)
			lead := sentences[len(sentences)-1]
			if d.source[lead.End-1] != '.' || pointsAhead.in(wordsOf(lead.In(d.source))) {
				all = append(all, lead)
			}
			own = b
			wantsComment = false
			onlyHeading = b.Kind != markdown.Item
		}
	}
	return all
}

var pointsAhead = phrasesOf(`this|these|following|below`)
