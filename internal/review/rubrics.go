package review

import (
	"context"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/reader"
	"github.com/septet/septet/internal/reader/packet"
	"github.com/septet/septet/internal/review/judges"
	"github.com/septet/septet/internal/review/reviewer"
)

// RubricScores is how rubrics do on the golden cases that are meant for a reader.
type RubricScores struct {
	Results []judges.GoldenResult
	Reading *reader.Reading
	// Outbox takes the place of both if the packets were only prepared.
	Outbox *reader.Outbox
}

// goldenOwner holds the answers about fixtures, which belong to no proposal.
const goldenOwner = "golden sets"

// TestRubrics has a reader read those cases, for the named reviewers or for all.
func TestRubrics(ctx context.Context, proj *project.Project, names []string, r reader.Options) (*RubricScores, error) {
	session, err := r.Open()
	if err != nil {
		return nil, err
	}
	tested, err := reviewersNamed(ctx, proj, names)
	if err != nil {
		return nil, err
	}
	var cases []rubricCase
	var questions []*reader.Question
	for _, r := range tested {
		set, err := r.GoldenSet()
		if err != nil {
			return nil, err
		}
		for _, golden := range slices.DeleteFunc(set, func(g reviewer.Golden) bool { return !g.Reader }) {
			change, j, err := judges.FixtureChange(ctx, r, golden)
			if err != nil {
				return nil, err
			}
			packets := packet.Change{Change: change, Panel: reviewer.Panel{r}, Config: j.Config}.Packets(session.Size)
			asked := reader.QuestionsOf(packets, goldenOwner)
			cases = append(cases, rubricCase{golden, r, asked})
			questions = append(questions, asked...)
		}
	}
	// Their order in a golden set could give the labels away.
	slices.SortFunc(questions, func(a, b *reader.Question) int { return strings.Compare(a.ID, b.ID) })
	scores := &RubricScores{Results: []judges.GoldenResult{}}
	scores.Reading, scores.Outbox, err = session.Consult(ctx, proj, questions)
	if err != nil || session.Prepare {
		return scores, err
	}
	for _, r := range tested {
		result := judges.ResultFor(r)
		for _, test := range cases {
			if test.of == r {
				result.Add(test.score(scores.Reading))
			}
		}
		scores.Results = append(scores.Results, result)
	}
	return scores, nil
}

type rubricCase struct {
	reviewer.Golden
	of        *reviewer.Reviewer
	questions []*reader.Question
}

func (test rubricCase) score(reading *reader.Reading) reviewer.Score {
	judgement := reviewer.Judgement{Findings: candidatesOf(test.questions, reading)}
	reading.Kept += len(judgement.Findings)
	if len(test.questions) == 0 {
		judgement.Errors = []string{"the reviewer reads no kind of fact that this fixture changes"}
	}
	for _, q := range test.questions {
		if q.Err != nil {
			judgement.Errors = append(judgement.Errors, secret.Mask(q.Err.Error()))
		}
	}
	slices.SortFunc(judgement.Findings, finding.ByUrgency)
	return test.Score(judgement)
}
