package change

import (
	"cmp"
	"context"
	"slices"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/review/extract"
	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/review/extract/flow"
	"github.com/septet/septet/internal/review/fact"
)

// followData follows the tools of the changed files and of those that rely on them, on each side.
// What it finds goes with a file of no name, from which gather takes it to where it belongs.
func (b *builder) followData(ctx context.Context) error {
	watched, touched := flow.Watched{}, map[string]bool{}
	var baseFiles, headFiles []*scope.File
	parse := b.programs[b.Head].Parsed.Parse
	for _, f := range b.changed {
		touched[f.base.path], touched[f.head.path] = true, true
		if b.Audit {
			continue
		}
		if f.base.Parsed {
			baseFiles = append(baseFiles, parse(f.base.path, f.base.Text))
		}
		if f.head.Parsed {
			headFiles = append(headFiles, parse(f.head.path, f.head.Text))
		}
		if f.base.Parsed && f.head.Parsed {
			watched.Add(baseFiles[len(baseFiles)-1], f.head.path, b.library())
		}
	}
	follow := func(tree snapshot.Tree, side func(*file) *version, other *flow.Other) (flow.Result, error) {
		in := flow.Input{
			Other:   other,
			Program: b.programs[tree], Library: b.library(), Config: b.Settings.Config, Watched: watched,
			Untouched: func(name string) bool { return !touched[name] },
		}
		for _, f := range slices.Concat(b.changed, b.importers) {
			v := side(f)
			in.Handlers = append(in.Handlers, v.Handlers...)
			in.Tools = append(in.Tools, fact.Only[*fact.Tool](v.everyFact())...)
			if v.Parsed && touched[v.path] {
				in.Files = append(in.Files, v.path)
			}
		}
		return flow.Read(ctx, in)
	}
	waitForBase := work.Start(func() (flow.Result, error) {
		return follow(b.Base, func(f *file) *version { return &f.base }, flow.Compare(baseFiles, headFiles, b.editedNames))
	})
	head, err := follow(b.Head, func(f *file) *version { return &f.head }, flow.Compare(headFiles, baseFiles, b.editedNames))
	base, baseErr := waitForBase()
	if err := cmp.Or(err, baseErr); err != nil {
		return err
	}
	for _, f := range b.changed {
		if failure := head.Failures[f.head.path]; failure != nil && f.head.exists {
			f.head.skip = unread(f.head.path, extract.Failure(failure))
		}
	}
	b.importers = append(b.importers, &file{base: b.carrier(b.Base, base), head: b.carrier(b.Head, head)})
	return nil
}

func (b *builder) carrier(tree snapshot.Tree, result flow.Result) version {
	for _, f := range result.Files {
		assignPackage(f.Facts, existsIn(tree))
		for _, found := range f.Facts {
			found.Head().Governed = found.Head().Governed || b.Settings.Config.Governed.Match(f.Path)
		}
	}
	return version{Result: extract.Result{Reading: code.Reading{Others: result.Files}}}
}
