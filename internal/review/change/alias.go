package change

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/extract"
)

// findAliases finds the files that are part of the agent only because an agent file points at them,
// by an import, a hook or a symbolic link. It returns the paths that this adds to the change.
func (b *builder) findAliases() ([]string, error) {
	b.imported = map[snapshot.Tree]map[string]bool{b.Base: {}, b.Head: {}}
	b.relinked = text.Set{}
	if err := b.findImports(); err != nil || b.Audit {
		return nil, err
	}
	for _, imported := range b.imported {
		for name := range imported {
			if b.imported[b.Base][name] != b.imported[b.Head][name] {
				b.relinked[name] = true
			}
		}
	}
	b.relinkHooks()
	err := b.relinkSymlinks()
	return slices.Sorted(maps.Keys(b.relinked)), err
}

// findImports notes what the root's instructions import on each side, if a Markdown file has changed.
func (b *builder) findImports() error {
	if !slices.ContainsFunc(b.Paths, func(name string) bool { return path.Ext(name) == ".md" }) {
		return nil
	}
	for tree, imported := range b.imported {
		for name := range strings.FieldsSeq("CLAUDE.md .claude/CLAUDE.md AGENTS.md GEMINI.md") {
			if err := b.followImports(tree, name, imported, maxLinkHops); err != nil {
				return err
			}
		}
	}
	return nil
}

// relinkSymlinks marks the links that bear an agent file's name and lead to a changed file.
// Only the root and its clients' folders are searched, so the cost does not grow with the repository.
func (b *builder) relinkSymlinks() error {
	if !slices.ContainsFunc(b.Paths, func(name string) bool { return extract.MayHoldFacts(name, b.Settings.Config) }) {
		return nil
	}
	var failure error
	err := snapshot.Walk(b.Head, ".", func(name string, mode snapshot.Mode) bool {
		if mode == snapshot.Link && b.mustReadThrough(name) {
			target, _, err := b.resolveLink(b.Head, name)
			failure = cmp.Or(failure, err)
			if slices.Contains(b.Paths, target) && !b.standsAlone(target) {
				b.relinked[name] = true
			}
		}
		_, isClients := extract.AssistantFolder(name + "/file")
		return isClients && path.Base(path.Dir(name)) != "skills"
	})
	return cmp.Or(err, failure)
}

var importLine = text.Pattern(`(?:^|\s)@([\w./-]+\.md)\b`)

func (b *builder) followImports(tree snapshot.Tree, name string, imported map[string]bool, hops int) error {
	c, err := b.fetch(tree, name)
	if err != nil || c.mode != snapshot.File || hops == 0 {
		return err
	}
	source, _ := text.Decode(c.data) // binary data imports nothing
	for _, match := range importLine().FindAllStringSubmatch(source, -1) {
		if target := path.Join(path.Dir(name), match[1]); !imported[target] && !b.standsAlone(target) {
			imported[target] = true
			if err := b.followImports(tree, target, imported, hops-1); err != nil {
				return err
			}
		}
	}
	return nil
}

// standsAlone reports whether a file is reviewed under its own name.
func (b *builder) standsAlone(name string) bool {
	return b.areaOf(name) == "" && extract.LooksLikeAgent(name, "", b.Settings.Config)
}

func (b *builder) mustReadThrough(link string) bool { return b.isNamed(link) || b.standsAlone(link) }

const maxLinkHops = 8

// resolveLink returns the file that a link leads to, or "". It never leaves the tree.
func (b *builder) resolveLink(tree snapshot.Tree, name string) (string, content, error) {
	for range maxLinkHops {
		c, err := b.fetch(tree, name)
		switch {
		case err != nil || b.isExcluded(name) || c.mode == snapshot.Link && path.IsAbs(string(c.data)):
			return "", c, err
		case c.mode == snapshot.File:
			return name, c, nil
		case c.mode != snapshot.Link:
			return "", c, nil
		}
		name = path.Join(path.Dir(name), string(c.data))
	}
	return "", content{}, nil
}

// followLink reads through a link that bears an agent file's name, unless its
// target is reviewed under a name of its own.
func (b *builder) followLink(ctx context.Context, tree snapshot.Tree, v version) (version, error) {
	v.skip.Reason = Link
	if !b.mustReadThrough(v.path) {
		return v, nil
	}
	target, c, err := b.resolveLink(tree, v.path)
	switch {
	case err != nil:
		return v, err
	case target == "":
		v.skip = unread(v.path, problem.New(
			"a link to nothing that can be reviewed here",
			"put the file itself in the repository, or list the link under exclude in septet.yaml"))
	case b.isNamed(v.path) || !b.standsAlone(target):
		return b.extract(ctx, tree, v, c)
	}
	return v, nil
}
