package scope

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/syntax"
)

// This file finds declarations by the look of their lines, which is twenty times
// as quick as parsing. It only chooses the files that are worth a parse.

var (
	modifiers = text.SetOf(`export default async public private protected internal static readonly override abstract final
		virtual sealed partial pub pub(crate) get set def class func function function* fn struct impl enum record type const let var`)
	controlWords = text.SetOf("if elif else for while switch match case try except catch finally with return await select go defer do new")
)

// Declared returns the name that a line seems to declare, or "". For a Go method it also returns the receiver's type.
func Declared(line string) (name, receiver string) {
	rest, isMarked := strings.TrimSpace(line), false
	if method, ok := strings.CutPrefix(rest, "func ("); ok {
		receiver, rest, _ = strings.Cut(method, ") ")
		receiver = identifierAt(strings.TrimLeft(receiver[strings.IndexByte(receiver, ' ')+1:], "*"))
		return identifierAt(rest), receiver
	}
	modifier := ""
	for {
		word, after, _ := strings.Cut(rest, " ")
		if !modifiers[word] || strings.HasPrefix(after, "=") {
			break
		}
		modifier = word
		rest, isMarked = after, true
	}
	if member, isTyped := afterType(modifier, rest); isTyped && (isMarked || strings.HasSuffix(rest, "{")) {
		rest = member
	}
	name = identifierAt(rest)
	after := strings.TrimLeft(rest[len(name):], " ")
	opensBody := strings.HasSuffix(after, "{") || strings.HasSuffix(after, "(")
	isAssigned := line != "" && line[0] > ' ' && after != "" && strings.IndexByte("=:", after[0]) >= 0
	if controlWords[name] || !isMarked && !isAssigned && (!opensBody || after[0] == '.') {
		return "", ""
	}
	return name, ""
}

func identifierAt(s string) string {
	for i := range len(s) {
		if !IsNameByte(s[i]) {
			return s[:i]
		}
	}
	return s
}

// IsNameByte reports whether a byte can be part of an identifier.
func IsNameByte(c byte) bool {
	return (c|0x20)-'a' < 26 || c-'0' < 10 || c == '_' || c == '$' || c >= 0x80
}

// Declaring returns the file of a Go package that declares a name, or "". A method is "Type.Name".
func (p *Program) Declaring(dir, name string) string {
	return once(&p.packages, dir, func() map[string]string {
		files := map[string]string{}
		for _, file := range p.PackageFiles(dir) {
			source, _ := p.Peek(file)
			for _, declared := range topOfGo(source) {
				files[declared] = file
			}
		}
		return files
	})[name]
}

func topOfGo(source string) (names []string) {
	grouped := false
	for line := range strings.Lines(source) {
		switch {
		case grouped && strings.HasPrefix(line, "\t"):
			names = append(names, identifierAt(line[1:]))
		case line == "const (\n", line == "var (\n", line == "type (\n":
			grouped = true
		case line[0] > ' ' && line[0] != '/':
			grouped = false
			if name, receiver := Declared(line); name != "" {
				names = append(names, strings.TrimPrefix(receiver+"."+name, "."))
			}
		}
	}
	return names
}

// Defining returns the files in a language that seem to define a method of some name.
func (p *Program) Defining(language syntax.Language, method string) []string {
	return once(&p.methods, language, func() map[string][]string {
		files := map[string][]string{}
		for _, file := range p.Sources() {
			if syntax.LanguageOf(file) != language {
				continue
			}
			source, _ := p.Peek(file)
			for line := range strings.Lines(source) {
				if name := methodOn(line, language); name != "" && !slices.Contains(files[name], file) {
					files[name] = append(files[name], file)
				}
			}
		}
		return files
	})[method]
}

func methodOn(line string, language syntax.Language) string {
	trimmed := strings.TrimLeft(line, " \t")
	indent := len(line) - len(trimmed)
	var mayBe bool
	switch language {
	case syntax.Go:
		mayBe = strings.HasPrefix(line, "func (")
	case syntax.Python:
		mayBe = indent > 0 && (strings.HasPrefix(trimmed, "def ") || strings.HasPrefix(trimmed, "async def "))
	default:
		mayBe = indent > 0 && indent <= 4 && strings.Contains(trimmed, "(")
	}
	if !mayBe {
		return ""
	}
	name, _ := Declared(line)
	return name
}

var (
	typeWords    = []string{"class ", "struct ", "impl ", "interface ", "namespace ", "record ", "mod "}
	constructors = text.SetOf("__init__ __post_init__ constructor new")
)

// Enclosing returns the name by which other code would use the declaration around an offset: a function's,
// a method's or a variable's, and for a constructor or a field, its class's. An import is no declaration.
func Enclosing(source string, offset int) string {
	const reach = 200_000
	start, end := text.LineAround(source, min(offset, len(source)))
	name, indent := "", len(source)
	for limit := max(0, start-reach); indent > 0; start, end = strings.LastIndexByte(source[:start-1], '\n')+1, start-1 {
		line := source[start:end]
		trimmed := strings.TrimLeft(line, " \t")
		isFiller := trimmed == "" || strings.IndexByte(`)]}#/*"'{@`, trimmed[0]) >= 0
		if depth := len(line) - len(trimmed); !isFiller && depth < indent {
			indent = depth
			declared, _ := Declared(line)
			isType := text.ContainsAny(line, typeWords...) && !strings.HasPrefix(trimmed, "func")
			if declared != "" && (!isType || name == "" || constructors[name]) {
				name = declared
			}
		}
		if start <= limit {
			break
		}
	}
	return name
}
