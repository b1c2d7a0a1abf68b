package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
)

// Draft is a lesson in a tool's or a user's own words. That text is not trusted, so only a person makes it live.
type Draft struct {
	Lesson string `json:"lesson"`
	// Conversations counts those that it was drawn from.
	Conversations int `json:"conversations"`
	// Rule found it. Tool and Refusal, or NeverRun, say what would break it.
	Rule     string   `json:"rule"`
	Tool     string   `json:"tool,omitempty"`
	Refusal  string   `json:"refusal,omitempty"`
	NeverRun []string `json:"never_run,omitempty"`

	// From is the first finding, and Scope and Channel are those of its conversation. A refusal has no scope: it is the same for all.
	From    Finding         `json:"-"`
	Scope   string          `json:"-"`
	Channel message.Channel `json:"-"`

	last *Summary
}

const (
	standingOrder = "standing_order"
	// recurring is in how many conversations a refusal must occur to be worth a lesson.
	recurring      = 3
	maxDraftsKept  = 2000
	maxDraftsShown = 20
)

// drafts gathers them by what they say, and to whom.
type drafts map[[2]string]*Draft

// add notes a finding of a conversation, if a lesson can be drafted from it.
func (d drafts) add(f Finding, in *Summary) {
	if in == nil || f.Rule != standingOrder && f.Rule != "tool_error" {
		return
	}
	key := [2]string{f.Group}
	if f.Rule == standingOrder {
		key = [2]string{text.Lower(f.Evidence), in.UnmaskedScope}
	}
	draft := d[key]
	if draft == nil {
		if draft = draftOf(f, in); draft == nil || len(d) == maxDraftsKept {
			return
		}
		d[[2]string{strings.Clone(key[0]), key[1]}] = draft
	}
	if draft.last != in {
		draft.Conversations++
		draft.last = in
	}
}

// passing are signs of a failure that the agent could not have foreseen.
var passing = []string{
	"not found", "no such", "does not exist",
	"timed out", "timeout", "rate limit", "too many requests", "unavailable", "internal", "connect",
	"went wrong", "unexpected", "gateway", "declined",
	"try again", "traceback", "exception", "exit code", "status code", "no message", "interrupted", "doesn't want", "denied", "{",
}

func draftOf(f Finding, in *Summary) *Draft {
	if f.Rule == standingOrder {
		f = f.Detached()
		programs := ProgramsRuledOut(f.Evidence)
		return &Draft{Lesson: f.Evidence, Rule: f.Rule, NeverRun: programs, From: f, Scope: in.UnmaskedScope, Channel: in.Channel}
	}
	refusal := strings.TrimPrefix(f.Group, f.Tool+": ")
	if text.ContainsAny(refusal, passing...) || strings.Count(refusal, " ") < 3 {
		return nil
	}
	f = f.Detached()
	lesson := fmt.Sprintf("Before you call %s, check that it will not refuse with: %q.", f.Tool, strings.ReplaceAll(refusal, "#", "…"))
	return &Draft{Lesson: lesson, Rule: f.Rule, Tool: f.Tool, Refusal: strings.Clone(refusal), From: f}
}

// worthKeeping returns the standing orders and the refusals that recur, the commonest first.
func (d drafts) worthKeeping() []*Draft {
	kept := []*Draft{}
	for _, draft := range d {
		if draft.Rule == standingOrder || draft.Conversations >= recurring {
			kept = append(kept, draft)
		}
	}
	slices.SortFunc(kept, func(a, b *Draft) int {
		return cmp.Or(b.Conversations-a.Conversations, cmp.Compare(a.Lesson, b.Lesson), cmp.Compare(a.Scope, b.Scope))
	})
	return kept[:min(len(kept), maxDraftsShown)]
}
