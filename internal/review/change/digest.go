package change

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/septet/septet/internal/base/snapshot"
)

// Side is a tree together with the ids and execute bits of its files.
type Side struct {
	snapshot.Tree
	snapshot.Stamps
}

// Content returns a digest of every changed path, mode and raw edit, or "" if
// nothing differs. It holds no line number, so it survives a rebase, and on one
// base no two heads share it.
func Content(ctx context.Context, base, head Side, paths []string) (string, error) {
	sum := sha256.New()
	empty := true
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		was, err := base.leaf(path)
		if err != nil {
			return "", err
		}
		now, err := head.leaf(path)
		if errors.Is(err, fs.ErrNotExist) { // gone since its folder was listed
			now, err = leaf{}, nil
		}
		if err != nil {
			return "", err
		}
		if was.mode == now.mode && was.id == now.id && bytes.Equal(was.data, now.data) {
			continue
		}
		empty = false
		writeParts(sum, path, was.mode, now.mode, was.id, now.id)
		writeEdits(sum, string(was.data), string(now.data))
	}
	if empty {
		return "", ctx.Err()
	}
	return hex.EncodeToString(sum.Sum(nil)), ctx.Err()
}

// Joined returns one digest for several.
func Joined(digests []string) string {
	sum := sha256.New()
	writeParts(sum, append([]string{"joined"}, digests...)...)
	return hex.EncodeToString(sum.Sum(nil))
}

// leaf is what a tree holds at a path: its data, or else an id that stands for the data.
type leaf struct {
	mode, id string
	data     []byte
}

func (s Side) leaf(path string) (e leaf, err error) {
	mode, err := snapshot.Stat(s.Tree, path)
	switch {
	case err != nil || mode == snapshot.Missing || mode == snapshot.Dir:
		return e, err
	case mode == snapshot.Submodule:
		e.mode = "submodule"
		e.id, err = s.ID(path)
		return e, err
	case mode == snapshot.Link:
		e.mode = "link"
	default:
		executable, err := s.Executable(path)
		if err != nil {
			return e, err
		}
		e.mode = "file"
		if executable {
			e.mode = "executable"
		}
	}
	if e.data, err = s.Read(path); err != nil { // too large, or not in this clone
		e.data = nil
		e.id, err = s.ID(path)
	}
	return e, err
}

// writeParts writes each part with its length, so that no two lists read the same.
func writeParts(w io.Writer, parts ...string) {
	for _, part := range parts {
		fmt.Fprintf(w, "%d:%s", len(part), part)
	}
}

// maxSearched bounds the bytes that placing one file's edits may search.
const maxSearched = 1 << 26

// writeEdits writes each edit with the lines that place it, or both texts whole if that is not possible.
func writeEdits(w io.Writer, was, now string) {
	if was != "" && now != "" && !strings.Contains(was, "\x00") {
		if edits := udiff.Lines(was, now); len(edits)*len(was) < maxSearched {
			for _, edit := range edits {
				start := anchor(was, edit.Start, edit.End)
				isPlacedByStart := start == 0 && !isUnique(was, 0, edit.End)
				writeParts(w, "edit", fmt.Sprint(isPlacedByStart), was[start:edit.Start], was[edit.Start:edit.End], edit.New)
			}
			return
		}
	}
	writeParts(w, "whole", was, now)
}

// anchor returns the start of the few lines before an edit that make its place unique. Without
// them, the same line added under "allow" and under "deny" would be one change.
func anchor(s string, start, end int) int {
	for step := 1; start > 0 && !isUnique(s, start, end); step++ {
		for range max(1, step*step/32) { // ever larger steps keep a repetitive file quick
			start = strings.LastIndexByte(s[:max(start-1, 0)], '\n') + 1
		}
	}
	return start
}

func isUnique(s string, start, end int) bool {
	return start < end && strings.Index(s, s[start:end]) == start && !strings.Contains(s[start+1:], s[start:end])
}
