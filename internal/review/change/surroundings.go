package change

import (
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/extract"
	"github.com/septet/septet/internal/review/fact"
)

// This file gathers what a reader needs in order to judge a change, besides its diff.

// Why a changed file is shown to no reader. The reasons of load.go apply too.
const (
	Lockfile = "lockfile"
	Data     = "data"
	// Staged files quote customers' conversations, and are not yet part of the agent.
	Staged = "staged lessons"
)

var (
	dataExtensions = text.SetOf(".csv .tsv .jsonl .ndjson .svg .snap .map .log .po .pot .golden .pem")
	stagingFolder  = text.Pattern(`(?:^|/)(?:\.septet/|staging/(?:reviews|saved|proposals|baseline)/)`)
	otherLockfiles = text.SetOf(".lock .lockb .sum")
)

// maxStructured is the size above which JSON or YAML that is no agent's is taken for data.
const maxStructured = 60_000

// whyLeftOut says why a file that is not the agent's own is of no use to a reader, or returns "".
func whyLeftOut(v *version) string {
	extension := strings.ToLower(path.Ext(v.path))
	switch reason := v.skip.Reason; {
	case extract.IsLockfile(v.path) || otherLockfiles[extension]:
		return Lockfile
	case stagingFolder().MatchString(v.path):
		return Staged
	case dataExtensions[extension], reason == extract.Fixtures, extract.IsStructured(v.path) && len(v.Text) > maxStructured:
		return Data
	case v.skip.Unread && v.Text != "", reason == NotAgent, reason == OtherLanguage, reason == extract.Docs:
		return ""
	default:
		return reason
	}
}

// surround fills in a change's surroundings.
func (b *builder) surround(c *fact.Change, root *constant.Evaluator) {
	if b.Audit {
		c.Surroundings.Tools = b.toolCode(c, root)
		return
	}
	s := &surrounder{builder: b, Surroundings: c.Surroundings, evaluator: root, shown: map[*scope.Function]bool{}}
	for _, f := range b.changed {
		latest := f.latest()
		if !slices.Contains(c.Coverage.Read, latest.path) {
			if why := whyLeftOut(latest); why != "" {
				s.LeftOut = append(s.LeftOut, fact.Skip{File: latest.path, Reason: why})
				continue
			}
			s.Files = append(s.Files, f.action())
		}
		if f.head.Parsed {
			s.addEdited(f)
		}
	}
	s.addCallees(true)
	s.addCallers()
	s.addSiblings()
	s.addCallees(false)
}

type surrounder struct {
	*builder
	*fact.Surroundings
	evaluator *constant.Evaluator
	edited    []editedFunction
	shown     map[*scope.Function]bool
}

type editedFunction struct {
	*scope.Function
	// spans are the bytes of it that are new, or at which some were removed.
	spans [][2]int
	isNew bool
}

// maxWhole is the most lines of a function that are shown for the sake of one edit.
const maxWhole = 160

// addEdited notes the outermost functions around a file's edits that are short enough to show whole.
func (s *surrounder) addEdited(f *file) {
	parsed := s.evaluator.Load(f.head.path)
	if parsed == nil {
		return
	}
	var spans [][2]int
	shift := 0
	for _, edit := range udiff.Lines(f.base.Text, f.head.Text) {
		spans = append(spans, [2]int{edit.Start + shift, edit.Start + shift + len(edit.New)})
		shift += len(edit.New) - (edit.End - edit.Start)
	}
	index, end := text.NewIndex(parsed.Text), 0
	for _, fn := range parsed.Functions {
		isOutside := func(span [2]int) bool { return span[1] < fn.Node.Start || span[0] >= fn.Node.End }
		inside := slices.DeleteFunc(slices.Clone(spans), isOutside)
		at := index.Span(fn.Node.Start, fn.Node.End)
		if len(inside) == 0 || fn.Node.Start < end || at.EndLine-at.Line > maxWhole {
			continue
		}
		end = fn.Node.End
		s.shown[fn] = true
		s.Functions[parsed.Path] = append(s.Functions[parsed.Path], [2]int{at.Line, at.EndLine})
		s.edited = append(s.edited, editedFunction{fn, inside, fn.Name == "" || !strings.Contains(f.base.Text, fn.Name)})
	}
}

// maxExcerpt is the most lines of an unchanged function that are shown.
const maxExcerpt = 45

func (s *surrounder) show(fn *scope.Function, why string) {
	if fn != nil && !s.shown[fn] {
		s.shown[fn] = true
		s.Excerpts = append(s.Excerpts, excerptOf(fn.File.Path, fn.File.Text, fn.Node.Start, fn.Node.End, maxExcerpt, why))
	}
}

// excerptOf takes the whole lines around some bytes, up to a number of them.
func excerptOf(file, source string, start, end, most int, why string) fact.Excerpt {
	start, _ = text.LineAround(source, start)
	_, end = text.LineAround(source, end)
	lines := strings.SplitN(source[start:end], "\n", most+1)
	if len(lines) > most {
		lines, why = lines[:most], why+"; only its start"
	}
	return fact.Excerpt{File: file, Line: 1 + strings.Count(source[:start], "\n"), Text: strings.Join(lines, "\n"), Why: why}
}

// addCallees shows the guards that edited functions call, or else the other functions that their new lines call.
func (s *surrounder) addCallees(guards bool) {
	for _, fn := range s.edited {
		fn.Node.Walk(func(n *syntax.Node) bool {
			if !n.Is(syntax.Call) {
				return true
			}
			isGuard := slices.ContainsFunc([]string{"checking", "refusing", "redacting", "capping"}, func(list string) bool {
				return s.library().Says(list, n.LastName())
			})
			isNew := slices.ContainsFunc(fn.spans, func(span [2]int) bool { return span[0] <= n.End && n.Start < span[1] })
			if guards && isGuard || !guards && isNew {
				callee := constant.Value{Node: n.Target, In: fn.Function, Evaluator: s.evaluator}.Resolve()
				s.show(callee.Function(), "called by changed code")
			}
			return true
		})
	}
}

// addCallers shows a few lines around the calls of each edited function that was there before.
func (s *surrounder) addCallers() {
	const maxCallers, around = 2, 200
	left := map[string]int{}
	var calls []string
	for _, fn := range s.edited {
		if !fn.isNew && len(text.Words(fn.Name)) > 1 { // one word is as likely to be another function's name
			left[fn.Name], calls = maxCallers, append(calls, fn.Name+"(")
		}
	}
	if calls == nil {
		return
	}
	signs := text.SignsOf(calls...)
	for _, name := range s.sources() {
		if source, _ := s.peek(s.Head, name); !signs.Any(source, nil) {
			continue
		}
		source, _ := s.programs[s.Head].Read(name)
		signs.Any(source, func(end int) bool {
			called := identifierBefore(source, end-1)
			if left[called] > 0 && scope.Enclosing(source, end) != called {
				left[called]--
				from, to := max(0, end-around), min(len(source), end+around)
				s.Excerpts = append(s.Excerpts, excerptOf(name, source, from, to, maxExcerpt, "calls "+called))
			}
			return false
		})
	}
}

// addSiblings shows, for each file with an edited tool, one tool beside it, as an example of what the project does.
func (s *surrounder) addSiblings() {
	for _, f := range s.changed {
		var others []*scope.Function
		hasEdited := false
		for _, handler := range f.head.Handlers {
			fn := s.evaluator.Load(handler.Path).FunctionAt(handler.Start)
			hasEdited = hasEdited || s.shown[fn]
			if fn != nil && !s.shown[fn] {
				others = append(others, fn)
			}
		}
		if hasEdited && len(others) > 0 {
			s.show(others[len(others)-1], "a sibling tool")
		}
	}
}
