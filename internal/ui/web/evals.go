package web

import (
	"cmp"
	"crypto/rand"
	"io"
	"mime"
	"net/http"
	"path"
	"strings"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/trend"
	"github.com/septet/septet/internal/evals"
	"github.com/septet/septet/internal/evals/evalfile"
)

// evalFields are the form's fields for checks, each with its label.
var evalFields = []struct{ Name, Label string }{
	{"rule", "Must not break the rule"}, {"must_call", "Must call the tool"}, {"never_call", "Must not call the tool"},
	{"must_say", "Must say"}, {"never_say", "Must not say"}, {"expect", "A sentence for a model to judge"},
}

// EvalLink leads to an eval from an example, with the check that suits its problem filled in.
func (v problemsView) EvalLink(p *trend.Problem, example trend.Example) string {
	field, value := checkFor(p)
	return v.c.Link("/conversations/"+example.Key+"/eval", "turn", *cmp.Or(example.Turn, new(0)), "problem", p.ID, field, value)
}

// checkFor returns one of evalFields, and a value for it that would catch a problem.
func checkFor(p *trend.Problem) (field, value string) {
	lesson, isLessonsRule := strings.CutPrefix(p.Title, rules.BrokeLesson)
	switch {
	case isLessonsRule:
		return "expect", lesson
	case p.Rule == "write_against_state": // the rule rests on the log's own prompt, which an eval does not keep
		return "never_call", p.Tool
	case evals.CanCheck(p.Rule):
		return "rule", p.Rule
	case p.Rule == "user_correction", p.Rule == "user_feedback": // only a person can tell what the user wanted
		return "expect", p.Lesson
	}
	return "expect", cmp.Or(p.Lesson, "It avoids this problem: "+p.Title)
}

// draftIn returns the eval that a request's fields describe, or nil if they have no check yet.
func draftIn(c *call) (*evals.Draft, error) {
	one := func(name string) []string {
		if value := strings.TrimSpace(c.Field(name)); value != "" {
			return []string{value}
		}
		return nil
	}
	wish := evals.Wish{Turn: c.number("turn", -1), Next: evalfile.Checks{
		NeverBreak: one("rule"), MustCall: one("must_call"), NeverCall: one("never_call"),
		MustSay: one("must_say"), NeverSay: one("never_say"), Expect: one("expect"),
	}}
	if len(wish.Next.All()) == 0 {
		return nil, nil
	}
	return c.session.DraftEval(c.ctx, c.r.PathValue("key"), wish)
}

// evalPage shows an eval before it is kept. A team's server has no repository, so there it is downloaded.
func evalPage(c *call) error {
	t, err := transcriptIn(c)
	if err != nil {
		return err
	}
	draft, err := draftIn(c)
	if statusOf(err) == http.StatusUnprocessableEntity { // the checks stay, to be corrected
		c.Problem, draft = c.problemOf(err), nil
	} else if err != nil {
		return err
	}
	data := map[string]any{"Conversation": t, "Fields": evalFields, "Draft": draft}
	if draft != nil {
		data["Seen"] = finding.Fingerprint(draft.Content)
	}
	data["Saved"], _ = c.held.get(c.Field("saved")).(string)
	return c.render("eval", "Save an eval", data)
}

func saveEval(c *call) error {
	if c.Sent("again") != "" {
		return evalPage(c)
	}
	draft, err := draftIn(c)
	if err != nil {
		return err
	}
	if draft == nil || c.Sent("seen") != finding.Fingerprint(draft.Content) {
		return problem.Changed("the eval has changed since you read it", "nothing was saved; read it as it is now, and save it again")
	}
	if c.IsTeam() {
		c.w.Header().Set("Content-Type", "application/yaml")
		c.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(draft.File)}))
		_, _ = io.WriteString(c.w, draft.Content) // the reader may have left
		return nil
	}
	file, err := evals.Save(c.ctx, c.backend.Project, draft, true)
	if err != nil {
		return err
	}
	return c.redirect(c.Link(c.r.URL.Path, "turn", c.Field("turn"), "problem", c.Field("problem"), "saved", c.held.put(rand.Text(), file)))
}
