package lessonfile

import (
	"slices"
	"strings"
)

// overlap is the share of a lesson's words that a line must have, to be about the same thing.
const overlap = 0.6

// relate returns Conflict and what the statements differ by, or Near if they only share a subject, or nothing.
// Throughout this file, own are the words that only the lesson has, and theirs those that only the line has.
func relate(lesson, line statement, isFact bool) (Relation, string) {
	own, theirs := notIn(lesson.words, line.words), notIn(line.words, lesson.words)
	if by := opposedOutright(lesson, line, own, theirs); by != "" {
		return Conflict, by
	}
	if len(own) == len(lesson.words) || areAboutOthers(lesson, line, own, theirs) {
		return "", ""
	}
	if !haveOtherConditions(lesson, line) {
		if by := difference(lesson, line, own, theirs, isFact); by != "" {
			return Conflict, by
		}
	}
	if shareSubject(lesson, line, own, theirs, isFact) {
		return Near, ""
	}
	return "", ""
}

// areAboutOthers reports whether the statements quote different phrases, or are facts about different people.
func areAboutOthers(lesson, line statement, own, theirs []word) bool {
	if slices.ContainsFunc(own, isQuoted) && slices.ContainsFunc(theirs, isQuoted) {
		return true
	}
	who, other := lesson.words[0], line.words[0]
	namesDiffer := who.name && other.name && contains(own, who) && contains(theirs, other)
	return namesDiffer && len(own)+len(theirs) > 2 && len(own) >= len(lesson.words)/2
}

// haveOtherConditions reports whether both statements hold only at times, and those may not be the same times.
func haveOtherConditions(a, b statement) bool {
	x, y := a.conditions, b.conditions
	if len(x) == 0 || len(y) == 0 {
		return false
	}
	return x[0].negated != y[0].negated || countShared(x, y) < len(x) && countShared(y, x) < len(y)
}

// difference names what makes two statements conflict, or is "".
func difference(lesson, line statement, own, theirs []word, isFact bool) string {
	if sharePrerequisite(lesson, line) {
		if by, decided := demandsDiffer(lesson, line); decided {
			return by
		}
	}
	if areOpposed(lesson, line) {
		if isBanned(lesson, line) || isBanned(line, lesson) {
			return "a negation"
		}
		return ""
	}
	shared := len(lesson.words) - len(own)
	differing := len(own) + len(theirs)
	by, swapped := substitution(own, theirs)
	isAbout := func(words []word, least float64) bool { return float64(shared+swapped) > least*float64(len(words)) }
	endsInOwn := func(s statement, own []word) bool { return s.single && contains(own, s.words[len(s.words)-1]) }
	switch {
	case !isAbout(lesson.words, overlap) || !isAbout(line.words, overlap/2) || shared < 2 && differing > 2*swapped:
		return ""
	case by == "a name" && !isFact && (swapped > shared+1 || differing > 2*swapped+1): // technical prose is full of capitals
		return ""
	case by != "" && (len(own) <= swapped || len(theirs) <= swapped || shared >= 4):
		return by
	case differing <= 2 && isReordered(lesson, line):
		return "an order"
	case differing == 1 && slices.Concat(own, theirs)[0].stem == "without" && !lesson.negated:
		return "a negation"
	case isFact && endsInOwn(lesson, own) && endsInOwn(line, theirs):
		return "a word"
	}
	return ""
}

// areOpposed reports whether most of the words that both order are negated in one and not in the other.
func areOpposed(a, b statement) bool {
	balance := 0
	for _, w := range a.words {
		i := indexOf(b.words, w)
		switch {
		case i < 0 || w.inCondition || b.words[i].inCondition:
		case w.negated != b.words[i].negated:
			balance++
		default:
			balance--
		}
	}
	return balance > 0
}

// isBanned reports whether one statement orders what the other forbids: all of it, or most of it and nothing else.
func isBanned(order, ban statement) bool {
	ordered := filter(order.ordered(), func(w word) bool { return !w.negated })
	banned := filter(ban.ordered(), func(w word) bool { return w.negated })
	shared := countShared(banned, ordered)
	switch {
	case shared == 0 || ban.waives && !order.waives || len(ordered) == 1 && len(banned) > 1:
		return false
	case shared == len(banned):
		opensAlike := shared > 1 && countShared(ban.subject, ordered) > 0 && ordered[0].stem == banned[0].stem
		return len(ordered) <= 2 || opensAlike || 2*shared > len(ordered)
	}
	return countShared(ordered, banned) == len(ordered) && (len(banned) <= shared+1 || 2*shared > len(banned))
}

// shareSubject reports whether a person should see two statements side by side.
func shareSubject(lesson, line statement, own, theirs []word, isFact bool) bool {
	if len(own) == 0 && len(lesson.words) > 1 || len(theirs) == 0 && len(line.words) > 1 || len(own)+len(theirs) == 0 {
		return true
	}
	x, y := lesson.subject, line.subject
	if who := lesson.words[0]; isFact && who.name { // every line of a profile is about that person
		x, y = notIn(x, []word{who}), notIn(y, []word{who})
	}
	shared := countShared(x, y)
	fewest, most := min(len(x), len(y)), max(len(x), len(y))
	switch {
	case shared >= 2:
		return 2*shared >= fewest && 4*shared >= most || 3*shared > 2*fewest || mayLift(lesson, line) || mayLift(line, lesson)
	case most <= 3 && !isFact && areAlternatives(lesson, line, own, theirs, shared):
		return true
	case shared == 1:
		isShortRule := len(y) <= 2 && line.restricts || len(x) <= 2 && lesson.restricts
		return most <= 2 || fewest == 1 && most <= 3 || isShortRule && (most <= 4 || areOpposed(lesson, line)) ||
			mayLift(lesson, line) || mayLift(line, lesson)
	}
	return false
}

var replies = stemsOf("reply message")

// areAlternatives reports whether these are two short orders with one word in the other's place:
// "keep replies short" and "give long answers".
func areAlternatives(lesson, line statement, own, theirs []word, shared int) bool {
	if !slices.ContainsFunc(own, func(w word) bool { return kindOf(w) != "" }) {
		return false
	}
	by, _ := substitution(own, theirs)
	areOfReplies := hasAny(lesson.words, replies()) && hasAny(line.words, replies())
	return by != "" && (shared == 1 || lesson.words[0].stem == line.words[0].stem) || by == "a word" && areOfReplies
}

// mayLift reports whether one statement permits, or names another figure for, the very thing that the other limits.
func mayLift(permission, limit statement) bool {
	hasFigure := slices.ContainsFunc(permission.words, word.isNumber)
	if !permission.negated && !permission.permits && !permission.waives && !hasFigure {
		return false
	}
	const head, longest = 2, 8 // a sentence's first words say what it is about
	isOrdered := func(w word) bool { return !w.inCondition && !demanding()[w.stem] }
	x, y := filter(permission.subject, isOrdered), filter(limit.subject, isOrdered)
	if len(x) == 0 || len(y) == 0 || len(y) > longest || !contains(x[:min(len(x), head)], y[0]) {
		return false
	}
	hasFigures := hasFigure && slices.ContainsFunc(limit.words, word.isNumber)
	if permission.negated {
		return limit.restricts && (permission.waives || hasAny(permission.words, checks()))
	}
	return (permission.permits || permission.waives || hasFigures) && (limit.restricts || x[0].stem == y[0].stem)
}

// isLabel reports whether the statement is a profile's field "Relationship: …".
func (s statement) isLabel() bool {
	return len(s.words) > 0 && len(s.words) <= 4 && strings.HasPrefix(s.words[0].stem, "relation")
}

func isQuoted(w word) bool { return w.quoted }

// opposedOutright names the difference if one statement denies the other in so many words ("an aunt, not a grandmother"),
// or if the lesson gives another relative than a profile's "Relationship: …". Otherwise it returns "".
func opposedOutright(lesson, line statement, own, theirs []word) string {
	if line.negated || lesson.negated || len(line.words) < 2 {
		return ""
	}
	if line.isLabel() && lesson.single {
		isKin := func(w word) bool { return groupOf(w) == "relationship" && w.stem != "relationship" }
		if slices.ContainsFunc(own, isKin) && slices.ContainsFunc(theirs, isKin) {
			return "a word"
		}
	}
	lessonDenies := lesson.denies(theirs) && len(notIn(theirs, lesson.denied)) <= 1 && len(theirs) < len(line.words)
	lineDenies := line.denies(own) && len(own) < len(lesson.words) && len(theirs) == 1
	if lessonDenies || lineDenies {
		return "a negation"
	}
	return ""
}

// denies reports whether the statement denies something, and all of that is among the words.
func (s statement) denies(words []word) bool {
	return len(s.denied) > 0 && len(notIn(s.denied, words)) == 0
}

// kindOf names the kind of word that could replace w and so change the meaning, or returns "".
func kindOf(w word) string {
	switch {
	case w.isNumber():
		return "a number"
	case groupOf(w) != "":
		return groupOf(w)
	case w.name && !w.quoted:
		return "a name"
	}
	return ""
}

// substitution counts the words of own for which theirs has another of the same kind, and names that kind.
func substitution(own, theirs []word) (by string, swapped int) {
	theirs = slices.Clone(theirs)
	for _, w := range own {
		kind := kindOf(w)
		at := slices.IndexFunc(theirs, func(other word) bool { return kindOf(other) == kind })
		if kind == "" || at < 0 {
			continue
		}
		theirs = slices.Delete(theirs, at, at+1)
		swapped++
		if strings.HasPrefix(kind, "a ") {
			by = kind
		} else if by == "" {
			by = "a word"
		}
	}
	return by, swapped
}

// isReordered reports whether the same words, in another order, say something else:
// two things have changed sides of "to" or "before", or two names or numbers have changed places.
func isReordered(a, b statement) bool {
	// These are the words that both have, in the order of each.
	x, y := notIn(a.words, notIn(a.words, b.words)), notIn(b.words, notIn(b.words, a.words))
	differ := func(keep func(word) bool) bool {
		return !slices.EqualFunc(filter(x, keep), filter(y, keep), func(v, w word) bool { return v.stem == w.stem })
	}
	if len(x) != len(y) || len(x) < 2 {
		return false
	}
	// Moving a whole clause to the front, as in "To book a ride call Lena", keeps the sense.
	fronted := directions[x[0].stem] != directions[y[0].stem]
	isName := func(w word) bool {
		return slices.ContainsFunc(slices.Concat(x, y), func(v word) bool { return v.stem == w.stem && v.name && groupOf(v) == "" })
	}
	return differ(word.isNumber) || differ(isName) || a.directed && b.directed && !fronted && differ(func(word) bool { return true })
}
