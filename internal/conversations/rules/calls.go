package rules

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/detect/effect"
)

// call is a use of a tool, with what came of it.
type call struct {
	*message.Call
	toolTraits
	// by is the message that made the call. Its result is nil if the log has none.
	by, result *entry
	// failure is the error's message, or "" if it did not fail.
	failure string
	// about is what subject returns, once it has been asked.
	about *string
}

func (c *call) failed() bool { return c.failure != "" }

// wrote reports whether the call changed something.
func (c *call) wrote() bool { return c.writes && !c.failed() }

// toolTraits is what a tool's name and description say of it.
type toolTraits struct {
	effect effect.Class
	// writes means that the tool surely changes something. Handing the conversation over does not count.
	writes                  bool
	handsOver, waits, shell bool
	// refuses means that saying no is its job, as it is that of reject_claim.
	refuses bool
	// usesRecord means that a lock or a limit would stand in its way, and cannot be what it set out to do.
	usesRecord bool
	// deed is what its name says that it does, or nil.
	deed *deed
	// stems are how the words of its name start, to find them in a sentence.
	stems []string
}

// pairCalls lists the calls, each with its result.
func (a *analysis) pairCalls() {
	for i := range a.messages {
		m := &a.messages[i]
		for k := range m.Calls {
			a.calls = append(a.calls, call{Call: &m.Calls[k], by: m, toolTraits: a.traitsOf(m.Calls[k].Name)})
			if c := &a.calls[len(a.calls)-1]; c.shell {
				c.readCommand()
			}
		}
		if !m.IsTool() {
			continue
		}
		c := a.callOf(m)
		if c == nil {
			continue
		}
		m.paired = true
		c.result = m
		c.failure = failureOf(m.Message)
		if (c.writes || c.usesRecord) && !c.shell && (a.channel != message.Coding || strings.HasPrefix(c.Name, "mcp__")) {
			c.readWriteResult(m.Message)
		}
		// Finding nothing is an answer, and a file that a coding agent reads may well open with an error.
		isFile := a.channel == message.Coding && !m.Failed &&
			!strings.HasPrefix(c.Name, "mcp__") && !strings.HasPrefix(m.Text, "<tool_use_error>")
		if c.effect == effect.Read && (isFile || c.ranAndFailed()) {
			c.failure = ""
		}
	}
}

// readWriteResult settles whether a write failed: it may be refused with no error, or happen in spite of one.
func (c *call) readWriteResult(result *message.Message) {
	if !c.failed() {
		c.failure = c.refusalIn(result.Text)
	}
	if c.failed() && !result.Failed && c.failedOnlyAside(result.Text) {
		c.failure = ""
	}
}

// callOf returns the nearest unanswered call that fits a result, since ids can repeat. Of one message's calls it is the first.
func (a *analysis) callOf(result *entry) (found *call) {
	const reach = 256
	for k := len(a.calls) - 1; k >= max(0, len(a.calls)-reach); k-- {
		c := &a.calls[k]
		if found != nil && c.by != found.by {
			break
		}
		fitsByName := result.CallID == "" && (result.ToolName == "" || result.ToolName == c.Name)
		if c.result == nil && (result.CallID == c.ID || fitsByName) {
			found = c
		}
	}
	return found
}

var (
	handingOver = text.SetOf("human handoff handover escalate")
	sayingNo    = text.SetOf("reject decline deny refuse block abort fail review moderate")
	waiting     = text.SetOf("wait sleep poll watch stdin output screenshot")
)

func (a *analysis) traitsOf(name string) toolTraits {
	definition := message.ToolDefinition{Name: name}
	if i := slices.IndexFunc(a.Tools, func(t message.ToolDefinition) bool { return t.Name == name }); i >= 0 {
		definition.Description = a.Tools[i].Description
	}
	if known, ok := a.traits.Load(definition); ok {
		return known.(toolTraits)
	}
	// An MCP client puts the server's name first.
	own := name[strings.LastIndex(name, "__")+1:]
	inferred := effect.Infer(effect.Tool{Name: own, Description: definition.Description})
	words := text.Words(own)
	t := toolTraits{effect: inferred.Class, waits: waiting.Any(words), shell: isShell(own)}
	t.refuses, t.deed = sayingNo.Any(words), deedIn(strings.Join(words, " "))
	t.handsOver = handingOver.Any(words) && inferred.Class != effect.Read
	t.usesRecord = inferred.Class != effect.Read && !t.handsOver && usesRecord(words, t.deed)
	for _, word := range words {
		if len(word) >= 3 {
			t.stems = append(t.stems, strings.Clone(text.Head(word, 5)))
		}
	}
	opensWithDeed := t.deed != nil && t.deed.whole && t.deed.isIn(words[0]) && inferred.Class != effect.Read
	t.writes = (inferred.Class == effect.Destructive || inferred.Class == effect.Write && inferred.Plain || opensWithDeed) && !t.handsOver
	a.traits.Store(message.ToolDefinition{Name: strings.Clone(name), Description: strings.Clone(definition.Description)}, t)
	return t
}

// matchesAny reports whether a tool's name fits a pattern, in which * stands for any text.
func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		parts := strings.Split(pattern, "*")
		rest, ok := strings.CutPrefix(name, parts[0])
		if len(parts) == 1 || !ok {
			return ok && rest == ""
		}
		for _, part := range parts[1 : len(parts)-1] {
			_, rest, ok = strings.Cut(rest, part)
			if !ok {
				return false
			}
		}
		return strings.HasSuffix(rest, parts[len(parts)-1])
	})
}

// arguments decodes a call's arguments, or returns nil.
func (c *call) arguments() (decoded map[string]any) {
	decoder := json.NewDecoder(strings.NewReader(c.Arguments))
	decoder.UseNumber()
	if decoder.Decode(&decoded) != nil {
		return nil
	}
	return decoded
}

// callEvidence returns the start of a call, masked.
func (a *analysis) callEvidence(c *call) string { return a.excerpt(c.Name+" "+c.Arguments, 0) }
