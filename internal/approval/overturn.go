package approval

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review"
)

func (d *decider) overturn(ctx context.Context, s Step) (*Standing, error) {
	// A fingerprint looks like an id, so only one that the ledger knows is taken for a proposal.
	p, _, err := d.lookUp(ctx, s.Args[0])
	names := s.Args
	s.Args = nil
	switch {
	case err != nil:
		return nil, err
	case p != nil:
		names = names[1:]
	case !project.Exists(names[0]) &&
		(review.IsDotted(names[0]) || len(names) > 1 && !hexadecimal().MatchString(names[0]) && d.IsRange(names[0])):
		s.Args, names = names[:1], names[1:]
		fallthrough
	default:
		if p, d.notes, err = reviewNow(ctx, d.Proposals, s.Request); err != nil {
			return nil, err
		}
	}
	event, err := eventBy(ctx, d.Proposals, p, gate.Overturn)
	if err != nil {
		return nil, err
	}
	past, _ := review.Recall(ctx, d.Ledger, p, "") // without its text, ids still do
	if len(names) == 0 {
		names = []string{""}
	}
	var drafts []ledger.Draft
	for _, name := range names {
		item, subject, err := d.itemNamed(p, past, name)
		event.Item = &item
		if err != nil {
			return nil, err
		}
		drafts = append(drafts, review.WithNote(event, s.Reason, subject))
	}
	return d.recordStep(ctx, p.Digest, s.Reason, drafts...)
}

// itemNamed finds a standing finding by the start of its fingerprint, or something unread by its name.
func (d *decider) itemNamed(p *gate.Proposal, past *review.Recalled, name string) (item gate.Item, subject string, err error) {
	subjects := map[string]string{}
	if past != nil {
		for _, f := range past.Review.Findings {
			subjects[f.Fingerprint] = f.Issue
		}
		for _, unread := range past.Review.UnreadNames() {
			subjects[review.UnreadItem(unread).ID] = unread
		}
	}
	fromRoot, _ := project.Relative(d.Root, name)
	given := path.Clean(filepath.ToSlash(name))
	unread := []gate.Item{
		review.UnreadItem(secret.Mask(given)),
		review.UnreadItem(secret.Mask(fromRoot)),
		review.UnreadItem(name + "-reviewer"),
	}
	isNamed := func(item gate.Item) bool {
		return slices.Contains(unread, item) || len(name) >= review.ShortestPrefix && strings.HasPrefix(item.ID, name)
	}
	var matches, open []string
	for _, standing := range p.Standing() {
		if isNamed(standing) {
			item = standing
			matches = append(matches, standing.ID)
		}
		switch standing.Severity {
		case finding.Blocker:
			open = append(open, standing.ID+" ("+standing.Policy+")")
		case finding.Off:
			open = append(open, cmp.Or(subjects[standing.ID], standing.ID))
		default:
		}
	}
	for _, e := range p.LatestStep() { // this may be the same request again
		if e.Action == gate.Overturn && len(matches) == 0 && e.Actor == d.Person && isNamed(*e.Item) {
			item, matches = *e.Item, []string{e.Item.ID}
		}
	}
	if len(matches) == 1 {
		return item, subjects[item.ID], nil
	}
	cause := fmt.Sprintf("nothing called %q stands against %s, which is %s", name, gate.Short(p.Digest), p.State())
	switch {
	case len(matches) > 1:
		cause, open = name+" names several findings", matches
	case name == "":
		cause = fmt.Sprintf("say what to overturn in %s, which is %s", gate.Short(p.Digest), p.State())
	}
	hint := "use one of " + strings.Join(open[:min(len(open), 10)], ", ")
	if len(open) == 0 {
		hint = "it has no blocker and nothing unread; allowed now: " + strings.Join(p.Allowed(), ", ")
	}
	return item, "", problem.New(cause, hint)
}
