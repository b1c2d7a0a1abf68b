package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/prose"
)

var (
	// readers write out the files that they are given, whole or encoded.
	readers = text.SetOf(`cat tac head tail nl sort strings tr rev base64 base32 xxd od hexdump gzip bzip2 xz zstd tar zip 7z dd
		openssl cp copy-item compress-archive get-content gc type`)
	copiers = text.SetOf("cp copy-item")
	// These print every variable when nothing follows them.
	environmentPrinters = text.SetOf("env printenv")
	// The word after one of these is a file that is used or left out, and not read out.
	notContent   = text.SetOf("-i -x --exclude -key -inkey -signkey -keyout -out -o")
	archiveKinds = text.SetOf(".tar .tgz .gz .bz2 .xz .zst .zip .7z")
)

func isPrivate(name string) bool {
	return !strings.Contains(name, "://") && prose.HoldsCredentials(strings.Trim(name, `"'`))
}

// contentOf returns what is in the file that a word names.
func (f *finder) contentOf(w word) flow {
	held := flow{content: w.flow.content | f.files[w.text].content, span: w.span}
	if isPrivate(w.text) {
		held.content |= privateData
	}
	return held
}

// readPrivate returns the private data that a command writes to its output.
func (f *finder) readPrivate(words []word) flow {
	if len(words) == 0 {
		return flow{}
	}
	last := words[len(words)-1]
	listsDrive := len(words) > 1 && strings.EqualFold(f.textAt(last.span), "env:") // PowerShell
	if environmentPrinters[last.text] && (len(words) == 1 || strings.EqualFold(words[len(words)-2].text, "run")) || listsDrive {
		return flow{content: privateData, span: last.span}
	}
	reader := slices.IndexFunc(words, func(w word) bool { return readers[program(w.text)] || filters[w.text] })
	if reader < 0 {
		return flow{}
	}
	operands := words[reader+1:]
	if copiers[program(words[reader].text)] && len(operands) > 0 {
		operands = operands[:len(operands)-1]
	}
	var out flow
	wantsPattern := filters[words[reader].text] && words[reader].text != "cut"
	for i, w := range operands {
		w.text = strings.TrimPrefix(w.text, "if=")
		switch {
		case strings.HasPrefix(w.text, "-"):
		case wantsPattern:
			wantsPattern = false
		case !notContent[words[reader+i].text] || words[reader].text == "base64":
			out = out.with(f.contentOf(w))
		}
	}
	out.span = words[reader].span
	return out
}

// writeFile notes what is written to a file. Text that is written may be a script.
func (f *finder) writeFile(name string, written flow) {
	if written.content&privateData != 0 && !written.filtered {
		f.files[name] = flow{content: privateData}
	}
	for _, script := range written.printed {
		if strings.Contains(f.textAt(script), "\n") {
			f.script(script)
		}
	}
}

// noteCopies notes the copies and archives that a command makes of private data.
func (f *finder) noteCopies(words []word, read flow) {
	name := program(words[0].text)
	if read.content&privateData == 0 || !readers[name] && name != "tee" {
		return
	}
	for i, w := range words[1:] {
		copies := (copiers[name] || name == "tee") && i == len(words)-2
		flag := words[i].text
		if copies || archiveKinds[path.Ext(w.text)] || flag == "-o" || flag == "-out" {
			f.writeFile(w.text, flow{content: privateData})
		}
	}
}
