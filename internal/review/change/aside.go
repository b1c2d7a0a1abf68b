package change

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/review/extract"
)

// Tests, fixtures, docs and vendored code are areas, whose files are not part of the agent.
// This file decides which files lie in one, and takes back those that the agent uses.

// areaOf returns the area that a path lies in, or "". It disregards the folders that lead to a named path.
func (b *builder) areaOf(name string) string {
	area := b.areas.Of(name)
	if area == "" || b.isNamed(name) || b.used[name] {
		return ""
	}
	for _, named := range b.Named {
		if named != "." && snapshot.Under(name, named) && extract.NamedArea(name[len(named)+1:]) == "" {
			return ""
		}
	}
	return area
}

// areaByContent is areaOf for a file whose text is known.
func (b *builder) areaByContent(name, content string) string {
	area := b.areaOf(name)
	switch {
	case area == extract.Tests && b.areas.OnlyByName(name) && !extract.ReadsLikeTest(content):
		return ""
	case area == "" && !b.isNamed(name) && !b.used[name] && extract.IsSignatureDump(name, content, b.Settings.Config):
		return extract.Docs
	default:
		return area
	}
}

// listEither lists a folder of the head, or of the base if it is gone.
func (b *builder) listEither(dir string) []snapshot.Entry {
	entries, _ := b.Head.List(dir) // an error shows again when a file there is read
	if len(entries) == 0 {
		entries, _ = b.Base.List(dir)
	}
	return entries
}

// isAgentLike reports whether a file in an area would matter if the agent used it.
func (b *builder) isAgentLike(name, content string) bool {
	isInstalled := slices.ContainsFunc(strings.Split(name, "/"), extract.IsInstalled)
	if isInstalled || strings.HasSuffix(name, "_test.go") {
		return false
	}
	// Its name, its content and its folder all say that it is a test.
	isTest := extract.NamedLikeTest(name) && extract.ReadsLikeTest(content) && !b.areas.OnlyByName(name)
	return !isTest && extract.LooksLikeAgent(name, content, b.Settings.Config)
}

// rereadUsed reads again, as part of the agent, the files in areas that the agent uses.
func (b *builder) rereadUsed(ctx context.Context, files []*file) ([]*file, error) {
	var used, agentLike []string
	for _, f := range files {
		switch {
		case f.base.Agent && f.head.inArea: // an edit cannot turn a file into a test
			used = append(used, f.head.path)
		case f.head.agentLike:
			agentLike = append(agentLike, f.head.path)
		}
		for _, name := range f.head.Imports {
			if !slices.Contains(f.base.Imports, name) && b.areas.Of(name) != "" && !b.isExcluded(name) {
				used = append(used, name)
				b.newlyUsed[name] = true
			}
		}
	}
	named, err := b.namedByAgent(agentLike)
	if err != nil {
		return nil, err
	}
	used = append(used, named...)
	for _, name := range used {
		b.used[name] = true
		b.relinked[name] = true
		delete(b.seen, name)
	}
	reread, err := b.load(ctx, used, b.loadChanged)
	files = slices.DeleteFunc(files, func(f *file) bool { return b.used[f.latest().path] })
	return append(files, reread...), err
}

// namedByAgent returns the paths that code outside the areas imports or opens, or that a client starts.
func (b *builder) namedByAgent(paths []string) (named []string, err error) {
	if len(paths) == 0 {
		return nil, nil
	}
	users, err := b.possibleUsers(paths)
	if err != nil {
		return nil, err
	}
	uses := make([]extract.Use, len(paths))
	for i, name := range paths {
		uses[i] = extract.UseOf(name)
	}
	users, err = snapshot.Search(b.Head, users, func(_ string, data []byte) bool {
		return slices.ContainsFunc(uses, func(use extract.Use) bool { return use.MayBeIn(data) })
	})
	for _, user := range users {
		data, _ := b.Head.Read(user) // what cannot be read names nothing
		for i, use := range uses {
			if use.MayBeIn(data) && use.IsIn(user, string(data)) {
				named = append(named, paths[i])
			}
		}
	}
	return named, err
}

// possibleUsers lists the files that could use one of the paths. Tests beside the code are edited
// all the time, so only their neighbours are searched.
func (b *builder) possibleUsers(paths []string) (users []string, err error) {
	near := map[string]bool{}
	everywhere := false
	for _, name := range paths {
		near[path.Dir(name)], near[path.Dir(path.Dir(name))] = true, true
		everywhere = everywhere || !b.areas.OnlyByName(name)
	}
	err = snapshot.Walk(b.Head, ".", func(name string, mode snapshot.Mode) bool {
		if mode == snapshot.Dir {
			leadsThere := slices.ContainsFunc(paths, func(target string) bool { return snapshot.Under(target, name) })
			return (everywhere || leadsThere) && b.mayEnter(name)
		}
		isInReach := everywhere || near[path.Dir(name)]
		if isInReach && (b.isCode(name) || extract.StartsPrograms(name) && b.areaOf(name) == "") {
			users = append(users, name)
		}
		return false
	})
	return users, err
}
