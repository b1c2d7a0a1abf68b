package change

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/septet/septet/internal/base/markdown"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/fact"
)

// This file finds the names in text that is written for a model, by how they are written.

// naming is one place where a text names something.
type naming struct {
	target string // a tool, a parameter, a command, a skill or a sub-agent
	name   string
	tool   string // of a parameter
	// cue says how the text shows what the name is. Names with one cue vouch for each other. It is empty for a bare word.
	cue string
	// isAdvice means that it stands in a string of a tool's code, which may as well name a library or a setting.
	isAdvice bool

	in         *fact.Header
	text       string
	start, end int
}

// The cues for a tool or a parameter. A server's prefix is a cue too.
const (
	cueSaid    = "said"    // the search_notes tool
	cueOrdered = "ordered" // use search_notes
	cueCalled  = "called"  // search_notes(…)
	cueListed  = "listed"  // - search_notes: …
)

// key is the same wherever one thing is named.
func (n naming) key() string { return keyOf(n.target, n.tool, n.name) }

// namingsOf returns the names in a file's prompts, and in the descriptions and answers of its tools.
func namingsOf(v *version) []naming {
	var all []naming
	for _, f := range v.Facts {
		switch f := f.(type) {
		case *fact.Prompt:
			all = append(all, toolNamings(f.Head(), f.Text)...)
			all = append(all, componentNamings(f.Head(), f.Text)...)
		case *fact.Tool:
			all = append(all, toolNamings(f.Head(), f.Description)...)
			all = append(all, ownParameterNamings(f)...)
			for _, parameter := range f.Parameters {
				all = append(all, toolNamings(f.Head(), parameter.Description)...)
			}
		}
	}
	return append(all, adviceNamings(v, all)...)
}

var (
	saidBefore    = text.Pattern("(?i)\\b(?:use|call|run|invoke|the) tool [`'\"*]*$")
	saidAfter     = text.Pattern("^(?:\\(\\))?[`'\"*]* (?:MCP )?tool\\b")
	orderedBefore = text.Pattern("(?i)\\b(?:use|using|call|calling|run|invoke|try) (?:both |either |the )?[`'\"*]*$")
	listedBefore  = text.Pattern("\\n[ \\t]*(?:[-*|]|\\d+\\.) [`*]*$")
	listedAfter   = text.Pattern("^[`*]*(?::| [-–—|]|\\n)")
	// What is followed by one of these is a value, a field or a path.
	otherAfter = text.Pattern("^[`'\"*]*(?:\\s?=|[/*\\[{<]|: ?(?:true|false|\\d)| (?:param|arg|field|option|flag|propert|value|key|" +
		"column|table|variable|filter|mode|attribute|setting|label|metric|format|from|librar|package|module|method|toolset))")
	keyword       = text.Pattern(`(?:^|,)\s*([A-Za-z_]\w*)\s?=[^=]`)
	innerValue    = text.Pattern(`"[^"]*"|'[^']*'|\[[^\]]*\]|\{[^}]*\}|\([^()]*\)`)
	saidParameter = text.Pattern("[`'\"](\\w+)[`'\"] (?:parameter|argument)\\b")
)

// toolNamings returns the words that may be tools, and the arguments that calls pass to them by name.
func toolNamings(in *fact.Header, content string) []naming {
	var all []naming
	parsed := sync.OnceValue(func() markdown.Document { return markdown.Parse(content) })
	for _, at := range identifier().FindAllStringIndex(content, -1) {
		start, end := at[0], at[1]
		word := content[start:end]
		isCall := strings.HasPrefix(content[end:], "(")
		isCompound := strings.Contains(word, "_") || word != text.Lower(word)
		if !unicode.IsLower(rune(word[0])) || strings.Contains(word, ".") || !isCompound && !isCall || !namesTool(content, start, end) {
			continue
		}
		n := naming{target: fact.TargetTool, name: withoutServer(word), in: in, text: content, start: start, end: end}
		if isCompound && n.name != "" {
			n.cue = toolCue(text.Tail(content[:start], 40), word, text.Head(content[end:], 40))
		}
		if n.cue != "" && strings.Contains(content, "```") && isInProgram(parsed(), start) {
			n.cue = ""
		}
		all = append(all, n)
		if isCall {
			all = append(all, argumentNamings(n)...)
		}
	}
	return all
}

var proseLanguages = text.SetOf("text txt markdown md xml")

// isInProgram reports whether an offset is in a sample of code, whose functions are its own.
func isInProgram(parsed markdown.Document, offset int) bool {
	_, block := parsed.BlockFrom(offset)
	return block.Language != "" && !proseLanguages[block.Language]
}

func toolCue(before, word, after string) string {
	switch {
	case strings.HasPrefix(word, "mcp__") && strings.Count(word, "__") > 1:
		return strings.TrimSuffix(word, withoutServer(word))
	case saidBefore().MatchString(before), saidAfter().MatchString(after):
		return cueSaid
	case otherAfter().MatchString(after), text.HasAnySuffix(before, ".", "/", "$", "{", "{ ", "-"):
		return ""
	case orderedBefore().MatchString(before):
		return cueOrdered
	case strings.HasPrefix(after, "("):
		return cueCalled
	case listedBefore().MatchString(before) && listedAfter().MatchString(after):
		return cueListed
	}
	return ""
}

// argumentNamings returns the keywords of a call such as search(query="jam").
func argumentNamings(call naming) []naming {
	from := call.end + 1
	blank := func(value string) string { return strings.Repeat("0", len(value)) }
	arguments, _, isClosed := strings.Cut(innerValue().ReplaceAllStringFunc(text.Head(call.text[from:], 400), blank), ")")
	if !isClosed || strings.HasSuffix(call.text[:call.start], ".") {
		return nil
	}
	var all []naming
	for _, at := range keyword().FindAllStringSubmatchIndex(arguments, -1) {
		n := call
		n.target, n.tool, n.cue = fact.TargetParameter, call.name, cueCalled
		n.name, n.start, n.end = arguments[at[2]:at[3]], from+at[2], from+at[3]
		all = append(all, n)
	}
	return all
}

// ownParameterNamings returns what a tool's description calls a parameter.
func ownParameterNamings(t *fact.Tool) []naming {
	var all []naming
	for _, at := range saidParameter().FindAllStringSubmatchIndex(t.Description, -1) {
		all = append(all, naming{
			target: fact.TargetParameter, name: t.Description[at[2]:at[3]], tool: t.Name, cue: cueSaid,
			in: t.Head(), text: t.Description, start: at[2], end: at[3],
		})
	}
	return all
}

const (
	componentName  = `([a-z][a-z0-9]*(?:(?:[_-]|::?)[a-z0-9]+)*)`
	hyphenatedName = `([a-z][a-z0-9]*(?:(?:-|::?)[a-z0-9]+)+)`
	ordersCommand  = "\\b(?i:run|use|invoke|call|start|type|suggest) (?:the )?[*`\"]*/"
	setsSubAgent   = "subagent_type[\"*]*\\s*[:=]\\s*[\"'`]?"
	endsCommand    = "(?:[ `*,)\"]|\\.?(?:\\s|$))"
)

// componentCues are the ways to name a command, a skill or a sub-agent. sign is a quick test for the pattern.
var componentCues = []struct {
	target, cue, sign string
	pattern           func() *regexp.Regexp
}{
	{fact.FormCommand, cueOrdered, "/", text.Pattern(ordersCommand + componentName + endsCommand)},
	{fact.FormCommand, cueSaid, " command", text.Pattern("[ `]/" + componentName + "`? (?:slash )?command")},
	{fact.FormCommand, "", "/", text.Pattern("(?:^|[\\s`*(\"])/" + componentName + endsCommand)},
	{fact.FormSubAgent, cueCalled, "subagent_type", text.Pattern(setsSubAgent + componentName + "(?:[\"'`,)]|\\n)")},
	{fact.FormSubAgent, cueCalled, "Task ", text.Pattern(`\bTask ` + hyphenatedName + `\(`)},
	{fact.FormSubAgent, cueCalled, "@agent-", text.Pattern(`@agent-` + componentName)},
	{fact.FormSubAgent, cueSaid, "agent", text.Pattern("[`*]" + hyphenatedName + "[`*]+ (?:sub-?)?agent\\b")},
	{fact.FormSkill, cueSaid, " skill", text.Pattern("[`*]" + hyphenatedName + "[`*]+ skill\\b")},
	{fact.FormSkill, cueCalled, "kill", text.Pattern(`(?m)(?:\bSkill\(|^\s*skill: )["']?` + hyphenatedName + "[\"'`)\\n]")},
	{fact.FormSkill, "", "`", text.Pattern("`" + hyphenatedName + "`")},
}

// componentNamings returns the commands, skills and sub-agents that a text names.
func componentNamings(in *fact.Header, content string) []naming {
	var all []naming
	for _, way := range componentCues {
		if !strings.Contains(content, way.sign) {
			continue
		}
		for _, at := range way.pattern().FindAllStringSubmatchIndex(content, -1) {
			if start, end := at[2], at[3]; !speaksOfThePast(content, start, end) {
				name := content[start:end]
				all = append(all, naming{target: way.target, name: name, cue: way.cue, in: in, text: content, start: start, end: end})
			}
		}
	}
	return all
}

var hedge = text.Pattern(`(?i)\b(?:e\.g\.|for example|such as|optional|look for|if [^.,]*\b(?:available|installed|present)|` +
	`(?:do not|don't|never) (?:use|call|run)|(?:does not|doesn't) exist|there is no)`)

// isHedged reports whether the name's line gives it as an example, or allows that it is not there.
func (n naming) isHedged() bool {
	isPlaceholder := n.target != fact.TargetParameter && placeholder().MatchString(n.name)
	return isPlaceholder || hedge().MatchString(lineNear(n.text, n.start, n.end))
}

var placeholder = text.Pattern(`^(?:my|your|some|foo|example)(?:[_-]|$)|^(?:command|skill|agent|tool|function)(?:[_-]name)?$`)
