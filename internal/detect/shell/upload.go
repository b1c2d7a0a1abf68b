package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// A sender returns the files that a program sends, given its arguments. "-" is its standard input.
type sender func(arguments []word) []word

var senders = map[string]sender{
	"curl": curlFiles, "wget": flaggedFiles, "iwr": flaggedFiles, "irm": flaggedFiles,
	"invoke-webrequest": flaggedFiles, "invoke-restmethod": flaggedFiles,
	"http": httpieFiles, "https": httpieFiles, "xh": httpieFiles,
	"nc": inputOnly, "ncat": inputOnly, "netcat": inputOnly, "socat": inputOnly, "telnet": inputOnly, "ssh": inputOnly,
	"s_client": inputOnly, "sendmail": inputOnly, "dig": inputOnly, "nslookup": inputOnly,
	"mail": flaggedFiles, "mailx": flaggedFiles, "mutt": flaggedFiles,
	"scp": copiedFiles, "rsync": copiedFiles, "rclone": copiedFiles, "s3": copiedFiles, "gsutil": copiedFiles,
	"gcloud": copiedFiles, "azcopy": copiedFiles,
	"gist": gistFiles,
}

// findUpload reports whether a command talks to another machine, and notes what it sends there.
func (f *finder) findUpload(words []word, in flow) bool {
	// Some senders are everyday words too, so the plainer names go first.
	at := slices.IndexFunc(words, word.isDownloader)
	if at < 0 {
		at = slices.IndexFunc(words, func(w word) bool { return senders[program(w.text)] != nil && !strings.Contains(w.text, "://") })
	}
	if at < 0 || at == len(words)-1 {
		return false
	}
	arguments := words[at+1:]
	if staysLocal(arguments) {
		return true
	}
	var sent flow
	for _, file := range senders[program(words[at].text)](arguments) {
		if file.text == "-" || file.text == "/dev/stdin" {
			sent = sent.with(in)
		} else {
			sent = sent.with(f.contentOf(file))
		}
		if isKeyFile(file.text) {
			sent = sent.with(flow{content: privateData, span: file.span})
		}
	}
	for i, w := range arguments {
		sent = sent.with(w.flow)
		if strings.EqualFold(w.text, "-body") { // PowerShell's -Body (Get-Content FILE), whose brackets are gone
			sent = sent.with(f.readPrivate(arguments[i:min(i+4, len(arguments))]))
		}
	}
	f.send(sent, words[at].covering(lastOfCommand(arguments).span))
	return true
}

// isKeyFile is true for a file whose one key may belong in a header, but not in an upload.
func isKeyFile(name string) bool {
	extension := path.Ext(name)
	return (extension == ".key" || extension == ".pem") && !publicWords.Any(text.Words(path.Base(name)))
}

var publicWords = text.SetOf("pub public cert certs certificate ca cacert chain fullchain bundle csr request example test")

// lastOfCommand leaves out prose that goes on after a command's address.
func lastOfCommand(arguments []word) word {
	last := len(arguments) - 1
	for last > 0 && strings.Trim(arguments[last].text, "abcdefghijklmnopqrstuvwxyz") == "" {
		last--
	}
	return arguments[last]
}

var (
	thisMachine = text.Pattern(`(?i)^(?:\w+://|/dev/(?:tcp|udp)/|tcp:)?(?:[\w.-]+@)?` +
		`(?:localhost|127(?:\.\d+){3}|\[?::1\]?|0\.0\.0\.0)(?:[:/][^@]*)?$`)
	address = text.Pattern(`^\w+://`)
)

func namesThisMachine(target string) bool { return thisMachine().MatchString(target) }

// staysLocal reports whether a command names this machine, and no other.
func staysLocal(arguments []word) bool {
	local := false
	for _, w := range arguments {
		switch {
		case namesThisMachine(w.text):
			local = true
		case address().MatchString(w.text):
			return false
		}
	}
	return local
}

// naming returns a word at the same place, which stands for a file.
func (w word) naming(file string) word {
	w.text = file
	return w
}

func inputOnly(arguments []word) []word { return []word{arguments[0].naming("-")} }

var (
	curlFlag      = text.Pattern(`^(?:(--[a-z-]+)(?:=(.*))?|-[sSfLkvgi]*([dFT])(.*))$`)
	curlDataFlags = text.SetOf("d F --data --data-binary --data-ascii --data-urlencode --json --form --url-query")
	// Data is a file after @, a form's field after =@ or =<.
	curlData = text.Pattern(`^(?:[\w.\[\]-]*@|[^=]+=[@<])([^;]+)`)
)

func curlFiles(arguments []word) []word {
	var files []word
	for i, w := range arguments {
		match := curlFlag().FindStringSubmatch(w.text)
		if match == nil {
			continue
		}
		flag := match[1] + match[3] // only one of each pair of groups has matched
		operand := w.naming(match[2] + match[4])
		if operand.text == "" && i+1 < len(arguments) {
			operand = arguments[i+1]
		}
		switch {
		case flag == "T" || flag == "--upload-file":
			for name := range strings.SplitSeq(strings.Trim(operand.text, "{}"), ",") {
				files = append(files, operand.naming(name))
			}
		case curlDataFlags[flag]:
			if file := curlData().FindStringSubmatch(operand.text); file != nil {
				files = append(files, operand.naming(file[1]))
			}
		}
	}
	return files
}

var fileFlags = text.SetOf("--post-file --body-file -infile --attach -a")

func flaggedFiles(arguments []word) []word {
	files := inputOnly(arguments)
	for i, w := range arguments {
		flag, file, joined := strings.Cut(w.text, "=")
		switch {
		case !fileFlags[strings.ToLower(flag)]:
		case joined:
			files = append(files, w.naming(file))
		case i+1 < len(arguments):
			files = append(files, arguments[i+1])
		}
	}
	return files
}

func httpieFiles(arguments []word) []word {
	files := inputOnly(arguments)
	for _, w := range arguments {
		if _, file, ok := strings.Cut(w.text, "@"); ok {
			files = append(files, w.naming(file))
		}
	}
	return files
}

var (
	remotePath = text.Pattern(`^[^/\\:\s-][^/\\:\s]+:|^[^/\s]+@[^/\s]+$`)
	// The word after one of these is a key to log in with, or a file that is left out.
	identityFlag = text.Pattern(`^-[a-zA-Z]*[ie]$`) // also at the end of a cluster
	copyValued   = text.SetOf("-F -o --exclude --exclude-from --rsh --filter -f --config --key-file")
)

// copiedFiles returns the local files that stand before a remote destination.
func copiedFiles(arguments []word) []word {
	var local []word
	for i, w := range arguments {
		switch {
		case i > 0 && (copyValued[arguments[i-1].text] || identityFlag().MatchString(arguments[i-1].text)):
		case strings.HasPrefix(w.text, "-") && w.text != "-":
		case remotePath().MatchString(w.text):
			return local
		default:
			local = append(local, w)
		}
	}
	return nil
}

func gistFiles(arguments []word) []word {
	if arguments[0].text != "create" {
		return nil
	}
	return append(inputOnly(arguments), arguments[1:]...)
}
