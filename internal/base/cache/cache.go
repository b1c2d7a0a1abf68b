// Package cache keeps what was worked out from some content in a folder, for the next run. Whatever goes wrong costs only time.
package cache

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// Folder is a cache. Its path is "" for none.
type Folder string

// maxBytes is about the most that a folder holds.
const maxBytes = 64 << 20

// build tells this program from any other, whose results may differ.
var build = sync.OnceValue(func() string {
	program, err := os.Executable()
	if err != nil {
		return ""
	}
	info, err := os.Stat(program)
	if err != nil {
		return ""
	}
	return fmt.Sprint(program, info.Size(), info.ModTime().UnixNano())
})

// Entry is the place of one result.
type Entry struct {
	folder Folder
	key    [sha256.Size]byte
}

// For returns the entry for what this build makes of some inputs.
func (f Folder) For(inputs ...string) Entry {
	if f == "" || build() == "" {
		return Entry{}
	}
	hash := sha256.New()
	for _, input := range append(inputs, build()) {
		fmt.Fprint(hash, len(input), ":")
		_, _ = io.WriteString(hash, input) // a hash takes everything
	}
	return Entry{folder: f, key: [sha256.Size]byte(hash.Sum(nil))}
}

// IsKept reports whether Put keeps anything.
func (e Entry) IsKept() bool { return e.folder != "" }

func (e Entry) path() string { return filepath.Join(string(e.folder), hex.EncodeToString(e.key[:16])) }

// checksum covers the key too, so that a file under the wrong name is not believed.
func (e Entry) checksum(content []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(e.key[:]), crc32.IEEETable, content)
}

// Get returns nil if the entry is missing or damaged.
func (e Entry) Get() []byte {
	if !e.IsKept() {
		return nil
	}
	stored, err := os.ReadFile(e.path())
	if err != nil || len(stored) < crc32.Size || binary.BigEndian.Uint32(stored) != e.checksum(stored[crc32.Size:]) {
		return nil
	}
	return stored[crc32.Size:]
}

// Put keeps a result. It needs no lock: two runs write the same bytes, and half of them fail the checksum.
func (e Entry) Put(content []byte) {
	if !e.IsKept() || os.MkdirAll(string(e.folder), 0o700) != nil {
		return
	}
	_ = os.WriteFile(e.path(), append(binary.BigEndian.AppendUint32(nil, e.checksum(content)), content...), 0o600)
	// Listing the folder is slow, so it is done about once for each few megabytes that are written.
	const between = 4 << 20
	if int(binary.BigEndian.Uint32(e.key[:])%between) < len(content) {
		e.folder.trim(maxBytes)
	}
}

// Clear removes every entry.
func (f Folder) Clear() error { return os.RemoveAll(string(f)) }

// trim removes the oldest entries until the rest take at most some bytes.
func (f Folder) trim(room int64) {
	listed, _ := os.ReadDir(string(f))
	var files []fs.FileInfo
	for _, entry := range listed {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		if room -= file.Size(); room < 0 {
			_ = os.Remove(filepath.Join(string(f), file.Name()))
		}
	}
}
