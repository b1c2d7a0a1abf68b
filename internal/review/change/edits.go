package change

import (
	"regexp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/review/codeedit"
	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/review/extract/flow"
	"github.com/septet/septet/internal/review/fact"
)

// codeEdits returns the options that move and the checks that go, in the changed source of an agent's project.
// It leaves out what another fact already tells.
func (b *builder) codeEdits(c *fact.Change) (pairs []fact.Pair) {
	for _, f := range b.changed {
		if !f.base.Parsed || !f.head.Parsed || !f.head.isProgram || f.head.skip.Unread || code.IsScript(f.head.path) {
			continue
		}
		file := codeedit.File{
			Was:      b.programs[b.Base].Parsed.Parse(f.base.path, f.base.Text),
			Now:      b.programs[b.Head].Parsed.Parse(f.head.path, f.head.Text),
			Library:  b.library(),
			HasFewer: b.hasFewer,
		}
		if !flow.IsAgentCode(b.programs[b.Head], b.library(), file.Now) {
			continue
		}
		pairs = append(pairs, slices.DeleteFunc(file.Options(), func(option fact.Pair) bool { return isTold(c, option.Now.Head()) })...)
		if !slices.ContainsFunc(c.Pairs, func(p fact.Pair) bool { return losesGuardIn(p, f.base.path) }) {
			cuts := slices.DeleteFunc(file.Cuts(), func(cut fact.Pair) bool { return isLeftToSchema(c, cut) })
			pairs = append(pairs, withoutFollowed(c, cuts)...)
		}
	}
	// In a larger change, plain calls and arguments come and go all the time.
	const few = 3
	isPlain := func(p fact.Pair) bool {
		cut, isCut := p.Was.(*fact.Cut)
		return isCut && (cut.Class == "call" || cut.Class == "argument")
	}
	if rest := slices.DeleteFunc(slices.Clone(pairs), isPlain); len(pairs)-len(rest) > few {
		return rest
	}
	return pairs
}

// withoutFollowed drops the cuts of each function in which a flow's guard or sanitiser is cut, since the flow tells of that.
func withoutFollowed(c *fact.Change, cuts []fact.Pair) []fact.Pair {
	followed := map[string]bool{}
	for _, p := range c.Pairs {
		was, _ := p.Was.(*fact.Flow)
		if was == nil {
			continue
		}
		for _, cut := range cuts {
			h := cut.Latest().Head()
			isThere := func(step fact.Step) bool {
				return step.File == h.File && step.Span.Line <= h.SpanOf("self").EndLine && h.Line <= step.Span.EndLine
			}
			followed[h.Owner] = followed[h.Owner] || slices.ContainsFunc(slices.Concat(was.Guards, was.Sanitisers), isThere)
		}
	}
	return slices.DeleteFunc(cuts, func(cut fact.Pair) bool { return followed[cut.Latest().Head().Owner] })
}

// isLeftToSchema reports whether a check that goes was about a parameter that a tool of its file now requires.
func isLeftToSchema(c *fact.Change, edit fact.Pair) bool {
	cut, _ := edit.Was.(*fact.Cut)
	if cut == nil || cut.Class != "check" {
		return false
	}
	tested := strings.FieldsFunc(cut.Name, func(r rune) bool { return r > 127 || !scope.IsNameByte(byte(r)) })
	return slices.ContainsFunc(c.Pairs, func(p fact.Pair) bool {
		was, _ := p.Was.(*fact.Tool)
		now, _ := p.Now.(*fact.Tool)
		return was != nil && now != nil && was.File == cut.File && slices.ContainsFunc(tested, func(name string) bool {
			before, after := was.Parameter(name), now.Parameter(name)
			return before != nil && after != nil && !before.Required && after.Required
		})
	})
}

// editedSources returns the other files through which a tool's definition changes.
func editedSources(p fact.Pair) (names []string) {
	was, _ := p.Was.(*fact.Tool)
	now, _ := p.Now.(*fact.Tool)
	if was == nil || now == nil {
		return nil
	}
	for name, sum := range now.Sources {
		if was.Sources[name] != sum {
			names = append(names, name)
		}
	}
	return names
}

func (b *builder) hasFewer(written string) bool {
	gained := 0
	for _, f := range b.changed {
		gained += strings.Count(f.head.Text, written) - strings.Count(f.base.Text, written)
	}
	return gained < 0
}

// isTold reports whether the plan has another step for an option: a limit, a setting, or a default of a tool's parameter.
func isTold(c *fact.Change, option *fact.Header) bool {
	return slices.ContainsFunc(c.Pairs, func(p fact.Pair) bool {
		if tool, ok := p.Now.(*fact.Tool); ok {
			return slices.ContainsFunc(tool.Parameters, func(field fact.Parameter) bool { return field.Name == option.Name })
		}
		return p.Now != nil && p.Now.Head().File == option.File && p.Now.Head().Line == option.Line
	})
}

// losesGuardIn reports whether another fact has already shown that a file lost a guard.
func losesGuardIn(p fact.Pair, path string) bool {
	switch was := p.Was.(type) {
	case *fact.Call:
		return was.File == path && p.Now != nil
	case *fact.Switch:
		return was.File == path
	case *fact.Check:
		wentWhole := was.Class == "failure" && fact.Value(p.Now, "holds") != false // only a cut tells of that
		return was.File == path && was.Class != "parameter" && was.Class != "deny_list" && !wentWhole
	case *fact.Tool:
		return losesMember(p, "checks") || losesMember(p, "safeguards")
	}
	return false
}

func losesMember(p fact.Pair, list string) bool {
	delta, _ := p.Delta(list).(map[string]any)
	removed, _ := delta[fact.Removed].([]any)
	return len(removed) > 0
}

// unlistedTools returns the places where a prompt names a tool that the list beside it has lost.
func unlistedTools(c *fact.Change) (pairs []fact.Pair) {
	for _, p := range c.Pairs {
		was, _ := p.Was.(*fact.Setting)
		now, _ := p.Now.(*fact.Setting)
		if was == nil || now == nil {
			continue
		}
		for _, name := range was.Members {
			// A member that has become another, or whose tool has gone, is followed elsewhere.
			if slices.Contains(now.Members, name) || len(now.Members) == len(was.Members) || isFollowed(c, name, now.File) {
				continue
			}
			inWords := strings.ReplaceAll(regexp.QuoteMeta(name), "_", "[_ ]")
			naming := regexp.MustCompile(`(?i)(?:use|call|with|access to) (?:the |a )?` + "`?" + `\b(` + inWords + `)\b`)
			at := naming.FindStringSubmatchIndex(c.HeadText[now.File])
			if at != nil && slices.ContainsFunc(fact.Only[*fact.Prompt](c.Head()), func(prompt *fact.Prompt) bool {
				return prompt.File == now.File && naming.MatchString(prompt.Text)
			}) {
				mention := &fact.Mention{Target: "tool", Removed: true}
				mention.Header = fact.Header{Kind: "mention", ID: name, Name: name, File: now.File}
				mention.Mark("self", text.NewIndex(c.HeadText[now.File]).Span(at[2], at[3]))
				pairs = append(pairs, fact.Pair{Now: mention})
			}
		}
	}
	return pairs
}

// isFollowed reports whether a file still hands a tool over in another list, or its mention is already known to have changed.
func isFollowed(c *fact.Change, name, file string) bool {
	isListed := slices.ContainsFunc(fact.Only[*fact.Setting](c.Head()), func(list *fact.Setting) bool {
		return list.File == file && slices.Contains(list.Members, name)
	})
	return isListed || slices.ContainsFunc(c.Pairs, func(p fact.Pair) bool {
		return p.Latest().Head().Kind == "mention" && p.Latest().Head().Name == name
	})
}
