package shell

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

var (
	printers = text.SetOf(`echo printf print println console.log console.error console.warn write-host write-output
		write-warning write-error log warn die fail error info`)
	filters = text.SetOf("grep egrep fgrep rg ag ack findstr select-string sed awk cut jq yq")
	// Like printers and filters, these do not run their arguments.
	otherInert = text.SetOf("pgrep man test [ [[ case wc shasum sha1sum sha256sum md5 md5sum")
	// Like readers, these write out all that they are given.
	decoders = text.SetOf("tee gunzip zcat bunzip2 unxz dos2unix envsubst gpg")
	inertGit = text.SetOf("commit grep log tag")
	// Shell keywords, prompts and list markers stand before a command's name.
	linePrefixes = text.SetOf("if elif then else while until do ! { $ % > - * + run: command:")
)

func textsOf(words []word) []string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	return texts
}

// call reads one simple command. Since prose, a prompt or an unknown wrapper
// may come first, the programs that matter are looked for in every word.
func (f *finder) call(words []word, in flow) flow {
	for len(words) > 0 && f.isLinePrefix(words[0]) {
		words = words[1:]
	}
	if len(words) > 2 && words[1].text == "=" && words[2].text != "=" && strings.HasPrefix(f.textAt(words[0].span), "$") {
		f.assignOutput(f.textAt(words[0].span)[1:], words[2:])
		return flow{}
	}
	own := words[len(words)-len(unwrap(textsOf(words))):]
	if len(own) == 0 {
		return f.readPrivate(words)
	}
	name := own[0].text[strings.LastIndexByte(own[0].text, '/')+1:]
	if strings.Contains(name, "-") {
		name = program(name) // PowerShell ignores case. Elsewhere a capital marks prose: "Test with …" is not test(1).
	}
	switch {
	case printers[name]:
		return printed(own[1:])
	case filters[name]:
		out := in.with(f.readPrivate(words))
		// With -v, all but a few lines are left.
		out.filtered = out.filtered || !slices.Contains(textsOf(own), "-v")
		return out
	case otherInert[name], name == "git" && len(own) > 1 && inertGit[own[1].text]:
		return flow{}
	case name == "read":
		for _, variable := range own[1:] {
			f.variables[variable.text] = value{flow: flow{content: in.content & download}}
		}
		return flow{}
	}
	f.findRiskyFlags(words)
	f.findSubstitutedDownload(words)
	// In a quote or a sentence, a substitution at the start is only a value.
	if f.depth == 1 && strings.HasPrefix(own[0].text, "$(") {
		f.run(own[0].flow, own[0].span)
	}
	if interpreters[program(name)] {
		f.readPrograms(own, in)
		in.printed = nil
	} else {
		f.readQuoted(words)
	}
	if declared := f.functions[name]; declared != nil {
		return f.callFunction(declared, own, in)
	}
	if runner := runnerOfInput(textsOf(own)); runner >= 0 {
		f.run(in, own[runner].span)
		return flow{}
	}
	if !readers[name] {
		f.run(flow{printed: in.printed}, span{}) // a here-document may well be a script for it
		in.printed = nil
		in.filtered = in.filtered || !decoders[name]
	}
	if f.findUpload(words, in) {
		in = flow{}
	}
	out := in.with(downloadIn(words)).with(f.readPrivate(words))
	f.noteCopies(own, out)
	return out
}

// assignOutput reads PowerShell's "$name = command".
func (f *finder) assignOutput(name string, command []word) {
	if f.depth > maxDepth {
		return
	}
	f.depth++
	out := f.call(command, flow{})
	f.depth--
	f.bind(name, command[:1])
	f.variables[name] = value{f.variables[name].text, out}
}

func (f *finder) isLinePrefix(w word) bool {
	written := f.textAt(w.span)
	return linePrefixes[written] || len(written) > 1 && strings.TrimLeft(written, "0123456789") == "."
}

// printed returns what a command such as echo writes.
func printed(arguments []word) flow {
	var out flow
	for _, w := range arguments {
		out = out.with(w.asValue())
		if len(out.printed) < maxStrings {
			out.printed = append(out.printed, w.quoted[:min(len(w.quoted), maxStrings)]...)
		}
	}
	return out
}

// readQuoted reads the quotes that may hold a command.
func (f *finder) readQuoted(words []word) {
	for _, w := range words {
		for _, inside := range w.quoted {
			quoted := f.textAt(inside)
			// A substitution has been read with its word.
			isSubstitution := strings.HasPrefix(quoted, "$(") && strings.HasSuffix(quoted, ")")
			if strings.ContainsAny(quoted, " |") && !isSubstitution {
				f.script(inside)
			}
		}
	}
}

// readPrograms reads the source code that an interpreter is given.
func (f *finder) readPrograms(words []word, in flow) {
	name := program(words[0].text)
	for _, w := range words[1:] {
		for _, inside := range w.quoted {
			f.program(inside, name)
		}
	}
	for _, inside := range in.printed {
		f.program(inside, name)
	}
}

// callFunction applies the summary of a declared function to one call of it.
func (f *finder) callFunction(declared *function, words []word, in flow) flow {
	at := words[0].covering(words[len(words)-1].span)
	var arguments flow
	for _, w := range words[1:] {
		arguments = arguments.with(f.contentOf(w))
	}
	out := flow{content: declared.output.content & (download | privateData), span: at, filtered: declared.output.filtered}
	give := func(as content, given flow) {
		if declared.runs&as != 0 {
			f.run(given, at)
		}
		if declared.sends&as != 0 {
			f.send(given, at)
		}
	}
	give(functionInput, in)
	give(functionArgument, arguments)
	if declared.output.content&functionInput != 0 {
		return out.with(in)
	}
	return out
}
