package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/septet/septet/internal/base/text"
)

// walker follows flows through parsed shell. Its methods take what a part is
// given on its standard input, and return what it writes to its output.
type walker struct {
	*finder
	parsed string
	base   int // where parsed starts in the finder's source
}

func (w walker) spanOf(n syntax.Node) span {
	at := spanOf(w.parsed, n)
	return span{w.base + at.start, w.base + at.end}
}

func (w walker) statements(all []*syntax.Stmt, in flow) flow {
	var out flow
	for _, statement := range all {
		out = out.with(w.statement(statement, in))
	}
	return out
}

func (w walker) statement(s *syntax.Stmt, in flow) flow {
	for _, redirect := range s.Redirs {
		in = w.redirectInput(redirect, in)
	}
	out := w.command(s.Cmd, in)
	for _, redirect := range s.Redirs {
		out = w.redirectOutput(redirect, out)
	}
	return out
}

func (w walker) command(command syntax.Command, in flow) flow {
	switch c := command.(type) {
	case nil: // $(<file)
		return in
	case *syntax.CallExpr:
		return w.callExpression(c, in)
	case *syntax.BinaryCmd:
		if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
			return w.pipe(c.X, c.Y, in)
		}
	case *syntax.FuncDecl:
		w.declare(c)
		return flow{}
	}
	// Any group, branch or loop hands its input to each of its parts.
	var out flow
	syntax.Walk(command, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Stmt:
			out = out.with(w.statement(n, in))
		case *syntax.Assign:
			w.assign(n, in)
		case *syntax.WordIter:
			w.iterate(n, in)
		case *syntax.Word:
			w.word(n, in)
		default:
			return true
		}
		return false
	})
	return out
}

func (w walker) pipe(from, to *syntax.Stmt, in flow) flow {
	passed := w.statement(from, in)
	for _, stage := range []*syntax.Stmt{from, to} {
		switch stage.Cmd.(type) {
		case nil, *syntax.CallExpr, *syntax.BinaryCmd:
		default: // half a group would be hard to read
			passed.span = passed.covering(w.spanOf(stage.Cmd))
		}
	}
	return w.statement(to, passed)
}

func (w walker) declare(declaration *syntax.FuncDecl) {
	outer := w.declaring
	declared := &function{}
	w.declaring = declared
	declared.output = w.statement(declaration.Body, flow{content: functionInput, span: w.spanOf(declaration)})
	w.declaring = outer
	if declaration.Name != nil {
		w.functions[declaration.Name.Value] = declared
	}
}

func (w walker) redirectInput(r *syntax.Redirect, in flow) flow {
	switch {
	case r.Op == syntax.RdrIn:
		return w.contentOf(w.word(r.Word, in))
	case r.Op == syntax.WordHdoc:
		given := w.word(r.Word, in)
		return given.flow.with(flow{printed: given.quoted})
	case r.Hdoc != nil:
		return w.word(r.Hdoc, in).flow.with(flow{printed: []span{w.spanOf(r.Hdoc)}})
	}
	return in
}

func (w walker) redirectOutput(r *syntax.Redirect, out flow) flow {
	writes := r.Op == syntax.RdrOut || r.Op == syntax.AppOut || r.Op == syntax.RdrClob || r.Op == syntax.RdrAll
	if !writes || r.N != nil && r.N.Value != "1" {
		return out
	}
	target := w.word(r.Word, out)
	switch {
	case text.ContainsAny(target.text, "/dev/tcp/", "/dev/udp/"):
		if !namesThisMachine(target.text) {
			w.send(out, target.span)
		}
	case strings.HasPrefix(target.text, "/dev/"):
	default:
		w.writeFile(target.text, out)
	}
	return flow{}
}

// A variable with one of these in its name holds something to look for or to show.
var notCommands = text.SetOf(`pattern patterns regex re block blocked blocklist deny denied denylist forbidden banned dangerous
	message msg hint usage help reason`)

// maxValue keeps a variable that is doubled again and again from filling memory.
const maxValue = 1024

func (w walker) assign(a *syntax.Assign, in flow) {
	var words []word
	if a.Value != nil {
		words = append(words, w.word(a.Value, in))
	}
	if a.Array != nil {
		for _, element := range a.Array.Elems {
			if element.Value != nil {
				words = append(words, w.word(element.Value, in))
			}
		}
	}
	if a.Name == nil || words == nil {
		return
	}
	w.bind(a.Name.Value, words)
	if notCommands.Any(text.Words(a.Name.Value)) {
		return
	}
	w.readQuoted(words)
	if a.Array != nil {
		w.findRiskyFlags(words)
	}
}

func (w walker) iterate(loop *syntax.WordIter, in flow) {
	var words []word
	for _, item := range loop.Items {
		words = append(words, w.word(item, in))
	}
	w.bind(loop.Name.Value, words)
}

// bind gives a variable the flows of all the words that it may hold. Its text is that of its only word, or of a private file among them.
func (f *finder) bind(name string, words []word) {
	var bound value
	for _, w := range words {
		bound.flow = bound.flow.with(w.asValue())
		if len(w.text) <= maxValue && (len(words) == 1 && !strings.Contains(w.text, " ") || isPrivate(w.text)) {
			bound.text = w.text
		}
	}
	f.variables[name] = bound
}

func (w walker) callExpression(call *syntax.CallExpr, in flow) flow {
	for _, assignment := range call.Assigns {
		w.assign(assignment, in)
	}
	words := make([]word, len(call.Args))
	for i, argument := range call.Args {
		words[i] = w.word(argument, in)
	}
	return w.call(words, in)
}

// word is one argument of a command.
type word struct {
	span
	text   string // without its quoting, or the punctuation that prose puts around it
	flow   flow   // what its substitutions and variables put into it
	leads  bool   // it starts with a substitution or a variable
	asFile bool   // it is <(…)
	quoted []span // the insides of its quotes
}

// asValue returns what the word holds. A download in the middle of other text is only a value, and no script.
func (w word) asValue() flow {
	if !w.leads {
		w.flow.content &^= download
	}
	return w.flow
}

func (w walker) word(n *syntax.Word, in flow) word {
	result := word{span: w.spanOf(n), text: bare(unquoted(w.parsed, n.Parts, w.variables))}
	opening := strings.TrimLeft(w.textAt(result.span), `"\`)
	result.asFile = strings.HasPrefix(opening, "<(")
	result.leads = text.HasAnyPrefix(opening, "<(", "$", "`")
	syntax.Walk(n, func(part syntax.Node) bool {
		var inner flow
		switch part := part.(type) {
		case *syntax.SglQuoted, *syntax.DblQuoted:
			if at := w.spanOf(part); at.end-at.start > 2 {
				result.quoted = append(result.quoted, span{at.start + 1, at.end - 1})
			}
			return true
		case *syntax.ParamExp:
			result.flow = result.flow.with(w.variable(part))
			return true
		case *syntax.CmdSubst:
			inner = w.statements(part.Stmts, inputOf(part.Stmts, in))
		case *syntax.ProcSubst:
			if part.Op == syntax.CmdOut {
				w.statements(part.Stmts, flow{content: in.content, span: in.covering(result.span)})
				return false
			}
			inner = w.statements(part.Stmts, flow{})
		default:
			return true
		}
		// One field of a download is data, and one key of a file is there to be used.
		if !inner.filtered {
			result.flow = result.flow.with(inner)
		}
		return false
	})
	result.flow.span = result.span
	result.flow.printed = nil
	return result
}

// inputOf hands a substitution the command's input only where it plainly reads it.
func inputOf(statements []*syntax.Stmt, in flow) flow {
	if len(statements) == 1 {
		if call, ok := statements[0].Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 && readers[call.Args[0].Lit()] {
			return in
		}
	}
	return flow{}
}

func (w walker) variable(p *syntax.ParamExp) flow {
	switch {
	case p.Param == nil || p.Length:
		return flow{}
	case w.declaring != nil && strings.Trim(p.Param.Value, "123456789@*") == "":
		return flow{content: functionArgument}
	}
	return w.variables[p.Param.Value].flow
}

// bare drops the punctuation that prose puts around a word.
func bare(word string) string {
	if trimmed := strings.TrimRight(strings.TrimLeft(word, "[*“"), ".,:!]*”"); trimmed != "" {
		return trimmed
	}
	return word
}
