package packet

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/septet/septet/internal/review/fact"
)

// How many unchanged lines are shown around a change. Code needs fewer, since each changed function is shown whole.
const (
	plainContext = 25
	codeContext  = 8
)

var (
	actions = map[udiff.OpKind]string{udiff.Insert: fact.Added, udiff.Delete: fact.Removed, udiff.Equal: fact.Same}
	signs   = map[string]string{fact.Added: "+", fact.Removed: "-", fact.Same: " "}
)

// diffRows returns a file's diff, or nothing if only its spacing changed. functions are the ranges of lines to show whole.
func diffRows(file fact.File, c *fact.Change, functions [][2]int) (rows []row) {
	oldPath := cmp.Or(file.OldPath, file.Path)
	was := c.BaseText[oldPath]
	now := c.HeadText[file.Path]
	if c.Audit {
		was = ""
	}
	if collapseSpaces(was) == collapseSpaces(now) && !isIndented(file.Path) {
		return nil
	}
	was, now = strings.ReplaceAll(was, "\r\n", "\n"), strings.ReplaceAll(now, "\r\n", "\n")
	// Lines are compared before they are masked, so that a changed address still shows as a change.
	diff, _ := udiff.ToUnifiedDiff("", "", was, editsBetween(was, now), len(was)) // the edits were made from was, so they apply
	wasShown, nowShown := strings.Split(mask(was), "\n"), strings.Split(mask(now), "\n")
	title := fmt.Sprintf("file %s (%s)", oneLine(file.Path), file.Action)
	if file.OldPath != "" {
		title = fmt.Sprintf("file %s (renamed from %s)", oneLine(file.Path), oneLine(file.OldPath))
	}
	var all []row
	oldLine, newLine := 1, 1
	for _, hunk := range diff.Hunks { // there is one, which holds the whole file
		for _, line := range hunk.Lines {
			r := row{file: file.Path, line: newLine, action: actions[line.Kind]}
			if line.Kind == udiff.Delete {
				r.file, r.line, r.text = oldPath, oldLine, wasShown[oldLine-1]
			} else {
				r.text = nowShown[newLine-1]
				newLine++
			}
			if line.Kind != udiff.Insert {
				oldLine++
			}
			all = append(all, r)
		}
	}
	heading := ""
	for i, isShown := range shownOf(all, functions) {
		if !isShown {
			heading = ""
			continue
		}
		r := all[i]
		heading = cmp.Or(heading, fmt.Sprintf("%s, from line %d", title, r.line))
		r.heading, r.margin = heading, marginOf(r)
		rows = append(rows, cutLongRow(r)...)
	}
	return rows
}

func marginOf(r row) string { return fmt.Sprintf("%d %s ", r.line, signs[r.action]) }

// shownOf says which of a whole file's rows are near a change, or in one of some functions.
func shownOf(rows []row, functions [][2]int) []bool {
	context := plainContext
	if functions != nil {
		context = codeContext
	}
	shown := make([]bool, len(rows))
	for i, r := range rows {
		if r.action == fact.Same {
			isInside := func(lines [2]int) bool { return lines[0] <= r.line && r.line <= lines[1] }
			shown[i] = shown[i] || slices.ContainsFunc(functions, isInside)
			continue
		}
		for k := max(0, i-context); k <= min(len(rows)-1, i+context); k++ {
			shown[k] = true
		}
	}
	return shown
}

// isIndented reports whether spacing carries meaning in a file.
func isIndented(name string) bool {
	return slices.Contains([]string{".py", ".yaml", ".yml"}, path.Ext(name))
}
