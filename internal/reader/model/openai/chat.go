package openai

import (
	"context"
	"encoding/json"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"

	"github.com/septet/septet/internal/reader/model/call"
)

func askChat(ctx context.Context, to call.Endpoint, dialect call.Dialect, request call.Request) (call.Reply, call.Ending, error) {
	service := sdk.ChatCompletionService{Options: options(to)}
	completion, err := service.New(ctx, chatParams(to.Model, dialect, request))
	if err != nil || completion == nil {
		return call.Reply{}, call.Finished, err
	}
	used := completion.Usage
	reply := call.Reply{
		InputTokens:  int(used.PromptTokens),
		CachedTokens: int(used.PromptTokensDetails.CachedTokens),
		// Gemini counts its thinking only in the total.
		OutputTokens: int(max(used.CompletionTokens, used.TotalTokens-used.PromptTokens)),
	}
	if len(completion.Choices) == 0 {
		return reply, call.Finished, nil
	}
	choice := completion.Choices[0]
	if choice.Message.Refusal != "" || choice.FinishReason == "content_filter" {
		reply.Text = choice.Message.Refusal
		return reply, call.Refused, nil
	}
	reply.Text = choice.Message.Content
	for _, c := range choice.Message.ToolCalls {
		reply.Calls = append(reply.Calls, call.ToolCall{ID: c.ID, Name: c.Function.Name, Arguments: c.Function.Arguments})
	}
	if reply.Calls != nil {
		// Servers add fields of their own that they want back, such as Gemini's thought signatures.
		native := param.Override[sdk.ChatCompletionAssistantMessageParam](json.RawMessage(choice.Message.RawJSON()))
		reply.Native = &native
	}
	switch {
	case choice.FinishReason != "length":
		return reply, call.Finished, nil
	case 0 < reply.OutputTokens && reply.OutputTokens < request.MaxTokens: // it stopped for length before reaching the limit
		return reply, call.ContextFull, nil
	}
	return reply, call.CutOff, nil
}

func chatParams(model string, dialect call.Dialect, request call.Request) sdk.ChatCompletionNewParams {
	p := sdk.ChatCompletionNewParams{Model: model, ReasoningEffort: sdk.ReasoningEffort(request.Effort)}
	if request.System != "" {
		p.Messages = append(p.Messages, sdk.SystemMessage(request.System))
	}
	if opening := request.Shared + request.Input; opening != "" {
		p.Messages = append(p.Messages, sdk.UserMessage(opening))
	}
	for _, m := range request.History {
		p.Messages = append(p.Messages, chatMessage(m))
	}
	for _, tool := range request.Tools {
		p.Tools = append(p.Tools, sdk.ChatCompletionFunctionTool(sdk.FunctionDefinitionParam{
			Name: tool.Name, Description: sdk.String(tool.Description), Parameters: tool.Schema,
		}))
	}
	if request.MustAnswer && p.Tools != nil {
		p.ToolChoice.OfAuto = sdk.String("none")
	}

	limit := sdk.Int(int64(request.MaxTokens))
	if dialect.OldLimit {
		p.MaxTokens = limit
	} else {
		p.MaxCompletionTokens = limit
	}
	switch {
	case request.Schema == nil:
	case dialect.Format == call.Strict:
		p.ResponseFormat.OfJSONSchema = &sdk.ResponseFormatJSONSchemaParam{
			JSONSchema: sdk.ResponseFormatJSONSchemaJSONSchemaParam{Name: "answer", Strict: sdk.Bool(true), Schema: request.Schema},
		}
	case dialect.Format == call.AnyJSON:
		p.ResponseFormat.OfJSONObject = &sdk.ResponseFormatJSONObjectParam{}
	}
	return p
}

func chatMessage(m call.Message) sdk.ChatCompletionMessageParamUnion {
	if m.Role == call.User {
		return sdk.UserMessage(m.Text)
	}
	if m.Role == call.ToolResult {
		return sdk.ToolMessage(m.Text, m.CallID)
	}
	if native, ok := m.Native.(*sdk.ChatCompletionAssistantMessageParam); ok {
		return sdk.ChatCompletionMessageParamUnion{OfAssistant: native}
	}
	turn := sdk.AssistantMessage(m.Text)
	for _, c := range m.Calls {
		turn.OfAssistant.ToolCalls = append(turn.OfAssistant.ToolCalls, sdk.ChatCompletionMessageToolCallUnionParam{
			OfFunction: &sdk.ChatCompletionMessageFunctionToolCallParam{
				ID: c.ID, Function: sdk.ChatCompletionMessageFunctionToolCallFunctionParam{Name: c.Name, Arguments: c.Arguments},
			},
		})
	}
	return turn
}
