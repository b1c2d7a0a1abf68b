package code

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/library"
)

// sniff decides from the text alone whether a file is worth parsing.
func sniff(source string, known *library.Library, thorough bool) (isAgent, worthParsing bool) {
	signs, lower := known.Signs(), text.Lower(source)
	// The last limit in a file may be what the change took away.
	isAgent = signs.Agent.Any(lower, nil) && (thorough || signs.Declaration.Any(lower, nil))
	return isAgent, isAgent || thorough || signs.Fault.Any(lower, nil) || mayRetry(lower) || mayLeak(lower, signs.Secret)
}

func mayRetry(lower string) bool {
	return text.ContainsAny(lower, "except", "catch", "429") &&
		text.ContainsAny(lower, "sleep(", "settimeout(", "ratelimit") &&
		text.ContainsAny(lower, "while", "retry", "ratelimit")
}

// mayLeak reports whether a sign of a secret stands in a statement that logs, prints or raises.
func mayLeak(lower string, secrets *text.Signs) bool {
	const reach = 240
	return secrets.Any(lower, func(at int) bool {
		// The statement starts on this line, or on an earlier one that leaves a bracket open.
		before := lower[max(0, at-reach):at]
		start := max(0, strings.LastIndex(before, ")\n"), strings.LastIndex(before, ";\n"), strings.LastIndex(before, ":\n"))
		return text.ContainsAny(before[start:], "log", "print", "console.", "raise ", "throw ", "error", "attribute(", "echo(")
	})
}

// importsFramework looks at the imports at the top of a file.
func importsFramework(source string, known *library.Library) bool {
	const top = 1500
	for line := range strings.Lines(source[:min(len(source), top)]) {
		isImport := strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "from ") || strings.HasPrefix(line, "using ")
		if isImport && text.ContainsAny(text.Lower(line), known.Spellings().Signs...) {
			return true
		}
	}
	return false
}

// MayDeclare reports whether a file may make tools or prompts.
func MayDeclare(source string, known *library.Library) bool {
	return known.Signs().ToolOrPrompt.Any(text.Lower(source), nil)
}
