package assemble

import (
	"cmp"
	"slices"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/field"
	"github.com/septet/septet/internal/conversations/transcript/spill"
	"github.com/septet/septet/internal/conversations/transcript/timestamp"
)

// trace decides which of one trace's steps belong to which conversation.
// All its outlines come before its first step.
type trace struct {
	assembler          *Assembler
	id, session, scope string
	tools, agents      []*Outline
	spans              map[string]*Outline
	// wrappers has the ids of the spans with a call to the model below them, and whether such a call has its messages.
	wrappers map[string]bool
	// lastTool has, for the id of each span with tools below it, when the last of them started.
	lastTool map[string]int64
	// hasMessages means that some call to the model has its messages.
	hasMessages bool
	// fragments are the calls whose messages are still arriving one by one.
	fragments []*Step
	common    field.Common
}

// placeSpans moves steps from the sort of traces to that of conversations.
func (a *Assembler) placeSpans() error {
	t := &trace{}
	err := drain(a, traceSort, func(e spill.Entry, entry *traceEntry) error {
		if e.Key != t.id {
			if err := t.finish(e.Seq); err != nil {
				return err
			}
			t = &trace{assembler: a, id: e.Key, spans: map[string]*Outline{}}
		}
		switch {
		case entry.outline != nil:
			t.addOutline(entry.outline)
			return nil
		case entry.step.Kind == FragmentSpan:
			return t.addFragment(entry.step, e.Seq)
		}
		return t.place(entry.step, e.Seq)
	})
	if err != nil {
		return err
	}
	return t.finish(a.seq + 1)
}

func (t *trace) addOutline(o *Outline) {
	if o.Kind == FragmentSpan {
		t.hasMessages = t.hasMessages || o.HasMessages
	} else {
		t.spans[o.ID] = o
	}
	t.session = cmp.Or(t.session, o.Session)
	t.scope = cmp.Or(t.scope, o.Scope)
	if !o.isTool() && !o.isJudge() {
		t.common.Add(o.Fields)
	}
	o.Fields = nil
	if o.isTool() {
		t.tools = append(t.tools, o)
	} else if o.Agent {
		t.agents = append(t.agents, o)
	}
}

func (o *Outline) isTool() bool  { return o.Kind == ToolSpan }
func (o *Outline) isJudge() bool { return o.Kind == JudgeSpan }

// ancestors returns the spans above one, nearest first.
func (t *trace) ancestors(id string) (above []*Outline) {
	const maxDepth = 200 // parents can form a loop
	for o := t.spans[id]; o != nil && o.Parent != "" && len(above) < maxDepth; {
		o = t.spans[o.Parent]
		if o != nil {
			above = append(above, o)
		}
	}
	return above
}

// nestAgents puts each agent under the tool during which it ran. Some libraries record them side by side.
func (t *trace) nestAgents() {
	const maxPairs = 1 << 24
	if len(t.agents)*len(t.tools) > maxPairs {
		return
	}
	for _, agent := range t.agents {
		for _, tool := range t.tools {
			ranDuring := tool.From <= agent.From && agent.From < agent.To && agent.To <= tool.To
			if ranDuring && !slices.Contains(t.ancestors(tool.ID), agent) && !slices.Contains(t.ancestors(agent.ID), tool) {
				agent.Parent = tool.ID
			}
		}
	}
}

func (t *trace) findWrappers() {
	t.wrappers = map[string]bool{}
	for id, o := range t.spans {
		if o.Kind != ModelSpan {
			continue
		}
		t.hasMessages = t.hasMessages || o.HasMessages
		for _, above := range t.ancestors(id) {
			t.wrappers[above.ID] = t.wrappers[above.ID] || o.HasMessages
			if above.isTool() {
				break
			}
		}
	}
}

func (t *trace) findLastTools() {
	t.lastTool = map[string]int64{}
	for _, tool := range t.tools {
		for _, above := range t.ancestors(tool.ID) {
			t.lastTool[above.ID] = max(t.lastTool[above.ID], tool.From)
		}
		if t.spans[""] != nil { // Langfuse's row for the trace
			t.lastTool[""] = max(t.lastTool[""], tool.From)
		}
	}
}

// place gives a step to its conversation, unless it is no part of one.
func (t *trace) place(s *Step, seq int64) error {
	if t.wrappers == nil { // this is the first step, so every outline is known
		t.nestAgents()
		t.findWrappers()
		t.findLastTools()
	}
	above := t.ancestors(s.Span)
	if root := t.spans[""]; root != nil && s.Span != "" { // Langfuse's row for the trace
		above = append(above, root)
	}
	if s.Kind == JudgeSpan || slices.ContainsFunc(above, (*Outline).isJudge) || t.isRedundant(s, above) {
		return nil
	}
	s.trace = t.id
	s.conversation = cmp.Or(t.session, t.id)
	s.scope = t.scope
	s.fields = t.common.List()
	for _, o := range above {
		s.asked = cmp.Or(o.Asked, s.asked)
	}
	if i := slices.IndexFunc(above, (*Outline).isTool); i >= 0 {
		if !t.wrappers[above[i].ID] {
			return nil // a tool's inner workings
		}
		s.conversation += "/" + above[i].ID
		s.subagent = true
	}
	start := timestamp.SortKey(s.Start)
	last := len(s.Reply) - 1
	endsWithAnswer := last >= 0 && s.Reply[last].IsAgent() && !s.Reply[last].HasCalls()
	if t.lastTool[s.Span] == 0 || !endsWithAnswer || message.Any(s.Reply, (*message.Message).IsTool) {
		return t.addStep(s, start, seq)
	}
	// The span's answer came after the tools below it, whose results only their own spans hold.
	answer := *s
	answer.Prompt, answer.Reply = nil, s.Reply[last:]
	answer.Usage = message.Usage{}
	s.Reply = s.Reply[:last]
	return cmp.Or(t.addStep(s, start, seq), t.addStep(&answer, max(start, t.lastTool[s.Span])+1, seq))
}

func (t *trace) addStep(s *Step, order, seq int64) error {
	return t.assembler.sorters[sessionSort].Add(spill.Entry{Key: s.conversation, Order: order, Seq: seq, Data: encode(s)})
}

// isRedundant reports whether another span tells better what s does. Each layer of instrumentation records the same call.
func (t *trace) isRedundant(s *Step, above []*Outline) bool {
	switch s.Kind {
	case OtherSpan:
		return t.hasMessages || slices.ContainsFunc(above, func(o *Outline) bool { return o.HasMessages })
	case ModelSpan:
		hasMessagesBelow, isWrapper := t.wrappers[s.Span]
		if s.HasContent() {
			return hasMessagesBelow
		}
		return isWrapper || len(above) > 0 && above[0].Kind == ModelSpan && above[0].HasMessages
	}
	return false
}

// addFragment adds a message to its call, and places the call once it has its reply.
func (t *trace) addFragment(part *Step, seq int64) error {
	i := slices.IndexFunc(t.fragments, func(s *Step) bool { return s.Span == part.Span })
	if i < 0 {
		i = len(t.fragments)
		t.fragments = append(t.fragments, part)
	} else {
		t.fragments[i].Prompt = append(t.fragments[i].Prompt, part.Prompt...)
		t.fragments[i].Reply = part.Reply
	}
	if !message.Any(part.Reply, (*message.Message).IsAgent) {
		return nil
	}
	whole := t.fragments[i]
	whole.Kind = ModelSpan
	t.fragments = slices.Delete(t.fragments, i, i+1)
	t.assembler.answers.Add(whole.Answer())
	return t.place(whole, seq)
}

// finish places the calls that never got their reply.
func (t *trace) finish(seq int64) error {
	for _, s := range t.fragments {
		s.Kind = ModelSpan
		if err := t.place(s, seq); err != nil {
			return err
		}
	}
	return nil
}
