package change

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/extract"
	"github.com/septet/septet/internal/review/fact"
)

// Edit is what happened to one file, for the person who approves it.
type Edit struct {
	fact.File
	// Note says what its diff does not, such as a new mode.
	Note string `json:"note,omitempty"`
	// Hidden says why it has no diff, although its content differs.
	Hidden string `json:"hidden,omitempty"`
}

// The bounds of Edits, in megabytes: one side of one file, all that is compared, and all the diffs.
const (
	maxFileMB  = 1
	maxTextMB  = 16
	maxDiffsMB = 2
)

// Edits returns what an approval covers besides the diffs that a Change has: the masked diff of every other
// path that differs, and each change of mode. An excluded path is listed with none of its text.
func Edits(ctx context.Context, base, head Side, paths []string, c *fact.Change, excluded config.Globs) (edits []Edit, err error) {
	hasDiff := text.Set{}
	for _, f := range c.Files {
		hasDiff[f.Path], hasDiff[f.OldPath] = true, true
	}
	room := editRoom{text: maxTextMB << 20, diffs: maxDiffsMB << 20}
	for _, name := range bulkLast(paths) {
		was, baseErr := base.leaf(name)
		now, err := head.leaf(name)
		if errors.Is(err, fs.ErrNotExist) { // gone since its folder was listed
			now, err = leaf{}, nil
		}
		if err := cmp.Or(baseErr, err, ctx.Err()); err != nil {
			return nil, err
		}
		edit := Edit{File: fact.File{Path: name, Action: actionOf(was, now)}, Note: modeNote(was.mode, now.mode)}
		isSame := was.id == now.id && bytes.Equal(was.data, now.data)
		switch {
		case isSame && was.mode == now.mode:
			continue
		case isSame, hasDiff[name]:
		case excluded.Match(name):
			edit.Hidden = config.FileName + " excludes it"
		default:
			edit.Diff, edit.Hidden = room.diff(name, was, now)
		}
		if !hasDiff[name] || edit.Note != "" {
			edits = append(edits, edit)
		}
	}
	return edits, nil
}

// bulkLast sorts lockfiles and data after the other paths, so that they are the first to lose their diffs.
func bulkLast(paths []string) []string {
	var written, bulk []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if extension := text.Lower(path.Ext(name)); extract.IsLockfile(name) || otherLockfiles[extension] || dataExtensions[extension] {
			bulk = append(bulk, name)
		} else {
			written = append(written, name)
		}
	}
	return append(written, bulk...)
}

func actionOf(was, now leaf) string {
	switch {
	case was.mode == "":
		return fact.Added
	case now.mode == "":
		return fact.Removed
	}
	return fact.Changed
}

var modeNames = map[string]string{"file": "a plain file", "executable": "executable", "link": "a symbolic link", "submodule": "a submodule"}

func modeNote(was, now string) string {
	switch {
	case was != "" && now != "" && was != now:
		return "it was " + modeNames[was] + ", and is now " + modeNames[now]
	case now == "link", now == "submodule", now == "executable" && was == "":
		return "it is " + modeNames[now]
	}
	return ""
}

// editRoom is how many more bytes may be compared, and kept as diffs.
type editRoom struct{ text, diffs int }

// diff returns the masked diff of a file, or why there is none.
func (room *editRoom) diff(name string, was, now leaf) (diff, hidden string) {
	full := fmt.Sprintf("a proposal compares %d MB of files besides the agent's, and keeps %d MB of their diffs", maxTextMB, maxDiffsMB)
	var sides [2]string
	for i, side := range []leaf{was, now} {
		switch {
		case side.mode == "submodule":
			sides[i] = "commit " + side.id + "\n"
			continue
		case side.id != "":
			return "", "it is too large, or not in the clone that was reviewed"
		case len(side.data) > maxFileMB<<20:
			return "", fmt.Sprintf("it is over %d MB", maxFileMB)
		case len(side.data) > room.text || room.diffs <= 0:
			return "", full
		}
		decoded, err := decode(name, side.data)
		if err != nil {
			return "", "it is binary, or in an unknown encoding"
		}
		room.text -= len(side.data)
		sides[i], _ = secret.MaskFile(name, decoded)
	}
	diff = diffWithoutAccounts(name, sides[0], sides[1])
	switch {
	case diff == "":
		return "", "it differs only in a masked secret, its encoding or its line endings"
	case len(diff) > room.diffs:
		return "", full
	}
	room.diffs -= len(diff)
	return diff, ""
}

// diffWithoutAccounts masks card and identity numbers only after comparing, so that a line in which one changes is still shown.
func diffWithoutAccounts(name, was, now string) string {
	edits := udiff.Lines(was, now)
	masked := secret.MaskFileAccounts(name, now)
	shift := 0
	for i, edit := range edits {
		edits[i].New = masked[edit.Start+shift:][:len(edit.New)]
		shift += len(edit.New) - (edit.End - edit.Start)
	}
	diff, _ := udiff.ToUnified("base", "head", secret.MaskFileAccounts(name, was), edits, udiff.DefaultContextLines) // masks keep offsets
	return diff
}
