package reviewer

import (
	"embed"
	"fmt"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
)

//go:embed starter
var starter embed.FS

var reviewerName = text.Pattern(`^[a-z][a-z0-9_-]{0,63}$`)

// Starter returns the files of a new reviewer, which passes its own golden set.
func Starter(name, owner string) (map[string][]byte, error) {
	if !reviewerName().MatchString(name) {
		return nil, problem.New(
			fmt.Sprintf("%q cannot be a reviewer's name", name),
			"use lower-case letters, digits and hyphens, as in house-style")

	}
	templates := snapshot.Embedded{Files: starter}
	paths, err := snapshot.Paths(templates)
	if err != nil {
		return nil, err
	}
	fill := strings.NewReplacer("$NAME", strconv.Quote(name), "$OWNER", strconv.Quote(owner), "$POLICY", text.Snake(name)+"_no_todo")
	files := map[string][]byte{}
	for _, file := range paths {
		template, err := templates.Read(file)
		if err != nil {
			return nil, err
		}
		files[strings.TrimPrefix(file, "starter/")] = []byte(fill.Replace(string(template)))
	}
	return files, nil
}
