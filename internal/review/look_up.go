package review

import (
	"context"
	"slices"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/reader/lookup"
	"github.com/septet/septet/internal/review/change"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/review/judges"
)

// LookUp runs one of a reader's tools on the change that a request names. It sees nothing outside the project's folder.
func LookUp(ctx context.Context, proj *project.Project, r Request, q lookup.Query) (string, error) {
	t, err := openTarget(ctx, proj, r)
	if err != nil {
		return "", err
	}
	defer t.Close()
	if err := t.settle(ctx); err != nil {
		return "", err
	}
	defer t.content() //nolint:errcheck // git must outlive it
	j, err := judges.In(t.Target, t.BaseName, t.audit)
	if err != nil {
		return "", err
	}
	folder, isBelowTop := project.Relative(t.Root, proj.Dir)
	if !isBelowTop { // the folder holds the whole repository
		folder = "."
	}
	files := t.filesForReader(ctx, j, folder)
	if files == nil {
		return "", problem.New("only files that git tracks can be looked up", "name a change in a git repository")
	}
	return files.Run(q)
}

// refusePrivate keeps an agent from opening what git ignores or the configuration excludes, by the way that it names a change.
func (t *Target) refusePrivate(j *judges.Set) error {
	switch {
	case len(t.ignored) > 0 || slices.ContainsFunc(t.named, j.Config.Exclude.Match):
		return problem.New("only a person may name a path that git ignores or that "+config.FileName+" excludes", "leave that path out")
	case t.forReader && t.Repo != nil && t.source.Head != "":
		return problem.New("a comparison of folders would show the files that git ignores", "give a branch or a commit as the base")
	}
	return nil
}

// filesForReader returns what a reader may look up in a folder: the files that git tracks or the change adds, less those
// that the configuration excludes. It returns nil on a server, and for plain folders, where nothing says what is private.
func (t *Target) filesForReader(ctx context.Context, j *judges.Set, folder string) *lookup.Files {
	if t.Head == nil || t.Repo == nil || t.source.Head != "" {
		return nil
	}
	admit := func(name string) bool {
		isStray := t.Untracked[name] && !slices.Contains(t.Paths, name)
		return snapshot.Under(name, folder) && !isStray && !t.ignored[name] && !j.Config.Exclude.Match(name)
	}
	return lookup.Open(t.Base, t.Head, admit, func(tree snapshot.Tree, name string) (facts []fact.Fact, err error) {
		one := []string{name}
		c, err := j.Build(ctx, change.Input{Base: snapshot.Memory(nil), Head: tree, Paths: one, Named: one, Audit: true})
		if err != nil {
			return nil, err
		}
		for _, pair := range c.Pairs {
			if h := pair.Latest().Head(); h.File == name && h.Kind != "agent" {
				facts = append(facts, pair.Latest())
			}
		}
		return facts, nil
	})
}
