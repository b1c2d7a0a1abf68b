package change

import (
	"cmp"
	"slices"

	"github.com/septet/septet/internal/detect/effect"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/review/governance"
)

// link resolves references on each side, adds mentions and agents, and has the policies fill in their fields.
func (b *builder) link(files []*file) error {
	gone := goneTools(files)
	var bases, heads []*version
	for _, f := range files {
		// The sides of an unchanged file start out sharing one list.
		f.base.Facts = slices.Clone(f.base.Facts)
		bases, heads = append(bases, &f.base), append(heads, &f.head)
	}
	governance.Link(factsOf(bases), factsOf(heads), b.Settings.Config)
	if err := cmp.Or(b.noteNamesakes(), b.addMissing(files, gone)); err != nil {
		return err
	}
	for _, side := range [][]*version{bases, heads} {
		linkNamesakes(side)
		tools := toolsByName(side)
		// A change can only break the mentions of tools that it removes. An audit lists those of every tool.
		isWanted := func(name string) bool { return gone[name] || b.Audit && tools[name] != nil }
		for _, v := range side {
			linkGrants(v, tools)
			if len(gone) > 0 || b.Audit && len(tools) > 0 {
				addMentions(v, tools, isWanted)
			}
		}
		b.total(side)
	}
	return b.derive(slices.Concat(bases, heads))
}

func factsOf(versions []*version) governance.Side {
	var side governance.Side
	for _, v := range versions {
		side = append(side, &v.Facts)
	}
	return side
}

// toolsByName returns the tools of one side. Of several with one name, it keeps the one with the gravest effect.
func toolsByName(side []*version) map[string]*fact.Tool {
	tools := map[string]*fact.Tool{}
	for _, v := range side {
		for _, t := range fact.Only[*fact.Tool](v.Facts) {
			if known := tools[t.Name]; known == nil || t.Effect().Rank() > known.Effect().Rank() {
				tools[t.Name] = t
			}
		}
	}
	return tools
}

func (b *builder) derive(versions []*version) (err error) {
	if b.Derive == nil {
		return nil
	}
	for _, v := range versions {
		for i, f := range v.Facts {
			if v.Facts[i], err = b.Derive(f); err != nil {
				return err
			}
		}
	}
	return nil
}

// linkGrants gives a grant the effect that its tool's definition shows, which
// is better evidence than the name alone.
func linkGrants(v *version, tools map[string]*fact.Tool) {
	for i, f := range v.Facts {
		grant, ok := f.(*fact.Grant)
		if !ok || tools[grant.Tool] == nil {
			continue
		}
		tool := tools[grant.Tool]
		linked := *grant
		switch {
		case tool.DeclaredEffect != effect.Unknown && tool.Effect() == tool.DeclaredEffect:
			linked.Effect, linked.EffectReason = tool.DeclaredEffect, "its definition says so"
		case tool.EffectIsPlain:
			linked.Effect, linked.EffectReason = tool.InferredEffect, tool.EffectReason
		}
		v.Facts[i] = &linked
	}
}
