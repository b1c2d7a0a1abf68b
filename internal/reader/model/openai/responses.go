package openai

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strconv"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"

	"github.com/septet/septet/internal/reader/model/call"
)

type item = responses.ResponseInputItemUnionParam

// explicit is newer than the SDK.
var explicit = map[string]any{"mode": "explicit"}

func askResponses(ctx context.Context, to call.Endpoint, dialect call.Dialect, request call.Request) (call.Reply, call.Ending, error) {
	service := responses.ResponseService{Options: options(to)}
	response, err := service.New(ctx, responseParams(to.Model, dialect, request))
	if err != nil || response == nil {
		return call.Reply{}, call.Finished, err
	}
	used := response.Usage
	reply := call.Reply{
		InputTokens:  int(used.InputTokens),
		CachedTokens: int(used.InputTokensDetails.CachedTokens),
		OutputTokens: int(used.OutputTokens),
	}
	reply.StoredTokens, _ = strconv.Atoi(used.InputTokensDetails.JSON.ExtraFields["cache_write_tokens"].Raw()) // most models have none
	var native []item
	for _, output := range response.Output {
		native = append(native, param.Override[item](json.RawMessage(output.RawJSON())))
		switch output.Type {
		case "function_call":
			c := output.AsFunctionCall()
			reply.Calls = append(reply.Calls, call.ToolCall{ID: c.CallID, Name: c.Name, Arguments: c.Arguments})
		case "message":
			reply.Text = "" // an earlier message is only a remark on the way
			for _, part := range output.Content {
				if part.Type == "refusal" {
					reply.Text = part.Refusal
					return reply, call.Refused, nil
				}
				reply.Text += part.Text
			}
		}
	}
	if reply.Calls != nil {
		reply.Native = native
	}
	switch response.IncompleteDetails.Reason {
	case "content_filter":
		reply.Text = ""
		return reply, call.Refused, nil
	case "max_output_tokens":
		return reply, call.CutOff, nil
	}
	return reply, call.Finished, nil
}

func responseParams(model string, dialect call.Dialect, request call.Request) responses.ResponseNewParams {
	// Unless told otherwise, this API keeps what it is sent.
	p := responses.ResponseNewParams{Model: model, Store: sdk.Bool(false), MaxOutputTokens: sdk.Int(int64(request.MaxTokens))}
	p.Reasoning.Effort = sdk.ReasoningEffort(request.Effort)
	marks := dialect.CacheMarks && hasBreakpoints(model)
	if dialect.CacheMarks {
		p.PromptCacheKey = sdk.String(fmt.Sprintf("septet-%.8x", sha256.Sum256([]byte(request.System+request.Shared))))
	}
	if marks && request.History == nil {
		// So that the input, which never comes again, is not written to the cache. A history does come again.
		p.SetExtraFields(map[string]any{"prompt_cache_options": explicit})
	}
	input := opening(responses.EasyInputMessageRoleSystem, request.System, "", marks)
	input = append(input, opening(responses.EasyInputMessageRoleUser, request.Shared, request.Input, marks)...)
	for _, m := range request.History {
		input = append(input, itemsOf(m)...)
	}
	p.Input.OfInputItemList = input

	for _, tool := range request.Tools {
		p.Tools = append(p.Tools, responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
			Name: tool.Name, Description: sdk.String(tool.Description), Parameters: tool.Schema, Strict: sdk.Bool(false),
		}})
	}
	if p.Tools != nil && !dialect.NoReasoning {
		p.Include = []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent}
	}
	if p.Tools != nil && request.MustAnswer {
		p.ToolChoice.OfToolChoiceMode = sdk.Opt(responses.ToolChoiceOptionsNone)
	}
	switch {
	case request.Schema == nil:
	case dialect.Format == call.Strict:
		p.Text.Format.OfJSONSchema = &responses.ResponseFormatTextJSONSchemaConfigParam{
			Name: "answer", Strict: sdk.Bool(true), Schema: request.Schema,
		}
	case dialect.Format == call.AnyJSON:
		p.Text.Format.OfJSONObject = &sdk.ResponseFormatJSONObjectParam{}
	}
	return p
}

// opening returns a message whose start other requests share, or none if it would be empty.
func opening(role responses.EasyInputMessageRole, shared, rest string, marks bool) []item {
	var parts responses.ResponseInputMessageContentListParam
	if shared != "" {
		part := responses.ResponseInputContentParamOfInputText(shared)
		if marks {
			part.OfInputText.SetExtraFields(map[string]any{"prompt_cache_breakpoint": explicit})
		}
		parts = append(parts, part)
	}
	if rest != "" {
		parts = append(parts, responses.ResponseInputContentParamOfInputText(rest))
	}
	if parts == nil {
		return nil
	}
	return []item{responses.ResponseInputItemParamOfMessage(parts, role)}
}

func itemsOf(m call.Message) (items []item) {
	if m.Role == call.User {
		return []item{responses.ResponseInputItemParamOfMessage(m.Text, responses.EasyInputMessageRoleUser)}
	}
	if m.Role == call.ToolResult {
		return []item{responses.ResponseInputItemParamOfFunctionCallOutput(m.CallID, m.Text)}
	}
	if native, ok := m.Native.([]item); ok {
		return native
	}
	if m.Text != "" {
		items = append(items, responses.ResponseInputItemParamOfMessage(m.Text, responses.EasyInputMessageRoleAssistant))
	}
	for _, c := range m.Calls {
		items = append(items, responses.ResponseInputItemParamOfFunctionCall(c.Arguments, c.ID, c.Name))
	}
	return items
}

// hasBreakpoints reports whether the model is gpt-5.6 or later. Earlier ones
// find the shared prefix by themselves.
func hasBreakpoints(model string) bool {
	var major, minor int
	_, _ = fmt.Sscanf(model, "gpt-%d.%d", &major, &minor)
	return major > 5 || major == 5 && minor >= 6
}
