package change

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/extract"
	"github.com/septet/septet/internal/review/extract/client"
	"github.com/septet/septet/internal/review/fact"
)

func hookOf(e *entry) *fact.Hook { return e.Fact.(*fact.Hook) }

// ofKind returns the entries of one kind of fact.
func ofKind(kind string, entries []*entry) []*entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e.Head().Kind != kind })
}

// compareHooks marks as wider each hook that could block, unless its successors
// block all that it did. It pairs a rewritten hook with the one that it replaces.
func (p *pairing) compareHooks(accesses map[*entry]fact.Access) {
	old, current := ofKind("hook", p.old), ofKind("hook", p.current)
	isNew := map[*entry]bool{}
	for _, e := range current {
		isNew[e] = e.partner == nil || !hookOf(e.partner).Blocks && hookOf(e).Blocks
	}
	var weakened []*entry
	for _, e := range old {
		was := hookOf(e)
		isChanged := e.partner == nil || !fact.Equal(was, e.partner.Fact)
		if was.Blocks && isChanged && client.LosesCoverage(was, successorsOf(e, current, isNew)) {
			weakened = append(weakened, e)
		}
	}
	for _, e := range old {
		for _, now := range current {
			if e.partner == nil && now.partner == nil && isRewrite(e, now) {
				e.pairWith(now)
			}
		}
	}
	for _, e := range weakened {
		accesses[cmp.Or(e.partner, e)] = fact.Wider
	}
}

// successorsOf returns the hooks that may be doing an old one's job: itself under
// any matcher, and the new ones. One that was there beside it has its own job.
func successorsOf(e *entry, current []*entry, isNew map[*entry]bool) []*fact.Hook {
	was := hookOf(e)
	var successors []*fact.Hook
	for _, candidate := range current {
		now := hookOf(candidate)
		if !now.Blocks || text.Snake(now.Name) != text.Snake(was.Name) {
			continue
		}
		isNear := path.Dir(candidate.file) == path.Dir(e.file) || now.Agent == was.Agent
		isSame := now.Command == was.Command
		switch {
		case isSame && now.Fault != "" && was.Fault == "": // the same command no longer works
		case now.Owner != "" && was.Owner == "": // a skill's hook applies only while the skill does
		case isSame && isNear, isNew[candidate] && (isNear || isSame || sameScriptName(was, now)):
			successors = append(successors, now)
		}
	}
	return successors
}

func sameScriptName(a, b *fact.Hook) bool {
	lastPart := func(h *fact.Hook) string { return strings.Trim(path.Base(h.Command), `"'`) }
	return lastPart(a) == lastPart(b)
}

func isRewrite(old, now *entry) bool {
	a, b := hookOf(old), hookOf(now)
	return old.file == now.file && a.Name == b.Name && a.Owner == b.Owner && (a.Matcher == b.Matcher || a.Blocks && b.Blocks)
}

// relinkHooks marks the unchanged settings that name a changed script, since what a
// hook does is in its script. It looks in the root, and in the project or plugin
// that a folder of hooks or scripts belongs to.
func (b *builder) relinkHooks() {
	scripts := map[string][]string{} // by the folder of the project
	for _, name := range b.Paths {
		if !extract.IsProgram(name, "#!") { // the content is not known yet, so any file without an extension counts
			continue
		}
		scripts["."] = append(scripts["."], path.Base(name))
		for _, folder := range []string{"/.", "/hooks/", "/scripts/"} {
			if project, _, ok := strings.Cut(name, folder); ok {
				scripts[project] = append(scripts[project], path.Base(name))
			}
		}
	}
	for project, names := range scripts {
		for _, file := range b.hookFilesIn(project) {
			c, _ := b.fetch(b.Head, file) // an error shows if the file is read for itself
			if slices.ContainsFunc(names, func(name string) bool { return bytes.Contains(c.data, []byte(name)) }) {
				b.relinked[file] = true
			}
		}
	}
}

func (b *builder) hookFilesIn(project string) []string {
	var files []string
	for _, name := range extract.HookFiles {
		files = append(files, path.Join(project, name))
	}
	copilotHooks := path.Join(project, ".github/hooks")
	if b.modeInHead(copilotHooks) == snapshot.Dir {
		entries, _ := b.Head.List(copilotHooks)
		for _, entry := range entries {
			if path.Ext(entry.Name) == ".json" {
				files = append(files, path.Join(copilotHooks, entry.Name))
			}
		}
	}
	return files
}
