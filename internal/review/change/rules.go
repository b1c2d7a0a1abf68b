package change

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/effect"
	"github.com/septet/septet/internal/detect/prose"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/review/fact"
)

// This file finds the rules in prose that a change drops or loosens.

// proseOf returns what a fact tells the model.
func proseOf(f fact.Fact) string {
	switch f := f.(type) {
	case *fact.Prompt:
		return f.Text
	case *fact.Skill:
		return f.Description
	case *fact.Tool:
		told := f.Description
		for _, parameter := range f.Parameters {
			told += "\n\n" + parameter.Description
		}
		return told
	}
	return ""
}

// lostRules returns a pair for each rule that no longer holds. A prompt or a tool that goes altogether takes its rules with it.
func (b *builder) lostRules(c *fact.Change) (lost []fact.Pair) {
	isReworded := func(p fact.Pair) bool { return p.Was != nil && p.Now != nil && proseOf(p.Was) != proseOf(p.Now) }
	if !slices.ContainsFunc(c.Pairs, isReworded) {
		return nil
	}
	var pairs []fact.Pair
	var edits []prose.Edit
	for _, pair := range c.Pairs {
		if pair.Now != nil && proseOf(pair.Was) != proseOf(pair.Now) && !slices.Contains(pair.Now.Head().Unresolved, "description") {
			pairs = append(pairs, pair)
			edits = append(edits, prose.EditOf(proseOf(pair.Was), proseOf(pair.Now)))
		}
	}
	lessons, unread := sync.OnceValue(b.graduatedLessons), sync.OnceValue(b.wordingOutsidePrompts)
	isLesson := func(sentence string) bool { return lessons()[prose.Wording(sentence)] != "" }
	for i, pair := range pairs {
		if pair.Was == nil {
			continue
		}
		for _, loss := range edits[i].Losses(edits, isLesson) {
			wording := prose.Wording(loss.Was.Text)
			if loss.How == prose.Dropped && strings.Contains(unread(), wording) {
				continue
			}
			rule := fact.StatedRule{
				Class: loss.Was.Class, Stakes: cmp.Or(loss.Was.Stakes, loss.Now.Stakes),
				Lesson: lessons()[wording], InRewrite: edits[i].IsRewrite(),
			}
			if tool, ok := pair.Now.(*fact.Tool); ok && rule.Stakes == "" && tool.Effect() == effect.Destructive {
				rule.Stakes = "destruction"
			}
			var sides fact.Pair
			if loss.How != prose.Waived {
				sides.Was = statedIn(pair.Was, c.BaseText, rule, loss.Was.Text)
			}
			if loss.How != prose.Dropped {
				rule.Loosened = loss.How
				sides.Now = statedIn(pair.Now, c.HeadText, rule, loss.Now.Text)
			}
			lost = append(lost, sides)
		}
	}
	return lost
}

// statedIn returns a rule as a sentence of a prompt, a skill or a tool.
func statedIn(holder fact.Fact, texts map[string]string, rule fact.StatedRule, sentence string) *fact.StatedRule {
	h := holder.Head()
	rule.Header = fact.Header{Kind: "stated_rule", ID: prose.Wording(sentence), File: h.File, Agent: h.Agent}
	rule.Name = text.Clip(sentence, 160)
	rule.Mark("self", h.SpanOf("description"))
	// In its file, a sentence may be wrapped, escaped or split between strings.
	words := strings.Fields(sentence)
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	const fewWords = 4
	for _, count := range []int{len(words), min(len(words), fewWords)} {
		pattern, err := regexp.Compile(strings.Join(words[:count], `(?:[\s"'+>]|\\n)+`))
		if err != nil {
			continue
		}
		if at := pattern.FindStringIndex(texts[h.File]); at != nil {
			rule.Mark("self", text.NewIndex(texts[h.File]).Span(at[0], at[1]))
			break
		}
	}
	return &rule
}

var commentLine = text.Pattern(`(?m)^\s*(?:#|//).*`)

// wordingOutsidePrompts returns the words that the change adds to code and to plain files. A rule may have moved into one
// that the agent loads in a way that is not seen.
func (b *builder) wordingOutsidePrompts() string {
	var added strings.Builder
	for _, f := range b.changed {
		isPlain := f.head.skip.Reason == NotAgent && !f.head.Agent && !strings.HasPrefix(text.Lower(path.Base(f.head.path)), "readme")
		if !f.head.exists || f.head.inArea || !f.head.isProgram && !isPlain || path.Ext(f.head.path) == ".jsonl" {
			continue
		}
		had := text.Set{}
		for line := range strings.Lines(textIn(b.Base, f.base.path)) {
			had[line] = true
		}
		for line := range strings.Lines(commentLine().ReplaceAllString(textIn(b.Head, f.head.path), "")) {
			if !had[line] {
				added.WriteString(line)
			}
		}
	}
	return prose.Wording(added.String())
}

// textIn returns a file's text, or "" if it has none that can be read.
func textIn(tree snapshot.Tree, name string) string {
	data, err := tree.Read(name)
	if err != nil {
		return ""
	}
	decoded, _ := text.Decode(data)
	return decoded
}

// graduatedLessons says where each sentence of a graduated lesson came from, by its wording. The records are the base's,
// so that deleting one along with its lesson hides nothing.
func (b *builder) graduatedLessons() map[string]string {
	settings := b.Settings.Config.Lessons
	files := []string{cmp.Or(settings.File, "lessons.md"), "runtime/learning/lessons.md"}
	for _, dir := range []string{cmp.Or(settings.Scopes, "scopes"), "families"} {
		scopes, _ := b.Base.List(path.Clean(dir)) // most projects have no such folder
		for _, scope := range scopes {
			files = append(files, path.Join(dir, scope.Name, "lessons.md"))
		}
	}
	origins := map[string]string{}
	for _, name := range files {
		name = path.Clean(strings.TrimSuffix(name, path.Ext(name)) + ".jsonl")
		records, _ := lessonfile.Records(textIn(b.Base, name))
		for _, record := range records {
			if record.Via != lessonfile.ByGraduate {
				continue
			}
			for _, sentence := range prose.Sentences(record.Text()) {
				origins[prose.Wording(sentence.Text)] = originOf(record, name)
			}
		}
	}
	return origins
}

func originOf(record lessonfile.Record, file string) string {
	origin := "recorded in " + file
	if !record.Time.IsZero() {
		origin += " on " + record.Time.Format(time.DateOnly)
	}
	if from := record.From; from != nil && from.Conversation != "" {
		origin = "learned from conversation " + from.Conversation + ", and " + origin
	}
	return origin
}
