package packet

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/fact"
)

var namedKinds = text.SetOf("tool skill server decision gate intent pack playbook budget model_profile sandbox control role")

// isNamed reports whether other files can refer to a fact by a name that no ordinary word could be taken for.
func isNamed(h *fact.Header) bool {
	name := h.Name
	return namedKinds[h.Kind] && len(name) > 3 && (strings.ContainsAny(name, "_-.") || strings.ContainsFunc(name[1:], unicode.IsUpper))
}

// addWords adds the words and identifiers in s to a set. Of a dotted name it adds the whole and each part.
func addWords(words text.Set, s string) {
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.", r)
	}) {
		words[strings.Trim(word, "-.")] = true
		for part := range strings.SplitSeq(word, ".") {
			words[part] = true
		}
	}
}

// linked describes the unchanged facts that a part names or lies in, and quotes the unchanged prompts that name its facts.
func (c Change) linked(p part) (lines []string) {
	files, words := p.files(), text.Set{}
	for _, r := range p.rows {
		addWords(words, r.text)
	}
	var names []string
	for _, pair := range c.Pairs {
		for _, f := range []fact.Fact{pair.Was, pair.Now} {
			if f != nil && isNamed(f.Head()) && slices.Contains(files, f.Head().File) {
				names = append(names, f.Head().Name)
			}
		}
	}
	enclosing := c.enclosingTools(p)
	for _, f := range c.Unchanged {
		h := f.Head()
		if prompt, ok := f.(*fact.Prompt); ok && !slices.Contains(files, h.File) {
			lines = append(lines, linesNaming(prompt, names)...)
		}
		if (isNamed(h) && words[h.Name] || enclosing[f]) && !showsLine(p.rows, h.File, h.Line) {
			lines = append(lines, oneLine(fmt.Sprintf("%s %s in %s: %s", h.Kind, h.Name, h.File, text.Clip(describe(f), 700))))
		}
	}
	return lines
}

func linesNaming(prompt *fact.Prompt, names []string) (lines []string) {
	for line := range strings.SplitSeq(prompt.Text, "\n") {
		words := text.Set{}
		addWords(words, line)
		if words.Any(names) {
			lines = append(lines, oneLine(fmt.Sprintf("prompt %s says: %s", prompt.File, line)))
		}
	}
	return lines
}

// enclosingTools returns the unchanged tools that are the nearest above a changed line. A long body hides its tool's description.
func (c Change) enclosingTools(p part) map[fact.Fact]bool {
	byFile := map[string][]*fact.Tool{}
	for _, tool := range fact.Only[*fact.Tool](c.Unchanged) {
		byFile[tool.File] = append(byFile[tool.File], tool)
	}
	enclosing := map[fact.Fact]bool{}
	for _, r := range p.rows {
		var nearest *fact.Tool
		for _, tool := range byFile[r.file] {
			if r.action != fact.Same && tool.Line <= r.line && (nearest == nil || tool.Line > nearest.Line) {
				nearest = tool
			}
		}
		if nearest != nil {
			enclosing[nearest] = true
		}
	}
	return enclosing
}

// toolsByEffect names every tool of the agents that some files belong to, since a risk often lies in what a tool is combined with.
func (c Change) toolsByEffect(files []string) (lines []string) {
	facts, agents := c.Head(), text.Set{}
	for _, f := range facts {
		if h := f.Head(); slices.Contains(files, h.File) && (h.Kind == "tool" || h.Kind == "prompt" || h.Kind == "skill") {
			agents[h.Agent] = true
		}
	}
	byEffect := map[string][]string{}
	for _, tool := range fact.Only[*fact.Tool](facts) {
		if agents[tool.Agent] {
			effect := string(tool.Effect())
			byEffect[effect] = append(byEffect[effect], tool.Name)
		}
	}
	for _, effect := range []string{"destructive", "write", "unknown", "read"} {
		for names := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(byEffect[effect]))), 12) {
			lines = append(lines, oneLine(effect+": "+strings.Join(names, ", ")))
		}
	}
	return lines
}

// flowsThrough describes the flows of arguments that pass through a part, with what guards each.
func (c Change) flowsThrough(p part) (lines []string) {
	for _, flow := range fact.Only[*fact.Flow](c.Head()) {
		passes := showsLine(p.rows, flow.File, flow.Line) || slices.ContainsFunc(flow.Steps, func(step fact.Step) bool {
			return showsLine(p.rows, step.File, step.Span.Line)
		})
		if !passes || flow.Source != "argument" {
			continue
		}
		var guards []string
		for _, step := range slices.Concat(flow.Guards, flow.Sanitisers) {
			guards = append(guards, step.Name)
		}
		guarded := cmp.Or(strings.Join(guards, ", "), "nothing")
		const form = "%s of tool %s reaches %s (%s) at %s:%d, past %s"
		lines = append(lines, oneLine(fmt.Sprintf(form, flow.Name, flow.Tool, flow.Sink, flow.SinkKind, flow.File, flow.Line, guarded)))
	}
	return lines
}

// bookkeeping lists the fields that a fact holds for Septet's own use.
var bookkeeping = text.SetOf(`kind id file line column span spans agent unresolved wants tokens dialect
	has_schema declared_rank effect_is_plain effect_reason`)

// describe returns a fact as JSON, without its name, its bookkeeping and its empty fields.
func describe(f fact.Fact) string {
	var fields map[string]any
	encoded, _ := json.Marshal(f)        // facts are plain data
	_ = json.Unmarshal(encoded, &fields) // and were just encoded
	delete(fields, "name")
	encoded, _ = json.Marshal(pruned(fields))
	return string(encoded)
}

// pruned removes bookkeeping and empty fields from a JSON value, and returns nil if nothing is left.
func pruned(value any) any {
	switch v := value.(type) {
	case map[string]any:
		for key := range v {
			v[key] = pruned(v[key])
			if v[key] == nil || bookkeeping[key] {
				delete(v, key)
			}
		}
		if len(v) == 0 {
			return nil
		}
	case []any:
		for i := range v {
			v[i] = pruned(v[i])
		}
		if len(v) == 0 {
			return nil
		}
	case bool, string:
		if v == false || v == "" {
			return nil
		}
	}
	return value
}
