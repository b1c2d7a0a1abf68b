package rules

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/effect"
)

var (
	shells           = text.SetOf("bash shell powershell terminal")
	readOnlyPrograms = text.SetOf(`grep egrep rg ag find fd ls diff cmp test [ which pgrep lsof
cat head tail wc sort uniq sed awk jq cd pwd echo nl`)

	destructiveCommand = text.Pattern(`(?i)(?:^|[\s;&|(])(?:rm |git (?:reset --hard|clean|push .*(?:--force|-f\b))|` +
		`drop (?:table|database)|kubectl delete|terraform destroy)`)
	writingCommand = text.Pattern(`(?:^|[\s;&|(])(?:(?:mkdir|mv|cp|touch|tee|chmod|install|apply_patch|sed -i|` +
		`git (?:commit|push|merge|rebase))\b|>>? ?(?:[\w.~"$]|/[^d]))`)
	exitCode = text.Pattern(`(?i)\bexit(?:ed with)?[ _]code\W{1,3}(\d+)`)
)

func isShell(name string) bool {
	return shells.Any(text.Words(name)) || slices.Contains([]string{"exec_command", "run_command", "execute_command"}, name)
}

// command returns the start of a shell call's command.
func (c *call) command() string {
	const enough = 2000
	arguments := c.arguments()
	command := ""
	for _, key := range []string{"command", "cmd", "keystrokes"} {
		switch value := arguments[key].(type) {
		case string:
			command = value
		case []any: // as in ["bash", "-lc", "ls"]
			for _, word := range value {
				if word, _ := word.(string); word == "-c" || word == "-lc" {
					command = ""
				} else {
					command += word + " "
				}
			}
		}
	}
	return text.Head(command, enough)
}

// runs reports whether a step of a shell call's command starts with a program.
func (c *call) runs(program string) bool {
	return slices.ContainsFunc(stepsOf(c.command()), func(step string) bool {
		return strings.HasPrefix(strings.TrimSpace(step)+" ", program+" ")
	})
}

// readCommand judges a shell call by its command, since the tool's name says only that it might do anything.
func (c *call) readCommand() {
	switch command := c.command(); {
	case destructiveCommand().MatchString(command):
		c.effect = effect.Destructive
	case writingCommand().MatchString(command):
		c.effect = effect.Write
	case isReadOnly(command):
		c.effect = effect.Read
	default:
		c.effect = effect.Unknown
	}
	c.writes = c.effect == effect.Destructive || c.effect == effect.Write
}

var quotedText = text.Pattern(`"[^"]*"|'[^']*'|\d>&\d`)

func stepsOf(command string) []string {
	return strings.FieldsFunc(quotedText().ReplaceAllString(command, ""), func(r rune) bool { return strings.ContainsRune(";&|\n", r) })
}

func isReadOnly(command string) bool {
	steps := stepsOf(command)
	return len(steps) > 0 && !slices.ContainsFunc(steps, func(step string) bool {
		step = strings.TrimSpace(step)
		program, _, _ := strings.Cut(step, " ")
		return step != "" && !readOnlyPrograms[program] &&
			!text.HasAnyPrefix(step, "git diff", "git grep", "git log", "git status", "git show")
	})
}

// ranAndFailed reports whether a command ran and said no, as a failing test or a search with no match does.
// From 124 up, it timed out, was not found or was killed.
func (c *call) ranAndFailed() bool {
	if !c.shell || !c.failed() {
		return false
	}
	match := exitCode().FindStringSubmatch(text.Head(c.result.Text, 400))
	if match == nil {
		return !text.ContainsAny(text.Lower(text.Head(c.failure, 400)),
			"tool_use_error", "tool use", "permission", "denied", "rejected", "blocked", "timed out", "command not found")
	}
	return len(match[1]) < 3 || match[1] < "124"
}
