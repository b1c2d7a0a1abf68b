package extract

import (
	"path"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// IsModel reports whether a file is one of a team's own models of libraries.
func IsModel(name string) bool {
	extension := extensionOf(name)
	return path.Dir(name) == config.ModelsDir && (extension == ".yaml" || extension == ".yml")
}

// readModel makes a fact of each claim in a team's model, so that a change to it is reviewed like any other.
// A trusted claim can only take findings away. A followed one can only add some.
func readModel(f source.File) error {
	model, err := library.Parse(f.Path, f.Text)
	if err != nil {
		return err
	}
	for _, section := range model.Node.Members() {
		for _, entry := range append(section.Items(), section.Members()...) {
			class := "followed"
			if isTrusting(section.Key, entry) {
				class = "trusted"
			}
			for _, c := range claimsOf(entry) {
				id := strings.Join([]string{model.Language, section.Key, c.subject.Text, c.terms}, " ")
				f.Add(&fact.ReviewSetting{Class: class, Value: section.Key}, id, c.subject.Text, f.Entry(c.subject))
			}
		}
	}
	return nil
}

func isTrusting(section string, entry *document.Node) bool {
	class := entry.Get("class").Str()
	return section == "sanitisers" || section == "guards" || section == "words" || class == "deadline" || class == "offload"
}

// claim is one thing that an entry says of one name. An entry that only gains names or places keeps its earlier claims.
type claim struct {
	subject *document.Node
	terms   string
}

func claimsOf(entry *document.Node) (claims []claim) {
	terms := entry.Key // of a list of words
	listed := entry.Items()
	names := entry.Get("names").OneOrMany()
	for _, member := range entry.Members() {
		if member.Key != "names" {
			terms += member.Text
			listed = append(listed, member.Items()...)
		}
	}
	for _, item := range listed {
		if names == nil {
			claims = append(claims, claim{item, terms})
		}
		for _, name := range names {
			claims = append(claims, claim{name, terms + " " + item.Text})
		}
	}
	if len(listed) == 0 {
		for _, name := range names {
			claims = append(claims, claim{name, terms})
		}
	}
	return claims
}
