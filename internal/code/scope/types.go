package scope

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/syntax"
)

// This file finds the files of Java, C# and Rust that have to do with a name, by the look of their lines.

// Relation is what a file has to do with a name.
type Relation uint8

// The relations.
const (
	// Declares holds for a type and, in Rust, for a module and for what stands at the top of one.
	Declares Relation = iota
	// Extends holds for a type to which the file adds members, in an impl or a partial class.
	Extends
	// Implements holds for an interface, a trait or a base class.
	Implements
	// Constructs holds for a class that follows "new".
	Constructs
)

// Mention is a file that has some relation to a name.
type Mention struct {
	Path string
	// Namespace is the file's package, namespace or module.
	Namespace string
}

type relatedName struct {
	relation Relation
	name     string
}

// Mentions returns the files in the language of another that have a relation to a name, the nearest first.
func (p *Program) Mentions(from *File, relation Relation, name string) []Mention {
	index := once(&p.mentions, from.Language, func() map[relatedName][]Mention { return p.indexMentions(from.Language) })
	return slices.SortedFunc(slices.Values(index[relatedName{relation, name}]), func(a, b Mention) int {
		return cmp.Or(sharedFolders(from.Path, b.Path)-sharedFolders(from.Path, a.Path), strings.Compare(a.Path, b.Path))
	})
}

func sharedFolders(a, b string) (count int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			count++
		}
	}
	return count
}

// MayUse reports whether a file in Java or C# may use the members of the types in another. It must name one
// of those types, or else an interface or a base of theirs, and be no other implementation of that.
func (p *Program) MayUse(file, source, home string) bool {
	for related := range p.outline(home).names {
		isType := related.relation == Declares || related.relation == Implements && !p.outline(file).names[related]
		if isType && strings.Contains(source, related.name) {
			return true
		}
	}
	return false
}

func (p *Program) outline(file string) *outline {
	return once(&p.outlines, file, func() *outline {
		source, _ := p.Peek(file)
		return outlineOf(file, source)
	})
}

func (p *Program) indexMentions(language syntax.Language) map[relatedName][]Mention {
	index := map[relatedName][]Mention{}
	for _, file := range p.Sources() {
		if syntax.LanguageOf(file) != language {
			continue
		}
		outline := p.outline(file)
		for name := range outline.names {
			index[name] = append(index[name], Mention{Path: file, Namespace: outline.namespace})
		}
	}
	return index
}

type outline struct {
	namespace string
	names     map[relatedName]bool
}

func (o *outline) add(relation Relation, name string) {
	if name != "" {
		o.names[relatedName{relation, strings.Clone(name)}] = true // a clone does not keep the file's text in memory
	}
}

func outlineOf(file, source string) *outline {
	o := &outline{names: map[relatedName]bool{}}
	isRust := syntax.LanguageOf(file) == syntax.Rust
	if isRust && source != "" {
		o.namespace = path.Base(strings.TrimSuffix(strings.TrimSuffix(file, ".rs"), "/mod"))
		o.add(Declares, o.namespace)
	}
	offset := 0
	for line := range strings.Lines(source) {
		keyword, rest := firstKeyword(line)
		switch {
		case typeKeywords[keyword]:
			o.addType(line, source[offset+len(line)-len(rest):])
		case isRust && keyword == "impl":
			o.addImpl(rest)
		case isRust && itemKeywords[keyword] && line[0] > ' ':
			o.add(Declares, identifierAt(strings.TrimPrefix(rest, "fn ")))
		case keyword == "namespace" || keyword == "package":
			o.namespace = strings.Clone(strings.TrimRight(rest, "{; \r\n"))
		}
		for _, after, more := strings.Cut(line, "new "); more; _, after, more = strings.Cut(after, "new ") {
			o.add(Constructs, identifierAt(after))
		}
		offset += len(line)
	}
	return o
}

var (
	typeKeywords  = text.SetOf("class interface record enum struct trait")
	itemKeywords  = text.SetOf("fn const static")
	typeModifiers = text.SetOf("public private protected internal abstract final sealed partial readonly file pub async unsafe")
)

// firstKeyword returns the first word of a line that is no modifier, and what follows it.
func firstKeyword(line string) (keyword, rest string) {
	for rest = strings.TrimLeft(line, " \t\ufeff"); ; {
		keyword = identifierAt(rest)
		rest = rest[len(keyword):]
		if keyword == "pub" && strings.HasPrefix(rest, "(") {
			_, rest, _ = strings.Cut(rest, ")")
		}
		rest = strings.TrimLeft(rest, " ")
		isStaticType := keyword == "static" && (typeKeywords[identifierAt(rest)] || typeModifiers[identifierAt(rest)])
		if !typeModifiers[keyword] && !isStaticType {
			return keyword, rest
		}
	}
}

// addType reads the head of a type's declaration, from its name on. That may run over several lines.
func (o *outline) addType(line, head string) {
	const longestHead = 1000
	head = strings.TrimPrefix(strings.TrimPrefix(head[:min(len(head), longestHead)], "class "), "struct ") // after "record"
	if end := strings.IndexAny(head, "{;"); end >= 0 {
		head = head[:end]
	}
	o.add(Declares, identifierAt(head))
	if strings.Contains(line, "partial ") {
		o.add(Extends, identifierAt(head))
	}
	for _, opener := range []string{":", " extends ", " implements "} {
		_, bases, _ := strings.Cut(head, opener)
		bases, _, _ = strings.Cut(bases, "where ")
		for _, base := range outerNames(bases) {
			if base != "implements" {
				o.add(Implements, base)
			}
		}
	}
}

// addImpl reads what follows "impl": a type, or a trait and then "for" and a type.
func (o *outline) addImpl(head string) {
	head, _, _ = strings.Cut(head, "{")
	head, _, _ = strings.Cut(head, " where ")
	trait, owner, hasTrait := strings.Cut(head, " for ")
	if !hasTrait {
		trait, owner = "", head
	}
	for _, name := range outerNames(trait) {
		o.add(Implements, name)
	}
	for _, name := range outerNames(owner) {
		o.add(Extends, name)
	}
}

// outerNames returns the identifiers in some text that stand within no brackets.
func outerNames(s string) []string {
	depth := 0
	outer := []byte(s)
	for i, c := range outer {
		switch c {
		case '<', '(':
			depth++
		case '>', ')':
			depth--
		}
		if depth != 0 || !IsNameByte(c) {
			outer[i] = ' '
		}
	}
	return strings.Fields(string(outer))
}

var namingWords = text.SetOf("def class func function function* fn struct impl enum record type let var")

// afterType returns what follows the type in "Type name(", "Type name =" or "Type name {", as Java and C# declare a member.
// modifier is the word before s. It reports false for any other text.
func afterType(modifier, s string) (string, bool) {
	const longestType = 200
	first := identifierAt(s)
	if namingWords[modifier] || controlWords[first] || modifier == "const" && first != "string" && first != "int" {
		return "", false
	}
	depth := 0
	for i := range min(len(s), longestType) {
		switch c := s[i]; {
		case c == '<' || c == '[':
			depth++
		case c == '>' || c == ']':
			depth--
		case depth == 0 && c == ' ':
			name := identifierAt(s[i+1:])
			next := strings.TrimLeft(s[i+1+len(name):], " ")
			return s[i+1:], name != "" && (next == "" || strings.IndexByte("(<={;", next[0]) >= 0)
		case depth == 0 && !IsNameByte(c) && c != '.' && c != '?':
			return "", false
		}
	}
	return "", false
}
