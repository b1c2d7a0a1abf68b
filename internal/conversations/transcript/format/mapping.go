package format

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/field"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
	"github.com/septet/septet/internal/project/config"
)

// mapping reads a format that differs from plain chat messages only in where it keeps things. What it does not name
// is looked for under the usual names.
type mapping struct {
	config.Mapping
	match, skip, failed                    []condition
	messages                               []path
	id, scope, outcome                     path
	fields                                 []namedPath
	role, text, user, agent, time          path
	calls, tool, arguments, result, callID path
	// roles has its keys in lower case.
	roles map[string]string

	// list and adjust, if set, do for a built-in format what no path can.
	list   func(record lazyjson.Value) []lazyjson.Value
	adjust func(record, item lazyjson.Value, found *chat.Mapped)
}

type namedPath struct {
	name string
	path path
}

func newMapping(c config.Mapping) *mapping {
	m := &mapping{
		Mapping: c, match: conditionsOf(c.Match), skip: conditionsOf(c.Skip), failed: conditionsOf(c.Failed),
		id: pathOf(c.ID), scope: pathOf(c.Scope), outcome: pathOf(c.Outcome), fields: []namedPath{{"version", pathOf(c.Version)}},
		role: pathOf(c.Role), text: pathOf(c.Text), user: pathOf(c.User), agent: pathOf(c.Agent), time: pathOf(c.Time),
		calls: pathOf(c.Calls), tool: pathOf(c.Tool), arguments: pathOf(c.Arguments), result: pathOf(c.Result), callID: pathOf(c.CallID),
		roles: map[string]string{},
	}
	for _, written := range c.Messages {
		m.messages = append(m.messages, pathOf(written))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Fields)) {
		m.fields = append(m.fields, namedPath{name, pathOf(c.Fields[name])})
	}
	for value, role := range c.Roles {
		m.roles[strings.ToLower(value)] = role
	}
	return m
}

func (m *mapping) format() Format {
	return Format{Names: []string{m.Name}, Claims: m.claims, Decode: m.decode}
}

func (m *mapping) isOneMessageEach() bool { return m.messages == nil && m.list == nil }

// claims goes by the mapping's conditions if it has any, and otherwise by whether its paths lead anywhere.
func (m *mapping) claims(v lazyjson.Value) bool {
	for _, c := range m.match {
		if !c.holds(v) {
			return false
		}
	}
	switch {
	case m.match != nil:
		return true
	case m.id != nil && !m.id.isIn(v):
		return false
	case m.isOneMessageEach():
		return m.fits(v)
	}
	return slices.ContainsFunc(m.itemsOf(v), m.fits)
}

func (m *mapping) fits(item lazyjson.Value) bool {
	if m.user != nil || m.agent != nil {
		return m.user.isIn(item) || m.agent.isIn(item)
	}
	hasContent := m.text == nil || m.text.isIn(item) || m.tool.isIn(item) || m.result.isIn(item) || m.calls.isIn(item)
	return item.IsObject() && (m.role == nil || m.role.isIn(item)) && hasContent
}

func (m *mapping) itemsOf(record lazyjson.Value) (items []lazyjson.Value) {
	if m.list != nil {
		return m.list(record)
	}
	for _, p := range m.messages {
		found := p.in(record).Embedded()
		if found.IsObject() {
			items = append(items, found)
		}
		items = slices.AppendSeq(items, found.Items())
	}
	return items
}

func (m *mapping) decode(rec *Record, v lazyjson.Value) {
	h := chat.HeadingOf(v)
	h.Scope = cmp.Or(m.scope.textIn(v), h.Scope)
	h.Session = cmp.Or(m.id.textIn(v), h.Session)
	d := chat.Dialog{Report: &rec.Report}
	d.Stamp.Line = rec.Line
	d.Stamp.Time, d.Stamp.Swapped = rec.RecordTime(v, rec.Line)
	if m.isOneMessageEach() {
		m.addMessage(&d, v, v)
		m.finish(&d)
		m.holdRow(rec, v, h, &d)
		return
	}
	d.AddSystem(h.System)
	for _, item := range m.itemsOf(v) {
		d.Stamp.Line = rec.LineOf(item)
		m.addMessage(&d, v, item)
		d.Stamp.Turn++
	}
	d.EndList(d.Messages)
	if !m.Complete {
		rest := chat.Leftover{Value: v, Line: rec.Line, WasRead: true, Unanswered: d.EndsWithUser()}
		for _, p := range m.messages {
			rest.Mapped = append(rest.Mapped, p.in(v))
		}
		d.Leave(rest)
	}
	m.finish(&d)
	if len(d.Messages) == 0 { // as in a call that nobody picked up
		return
	}
	chat.PairCalls(d.Messages)
	fields, outcome := m.describe(v)
	rec.AddConversation(&message.Conversation{
		ID: cmp.Or(m.id.textIn(v), h.ID, h.Session, rec.Place()), File: rec.File.Path, Line: rec.Line, Format: m.Name, Channel: m.channel(),
		Scope: h.Scope, Messages: d.Messages, Tools: chat.ToolsOf(h.Tools), Usage: d.Usage, Fields: fields.Map(), Outcome: outcome,
	})
}

func (m *mapping) channel() message.Channel { return cmp.Or(message.Channel(m.Channel), message.Chat) }

func (m *mapping) holdRow(rec *Record, v lazyjson.Value, h chat.Heading, d *chat.Dialog) {
	if len(d.Messages) == 0 {
		return
	}
	if h.Session == "" && h.Scope == "" && m.role == nil { // nothing joins the exchange to another
		h.Session = rec.Place()
	}
	row, key := rec.rowFor(h)
	row.Format, row.Channel = m.Name, m.channel()
	row.Messages, row.Usage = d.Messages, d.Usage
	row.Fields, row.Outcome = m.describe(v)
	if h.Scope == "" && h.Session == "" {
		row.Labels = chat.LabelsOf(v)
	}
	rec.HoldRow(key, row.TimeOrder(), row)
}

// describe returns what a record says of its whole conversation.
func (m *mapping) describe(v lazyjson.Value) (fields field.List, outcome *message.Outcome) {
	for _, f := range m.fields {
		fields.Set(f.name, f.path.textIn(v))
	}
	var taken []string
	for _, p := range [...]path{m.id, m.scope, m.role, m.text, m.user, m.agent, m.time, m.tool, m.arguments, m.result, m.callID} {
		for _, r := range p {
			taken = append(taken, r.whole, r.steps[len(r.steps)-1])
		}
	}
	fields.AddRecord(v, taken...)
	if _, name := m.outcome.find(v); m.outcome.textIn(v) != "" {
		outcome = field.OutcomeOf(strings.Clone(name), text.Clip(m.outcome.textIn(v), 80), m.Scale)
	}
	return fields, outcome
}

func (m *mapping) finish(d *chat.Dialog) {
	d.Finish()
	for i := range d.Messages {
		if said := &d.Messages[i]; m.HTML && !said.IsTool() && said.Text != "" {
			said.Text = textOfHTML(said.Text)
			said.Opaque = said.Opaque || said.Text == ""
		}
	}
}

// textOfHTML returns the words of a message that is written in HTML, with a line for each block.
func textOfHTML(source string) string {
	var words strings.Builder
	for tokens := html.NewTokenizer(strings.NewReader(source)); tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); {
		case token.Type == html.TextToken:
			words.WriteString(token.Data)
		case token.Data == "br", token.Type == html.EndTagToken && htmlBlocks[token.Data]:
			words.WriteByte('\n')
		}
	}
	return strings.TrimSpace(words.String())
}

var htmlBlocks = text.SetOf("p div li tr h1 h2 h3 h4 h5 h6 pre blockquote")
