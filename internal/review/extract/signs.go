package extract

import (
	"path"
	"strings"
	"sync"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/extract/code"
)

// This file judges text that cannot be interpreted, by the signs of an agent in it.

var (
	// otherLanguages are those of programs that Septet does not parse.
	otherLanguages = text.SetOf(`.kt .kts .scala .groovy .clj .fs .vb .rb .php .swift .dart .ex .exs .erl .hs .ml .lua .pl
		.r .jl .zig .nim .c .h .cc .cpp .hpp .m .mm .ipynb .pyw .pyx .vue .svelte .astro .coffee .baml
		.sh .bash .zsh .fish .ps1 .psm1 .bat .cmd .sql`)
	// otherSettings and templates are the extensions of more files that it does not parse.
	otherSettings = text.SetOf(".json5 .jsonnet .libsonnet .cue .hcl .tf .tfvars .bicep .pkl .nix .dhall .edn .xml .ini .cfg .properties")
	templates     = text.SetOf(`.j2 .jinja .jinja2 .tmpl .tpl .template .gotmpl .hbs .handlebars .mustache .liquid
		.erb .ejs .eex .njk .in`)

	// agentStems are the names, without their extension, of structured files that are taken for the agent's.
	agentStems = text.SetOf("tools agent agents agent_card mcp_config ai_plugin prompts replies")

	// toolSigns declare a tool or a grant in some language, in lower case. Source inside JSON has its line ends escaped.
	toolSigns = sync.OnceValue(func() *text.Signs {
		signs := strings.Fields(`@tool( @tool\n @mcptool .tool( function_tool registertool( addtool( newtool(
			#[tool] #[tool( #[mcp_tool ::tool( mcpservertool [kernelfunction [mcptool toolmetadata aifunctionfactory.
			createfunctiontool( toolspecification toolcallback mcp::tool rubyllm::tool @systemmessage systemmessage( systemchatmessage(
			readonlyhint read_only_hint destructivehint destructive_hint bypasspermissions --dangerously-skip-permissions --allowedtools`)
		return text.SignsOf(append(signs, "@tool\n", ".tool\n", "impl tool for")...)
	})
	// agentKeys are those of an agent's settings, where a value follows.
	agentKeys = sync.OnceValue(func() *text.Signs {
		return text.SignsOf(strings.Fields(`inputschema input_schema functiondeclarations function_declarations systemprompt system_prompt
			system_instruction backstory readonlyhint defaultinputmodes pretooluse allowed-tools allowedtools allowed_tools defaultmode
			permissionmode approval_policy pack_meta capability_class capability_id adapter_id policy_dsl decision_specs decision_key
			tier_target envelope_version sandbox_profile_id skill_id intent_id playbooks bucket_tokens pre_prompt completion_params`)...)
	})
	// One of phraseStarts is a sign only where phraseEnd matches what follows it.
	phraseStarts = sync.OnceValue(func() *text.Signs { return text.SignsOf("you are ", `"type"`, "tools:", `"permissions"`) })
	phraseEnd    = text.Pattern(`\A(?:(?:an?|the) [\w ,-]{0,60}\b(?:assistant|agent|chatbot)\b|:\s*"function",\s*"(?:function|name)"|` +
		`\s*- (?:name|type):|:\s*\{\s*"(?:allow|deny|ask)")`)
)

// HasSigns reports whether text in any language seems to hold tools, prompts or grants.
func HasSigns(content string) bool {
	lower := text.Lower(content)
	return toolSigns().Any(lower, nil) || setsAgentKeys(lower)
}

// hasAgentKeys reports whether settings seem to be an agent's. A list of servers counts here
// and not in HasSigns, because in a program it is mostly an installer's.
func hasAgentKeys(content string) bool {
	lower := text.Lower(content)
	return setsAgentKeys(lower) || serverKey().MatchString(lower)
}

var serverKey = text.Pattern(`mcp_?servers["']?\s*[:.=]`)

func setsAgentKeys(lower string) bool {
	const reach = 100
	isGivenValue := func(end int) bool {
		rest := strings.TrimLeft(lower[end:min(end+reach, len(lower))], `\"' `)
		return rest != "" && strings.IndexByte(":=(", rest[0]) >= 0 || strings.HasPrefix(lower[end:], ".")
	}
	goesOn := func(end int) bool { return phraseEnd().MatchString(lower[end:min(end+reach, len(lower))]) }
	return agentKeys().Any(lower, isGivenValue) || phraseStarts().Any(lower, goesOn)
}

// IsProgram reports whether a file is source code, in any language.
func IsProgram(name, content string) bool {
	return code.IsSource(name) || otherLanguages[extensionOf(name)] || path.Ext(name) == "" && strings.HasPrefix(content, "#!")
}

// LooksLikeAgent judges a file that could not be interpreted, by its name and by what is there of its text.
func LooksLikeAgent(name, content string, c *config.Config) bool {
	switch {
	case name == config.FileName, c.Prompts.Match(name), c.Replies.Match(name), isRulesFile(name, content):
		return true
	case isSavedWorkflow(name, content), IsStructured(name) && strings.Contains(content, modelNode):
		return true
	case !IsStructured(name):
		return formByName(name) != formNone || declaresUnreadably(name, content) || hasAgentFrontMatter(name, content)
	case isClientFile(name):
		return true
	case extensionOf(name) == ".snap" && !strings.HasPrefix(content, "{") && !strings.HasPrefix(content, "["):
		return false // a test runner's own format
	case strings.HasPrefix(content, "{") && strings.Contains(content, "}\n{"):
		return false // a log of records
	}
	return agentStems[stemOf(name)] && !isTemplate(content) || hasAgentKeys(content)
}

// declaresUnreadably reports whether a file has signs of an agent in a format that Septet does not parse.
func declaresUnreadably(name, content string) bool {
	if otherSettings[extensionOf(name)] || templates[extensionOf(name)] {
		return HasSigns(content) || hasAgentKeys(content)
	}
	return IsProgram(name, content) && HasSigns(content)
}

var (
	templateSyntax = text.Pattern(`(?m)^\s*(?:\{\{|\{%|<%)|:\s+\{\{`)
	agentMatter    = text.Pattern(`(?m)^(?:tools|allowed-tools|argument-hint|hooks|permissionMode):`)
)

func isTemplate(content string) bool { return templateSyntax().MatchString(content) }

// hasAgentFrontMatter reports whether a text file's front matter has the keys of a sub-agent or a command.
func hasAgentFrontMatter(name, content string) bool {
	rest, opens := strings.CutPrefix(strings.TrimLeft(content, " \n"), "---")
	matter, _, _ := strings.Cut(rest, "\n---")
	return opens && isProse(name) && agentMatter().MatchString(matter)
}

// UnknownLanguage is why a file is unread that only a reader can read.
const UnknownLanguage = "it has signs of tools, prompts or grants, in a language that Septet does not read"

const orAccept = "; or have a person read it and accept it with septet gate overturn"

// uninterpreted explains why a file that no extractor took must not pass, or returns nil if it has no sign of an agent.
func uninterpreted(name, content string) *text.Error {
	if !declaresUnreadably(name, content) {
		return nil
	}
	if templates[extensionOf(name)] {
		return templateFault(0)
	}
	return problem.New(
		UnknownLanguage,
		"check in the server's tools/list result and list this file under exclude in septet.yaml"+orAccept)

}

func templateFault(line int) *text.Error {
	return &text.Error{
		Line:  line,
		Cause: "it has signs of tools, prompts or grants, in a template that Septet cannot fill in",
		Hint:  "check in the filled-in file and list the template under exclude in septet.yaml" + orAccept,
	}
}
