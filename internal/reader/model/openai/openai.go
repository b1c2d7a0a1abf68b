// Package openai speaks OpenAI's Responses API (responses.go), and Chat Completions (chat.go), which
// the servers that imitate OpenAI share. It alone imports OpenAI's SDK.
//
// The SDK is held at v3.32: later versions add APIs that Septet does not call
// and that every command pays for. docs/measurements.md has the figures.
package openai

import (
	"context"

	"github.com/openai/openai-go/v3/option"

	"github.com/septet/septet/internal/reader/model/call"
)

// Ask sends a request once, with no retry.
func Ask(ctx context.Context, to call.Endpoint, dialect call.Dialect, request call.Request) (call.Reply, call.Ending, error) {
	if dialect.Responses {
		return askResponses(ctx, to, dialect, request)
	}
	return askChat(ctx, to, dialect, request)
}

// options are for a bare service, which unlike a whole client reads no variable.
func options(to call.Endpoint) []option.RequestOption {
	all := []option.RequestOption{option.WithBaseURL(to.BaseURL), option.WithHTTPClient(to.Client), option.WithMaxRetries(0)}
	if to.Key != "" {
		all = append(all, option.WithAPIKey(to.Key))
	}
	return all
}
