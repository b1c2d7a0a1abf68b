package lessons

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/staging"
	"github.com/septet/septet/internal/project"
)

// StagedFile is all that a staged file says, masked.
type StagedFile struct {
	Staged
	// Text is the file as it is written.
	Text string
	// Body is an observation's context or a proposal's Markdown, and From the turn that either was written about.
	Body           string
	From           *lessonfile.Origin
	Recommendation string
	Findings       []rules.Finding
	// Plan is what a graduation proposes.
	Plan []Act
	// TakenOut has the lines that a restore took out, by file.
	TakenOut map[string][]string
}

// ReadStaged returns one staged file.
func ReadStaged(ctx context.Context, proj *project.Project, in InScope, name string) (*StagedFile, error) {
	file := &StagedFile{}
	_, err := editScope(ctx, proj, in.withoutRepairs(), toRead, func(e *scopeEdit) error {
		path, err := e.find("file", name, stagedDirs...)
		if err != nil {
			return problem.WithCode(problem.NotFound, err)
		}
		file.Folder, file.Name = filepath.Base(filepath.Dir(path)), filepath.Base(path)
		file.Text = secret.Mask(e.Read(path))
		describe(e.locator, &file.Staged, path)
		if filepath.Ext(path) == ".json" {
			file.readKeys()
		} else {
			_, file.Body, _ = strings.Cut(strings.TrimSpace(file.Text), "\n")
		}
		file.Body, file.From = cutOrigin(file.Body)
		return nil
	})
	return file, err
}

// readKeys takes what it can from a file that other programs write too. Text has whatever is of another shape.
func (f *StagedFile) readKeys() {
	var keys struct {
		Context, Recommendation string
		Findings                []json.RawMessage
		Proposals               []staging.PlanItem
		Files                   map[string][]string
	}
	_ = staging.DecodeText(f.Text, &keys)
	f.Body, f.Recommendation, f.TakenOut = keys.Context, keys.Recommendation, keys.Files
	for _, raw := range keys.Findings {
		var found rules.Finding
		_ = json.Unmarshal(raw, &found)
		if found.Title != "" {
			f.Findings = append(f.Findings, found)
		}
	}
	for i, item := range keys.Proposals {
		act := actOf(item, i)
		if item.Merged && item.Action == staging.ToAppend {
			act.Action = "merged"
		}
		f.Plan = append(f.Plan, act)
	}
	secret.MaskAll(f) // JSON's escapes can hide a secret from the first masking
}

// cutOrigin takes off a last line that says "From FILE:LINE turn N".
func cutOrigin(body string) (string, *lessonfile.Origin) {
	body = strings.TrimSpace(body)
	last := strings.LastIndex(body, "\n") + 1
	place, isPlace := strings.CutPrefix(body[last:], "From ")
	origin, err := originAt(place)
	if !isPlace || err != nil || origin == nil || origin.Turn == nil {
		return body, nil
	}
	return strings.TrimSpace(body[:last]), origin
}
