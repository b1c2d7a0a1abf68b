package config

import "github.com/septet/septet/internal/base/document"

// Scan tunes the review of conversations.
type Scan struct {
	Channel   string            `json:"channel" enum:"sms chat coding" doc:"The channel of every log, whatever its format suggests."`
	DateOrder string            `json:"date_order" enum:"day-first month-first" doc:"How to read 03/04/2031 if no other date shows it."`
	Mappings  []Mapping         `json:"mappings" doc:"How to read logs of a team's own shape."`
	Rules     map[string]Tuning `json:"rules" doc:"Changes to the built-in rules, by id."`
	Own       []OwnRule         `json:"own" doc:"The team's own rules."`
	Order     []OrderRule       `json:"order" doc:"The order in which tools may be called."`
}

// Tuning changes one rule. What is not set stays as it is.
type Tuning struct {
	Severity string         `json:"severity" enum:"critical warning info off" doc:"Its severity, or off."`
	Channels []string       `json:"channels" enum:"sms chat coding" doc:"The channels in which it applies."`
	Weight   *float64       `json:"weight" doc:"What its first finding adds to a score, in place of 100 or 200."`
	Limit    *int           `json:"limit" doc:"Its threshold, if it has one."`
	Except   []string       `json:"except" doc:"Tools that it leaves alone. * stands for any text."`
	Node     *document.Node `json:"-"`
}

// OwnRule fires on a message that meets every condition given.
type OwnRule struct {
	ID             string         `json:"id" required:"" doc:"Its name, in lower case with underscores."`
	On             string         `json:"on" enum:"agent human tool" doc:"Whose messages it reads. The default is agent."`
	Phrases        []string       `json:"phrases" doc:"Any of these, as whole words in any letter case."`
	Pattern        string         `json:"pattern" doc:"A regular expression in RE2 syntax."`
	When           *document.Node `json:"when" doc:"A JsonLogic rule over the message."`
	Severity       string         `json:"severity" enum:"critical warning info off" doc:"The default is warning."`
	Channels       []string       `json:"channels" enum:"sms chat coding" doc:"The default is all."`
	Title          string         `json:"title" doc:"What a finding says."`
	Recommendation string         `json:"recommendation" doc:"What to do about it."`
	Lesson         string         `json:"lesson" doc:"What the agent should be told."`
	Node           *document.Node `json:"-"`
}

// OrderRule ties a tool to those that must or must not come before it.
type OrderRule struct {
	Tool       string         `json:"tool" required:"" doc:"The tool. * stands for any text, here and below."`
	Requires   []string       `json:"requires" doc:"One of these must have succeeded first."`
	NeverAfter []string       `json:"never_after" doc:"None of these may have succeeded first."`
	Same       string         `json:"same" doc:"An argument that both calls share, such as order_id."`
	Node       *document.Node `json:"-"`
}
