package review

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/reader"
	"github.com/septet/septet/internal/reader/packet"
)

// leaveOutPages takes the pages of packets and the file of answers out of a change that is read by hand. Saved among
// the reviewed files they would alter the change, and no answer would fit it. A file that git knows of always stays in.
func (t *Target) leaveOutPages(o reader.Options) {
	if !o.IsByHand {
		return
	}
	hasNoIndex := t.Repo == nil || t.source.Head != ""
	pages := map[string]snapshot.Mode{}
	for _, name := range t.Paths {
		if (hasNoIndex || t.Untracked[name]) && t.isPage(name, o.Files) {
			pages[name] = snapshot.Missing
		}
	}
	if len(pages) == 0 {
		return
	}
	names := slices.Sorted(maps.Keys(pages))
	t.Paths = slices.DeleteFunc(t.Paths, func(name string) bool { return slices.Contains(names, name) })
	t.Head = snapshot.NewOverlay(t.Head, pages, nil)
	t.Notes = append(t.Notes, "packets and answers are no part of the change, so this leaves out "+strings.Join(names, ", "))
}

func (t *Target) isPage(name string, named []os.FileInfo) bool {
	info, err := os.Lstat(filepath.Join(t.Root, name))
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	if slices.ContainsFunc(named, func(file os.FileInfo) bool { return os.SameFile(file, info) }) {
		return true
	}
	data, _ := t.Head.Read(name) // the review reports what cannot be read
	return packet.IsPage(text.DecodeSource(data))
}
