// Package call holds the types that package model and its providers share. Start at Request and Reply.
package call

import "net/http"

// Request asks a model for its next step: text, or calls of tools. Nothing here runs a tool.
type Request struct {
	// System is the stable prefix, which is marked for prompt caching.
	System string
	// Shared and then Input are the user's first message. Shared is the start that other requests have too, and is
	// marked for caching. Both may be empty if History opens the conversation.
	Shared, Input string
	// History is what has been said since.
	History []Message
	Tools   []Tool
	// ToolsOptional lets a model that takes no tools be asked without them. Otherwise that is an error.
	ToolsOptional bool
	// MustAnswer forbids further calls. The tools are still described, since the history refers to them.
	MustAnswer bool
	// Schema is a strict JSON Schema for the answer, or nil for free text. The
	// model writes an object's properties in the order of its "required".
	Schema map[string]any
	// MaxTokens limits the answer, reasoning included. Zero means 4,096.
	MaxTokens int
	// Effort is how hard a model should reason, in the provider's words, or "" for the model's own default.
	Effort string
}

// Tool describes a function that a model may ask to have called.
type Tool struct {
	Name, Description string
	// Schema is the JSON Schema of its arguments.
	Schema map[string]any
}

// ToolCall is a model's wish to have a tool called. Arguments is JSON as the model wrote it, and may be malformed.
type ToolCall struct{ ID, Name, Arguments string }

// Role is who a message is from.
type Role int

// The roles.
const (
	User Role = iota
	Assistant
	ToolResult
)

// Message is one turn of a history.
type Message struct {
	Role Role
	Text string
	// Calls are an assistant's. CallID is the call that a tool's result answers.
	Calls  []ToolCall
	CallID string
	// Native is an assistant's turn as its API gave it, with the signed reasoning that the API wants back.
	// It is nil in a history that comes from elsewhere.
	Native any
}

// Reply is a model's step and what it cost. A count is zero when unknown.
type Reply struct {
	Text  string
	Calls []ToolCall
	// InputTokens includes CachedTokens, which were read from the cache, and StoredTokens, which were written to it.
	InputTokens, CachedTokens, StoredTokens, OutputTokens int
	// Native is as in Message, and is set only beside Calls.
	Native any
}

// Message returns the reply as a turn of a history.
func (r Reply) Message() Message {
	return Message{Role: Assistant, Text: r.Text, Calls: r.Calls, Native: r.Native}
}

// Ending is why a model stopped writing.
type Ending int

// The endings. After Refused, a reply's text is the reason, if one was given.
const (
	Finished Ending = iota
	Refused
	CutOff
	ContextFull
)

// Client sends HTTP requests.
type Client interface {
	Do(*http.Request) (*http.Response, error)
}

// Endpoint is a model on a server.
type Endpoint struct {
	Model, BaseURL, Key string
	// KeyHeader is whether the key also goes in x-api-key, where gateways to Anthropic look for it.
	KeyHeader bool
	Client    Client
}

// Format is how far a server can be made to hold an answer to a schema.
type Format int

// The formats, from the strictest down.
const (
	Strict Format = iota
	AnyJSON
	FreeText
)

// Dialect is the part of an API that a server understands.
type Dialect struct {
	Format Format
	// OldLimit is whether the limit is called max_tokens, not max_completion_tokens.
	OldLimit bool
	// CacheMarks is whether a request may say what to cache.
	CacheMarks bool
	// Responses is whether OpenAI's Responses API is spoken, not Chat Completions.
	Responses bool
	// These are set once a server has refused an effort, tools, or to hand out its encrypted reasoning.
	NoEffort, NoTools, NoReasoning bool
	// MostTokens is a limit on the answer that the server took after it had refused a higher one, or 0.
	MostTokens int
}
