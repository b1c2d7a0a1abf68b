package shell

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
)

var (
	shells       = text.SetOf("sh bash zsh dash ksh ash fish csh tcsh nu pwsh powershell cmd")
	executables  = text.SetOf(".exe .cmd .bat .ps1")
	interpreters = text.SetOf("python py pypy node nodejs deno bun ruby perl php lua rscript osascript tsx ts-node")
)

var xargsValued = text.SetOf("-I -n -P -d -L -a")

// wrappers run the command that follows their own flags. Each is listed with
// those of its flags that take a value.
var wrappers = map[string]text.Set{
	"sudo":    text.SetOf("-u -g -h -p -C -D --user --group"),
	"doas":    text.SetOf("-u -C"),
	"env":     text.SetOf("-u -C --unset --chdir"),
	"nice":    text.SetOf("-n"),
	"timeout": text.SetOf("-s -k --signal --kill-after"),
	"stdbuf":  text.SetOf("-i -o -e"),
	"wsl":     text.SetOf("-d -u --distribution --user --cd"),
	"exec":    text.SetOf("-a"),
	"busybox": nil,
	"command": nil,
	"nohup":   nil,
	"setsid":  nil,
	"time":    nil,
}

// program returns the name a word runs: "C:\bin\NPX.cmd" is npx, and
// "/usr/bin/python3.12" is python.
func program(word string) string {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	if dot := strings.LastIndexByte(name, '.'); dot > 0 && executables[name[dot:]] {
		name = name[:dot]
	}
	if bare := strings.TrimRight(name, "0123456789."); interpreters[bare] {
		return bare
	}
	return name
}

func runsCode(program string) bool { return shells[program] || interpreters[program] }

// unwrap drops the assignments and wrappers in front of a command.
func unwrap(words []string) []string {
	for len(words) > 0 {
		if isAssignment(words[0]) {
			words = words[1:]
			continue
		}
		name := program(words[0])
		valued, wraps := wrappers[name]
		if !wraps || name == "command" && len(words) > 1 && strings.EqualFold(words[1], "-v") {
			break
		}
		words = skipFlags(words[1:], valued)
		if name == "timeout" && len(words) > 0 && words[0] != "*" {
			words = words[1:]
		}
	}
	return words
}

func isAssignment(word string) bool {
	end := nameChars.Skip(word, 0)
	return end > 0 && strings.HasPrefix(word[end:], "=")
}

// skipFlags returns words from the first operand on.
func skipFlags(words []string, valued text.Set) []string {
	_, operands := splitFlags(words, valued)
	return operands
}

// splitFlags is readFlags for a program whose flags with a value are listed.
func splitFlags(words []string, valued text.Set) (flags []flag, operands []string) {
	return readFlags(words, func(flag string) bool { return valued[flag] })
}

type flag struct{ name, value string }

// readFlags divides words into the leading flags and all that follows them.
func readFlags(words []string, takesValue func(string) bool) (flags []flag, operands []string) {
	for len(words) > 0 && strings.HasPrefix(words[0], "-") {
		name, value, joined := strings.Cut(words[0], "=")
		words = words[1:]
		if name == "--" {
			break
		}
		if !joined && len(words) > 0 && takesValue(name) {
			value = words[0]
			words = words[1:]
		}
		flags = append(flags, flag{name, value})
	}
	return flags, words
}

// takesScript reports whether a shell's flag is followed by a script: -c, also
// in a cluster such as -lc, and the Windows spellings.
func takesScript(flag string) bool {
	flag = strings.ToLower(flag)
	isCluster := len(flag) >= 2 && len(flag) <= 5 && flag[0] == '-' && flag[1] != '-'
	return isCluster && strings.Contains(flag, "c") || flag == "/c" || flag == "/k" || flag == "-command"
}

var nameChars = text.CharsOf("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_")
