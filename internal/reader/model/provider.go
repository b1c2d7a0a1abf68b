package model

import (
	"context"

	"github.com/septet/septet/internal/reader/model/anthropic"
	"github.com/septet/septet/internal/reader/model/call"
	"github.com/septet/septet/internal/reader/model/openai"
)

// provider is an API, and where its settings are found.
type provider struct {
	name, baseURL                           string
	urlVariable, keyVariable, tokenVariable string
	account                                 func(userFile) account
	// These are the dialects to try first, at the provider's own address and at any other.
	ownDialect, otherDialect call.Dialect
	ask                      func(context.Context, call.Endpoint, call.Dialect, Request) (Reply, call.Ending, error)
}

var providers = map[string]provider{
	"anthropic": {
		name: "anthropic", baseURL: "https://api.anthropic.com",
		urlVariable: "ANTHROPIC_BASE_URL", keyVariable: "ANTHROPIC_API_KEY", tokenVariable: "ANTHROPIC_AUTH_TOKEN",
		account:      func(f userFile) account { return f.Anthropic },
		ownDialect:   call.Dialect{CacheMarks: true},
		otherDialect: call.Dialect{CacheMarks: true},
		ask:          anthropic.Ask,
	},
	"openai": {
		name: "openai", baseURL: "https://api.openai.com/v1",
		urlVariable: "OPENAI_BASE_URL", keyVariable: "OPENAI_API_KEY",
		account: func(f userFile) account { return f.OpenAI },
		// The pro and codex models speak only Responses, and from gpt-5.4 on no model reasons and calls tools without it.
		ownDialect: call.Dialect{CacheMarks: true, Responses: true},
		// A server that does not know max_completion_tokens may ignore it and write without limit.
		// One that has dropped max_tokens says so.
		otherDialect: call.Dialect{OldLimit: true},
		ask:          openai.Ask,
	},
}
