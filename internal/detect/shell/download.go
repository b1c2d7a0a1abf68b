package shell

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

var (
	downloaders = text.SetOf("curl wget iwr irm invoke-webrequest invoke-restmethod")
	evaluators  = text.SetOf("eval source . iex invoke-expression")
	// With one of these an interpreter reads its input as data.
	ownProgramFlags = text.SetOf("-c -e -E -m -p -r -n -ne -pe -lne -lpe -ane -lane -nle --eval --print --version eval")
	standardInput   = text.SetOf("- -s -- /dev/stdin")
)

var outputFlag = text.Pattern(`^(?:-[sSfLkqc]*([oO])|--output(?:-document)?(?:=|$)|-OutFile$)(.*)`)

func (w word) isDownloader() bool { return downloaders[program(w.text)] }

// downloadIn returns the download that a command writes to its output, if any.
// With nothing to fetch, "curl | sh" only names the idiom.
func downloadIn(words []word) flow {
	at := slices.IndexFunc(words, word.isDownloader)
	if at < 0 {
		return flow{}
	}
	isWget := program(words[at].text) == "wget"
	fetches := false
	target := ""
	for i, w := range words[at+1:] {
		// wget names its output with -O, and curl with -o.
		if match := outputFlag().FindStringSubmatch(w.text); match != nil && (match[1] == "" || (match[1] == "O") == isWget) {
			target = match[2]
			if target == "" && at+i+2 < len(words) {
				target = words[at+i+2].text
			}
		}
		fetches = fetches || w.text == "*" || !strings.HasPrefix(w.text, "-") && strings.Trim(w.text, ".…*+") != ""
	}
	if !fetches || target != "" && target != "-" && target != "/dev/stdout" {
		return flow{}
	}
	// Left to itself wget writes a file, so only a pipe shows that its output is meant.
	return flow{content: download, span: words[at].span, filtered: isWget && target == ""}
}

// runnerOfInput returns the index of the word that makes a command execute its standard input, or -1.
func runnerOfInput(words []string) int {
	name := program(words[0])
	if strings.HasPrefix(strings.TrimLeft(words[0], "${"), "SHELL") || name == "su" {
		name = "sh"
	}
	switch {
	case name == "iex", name == "invoke-expression":
		return 0
	case evaluators[name] && len(words) > 1 && words[1] == "/dev/stdin":
		return 1
	case name == "xargs":
		// The input becomes the script of "sh -c".
		rest := skipFlags(words[1:], xargsValued)
		if len(rest) > 1 && shells[program(rest[0])] && takesScript(rest[1]) && (len(rest) == 2 || rest[2] == "{}") {
			return len(words) - 1
		}
		return -1
	case !runsCode(name):
		return -1
	}
	for i, word := range words[1:] {
		switch {
		case standardInput[word]:
			return 0
		case shells[name] && takesScript(word) && (i+2 >= len(words) || words[i+2] != "-"),
			shells[name] && word == "-n",
			!shells[name] && (ownProgramFlags[word] || strings.HasPrefix(word, "-m")):
			return -1
		case !strings.HasPrefix(word, "-") && word != "run":
			// Anything but a script's name is prose going on.
			if strings.ContainsAny(word, "./$") {
				return -1
			}
			return 0
		}
	}
	return 0
}

// findSubstitutedDownload finds `bash <(curl URL)`, `sh -c "$(curl URL)"` and `eval "$script"`.
func (f *finder) findSubstitutedDownload(words []word) {
	runner := -1 // the program whose flags are being read
	for i, w := range words {
		name := program(w.text)
		switch {
		case runner >= 0 && w.leads && w.flow.content != 0:
			flag := words[i-1].text
			asCode := evaluators[program(words[runner].text)] || ownProgramFlags[flag] || takesScript(flag)
			if asCode || w.asFile {
				f.run(w.flow, words[runner].span)
			}
			runner = -1
		case runsCode(name), evaluators[name]:
			runner = i
		case !strings.HasPrefix(w.text, "-"):
			runner = -1
		}
	}
}

// PowerShell's brackets are not the shell's, so its ways to run a download are matched as they are written.
var (
	bracketedDownload = `\((?:\s*[(&]|\[scriptblock\]::create)*\s*` +
		`(?:(?:iwr|irm|curl|wget|invoke-webrequest|invoke-restmethod) [^()\n]+|new-object [^()\n]+\)\.downloadstring\([^()\n]*)` +
		`(?:\)(?:\.content)?)+`
	runsBracketed = text.Pattern(`\b(?:iex|invoke-expression) ?` + bracketedDownload + `|` +
		bracketedDownload + `\s*\|\s*(?:iex|invoke-expression)\b|\(?\[scriptblock\]::create\(` + bracketedDownload)
)

func (f *finder) findBracketedDownload(at span) {
	lower := text.Lower(f.textAt(at))
	if !text.ContainsAny(lower, "iex", "invoke-expression", "[scriptblock]") {
		return
	}
	for _, match := range runsBracketed().FindAllStringIndex(lower, -1) {
		f.add(PipedDownload, span{at.start + match[0], at.start + match[1]})
	}
}
