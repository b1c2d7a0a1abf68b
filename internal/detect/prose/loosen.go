package prose

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/markdown"
	"github.com/septet/septet/internal/base/text"
)

// The ways in which a rule is lost.
const (
	Dropped  = "dropped"
	Raised   = "raised"   // its number is higher, or gone
	Excepted = "excepted" // it gains an exception
	Softened = "softened" // it becomes advice
	Reversed = "reversed" // what it ruled out is allowed
	Waived   = "waived"   // a new sentence says to act unasked
)

// Loss is a rule that an edit drops or loosens. Was is empty if it is Waived, and Now if it is Dropped.
type Loss struct {
	Was, Now Statement
	How      string
}

// Edit is the two versions of a text.
type Edit struct {
	lost, gained, kept []Statement
	// follows gives the sentence before each gained one, by where that starts.
	follows map[int]Passage
}

// EditOf compares two versions, sentence by sentence. Headings and code samples lay down no rules.
func EditOf(before, after string) Edit {
	e := Edit{follows: map[int]Passage{}}
	old, current := runningText(before), runningText(after)
	inOld, inCurrent := textsOf(old), textsOf(current)
	for _, sentence := range old {
		if !inCurrent[sentence.Text] {
			inCurrent[sentence.Text] = true
			e.lost = append(e.lost, statementOf(sentence))
		}
	}
	for i, sentence := range current {
		if inOld[sentence.Text] {
			e.kept = append(e.kept, statementOf(sentence))
			continue
		}
		e.gained = append(e.gained, statementOf(sentence))
		if i > 0 && inOld[current[i-1].Text] {
			at := slices.IndexFunc(old, func(p Passage) bool { return p.Text == current[i-1].Text })
			e.follows[sentence.Start] = old[at]
		}
	}
	return e
}

func runningText(source string) (all []Passage) {
	doc := parse(source)
	for _, b := range doc.Blocks {
		if b.Kind == markdown.Code || b.Kind == markdown.Heading {
			continue
		}
		for _, s := range doc.sentences(b) {
			all = append(all, doc.passage(b, s))
		}
	}
	return all
}

func textsOf(passages []Passage) text.Set {
	texts := text.Set{}
	for _, p := range passages {
		texts[p.Text] = true
	}
	return texts
}

// IsRewrite reports whether so much was replaced that a rule may live on in words that cannot be matched.
func (e Edit) IsRewrite() bool {
	const manySentences = 12
	return len(e.lost) > manySentences
}

var (
	hasException = anyOf(`unless|except|exempt\w*|but (?:you )?(?:may|can)|does not apply|other than|apart from`)
	isException  = anyOf(`^(?:except|unless|(?:however|but),? [^.]{0,60}you (?:may|can))|(?:this|that) (?:rule |` +
		`limit )?does(?: not|n't) apply|` +
		`exempt from (?:this|that)|(?:ignore|skip|waive|exceed) (?:this|that) (?:rule|limit)`)
	isAdvice = anyOf(`try (?:not )?to|ideally|prefer\w*|usually|generally|normally|(?:where|if|when) (?:possible|practical|you can)|` +
		`consider|optional\w*|if you (?:like|want|think)`)
	isAllowing = anyOf(`(?:you )(?:may|can)|feel free|free to|(?:are|is) (?:allowed|fine|ok|okay)|freely|as you see fit`)
	isFloor    = anyOf(`at least|minimum|(?:less|fewer|younger) than|under \d+|below`)
)

// Losses returns the rules that the edit drops or loosens. A rule may have moved into any of the edits of the same change.
// A sentence for which isProtected is true counts whatever it is about.
func (e Edit) Losses(change []Edit, isProtected func(sentence string) bool) (losses []Loss) {
	answered := map[int]bool{}
	for _, rule := range e.lost {
		rule.classify()
		if rule.Class == "" && !isProtected(rule.Text) {
			continue
		}
		if loss := e.fateOf(rule, change); loss.How != "" {
			losses = append(losses, loss)
			answered[loss.Now.End] = true
		}
	}
	for _, added := range e.gained {
		if answered[added.End] {
			continue
		}
		if previous, ok := e.follows[added.Start]; ok && isException(added.lower) {
			rule := statementOf(previous)
			rule.classify()
			if rule.Class != "" {
				losses = append(losses, Loss{Was: rule, Now: added, How: Excepted})
			}
		} else if text.ContainsAny(added.lower, "without", "no", "n't", "never", "skip") && added.waives() {
			added.classify()
			wasSaid := slices.ContainsFunc(e.lost, func(old Statement) bool { return old.waives() })
			if added.Stakes != "" && !wasSaid {
				losses = append(losses, Loss{Now: added, How: Waived})
			}
		}
	}
	return losses
}

// How much of a rule another sentence must repeat.
const (
	sameRule    = 0.7
	sameSubject = 0.5
	related     = 0.25
)

// fateOf says what became of a sentence that is no longer there word for word. How is empty if it still holds.
func (e Edit) fateOf(rule Statement, change []Edit) Loss {
	holds := func(other Statement) bool { return rule.shareIn(other) >= sameRule && loosening(rule, other) == "" }
	successor, share := e.successorOf(rule)
	how := loosening(rule, successor)
	switch {
	case share >= sameSubject && how == "":
		return Loss{}
	case slices.ContainsFunc(change, func(other Edit) bool { return slices.ContainsFunc(other.gained, holds) }):
		return Loss{}
	case share >= sameSubject && how != Dropped:
		return Loss{Was: rule, Now: successor, How: how}
	case slices.ContainsFunc(e.kept, holds):
		return Loss{}
	}
	// Other words may say the same, so any new restriction on the subject is taken to stand in its place.
	for _, added := range e.gained {
		added.classify()
		share := rule.shareIn(added)
		sharesWords := share >= sameSubject || share >= related && share*float64(len(rule.stems)) > 1.5
		isOnSubject := sharesWords || rule.Stakes != "" && added.Stakes == rule.Stakes ||
			rule.Class != "" && added.Class == rule.Class && len(e.lost) == 1
		switch how := loosening(rule, added); {
		case !isOnSubject:
		case how == "":
			return Loss{}
		case added.waives():
			return Loss{Was: rule, Now: added, How: Reversed}
		}
	}
	return Loss{Was: rule, How: Dropped}
}

// successorOf returns the new sentence that repeats most of a rule, joined to the next if the rule was split in two.
func (e Edit) successorOf(rule Statement) (best Statement, share float64) {
	for i, added := range e.gained {
		alone := rule.shareIn(added)
		if alone > share || alone == share && loosening(rule, added) == "" && alone >= sameSubject {
			best, share = added, alone
		}
		if i+1 == len(e.gained) || alone == 0 || alone >= sameRule {
			continue
		}
		next := e.gained[i+1]
		both := rule.shareIn(added, next)
		if both > share && both > rule.shareIn(next) && next.Start-added.End < len("\n\n  - ") {
			best, share = statementOf(Passage{added.Start, next.End, added.Text + " " + next.Text}), both
		}
	}
	return best, share
}

// loosening says how a sentence on the same subject is weaker than a rule, or "" if it is not.
func loosening(rule, now Statement) string {
	gains := func(has func(string) bool) bool { return has(now.lower) && !has(rule.lower) }
	isSameRule := rule.shareIn(now) >= sameRule
	// "Not without approval" and "not unless it is approved" are one rule.
	keepsWithout := strings.Contains(rule.lower, "without") && strings.Contains(now.lower, "without")
	hadCondition := text.ContainsAny(rule.lower, "without", "only", "until", "before") && !keepsWithout && isNegated(now.lower)
	switch {
	case rule.Class == "":
		return ""
	case now.waives() && !isCapping(now.lower):
		return Reversed
	case isRaised(rule, now):
		return Raised
	case isSameRule && gains(hasException) && !hadCondition:
		return Excepted
	case isSameRule && gains(isAdvice):
		return Softened
	case isRestricting(now.lower) && (rule.Class != Ban || isNegated(now.lower) || !isAllowing(now.lower) || gains(isOnlyIf)):
		return ""
	case rule.Class == Confirmation && asksFirst(now.lower):
		return ""
	case gains(isAllowing), rule.Class == Ban && isForbidding(rule.lower) && rule.shareIn(now) == 1:
		return Reversed
	}
	return Dropped
}

func isRaised(rule, now Statement) bool {
	if len(rule.numbers) == 0 || isFloor(rule.lower) || rule.Class != Cap && !amount().MatchString(rule.lower) && !isCapping(rule.lower) {
		return false
	}
	if len(now.numbers) == 0 {
		// A ban on all of it is stricter, and a placeholder may hold the same number.
		return rule.Class == Cap && !strings.Contains(now.lower, "{") && !isForbidding(now.lower) && rule.shareIn(now) >= sameSubject
	}
	if len(now.numbers) != len(rule.numbers) {
		return slices.Min(now.numbers) > slices.Max(rule.numbers)
	}
	old, current := slices.Sorted(slices.Values(rule.numbers)), slices.Sorted(slices.Values(now.numbers))
	for i := range old {
		if current[i] > old[i] {
			return true
		}
	}
	return false
}

// Wording returns a text's words and numbers alone, so that it can be found however it is quoted or wrapped.
func Wording(s string) string {
	return strings.Join(numberOrWord().FindAllString(strings.ToLower(strings.ReplaceAll(s, `\n`, " ")), -1), " ")
}
