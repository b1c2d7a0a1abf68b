package review

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/review/judges"
)

// Submission is a change as CI sends it to a server, which needs nothing else. All its text is masked.
type Submission struct {
	Digest  string `json:"digest"`
	Title   string `json:"title"`
	Base    string `json:"base"`
	Head    string `json:"head"`
	DiffRef string `json:"diff_ref"`
	// Authors wrote it or asked for its review. Line is shared by the successive contents of its branch.
	Authors []string `json:"authors"`
	Line    string   `json:"line"`
	// Committed is when its latest commit was made.
	Committed time.Time `json:"committed,omitzero"`
	// Origin names the clone that it is in, which need not be where the command is run. It is sent as a header.
	Origin string `json:"-"`
	// Paths are all that differ, and Named those that the review was narrowed to.
	Paths []string `json:"paths"`
	Named []string `json:"named,omitempty"`
	Notes []string `json:"notes,omitempty"`

	Change    *fact.Change      `json:"change" secret:"masked"`
	Unchanged []fact.Pair       `json:"unchanged,omitempty" secret:"masked"`
	BaseText  map[string]string `json:"base_text" secret:"masked"`
	HeadText  map[string]string `json:"head_text" secret:"masked"`
	Deferrals []gate.Decision   `json:"deferrals,omitempty"`
	// Added are the decision records that the change adds. Authors leaves out whoever wrote only those.
	Added *AddedRecords `json:"added_records,omitempty"`
	// Contents are for whoever approves it.
	Contents *Contents `json:"contents,omitempty"`
	// Surroundings are for the server's model, if it has one.
	Surroundings *fact.Surroundings `json:"surroundings,omitempty"`
	// Judges are the target branch's septet.yaml and own reviewers, by path. The seven are the server's.
	Judges map[string]string `json:"judges"`
}

// reviewAtServer has a server judge the change in place of this program.
func (t *Target) reviewAtServer(ctx context.Context, r Request, arrived time.Time) (*Result, error) {
	if err := t.settle(ctx); err != nil {
		return nil, err
	}
	a, err := t.assess(ctx, r, arrived)
	switch {
	case err != nil:
		return nil, err
	case len(a.Warnings) > 0: // with no digest, nothing could be approved
		return nil, a.Warnings[0]
	case a.digest != "": // an empty change is no proposal
		if err := a.submit(ctx, r.Submit); err != nil {
			return nil, err
		}
	}
	if r.Job != nil {
		a.refuseOverturns(r.Job)
	}
	a.locate()
	return a.Result, nil
}

func (a *assessment) submit(ctx context.Context, send func(context.Context, *Submission) (*Result, error)) error {
	s, err := a.submission(ctx)
	if err != nil {
		return err
	}
	s.Origin = a.target.RepositoryName()
	review, err := send(ctx, s)
	if err != nil {
		return err
	}
	review.gather(a.change)
	review.root = a.root
	review.Paths = a.Paths
	review.Inventory = a.Inventory
	review.Files = a.Files
	review.Coverage = a.Coverage
	review.Complete = len(review.Accepted) == len(review.UnreadNames())
	a.Result = review
	return nil
}

func (a *assessment) submission(ctx context.Context) (*Submission, error) {
	origin, originErr := a.origin()
	deferrals, err := a.target.deferrals()
	added, addedErr := a.target.addedRecords(ctx, a.change, &origin)
	contents, contentsErr := a.contents(ctx)
	if err = errors.Join(originErr, err, addedErr, contentsErr); err != nil {
		return nil, err
	}
	c, t := *a.change, a.target
	s := &Submission{
		Digest: a.digest, Title: t.Title, Base: a.Base, Head: a.Head, DiffRef: a.Reviews[0].Subject.DiffRef, Line: origin.Line,
		Authors: slices.DeleteFunc(append(slices.Clone(origin.Authors), origin.Proposer), func(author string) bool { return author == "" }),
		Paths:   t.Paths, Named: t.named, Notes: slices.Concat(t.Notes, a.judges.Notes),
		Change: &c, BaseText: map[string]string{}, HeadText: map[string]string{}, Deferrals: deferrals, Judges: a.judges.Files(),
	}
	s.Committed, s.Surroundings = origin.Committed, c.Surroundings
	s.Added, s.Contents = added, contents
	maps.DeleteFunc(s.Judges, func(name, _ string) bool { return strings.HasPrefix(name, judges.BuiltInDir+"/") })
	keep := func(name string) {
		if _, isKept := s.HeadText[name]; !isKept && c.BaseText[name]+c.HeadText[name] != "" {
			s.BaseText[name], s.HeadText[name] = textsToKeep(&c, name)
		}
	}
	for _, file := range slices.Concat(c.Files, c.Surroundings.Files) {
		keep(file.Path)
		keep(file.OldPath)
	}
	for _, label := range labelsOf(a.found) {
		keep(label.File)
	}
	for _, skip := range c.Coverage.Unread() {
		keep(skip.File)
	}
	if c.Audit { // most of the repository is skipped
		c.Coverage.Skipped = c.Coverage.Unread()
	}
	for _, f := range c.Unchanged {
		s.Unchanged = append(s.Unchanged, fact.Pair{Now: f})
	}
	return secret.MaskAll(s), nil
}
