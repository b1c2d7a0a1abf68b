package model

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
)

// userFile is the user's own configuration, which no repository can supply.
type userFile struct {
	Anthropic   account `json:"anthropic"`
	OpenAI      account `json:"openai"`
	Command     string  `json:"command"`
	Concurrency int     `json:"concurrency"`
}

type account struct {
	Key     string `json:"api_key"`
	BaseURL string `json:"base_url"`
}

var quoted = text.Pattern(`"(?:[^"\\]|\\.)*"|'[^']*'`)

// userFilePath returns "" rather than a path that depends on the working directory.
func userFilePath() string {
	dir := os.Getenv("XDG_CONFIG_HOME")
	if dir == "" {
		dir, _ = os.UserConfigDir()
	}
	if !filepath.IsAbs(dir) {
		return ""
	}
	return filepath.Join(dir, "septet", "config.yaml")
}

func readUserFile() (userFile, error) {
	var user userFile
	path := userFilePath()
	raw, err := os.ReadFile(path)
	if path == "" || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return user, nil
	}
	if err != nil {
		cause := "cannot be read: " + errors.Unwrap(err).Error()
		return user, problem.InFile(path, cause, "make it a readable file, or remove it")
	}
	source, err := text.Decode(raw)
	if err != nil {
		return user, problem.InFile(path, err.Error(), "save it as UTF-8")
	}
	doc, err := document.ParseDocument(path, source)
	if err == nil && doc.Root != nil {
		err = doc.Decode(doc.Root, &user)
	}
	if fault, ok := errors.AsType[*text.Error](err); ok {
		fault.Cause = quoted().ReplaceAllStringFunc(fault.Cause, func(value string) string {
			if len(value) > len(`"concurrency"`) { // longer than any field's name, so it may be a key
				return `"…"`
			}
			return value
		})
	}
	return user, err
}

// orInUserFile ends a hint that has named a variable.
func orInUserFile(field string) string {
	if path := userFilePath(); path != "" {
		return ", or " + field + " in " + path
	}
	return ""
}
