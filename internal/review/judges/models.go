package judges

import (
	"errors"
	"fmt"
	"path"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/extract"
)

// readModels adds a tree's own models to the built-in ones. A broken one is an error in an audit.
// In a review it is left out with a note, since the change may be its repair.
func (j *Set) readModels(tree snapshot.Tree, where string, audit bool) error {
	entries, err := tree.List(config.ModelsDir)
	if err != nil {
		return err
	}
	var own []*library.Model
	for _, entry := range entries {
		name := path.Join(config.ModelsDir, entry.Name)
		if entry.Mode != snapshot.File || !extract.IsModel(name) {
			continue
		}
		model, err := readModel(tree, name)
		switch fault, broken := errors.AsType[*text.Error](err); {
		case broken && !audit:
			j.Notes = append(j.Notes, fmt.Sprintf("a model on %s is left out, because it is broken: %v", where, fault))
		case err != nil:
			return err
		default:
			own = append(own, model)
		}
	}
	if len(own) > 0 {
		j.library = library.New(own)
	}
	return nil
}

func readModel(tree snapshot.Tree, name string) (*library.Model, error) {
	raw, err := tree.Read(name)
	if err != nil {
		return nil, err
	}
	source, err := text.Decode(raw)
	if err != nil {
		return nil, problem.InFile(name, err.Error(), text.EncodingHint)
	}
	return library.Parse(name, source)
}
