package snapshot

import (
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"os"
)

// Stamps look up what git records of a path besides its kind and its content.
type Stamps struct {
	Executable func(path string) (bool, error)
	// ID is git's id for a submodule's commit, or for a file that cannot be read whole.
	ID func(path string) (string, error)
}

// Stamps returns the stamps of the folder's files. Ids are computed as git does, with the given hash.
func (f *Folder) Stamps(newHash func() hash.Hash) Stamps {
	return Stamps{
		Executable: func(name string) (bool, error) {
			info, err := os.Lstat(f.onDisk(name))
			return err == nil && info.Mode()&0o100 != 0, err
		},
		ID: func(name string) (string, error) {
			file, err := os.Open(f.onDisk(name))
			if err != nil {
				return "", err
			}
			defer file.Close()
			info, err := file.Stat()
			if err != nil {
				return "", err
			}
			sum := newHash()
			fmt.Fprintf(sum, "blob %d\x00", info.Size())
			_, err = io.Copy(sum, file)
			return hex.EncodeToString(sum.Sum(nil)), err
		},
	}
}
