package project

import (
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
)

// ReadGiven reads a file that was named on the command line, or a stream that stands for one.
func ReadGiven(name string, stream io.Reader) ([]byte, error) {
	if stream == nil {
		file, err := os.Open(name)
		if err != nil {
			return nil, problem.InFile(name, errors.Unwrap(err).Error(), "check the path")
		}
		defer file.Close()
		stream = file
	}
	raw, err := text.ReadAtMost(stream, snapshot.MaxFileSize>>20)
	if err != nil {
		return nil, problem.InFile(name, cmp.Or(errors.Unwrap(err), err).Error(), "check that it is the file you meant")
	}
	return raw, nil
}
