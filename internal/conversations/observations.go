package conversations

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/tracker"
	"github.com/septet/septet/internal/conversations/transcript"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/reader"
	"github.com/septet/septet/internal/reader/packet"
)

// Observations are what a reader made of some conversations.
type Observations struct {
	*reader.Reading
	// Top were read for their rank, and Sampled by chance. Both are ids.
	Top       []string         `json:"top"`
	Sampled   []string         `json:"sampled"`
	Themes    []*packet.Theme  `json:"themes"`
	Proposals []packet.WriteUp `json:"proposals"`
	// Goals has an entry for each conversation of which the reader said how it ended.
	Goals []Goal `json:"goals"`

	Findings []rules.Finding `json:"-"`
	// BySubject has the findings and proposals by whom their conversations are about.
	BySubject map[Subject]*Found `json:"-"`

	// answered holds the key of each conversation for which an answer came.
	answered text.Set
}

// Goal is whether the user's goal was met in one conversation.
type Goal struct {
	Conversation string `json:"conversation"`
	File         string `json:"file"`
	Line         int    `json:"line"`
	packet.Goal
}

// addGoal keeps the last clear word on a conversation, since a later part knows better how it ended.
func (o *Observations) addGoal(talk rules.Summary, said packet.Goal) {
	goal := Goal{talk.ID, talk.File, talk.Line, said.Checked()}
	at := slices.IndexFunc(o.Goals, func(g Goal) bool { return g.Conversation == talk.ID && g.File == talk.File && g.Line == talk.Line })
	if at < 0 {
		o.Goals = append(o.Goals, goal)
	} else if goal.Outcome != packet.Unclear {
		o.Goals[at] = goal
	}
}

// Found is what a reader found in the conversations about one subject.
type Found struct {
	Findings  []rules.Finding
	Proposals []packet.WriteUp
}

// Read puts the top of a ranking and a sample of the rest before a reader.
// If the session only prepares its packets, it returns those in place of the observations.
func Read(
	ctx context.Context, proj *project.Project, session *reader.Session, top, sampled []rules.Summary,
	setting func(rules.Summary) packet.Setting,
) (*Observations, *reader.Outbox, error) {
	read := &Observations{Top: []string{}, Sampled: []string{}, Goals: []Goal{}, Proposals: []packet.WriteUp{}}
	var questions []*reader.Question
	var notes []string
	for i, talk := range slices.Concat(top, sampled) {
		if i < len(top) {
			read.Top = append(read.Top, talk.ID)
		} else {
			read.Sampled = append(read.Sampled, talk.ID)
		}
		parts, leftOut := packet.OfConversation(talk, setting(talk), session.Size)
		questions = append(questions, reader.QuestionsOf(parts, ledger.ScopeOwner(talk.Scope))...)
		for _, name := range leftOut {
			note := name + " was too long to go with the transcripts; a larger --packet-size makes room"
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	reading, outbox, err := session.Consult(ctx, proj, questions)
	if err != nil {
		return nil, nil, err
	}
	if outbox != nil {
		outbox.Notes = notes
		return nil, outbox, nil
	}
	read.Reading, read.answered = reading, text.Set{}
	for _, q := range questions {
		read.Add(q.Packet, q.Answer)
		if talk := q.Conversation(); q.Err == nil {
			read.answered[tracker.KeyOf(talk.ID, talk.File)] = true
		}
	}
	read.Notes = append(read.Notes, notes...)
	read.Kept = len(read.Findings)
	read.Themes = packet.Themes(read.Findings)
	return read, nil, nil
}

// Add grounds an answer, and leaves out what the overlap of two parts has shown twice.
func (o *Observations) Add(p *packet.Packet, answer packet.Answer) {
	findings, proposals, dropped := p.Observations(answer, o.Reader)
	if answer.Goal != nil {
		o.addGoal(p.Conversation(), *answer.Goal)
	}
	whom := SubjectOf(p.Conversation())
	if o.BySubject == nil {
		o.BySubject = map[Subject]*Found{}
	}
	own := cmp.Or(o.BySubject[whom], &Found{})
	o.BySubject[whom] = own
	own.Proposals = append(own.Proposals, proposals...)
	for _, f := range findings {
		isSame := func(other rules.Finding) bool {
			sameTurn := other.Conversation == f.Conversation && other.File == f.File && *other.Turn == *f.Turn
			return sameTurn && other.Rule == f.Rule && (other.Evidence == f.Evidence || other.Title == f.Title)
		}
		if !slices.ContainsFunc(own.Findings, isSame) {
			o.Findings = append(o.Findings, f)
			own.Findings = append(own.Findings, f)
		}
	}
	o.Proposals = append(o.Proposals, proposals...)
	o.Dropped = append(o.Dropped, dropped...)
}

// Subject is whom a conversation is about, as its log says it.
type Subject struct {
	Scope   string
	Channel message.Channel
}

// SubjectOf returns whom a conversation is about.
func SubjectOf(talk rules.Summary) Subject {
	return Subject{Scope: talk.UnmaskedScope, Channel: talk.Channel}
}

// SubjectAt looks up the conversation at a line of a log. A log that has gone, or that has no such line, is about nobody.
func SubjectAt(ctx context.Context, c *config.Config, file string, line int) (found Subject) {
	if !project.Exists(file) {
		return found
	}
	source := SourceOf(c, file)
	source.Dates = AnyDates("")
	_, _ = transcript.Read(ctx, source, func(batch transcript.Batch) (here []Subject) {
		for _, c := range batch.Conversations {
			if c.Line == line || slices.ContainsFunc(c.Messages, func(m message.Message) bool { return m.Line == line }) {
				here = append(here, Subject{strings.Clone(c.Scope), c.Channel})
			}
		}
		return here
	}, func(here []Subject) error {
		found = cmp.Or(append([]Subject{found}, here...)...)
		return nil
	})
	return found
}
