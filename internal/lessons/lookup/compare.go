// Package lookup answers questions about a lesson from a scope's files, and changes none of them. Comparer
// finds the lines that it repeats or opposes, Locator where it is now, and Provenance whose conversation it came from.
package lookup

import (
	"slices"

	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/store"
)

// Comparer sets a lesson against the files that the agent would read beside it.
type Comparer struct {
	*store.ScopeFiles
	corpora map[string]corpus
}

// NewComparer returns a Comparer for a scope.
func NewComparer(files *store.ScopeFiles) *Comparer {
	return &Comparer{ScopeFiles: files, corpora: map[string]corpus{}}
}

// corpus is a file as it was when a lesson was last set against it.
type corpus struct {
	*lessonfile.Corpus
	content string
}

// CorpusOf returns a file as the edit now has it, ready for comparing.
func (c *Comparer) CorpusOf(path string) *lessonfile.Corpus {
	known := c.corpora[path]
	if content := c.Read(path); known.Corpus == nil || known.content != content {
		known = corpus{lessonfile.NewCorpus(content), content}
		c.corpora[path] = known
	}
	return known.Corpus
}

// Compare returns the lines of one file that repeat a lesson, oppose it, or are on its subject.
func (c *Comparer) Compare(l lessonfile.Lesson, path string) []lessonfile.Match {
	matches, name := c.CorpusOf(path).Compare(l), c.Show(path)
	for i := range matches {
		matches[i].File = name
	}
	return matches
}

// CompareWithHome sets a lesson against the file that it is bound for, which may be "", and all that the agent reads with it.
// Only a file that is certainly read with that one can make it a duplicate.
func (c *Comparer) CompareWithHome(l lessonfile.Lesson, home string) (matches []lessonfile.Match) {
	places, certain := c.Places(c.Scope), []string{home}
	if l.Category == lessonfile.Behavioral {
		certain = append(certain, c.PathsOf([]string{places.Behavioral.File, places.Scheduling.File, "SOUL.md"})...)
	}
	paths := slices.Concat(certain, c.PathsOf(c.Instructions()))
	if c.Scope.ID != store.Global {
		paths = append(paths, c.Start(store.Global).Lessons)
	}
	for i, path := range paths {
		if path == "" || slices.Contains(paths[:i], path) {
			continue
		}
		for _, m := range c.Compare(l, path) {
			// A fact about someone matches a line of the instructions only if it opposes that line.
			isAboutSomeone := l.Category == lessonfile.Factual && c.Scope.ID != store.Global
			if i < len(certain) || m.Relation == lessonfile.Conflict || m.Relation == lessonfile.Near && !isAboutSomeone {
				matches = append(matches, m)
			}
		}
	}
	return matches
}

// HomeOf returns the path that a lesson would graduate to, or "". Graduation says what is wrong with a target.
func (c *Comparer) HomeOf(l lessonfile.Lesson) string {
	place, _ := c.Places(c.Scope).Route(l)
	if path, _, err := c.Target(c.Scope, place.File); err == nil {
		return path
	}
	return ""
}

// NearTo returns the lines on a lesson's subject: those among the scope's other lessons, and those that the agent reads beside it.
func (c *Comparer) NearTo(l lessonfile.Lesson, amongLessons []lessonfile.Match) []lessonfile.Match {
	return lessonfile.Closest(slices.Concat(amongLessons, c.CompareWithHome(l, c.HomeOf(l))))
}

// AmongLessons returns the live lessons that oppose one, and the earlier ones on its subject, which graduate before it.
func (c *Comparer) AmongLessons(l, live lessonfile.Lesson, from store.Scope, target string) (matches []lessonfile.Match) {
	for _, m := range c.Compare(l, from.Lessons) {
		if m.Line == live.Line || m.Relation == lessonfile.Duplicate || m.Relation == lessonfile.Near && m.Line > live.Line {
			continue
		}
		// If the opposing lesson only repeats a line of the target, the conflict is reported against that line.
		other := lessonfile.Lesson{Text: m.Text, Category: l.Category}
		if m.Relation == lessonfile.Near || len(lessonfile.Only(c.Compare(other, target), lessonfile.Duplicate)) == 0 {
			matches = append(matches, m)
		}
	}
	return matches
}
