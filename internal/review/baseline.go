package review

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
)

// Baseline lists every standing finding of an audit under ignore in septet.yaml.
func Baseline(ctx context.Context, proj *project.Project, r Request, isDry bool) (*Rewrite, error) {
	result, err := survey(ctx, proj, r)
	if err != nil {
		return nil, err
	}
	var entries []config.Ignore
	blockers := 0
	for _, f := range slices.Concat(result.Findings, result.unshown) {
		reason := fmt.Sprintf("in the baseline of %s: %s %s in %s", proj.Now().UTC().Format(time.DateOnly), f.Severity, f.Policy, f.File)
		entries = append(entries, config.Ignore{Fingerprint: f.Fingerprint, Reason: reason})
		if f.Severity == finding.Blocker {
			blockers++
		}
	}
	if len(entries) == 0 {
		return &Rewrite{Summary: "no finding stands, so nothing was changed"}, nil
	}
	w, err := beginRewrite(ctx, proj, result.root, isDry)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	path := filepath.Join(w.Root, config.FileName)
	source, err := config.WithIgnores(w.Read(path), entries)
	if err != nil {
		return nil, err
	}
	w.Write(path, source)
	if blockers > 0 {
		const note = "the baseline holds %s, which someone else must overturn in the change that adds it; a leaked secret stays leaked"
		w.Notes = append(w.Notes, fmt.Sprintf(note, text.Count(blockers, "blocker")))
	}
	return w.finish(store.Entry{Kind: "baseline"}, fmt.Sprintf("listed %s in %s", text.Count(len(entries), "finding"), config.FileName))
}
