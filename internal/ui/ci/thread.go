package ci

import (
	"cmp"

	"github.com/google/go-github/v93/github"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/ui/report"
)

// thread is one of Septet's inline comments.
type thread struct {
	id                      int64
	file, fingerprint, body string
	// first and last are the lines of the head that it is on, or 0 if it is outdated or on the base.
	first, last int
	// about is its finding, if that still stands.
	about *finding.Finding
}

// suggestion returns that of a finding, if accepting it in this thread would replace the right lines.
func (t *thread) suggestion(at review.Places) *review.Suggestion {
	if s := at.Suggestion; s != nil && t.file == at.Pushed.File && t.first == s.First && t.last == s.Last {
		return s
	}
	return nil
}

// threadsIn pairs Septet's comments with findings, trying the surest match first. A fingerprint alone
// will not do: identical findings are numbered in path order, so fixing one renames the next.
func (p *posting) threadsIn(comments []*github.PullRequestComment) (threads []*thread) {
	for _, comment := range comments {
		if fingerprint, body := p.own(comment.GetUser(), comment.GetBody()); fingerprint != "" {
			t := &thread{id: comment.GetID(), file: comment.GetPath(), fingerprint: fingerprint, body: body}
			if comment.GetSide() != "LEFT" {
				t.first, t.last = cmp.Or(comment.GetStartLine(), comment.GetLine()), comment.GetLine()
			}
			threads = append(threads, t)
		}
	}
	inFile := func(t *thread, f finding.Finding) bool { return t.file == p.review.Places[f.Fingerprint].Pushed.File }
	taken := map[string]bool{}
	for _, matches := range []func(*thread, finding.Finding) bool{
		func(t *thread, f finding.Finding) bool { return inFile(t, f) && t.fingerprint == f.Fingerprint },
		func(t *thread, f finding.Finding) bool { return inFile(t, f) && report.IsAbout(t.body, f) },
		func(t *thread, f finding.Finding) bool { // the finding's file was renamed
			return t.fingerprint == f.Fingerprint && !report.IsClosed(t.body)
		},
	} {
		for _, t := range threads {
			for i, f := range p.review.Findings {
				if t.about == nil && !taken[f.Fingerprint] && matches(t, f) {
					t.about = &p.review.Findings[i]
					taken[f.Fingerprint] = true
				}
			}
		}
	}
	return threads
}
