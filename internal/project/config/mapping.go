package config

import (
	"fmt"
	"slices"

	"github.com/septet/septet/internal/base/document"
)

// Mapping says where a log of a team's own shape keeps the parts of a conversation.
// A path is keys or positions with full stops between them, and a | b takes the first that is there.
type Mapping struct {
	Name     string     `json:"name" required:"" doc:"What the format is called in reports."`
	Match    Conditions `json:"match" doc:"Values by path, of which a record must have all. * stands for any value."`
	Messages []string   `json:"messages" doc:"The paths to a record's messages. Without it, each record or row is one message."`
	Channel  string     `json:"channel" enum:"sms chat coding" doc:"The default is chat."`

	ID      string            `json:"id" doc:"The path to the conversation's id."`
	Scope   string            `json:"scope" doc:"The path to whom it is about."`
	Outcome string            `json:"outcome" doc:"The path to its rating, score or status."`
	Scale   []float64         `json:"scale" doc:"The outcome's worst and best number, such as [1, 5]."`
	Version string            `json:"version" doc:"The path to the version of the agent or its prompt."`
	Fields  map[string]string `json:"fields" doc:"The paths to other short values, by the names to give them."`

	Role  string            `json:"role" doc:"The path, in a message, to who wrote it."`
	Roles map[string]string `json:"roles" doc:"What each value there means: user, agent, tool, system or skip. * is any unknown value."`
	Text  string            `json:"text" doc:"The path to a message's text or parts."`
	User  string            `json:"user" doc:"The path to the user's text, where one record holds a question and its answer."`
	Agent string            `json:"agent" doc:"The path to the agent's text in such a record."`
	Time  string            `json:"time" doc:"The path to a message's time."`
	HTML  bool              `json:"html" doc:"Whether the text is HTML."`
	Skip  Conditions        `json:"skip" doc:"Values by path, of which any leaves a message out."`

	Calls     string     `json:"calls" doc:"The path to a message's calls. The next five are read in each call, or else in the message."`
	Tool      string     `json:"tool" doc:"The path to the tool's name."`
	Arguments string     `json:"arguments" doc:"The path to the call's arguments."`
	Result    string     `json:"result" doc:"The path to its result."`
	CallID    string     `json:"call_id" doc:"The path to the id that joins a result to its call."`
	Failed    Conditions `json:"failed" doc:"Values by path, of which any marks a call as failed."`

	Complete bool `json:"complete" doc:"Whether nothing else in a record is part of the conversation, so that it is not searched."`

	Node *document.Node `json:"-"`
}

// Conditions are the values that are looked for, by path.
type Conditions map[string][]string

var mappedRoles = []string{"user", "agent", "tool", "system", "skip"}

func (c *Config) checkMappings() error {
	for _, m := range c.Scan.Mappings {
		isExchange := m.User != "" || m.Agent != ""
		switch {
		case m.Role == "" && !isExchange && len(m.Messages) == 0:
			return c.Document.Fault(m.Node, "the mapping does not say where the messages are", "give messages, or role, or user and agent")
		case isExchange && (m.Role != "" || m.Text != ""):
			return c.Document.Fault(m.Node, "the mapping has two ways to find a text", "give either role and text, or user and agent")
		case m.Roles != nil && m.Role == "":
			return c.Document.Fault(m.Node.Get("roles"), "there are roles but no role", "give role, the path to who wrote a message")
		case m.Scale != nil && (len(m.Scale) != 2 || m.Scale[0] == m.Scale[1] || m.Outcome == ""):
			return c.Document.Fault(m.Node.Get("scale"), "a scale is two different numbers, for an outcome",
				"write outcome: PATH and scale: [1, 5]")
		}
		for _, role := range m.Node.Get("roles").Members() {
			if !slices.Contains(mappedRoles, role.Text) {
				return c.Document.Fault(role, fmt.Sprintf("unknown role %q", role.Text), "use user, agent, tool, system or skip")
			}
		}
	}
	return nil
}
