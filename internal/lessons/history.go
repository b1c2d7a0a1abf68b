package lessons

import (
	"context"
	"time"

	"github.com/septet/septet/internal/project"
)

// HistoryItem is an operation in a scope's history.
type HistoryItem struct {
	Number  int       `json:"number"`
	Kind    string    `json:"kind"`
	Time    time.Time `json:"time"`
	Summary string    `json:"summary"`
	Undone  bool      `json:"undone,omitempty"`
	Files   []string  `json:"files"`
}

// History returns a scope's latest operations, oldest first. A limit of 0 means all.
func History(ctx context.Context, proj *project.Project, in InScope, limit int) ([]HistoryItem, error) {
	history := []HistoryItem{}
	_, err := editScope(ctx, proj, in, toRead, func(e *scopeEdit) error {
		entries := e.History(e.Scope)
		if limit > 0 {
			entries = entries[max(0, len(entries)-limit):]
		}
		for _, entry := range entries {
			op, err := e.Load(e.Scope, entry)
			if err != nil {
				return err
			}
			past := HistoryItem{
				Number:  op.Number,
				Kind:    op.Kind,
				Time:    op.Time.Truncate(time.Second),
				Summary: op.Summary,
				Undone:  op.Undone,
				Files:   []string{},
			}
			for _, c := range op.Changes {
				past.Files = append(past.Files, e.Show(e.Abs(c)))
			}
			history = append(history, past)
		}
		return nil
	})
	return history, err
}
