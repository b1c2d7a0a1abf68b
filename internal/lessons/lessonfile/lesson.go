// Package lessonfile reads and edits the Markdown in which an agent's lessons live:
// their cap, how two of them relate, and where each graduates to. Every edit
// leaves all other bytes alone.
//
// Start at Parse and Append, which read and add entries. Corpus.Compare finds
// the lines of a file that a new lesson repeats or contradicts.
package lessonfile

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
)

// Category says what kind of thing a lesson teaches.
type Category string

// The categories. A lesson with no tag is behavioral.
const (
	Behavioral  Category = "behavioral"
	Factual     Category = "factual"
	Operational Category = "operational"
)

// Categories are in the order that breaks ties.
var Categories = []Category{Behavioral, Factual, Operational}

// Lesson is one entry of a lessons file.
type Lesson struct {
	Date     string   `json:"date"`
	Category Category `json:"category"`
	Text     string   `json:"text"`
	// Line is the number of the entry's first line, from 1.
	Line int `json:"line,omitempty"`

	tagged bool // the category is written in the entry
	lines  int  // how many lines the entry takes
}

var (
	tag    = text.Pattern(`(?i)^\[\s*(behaviou?ral|factual|operational)\s*\]\s*`)
	bullet = text.Pattern(`^[-*+•] `)
)

// MaxLength is the most characters in a lesson. It keeps one lesson from taking the room of all the others.
const MaxLength = 1000

// New makes one entry of any text, which may open with its tag or be a whole entry.
func New(content string, today time.Time) (Lesson, error) {
	l := lessonIn(Flatten(content))
	l.Date = today.UTC().Format(time.DateOnly)
	l.Text = escape(l.Text)
	switch length := utf8.RuneCountInString(l.Text); {
	case length == 0:
		return l, problem.New("a lesson cannot be blank", "say in a sentence what the agent should know or do")
	case length > MaxLength:
		return l, problem.New(
			fmt.Sprintf("a lesson of %d characters is too long for every prompt", length),
			"keep it under 1,000, or write it up with septet staging propose")

	}
	return l, nil
}

// lessonIn makes a lesson of a line, whether that is a whole entry or not.
func lessonIn(line string) Lesson {
	if l, isEntry := parseEntry(line); isEntry {
		return l
	}
	return withTag(bullet().ReplaceAllString(line, ""))
}

// withTag makes a lesson of a text that may open with a tag such as "[factual]".
func withTag(content string) Lesson {
	l := Lesson{Category: Behavioral, Text: strings.TrimSpace(content)}
	if m := tag().FindStringSubmatch(l.Text); m != nil {
		l.Text = strings.TrimSpace(l.Text[len(m[0]):])
		return l.As(Category(strings.Replace(text.Lower(m[1]), "our", "or", 1)))
	}
	return l
}

// As returns the lesson, tagged with a category.
func (l Lesson) As(category Category) Lesson {
	l.Category = category
	l.tagged = true
	return l
}

// Content returns the entry without its bullet and date.
func (l Lesson) Content() string {
	if l.tagged {
		return "[" + string(l.Category) + "] " + l.Text
	}
	return l.Text
}

// Entry returns the lesson as a line of a lessons file.
func (l Lesson) Entry() string {
	if l.Date == "" {
		return "- " + l.Content()
	}
	return "- [" + l.Date + "] " + l.Content()
}

// Age returns the UTC calendar days since the lesson's date, or 0 if it has no valid date.
func (l Lesson) Age(now time.Time) int {
	written, err := time.Parse(time.DateOnly, l.Date)
	if err != nil {
		return 0
	}
	return max(0, int(now.UTC().Sub(written).Hours()/24))
}

// InForce returns the end of the lesson's day, since that day's mistakes led to the lesson.
// It returns the zero time if the lesson has no valid date.
func (l Lesson) InForce() time.Time {
	if day, err := time.Parse(time.DateOnly, l.Date); err == nil {
		return day.AddDate(0, 0, 1)
	}
	return time.Time{}
}

// A checkbox or a link is no entry, though it opens like one.
var entry = text.Pattern(`^[-*+][ \t\x{a0}]+(?:\[\s*(\d[\d/.-]{5,9})[^\]]{0,16}\](?:[\s\x{a0}]+|$)|(\[[A-Za-z ]+\][^(]))`)

func parseEntry(line string) (Lesson, bool) {
	m := entry().FindStringSubmatch(line)
	if m == nil {
		return Lesson{}, false
	}
	l := withTag(m[2] + line[len(m[0]):])
	l.Date = strings.NewReplacer("/", "-", ".", "-").Replace(m[1])
	return l, (l.Date != "" || l.tagged) && l.Text != ""
}
