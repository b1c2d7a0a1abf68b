package review

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/reader"
)

// survey reviews by the policies alone, and records nothing, for a command that is about to edit the files.
func survey(ctx context.Context, proj *project.Project, r Request) (*Result, error) {
	r.NoRecord, r.Submit, r.Reader = true, nil, reader.Options{}
	return Run(ctx, proj, r)
}

// Fix makes the edits that the standing findings of a change carry.
func Fix(ctx context.Context, proj *project.Project, r Request, isDry bool) (*Rewrite, error) {
	result, err := survey(ctx, proj, r)
	if err != nil {
		return nil, err
	}
	byFile := map[string][]finding.Finding{}
	for _, f := range slices.Concat(result.Findings, result.unshown) {
		if len(f.Edits) > 0 {
			byFile[f.File] = append(byFile[f.File], f)
		}
	}
	if len(byFile) == 0 {
		return &Rewrite{Summary: "no finding carries an edit, so nothing was changed"}, nil
	}
	w, err := beginRewrite(ctx, proj, result.root, isDry)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	fixed := 0
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		fixed += w.fixFile(file, result.headText[file], byFile[file])
	}
	summary := fmt.Sprintf("fixed %s in %s", text.Count(fixed, "finding"), text.Count(len(w.Changes()), "file"))
	return w.finish(store.Entry{Kind: "fix"}, summary)
}

// lineWithEnd gives the same lines as text.Decode does. The groups are a byte order mark, the line and its end.
var lineWithEnd = text.Pattern(`(^\x{feff}*)?([^\r\n]*)(\r\r\n|\r\n|\r|\n|$)`)

// fixFile edits a file's own text, and never the masked one that was reviewed. It returns how many findings it fixed.
func (w *rewriting) fixFile(file, reviewed string, findings []finding.Finding) (fixed int) {
	path := filepath.Join(w.Root, file)
	if now, _ := secret.MaskFile(file, text.DecodeSource(w.Bytes(path))); now != reviewed {
		w.Notes = append(w.Notes, file+" is not as it was reviewed, and was left as it is")
		return 0
	}
	lines := lineWithEnd().FindAllStringSubmatch(w.Read(path), -1)
	index := text.NewIndex(reviewed)
	var edits []finding.Edit
	isUnsafe := func(e finding.Edit) bool {
		isAsReviewed := e.Line <= len(lines) && lines[e.Line-1][2] == index.Line(e.Line)
		return !isAsReviewed || secret.HasMask(e.Text) || slices.ContainsFunc(edits, e.Overlaps)
	}
	for _, f := range findings {
		// Two findings may ask for the same edit.
		wanted := slices.DeleteFunc(slices.Clone(f.Edits), func(e finding.Edit) bool { return slices.Contains(edits, e) })
		if slices.ContainsFunc(wanted, isUnsafe) {
			w.Notes = append(w.Notes, fmt.Sprintf("%s:%d cannot be edited safely, and was left as it is", file, f.Line))
			continue
		}
		edits = append(edits, wanted...)
		fixed++
	}
	var edited strings.Builder
	for i, line := range lines {
		edited.WriteString(line[1] + finding.EditLine(i+1, line[2], edits) + line[3])
	}
	w.Write(path, edited.String())
	return fixed
}

// Suggestion is a finding's edits as whole lines of a pull request's last commit.
type Suggestion struct {
	First, Last int
	Text        string
}

// mostSuggested is how many lines a suggestion may span.
const mostSuggested = 20

// suggestionFor returns nil unless the pushed text has the very lines that were reviewed, shift lines further down.
// A line with a secret differs from its masked self, so none is ever suggested.
func suggestionFor(edits []finding.Edit, reviewed, pushed string, shift int) *Suggestion {
	byLine := func(a, b finding.Edit) int { return a.Line - b.Line }
	first, last := slices.MinFunc(edits, byLine).Line, slices.MaxFunc(edits, byLine).Line
	if last-first >= mostSuggested {
		return nil
	}
	was, now := text.NewIndex(reviewed), text.NewIndex(pushed)
	var lines []string
	for number := first; number <= last; number++ {
		if was.Line(number) != now.Line(number+shift) {
			return nil
		}
		lines = append(lines, finding.EditLine(number, was.Line(number), edits))
	}
	suggested := strings.Join(lines, "\n")
	if secret.HasMask(secret.Mask(suggested)) {
		return nil
	}
	return &Suggestion{First: first + shift, Last: last + shift, Text: suggested}
}
