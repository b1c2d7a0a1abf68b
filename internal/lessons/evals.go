package lessons

import (
	"context"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/evals"
	"github.com/septet/septet/internal/evals/evalfile"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/reader"
)

// maxOffers keeps a scan that stages many lessons from ending in a page of commands.
const maxOffers = 3

// offerEvals adds to the outcome the command that saves an eval, for lessons that came from a turn.
func (e *scopeEdit) offerEvals(records []lessonfile.Record) {
	for _, r := range records {
		from := r.From
		if from == nil || from.Turn == nil || !project.Exists(from.File) || len(e.done.Offers) == maxOffers {
			continue
		}
		words := []string{"septet evals add", shellWord(from.File), "--line", strconv.Itoa(from.Line)}
		if from.Conversation != "" {
			words = append(words[:2], "--conversation", shellWord(from.Conversation))
		}
		words = append(words, "--turn", strconv.Itoa(*from.Turn))
		switch {
		case len(r.NeverSay) > 0:
			for _, phrase := range r.NeverSay {
				words = append(words, "--never-say", shellWord(phrase))
			}
		case evals.CanCheck(r.Rule):
			words = append(words, "--rule", shellWord(r.Rule))
		default:
			words = append(words, "--expect", shellWord(r.Text()))
		}
		e.done.Offers = append(e.done.Offers, secret.Mask(strings.Join(words, " ")))
	}
}

var plainWord = text.Pattern(`^[\w./][\w./:@-]*$`)

// shellWord quotes a text from a log, so that a command which holds it is safe to paste.
func shellWord(s string) string {
	if plainWord().MatchString(s) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// PromoteAndTry is Promote, which first has a model try the lessons on their evals. What it shows stops nothing.
func PromoteAndTry(ctx context.Context, proj *project.Project, p Selection, model reader.Options) (*Outcome, error) {
	// The model is asked after a dry run, so that the workspace is not locked while it answers.
	dry := p
	dry.DryRun = true
	planned, err := Promote(ctx, proj, dry)
	if err != nil {
		return nil, err
	}
	var tried *evals.Report
	if !planned.Unfinished {
		if tried, err = evals.TryLessons(ctx, proj, model, planned.promoted); err != nil {
			return nil, err
		}
	}
	done, err := Promote(ctx, proj, p)
	if err == nil {
		done.Evals = tried
	}
	return done, err
}

// turnsOf returns the turns that some lessons came from.
func turnsOf(candidates []candidate) (turns []evalfile.Origin) {
	for _, c := range candidates {
		if from := c.record.From; from != nil && from.Turn != nil {
			turns = append(turns, evalfile.Origin{
				Log: secret.MaskAddresses(filepath.Base(from.File)), Line: from.Line,
				Conversation: secret.MaskAddresses(from.Conversation), Turn: *from.Turn,
			})
		}
	}
	return turns
}
