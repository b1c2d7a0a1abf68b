package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/reader/packet"
)

// submissionText lies beside a review that waits for the server's model.
const submissionText = "submission"

var (
	wholeDigest = text.Pattern(`^[0-9a-f]{64}$`)
	lineID      = text.Pattern(`^[0-9a-f]{0,64}$`)
)

func (s *Submission) check() error {
	isOdd := func(name string) bool { return name == "" || len(name) > 500 || text.Visible(name) != name }
	var field string
	switch {
	case !wholeDigest().MatchString(s.Digest):
		field = "digest"
	case !lineID().MatchString(s.Line):
		field = "line"
	case s.Change == nil:
		field = "change"
	case len(s.Authors) > 1000 || slices.ContainsFunc(s.Authors, isOdd):
		field = "authors"
	case slices.ContainsFunc(slices.Collect(maps.Keys(s.Judges)), isOdd):
		field = "judges"
	default:
		return nil
	}
	return &text.Error{Cause: "the submission's " + field + " is missing or malformed", Hint: "send it with septet review --server, from a Septet as new as the server's"}
}

// Submit judges a change by the server's own reviewers and settings, and records that.
func (v *Visit) Submit(ctx context.Context, s *Submission) (*Review, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	if err := v.credit(ctx, s); err != nil {
		return nil, err
	}
	a, err := v.assess(s, v.office.Now())
	if err != nil {
		return nil, err
	}
	if c, _ := v.office.reader.open(); c != nil { // it was opened when the server started
		c.ledger = v.ledger
		if err := a.readOrAwait(ctx, c, s); err != nil {
			return nil, err
		}
	}
	if err := a.record(ctx, v.ledger, false); err != nil {
		return nil, err
	}
	a.remindOfOverdue(ctx, v.ledger)
	return a.Review, nil
}

// credit counts among the authors whoever submits it, and whoever commits under another address.
func (v *Visit) credit(ctx context.Context, s *Submission) error {
	for i, author := range s.Authors {
		s.Authors[i] = strings.ToLower(strings.Join(strings.Fields(author), "_"))
	}
	if v.Person != "" {
		s.Authors = append(s.Authors, v.Person)
	}
	people, err := v.office.Roster.People(ctx)
	for _, person := range people {
		if slices.ContainsFunc(person.Aliases, func(alias string) bool { return slices.Contains(s.Authors, alias) }) {
			s.Authors = append(s.Authors, person.Email)
		}
	}
	s.Authors = slices.Compact(slices.Sorted(slices.Values(s.Authors)))
	return err
}

func (v *Visit) assess(s *Submission, arrived time.Time) (*assessment, error) {
	files := map[string][]byte{}
	for name, content := range s.Judges {
		files[name] = []byte(content)
	}
	j, err := judgesIn(snapshot.Memory(files), s.Base, false)
	if err != nil {
		return nil, &text.Error{Cause: "the submission's judges cannot be read: " + err.Error(), Hint: "send it with septet review --server"}
	}
	if j.config.Solo || len(j.config.Gate.Require) > 0 && len(v.settings.Require) == 0 {
		j.notes = append(j.notes, "who may decide is set on the server: solo and gate.require in "+config.FileName+" do not apply here")
	}
	settings := *j.config
	settings.Gate.Require, j.config = v.settings.Require, &settings
	c := *s.Change
	c.BaseText, c.HeadText = s.BaseText, s.HeadText
	for _, pair := range s.Unchanged {
		c.Unchanged = append(c.Unchanged, pair.Latest())
	}
	j.panel = excusing(j.panel, &c)
	t := &target{submitted: s, audit: c.Audit, named: s.Named, notes: s.Notes, title: text.Clip(secret.Mask(s.Title), 100)}
	t.BaseName, t.HeadName, t.Paths = s.Base, s.Head, s.Paths
	a, err := conclude(t, j, &c, s.Digest, arrived)
	if err != nil {
		return nil, err
	}
	a.origin = func() (gate.Event, error) {
		return gate.Event{Authors: s.Authors, Line: s.Line, Committed: s.Committed.UTC()}, nil
	}
	return a, nil
}

// readOrAwait reads at once if every answer is on the record. Otherwise the review
// is incomplete until a job has asked, so that nobody approves what the model has not read.
func (a *assessment) readOrAwait(ctx context.Context, c *consultation, s *Submission) (err error) {
	waiting := &Reading{Reader: c.name(), Pending: true, Dropped: []packet.Dropped{}, Errors: map[string][]string{}}
	for _, q := range a.questions(c) {
		if c.recorded(ctx, q.Packet) == nil {
			waiting.Errors[q.Reviewer] = []string{fmt.Sprintf("%s has yet to read it", c.name())}
		}
	}
	if len(waiting.Errors) == 0 {
		return a.read(ctx, c)
	}
	if a.awaited, err = json.Marshal(s); err != nil {
		return err
	}
	return a.include(waiting, nil)
}

// readingJob has the server's model read a proposal.
type readingJob struct{ Repository, Digest string }

func (readingJob) Kind() string { return "reading" }

// readSubmission costs nothing the second time, since answers are recorded.
func (o *Office) readSubmission(ctx context.Context, j readingJob) error {
	c, err := o.reader.open()
	if c == nil {
		return errors.Join(err, errors.New("this copy of the server has no model"))
	}
	v, err := o.visitOf(ctx, j.Repository)
	if err != nil {
		return err
	}
	p, err := v.ledger.Proposal(ctx, j.Digest)
	latest := lastReading(p)
	if err != nil || latest == nil || latest.Texts[submissionText] == "" { // another run has done it
		return err
	}
	var s Submission
	if err := readText(ctx, v.ledger, *latest, submissionText, &s); errors.Is(err, ledger.ErrErased) {
		return nil
	} else if err != nil {
		return err
	}
	a, err := v.assess(&s, v.office.Now())
	if err != nil {
		return err
	}
	c.ledger = v.ledger
	if err := a.read(ctx, c); err != nil {
		return err
	}
	_, err = a.append(ctx, v.ledger, false)
	return err
}

// Check says whether a person has approved this content, by its latest review.
func (v *Visit) Check(ctx context.Context, id, stage string) (check *Check, err error) {
	if stage != "" {
		if stage, err = StageNamed(stage); err != nil {
			return nil, err
		}
	}
	err = v.atDesk(ctx, func(d *desk) error {
		p, _, err := d.named(ctx, id)
		if problem.CodeOf(err) == problem.NotFound && wholeDigest().MatchString(id) {
			check = checkOf(&gate.Proposal{Digest: id}).failing(&text.Error{Cause: "this content has not been submitted", Hint: "run septet review --server on it; any edit makes a new proposal"})
			return nil
		} else if err == nil {
			check = checkOf(p).failing(d.obstacle(ctx, p, stage))
		}
		return err
	})
	return check, err
}

// Verify is VerifyLedger, for this repository's chain.
func (v *Visit) Verify(ctx context.Context, anchor string) (ledger.Verification, error) {
	return verify(ctx, v.ledger, anchor)
}
