package review

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/reader"
	"github.com/septet/septet/internal/reader/packet"
	"github.com/septet/septet/internal/review/judges"
)

// submissionText lies beside a review that waits for the server's model.
const submissionText = "submission"

var (
	wholeDigest = text.Pattern(`^[0-9a-f]{64}$`)
	lineID      = text.Pattern(`^[0-9a-f]{0,64}$`)
)

// Check refuses a submission that no Septet would have sent.
func (s *Submission) Check() error {
	isOdd := func(name string) bool { return name == "" || len(name) > 500 || text.Visible(name) != name }
	hasOddWriter := func(r AddedRecord) bool {
		return len(r.Writers) > 1000 || slices.ContainsFunc(r.Writers, isOdd) || r.Proposer != "" && isOdd(r.Proposer)
	}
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
	case s.Added != nil && (!wholeDigest().MatchString(s.Added.Rest) || slices.ContainsFunc(s.Added.Records, hasOddWriter)):
		field = "added_records"
	case slices.ContainsFunc(slices.Collect(maps.Keys(s.Judges)), isOdd):
		field = "judges"
	default:
		return nil
	}
	return problem.New(
		"the submission's "+field+" is missing or malformed",
		"send it with septet review --server, from a Septet as new as the server's",
	)
}

// Receiver reviews submissions for one repository of a team's server.
type Receiver struct {
	Ledger *ledger.Ledger
	Reader reader.Options
	// Require is who must approve. The server says that, and not the submission.
	Require []config.Requirement
	Now     func() time.Time
}

// Receive judges a submission that has been checked, and records that.
func (r Receiver) Receive(ctx context.Context, s *Submission) (*Result, error) {
	a, err := r.assess(s)
	if err != nil {
		return nil, err
	}
	if session, _ := r.Reader.Open(); session != nil { // it was opened when the server started
		session.Ledger = r.Ledger
		if err := a.readOrAwait(ctx, session, s); err != nil {
			return nil, err
		}
	}
	p, err := a.record(ctx, r.Ledger, false)
	if err != nil {
		return nil, err
	}
	a.ApplyDecisions(ctx, r.Ledger, p)
	a.remindOfOverdue(ctx, r.Ledger)
	return a.Result, nil
}

func (r Receiver) assess(s *Submission) (*assessment, error) {
	arrived := r.Now()
	files := map[string][]byte{}
	for name, content := range s.Judges {
		files[name] = []byte(content)
	}
	j, err := judges.In(snapshot.Memory(files), s.Base, false)
	if err != nil {
		return nil, problem.New("the submission's judges cannot be read: "+err.Error(), "send it with septet review --server")
	}
	if j.Config.Solo || len(j.Config.Gate.Require) > 0 && len(r.Require) == 0 {
		j.Notes = append(j.Notes, "who may decide is set on the server: solo and gate.require in "+config.FileName+" do not apply here")
	}
	settings := *j.Config
	settings.Gate.Require, j.Config = r.Require, &settings
	c := *s.Change
	c.BaseText, c.HeadText, c.Surroundings = s.BaseText, s.HeadText, s.Surroundings
	for _, pair := range s.Unchanged {
		c.Unchanged = append(c.Unchanged, pair.Latest())
	}
	j.Panel = judges.Excusing(j.Panel, &c)
	t := &Target{submitted: s, audit: c.Audit, named: s.Named, Notes: s.Notes, Title: text.Clip(secret.Mask(s.Title), 100)}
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
func (a *assessment) readOrAwait(ctx context.Context, session *reader.Session, s *Submission) (err error) {
	waiting := &reader.Reading{Reader: session.Name(), Pending: true, Dropped: []packet.Dropped{}, Errors: map[string][]string{}}
	for _, q := range a.questions(ctx, session) {
		if session.Recorded(ctx, q.Packet) == nil {
			waiting.Errors[q.Reviewer] = []string{fmt.Sprintf("%s has yet to read it", session.Name())}
		}
	}
	if len(waiting.Errors) == 0 {
		return a.read(ctx, session)
	}
	if a.awaited, err = json.Marshal(s); err != nil {
		return err
	}
	return a.include(waiting, nil)
}

// AwaitsReader reports whether an event is a review that the server's model has yet to read.
func AwaitsReader(e gate.Event) bool { return e.Action == gate.Review && e.Texts[submissionText] != "" }

// ReadAwaited has the model read a review that AwaitsReader. It costs nothing the second time, since answers are recorded.
func (r Receiver) ReadAwaited(ctx context.Context, digest string) error {
	session, err := r.Reader.Open()
	if session == nil {
		return errors.Join(err, errors.New("this copy of the server has no model"))
	}
	p, err := r.Ledger.Proposal(ctx, digest)
	latest := lastReading(p)
	if err != nil || latest == nil || !AwaitsReader(*latest) { // another run has done it
		return err
	}
	var s Submission
	if err := ReadText(ctx, r.Ledger, *latest, submissionText, &s); errors.Is(err, ledger.ErrErased) {
		return nil
	} else if err != nil {
		return err
	}
	a, err := r.assess(&s)
	if err != nil {
		return err
	}
	session.Ledger = r.Ledger
	if err := a.read(ctx, session); err != nil {
		return err
	}
	_, err = a.append(ctx, r.Ledger, false)
	return err
}
