package chat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

// redacted is what OpenInference writes in place of hidden text.
const redacted = "__REDACTED__"

// content is what the parts of one message add up to.
type content struct {
	text  string
	calls []message.Call
	// results are those of this message's own calls, which a server ran. They go after the message.
	results []message.Message
	// after is the text that follows those results.
	after  string
	opaque bool
	// hasOther means that there were results or reasoning, so the message was not empty.
	hasOther bool
}

// partsIn returns the list of parts that a database has kept as a string, or else v.
func partsIn(v lazyjson.Value) lazyjson.Value {
	if !strings.HasPrefix(v.Raw(), `"[{`) {
		return v
	}
	parts := v.Embedded()
	kind := parts.First().GetStr("type")
	if kind == "text" || kind == "thinking" || kind == "tool_use" || isResultPart(kind) {
		return parts
	}
	return v
}

// readContent reads a part or a list of parts into c. Tool results become messages of their own.
func (d *Dialog) readContent(c *content, v lazyjson.Value) {
	if !v.IsArray() {
		c.text = d.readPart(c, v)
		return
	}
	var texts []string
	for part := range v.Items() {
		switch said := d.readPart(c, part); {
		case said == "":
		case c.results != nil:
			c.after = strings.TrimPrefix(c.after+"\n"+said, "\n")
		default:
			texts = append(texts, said)
		}
	}
	c.text = strings.Join(texts, "\n")
}

// Gemini and Bedrock name a part by its key.
var (
	callPartKeys   = []string{"functionCall", "function_call", "toolUse", "tool_use", "toolCall", "tool_call"}
	resultPartKeys = []string{"functionResponse", "function_response", "toolResult", "tool_result"}
)

// readPart returns a part's text, and notes in c whatever else it is.
func (d *Dialog) readPart(c *content, v lazyjson.Value) string {
	if !v.IsObject() {
		return v.Text()
	}
	v = v.Inner("message_content")
	switch kind := v.GetStr("type", "part_kind"); {
	case kind == "input_text" || kind == "output_text":
		d.Dialect = cmp.Or(d.Dialect, OpenAIResponses)
		return v.GetStr("text")
	case kind == "text" || kind == "Text" || kind == "refusal":
		said := v.Get("text", "content", "refusal")
		if !said.Exists() {
			d.Leave(Leftover{Key: kind, Value: v, Words: AllSentences})
		}
		return said.Inner("value").Text()
	case kind == "thinking" || kind == "redacted_thinking" || kind == "reasoning" || v.Get("thought").True():
		c.hasOther = true
	case strings.HasSuffix(kind, "tool_use"):
		d.Dialect = cmp.Or(d.Dialect, Anthropic)
		fallthrough
	case kind == "tool_call" || kind == "tool-call" || kind == "function_call":
		d.addUses(c, v)
	case kind == "step-start":
		d.Dialect = cmp.Or(d.Dialect, VercelAI)
	case isResultPart(kind):
		if v.Has("tool_use_id") {
			d.Dialect = cmp.Or(d.Dialect, Anthropic)
		}
		d.readResultPart(c, v)
	case v.Get("transcript").IsString():
		return v.GetStr("transcript")
	case kind != "":
		d.readOtherPart(c, kind, v)
	case v.Has(callPartKeys...):
		d.addUses(c, v.Get(callPartKeys...))
	case v.Has(resultPartKeys...):
		d.readResultPart(c, v.Get(resultPartKeys...))
	case v.Get("parts").IsArray():
		d.readContent(c, v.Get("parts"))
		return c.text
	case v.Has("text"):
		return v.Get("text").Text()
	default:
		c.opaque = true
		d.Leave(Leftover{Value: v, Words: AllSentences})
	}
	return ""
}

func (d *Dialog) readOtherPart(c *content, kind string, v lazyjson.Value) {
	switch use, isCall, isResult := useIn(kind, v); {
	case isCall:
		d.addUse(c, use)
	case isResult:
		d.addResultTo(c, use)
	default:
		c.opaque = true
		d.Leave(Leftover{Key: kind, Value: v, Words: SpokenStrings})
	}
}

func isResultPart(kind string) bool {
	return strings.HasSuffix(kind, "tool_result") || kind == "tool_call_response" || kind == "tool-result"
}

func (d *Dialog) readResultPart(c *content, v lazyjson.Value) {
	d.addResultTo(c, ToolUse{
		ID:     v.GetStr("tool_use_id", "tool_call_id", "toolCallId", "toolUseId", "id"),
		Name:   v.GetStr("name", "toolName"),
		Result: v.Get("content", "response", "result", "output", "text"),
		Failed: saysFailed(v) || strings.HasPrefix(v.Get("output").GetStr("type"), "error-"),
	})
}

// truncate keeps the first n messages. It zeroes the rest, as Append counts on.
func (d *Dialog) truncate(n int) { d.Messages = slices.Delete(d.Messages, n, len(d.Messages)) }

// resultText returns the text in a result's parts. A result that is data stays JSON.
func resultText(v lazyjson.Value) (said string, opaque bool) {
	if v.IsString() {
		said = v.Str()
		if said == redacted {
			return "", true
		}
		return said, false
	}
	if inner := v.Get("content"); inner.First().Has("type") { // MCP
		v = inner
	}
	var texts []string
	for part := range v.Items() {
		switch kind := part.GetStr("type"); {
		case part.Has("text") && (strings.HasSuffix(kind, "text") || kind == "" && v.Len() == 1):
			texts = append(texts, part.Get("text").Text())
		case strings.HasSuffix(kind, "image") || kind == "image_url" || kind == "document" && part.Has("source"):
			opaque = true
		default:
			return v.Text(), false
		}
	}
	if texts != nil || opaque {
		return strings.Join(texts, "\n"), opaque
	}
	if strings.HasSuffix(v.GetStr("type"), "text") {
		v = v.Inner("text", "value")
	}
	return v.Text(), false
}
