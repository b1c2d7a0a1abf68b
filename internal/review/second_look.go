package review

import (
	"context"
	"fmt"
	"slices"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/reader"
	"github.com/septet/septet/internal/reader/packet"
)

// A change is read twice: the reviewers look for faults, and then a second look tries to refute what they found.

// candidatesOf grounds the reviewers' answers, and counts what it drops. Of two that tell of one fault, the graver stays.
func candidatesOf(questions []*reader.Question, reading *reader.Reading) (found []finding.Finding) {
	for _, q := range questions {
		kept, dropped := q.Findings(q.Answer, reading.Reader)
		reading.Dropped = append(reading.Dropped, dropped...)
		for _, f := range kept {
			i := slices.IndexFunc(found, func(other finding.Finding) bool { return packet.IsSameFault(other, f) })
			if i < 0 {
				found = joined(found, []finding.Finding{f})
			} else if f.Severity > found[i].Severity {
				found[i] = f
			}
		}
	}
	return found
}

// secondLooks returns a question for each piece of material in which something was found.
func secondLooks(questions []*reader.Question, reading *reader.Reading, owner string) []*reader.Question {
	var packets []*packet.Packet
	for len(questions) > 0 {
		alike := 1
		for alike < len(questions) && questions[alike].Material == questions[0].Material {
			alike++
		}
		if candidates := candidatesOf(questions[:alike], reading); len(candidates) > 0 {
			packets = append(packets, questions[0].Again(candidates))
		}
		questions = questions[alike:]
	}
	return reader.QuestionsOf(packets, owner)
}

// confirm takes the second looks, and returns what stands. Where one is not taken, all its candidates do.
// A model's failure to take it is an error of their reviewers, but a file of answers need not have it.
func confirm(ctx context.Context, session *reader.Session, seconds []*reader.Question, reading *reader.Reading) ([]finding.Finding, error) {
	more, err := session.Ask(ctx, seconds)
	if err != nil {
		return nil, err
	}
	if session.Answers == nil {
		reading.Add(more)
	}
	var found []finding.Finding
	for _, q := range seconds {
		kept, dropped := q.Confirmed(q.Answer)
		found, reading.Dropped = joined(found, kept), append(reading.Dropped, dropped...)
		if q.Err != nil && session.Answers == nil {
			failure := fmt.Sprintf("%s had no second look: %s", q.About, secret.Mask(q.Err.Error()))
			reviewer := q.Candidates()[0].Reviewer
			reading.Errors[reviewer] = append(reading.Errors[reviewer], failure)
		}
	}
	reading.Kept = len(found)
	return found, nil
}
