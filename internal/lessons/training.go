package lessons

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/staging"
	"github.com/septet/septet/internal/project"
)

// Example is one line of training data.
type Example struct {
	Messages []map[string]string `json:"messages"`
	Metadata map[string]string   `json:"metadata"`
}

var lessonQuestions = map[lessonfile.Category]string{
	lessonfile.Behavioral:  "What have you learned about how to respond?",
	lessonfile.Factual:     "What have you learned about the people you help?",
	lessonfile.Operational: "What have you learned about what you can and cannot do?",
}

func exampleOf(r lessonfile.Record) Example {
	return Example{
		Messages: []map[string]string{
			{"role": "system", "content": "You are an assistant that learns from its corrections."},
			{"role": "user", "content": lessonQuestions[r.Category()]}, {"role": "assistant", "content": rules.Mask(r.Text())},
		},
		Metadata: map[string]string{"source": string(r.Via), "category": string(r.Category())},
	}
}

// ExportTraining returns what a person added, promoted or merged, and has not taken
// back. Unless they are asked for, they are written to the layout's folder for them, if it has one.
func ExportTraining(ctx context.Context, proj *project.Project, in InScope, asked bool) (examples []Example, written *Outcome, err error) {
	w, _, err := findWorkspace(ctx, proj)
	toFile := err == nil && w != nil && w.TrainingDir != "" && !asked
	if !toFile {
		in = in.withoutRepairs()
	}
	written, err = editScope(ctx, proj, in, toFile, func(e *scopeEdit) error {
		records := slices.DeleteFunc(e.RecordsInForce(), func(r lessonfile.Record) bool { return !r.Via.IsAccepted() })
		for _, r := range append(records, mergedElsewhere(e, records)...) {
			examples = append(examples, exampleOf(r))
		}
		if toFile {
			return writeTraining(e, examples)
		}
		return nil
	})
	if !toFile {
		written = nil
	}
	return examples, written, err
}

func writeTraining(e *scopeEdit, examples []Example) error {
	var lines strings.Builder
	for _, example := range examples {
		line, _ := json.Marshal(example) // strings always encode
		lines.WriteString(string(line) + "\n")
	}
	path := filepath.Join(e.Root, e.TrainingDir, e.Scope.ID, "training.jsonl")
	e.Write(path, lines.String())
	e.act(Act{Action: "wrote", File: path, Detail: text.Count(len(examples), "example")})
	return e.commit("export", "training examples")
}

// mergedElsewhere finds what another tool merged. Its files do not say which items it took, so this looks in their targets.
func mergedElsewhere(e *scopeEdit, known []lessonfile.Record) (records []lessonfile.Record) {
	for _, path := range e.staging.Files(staging.SavedDir) {
		var plan staging.Plan
		if !strings.HasPrefix(filepath.Base(path), "graduated_") || e.staging.Decode(path, &plan) != nil {
			continue
		}
		for _, item := range plan.Proposals {
			r := lessonfile.Record{Lesson: item.Lesson, Via: lessonfile.ByGraduate}
			if item.Target == nil || item.Action != staging.ToAppend || indexOfRecord(slices.Concat(known, records), r.Text()) >= 0 {
				continue
			}
			if target, _, err := e.Target(e.Scope, *item.Target); err == nil && strings.Contains(e.Read(target), r.Text()) {
				records = append(records, r)
			}
		}
	}
	return records
}
