package tool

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/shell"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// This file reads the tools that are a template of a command or a script.

var (
	placeholder = text.Pattern(`\{\{-?\s*\.?([A-Za-z_]\w*)([^{}]*)\}\}`)
	// A template sets these names itself.
	localName = text.Pattern(`\{%-?\s*(?:set|for)\s+(\w+)`)
	notNames  = text.SetOf("env if else end range with")
	quoter    = text.Pattern(`\|\s*(?:\w*quote|int|float)\b`)
	// runsNext ends the text before a word that is itself run as a command.
	runsNext = text.Pattern(`(?:\beval|\b(?:ba|z|da)?sh\s+-\w*c)\s+$`)
)

// commandOf returns the template that a definition runs, or nil.
func commandOf(body *document.Node) *document.Node {
	if command := body.Get("command", "script"); command.Is(document.String) {
		return command
	}
	return nil
}

// gapsIn lists the placeholders of a command. Some runtimes quote each value and some do not, so a bare one is unsure.
// Quotes around it are unsafe either way: the value ends them, or they undo the runtime's own.
func gapsIn(command *document.Node) []Gap {
	locals := text.Set{}
	for _, match := range localName().FindAllStringSubmatch(command.Text, -1) {
		locals[match[1]] = true
	}
	var gaps []Gap
	var state quoting
	from := 0
	for _, at := range placeholder().FindAllStringSubmatchIndex(command.Text, -1) {
		before := command.Text[from:at[0]]
		state.read(before)
		from = at[1]
		name, filters := command.Text[at[2]:at[3]], command.Text[at[4]:at[5]]
		if locals[name] || notNames[name] {
			continue
		}
		gap := Gap{Argument: name, Template: command, Start: at[0], End: at[1]}
		if !state.isQuoted() && !runsNext().MatchString(before) {
			gap.Safe = quoter().MatchString(filters)
			gap.Unsure = !gap.Safe
		}
		gaps = append(gaps, gap)
	}
	return gaps
}

// quoting holds the quotes, substitutions and comments that are open at some point of a command, as the byte that ends each.
type quoting struct{ open []byte }

func (q *quoting) innermost() byte {
	if len(q.open) == 0 {
		return 0
	}
	return q.open[len(q.open)-1]
}

func (q *quoting) isQuoted() bool { return q.innermost() == '"' || q.innermost() == '\'' }

func (q *quoting) read(s string) {
	for i := 0; i < len(s); i++ {
		c, within := s[i], q.innermost()
		switch {
		case c == within && within != 0:
			q.open = q.open[:len(q.open)-1]
		case within == '\'', within == '\n':
		case c == '\\':
			i++
		case strings.HasPrefix(s[i:], "$("):
			q.open = append(q.open, ')')
			i++
		case within == '"':
		case c == '"', c == '\'':
			q.open = append(q.open, c)
		case c == '#' && (i == 0 || strings.IndexByte(" \t\n", s[i-1]) >= 0):
			q.open = append(q.open, '\n')
		}
	}
}

// withCommand gives a definition the arguments of its command, and those that it describes in a mapping by name.
func withCommand(d definition) definition {
	command := commandOf(d.body)
	if d.input.Has("properties") {
		return d
	}
	var arguments []Argument
	for _, entry := range slices.Concat(d.input.Members(), d.input.Items()) {
		arguments = append(arguments, Argument{
			Name: cmp.Or(entry.Key, entry.Get("name").Str()), Type: entry.Get("type").Str(), Description: entry.Get("description").Str(),
			Optional: entry.Get("required").False(), At: entry,
		})
	}
	for _, gap := range gapsIn(command) {
		hasDefault := strings.Contains(command.Text[gap.Start:gap.End], "default(")
		arguments = append(arguments, Argument{Name: gap.Argument, Optional: hasDefault, At: command})
	}
	d.input, d.arguments = nil, listed(arguments)
	return d
}

var (
	streams = text.Pattern(`(?m)(?:^|[;&|])\s*((?:docker|podman) (?:stats|events)\b|watch |ping |` +
		`(?:tail|journalctl|(?:docker|podman|kubectl|oc)(?: compose)? logs)\b[^;&|\n]* (?:-f|--follow)(?:\s|$)|` +
		`(?:kubectl|oc) get\b[^;&|\n]* (?:-w|--watch)(?:\s|$)|kubectl port-forward\b)`)
	endsStream = text.Pattern(`(?m)timeout|--no-stream|--until|--pid|ping .*-[cnw] ?[\d{]|\|\s*head\b|\s-m ?\d|&\s*$|\bkill\b`)
)

// endlessPart returns the part of a command that runs until it is stopped, or "".
func endlessPart(command string) string {
	match := streams().FindStringSubmatch(command)
	if match == nil || endsStream().MatchString(command) {
		return ""
	}
	return strings.TrimSpace(match[1])
}

// readCommand adds what a tool runs, and where its arguments go.
func readCommand(f source.File, t *fact.Tool, command *document.Node) {
	AddFlows(f, t, gapsIn(command), func(Gap) string { return "shell" })
	f = f.Inside("tool", t.Name)
	f.Add(&fact.Setting{Value: command.Text, Incidental: true}, f.Local(command.Key), command.Key, f.Key(command))
	if endless := endlessPart(command.Text); endless != "" {
		f.Add(&fact.Lapse{Class: "endless_command", Tools: []string{t.Name}}, f.Local("endless command"), endless, f.Entry(command))
	}
	for _, hazard := range shell.Hazards(command.Text) {
		f.AddHazard(hazard, false, f.Within(source.QuoteOf(command), hazard.Start, hazard.End))
	}
}
