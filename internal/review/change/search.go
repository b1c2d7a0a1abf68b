package change

import (
	"maps"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/extract"
	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/review/extract/harness"
)

// maxNamesSought is how many tools' names are searched for. Past it, parsing every file is no slower.
const maxNamesSought = 20

// catalogKinds are what other harness files depend on.
var catalogKinds = text.SetOf("pack decision gate rule playbook schema sandbox model_profile budget guardrail audit_policy")

// wordSearch says which unchanged files a change links to. Harness files are known by
// content, so each structured file is searched, but few are parsed: a change to tools
// needs only the catalogs, and the files that name those tools.
type wordSearch struct {
	words []string
	// everything means that a catalog changed, which bears on everything that refers to it.
	everything bool
}

// planSearch returns the search for the harness files that a change links to, or nil if it touches no harness.
func (b *builder) planSearch() *wordSearch {
	entries := text.Set{}
	for _, f := range slices.Concat(b.changed, b.linked) {
		for _, entry := range f.head.Facts {
			if isEntry(entry) {
				entries[entry.Head().Name] = true
			}
		}
	}
	var names []string
	var governed, everything bool
	for _, edited := range b.edited {
		h := edited.Head()
		isCatalog := catalogKinds[h.Kind] && !code.IsSource(h.File)
		governed = governed || h.Governed || entries[h.Name] || isCatalog && h.Kind == "schema" || h.Kind == "reply"
		everything = everything || isCatalog || h.Kind == "prompt" && h.Governed
		if h.Kind == "tool" || h.Kind == "reference" {
			names = append(names, unqualified(h.Name))
		}
	}
	if !governed {
		return nil
	}
	slices.Sort(names)
	names = slices.Compact(names)
	if everything || len(names) > maxNamesSought {
		names = slices.AppendSeq(append(slices.Clone(harness.ReferringWords), replyWord), maps.Keys(entries))
	}
	return &wordSearch{words: slices.Concat(harness.DefiningWords, names), everything: everything}
}

// replyWord is what "reply" and "replies" start with.
const replyWord = "repl"

// searchHarness returns the files that a search finds. It changes nothing in the builder,
// so it can run while other files are being loaded.
func (b *builder) searchHarness(search *wordSearch) ([]string, error) {
	if search == nil {
		return nil, nil
	}
	paths, err := b.candidates()
	if err != nil {
		return nil, err
	}
	var certain, possible []string
	for _, name := range paths {
		switch {
		case name == config.FileName, search.everything && (b.Settings.Config.Governed.Match(name) || strings.Contains(name, replyWord)):
			certain = append(certain, name)
		case extract.IsStructured(name):
			possible = append(possible, name)
		}
	}
	found, err := snapshot.Search(b.Head, possible, search.matches)
	return slices.Sorted(slices.Values(append(certain, found...))), err
}

// matches looks for a word with no further digit after it, since "tool_1" is not "tool_12".
func (s *wordSearch) matches(_ string, data []byte) bool {
	source, _ := text.Decode(data) // binary data holds no word
	return slices.ContainsFunc(s.words, func(word string) bool {
		for rest := source; word != ""; {
			var found bool
			_, rest, found = strings.Cut(rest, word)
			if !found {
				break
			}
			if rest == "" || rest[0] < '0' || rest[0] > '9' {
				return true
			}
		}
		return false
	})
}
