package chat

import (
	"cmp"
	"strings"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

// AddCalls gives m the call that v is, or the list of them. Any results that they hold are left over.
func (d *Dialog) AddCalls(m *message.Message, v lazyjson.Value) {
	var c content
	d.addUses(&c, v)
	m.Calls = append(m.Calls, c.calls...)
	if c.results != nil {
		d.Leave(Leftover{Key: "tool_calls", Value: v})
	}
}

// addItem reads one of the Responses API's items that is not a message, and reports whether v is one.
func (d *Dialog) addItem(v lazyjson.Value, f *Fields) bool {
	switch {
	case f.kind == "reasoning" || f.kind == "item_reference" || f.kind == "compaction":
	case isResultItem(f.kind):
		d.AddResult(f.CallID, f.name, v.Get("output", "result", "content", "tools"), f.failed)
	case isCallItem(f.kind):
		call := ToolUseOf(v).call()
		call.Name = cmp.Or(call.Name, strings.TrimSuffix(f.kind, "_call"))
		d.Append(message.Agent, "").Calls = []message.Call{call}
		if outcome := v.Get("error", "output"); outcome.Exists() { // a hosted tool's call holds its result
			d.AddResult(call.ID, call.Name, outcome, v.Has("error"))
		} else if call.Arguments == "" || v.Has(toolNameKeys...) || v.Has("name") && v.Has("result") {
			d.Leave(Leftover{Value: v})
		}
	default:
		return false
	}
	d.Dialect = cmp.Or(d.Dialect, OpenAIResponses)
	return true
}

func isCallItem(kind string) bool { return strings.HasSuffix(kind, "_call") }

func isResultItem(kind string) bool {
	return strings.HasSuffix(kind, "_call_output") || kind == "tool_search_output" || kind == "tool_result"
}

// ToolOf reads a tool's definition.
func ToolOf(v lazyjson.Value) message.ToolDefinition {
	v = v.Inner("function", "custom")
	schema := v.Get("parameters", "input_schema", "inputSchema", "parameters_json_schema", "parametersJsonSchema")
	return message.ToolDefinition{Name: v.GetStr("name", "type"), Description: v.GetStr("description"), Schema: schema.Embedded().Raw()}
}

// ToolsOf reads a list of tools' definitions.
func ToolsOf(v lazyjson.Value) (tools []message.ToolDefinition) {
	for item := range v.Embedded().Items() {
		if tool := ToolOf(item.Embedded()); tool.Name != "" {
			tools = append(tools, tool)
		}
	}
	return tools
}
