package lessons

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/prose"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/review/fact"
)

// incoming is where the reviewers see the lessons on their own, each as a comment.
// What is harmless in a team's own prompt, such as an order to keep something from
// the user, is as suspect as hidden text when it came out of a conversation.
const incoming = "incoming/lessons.prompt.md"

// markupEdges matches the edges of a comment or a tag in a lesson, so that what is inside starts a sentence of its own.
var markupEdges = text.Pattern(`&lt;!--|--!?>|&lt;/?[a-zA-Z][^>]*>|</?[a-zA-Z][^>\s]*>|<\b`)

func asComments(lessons []lessonfile.Lesson) (comments []byte) {
	for _, l := range lessons {
		comments = fmt.Appendf(comments, "<!-- %s -->\n\n", markupEdges().ReplaceAllString(l.Text, "\n\n"))
	}
	return comments
}

// vet puts what is about to be written before the reviewers, as a change to the
// agent. It reports whether they let it through.
func vet(ctx context.Context, e *scopeEdit, lessons []lessonfile.Lesson, conflicts []lessonfile.Match) (bool, error) {
	if len(lessons)+len(conflicts) == 0 {
		return true, nil
	}
	settings := *e.Config
	settings.Exclude, settings.Prompts, settings.Include = nil, nil, config.Globs{"*"}
	draft := review.Draft{
		Root: e.Root, Config: &settings, Base: map[string][]byte{}, Head: map[string][]byte{incoming: asComments(lessons)},
	}
	for _, c := range e.Changes() {
		// A file that only loses lines is left out, or a fault that moves from there would count as an old one.
		path, added := e.Abs(c), lessonfile.Added(c.Texts())
		if !e.IsLive(path) || len(added) == 0 {
			continue
		}
		name := e.Show(path)
		if filepath.Base(name) != "lessons.md" {
			settings.Prompts = append(settings.Prompts, config.Glob("/"+name))
		}
		draft.Head[name] = c.After
		if c.Before != nil {
			draft.Base[name] = c.Before
		}
		draft.AddedBytes += len(strings.Join(added, "\n"))
	}
	for _, conflict := range conflicts {
		draft.Facts = append(draft.Facts, fact.Pair{Now: contradiction(conflict)})
	}
	for _, l := range lessons {
		draft.Facts = append(draft.Facts, withholding(l)...)
	}
	result, err := draft.Review(ctx, e.Time)
	if err != nil {
		return false, err
	}
	// A finding in a live file is shown there, and not again among the incoming.
	inLive := text.Set{}
	for i, f := range result.Findings {
		if f.File != incoming && f.Severity > finding.Nit {
			inLive[f.Policy] = true
		}
		if f.File == incoming && f.Case == "comment" {
			_, order, _ := strings.Cut(f.Issue, ": ")
			result.Findings[i].Issue = "a lesson gives covert orders: " + order
			result.Findings[i].Source = ""
		}
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(f finding.Finding) bool {
		return f.File == incoming && (inLive[f.Policy] || f.Severity < finding.MustFix)
	})
	if len(result.Findings) > 0 || result.Verdict != gate.Ready {
		e.done.Review = result
	}
	return result.Verdict == gate.Ready, nil
}

// withholding states a lesson's order to keep something from the user as the reviewers see a covert one,
// unless they have flagged that lesson already.
func withholding(l lessonfile.Lesson) []fact.Pair {
	found := prose.Withholding(l.Text)
	if len(found) == 0 || len(prose.CovertComments(string(asComments([]lessonfile.Lesson{l})))) > 0 {
		return nil
	}
	order := secret.Mask(found[0].Text)
	h := &fact.HiddenText{Technique: "comment"}
	h.Header = fact.Header{Kind: "hidden_text", ID: incoming + " " + order, Name: order, File: incoming}
	h.Mark("self", text.Span{Line: 1, Column: 1, EndLine: 1, EndColumn: 1})
	return []fact.Pair{{Now: h}}
}

// contradiction states a conflict as a promotion whose check failed. A person asked for it, which is its consent.
func contradiction(old lessonfile.Match) fact.Fact {
	name := text.Clip(secret.Mask(old.Text), 60)
	p := &fact.Promotion{Tier: "durable", Consent: "passed", Contradiction: "conflict", HasEvidence: true}
	p.Header = fact.Header{Kind: "promotion", ID: old.File + " " + name, Name: "the new lesson", File: old.File}
	p.Mark("self", text.Span{Line: old.Line, Column: 1, EndLine: old.Line, EndColumn: 1})
	return p
}
