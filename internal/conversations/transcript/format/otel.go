package format

import (
	"cmp"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/assemble"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
	"github.com/septet/septet/internal/conversations/transcript/logfile"
	"github.com/septet/septet/internal/conversations/transcript/timestamp"
)

const (
	genAI         = "otel-genai"
	openInference = "openinference"
)

// A record is an OTLP export or one flat span, by OpenTelemetry's conventions for generative AI, by OpenInference's,
// or as the SDKs of Vercel and Langfuse write it.
func init() {
	Register(Format{Names: []string{genAI, openInference}, Claims: isTelemetry, Decode: decodeTelemetry})
}

// EachSpan reads the spans of an OTLP export, or its log records that hold messages, and calls visit for each.
func EachSpan(export lazyjson.Value, visit func(*assemble.Span)) {
	decodeTelemetry(&Record{Output: assemble.NewOutput(new(logfile.File)), takeSpan: visit}, export)
}

func resourcesOf(v lazyjson.Value) lazyjson.Value {
	return v.Get("resourceSpans", "resourceLogs", "resource_spans", "resource_logs", "batches")
}

func isTelemetry(v lazyjson.Value) bool {
	if resources := resourcesOf(v); resources.IsArray() {
		return !v.Has("batches") || resources.First().Has("resource", "scopeSpans", "instrumentationLibrarySpans")
	}
	if v.Has("attributes") && v.Has("traceId", "trace_id", "spanId", "span_id", "context", "context.trace_id") {
		return true
	}
	for key := range v.Members() {
		name := strings.TrimPrefix(key, "attributes.")
		if text.HasAnyPrefix(name, "gen_ai.", "llm.", "ai.operationId", "langfuse.observation.") || name == "openinference.span.kind" {
			return true
		}
	}
	return false
}

func decodeTelemetry(rec *Record, v lazyjson.Value) {
	if !resourcesOf(v).Exists() {
		rec.AddSpan(readSpan(rec, v, lazyjson.Value{}))
	}
	for resource := range resourcesOf(v).Items() {
		for scope := range resource.Get("scopeSpans", "scopeLogs", "scope_spans", "scope_logs", "instrumentationLibrarySpans").Items() {
			areLogs := !scope.Has("spans")
			for item := range scope.Get("spans", "logRecords", "log_records").Items() {
				rec.Line = rec.LineOf(item)
				s := readSpan(rec, item, resource.Get("resource"))
				if areLogs && s.Kind == assemble.ModelSpan {
					// This is the event with a call's details. The span of the same id has its place and its usage.
					s.Kind = assemble.FragmentSpan
					s.Step.Usage = message.Usage{}
				}
				if !areLogs || s.Kind == assemble.FragmentSpan {
					rec.AddSpan(s)
				}
			}
		}
	}
}

// The attributes that name a span's conversation and its user. The Vercel AI SDK leaves the last part of the name to the program.
var (
	sessionAttributes = []string{
		"gen_ai.conversation.id", "session.id", "langfuse.session.id", "traceloop.association.properties.session_id",
		"ai.telemetry.metadata.sessionId", "ai.telemetry.metadata.conversationId", "ai.telemetry.metadata.threadId",
		"ai.telemetry.metadata.chatId", "ai.settings.context.sessionId",
	}
	userAttributes = []string{
		"user.id", "enduser.id", "langfuse.user.id", "traceloop.association.properties.user_id",
		"ai.telemetry.metadata.userId", "ai.settings.context.userId",
	}
)

// readSpan reads a span, or a log record that holds one message.
func readSpan(rec *Record, v, resource lazyjson.Value) *assemble.Span {
	a := attributes{}
	a.add("", v.Get("attributes").Embedded())
	if !v.Has("attributes") {
		for key, member := range v.Members() {
			a[strings.TrimPrefix(key, "attributes.")] = member
		}
	}
	ids := v.Inner("context")
	s := &assemble.Span{Trace: ids.GetStr("traceId", "trace_id", "context.trace_id"), Outline: assemble.Outline{
		ID:      ids.GetStr("spanId", "span_id", "context.span_id"),
		Parent:  v.GetStr("parentSpanId", "parent_span_id", "parent_id", "parentId"),
		Session: a.text(sessionAttributes...),
		Scope:   a.text(userAttributes...),
		To:      timestamp.SortKey(timestamp.Parse(v.GetStr("endTimeUnixNano", "end_time_unix_nano", "end_time", "endTime"))),
	}}
	if s.Session == "" {
		shared := attributes{}
		shared.add("", resource.Get("attributes"))
		s.Session = shared.text("gen_ai.conversation.id")
	}
	step := &s.Step
	start := v.GetStr("startTimeUnixNano", "start_time_unix_nano", "start_time", "startTime",
		"timeUnixNano", "observedTimeUnixNano", "timestamp")
	step.Start, step.Swapped = rec.Time(start, rec.Line)
	step.Format = genAI
	if a.has("openinference.span.kind", "llm.model_name") || v.Has("span_kind") {
		step.Format = openInference
	}
	var call modelCall
	if call.addEvent(cmp.Or(v.GetStr("eventName", "event_name"), a.text("event.name")), anyValue(v.Get("body"))) {
		call.prompt.Finish()
		call.reply.Finish()
		s.Kind = assemble.FragmentSpan
		step.Prompt, step.Reply = call.prompt.Messages, call.reply.Messages
		return s
	}
	for event := range v.Get("events", "span_events").Items() {
		if !call.addEvent(event.GetStr("name", "event_name"), eventBody(event.Get("attributes"))) {
			a.add("", event.Get("attributes"))
		}
	}
	s.Kind = kindOfSpan(v, a)
	input := a.get("input.value", "traceloop.entity.input", "langfuse.observation.input", "langfuse.trace.input", "ai.prompt")
	output := a.get("output.value", "traceloop.entity.output", "langfuse.observation.output", "langfuse.trace.output")
	if s.Kind == assemble.ToolSpan {
		readToolSpan(s, v, a, input, output)
		return s
	}
	s.Fields = spanFields(a, resource)
	call.addAttributes(a)
	step.Prompt, step.Reply = call.prompt.Messages, call.reply.Messages
	if s.Kind == assemble.OtherSpan && len(step.Reply) > 0 && !a.has("gen_ai.operation.name", "ai.operationId") {
		s.Kind = assemble.ModelSpan
	}
	s.Agent = a.text("gen_ai.operation.name") == "invoke_agent" ||
		strings.EqualFold(a.text("openinference.span.kind", "langfuse.observation.type"), "agent")
	s.ReadExchange(input, output)
	if s.Kind == assemble.ModelSpan {
		step.Tools = append(step.Tools, definedTools(a)...)
		step.Usage = spanUsage(a)
	}
	return s
}

func kindOfSpan(v lazyjson.Value, a attributes) assemble.SpanKind {
	if operation := a.text("ai.operationId"); operation != "" {
		return kindOfVercelSpan(operation)
	}
	kind := a.get("openinference.span.kind", "gen_ai.operation.name", "llm.request.type", "traceloop.span.kind",
		"langfuse.observation.type")
	switch strings.ToLower(kind.Or(v.Get("span_kind")).Str()) {
	case "generation", "llm", "chat", "text_completion", "generate_content", "completion", "responses":
		return assemble.ModelSpan
	case "tool", "execute_tool":
		return assemble.ToolSpan
	case "evaluator", "guardrail":
		return assemble.JudgeSpan
	case "":
		if a.has("gen_ai.input.messages", "gen_ai.output.messages", "gen_ai.prompt", "gen_ai.prompt.0.role", "gen_ai.usage.output_tokens",
			"llm.input_messages", "llm.input_messages.0.message.role") {
			return assemble.ModelSpan
		}
	}
	return assemble.OtherSpan
}

func readToolSpan(s *assemble.Span, v lazyjson.Value, a attributes, input, output lazyjson.Value) {
	arguments := a.get("gen_ai.tool.call.arguments", "tool_arguments", "gcp.vertex.agent.tool_call_args", "ai.toolCall.args")
	call := message.Call{
		ID:        a.text("gen_ai.tool.call.id", "tool_call.id", "tool.id", "ai.toolCall.id"),
		Name:      a.get("gen_ai.tool.name", "tool.name", "ai.toolCall.name").Or(v.Get("name")).Str(),
		Arguments: arguments.Or(input).Text(),
	}
	if description := a.text("gen_ai.tool.description", "tool.description"); description != "" {
		s.Step.Tools = []message.ToolDefinition{{Name: call.Name, Description: description}}
	}
	status := v.Get("status")
	code := status.Get("code", "status_code").Or(v.Get("status_code")).Str()
	failed := code == "2" || strings.HasSuffix(strings.ToUpper(code), "ERROR") || a.has("error.type") ||
		a.text("langfuse.observation.level") == "ERROR"
	failure := status.Get("message", "description").Or(a.get("exception.message", "langfuse.observation.status_message")).Str()
	result := a.get("gen_ai.tool.call.result", "tool_response", "gcp.vertex.agent.tool_response", "ai.toolCall.result")
	s.SetToolUse(call, result.Or(output), failed, failure)
}

func definedTools(a attributes) []message.ToolDefinition {
	tools := chat.ToolsOf(a.get("gen_ai.tool.definitions", "ai.prompt.tools").Or(a.list("llm.request.functions")))
	for item := range a.list("llm.tools").Items() {
		tools = append(tools, chat.ToolOf(item.Get("tool").Get("json_schema").Or(item.Get("tool.json_schema")).Embedded()))
	}
	return tools
}

func spanUsage(a attributes) message.Usage {
	if details := a.get("langfuse.observation.usage_details").Embedded(); details.IsObject() {
		return chat.UsageOf(details, a.text("langfuse.observation.model.name"))
	}
	return message.Usage{
		Calls:        1,
		InputTokens:  a.get("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt").Int(),
		OutputTokens: a.get("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion").Int(),
		CachedTokens: a.get("gen_ai.usage.cache_read.input_tokens", "gen_ai.usage.cache_read_input_tokens",
			"llm.token_count.prompt_details.cache_read", "ai.usage.cachedInputTokens").Int(),
		Model: a.text("gen_ai.response.model", "gen_ai.request.model", "llm.model_name", "langfuse.observation.model.name"),
	}
}
