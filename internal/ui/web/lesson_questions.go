package web

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/lessons/lessonfile"
)

// The kinds of question. Each is also the start of its field's name, which ends in the item's index.
const (
	askSettle = "settle"
	askReword = "reword"
	askForce  = "force"
)

// question is something that a person decides about one lesson before it is promoted or merged.
type question struct {
	lessons.Act
	Kind string
}

// Field names the field that holds the answer.
func (q question) Field() string { return fmt.Sprintf("%s-%d", q.Kind, *q.Item) }

// ReplacesAll reports whether the lesson may replace every line that opposes it.
func (q question) ReplacesAll() bool {
	return !slices.ContainsFunc(q.Matches, func(m lessonfile.Match) bool {
		return !slices.Contains(q.Replaces, fmt.Sprintf("%s:%d", m.File, m.Line))
	})
}

// kindOfQuestion returns what an act of a step asks, or "".
func kindOfQuestion(step string, act lessons.Act) string {
	switch {
	case act.Item == nil || step != "promote" && step != "merge":
		return ""
	case act.Action == "conflict", act.Action == "skip" && len(act.Matches) > 0:
		return askSettle
	case act.Action == "reword" && step == "merge":
		return askReword
	case act.NeedsForce:
		return askForce
	}
	return ""
}

// questionsIn returns each question among some acts once. Of two lessons that oppose each other, it asks about the newer.
func questionsIn(step string, acts []lessons.Act) (questions []question) {
	for _, act := range acts {
		q := question{act, kindOfQuestion(step, act)}
		if q.Kind == "" || isAskedOfNewer(act, acts) {
			continue
		}
		if !slices.ContainsFunc(questions, func(asked question) bool { return asked.Field() == q.Field() }) {
			questions = append(questions, q)
		}
	}
	slices.SortStableFunc(questions, func(a, b question) int { return *a.Item - *b.Item })
	return questions
}

// isAskedOfNewer reports whether all that opposes a lesson is in later items, whose own questions name it.
func isAskedOfNewer(act lessons.Act, acts []lessons.Act) bool {
	isThisLesson := func(m lessonfile.Match) bool { return strings.Contains(act.Lesson, m.Text) }
	for _, m := range act.Matches {
		isThatItem := func(other lessons.Act) bool {
			namesIt := slices.ContainsFunc(other.Matches, isThisLesson)
			return other.Action == "conflict" && *other.Item > *act.Item && strings.Contains(other.Lesson, m.Text) && namesIt
		}
		if !slices.ContainsFunc(acts, isThatItem) {
			return false
		}
	}
	return act.Action == "conflict"
}

// answerFields returns the form's answers by the names of their fields.
func answerFields(c *call) map[string]string {
	fields := map[string]string{}
	for name := range c.r.PostForm {
		kind, _, _ := strings.Cut(name, "-")
		if value := strings.TrimSpace(c.Sent(name)); value != "" && slices.Contains([]string{askSettle, askReword, askForce}, kind) {
			fields[name] = value
		}
	}
	return fields
}

// answersIn returns the form's answers by item.
func answersIn(c *call) map[int]lessons.Answer {
	answers := map[int]lessons.Answer{}
	for name, value := range answerFields(c) {
		kind, index, _ := strings.Cut(name, "-")
		item, err := strconv.Atoi(index)
		if err != nil {
			continue
		}
		answer := answers[item]
		switch kind {
		case askReword:
			answer.Reword = value
		case askForce:
			answer.Force = true
		case askSettle:
			answer.Replace = value == "replace" || value == "force"
			answer.Force = answer.Force || value == "force"
			answer.KeepBoth = value == "both" || answer.Replace // the page has said which lines cannot be replaced
			answer.Drop = value == "drop"
		}
		answers[item] = answer
	}
	return answers
}
