// Package rules is the mechanical tier: it applies rules to conversations, and
// ranks them by how much they need reading. Start at Scanner.Judge. builtin.go lists the rules, each with the function
// that checks it, and a Tally sums the results up.
package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project/config"
)

// Options say what is judged. A zero field sets no bound.
type Options struct {
	Since, Until time.Time
	Scope        string
	Channel      message.Channel
	// Transcripts keeps each conversation's masked text in its result.
	Transcripts bool
	// Deferred keeps each conversation with its summary, to be masked only if WithTranscript is called.
	Deferred bool
	// Drawn is how many conversations are drawn at random, with their text, for a reader.
	Drawn int
	// Chances has each result count the moments at which something could have gone wrong.
	Chances bool
	// Wanted is the id of the one conversation to judge.
	Wanted string
	Now    time.Time
	// ProjectTools, if set, returns the project's own tools, for logs that leave their definitions out.
	ProjectTools func() []message.ToolDefinition
}

// Scanner judges conversations. It is safe for concurrent use.
type Scanner struct {
	Options
	// Rules are the built-in ones as tuned, then the team's own.
	Rules []Rule

	config    *config.Config
	forbidden []forbidden
	traits    sync.Map // toolTraits by tool definition

	schemas    memo[*jsonschema.Schema]
	conditions memo[[]condition]
	dates      memo[string]
}

// New prepares the rules that a configuration asks for. Its errors are *text.Error.
func New(c *config.Config, options Options) (*Scanner, error) {
	options.Channel = cmp.Or(options.Channel, message.Channel(c.Scan.Channel))
	s := &Scanner{Options: options, Rules: BuiltIn(), config: c}
	s.adoptReplyRules(c.Conversation)
	for _, own := range c.Scan.Own {
		if err := s.addOwn(own); err != nil {
			return nil, err
		}
	}
	for _, order := range c.Scan.Order {
		if order.Tool == "" || len(order.Requires)+len(order.NeverAfter) == 0 {
			return nil, c.Document.Fault(order.Node, "an order rule needs a tool, and requires or never_after",
				"write {tool: refund, requires: get_order, same: order_id}")
		}
	}
	for _, node := range c.Document.Root.At("scan", "rules").Members() {
		if cause, hint := s.tune(node.Key, c.Scan.Rules[node.Key]); cause != "" {
			return nil, c.Document.Fault(node, cause, hint)
		}
	}
	return s, nil
}

// Config returns the configuration that the scanner was made from.
func (s *Scanner) Config() *config.Config { return s.config }

// Rule returns the rule with an id, or nil.
func (s *Scanner) Rule(id string) *Rule {
	for i := range s.Rules {
		if s.Rules[i].ID == id {
			return &s.Rules[i]
		}
	}
	return nil
}

// IDs lists the rules' ids.
func (s *Scanner) IDs() []string {
	var ids []string
	for _, rule := range s.Rules {
		ids = append(ids, rule.ID)
	}
	return ids
}

// replyLimits are set under "conversation", where a review reads them too.
var replyLimits = map[string]string{multiQuestion: "max_questions", longResponse: "max_characters"}

// adoptReplyRules applies what a team has said of replies, in every channel.
func (s *Scanner) adoptReplyRules(replies config.Conversation) {
	for id, limit := range map[string]*int{multiQuestion: replies.MaxQuestions, longResponse: replies.MaxCharacters} {
		if limit != nil {
			s.Rule(id).Limit = *limit
			s.Rule(id).Channels = nil
		}
	}
	if rule := s.Rule(multiQuestion); rule.Limit != 1 {
		rule.Lesson = "Ask at most " + text.Count(rule.Limit, "question") + " per response."
	}
	for _, phrase := range replies.ForbiddenPhrases {
		s.forbidden = append(s.forbidden, forbidden{phrase: fold(phrase), own: true})
	}
	for _, phrase := range stallingPhrases {
		if !slices.Contains(s.forbidden, forbidden{phrase: phrase, own: true}) {
			s.forbidden = append(s.forbidden, forbidden{phrase: phrase})
		}
	}
	if len(replies.ForbiddenPhrases) > 0 {
		s.Rule(forbiddenPhrase).Channels = nil
	}
}

// tune applies a team's settings to a rule, or says what is wrong with them.
func (s *Scanner) tune(id string, tuning config.Tuning) (cause, hint string) {
	rule := s.Rule(id)
	switch {
	case rule == nil:
		return fmt.Sprintf("unknown rule %q", id), cmp.Or(text.Suggest(id, s.IDs()), "septet explain lists them")
	case tuning.Limit != nil && replyLimits[id] != "":
		return id + " takes its limit from elsewhere", "set conversation." + replyLimits[id] + ", which reviews use too"
	case tuning.Limit != nil && rule.LimitUnit == "":
		return id + " has no limit", "remove it; septet explain " + id + " says what can be set"
	case tuning.Limit != nil:
		rule.Limit = *tuning.Limit
	}
	rule.Severity = cmp.Or(Severity(tuning.Severity), rule.Severity)
	rule.except = tuning.Except
	rule.Weight = tuning.Weight
	if len(tuning.Channels) > 0 {
		rule.Channels = channelsOf(tuning.Channels)
	}
	return "", ""
}

func channelsOf(names []string) (channels []message.Channel) {
	for _, name := range names {
		channels = append(channels, message.Channel(name))
	}
	return channels
}

// AppliesTo reports whether the rule is on in a channel.
func (r *Rule) AppliesTo(channel message.Channel) bool {
	return r.Severity != Off && (len(r.Channels) == 0 || slices.Contains(r.Channels, channel))
}

// Where names the channels in which the rule applies.
func (r *Rule) Where() string {
	if len(r.Channels) == 0 {
		return "every channel"
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(r.Channels), "[]"), " ", " and ")
}

// HowToTune says what septet.yaml can change.
func (r *Rule) HowToTune() string {
	how := "In septet.yaml, scan.rules." + r.ID + " takes severity (critical, warning, info or off), channels, weight and except."
	switch {
	case replyLimits[r.ID] != "":
		return how + " Setting conversation." + replyLimits[r.ID] + " changes its limit, and turns it on in every channel."
	case r.ID == forbiddenPhrase:
		return how + " The team's own phrases go in conversation.forbidden_phrases."
	case r.LimitUnit != "":
		return how + " It also takes limit."
	}
	return how
}

// IsForMessagingOnly reports whether the rules on length, questions and phrases all leave chat alone.
func (s *Scanner) IsForMessagingOnly() bool {
	appliesToChat := func(id string) bool { return s.Rule(id).AppliesTo(message.Chat) }
	return !slices.ContainsFunc([]string{multiQuestion, forbiddenPhrase, longResponse}, appliesToChat)
}

// Result is what came of one conversation.
type Result struct {
	Summary  Summary
	Findings []Finding
	// Chances are by ChanceOf, if they were asked for.
	Chances map[string]int
}

// Judge applies the rules. It returns nil for a conversation outside the scope or the window.
// One that was only partly read is not judged, and its summary says why.
func (s *Scanner) Judge(c *message.Conversation) *Result {
	isWanted := s.Wanted == "" || slices.Contains([]string{c.ID, maskID(c.ID), secret.MaskAddresses(maskID(c.ID))}, s.Wanted)
	if !isWanted || s.Scope != "" && c.Scope != s.Scope {
		return nil
	}
	a := s.analyse(c)
	if a == nil {
		return nil
	}
	if c.Gap() != nil {
		return &Result{Summary: Unread(c)}
	}
	a.readUsers()
	a.pairCalls()
	a.splitRounds()
	for i := range s.Rules {
		if rule := &s.Rules[i]; rule.check != nil && rule.AppliesTo(a.channel) {
			rule.check(a, rule)
		}
	}
	slices.SortStableFunc(a.findings, func(x, y Finding) int { return *x.Turn - *y.Turn })
	result := &Result{Summary: a.summary(), Findings: a.findings}
	if s.Chances {
		result.Chances = a.chances(&result.Summary)
	}
	for i := range result.Findings {
		f := &result.Findings[i]
		f.Conversation, f.Scope = result.Summary.ID, result.Summary.Scope
		f.File = maskID(f.File)
	}
	return result
}

// InWindow reports whether what happened at a time is judged. What has no time always is.
func (o *Options) InWindow(t time.Time) bool {
	return t.IsZero() || !t.Before(o.Since) && (o.Until.IsZero() || t.Before(o.Until))
}
