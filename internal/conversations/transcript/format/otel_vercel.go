package format

import (
	"strings"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/assemble"
	"github.com/septet/septet/internal/conversations/transcript/chat"
)

// kindOfVercelSpan goes by the name that the Vercel AI SDK gives an operation, such as ai.streamText.doStream.
func kindOfVercelSpan(operation string) assemble.SpanKind {
	switch operation[strings.LastIndexByte(operation, '.')+1:] {
	case "doGenerate", "doStream":
		return assemble.ModelSpan
	case "toolCall":
		return assemble.ToolSpan
	}
	return assemble.OtherSpan
}

// addVercelReply reads a reply whose text and calls are attributes of their own.
func addVercelReply(d *chat.Dialog, a attributes) {
	said := a.get("ai.response.text", "ai.response.object")
	calls := a.get("ai.response.toolCalls").Embedded()
	if said.Exists() || calls.Exists() {
		d.AddCalls(d.Append(message.Agent, said.Text()), calls)
	}
}
