package project

import (
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project/config"
)

func ReadConfig(tree snapshot.Tree) (*config.Config, error) {
	mode, err := snapshot.Stat(tree, config.FileName)
	switch {
	case err != nil:
		return nil, err
	case mode == snapshot.Missing:
		return config.Default(), nil
	case mode != snapshot.File:
		return nil, &text.Error{File: config.FileName, Cause: "not a plain file", Hint: "put the configuration itself there"}
	}
	raw, err := tree.Read(config.FileName)
	var source string
	if err == nil {
		source, err = text.Decode(raw)
	}
	if err != nil {
		return nil, &text.Error{File: config.FileName, Cause: err.Error(), Hint: "save it as UTF-8 text that can be read"}
	}
	source, _ = secret.MaskFile(config.FileName, source)
	return config.Parse(source)
}
