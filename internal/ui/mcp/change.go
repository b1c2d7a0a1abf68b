package mcp

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/ui/report"
)

// changeInput names a change.
type changeInput struct {
	Range  string   `json:"range,omitempty" jsonschema:"Commits to review, as git writes them: A..B, A...B or one commit."`
	Base   string   `json:"base,omitempty" jsonschema:"The branch, commit or folder to compare the working tree with."`
	Staged bool     `json:"staged,omitempty" jsonschema:"Review only what is staged in git."`
	All    bool     `json:"all,omitempty" jsonschema:"Review every file as if it were new. Works without git."`
	Paths  []string `json:"paths,omitempty" jsonschema:"Review only these files or folders, inside the server's folder."`
}

// changeRequest asks for a review that is not recorded.
func (s *server) changeRequest(in changeInput) (review.Request, error) {
	r := review.Request{Base: in.Base, Staged: in.Staged, All: in.All, NoRecord: true, NamedByAgent: len(in.Paths) > 0 || in.Base != ""}
	// A range or a base may turn out to be a path.
	revisions := slices.DeleteFunc([]string{in.Range, in.Base}, func(s string) bool { return s == "" })
	for _, name := range append(revisions, in.Paths...) {
		if err := s.admit(name); err != nil {
			return r, err
		}
	}
	if in.Range != "" {
		r.Args = []string{in.Range}
	}
	for _, name := range in.Paths {
		if !filepath.IsAbs(name) {
			name = "./" + strings.TrimPrefix(name, "./") // so that it cannot be taken for a revision
		}
		r.Args = append(r.Args, name)
	}
	if _, err := os.Lstat(filepath.Join(s.home, ".git")); err != nil && len(in.Paths) == 0 {
		r.Args = append(r.Args, ".") // the rest of the repository is out of bounds
	}
	return r, nil
}

type reviewInput struct {
	changeInput
	paged
}

func (s *server) reviewChange(ctx context.Context, in reviewInput) (*reply, error) {
	request, err := s.changeRequest(in.changeInput)
	if err != nil {
		return nil, err
	}
	result, err := review.Run(ctx, s.project, request)
	if err != nil {
		return nil, err
	}
	r := in.reply()
	r.review(result)
	return r, nil
}

func (r *reply) review(result *review.Result) {
	r.ofReview = true
	result.State = "" // given a state, the report would end in the command that approves
	for _, warning := range result.Warnings {
		result.Notes = append(result.Notes, "the ledger was not used: "+secret.Mask(warning.Error()))
	}
	whole := rendered(report.Review, result, layout)
	if len(whole) > pageSize {
		r.text.WriteString("verdict: " + string(result.Verdict) + "\n\n")
	}
	r.write(whole)
	r.set("verdict", result.Verdict)
	r.set("proposal", result.Proposal)
	r.set("base", result.Base)
	r.set("head", result.Head)
	r.set("counts", map[string]int{
		"findings":      len(result.Findings),
		"files_read":    len(result.Coverage.Read),
		"files_skipped": len(result.Coverage.Skipped),
	})
	r.set("not_shown", result.NotShown)
	var plan, failures []string
	for _, step := range result.Plan {
		plan = append(plan, strings.TrimSuffix(fmt.Sprintf("%s %s %s: %s", step.Action, step.Kind, step.Name, step.Summary), ": "))
	}
	for _, envelope := range result.Reviews {
		for _, failure := range envelope.Errors {
			failures = append(failures, envelope.Agent+": "+failure)
		}
	}
	list(r, "notes", result.Notes)
	list(r, "findings", result.Findings)
	list(r, "unread", result.Coverage.Unread())
	list(r, "errors", failures)
	list(r, "plan", plan)
}
