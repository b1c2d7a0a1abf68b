package format

import (
	"cmp"

	"github.com/septet/septet/internal/conversations/transcript/assemble"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

const apiLog = "api-log"

// A record is one call to the model, and repeats the history as a span does.
// Its name puts it before the chat formats, which would also claim some of these records.
func init() {
	Register(Format{Names: []string{apiLog}, Evidence: Likely, Claims: isLoggedCall, Decode: decodeLoggedCall})
}

func isLoggedCall(v lazyjson.Value) bool {
	request, _ := loggedCall(v)
	return request.Exists()
}

// loggedCall returns the two sides of a call. The request is missing if v is no call.
func loggedCall(v lazyjson.Value) (request, response lazyjson.Value) {
	response = v.Get("response", "output", "response_body")
	if v.Has("choices") {
		response = v
	}
	request = v.Get("request", "request_body")
	if !request.Exists() && !isModelReply(response) {
		return request, response
	}
	request, response = bodyOf(request.Or(v)), bodyOf(response)
	switch input := request.Get("input").Embedded(); {
	case input.IsObject() && chat.MessagesOf(input).Exists():
		return input, response
	case chat.MessagesOf(request).Exists(), input.IsString() && !v.Has("instruction") && !chat.IsMessage(v):
		return request, response
	}
	return lazyjson.Value{}, response
}

// isModelReply tells a model's answer from other things called output, such as a grade.
func isModelReply(v lazyjson.Value) bool {
	if !v.Exists() {
		return false
	}
	v = bodyOf(v)
	return v.IsString() || v.Has("choices", "candidates", "content", "output", "message") || chat.IsMessage(v) || chat.IsMessageList(v)
}

func bodyOf(v lazyjson.Value) lazyjson.Value { return v.Embedded().Inner("body").Embedded() }

func decodeLoggedCall(rec *Record, v lazyjson.Value) {
	request, response := loggedCall(v)
	outer, inner := chat.HeadingOf(v), chat.HeadingOf(request)
	// An id may be the call's or the conversation's. A short one holds only within its file.
	if outer.ID != "" && len(outer.ID) < assemble.ShortID {
		outer.ID = rec.File.Path + "#" + outer.ID
	}
	s := &assemble.Span{Trace: rec.Place(), Step: assemble.Step{Format: apiLog, Partial: inner.Partial, Tools: chat.ToolsOf(inner.Tools)}}
	s.Kind = assemble.ModelSpan
	s.Session = cmp.Or(outer.Session, inner.Session, outer.ID, s.Trace)
	s.Scope = cmp.Or(outer.Scope, inner.Scope)
	s.Fields.AddRecord(v, "success", "model") // these are the call's
	s.Fields.AddMembers(request.Get("metadata"))
	step := &s.Step
	step.Start, step.Swapped = rec.RecordTime(v, rec.Line)
	if step.Start.IsZero() {
		step.Start, step.Swapped = rec.RecordTime(response, rec.Line)
	}
	s.ReadExchange(request, response)
	if response.Has("error") {
		step.Reply = nil
	}
	reply := chat.Dialog{Messages: step.Reply}
	reply.Leave(chat.Leftover{Value: v, Line: rec.Line, Taken: chat.MessagesOf(request), WasRead: true})
	reply.Finish(step.Prompt...)
	step.Reply = reply.Messages
	step.Usage = chat.UsageOf(response.Get("usage").Or(v.Get("usage")), cmp.Or(response.GetStr("model"), inner.Usage.Model))
	step.Usage.Calls = 1
	rec.AddSpan(s)
}
