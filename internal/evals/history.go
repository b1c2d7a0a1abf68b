package evals

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/transcript"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/evals/evalfile"
	"github.com/septet/septet/internal/reader/model/call"
)

// cut makes an eval, with no checks yet, of a transcript up to the agent's step that a turn is about.
func cut(talk rules.Summary, turn int) (e *evalfile.Eval, notes []string, err error) {
	lines := talk.Transcript
	at := indexOfTurn(lines, turn)
	switch {
	case talk.Unread != "":
		return nil, nil, problem.InFile(talk.File, "the conversation was only partly read: "+talk.Unread, transcript.GapHint)
	case len(lines) == 0:
		return nil, nil, problem.New("the conversation has no transcript", "choose another")
	case at < 0:
		return nil, nil, problem.New(fmt.Sprintf("the conversation has no turn %d", turn),
			fmt.Sprintf("its turns go from %d to %d; septet scan --full shows them", lines[0].Turn, lines[len(lines)-1].Turn))
	}
	start := stepAbout(lines, at)
	end := start
	for end < len(lines) && isAgents(lines[end]) {
		end++
	}
	e = &evalfile.Eval{
		From:      evalfile.Origin{Conversation: secret.MaskAddresses(talk.ID), Line: cmp.Or(lines[at].Line, talk.Line), Turn: turn},
		Channel:   string(talk.Channel),
		History:   stepsOf(lines[min(talk.PromptLines(), start):start]),
		WentWrong: stepsOf(lines[start:end]),
	}
	if file := cmp.Or(lines[at].File, talk.File); file != "" {
		e.From.Log = secret.MaskAddresses(filepath.Base(file))
	}
	if !slices.ContainsFunc(lines[:start], func(line rules.Line) bool { return line.Origin == message.Human }) {
		return nil, nil, problem.New(fmt.Sprintf("the user has said nothing before turn %d", turn), "choose a later turn")
	}
	if !isAgents(lines[at]) && start < len(lines) {
		notes = append(notes, fmt.Sprintf("turn %d is not the agent's, so the eval is about its step at turn %d", turn, lines[start].Turn))
	}
	if talk.IsPart() {
		notes = append(notes, "the log lacks part of what the agent had seen, and so does the eval")
	}
	return e, notes, nil
}

func isAgents(line rules.Line) bool { return line.Origin == message.Agent }

// indexOfTurn returns the agent's first line in a turn, or else the turn's last, or -1.
func indexOfTurn(lines []rules.Line, turn int) int {
	last := -1
	for i, line := range lines {
		if line.Turn == turn && isAgents(line) {
			return i
		} else if line.Turn == turn {
			last = i
		}
	}
	return last
}

// stepAbout returns where the agent's step starts that a line is about. A tool's result, a correction and a complaint are about
// the step before them. Anything else that a user says is about the reply to it.
func stepAbout(lines []rules.Line, at int) int {
	looksBack := lines[at].Origin == message.Tool ||
		slices.Contains(lines[at].Rules, "user_correction") || slices.Contains(lines[at].Rules, "user_feedback")
	looksBack = looksBack && slices.ContainsFunc(lines[:at], isAgents)
	for at < len(lines) && !isAgents(lines[at]) {
		if looksBack {
			at--
		} else {
			at++
		}
	}
	for at > 0 && isAgents(lines[at-1]) {
		at--
	}
	return at
}

// nothing stands for a message with no text, which a provider would refuse.
const nothing = "(empty)"

func stepsOf(lines []rules.Line) (steps []evalfile.Step) {
	for _, line := range lines {
		said := secret.MaskAddresses(strings.TrimSpace(line.Text))
		switch {
		case isAgents(line) && line.Tool != "":
			steps = append(steps, evalfile.Step{Call: line.Tool, Arguments: said})
		case isAgents(line) && said != "":
			steps = append(steps, evalfile.Step{Agent: said})
		case line.Origin == message.Tool:
			steps = append(steps, evalfile.Step{Result: cmp.Or(said, nothing), Of: line.Tool})
		case !isAgents(line): // what a harness adds also reaches a model as the user's
			steps = append(steps, evalfile.Step{User: cmp.Or(said, nothing)})
		}
	}
	return steps
}

// messagesOf returns a history as providers insist on it: each call has an object for its arguments, and is answered at once.
func messagesOf(steps []evalfile.Step) []call.Message {
	var h history
	for i, step := range steps {
		switch {
		case step.IsAgents():
			h.addAgents(step, fmt.Sprintf("call%05d", i)) // Mistral takes only nine letters and digits
		case step.Result != "":
			h.addResult(step)
		default:
			h.closeCalls()
			h.messages = append(h.messages, call.Message{Role: call.User, Text: step.User})
		}
	}
	h.closeCalls()
	return h.messages
}

type history struct {
	messages []call.Message
	// open are the calls that have no result yet.
	open []call.ToolCall
}

func (h *history) addAgents(step evalfile.Step, id string) {
	if len(h.messages) == 0 || h.messages[len(h.messages)-1].Role != call.Assistant {
		h.closeCalls()
		h.messages = append(h.messages, call.Message{Role: call.Assistant})
	}
	last := &h.messages[len(h.messages)-1]
	if step.Call == "" {
		last.Text = strings.TrimSpace(last.Text + "\n\n" + step.Agent)
		return
	}
	arguments := cmp.Or(step.Arguments, "{}")
	if !strings.HasPrefix(arguments, "{") || !json.Valid([]byte(arguments)) {
		wrapped, _ := json.Marshal(map[string]string{"input": arguments}) // strings always encode
		arguments = string(wrapped)
	}
	made := call.ToolCall{ID: id, Name: step.Call, Arguments: arguments}
	last.Calls = append(last.Calls, made)
	h.open = append(h.open, made)
}

func (h *history) addResult(step evalfile.Step) {
	i := slices.IndexFunc(h.open, func(c call.ToolCall) bool { return step.Of == "" || c.Name == step.Of })
	if i < 0 {
		h.closeCalls()
		h.messages = append(h.messages, call.Message{Role: call.User, Text: "Result of " + cmp.Or(step.Of, "a tool") + ": " + step.Result})
		return
	}
	h.messages = append(h.messages, call.Message{Role: call.ToolResult, CallID: h.open[i].ID, Text: step.Result})
	h.open = slices.Delete(h.open, i, i+1)
}

func (h *history) closeCalls() {
	for _, c := range h.open {
		h.messages = append(h.messages, call.Message{Role: call.ToolResult, CallID: c.ID, Text: "(no result was recorded)"})
	}
	h.open = nil
}
