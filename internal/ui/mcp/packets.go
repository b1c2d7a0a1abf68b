package mcp

import (
	"cmp"
	"context"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/reader"
	"github.com/septet/septet/internal/reader/packet"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/ui/report"
)

// packetSize, in tokens, lets a piece of material and its context share a page.
const packetSize = 4000

// subject is what packets are about. The server keeps nothing between calls,
// so the same subject has to give the same packets again.
type subject struct {
	Change *changeInput `json:"change,omitempty" jsonschema:"The change to read; {} is the working tree against the default branch."`
	Logs   *selection   `json:"logs,omitempty" jsonschema:"The conversations to read."`
}

type selection struct {
	logsInput
	Conversation string `json:"conversation,omitempty" jsonschema:"The id of the only conversation to read."`
	Top          int    `json:"top,omitempty" jsonschema:"How many to take from the top of the ranking. The default is 3."`
	Sample       *int   `json:"sample,omitempty" jsonschema:"How many others to take by lot. The default is 1."`
}

func (in subject) check() error {
	if (in.Change == nil) == (in.Logs == nil) {
		return problem.New(
			"give either change or logs",
			`"change": {} is the working tree, and "logs": {"paths": ["logs"]} a folder of logs`)

	}
	return nil
}

// readChange reviews a change with an agent's answers. Given none, it prepares the packets instead.
func (s *server) readChange(ctx context.Context, in changeInput, answers *reader.Answers, record bool) (*review.Result, error) {
	request, err := s.changeRequest(in)
	if err != nil {
		return nil, err
	}
	request.Reader = readerWith(answers)
	request.NoRecord = !record
	return review.Run(ctx, s.project, request)
}

// readLogs is readChange for conversations. It writes nothing.
func (s *server) readLogs(ctx context.Context, in selection, answers *reader.Answers) (*lessons.ScanResult, error) {
	request, err := s.conversationRequest(ctx, conversationInput{in.Conversation, in.logsInput})
	if err != nil {
		return nil, err
	}
	request.Reader = readerWith(answers)
	request.Read = cmp.Or(in.Top, 3)
	request.Sample = *cmp.Or(in.Sample, new(1))
	request.Top = request.Read
	return lessons.Scan(ctx, s.project, request)
}

func readerWith(answers *reader.Answers) reader.Options {
	return reader.Options{Size: packetSize, Answers: answers, Prepare: answers == nil}
}

func (s *server) outbox(ctx context.Context, in subject) (*reader.Outbox, error) {
	if err := in.check(); err != nil {
		return nil, err
	}
	if in.Logs != nil {
		outcome, err := s.readLogs(ctx, *in.Logs, nil)
		if err != nil {
			return nil, err
		}
		return outcome.Outbox, nil
	}
	result, err := s.readChange(ctx, *in.Change, nil, false)
	if err != nil {
		return nil, err
	}
	return result.Outbox, nil
}

type packetsInput struct {
	subject
	paged
}

const howToAnswer = `# Your answers

Call submit_findings with the same change or logs, and an answer for each id after "For:" above.
Give "findings": [] where you found nothing: a packet with no answer counts as not read.
`

func (s *server) getPackets(ctx context.Context, in packetsInput) (*reply, error) {
	outbox, err := s.outbox(ctx, in.subject)
	if err != nil {
		return nil, err
	}
	if form := strings.LastIndex(outbox.Page, "# Your answers\n"); form >= 0 { // that form is for the command line
		outbox.Page = outbox.Page[:form] + howToAnswer
	}
	for _, note := range outbox.Notes {
		outbox.Page += "note: " + note + "\n"
	}
	r := in.reply()
	page := r.write(rendered(report.Packets, outbox, layout))
	onPage := []*packet.Packet{}
	for _, p := range outbox.Packets {
		if strings.Contains(page, p.ID) {
			onPage = append(onPage, p.Packet)
		}
	}
	r.set("text", page)
	r.set("packets", onPage)
	r.set("counts", map[string]int{"packets": len(outbox.Packets)})
	return r, nil
}
