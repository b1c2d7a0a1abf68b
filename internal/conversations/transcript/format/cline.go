package format

import (
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

const cline = "cline"

// A record is one message of Cline's api_conversation_history.json. Calls are blocks or tags in the text. Cline has
// tools for talking to the user too, and what the user then writes comes back as their result.
func init() {
	Register(Format{
		Names:    []string{cline},
		Claims:   opensClineTask,
		Follow:   func(*Reader) Follower { return &clineFile{} },
		LaterKey: "role",
	})
}

func opensClineTask(v lazyjson.Value) bool {
	content := v.Get("content")
	isTask := strings.HasPrefix(content.First().Get("text").Raw(), `"<task>`)
	return isTask && strings.Contains(content.Raw(), "<environment_details>") && !v.Has(chat.SessionKeys...)
}

// clineSpeech has, for each tool that only talks to the user, the argument with the words.
var clineSpeech = map[string]string{
	"attempt_completion": "result", "ask_followup_question": "question",
	"plan_mode_respond": "response", "plan_mode_response": "response", "act_mode_respond": "response",
}

var (
	clineUserTags = []string{"task", "feedback", "answer", "user_message"}
	// A tool's name has an underscore, and its first argument follows at once.
	clineCall     = text.Pattern(`(?m)^<([a-z]+_[a-z_]+)>\s*<`)
	clineThinking = text.Pattern(`(?s)<thinking>.*?</thinking>`)
	clineFailure  = text.Pattern(`\AError:|(?m)^The (?:tool execution failed|user denied this operation)`)
	clineResult   = text.Pattern(`(?m)^\[([a-z]+_[a-z_]+)(?: (?s:.*?))??\] Result:\s*`)
)

type clineFile struct {
	// speechIDs are the ids of the latest reply's calls that only talk to the user.
	speechIDs []string
	// awaitsResult means that the latest reply has another call, in its text.
	awaitsResult bool
}

func (f *clineFile) Decode(rec *Record, v lazyjson.Value) {
	read := turnAt(rec, v, v.GetStr("ts"))
	if origin := chat.OriginOf(v.GetStr("role")); origin != "" {
		read.AddSpoken(origin, &chat.Fields{Content: v.Get("content")})
	} else {
		read.NoteGap(chat.UnknownRole(v.GetStr("role")))
	}
	read.Finish()
	d := &chat.Dialog{Stamp: read.Stamp}
	for _, m := range read.Messages {
		switch {
		case m.IsAgent():
			d.Messages = append(d.Messages, f.reply(m))
		case m.IsHuman() && f.awaitsResult && !clineResult().MatchString(m.Text) && !strings.Contains(m.Text, "[TASK RESUMPTION]"):
			addClineResult(d, "", m.Text, false)
			f.awaitsResult = false
		case m.IsHuman():
			f.awaitsResult = false
			addClineText(d, m.Text)
		case m.IsTool() && slices.Contains(f.speechIDs, m.CallID):
			addWrapped(d, m.Text, clineUserTags...)
		case m.IsTool():
			if header := clineResult().FindStringIndex(m.Text); header != nil && header[0] == 0 {
				m.Text = m.Text[header[1]:]
			}
			addClineResult(d, m.CallID, m.Text, m.Failed)
		default:
			d.Messages = append(d.Messages, m)
		}
	}
	session := newCodingRows(cline, "", "")
	if rec.File.Folder(2) == "tasks" {
		session.ID = rec.File.Folder(1)
	} else if rec.listLine > 1 {
		session.ID = rec.File.Path + ":" + strconv.Itoa(rec.listLine)
	}
	session.hold(rec.Output, d, "", 0)
}

func (*clineFile) Finish() {}

// reply takes the calls out of a reply's text, and puts back the words of those that only talk.
func (f *clineFile) reply(m message.Message) message.Message {
	said, inText := cutClineCalls(clineThinking().ReplaceAllString(m.Text, ""))
	calls := slices.Concat(m.Calls, inText)
	m.Calls = nil
	f.speechIDs = nil
	for _, call := range calls {
		arguments := lazyjson.Of(call.Arguments)
		if key, talks := clineSpeech[call.Name]; talks {
			said += "\n" + arguments.GetStr(key)
			f.speechIDs = append(f.speechIDs, call.ID)
			continue
		}
		if call.Name == "use_mcp_tool" && arguments.Has("tool_name") {
			call.Name, call.Arguments = arguments.GetStr("tool_name"), arguments.Get("arguments").Text()
		}
		m.Calls = append(m.Calls, call)
	}
	m.Text = strings.TrimSpace(said)
	f.awaitsResult = m.HasCalls() && m.Calls[0].ID == ""
	return m
}

// cutClineCalls returns the text around the calls that are written as tags, and those calls.
func cutClineCalls(s string) (said string, calls []message.Call) {
	var kept strings.Builder
	for {
		at := clineCall().FindStringSubmatchIndex(s)
		if at == nil {
			return kept.String() + s, calls
		}
		name := s[at[2]:at[3]]
		body, rest, _ := strings.Cut(s[at[3]+1:], "</"+name+">")
		kept.WriteString(s[:at[0]])
		s = rest
		arguments := map[string]string{}
		for {
			body = strings.TrimSpace(body)
			tag := chat.TagAt(body)
			if tag == "" {
				break
			}
			var value string
			value, body, _ = strings.Cut(body[len("<>")+len(tag):], "</"+tag+">")
			arguments[tag] = strings.TrimSpace(value)
		}
		delete(arguments, "task_progress") // a checklist, which would hide a loop
		calls = append(calls, message.Call{Name: name, Arguments: argumentsOf(arguments)})
	}
}

// addClineText adds a text in the user's place: a prompt, and then results that each have a header.
func addClineText(d *chat.Dialog, s string) {
	tool := ""
	for s != "" {
		body, next, rest := s, "", ""
		if at := clineResult().FindStringSubmatchIndex(s); at != nil {
			body, next, rest = s[:at[0]], s[at[2]:at[3]], s[at[1]:]
		}
		body = strings.TrimSpace(body)
		switch {
		case tool != "" && clineSpeech[tool] == "":
			addClineResult(d, "", body, false)
		case body != "" && !addWrapped(d, body, clineUserTags...):
			d.Append(message.Harness, body)
		}
		tool, s = next, rest
	}
}

// addClineResult adds a result, and what the user wrote on approving or denying its call.
func addClineResult(d *chat.Dialog, id, s string, failed bool) {
	// The words before the tag tell it from one in a file that was read.
	const opening = "following feedback:\n<feedback>"
	feedback := ""
	if before, after, found := strings.Cut(s, opening); found {
		feedback, after, _ = strings.Cut(after, "</feedback>")
		s = strings.TrimSpace(before[:strings.LastIndexByte(before, '\n')+1] + after)
	}
	result := d.Append(message.Tool, s)
	result.CallID = id
	result.Failed = failed || clineFailure().MatchString(text.Head(s, 200))
	if feedback != "" {
		d.Append(message.Human, strings.TrimSpace(feedback))
	}
}
