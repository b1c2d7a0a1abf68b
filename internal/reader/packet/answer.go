package packet

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
)

// Answer is what a reader says of one packet. Nothing in it is believed until it is grounded.
type Answer struct {
	Findings  []Claim    `json:"findings"`
	Proposals []Proposal `json:"proposals,omitempty"`
	Verdicts  []Verdict  `json:"verdicts,omitempty"`
	Goal      *Goal      `json:"goal,omitempty"`
}

// Claim is a finding as a reader states it.
type Claim struct {
	Rule  string `json:"rule"`
	Quote string `json:"quote"`
	// File and Line are for a change, and Turn for a conversation.
	File           string `json:"file,omitempty"`
	Line           int    `json:"line,omitempty"`
	QuoteFile      string `json:"quote_file,omitempty"`
	Turn           *int   `json:"turn,omitempty"`
	Issue          string `json:"issue"`
	Severity       string `json:"severity,omitempty"`
	Recommendation string `json:"recommendation,omitempty"`

	// Topic, Lesson and Category are for a conversation.
	Topic    string `json:"topic,omitempty"`
	Lesson   string `json:"lesson,omitempty"`
	Category string `json:"category,omitempty"`
}

// Proposal is free-form Markdown about something that no lesson would fix.
type Proposal struct {
	Title    string `json:"title"`
	Markdown string `json:"markdown"`
	Turn     *int   `json:"turn,omitempty"`
	Quote    string `json:"quote"`
}

// Parse reads a model's reply to one packet.
func Parse(reply string) (a Answer, err error) {
	doc, err := documentIn("", reply)
	if err == nil {
		a, err = answerAt(doc, doc.Root)
	}
	if err != nil {
		return Answer{}, problem.New(
			"the answer is not in the form that was asked for: "+text.Clip(oneLine(err.Error()), 200),
			"run it again, or try a larger model")

	}
	return a, nil
}

// ParseFile reads a file of answers to several packets, and returns them by the ids of the packets.
func ParseFile(name, source string) (map[string]Answer, error) {
	doc, err := documentIn(name, source)
	if err != nil {
		return nil, err
	}
	if !doc.Root.Get("answers").Is(document.Array) {
		return nil, doc.Fault(nil, "it holds no list of answers", "fill in the form at the end of the packet")
	}
	answers := map[string]Answer{}
	for _, node := range doc.Root.Get("answers").Items() {
		id := strings.TrimSpace(node.Get("packet").Str())
		if id == "" {
			return nil, doc.Fault(node, "this answer does not say which packet it is for", "add packet: and its id")
		}
		if node.Get("findings").Is(document.Null) && node.Get("verdicts").Items() == nil {
			continue // it was left blank
		}
		a, err := answerAt(doc, node)
		if err != nil {
			return nil, err
		}
		earlier := answers[id]
		a.Findings, a.Proposals = append(earlier.Findings, a.Findings...), append(earlier.Proposals, a.Proposals...)
		a.Goal = cmp.Or(a.Goal, earlier.Goal)
		answers[id] = a
	}
	return answers, nil
}

var codeBlock = text.Pattern("(?ms)^ {0,3}```[a-zA-Z]*[ \t]*\r?\n(.*?)^ {0,3}```[ \t]*\r?$")

// documentIn parses the JSON or YAML in a reply: the whole reply if it can, and otherwise the part that embeddedIn finds.
func documentIn(name, reply string) (document.Document, error) {
	sources := []string{reply}
	if start, end := embeddedIn(reply); end > 0 {
		// Blank lines take the place of what comes before, so that a fault names the right line of the file.
		sources = append(sources, strings.Repeat("\n", strings.Count(reply[:start], "\n"))+reply[start:end])
	}
	fault := problem.New("it holds no findings and no answers", "fill in the form at the end of the packet")
	for _, source := range sources {
		parseAs := "answer.yaml"
		if strings.HasPrefix(strings.TrimSpace(source), "{") {
			parseAs = "answer.json"
		}
		doc, err := document.ParseDocument(parseAs, source)
		doc.File = name
		if err == nil && doc.Root.Get("answers", "findings", "verdicts") != nil {
			return doc, nil
		}
		if syntaxError, ok := errors.AsType[*text.Error](err); ok {
			fault = syntaxError
		}
	}
	fault.File = name
	return document.Document{}, fault
}

// embeddedIn returns the offsets of a reply's last code block, or else of its outermost braces, or else zeros.
func embeddedIn(reply string) (start, end int) {
	if blocks := codeBlock().FindAllStringSubmatchIndex(reply, -1); len(blocks) > 0 {
		last := blocks[len(blocks)-1]
		return last[2], last[3]
	}
	start, end = strings.Index(reply, "{"), strings.LastIndex(reply, "}")
	if start > 0 && end > start && !strings.Contains(reply[:start], "answers:") { // after that key, braces are part of YAML
		return start, end + 1
	}
	return 0, 0
}

// answerAt reads one answer. It is lenient about types and extra keys, which do no harm.
// It insists on the list of findings, since a missing list would read as a pass.
func answerAt(doc document.Document, node *document.Node) (a Answer, err error) {
	for _, n := range node.Get("verdicts").Items() {
		a.Verdicts = append(a.Verdicts, Verdict{
			Candidate: *cmp.Or(integer(n.Get("candidate")), new(0)),
			Reason:    n.Get("reason").Str(), Verdict: n.Get("verdict").Str(), Severity: n.Get("severity").Str(),
		})
	}
	if !node.Get("findings").Is(document.Array) && a.Verdicts == nil {
		return a, doc.Fault(node, "it has no list of findings", "write findings: [] if there are none")
	}
	for _, n := range node.Get("findings").Items() {
		if !n.Is(document.Object) {
			return a, doc.Fault(n, "a finding needs a rule, a quote and an issue", "write it as the packet's form shows")
		}
		field := func(key string) string { return strings.TrimSpace(n.Get(key).Str()) }
		a.Findings = append(a.Findings, Claim{
			Rule: field("rule"), Quote: field("quote"), QuoteFile: field("quote_file"),
			File: field("file"), Line: *cmp.Or(integer(n.Get("line")), new(0)), Turn: integer(n.Get("turn")),
			Issue: field("issue"), Severity: field("severity"), Recommendation: field("recommendation"),
			Topic: field("topic"), Lesson: field("lesson"), Category: field("category"),
		})
	}
	a.Goal = goalAt(node.Get("goal"))
	for _, n := range node.Get("proposals").Items() {
		a.Proposals = append(a.Proposals, Proposal{
			Title: n.Get("title").Str(), Markdown: n.Get("markdown").Str(), Turn: integer(n.Get("turn")), Quote: n.Get("quote").Str(),
		})
	}
	return a, nil
}

func integer(n *document.Node) *int {
	if value, err := strconv.Atoi(n.Str()); err == nil {
		return &value
	}
	return nil
}

// Dropped is a claim that the text does not bear out.
type Dropped struct {
	Packet string `json:"packet"`
	Why    string `json:"why"`
	Claim  string `json:"claim"`
}

// The reasons for which a claim is dropped.
const (
	NoRule    = "cites no rule of its reviewer"
	NoIssue   = "says nothing"
	NoQuote   = "quotes text that is not there"
	NotNew    = "quotes no changed line"
	Refuted   = "was refuted at a second look"
	Repeats   = "repeats another finding"
	Untrusted = "rests a lesson on tool or harness text"
)

func (p *Packet) drop(why, rule, issue string) Dropped {
	return Dropped{Packet: p.ID, Why: why, Claim: sentence(strings.Trim(rule+": "+issue, ": "), 200)}
}

// sentence makes a reader's words fit to keep: one line, of a limited length.
// It masks them too, since a reader can repeat a secret that it got elsewhere.
func sentence(s string, limit int) string {
	return text.Clip(mask(collapseSpaces(strings.ToValidUTF8(s, ""))), limit)
}
