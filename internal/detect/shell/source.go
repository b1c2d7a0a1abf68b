package shell

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// HazardsInSource returns the hazards in a script of any language, in order:
// those of the commands that it starts, a download that it evaluates, and
// private data that it sends. The language is its extension or its interpreter.
func HazardsInSource(source, language string) []Hazard {
	f := newFinder(source)
	whole := span{0, len(source)}
	if shells[language] || commandLanguages[language] {
		f.script(whole)
	} else {
		f.program(whole, language)
	}
	return f.results()
}

// These are sets of function names in snake case.
var (
	// Scripts in these languages are lists of commands.
	commandLanguages = text.SetOf("ps1 psm1 bat command makefile dockerfile")
	backtickRunners  = text.SetOf("rb ruby pl perl php")

	processStarters = text.SetOf(`system popen popen2 popen3 capture2 capture3 exec execute execa exec_sync exec_async
		exec_file exec_file_sync spawn spawn_sync run call check_call check_output getoutput getstatusoutput
		create_subprocess_shell create_subprocess_exec
		command command_context shell_exec passthru proc_open sh shell bash run_command run_cmd run_shell process_builder arg args`)
	fileReaders = text.SetOf(`open read binread read_file read_file_sync read_text read_bytes read_text_file read_text_file_sync readlines
		create_read_stream file_get_contents read_to_string read_string read_all_text read_all_bytes dotenv_values file slurp`)
	// passThroughCalls hand on all of what they are given. Any other function is taken to pick a part.
	passThroughCalls = text.SetOf(`path join expanduser expand_path resolve abspath home homedir str string dict bytes byte strip trim
		dumps dump stringify marshal to_json json_encode to_string to_h to_hash b64encode encode64 strict_encode64 base64_encode btoa
		hex quote urlencode encode_uri_component url_search_params from blob compress gzip copy items text content body data stdout
		new_reader new_buffer new_buffer_string read_all compile split unwrap uri url format`)
	collectionCalls = text.SetOf("append push extend set")
	networkCalls    = text.SetOf(`fetch urlopen axios curl_setopt post_form put_object upload_file upload_fileobj
		sendall storbinary sendmail`)
	// These reach the network when they belong to a client, or are given an address.
	requestCalls   = text.SetOf("get post put patch request new_request send upload open file_get_contents")
	networkClients = text.SetOf(`requests httpx aiohttp urllib urllib3 axios http https got ky session client sock socket conn net uri ua
		request`)
	// These are written out in full, since a pattern or a database has an exec too.
	codeEvaluators = text.SetOf(`eval exec Function instance_eval system execSync shell_exec os.system os.popen child_process.exec
		child_process.execSync vm.runInThisContext vm.runInNewContext`)
	// A key that is given under one of these names is used to connect, and is not sent.
	connectionKeys = text.SetOf("key cert pfx ca pkey private_key")
	openModes      = text.SetOf("r rb rt < utf8 utf-8 ascii latin1 base64 hex ignore replace")
	definers       = text.SetOf("def function func fn sub lambda")
	environments   = text.SetOf("os.environ process.env os.Environ $_ENV Deno.env.toObject System.getenv Bun.env")
)

// result is what an expression of a script gives.
type result struct {
	content
	strings []token // the literals that it is made of
}

// maxStrings bounds a command line that is put together from variables.
const maxStrings = 64

func (a result) with(b result) result {
	room := max(0, maxStrings-len(a.strings))
	return result{a.content | b.content, append(slices.Clip(a.strings), b.strings[:min(room, len(b.strings))]...)}
}

func (a result) texts() []string {
	texts := make([]string, len(a.strings))
	for i, literal := range a.strings {
		texts[i] = literal.text
	}
	return texts
}

// sourceWalker follows values through a script by the names that hold them. It
// knows no language's grammar, only calls, members and assignments.
type sourceWalker struct {
	*finder
	language string
	names    map[string]result
}

func (f *finder) program(at span, language string) {
	if !f.mayRead(at) || !mayActInSource(f.textAt(at)) {
		return
	}
	f.depth++
	sourceWalker{f, language, map[string]result{}}.block(tokensOf(f.source, at, language))
	f.depth--
}

func mayActInSource(source string) bool {
	acts := text.ContainsAny(source, "nviron", ".env", "getenv", "ENV") ||
		text.ContainsAny(source, "eval", "exec", "Function(", "subprocess", "system", "spawn", "runIn")
	return acts && text.ContainsAny(text.Lower(source), "http", "fetch", "request", "axios", "sock") || hasClue(source)
}

// block reads statements, arguments or the members of a literal.
func (p sourceWalker) block(tokens []token) result {
	var all result
	start := 0
	for i := range len(tokens) + 1 {
		continued := tokenAt(tokens, i-1).isMark("=", "+", "\\", ".") || tokenAt(tokens, i+1).isMark(".")
		if i == len(tokens) || tokens[i].isMark(";") || tokens[i].isMark("\n") && !continued {
			statement := slices.DeleteFunc(slices.Clone(tokens[start:i]), func(t token) bool { return t.isMark("\n") })
			all = all.with(p.statement(statement))
			start = i + 1
		}
	}
	return all
}

var declarators = text.SetOf("const let var my val mut local final")

// forgetParameters stops a function's parameters from being taken for earlier variables of their names.
func (p sourceWalker) forgetParameters(tokens []token) {
	for i, t := range tokens {
		if !t.opens("(") {
			continue
		}
		declared := slices.ContainsFunc(tokens[max(0, i-2):i], func(t token) bool { return t.kind == nameToken && definers[t.text] })
		if declared || tokenAt(tokens, i+1).isMark("=>") {
			for _, parameter := range t.inner {
				delete(p.names, parameter.text)
			}
		}
	}
}

// statement reads one statement. An assignment gives nothing, and is remembered under its name.
func (p sourceWalker) statement(tokens []token) result {
	if at := slices.IndexFunc(tokens, func(t token) bool { return t.kind == nameToken && t.text == "as" }); at > 0 && at+1 < len(tokens) {
		p.names[tokens[at+1].text] = p.expression(tokens[:at])
		return p.expression(tokens[at+1:])
	}
	at := slices.IndexFunc(tokens, func(t token) bool { return t.isMark("=", ":=", "+=") })
	target := slices.IndexFunc(tokens, func(t token) bool { return t.kind != nameToken || !declarators[t.text] })
	if at <= target || tokens[target].kind != nameToken {
		return p.expression(tokens)
	}
	p.expression(tokens[:at])
	name := tokens[target].text
	assigned := p.expression(tokens[at+1:])
	if tokens[at].text == "+=" || tokens[target+1].isMark(".") || tokens[target+1].kind == bracketsToken {
		assigned = p.names[name].with(assigned)
	}
	p.names[name] = assigned
	return result{}
}

func (p sourceWalker) expression(tokens []token) result {
	p.forgetParameters(tokens)
	var all result
	for len(tokens) > 0 {
		var one result
		one, tokens = p.chain(tokens)
		all = all.with(one)
	}
	return all
}

// chain reads one value with the members, calls and indexes that follow it, and returns what is left.
func (p sourceWalker) chain(tokens []token) (result, []token) {
	first, rest := tokens[0], tokens[1:]
	var held result
	switch first.kind {
	case markToken:
		return held, rest
	case stringToken:
		held = p.literal(first)
	case bracketsToken:
		held = p.block(first.inner)
	default:
		if first.text == "in" && len(rest) > 0 && rest[0].text != "in" { // what is searched or looped over is not the value
			_, rest = p.chain(rest)
			return held, rest
		}
		if tokenAt(rest, 0).isMark("=", ":") { // the name of an argument or a key
			namesAnother := tokenAt(rest, 2).isMark("=", ":")
			if connectionKeys[text.Snake(first.text)] && len(rest) > 1 && !namesAnother {
				_, rest = p.chain(rest[1:])
			}
			return held, rest
		}
		held = p.names[first.text]
	}
	return p.suffixes(first, held, rest)
}

// suffixes applies the members, calls and indexes at the start of rest to what first holds, and returns what is left.
func (p sourceWalker) suffixes(first token, held result, rest []token) (result, []token) {
	path := []string{first.text} // the last few names of the chain
	for {
		if len(path) <= 3 && first.kind == nameToken && p.isEnvironment(path) {
			held.content |= privateData
		}
		switch next := tokenAt(rest, 0); {
		case next.isMark(".", "?.", "::", "->") && tokenAt(rest, 1).kind == nameToken:
			path = append(path[max(0, len(path)-3):], rest[1].text)
			held = member(held, rest[1].text)
			if strings.HasPrefix(strings.Join(path, "."), "process.env.") { // every member of it is one variable
				held = result{}
			}
			rest = rest[2:]
		case next.opens("[") && first.kind == nameToken:
			p.block(next.inner)
			held = result{}
			rest = rest[1:]
			path = append(path[max(0, len(path)-3):], "[]")
		case next.opens("("):
			held = p.call(path, held, p.expression(next.inner), first.covering(next.span))
			rest = rest[1:]
		case next.kind == stringToken && first.kind == nameToken && (processStarters[text.Snake(path[len(path)-1])] || first.text == "$"):
			// A call without brackets takes the strings that follow it.
			var arguments result
			at := first.span
			for ; len(rest) > 0 && (rest[0].kind == stringToken || rest[0].isMark(",")); rest = rest[1:] {
				arguments = arguments.with(p.expression(rest[:1]))
				at = at.covering(rest[0].span)
			}
			p.start(arguments, at)
			return result{}, rest
		default:
			return held, rest
		}
	}
}

func (p sourceWalker) isEnvironment(path []string) bool {
	name := strings.Join(path, ".")
	return environments[name] || name == "ENV" && backtickRunners[p.language]
}

var interpolated = text.Pattern(`\{([\w$]+)\}|(\$\w+)`)

func (p sourceWalker) literal(t token) result {
	held := result{strings: []token{t}}
	if p.source[t.start] == '`' && backtickRunners[p.language] {
		p.script(t.inside())
	}
	if strings.ContainsAny(t.text, "{$") {
		for _, match := range interpolated().FindAllStringSubmatch(t.text, maxStrings) {
			held.content |= p.names[match[1]+match[2]].content & privateData
		}
	}
	return held
}

// member returns what a member or a method of a value gives.
func member(of result, written string) result {
	switch name := text.Snake(written); {
	case written == strings.ToUpper(written): // one variable of the environment
		return result{}
	case fileReaders[name]:
		return read(of)
	case name == "split":
		return result{strings: of.strings}
	case passThroughCalls[name], name == "encode", name == "decode", name == "end", name == "write":
		return of
	}
	return result{}
}

// read turns the name of a private file into its content.
func read(name result) result {
	// The parts of the path may be followed by a mode or an encoding.
	parts := slices.DeleteFunc(name.texts(), func(part string) bool { return openModes[text.Lower(part)] })
	if isPrivate(strings.Join(parts, "/")) {
		name.content |= privateData
	}
	return result{content: name.content}
}

func (p sourceWalker) call(path []string, receiver, arguments result, at span) result {
	name := text.Snake(path[len(path)-1])
	if processStarters[name] {
		p.start(arguments, at)
		if len(arguments.strings) > 0 && downloaders[program(arguments.strings[0].text)] {
			return result{content: download}
		}
	}
	evaluates := codeEvaluators[strings.Join(path, ".")] || processStarters[name] && startsInterpreter(arguments)
	if evaluates && arguments.content&download != 0 {
		p.add(PipedDownload, at)
	}
	// A request that has been opened is written to.
	writes := receiver.content&download != 0 && (name == "write" || name == "end")
	switch remote, local := destinations(arguments); {
	case local && !remote:
		return result{}
	case writes, isNetworkCall(path, remote):
		p.send(flow{content: arguments.content, span: at}, at)
		return result{content: download}
	case fileReaders[name]:
		return read(receiver.with(arguments))
	case collectionCalls[name]:
		p.names[path[0]] = p.names[path[0]].with(arguments)
	case name == "encode" || name == "decode": // what is given to jwt.encode only signs
		return receiver
	case passThroughCalls[name], p.isEnvironment(path) && arguments.strings == nil:
		return receiver.with(arguments)
	}
	return result{}
}

// startsInterpreter reports whether a command names a shell or an interpreter, and no script for it.
func startsInterpreter(arguments result) bool {
	words := arguments.texts()
	if len(words) == 0 || !runsCode(program(words[0])) {
		return false
	}
	return runnerOfInput(words) >= 0 || len(words) == 2 && ownProgramFlags[words[1]]
}

func destinations(arguments result) (remote, local bool) {
	for _, literal := range arguments.strings {
		if address().MatchString(literal.text) {
			if namesThisMachine(literal.text) {
				local = true
			} else {
				remote = true
			}
		}
	}
	return remote, local
}

func isNetworkCall(path []string, hasAddress bool) bool {
	name := text.Snake(path[len(path)-1])
	ofClient := len(path) > 1 && networkClients[text.Snake(path[len(path)-2])]
	return networkCalls[name] || requestCalls[name] && (hasAddress || ofClient)
}

// start reads the strings that a process is started with: each as a script, and all as one command.
func (p sourceWalker) start(arguments result, at span) {
	before := len(p.found)
	var words []string
	for _, literal := range arguments.strings {
		if strings.ContainsAny(literal.text, " |") && (len(words) == 0 || takesScript(words[len(words)-1])) {
			p.script(literal.inside())
		}
		words = append(words, literal.text)
	}
	if len(words) < 2 || len(p.found) > before {
		return
	}
	line := Join(words)
	if strings.Contains(words[0], " ") { // a command line that is put together from pieces
		line = strings.Join(words, " x ")
	}
	whole := newFinder(line)
	whole.depth = p.depth
	whole.script(span{0, len(line)})
	for _, hazard := range whole.found {
		p.add(hazard.Kind, at)
	}
}
