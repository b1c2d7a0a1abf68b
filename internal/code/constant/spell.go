package constant

import (
	"cmp"
	"path"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/syntax"
)

var qualifying, spelling = new(Question), new(Question)

// Qualified names what an expression refers to by its module, as "requests.get" or, for a method
// of an instance, "httpx.Client().get". A part that cannot be traced starts with "?".
func (v Value) Qualified() string {
	if !v.Begin(qualifying) {
		return "?"
	}
	defer v.Done()
	switch v.Kind {
	case syntax.Import:
		if own := v.imported(); own.Node != nil && !own.Is(syntax.Module) {
			return own.Qualified()
		}
		return cmp.Or(v.importedName(), "?")
	case syntax.Name:
		return cmp.Or(v.qualifiedName(), "?") // the parser makes up an empty name for one that is missing
	case syntax.Member:
		if own := v.step(); own.Node != nil && !own.IsLiteral() || own.Is(syntax.Object) && own.Type != nil {
			return own.asInstance(v.Name)
		}
		return v.With(v.Target).Qualified() + "." + v.Name
	case syntax.Call:
		return v.qualifiedCall()
	case syntax.Param, syntax.Assign, syntax.Object:
		if declared := v.DeclaredType(); declared.Node != nil {
			return declared.Qualified() + "()"
		}
	case syntax.Binary:
		if v.Text == "/" { // a path
			return v.With(v.Target).Qualified()
		}
		return v.fallback().Qualified()
	default:
	}
	return "?" + v.Name
}

// asInstance qualifies a member of the project's own. A property stands for what it returns.
func (v Value) asInstance(name string) string {
	if v.Is(syntax.Func) && len(v.Decorators) > 0 && strings.HasSuffix(v.Decorators[0].LastName(), "property") {
		return v.returned()
	}
	if qualified := v.Qualified(); qualified[0] != '?' {
		return qualified
	}
	return "?." + name
}

func (v Value) importedName() string {
	module := strings.ReplaceAll(strings.TrimPrefix(v.Text, "node:"), "fs/promises", "fs")
	switch {
	case v.Language() == syntax.Go && strings.HasPrefix(path.Base(module), "v") && len(path.Base(module)) <= 3:
		return path.Base(path.Dir(module))
	case v.Language() == syntax.Go:
		return path.Base(module)
	case v.Language() == syntax.Java || v.Language() == syntax.CSharp:
		return v.nameWithoutPackage()
	case v.Doc == "" || v.Doc == "default" || v.Doc == "*":
		return module
	}
	return module + "." + v.Doc
}

func (v Value) qualifiedName() string {
	defined := v.definition()
	if defined.Node == nil && v.Symbol() == nil {
		return v.Name // the language's own
	}
	if qualified := defined.Qualified(); qualified[0] != '?' {
		return qualified
	}
	return "?" + v.Name
}

func (v Value) qualifiedCall() string {
	if arguments := v.Positional(); v.Callee() == "promisify" && len(arguments) == 1 {
		return arguments[0].Qualified()
	}
	if fn := v.With(v.Target).Resolve(); fn.Is(syntax.Func) {
		return fn.returned()
	}
	return v.With(v.Target).Qualified() + "()"
}

// returned qualifies what a function gives back.
func (v Value) returned() string {
	result := v.Result()
	if result.Is(syntax.List) && v.Language() == syntax.Go {
		result = result.Argument(0)
	}
	if qualified := result.Qualified(); qualified[0] != '?' {
		return qualified
	}
	if declared := v.DeclaredType(); declared.Node != nil {
		return declared.Qualified() + "()"
	}
	return "?" + v.Name + "()"
}

// maxText bounds a string that is built by doubling.
const maxText = 1 << 20

// AsText spells a string out, with {name} for each part that is only known at
// run time. It returns the place where most of it is written, or an unknown.
func (v Value) AsText() (string, Value) {
	var s speller
	s.write(v)
	return s.out.String(), s.longest
}

type speller struct {
	out     strings.Builder
	longest Value
}

func (s *speller) write(part Value) {
	if s.out.Len() > maxText || !part.Begin(spelling) {
		return
	}
	defer part.Done()
	switch resolved := part.Evaluate(); {
	case resolved.Is(syntax.String):
		part.Spend(len(resolved.Text) / 64)
		s.out.WriteString(resolved.Text)
		if s.longest.Node == nil || len(resolved.Text) > len(s.longest.Text) {
			s.longest = resolved
		}
	case resolved.Is(syntax.Template):
		for _, item := range resolved.Items {
			s.write(resolved.With(item))
		}
	case resolved.Is(syntax.Binary) && resolved.Text == "+":
		s.write(resolved.With(resolved.Target))
		s.write(resolved.With(resolved.Value))
	case resolved.Is(syntax.Binary) && resolved.Text == "%":
		s.write(resolved.With(resolved.Target))
	case resolved.Is(syntax.Call) && resolved.Callee() == "sprintf" && len(resolved.Items) > 0:
		s.writeFormatted(resolved)
	case resolved.Is(syntax.Call) && resolved.Callee() == "join" && s.writeJoined(resolved):
	case resolved.Is(syntax.Number):
		s.out.WriteString(resolved.Text)
	default:
		s.out.WriteString("{" + text.Clip(part.Source(), 60) + "}")
	}
}

var (
	formatVerb = text.Pattern(`%[-+# 0-9.]*[a-zA-Z%]`)
	plainVerbs = text.SetOf("%s %d %v")
)

// writeFormatted spells Go's Sprintf. A verb stays unless its argument is a known number or string.
func (s *speller) writeFormatted(call Value) {
	format := speller{longest: s.longest}
	format.write(call.With(call.Items[0]))
	s.longest = format.longest
	next := 0
	s.out.WriteString(formatVerb().ReplaceAllStringFunc(format.out.String(), func(verb string) string {
		if verb == "%%" {
			return "%"
		}
		next++
		argument := call.Argument(next).Resolve()
		if plainVerbs[verb] && (argument.Is(syntax.String) || argument.Is(syntax.Number)) {
			call.Spend(len(argument.Text) / 64)
			return argument.Text
		}
		return verb
	}))
}

// writeJoined spells lines.join(separator), or Python's or Go's form of it, and reports whether the lines are all written out.
func (s *speller) writeJoined(call Value) bool {
	if !call.Target.Is(syntax.Member) {
		return false
	}
	lines, separator := call.With(call.Target.Target), call.Argument(0)
	switch call.Language() {
	case syntax.Python:
		lines, separator = separator, lines
	case syntax.Go:
		lines, separator = separator, call.Argument(1)
	default:
	}
	// A function's own list is usually still being filled.
	list := lines.Resolve()
	isFinal := list.Is(syntax.List) && (list.Node == lines.Node || list.In == list.File().Top)
	separator = separator.Resolve()
	if !isFinal || len(list.Items) == 0 || len(list.Positional()) < len(list.Items) || !separator.Is(syntax.String) {
		return false
	}
	for i, line := range list.Items {
		if i > 0 {
			s.out.WriteString(separator.Text)
		}
		s.write(list.With(line))
	}
	return true
}

// AsName returns a string that is wholly known, or "".
func (v Value) AsName() string {
	if name, where := v.AsText(); where.Node != nil && !strings.ContainsAny(name, "{\n") {
		return name
	}
	return ""
}
