package lessonfile

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
)

// Record is what is known of a lesson beyond its line. Records lie beside the
// lessons as JSON Lines, so that they reach no prompt, and outlast eviction and graduation.
type Record struct {
	Lesson string    `json:"lesson"`
	Time   time.Time `json:"time,omitzero"`
	Via    Via       `json:"via,omitempty"`
	From   *Origin   `json:"from,omitempty"`
	// KeptWith are the lines that oppose it, and that a person chose to keep as well.
	KeptWith []string `json:"kept_with,omitempty"`
	Check
}

// Via is how a lesson came to be live.
type Via string

// The ways in which a lesson comes to be live. All but ByRule are a person's own act.
const (
	ByRule     Via = "rule"
	ByPerson   Via = "person"
	ByPromote  Via = "promotion"
	ByGraduate Via = "graduation"
)

// IsAccepted reports whether a person accepted the lesson.
func (v Via) IsAccepted() bool { return v == ByPerson || v == ByPromote || v == ByGraduate }

// Origin is the turn that a lesson came from.
type Origin struct {
	Conversation string `json:"conversation,omitempty"`
	// Key is the conversation's in the web app, where it outlasts the rotation of its log.
	Key string `json:"key,omitempty"`
	// Scope is that of the conversation, as its folder is named.
	Scope string `json:"scope,omitempty"`
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
	Turn  *int   `json:"turn,omitempty"`
	// Review is the staged file that it was promoted from.
	Review string `json:"review,omitempty"`
}

// Check tells whether a conversation breaks a lesson: by a rule of the scan, a phrase, or an order of calls.
type Check struct {
	Rule       string   `json:"rule,omitempty"`
	NeverSay   []string `json:"never_say,omitempty"`
	Tool       string   `json:"tool,omitempty"`
	Requires   []string `json:"requires,omitempty"`
	NeverAfter []string `json:"never_after,omitempty"`
	Same       string   `json:"same,omitempty"`
	// Refusal is an error of the tool that must not recur, and NeverRun the programs that no command may start.
	Refusal  string   `json:"refusal,omitempty"`
	NeverRun []string `json:"never_run,omitempty"`
}

// IsOwn reports whether the check is a rule of its own, and not one of the scan's.
func (c Check) IsOwn() bool { return len(c.NeverSay)+len(c.NeverRun) > 0 || c.Tool != "" }

// RuleID returns the id of the rule that checks the lesson, or "".
func (r Record) RuleID() string {
	if r.IsOwn() {
		return "lesson_" + finding.Fingerprint(r.Text())[:6]
	}
	return r.Rule
}

// Text returns the lesson without its tag.
func (r Record) Text() string { return withTag(r.Lesson).Text }

// Category returns the lesson's category.
func (r Record) Category() Category { return withTag(r.Lesson).Category }

// Line returns the record as it is stored.
func (r Record) Line() string {
	encoded, _ := json.Marshal(r) // it holds nothing that cannot be encoded
	return string(encoded) + "\n"
}

var neverSay = text.Pattern(`(?i)^(?:never|do not|don't) say:? (?:["“]([^"”]+)["”]|['‘](.+?)['’](?:\W|$))`)

// ImpliedCheck returns the check that a lesson's own wording gives.
func ImpliedCheck(l Lesson) Check {
	if m := neverSay().FindStringSubmatch(l.Text); m != nil {
		return Check{NeverSay: []string{strings.TrimRight(m[1]+m[2], ".,")}}
	}
	if text.ContainsAny(text.Lower(l.Text), "one question per", "one question at a time") {
		return Check{Rule: "multi_question"}
	}
	return Check{}
}

// Records reads a file of records, in which later lines about one lesson add to the first.
// broken is the number of the last line that could not be read, or 0.
func Records(content string) (records []Record, broken int) {
	d := openDocument(content)
	index := map[string]int{}
	for n := range d.lines {
		line := d.key(n)
		if line == "" {
			continue
		}
		var r Record
		if json.Unmarshal([]byte(line), &r) != nil || r.Lesson == "" {
			broken = n + 1
			continue
		}
		i, known := index[r.Text()]
		if !known {
			index[r.Text()] = len(records)
			records = append(records, r)
			continue
		}
		records[i].KeptWith = append(records[i].KeptWith, r.KeptWith...)
		if r.Via.IsAccepted() {
			records[i].Via = r.Via
		}
		if r.RuleID() != "" {
			records[i].Check = r.Check
		}
	}
	return records, broken
}

// Forget removes a lesson's records from a file of records.
func Forget(content string, l Lesson) string {
	d := openDocument(content)
	d.lines = slices.DeleteFunc(d.lines, func(line string) bool {
		var r Record
		return json.Unmarshal([]byte(line), &r) == nil && r.Text() == l.Text
	})
	return d.String()
}

// Note appends a record to a file of records.
func Note(content string, r Record) string {
	d := openDocument(content)
	d.insert(len(d.lines), r.Line())
	return d.String()
}
