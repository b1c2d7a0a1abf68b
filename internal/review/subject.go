package review

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review/fact"
)

// subjects name a change after the first of these kinds of fact that it edits.
var subjects = []struct {
	kind  string
	facts []string
}{
	{"pack_change", []string{"pack"}},
	{"reviewer_change", []string{"reviewer"}},
	{"policy_edit", []string{"rule", "gate"}},
	{"catalog_change", []string{"decision", "intent"}},
	{"tool_change", []string{"tool"}},
	{"skill_update", []string{"role", "skill"}},
	{"prompt_change", []string{"prompt"}},
}

func subjectOf(t *Target, c *fact.Change) finding.Subject {
	short := func(commit, name string) string { return cmp.Or(text.Head(commit, 7), name) }
	subject := finding.Subject{
		Kind: "change", DiffRef: "git:repo@" + short(t.BaseCommit, t.BaseName) + ".." + short(t.HeadCommit, t.HeadName),
	}
	if t.submitted != nil {
		subject.DiffRef = t.submitted.DiffRef
	} else if t.Repo == nil || project.IsFolder(t.BaseName) && t.BaseCommit == "" {
		subject.DiffRef = "folder:" + t.BaseName + ".." + t.HeadName
	}
	if t.audit {
		subject.Kind = "audit"
		return subject
	}
	touched := map[string]bool{}
	for _, file := range c.Coverage.Read {
		touched[file] = true
	}
	edited := map[string][]fact.Pair{}
	var newTools []string
	for _, pair := range c.Pairs {
		h := pair.Latest().Head()
		if !touched[h.File] && h.Kind != "reviewer" {
			continue // it changed only through what it links to
		}
		edited[h.Kind] = append(edited[h.Kind], pair)
		now, isTool := pair.Now.(*fact.Tool)
		if isTool && now.Dialect != fact.PackDialect && (pair.Was == nil || fact.Value(pair.Was, "dialect") == fact.PackDialect) {
			newTools = append(newTools, now.Name)
		}
	}
	for _, s := range slices.Backward(subjects) {
		if slices.ContainsFunc(s.facts, func(kind string) bool { return len(edited[kind]) > 0 }) {
			subject.Kind = s.kind
		}
	}
	if packs := edited["pack"]; len(packs) > 0 {
		subject.PackID = packs[0].Latest().Head().Name
		subject.FromVersion, _ = fact.Value(packs[0].Was, "version").(string)
		subject.ToVersion, _ = fact.Value(packs[0].Now, "version").(string)
	}
	switch tools := edited["tool"]; {
	// A pack that is edited to take in a tool is part of adding that tool.
	case len(newTools) > 0 && (subject.PackID == "" || subject.FromVersion != ""):
		subject.Kind, subject.ToolName = "tool_addition", newTools[0]
	case subject.Kind == "tool_change" && len(tools) == 1:
		subject.ToolName = tools[0].Latest().Head().Name
	}
	return subject
}

// evidenceFor lists what a reviewer's envelope rests on: the decision records
// in the change, the places of its findings, and the decisions that settled any.
func evidenceFor(name string, c *fact.Change, r *Result) []string {
	refs := []string{}
	for _, pair := range c.Pairs {
		if record, ok := pair.Now.(*fact.Record); ok && !c.Audit {
			refs = append(refs, record.Name)
		}
	}
	for _, f := range r.Findings {
		if f.Reviewer == name {
			refs = append(refs, fmt.Sprintf("file:%s#L%d", f.File, f.Line))
		}
	}
	for _, answer := range r.Settled {
		if answer.Finding.Reviewer == name && answer.Decision.Action == gate.Defer {
			refs = append(refs, "adr:"+answer.Decision.File)
		}
	}
	slices.Sort(refs)
	return slices.Compact(refs)
}
