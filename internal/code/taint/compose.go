package taint

import (
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/syntax"
)

// This file works out where in a string, a path or a command line a value ends up.

// piece is one part of a string that is being built.
type piece struct {
	value *Value
	text  string
}

func (r *run) piece(n *syntax.Node, v *Value) piece {
	known := r.textOf(n, v)
	if known == "" && !n.Is(syntax.String) {
		known = gap
	}
	return piece{v, known}
}

// textOf returns what is known of a string, which may be a constant from elsewhere.
func (r *run) textOf(n *syntax.Node, v *Value) string {
	if v.text != "" || !n.Is(syntax.Name) && !n.Is(syntax.Member) || len(v.taints) > 0 {
		return v.text
	}
	if symbol := r.Function.File.Symbol(n); symbol != nil && symbol.Owner == r.Function {
		return ""
	}
	if constant := r.node(n).Resolve(); constant.Is(syntax.String) {
		return constant.Text[:min(len(constant.Text), maxText)]
	}
	if n.LastName() == "sep" || strings.HasSuffix(n.LastName(), "Separator") {
		return "/"
	}
	return ""
}

// textsOf returns the strings of a constant list, one after another.
func (r *run) textsOf(n *syntax.Node) string {
	list := r.node(n).Resolve()
	if !list.IsLiteral() {
		return ""
	}
	return text.Clip(list.Source(), maxText) + gap
}

var statement = text.Pattern(`(?is)\b(?:select\s.*\sfrom\s|insert\s+into\s|update\s.*\sset\s|delete\s+from\s|merge\s+into\s|` +
	`(?:drop|create|alter|truncate)\s+(?:table|database|schema|index|view|user)\s|pragma\s|(?:match|merge)\s*\()|` +
	// With one capital, these start a sentence for a model more often than a statement.
	`^\s*(?-i:select|describe|explain|show|use|SELECT|DESCRIBE|DESC|EXPLAIN|SHOW|USE|` +
	`SET|CALL|EXEC|EXECUTE|GRANT|REVOKE|COPY|MERGE|CREATE|DROP|ALTER|TRUNCATE|ANALYZE|VACUUM|ATTACH|UNWIND)\s|` +
	`^[\w.]+ (?:=|like) '`)

// composed joins pieces into one string.
func (r *run) composed(n *syntax.Node, pieces []piece) *Value {
	v := &Value{plain: true}
	if len(pieces) == 1 {
		return pieces[0].value.flat()
	}
	step := r.step(Joined, n, "", 0)
	for _, p := range pieces {
		marks := library.Spliced | placeAfter(v.text)
		if strings.HasSuffix(strings.TrimSuffix(v.text, "%"), "'") {
			marks |= library.Quoted
		}
		for _, t := range p.value.Taints() {
			if !t.Marks.Has(library.Spliced) {
				t.Trail = t.Trail.then(step)
			}
			t.Marks |= marks
			v.taints = merged(v.taints, []Taint{t})
		}
		v.plain = v.plain && p.value.plain
		// Of a long text the end is kept too, since it says where the next piece stands.
		v.text += p.text
		if len(v.text) > 2*maxText {
			v.text = v.text[:maxText] + v.text[len(v.text)-maxText:]
		}
	}
	v.whenFalse = neverIf(strings.Trim(v.text, gap) != "")
	if len(v.taints) > 0 && strings.Contains(v.text, " ") && statement().MatchString(v.text) {
		return v.marked(library.InStatement, Step{})
	}
	return v
}

// placeAfter says what the text before a value makes of it, should the whole be a URL or a path.
func placeAfter(before string) library.Marks {
	if before == "" {
		return 0
	}
	_, afterScheme, hasScheme := strings.Cut(before, "://")
	switch {
	case strings.ContainsAny(before, "?#"):
		return library.Prefixed | library.InQuery
	case hasScheme && !strings.Contains(afterScheme, "/"):
		return library.Prefixed
	case strings.Contains(before, "/"):
		return library.Prefixed | library.InURLPath | library.Rooted
	}
	return library.Prefixed | library.InURLPath
}

var placeholder = text.Pattern(`\{([\w.]*)(?:[:!][^{}]*)?\}|%(?:\((\w+)\))?[-+# \d.]*[a-zA-Z]`)

// formatted fills in a layout. What no placeholder takes goes at the end, since the layout may be known only in part.
func (r *run) formatted(n *syntax.Node, layout string, values []*Value, named map[string]*Value) *Value {
	var pieces []piece
	literal := func(s string) { pieces = append(pieces, piece{plain, s}) }
	from := 0
	for _, at := range placeholder().FindAllStringSubmatchIndex(layout, -1) {
		literal(layout[from:at[0]])
		from = at[1]
		v := unknown
		if name := layout[max(at[2], at[4], 0):max(at[3], at[5], 0)]; named[name] != nil {
			v = named[name]
		} else if len(values) > 0 {
			v, values = values[0], values[1:]
		}
		if verb := layout[at[1]-1]; strings.IndexByte("dfTt", verb) >= 0 {
			v = plain
		}
		pieces = append(pieces, piece{v, gap})
	}
	literal(layout[from:])
	for _, v := range values {
		pieces = append(pieces, piece{v, gap})
	}
	if len(layout) >= maxText || strings.Contains(layout, gap) {
		rest := &Value{fields: named}
		pieces = append(pieces, piece{rest.flat(), gap})
	}
	// An empty piece of the layout is no text around a value.
	kept := pieces[:0]
	for _, p := range pieces {
		if p.text != "" {
			kept = append(kept, p)
		}
	}
	if len(kept) == 0 {
		return plain
	}
	return r.composed(n, kept)
}

// joinedPath puts each part below those before it.
func (r *run) joinedPath(n *syntax.Node, parts []*syntax.Node, values []*Value, shape library.Marks) *Value {
	v := &Value{}
	hasRoot := false
	for i, part := range values {
		marks, step := shape, Step{}
		if hasRoot {
			marks |= library.Rooted | library.Prefixed
			step = r.step(Joined, n, "", 0)
		}
		v.taints = merged(v.taints, part.marked(marks, step).Taints())
		// Wherever the program happens to run is no folder to be kept in.
		hasRoot = hasRoot || !text.ContainsAny(r.Function.File.Source(parts[i]), "cwd()", "homedir()", "home()", "HomeDir")
	}
	return v
}

// commandLine says what each word of a list would be, were the list a command.
type commandLine struct {
	*run
	program, previous string
	count             int
	optionsEnded      bool
}

func (c *commandLine) next(n *syntax.Node, word *Value) *Value {
	written := word.text
	if c.count == 0 {
		written = c.textOf(n, word)
		c.program = written
	}
	var marks library.Marks
	switch program := path.Base(c.program); {
	case c.count == 0 || len(word.taints)+len(word.fields) == 0:
	case c.Library.Words("shells")[program] && takesScript(c.previous), c.previous == "-c" && (c.program == gap || c.program == "-c"):
		marks = library.Script
	case c.Library.Words("remote_shells")[program] && (c.previous == "shell" || strings.Contains(written, " ")):
		marks = library.Script
	case c.optionsEnded || c.Library.Words("valued_options")[c.previous]:
		marks = library.Flags
	case c.Library.Words("option_programs")[program]:
		marks = library.Option
	}
	if c.program == "" {
		c.program = gap
	}
	// One program starts another, as in "docker exec box sh -c" and "python -m pip".
	if c.Library.Words("shells")[written] || c.Library.Words("option_programs")[written] && (c.previous == "-m" || c.previous == "sudo") {
		c.program = written
	}
	c.count++
	c.previous, c.optionsEnded = written, c.optionsEnded || written == "--"
	if marks == 0 {
		return word
	}
	return word.marked(marks, Step{})
}

// asCommand takes the arguments that follow a program's name for its words, as in run("git", "show", revision).
func (r *run) asCommand(c *invocation) *invocation {
	first := slices.IndexFunc(c.positional, func(a argument) bool {
		return a.node.Is(syntax.String) && (r.Library.Words("shells")[a.value.text] || r.Library.Words("option_programs")[a.value.text])
	})
	if first < 0 {
		return c
	}
	command := *c
	command.positional = slices.Clone(c.positional)
	words := commandLine{run: r}
	for i, given := range c.positional[first:] {
		marked := &command.positional[first+i].value
		if !given.node.Is(syntax.List) {
			*marked = words.next(given.node, given.value)
			continue
		}
		*marked = &Value{}
		for _, item := range given.node.Items {
			*marked = r.appended(*marked, words.next(item, r.eval(item)))
		}
		break // what follows a list of words is no word
	}
	return &command
}

func takesScript(flag string) bool {
	isShortC := len(flag) <= 4 && strings.HasPrefix(flag, "-") && strings.HasSuffix(flag, "c")
	return isShortC || flag == "-e" || flag == "/c" || strings.EqualFold(flag, "-command")
}
