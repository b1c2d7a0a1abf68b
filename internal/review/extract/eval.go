package extract

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/evals/evalfile"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// readEval makes a fact of each thing that an eval insists on, so that taking one away is reviewed. Each is tied to the
// eval's history, since a check proves nothing in another conversation. Nothing in the file is a prompt or a tool.
func readEval(f source.File) error {
	e, err := evalfile.Parse(f.Path, f.Text)
	if err != nil {
		return err
	}
	root, err := document.ParseYAML(f.Text)
	if err != nil {
		return err
	}
	add := func(claim string, at *document.Node) {
		f.Add(&fact.ReviewSetting{Class: "eval", Value: claim}, "eval "+e.Situation()+" "+claim, e.Name(), f.Entry(at))
	}
	for _, check := range e.Next.All() {
		add(check.String(), cmp.Or(root.At("next", check.Kind), root))
	}
	for _, name := range slices.Sorted(maps.Keys(e.Values)) {
		add(fmt.Sprintf("%s is %q", name, e.Values[name]), cmp.Or(root.At("values", name), root))
	}
	return nil
}
