package app

import (
	"context"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/reader/packet"
)

// sourceOf says in a staged file what kind of reader it came from.
func sourceOf(reader string) string {
	if reader == agentReader {
		return "agent"
	}
	return "reader"
}

// ErrNowhereToStage means that the project has no lessons.
var ErrNowhereToStage = &text.Error{Cause: "there is nowhere to stage anything here", Hint: "a person can start lessons with septet init"}

// StageReading stages what the reader of a dry run found. Unlike a scan, it never writes a rule's lesson.
func StageReading(ctx context.Context, proj *project.Project, read *LogReading) error {
	w, _, err := workspaceHere(ctx, proj)
	if err != nil {
		return err
	} else if w == nil {
		return ErrNowhereToStage
	}
	return stageReading(ctx, proj, w, read)
}

// wholeTranscript is a packet size, in tokens, that splits no conversation.
const wholeTranscript = 1 << 28

// StageCited stages an agent's one lesson or proposal about the request's conversation.
// It is grounded as the answer to a packet is, and nothing is staged unless all of it holds.
func StageCited(ctx context.Context, proj *project.Project, r ScanRequest, cited packet.Answer) (*Done, error) {
	const namesakes = 100 // logs may use an id more than once
	r.Reader, r.Read, r.Top, r.DryRun = Reader{Prepare: true, Size: wholeTranscript}, namesakes, namesakes, true
	s, err := RunScan(ctx, proj, r)
	if err != nil {
		return nil, err
	}
	why := packet.NoQuote
	for _, p := range s.Outbox.Packets {
		read := &LogReading{Observations: &Observations{Reading: &Reading{Reader: agentReader}}}
		switch read.add(p.Packet, cited); {
		case len(read.Dropped) > 0 && read.Dropped[0].Why == packet.NoQuote:
		case len(read.Dropped) > 0:
			why = read.Dropped[0].Why
		case len(read.findings) > 0 && read.findings[0].Lesson == nil:
			why = packet.NoIssue
		default:
			if err := StageReading(ctx, proj, read); err != nil {
				return nil, err
			}
			return read.Staged[0], nil
		}
	}
	return nil, &text.Error{Cause: "nothing was staged: it " + why, Hint: Remedy(why)}
}
