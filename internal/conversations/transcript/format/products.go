package format

import (
	"cmp"
	"maps"
	"slices"

	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
	"github.com/septet/septet/internal/project/config"
)

// present is the condition that a path has any value.
var present = []string{"*"}

// These formats are only a renaming. Each is what a team would write under scan.mappings.
var builtInMappings = []config.Mapping{
	{
		Name: "adk", Match: config.Conditions{"app_name | appName": present, "events.0.author": present},
		Messages: []string{"events"}, Fields: map[string]string{"model": "events.1.model_version | events.1.modelVersion"},
		Role: "author", Roles: map[string]string{"*": "agent"}, Skip: config.Conditions{"partial": {"true"}},
		Text: "content.parts | input_transcription.text | inputTranscription.text | output_transcription.text | " +
			"outputTranscription.text | error_message | errorMessage",
	},
	{
		Name: "vapi", Match: config.Conditions{"artifact.messages.0.secondsFromStart | messages.0.secondsFromStart": present},
		Messages: []string{"artifact.messages | messages"}, ID: "call.id", Scope: "customer.number",
		Outcome: "analysis.successEvaluation", Version: "assistantVersion", Fields: map[string]string{"model": "assistant.model.model"},
	},
	{
		Name: "retell", Match: config.Conditions{"call_id": present, "transcript_with_tool_calls | transcript_object": present},
		Messages: []string{"transcript_with_tool_calls | transcript_object"}, ID: "call_id",
		Outcome: "call_analysis.call_successful", Version: "agent_version", Role: "role", Text: "content | digit",
		Roles: map[string]string{"transfer_target": "agent", "dtmf": "user", "sms": "user", "injected": "system"},
		Skip:  config.Conditions{"role": {"node_transition"}},
	},
	{
		Name: "intercom", Match: config.Conditions{"source.author.type": present, "conversation_parts": present},
		Messages: []string{"source", "conversation_parts.conversation_parts"}, Scope: "contacts.contacts.0.id",
		Outcome: "conversation_rating.rating | ai_agent.rating | ai_agent.resolution_state", Scale: []float64{1, 5},
		Role: "author.type", Roles: map[string]string{"lead": "user", "admin": "agent", "team": "agent"}, Text: "body", HTML: true,
		Skip: config.Conditions{"part_type": {"note", "note_and_reopen", "note_and_unsnooze", "custom_action_started"}},
		Tool: "event_details.action.name", Result: "event_details.action.result",
		Failed: config.Conditions{"event_details.action.result": {"failed"}},
	},
	{
		Name: "zendesk", Match: config.Conditions{"messages.0.received": present, "messages.0.author.type": {"user", "business"}},
		Messages: []string{"messages"}, Role: "author.type", Roles: map[string]string{"business": "agent"},
		Text: "content.text | content", Time: "received",
	},
	{
		Name: "chatwoot",
		Match: config.Conditions{
			"payload.0.conversation_id | messages.0.conversation_id": present,
			"payload.0.message_type | messages.0.message_type":       {"0", "1", "2", "3"},
		},
		Messages: []string{"payload | messages"}, ID: "payload.0.conversation_id | messages.0.conversation_id",
		Role: "message_type", Roles: map[string]string{"0": "user", "1": "agent", "2": "skip", "3": "agent"},
		Skip: config.Conditions{"private": {"true"}},
	},
}

func init() {
	for _, c := range builtInMappings {
		Register(builtIn(c).format())
	}

	tickets := builtIn(config.Mapping{
		Name: "zendesk", Match: config.Conditions{"comments.0.author_id": present, "comments.0.public": present},
		Messages: []string{"comments"}, ID: "id | ticket.id", Scope: "requester_id | requester.id", Outcome: "satisfaction_rating.score",
		Text: "plain_body | body", Skip: config.Conditions{"public": {"false"}},
	})
	tickets.adjust = func(ticket, comment lazyjson.Value, found *chat.Mapped) {
		requester := cmp.Or(tickets.scope.textIn(ticket), plainValue(ticket.Get("comments").First().Get("author_id")))
		found.Role = "agent"
		if plainValue(comment.Get("author_id")) == requester {
			found.Role = "user"
		}
	}
	Register(tickets.format())

	exports := builtIn(config.Mapping{
		Name: "chatgpt", Match: config.Conditions{"current_node": present, "mapping": present},
		ID: "conversation_id", Fields: map[string]string{"model": "default_model_slug"},
		Role: "author.role", Text: "content.parts | content.text | content.result",
		Skip: config.Conditions{
			"metadata.is_visually_hidden_from_conversation": {"true"},

			"content.content_type": {"thoughts", "reasoning_recap", "user_editable_context", "model_editable_context"},
		},
	})
	exports.list = shownBranch
	exports.adjust = adjustChatGPT
	Register(exports.format())
}

// builtIn returns the mapping of a format whose other keys are known to hold no part of the conversation.
func builtIn(c config.Mapping) *mapping {
	c.Complete = true
	return newMapping(c)
}

// adjustChatGPT reads a reply that is addressed to a tool as a call.
func adjustChatGPT(_, item lazyjson.Value, found *chat.Mapped) {
	if found.Content.Len() == 1 && found.Content.First().IsString() {
		found.Content = found.Content.First()
	}
	switch recipient := cmp.Or(item.GetStr("recipient"), "all"); {
	case found.Role != "assistant":
	case recipient != "all":
		found.Uses = []chat.ToolUse{{Name: recipient, Arguments: found.Content}}
		found.Content = lazyjson.Value{}
	case found.Content.Text() == "" && !item.Get("end_turn").True(): // a placeholder before the reply
		found.Role = "skip"
	}
}

// shownBranch returns the messages of a ChatGPT export that lead to the last one shown. Other branches were edited away.
func shownBranch(record lazyjson.Value) (messages []lazyjson.Value) {
	nodes := maps.Collect(record.Get("mapping").Members())
	for id := record.GetStr("current_node"); nodes[id].Exists(); {
		node := nodes[id]
		delete(nodes, id) // parents can form a loop
		if m := node.Get("message"); m.Exists() {
			messages = append(messages, m)
		}
		id = node.GetStr("parent")
	}
	slices.Reverse(messages)
	return messages
}
