package app

import (
	"context"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/reader/packet"
)

// agentReader names a coding agent wherever a reader is named, so that nobody takes its word for a person's.
const agentReader = "an agent over MCP"

// sourceOf says in a staged file what kind of reader it came from.
func sourceOf(reader string) string {
	if reader == agentReader {
		return "agent"
	}
	return "reader"
}

// AgentAnswers are a coding agent's, by packet id.
func AgentAnswers(byPacket map[string]packet.Answer) *Answers {
	return &Answers{agentReader, byPacket}
}

// WorkspaceLogs returns what a scan reads here when no path is named.
func WorkspaceLogs(ctx context.Context, proj *project.Project, scope string) ([]string, error) {
	w, _, err := workspaceHere(ctx, proj)
	if err != nil {
		return nil, err
	}
	return logsOf(proj, w, scope), nil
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
		read := &LogReading{Reading: &Reading{Reader: agentReader}}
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

// Remedy tells a reader how to mend a claim that was dropped.
func Remedy(why string) string {
	return map[string]string{
		packet.NoRule:    "give the id of a rule in the rubric of that packet's reviewer",
		packet.NoIssue:   "fill in every text",
		packet.NoQuote:   "copy a phrase exactly, and check its file or turn",
		packet.NotNew:    "quote a line marked + or -",
		packet.Repeats:   "leave it out",
		packet.Untrusted: "quote the user or the agent, and put the lesson in your own words",
	}[why]
}
