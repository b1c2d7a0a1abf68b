package change

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/review/fact"
)

// This file finds the tools that a tool's results and errors send the model to.

var (
	advice = text.Pattern("[\"'`][^\\n]*\\b(?i:use|call|try|run) (?:the )?\\\\?[`'\"]?[a-z][a-z0-9]*_")
	// notForTheModel is a comment, or a line that speaks to a developer.
	notForTheModel = text.Pattern(`(?i)^\s*(?:#|//|/?\*)|\s(?:#|//) |\b(?:log\w*|console|warnings)\.\w+\(|` +
		`\bprint\w*\(|deprecat|_\w+ directly`)
)

// startsLikeOne reports whether a name has the first word of some tool's name that has several.
func startsLikeOne(name string, tools []string) bool {
	first, _, _ := strings.Cut(name, "_")
	return slices.ContainsFunc(tools, func(tool string) bool { return strings.HasPrefix(tool, first+"_") })
}

// adviceToMissing returns the advice that names none of some tools.
func adviceToMissing(v *version, tools map[string]*fact.Tool) []naming {
	return slices.DeleteFunc(adviceNamings(v, nil), func(n naming) bool { return tools[n.name] != nil })
}

// adviceNamings returns the tools that the strings in a file of tools tell the model to call, other than those named already.
func adviceNamings(v *version, named []naming) []naming {
	tools := fact.Only[*fact.Tool](v.Facts)
	if len(tools) == 0 || !code.IsSource(tools[0].File) {
		return nil
	}
	var all []naming
	number := 0
	for line := range strings.Lines(v.Text) {
		number++
		mayAdvise := strings.Contains(line, "_") && text.ContainsAny(line, "se ", "all ", "ry ", "un ")
		if !mayAdvise || !advice().MatchString(line) || notForTheModel().MatchString(line) {
			continue
		}
		in := &fact.Header{File: tools[0].File, Agent: tools[0].Agent}
		in.Mark("self", text.Span{Line: number, Column: 1, EndLine: number, EndColumn: 1})
		for _, n := range toolNamings(in, line) {
			isNamed := slices.ContainsFunc(named, func(other naming) bool { return other.cue != "" && other.key() == n.key() })
			if n.target == fact.TargetTool && (n.cue == cueOrdered || n.cue == cueSaid) && !isNamed {
				n.isAdvice = true
				all = append(all, n)
			}
		}
	}
	return all
}
