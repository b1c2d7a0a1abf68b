// Package workflow reads what visual builders export: n8n's workflows and Dify's apps. Start with Read.
// Each node that calls a model is an agent. Where a node stands on the canvas is never read.
package workflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/tokenizer"
	"github.com/septet/septet/internal/detect/prose"
	"github.com/septet/septet/internal/review/extract/client"
	"github.com/septet/septet/internal/review/extract/prompt"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// Is reports whether a document is a builder's export.
func Is(root *document.Node) bool { return isDify(root) || len(n8nWorkflows(root)) > 0 }

// Read adds the agents of an export, and its other steps if it has any agent.
func Read(f source.File, root *document.Node) {
	e := &export{file: f, names: text.Set{}, read: map[*document.Node]bool{}}
	if isDify(root) {
		e.readDify(root)
	}
	for _, workflow := range n8nWorkflows(root) {
		e.readN8n(workflow)
	}
	if len(fact.Only[*fact.Agent](f.Facts)) == 0 {
		f.Facts = nil
	}
}

// export is one file while it is being read.
type export struct {
	file  source.File
	names text.Set
	// read holds the values that some fact accounts for.
	read map[*document.Node]bool
	// editorKeys hold what only the builder's editor uses.
	editorKeys text.Set
}

// unique returns a node's title, with its id if an earlier node has that title.
func (e *export) unique(title, id string) string {
	if e.names[title] {
		title += " (" + id + ")"
	}
	e.names[title] = true
	return title
}

// take marks a value as accounted for, and returns it.
func (e *export) take(n *document.Node) *document.Node {
	e.read[n] = true
	return n
}

// addLimits adds the limits on turns and output among some options. A builder has a default for any timeout that is left out.
func (e *export) addLimits(f source.File, options *document.Node) {
	for _, option := range options.Members() {
		key := text.Snake(option.Key)
		limit := source.LimitOf(option, cmp.Or(limitKeys[key], key))
		if limit != nil && (limit.Measure == "turns" || limit.Measure == "output") {
			f.Add(limit, f.Local(option.Key), option.Key, f.Entry(e.take(option)))
		}
	}
}

// limitKeys gives the usual name of the limits that builders spell their own way.
var limitKeys = map[string]string{
	"max_tokens_to_sample": "max_tokens", "num_predict": "max_tokens",
	"max_iteration": "max_iterations", "maximum_iterations": "max_iterations",
}

// addDefaultTurns adds the limit that applies where a file sets none, so that setting one is compared with it.
func addDefaultTurns(f source.File, key string, turns float64, at *document.Node) {
	f.Add(&fact.Limit{Measure: "turns", Value: &turns}, f.Local(key), key, f.Entry(at))
}

// slot is a placeholder in a builder's own syntax.
type slot struct {
	name                 string
	start, end           int
	fromUser, perRequest bool
}

// addPrompt adds a prompt with its placeholders.
func addPrompt(f source.File, q source.Quote, name, role string, slots []slot) {
	p := prompt.Read(f, q, prompt.Prompt{ID: f.Local(name), Name: name, Role: role, Verbatim: true})
	if p == nil || len(slots) == 0 {
		return
	}
	isFenced := prose.Fences(q.Text)
	cacheEnded := false
	for _, s := range slots {
		added := fact.Slot{
			Part:           fact.Part{Name: s.name, Span: f.Within(q, s.start, s.end)},
			UserControlled: s.fromUser, PerRequest: s.perRequest || s.fromUser, Fenced: isFenced(s.start),
		}
		if added.PerRequest && !cacheEnded {
			cacheEnded = true
			added.TokensAfter = tokenizer.Count(q.Text[s.end:])
		}
		i := slices.IndexFunc(p.Slots, func(known fact.Slot) bool { return known.Name == s.name })
		if i < 0 {
			p.Slots = append(p.Slots, added)
		} else if p.Slots[i].Fenced && !added.Fenced { // one bare use is enough
			p.Slots[i].Fenced, p.Slots[i].Span = false, added.Span
		}
	}
}

// addRest adds the members of an object that no other fact accounts for, so that a change to one shows in the plan.
func (e *export) addRest(f source.File, object *document.Node) {
	for _, member := range object.Members() {
		if member.Key == "options" {
			e.addRest(f, member)
		} else if value := e.summary(member); value != "" && (!e.editorKeys[member.Key] || member.Key == "id") { // a nested id is a row's
			// What is nested may be a header or a body, with a password that is too weak to be masked.
			setting := &fact.Setting{Value: value, Variable: !source.IsScalar(member), Incidental: true}
			f.Add(setting, f.Local(member.Key), member.Key, f.Entry(member))
		}
	}
}

// addStep adds a node that calls no model, as one setting.
func (e *export) addStep(name string, at, settings *document.Node, kind string) {
	step := &fact.Setting{Value: kind + " " + e.summary(settings), Variable: true, Incidental: true}
	e.file.Add(step, "step "+name, "step "+name, e.file.Entry(at))
}

// addWires adds the nodes that one leads to.
func (e *export) addWires(name string, at *document.Node, targets []string) {
	if len(targets) > 0 {
		slices.Sort(targets)
		wires := &fact.Setting{Value: strings.Join(targets, ", "), Incidental: true}
		e.file.Add(wires, "after "+name, "after "+name, e.file.Entry(at))
	}
}

// summary spells out the values under a node that are not accounted for, in an order that saving the file again does not change.
func (e *export) summary(n *document.Node) string {
	if n == nil || e.read[n] {
		return ""
	}
	if source.IsScalar(n) {
		return n.Text
	}
	var parts []string
	for _, child := range n.Children {
		if value := e.summary(child); value != "" && !e.editorKeys[child.Key] {
			parts = append(parts, strings.TrimPrefix(child.Key+"="+value, "="))
		}
	}
	if n.Is(document.Object) {
		slices.Sort(parts)
	}
	return strings.Join(parts, " ")
}

// addServer adds an MCP server by its address.
func (e *export) addServer(f source.File, name string, at, address *document.Node) source.File {
	url := *e.take(address)
	url.Key = "url"
	entry := &document.Node{Kind: document.Object, Start: at.Start, End: at.End, Children: []*document.Node{&url}}
	return client.ReadServer(f, client.Server{Name: name, Node: entry})
}
