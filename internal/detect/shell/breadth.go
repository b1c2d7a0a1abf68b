package shell

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
)

var (
	// Beyond shells and wrappers, these also run the command line they are given.
	commandRunners = text.SetOf("eval xargs watch parallel su source . iex invoke-expression")
	// These fetch or run whichever program is named next.
	codeRunners = text.SetOf(`npx bunx pnpx uvx uv dnx uv/run uv/tool uv/tool/run npm/exec npm/x pnpm/dlx pnpm/exec
		yarn/dlx yarn/exec bun/x bun/run deno/run deno/eval pipx/run poetry/run pipenv/run pdm/run conda/run
		bundle/exec go/run docker/run docker/exec podman/run podman/exec`)
	// With one of these, the rest of the line is not run.
	checkOnlyFlags = text.SetOf("-n -v -V --version --help --check")
)

// Breadth says how much a shell permission pattern, such as the inside of
// Bash(…), lets through: "any" command, any code by way of an "interpreter",
// or a "bounded" set.
func Breadth(pattern string) string {
	pattern = commandPattern(pattern)
	if !strings.Contains(pattern, "*") {
		return "bounded"
	}
	// A pattern may stop inside a quote: python -c ':*.
	pattern = strings.NewReplacer(`"`, "", "'", "").Replace(pattern)
	return breadth(strings.Fields(pattern), 0)
}

func breadth(words []string, depth int) string {
	if len(words) > 0 && strings.HasSuffix(words[0], "*") && strings.Trim(words[0], "*") != "" {
		// "python*" matches all that "python *" does.
		words = append([]string{strings.TrimRight(words[0], "*"), "*"}, words[1:]...)
	}
	words = unwrap(words)
	if len(words) == 0 || depth > maxDepth {
		return "bounded"
	}
	if strings.Trim(strings.Join(words, ""), "*") == "" {
		return "any"
	}
	name, args := program(words[0]), words[1:]
	for len(args) > 0 && codeRunners[name+"/"+args[0]] {
		name += "/" + args[0]
		args = args[1:]
	}
	for len(args) > 0 && (strings.HasPrefix(args[0], "-") || shells[name] && takesScript(args[0])) {
		if checkOnlyFlags[args[0]] && (shells[name] || interpreters[name]) {
			return "bounded"
		}
		if strings.HasSuffix(args[0], "*") && len(strings.Trim(args[0], "-*")) < 2 {
			args = []string{"*"}
			break
		}
		args = args[1:]
	}
	switch {
	case shells[name], commandRunners[name]:
		return breadth(args, depth+1)
	case (interpreters[name] || codeRunners[name]) && breadth(args, depth+1) != "bounded":
		return "interpreter"
	}
	return "bounded"
}

// commandPattern respells the prefix form "git:*" as "git *", and "" as "*".
func commandPattern(pattern string) string {
	if prefix, ok := strings.CutSuffix(strings.TrimSpace(pattern), ":*"); ok && prefix != "domain" || prefix == "" {
		pattern = prefix + " *"
	}
	return strings.Join(strings.Fields(pattern), " ")
}
