package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/review/judges"
)

// Place is somewhere in one commit. The commit is "" for files that are in none.
type Place struct {
	Commit, File string
	text.Span
}

// Places says where a finding lies. A platform shows it on one commit,
// which may lack the line: it was removed, or it moved in a trial merge.
type Places struct {
	// Exact is the very text that the finding is about: in the pull request
	// if it is there, and in the base if it was removed.
	Exact Place
	// Reviewed is the nearest place in the head that was reviewed.
	Reviewed Place
	// Pushed is the nearest place in the last commit of the pull request.
	Pushed Place
	// Suggestion is given if the finding's edits can be made in that commit.
	Suggestion *Suggestion
}

// locate fills in Places, while the trees can be read.
func (a *assessment) locate() {
	t, c := a.target, a.change
	renamed := map[string]string{}
	for _, file := range c.Files {
		renamed[file.OldPath] = file.Path
	}
	removals, merges := map[string]lineMap{}, map[string]lineMap{}
	a.Places = map[string]Places{}
	for _, f := range slices.Concat(a.Findings, a.Advisory, findingsOf(a.Excused())) {
		p := Places{Exact: Place{t.HeadCommit, f.File, f.Span}}
		p.Reviewed = p.Exact
		if f.Old {
			now := cmp.Or(renamed[f.File], f.File)
			if removals[f.File] == nil {
				removals[f.File] = mapLines(c.BaseText[f.File], c.HeadText[now])
			}
			span, _ := removals[f.File](f.Span)
			p.Exact.Commit, p.Reviewed = t.BaseCommit, Place{t.HeadCommit, now, span}
		}
		p.Pushed = p.Reviewed
		if t.pushed.ID != "" && t.pushed.ID != t.HeadCommit {
			file := p.Reviewed.File
			if merges[file] == nil {
				pushed, _ := secret.MaskFile(file, judges.TextOf(t.pushed, file))
				merges[file] = mapLines(c.HeadText[file], pushed)
			}
			span, kept := merges[file](p.Reviewed.Span)
			p.Pushed = Place{t.pushed.ID, file, span}
			if kept && !f.Old {
				p.Exact = p.Pushed
			}
		}
		if len(f.Edits) > 0 {
			pushed := t.Head
			if t.pushed.ID != "" {
				pushed = t.pushed
			}
			p.Suggestion = suggestionFor(f.Edits, c.HeadText[f.File], judges.TextOf(pushed, f.File), p.Pushed.Line-f.Line)
		}
		a.Places[f.Fingerprint] = p
	}
}

// Excused returns the findings that the change itself defers or ignores. They head every report, since its approver accepts them too.
func (r *Result) Excused() []gate.Answer {
	return slices.DeleteFunc(slices.Clone(r.Settled), func(answer gate.Answer) bool { return !answer.Decision.InChange })
}

func findingsOf(answers []gate.Answer) (findings []finding.Finding) {
	for _, answer := range answers {
		findings = append(findings, answer.Finding)
	}
	return findings
}

// lineMap moves a span to another version of its file. If its first line is
// not kept there, it gives the line that took its place, with no columns.
type lineMap func(text.Span) (moved text.Span, kept bool)

func mapLines(from, to string) lineMap {
	diff, _ := udiff.ToUnifiedDiff("", "", from, udiff.Lines(from, to), 0) // the edits are its own
	last := strings.Count(strings.TrimSuffix(to, "\n"), "\n") + 1
	// Up to the last hunk, a table says where each line went. After it, all lines shift alike.
	type move struct {
		shift int
		kept  bool
	}
	moves, shift := []move{{0, true}}, 0
	for _, hunk := range diff.Hunks {
		for len(moves) < hunk.FromLine {
			moves = append(moves, move{shift, true})
		}
		for _, step := range hunk.Lines {
			switch step.Kind {
			case udiff.Insert:
				shift++
			case udiff.Delete:
				moves = append(moves, move{shift, false})
				shift--
			default:
				moves = append(moves, move{shift, true})
			}
		}
	}
	moveLine := func(line int) (int, bool) {
		switch {
		case line >= len(moves):
			return line + shift, true
		case moves[line].kept:
			return line + moves[line].shift, true
		}
		return max(1, min(line+moves[line].shift, last)), false
	}
	return func(s text.Span) (text.Span, bool) {
		first, kept := moveLine(s.Line)
		if end, endKept := moveLine(s.EndLine); kept && endKept {
			return text.Span{Line: first, Column: s.Column, EndLine: end, EndColumn: s.EndColumn}, true
		}
		return text.Span{Line: first, EndLine: first}, kept
	}
}
