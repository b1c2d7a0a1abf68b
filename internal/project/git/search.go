package git

import (
	"bufio"
	"cmp"
	"io"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/snapshot"
)

// Search implements snapshot.Searcher. It asks a process of its own for all the
// blobs at once, since a round trip for each would take three times as long.
func (t storedTree) Search(names []string, matches func(name string, data []byte) bool) (found []string, err error) {
	var request strings.Builder
	var asked []string
	for _, name := range names {
		n, err := t.find(name)
		if err != nil {
			return nil, err
		}
		if n.mode() == snapshot.File {
			request.WriteString(n.id + "\n")
			asked = append(asked, name)
		}
	}
	cmd := t.objects.git.command("cat-file", "--batch", "--buffer")
	cmd.Stdin = strings.NewReader(request.String())
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	defer func() {
		pipe.Close()
		_ = cmd.Wait() // a failure shows as a short answer
	}()

	answers := bufio.NewReaderSize(pipe, 64<<10)
	for i, name := range asked {
		data, err := nextBlob(answers)
		if err != nil {
			// Reading the rest one by one will say what is wrong, and with which.
			return append(found, asked[i:]...), t.objects.git.ctx.Err()
		}
		if matches(name, data) {
			found = append(found, name)
		}
	}
	return found, nil
}

// nextBlob returns the first snapshot.MaxFileSize bytes of the next answer.
func nextBlob(answers *bufio.Reader) ([]byte, error) {
	header, err := answers.ReadString('\n')
	size, sizeErr := strconv.ParseInt(strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:]), 10, 64)
	if err := cmp.Or(err, sizeErr); err != nil {
		return nil, err
	}
	data := make([]byte, min(size, snapshot.MaxFileSize))
	if _, err := io.ReadFull(answers, data); err != nil {
		return nil, err
	}
	_, err = io.CopyN(io.Discard, answers, size-int64(len(data))+int64(len("\n")))
	return data, err
}
