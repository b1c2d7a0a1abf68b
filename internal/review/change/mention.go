package change

import (
	"strings"
	"sync"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/fact"
)

// addMentions adds a fact for each wanted tool that a file's lists, references or prompts name, once for each owner.
func addMentions(v *version, tools map[string]*fact.Tool, isWanted func(name string) bool) {
	seen := map[string]*fact.Mention{}
	add := func(in *fact.Header, name string, span func() text.Span) {
		if !isWanted(name) {
			return
		}
		if first := seen[in.Owner+name]; first != nil {
			if first.Removed {
				addPlace(first, span)
			}
			return
		}
		id := strings.TrimSpace(in.Owner + " " + name)
		exists := tools[name] != nil
		mention := &fact.Mention{Header: mentionHeader(in, id, name, span()), Target: fact.TargetTool, Exists: exists, Removed: !exists}
		seen[in.Owner+name] = mention
		v.Facts = append(v.Facts, mention)
	}
	index := sync.OnceValue(func() *text.Index { return text.NewIndex(v.Text) })
	for _, f := range v.Facts {
		h := f.Head()
		itself := func() text.Span { return h.SpanOf("self") }
		switch f := f.(type) {
		case *fact.Grant:
			if grantsOwnTool(f) {
				add(h, f.Tool, itself)
			}
		case *fact.Reference:
			if f.Relation == fact.ToTool {
				add(h, f.Name, itself)
			}
		case *fact.Prompt:
			for _, at := range identifier().FindAllStringIndex(f.Text, -1) {
				start, end := at[0], at[1]
				if name := withoutServer(f.Text[start:end]); isWanted(name) && namesTool(f.Text, start, end) {
					add(h, name, func() text.Span { return locate(index(), v.Text, h, f.Text, start, end) })
				}
			}
		}
	}
	for _, n := range adviceToMissing(v, tools) {
		add(n.in, n.name, func() text.Span { return locate(index(), v.Text, n.in, n.text, n.start, n.end) })
	}
}

// grantsOwnTool is false for a server's list and a client's settings, which name tools from elsewhere.
func grantsOwnTool(g *fact.Grant) bool {
	return g.Rule != fact.Deny && g.Owner != "" && !strings.HasPrefix(g.Owner, "server")
}

// noteRenamedTools gives the mentions of a tool its new name. Two tools may be paired for having
// the same parameters, which does not show that one can stand in for the other, so the description must agree.
func noteRenamedTools(pairs []fact.Pair) {
	renamed := map[string]string{}
	for _, pair := range pairs {
		was, _ := pair.Was.(*fact.Tool)
		now, _ := pair.Now.(*fact.Tool)
		if was != nil && now != nil && was.Name != now.Name && was.Description != "" && was.Description == now.Description {
			renamed[was.Name] = now.Name
		}
	}
	for _, pair := range pairs {
		if mention, ok := pair.Now.(*fact.Mention); ok && mention.Removed && mention.Target == fact.TargetTool {
			mention.Renamed = renamed[mention.Name]
		}
	}
}

func mentionHeader(in *fact.Header, id, name string, span text.Span) fact.Header {
	h := fact.Header{Kind: "mention", ID: id, Name: name, File: in.File, Owner: in.Owner, Agent: in.Agent}
	h.Mark("self", span)
	return h
}

var identifier = text.Pattern(`[\pL_][\pL\d_]*(?:[.-][\pL\d_]+)*`)

// withoutServer returns the tool of a name such as mcp__server__tool, and any other name as it is.
func withoutServer(name string) string {
	if i := strings.LastIndex(name, "__"); i >= 0 {
		return name[i+2:]
	}
	return name
}

// namesTool tells a tool called "search" from the verb, and an order from a remark about the past.
func namesTool(prompt string, start, end int) bool {
	if speaksOfThePast(prompt, start, end) {
		return false
	}
	before, word, after := prompt[:start], prompt[start:end], prompt[end:]
	isIdentifier := len(text.Words(word)) > 1 && !strings.Contains(word, "-")
	isCode := strings.HasSuffix(before, "`") && strings.HasPrefix(after, "`")
	isCall := strings.HasPrefix(after, "(") && !strings.HasPrefix(after, "(s)")
	return isIdentifier || isCode || isCall || strings.HasPrefix(strings.TrimLeft(after, `"'*`), " tool")
}

// lineNear returns the line around a range, or the near part of a long one.
func lineNear(content string, start, end int) string {
	const reach = 200
	near := content[max(0, start-reach):min(len(content), end+reach)]
	from, to := text.LineAround(near, min(start, reach))
	return near[from:to]
}

func speaksOfThePast(content string, start, end int) bool {
	line := text.Lower(lineNear(content, start, end))
	return text.ContainsAny(line, "deprecated", "renamed", "no longer", "was removed", "been removed", "formerly")
}

// locate returns where a range of a fact's text stands in its file. Escapes shift
// offsets, so it looks for the occurrence of the word that has as many before it.
func locate(index *text.Index, source string, in *fact.Header, content string, start, end int) text.Span {
	word := content[start:end]
	at := index.Offset(in.Line, in.Column)
	if description, ok := in.Spans["description"]; ok && description.Line < in.Line {
		at = index.Offset(description.Line, description.Column)
	}
	for range strings.Count(content[:start], word) + 1 {
		next := strings.Index(source[at:], word)
		if next < 0 {
			return in.SpanOf("self")
		}
		at += next + len(word)
	}
	return index.Span(at-len(word), at)
}
