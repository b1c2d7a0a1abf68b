package flow

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/code/taint"
	"github.com/septet/septet/internal/detect/effect"
	"github.com/septet/septet/internal/detect/prose"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/review/fact"
)

// This file follows data outward: to logs, errors, replies and results.

var (
	// Alone, these as often mean a word of text, a page of results, or an object that hides its secret.
	vague = text.SetOf(`token tokens secret secrets credential credentials creds auth key keys pwd pass
		token_text token_str token_value`)
	disguises = text.SetOf(`mask masked redact redacted obfuscate obfuscated sanitize sanitized sanitise scrub scrubbed safe hash hashed
		truncate truncated has is missing show remember ask forgot require requires total count prompt`)
	// These often have a password in them.
	connections = text.SetOf(`connection_string connection_uri conn_str conn_string database_url db_url db_uri
		mongo_uri mongodb_uri redis_url`)
	configurations = text.SetOf("config configuration settings cfg conf")
)

// sensitivity judges a name.
func sensitivity(name string) taint.Class {
	words := text.Words(name)
	if len(words) == 0 || disguises.Any(words) {
		return taint.Given
	}
	switch last := words[len(words)-1]; {
	case strings.HasSuffix(strings.Join(words, "_"), "session_key"): // in an agent, the id of a conversation
		return taint.Given
	case last == "dsn", len(words) > 1 && connections[words[len(words)-2]+"_"+last]:
		return taint.Connection
	case last == "headers":
		return taint.Headers
	case configurations[last]:
		return taint.Configuration
	case strings.EqualFold(name, "authorization"), !vague[strings.Join(words, "_")] && !strings.HasSuffix(last, "s") && secret.IsName(name):
		return taint.Credential
	}
	return map[prose.Sensitivity]taint.Class{prose.Regulated: taint.Regulated, prose.Personal: taint.Personal}[prose.PersonalField(name)]
}

var sensitive = map[taint.Class]string{
	taint.Credential: "a credential", taint.Headers: "auth headers", taint.Environment: "the whole environment",
	taint.Regulated: "a government, health or payment value",
}

// speech adds what a function is the first to know arrives somewhere.
func (r *reader) speech(s *taint.Summary) {
	var found gathered
	for _, event := range s.Complete {
		// What an untouched file does by itself is not the change's, even if a new tool now calls it.
		if r.Untouched(s.Function.File.Path) && r.Untouched(event.In.File.Path) && event.Kind != "child" {
			continue
		}
		class := event.Origin.Class
		a := arrival{Event: event, source: string(class), name: event.Origin.Name, kind: "log", needs: library.Secret}
		a.protected = event.Marks.Has(library.Secret)
		switch {
		case event.Kind == "child":
			for _, tool := range r.reached[event.In] {
				a.kind, a.owner = "child", owner{tool, r.tools[tool]}
				found.add(a)
			}
		case class == taint.Outside:
			if inward, ok := assess(event); ok && (destinations[inward.kind] != "" || inward.isRooted()) {
				inward.source, inward.name = a.source, a.name
				found.add(inward)
			}
		case class == taint.Redacted, (class == taint.Configuration || class == taint.Connection) && event.Kind != "user":
			found.add(a)
		case !class.IsBulky():
			r.statement(event.Site, event.Kind, event.Taint)
		}
	}
	r.addFlows(found)
	for _, exit := range s.Exits {
		if !r.Untouched(s.Function.File.Path) {
			r.httpError(s, exit)
		}
	}
}

// results follows data into what a tool returns.
func (r *reader) results(e entry, s *taint.Summary) {
	var found gathered
	for _, exit := range s.Exits {
		if !exit.Node.Is(syntax.Return) {
			continue
		}
		site := taint.Site{In: e.fn, Node: exit.Node, Name: "the result"}
		for _, t := range exit.Value.Taints() {
			a := arrival{Event: taint.Event{Taint: t, Site: site}, source: string(t.Origin.Class), name: t.Origin.Name, kind: "result"}
			switch t.Origin.Class {
			case taint.Traceback:
				r.reach(e.fn, "")
				r.statement(site, "result", t)
			case taint.Body, taint.File, taint.Capped:
				a.needs = library.Size
			case taint.Credential, taint.Environment, taint.Configuration, taint.Redacted:
				a.needs = library.Secret
			default:
			}
			a.protected = t.Marks.Has(a.needs)
			for _, by := range r.owners(e, exit.Case) {
				// To hand back what the model gave reveals nothing.
				a.owner = by
				if a.needs != 0 && parameterOf(by.tool, []string{a.name}) == nil && r.mayBeLarge(by, t.Origin) {
					found.add(a)
				}
			}
		}
	}
	r.addFlows(found)
}

// mayBeLarge is false for the answer to a write, for a file that the model does not choose, and for what is read far from the tool.
func (r *reader) mayBeLarge(by owner, origin *taint.Origin) bool {
	if origin.Class != taint.Body && origin.Class != taint.File {
		return true
	}
	writes := by.tool != nil && by.tool.Effect().Rank() >= effect.Write.Rank()
	return !writes && r.near[reach{by.name, origin.In}] && (origin.Class == taint.Body || r.choosesFile[by.name])
}

// httpError notes a result or an error in the handler of an HTTP library's exception,
// so that a change which starts to pass its text on is seen.
func (r *reader) httpError(s *taint.Summary, exit taint.Exit) {
	handler := taint.Site{In: s.Function, Node: exit.Block.Catch}
	if handler.Node == nil || !r.CatchesHTTP(handler) {
		return
	}
	sink := "result"
	if exit.Node.Is(syntax.Raise) {
		sink = "error"
	}
	site := taint.Site{In: s.Function, Node: exit.Node}
	statement := r.statementAt(site, sink)
	statement.HTTPError = slices.ContainsFunc(exit.Value.Taints(), func(t taint.Taint) bool { return t.Origin.Class == taint.HTTPError })
	if caught := " " + text.Clip(s.Function.File.Source(handler.Node.Type), 80); !strings.HasSuffix(statement.ID, caught) {
		statement.ID += caught
	}
}

func (r *reader) statementAt(site taint.Site, sink string) *fact.Statement {
	s := r.statements[site.Node]
	if s == nil {
		s = &fact.Statement{Sink: sink, InScript: code.IsScript(site.In.File.Path)}
		r.statements[site.Node] = s
		r.add(site, s, sink, sink)
	}
	s.Tools = r.reached[site.In]
	return s
}

// statement notes one thing that reaches a sink.
func (r *reader) statement(site taint.Site, sink string, t taint.Taint) {
	class, name := t.Origin.Class, t.Origin.Name
	// A result or a reply may hold what was asked for, and a log is where a stack trace belongs.
	isKept := sink != "result" && sink != "user"
	isTrace := class == taint.Traceback && (!isKept || sink == "error")
	isSensitive := isKept && !t.Marks.Has(library.Secret) && (sensitive[class] != "" || class == taint.Personal)
	if !isTrace && !isSensitive {
		return
	}
	s := r.statementAt(site, sink)
	part := fact.Part{Name: name, Span: r.span(site.In, mention(site, name))}
	switch {
	case isTrace && s.Traceback:
		s.DebugOnly = s.DebugOnly && t.Marks.Has(library.Debug)
	case isTrace:
		s.Traceback, s.DebugOnly = true, t.Marks.Has(library.Debug)
		s.ID += " traceback"
	case class == taint.Personal && !slices.Contains(s.Personal, part):
		s.Personal = append(s.Personal, fact.Part{Name: name[strings.LastIndexByte(name, '.')+1:], Span: part.Span})
	case class != taint.Personal && !slices.ContainsFunc(s.Sensitive, func(known fact.Note) bool { return known.Name == name }):
		s.Sensitive = append(s.Sensitive, fact.Note{Part: part, Text: sensitive[class]})
		s.ID += " " + name
	}
	if s.Steps == nil {
		for _, step := range t.Trail.Steps() {
			isHere := step.In == site.In && step.Node.Start >= site.Node.Start && step.Node.End <= site.Node.End
			if !isHere && step.Marks == 0 {
				s.Steps = withStep(s.Steps, r.describe(step))
			}
		}
	}
}

// mention returns where a statement names a value, or else the whole statement.
func mention(site taint.Site, name string) *syntax.Node {
	found := site.Node
	site.Node.Walk(func(n *syntax.Node) bool {
		if found == site.Node && n.End-n.Start == len(name) && site.In.File.Source(n) == name {
			found = n
		}
		return found == site.Node
	})
	return found
}
