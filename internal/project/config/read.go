package config

import (
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
)

// Read returns the configuration at the root of a tree, or the defaults if there is none.
func Read(tree snapshot.Tree) (*Config, error) {
	mode, err := snapshot.Stat(tree, FileName)
	switch {
	case err != nil:
		return nil, err
	case mode == snapshot.Missing:
		return Default(), nil
	case mode != snapshot.File:
		return nil, problem.InFile(FileName, "not a plain file", "put the configuration itself there")
	}
	raw, err := tree.Read(FileName)
	var source string
	if err == nil {
		source, err = text.Decode(raw)
	}
	if err != nil {
		return nil, problem.InFile(FileName, err.Error(), "save it as UTF-8 text that can be read")
	}
	source, _ = secret.MaskFile(FileName, source)
	return Parse(source)
}
