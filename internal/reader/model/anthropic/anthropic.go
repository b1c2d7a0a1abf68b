// Package anthropic speaks the Messages API. It alone imports Anthropic's SDK.
package anthropic

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/septet/septet/internal/reader/model/call"
)

// Ask sends a request once, with no retry.
func Ask(ctx context.Context, to call.Endpoint, dialect call.Dialect, request call.Request) (call.Reply, call.Ending, error) {
	// Unlike a whole client, a bare service reads no variable and no profile.
	service := sdk.MessageService{Options: options(to)}
	message, err := service.New(ctx, params(to.Model, dialect, request))
	if err != nil || message == nil {
		return call.Reply{}, call.Finished, err
	}
	used := message.Usage
	reply := call.Reply{
		InputTokens:  int(used.InputTokens + used.CacheCreationInputTokens + used.CacheReadInputTokens),
		CachedTokens: int(used.CacheReadInputTokens),
		StoredTokens: int(used.CacheCreationInputTokens),
		OutputTokens: int(used.OutputTokens),
	}
	for _, block := range message.Content {
		switch block.Type {
		case "text":
			reply.Text += block.Text
		case "tool_use":
			reply.Calls = append(reply.Calls, call.ToolCall{ID: block.ID, Name: block.Name, Arguments: string(block.Input)})
		}
	}
	if reply.Calls != nil {
		reply.Native = message.ToParam()
	}
	switch message.StopReason {
	case sdk.StopReasonRefusal:
		reply.Text = message.StopDetails.Explanation
		return reply, call.Refused, nil
	case sdk.StopReasonMaxTokens, sdk.StopReasonPauseTurn:
		return reply, call.CutOff, nil
	case sdk.StopReasonModelContextWindowExceeded:
		return reply, call.ContextFull, nil
	}
	return reply, call.Finished, nil
}

func options(to call.Endpoint) []option.RequestOption {
	all := []option.RequestOption{
		option.WithBaseURL(to.BaseURL),
		option.WithHTTPClient(to.Client),
		option.WithMaxRetries(0),
		option.WithoutOpenTelemetry(),
		// Without a time-out of its own, the SDK refuses a high token limit.
		option.WithRequestTimeout(time.Hour),
	}
	if to.Key != "" {
		all = append(all, option.WithAPIKey(to.Key))
	}
	if to.KeyHeader {
		all = append(all, option.WithHeader("X-Api-Key", to.Key))
	}
	return all
}

func params(model string, dialect call.Dialect, request call.Request) sdk.MessageNewParams {
	p := sdk.MessageNewParams{
		Model:     model,
		MaxTokens: int64(request.MaxTokens),
		Messages:  messages(request, dialect.CacheMarks),
	}
	if request.System != "" {
		p.System = []sdk.TextBlockParam{{Text: request.System}}
		if dialect.CacheMarks {
			p.System[0].CacheControl = sdk.NewCacheControlEphemeralParam()
		}
	}
	if request.Schema != nil && dialect.Format == call.Strict {
		p.OutputConfig.Format.Schema = request.Schema
	}
	p.OutputConfig.Effort = sdk.OutputConfigEffort(request.Effort)
	for _, tool := range request.Tools {
		p.Tools = append(p.Tools, sdk.ToolUnionParam{OfTool: &sdk.ToolParam{
			Name: tool.Name, Description: sdk.String(tool.Description), InputSchema: param.Override[sdk.ToolInputSchemaParam](tool.Schema),
		}})
	}
	if request.MustAnswer && p.Tools != nil {
		p.ToolChoice.OfNone = new(sdk.NewToolChoiceNoneParam())
	}
	return p
}

// messages marks for the cache what other requests share, and the last result, which the next round starts with.
func messages(request call.Request, marks bool) (all []sdk.MessageParam) {
	opening := textBlocks(request.Shared, request.Input)
	if marks && request.Shared != "" {
		opening[0].OfText.CacheControl = sdk.NewCacheControlEphemeralParam()
	}
	if opening != nil {
		all = append(all, sdk.NewUserMessage(opening...))
	}
	// The results of one turn's calls go in one message.
	var results []sdk.ContentBlockParamUnion
	for i, m := range request.History {
		switch m.Role {
		case call.User:
			all = append(all, sdk.NewUserMessage(textBlocks(m.Text)...))
		case call.Assistant:
			all = append(all, assistantTurn(m))
		case call.ToolResult:
			result := sdk.NewToolResultBlock(m.CallID, m.Text, false)
			isLast := i == len(request.History)-1
			if marks && isLast && !request.MustAnswer {
				result.OfToolResult.CacheControl = sdk.NewCacheControlEphemeralParam()
			}
			results = append(results, result)
			if isLast || request.History[i+1].Role != call.ToolResult {
				all = append(all, sdk.NewUserMessage(results...))
				results = nil
			}
		}
	}
	return all
}

func assistantTurn(m call.Message) sdk.MessageParam {
	if native, ok := m.Native.(sdk.MessageParam); ok {
		return native
	}
	blocks := textBlocks(m.Text)
	for _, c := range m.Calls {
		blocks = append(blocks, sdk.NewToolUseBlock(c.ID, json.RawMessage(cmp.Or(c.Arguments, "{}")), c.Name))
	}
	return sdk.NewAssistantMessage(blocks...)
}

// textBlocks leaves out empty texts, which the API refuses.
func textBlocks(texts ...string) (blocks []sdk.ContentBlockParamUnion) {
	for _, text := range texts {
		if text != "" {
			blocks = append(blocks, sdk.NewTextBlock(text))
		}
	}
	return blocks
}
