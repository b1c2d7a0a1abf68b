package app

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/transcript"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/reader/packet"
)

// Observations are what a reader made of some conversations.
type Observations struct {
	*Reading
	// Top were read for their rank, and Sampled by chance. Both are ids.
	Top       []string         `json:"top"`
	Sampled   []string         `json:"sampled"`
	Themes    []*packet.Theme  `json:"themes"`
	Proposals []packet.WriteUp `json:"proposals"`

	findings []rules.Finding `json:"-"`
	// found has the findings and proposals by whom their conversations are about.
	found map[about]*harvest `json:"-"`
}

// harvest is what a reader found in the conversations about one subject.
type harvest struct {
	findings  []rules.Finding
	proposals []packet.WriteUp
}

// readConversations puts the top of a ranking and a sample of the rest before a reader.
// If the session only prepares its packets, it returns those in place of the observations.
func readConversations(
	ctx context.Context, proj *project.Project, session *consultation, top, sampled []rules.Summary,
	background func(about) []packet.Background,
) (*Observations, *Outbox, error) {
	read := &Observations{Top: []string{}, Sampled: []string{}, Proposals: []packet.WriteUp{}}
	var questions []*question
	var notes []string
	for i, talk := range slices.Concat(top, sampled) {
		if i < len(top) {
			read.Top = append(read.Top, talk.ID)
		} else {
			read.Sampled = append(read.Sampled, talk.ID)
		}
		parts, leftOut := packet.OfConversation(talk, background(aboutOf(talk)), session.Size)
		questions = append(questions, questionsOf(parts, "scope "+talk.Scope)...)
		for _, name := range leftOut {
			note := name + " was too long to go with the transcripts; a larger --packet-size makes room"
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	reading, outbox, err := session.consult(ctx, proj, questions)
	if err != nil {
		return nil, nil, err
	}
	if outbox != nil {
		outbox.Notes = notes
		return nil, outbox, nil
	}
	read.Reading = reading
	for _, q := range questions {
		read.add(q.Packet, q.answer)
	}
	read.Notes = append(read.Notes, notes...)
	read.Kept = len(read.findings)
	read.Themes = packet.Themes(read.findings)
	return read, nil, nil
}

// add grounds an answer, and leaves out what the overlap of two parts has shown twice.
func (o *Observations) add(p *packet.Packet, answer packet.Answer) {
	findings, proposals, dropped := p.Observations(answer, o.Reader)
	whom := aboutOf(p.Talk())
	if o.found == nil {
		o.found = map[about]*harvest{}
	}
	own := cmp.Or(o.found[whom], &harvest{})
	o.found[whom], own.proposals = own, append(own.proposals, proposals...)
	for _, f := range findings {
		if !slices.ContainsFunc(own.findings, func(other rules.Finding) bool {
			return other.Conversation == f.Conversation && other.File == f.File && *other.Turn == *f.Turn && other.Rule == f.Rule && (other.Evidence == f.Evidence || other.Title == f.Title)
		}) {
			o.findings, own.findings = append(o.findings, f), append(own.findings, f)
		}
	}
	o.Proposals, o.Dropped = append(o.Proposals, proposals...), append(o.Dropped, dropped...)
}

// about is whom a conversation is about, as its log says it.
type about struct {
	scope   string
	channel message.Channel
}

func aboutOf(talk rules.Summary) about {
	return about{scope: talk.UnmaskedScope, channel: talk.Channel}
}

// aboutAt looks up the conversation at a line of a log. A log that has gone, or that has no such line, is about nobody.
func aboutAt(ctx context.Context, file string, line int) (found about) {
	if !project.Exists(file) {
		return found
	}
	_, _ = transcript.Read(ctx, transcript.Source{Paths: []string{file}, Dates: timeless("")}, func(batch transcript.Batch) (here []about) {
		for _, c := range batch.Conversations {
			if c.Line == line || slices.ContainsFunc(c.Messages, func(m message.Message) bool { return m.Line == line }) {
				here = append(here, about{strings.Clone(c.Scope), c.Channel})
			}
		}
		return here
	}, func(here []about) error {
		found = cmp.Or(append([]about{found}, here...)...)
		return nil
	})
	return found
}
