// Package library holds what is known of libraries and frameworks: the built-in models, and a team's own.
package library

import (
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/models"
)

// Library is a set of models. Each part is indexed when it is first needed. It is safe for concurrent use.
type Library struct {
	// Spellings pools the frameworks.
	Spellings func() *Spellings
	Signs     func() *Signs

	words     func() map[string]text.Set
	languages map[syntax.Language]func() *index
}

var languages = map[string]syntax.Language{
	"python": syntax.Python, "javascript": syntax.Script, "go": syntax.Go,
	"java": syntax.Java, "csharp": syntax.CSharp, "rust": syntax.Rust,
}

// builtIn parses a model when it is first needed. A file that is named after a language holds only for that one.
var builtIn = sync.OnceValue(func() map[string]func() *Model {
	all := map[string]func() *Model{}
	names, _ := fs.Glob(models.Files, "*.yaml") // the pattern is valid
	for _, name := range names {
		all[strings.TrimSuffix(name, ".yaml")] = sync.OnceValue(func() *Model {
			source, _ := models.Files.ReadFile(name) // it was just listed
			model, err := parse(name, string(source), nil)
			if err != nil {
				panic(err) // a test parses every one
			}
			return model
		})
	}
	return all
})

// BuiltIn is the library with no team's models.
var BuiltIn = sync.OnceValue(func() *Library { return New(nil) })

// New returns the built-in models together with a team's.
func New(team []*Model) *Library {
	shared := func() []*Model { return append([]*Model{builtIn()["frameworks"](), builtIn()["words"]()}, team...) }
	l := &Library{
		Spellings: sync.OnceValue(func() *Spellings { return pool(shared()) }),
		words:     sync.OnceValue(func() map[string]text.Set { return wordsOf(shared()) }),
		languages: map[syntax.Language]func() *index{},
	}
	l.Signs = sync.OnceValue(l.makeSigns)
	for name, language := range languages {
		l.languages[language] = sync.OnceValue(func() *index {
			x := &index{byLast: map[string][]pattern{}, own: map[string][]pattern{}}
			x.add(builtIn()[name](), false)
			for _, model := range team {
				if model.Language == "" || model.Language == name {
					x.add(model, true)
				}
			}
			return x
		})
	}
	return l
}

func wordsOf(all []*Model) map[string]text.Set {
	lists := map[string]text.Set{}
	for _, model := range all {
		for name, words := range model.Words {
			if lists[name] == nil {
				lists[name] = text.Set{}
			}
			for _, word := range words {
				lists[name][word] = true
			}
		}
	}
	return lists
}

// Words returns one of the lists of words by which a project's own names are judged.
func (l *Library) Words(list string) text.Set { return l.words()[list] }

// Says reports whether an identifier has a word of a list.
func (l *Library) Says(list, identifier string) bool {
	words := l.Words(list)
	for word := range strings.SplitSeq(text.Snake(identifier), "_") {
		if words[word] {
			return true
		}
	}
	return false
}

// HasPhrase is Says for a list that also holds phrases of two words, joined by an underscore.
func (l *Library) HasPhrase(list, identifier string) bool {
	phrases, words := l.Words(list), text.Words(identifier)
	for i, word := range words {
		if phrases[word] || i > 0 && phrases[words[i-1]+"_"+word] {
			return true
		}
	}
	return false
}

// Entry is all that is known of one function or member.
type Entry struct {
	Call      *Call
	Source    *Source
	Sinks     []*Sink
	Carrier   *Carrier
	Sanitiser *Sanitiser
	Guard     *Guard
}

// Lookup returns what is known of a qualified name, or nil. A built-in entry for
// that very name overrules those for any method so called. A team's entries only add.
func (l *Library) Lookup(language syntax.Language, qualified string) *Entry {
	x := l.languages[language]()
	candidates := slices.Concat(x.byLast[lastOf(qualified)], x.byLast["*"])
	matching := slices.DeleteFunc(candidates, func(p pattern) bool { return !p.matches(qualified) })
	if slices.ContainsFunc(matching, func(p pattern) bool { return p.before != "" && !p.isTeams }) {
		matching = slices.DeleteFunc(matching, func(p pattern) bool { return p.before == "" && !p.isTeams })
	}
	return entryOf(matching)
}

// Mentions reports whether any entry could be about a name that ends so. It saves qualifying most members.
func (l *Library) Mentions(language syntax.Language, last string) bool {
	return l.languages[language]().byLast[last] != nil
}

// Own returns what a team's models say of one of the project's own functions, or nil.
func (l *Library) Own(language syntax.Language, name string) *Entry {
	return entryOf(l.languages[language]().own[name])
}

// Settings returns the settings that are faults in a language.
func (l *Library) Settings(language syntax.Language) []Setting {
	return l.languages[language]().settings
}

func entryOf(patterns []pattern) *Entry {
	if len(patterns) == 0 {
		return nil
	}
	entry := &Entry{}
	for _, p := range patterns {
		p.fill(entry)
	}
	return entry
}
