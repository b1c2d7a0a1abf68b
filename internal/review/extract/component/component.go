// Package component checks what a coding agent loads by name against that client's rules: front matter, hooks,
// plugin and marketplace manifests, and the files that they name. Start with ReadText or ReadManifest.
package component

import (
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// PluginFolder holds a plugin's manifest, or a marketplace's.
const PluginFolder = ".claude-plugin"

// PluginOf returns the root of the plugin that a file lies in, or "".
func PluginOf(name string, exists func(string) bool) string {
	for folder := path.Dir(name); ; folder = path.Dir(folder) {
		if exists(path.Join(folder, PluginFolder)) {
			return folder
		}
		if folder == path.Dir(folder) {
			return ""
		}
	}
}

// IsInPluginFolder reports whether a file lies directly in a folder, such as "agents", at the root of a plugin.
func IsInPluginFolder(f source.File, folder string) bool {
	dir := path.Dir(f.Path)
	return path.Base(dir) == folder && f.Exists(path.Join(path.Dir(dir), PluginFolder, "plugin.json"))
}

// IsForClaudeCode reports whether a file lies in Claude Code's folder or in one of its plugins.
func IsForClaudeCode(f source.File) bool {
	return isInClaudeFolder(f.Path) || PluginOf(f.Path, f.Exists) != ""
}

func isInClaudeFolder(name string) bool { return slices.Contains(strings.Split(name, "/"), ".claude") }

// checker collects what is wrong with one file.
type checker struct {
	source.File
	found *fact.Component
}

func newChecker(f source.File, form string) checker {
	return checker{File: f, found: &fact.Component{Form: form}}
}

// fault notes something about a node, or about the whole file if that is nil.
func (c checker) fault(id string, at *document.Node, observation string) {
	span := c.Span(0, 0)
	if at != nil {
		span = c.Entry(at)
	}
	c.found.Faults = append(c.found.Faults, source.NoteAt(id, span, observation))
}

// expect notes a member that is there, but of another kind.
func (c checker) expect(n *document.Node, kind document.Kind) {
	if n != nil && n.Kind != kind {
		c.fault(n.Key+" type", n, "its "+n.Key+" is "+n.Kind.String()+", and must be "+kind.String())
	}
}

// link records that a node names a path of the repository.
func (c checker) link(target string, at *document.Node) {
	if !isBuilt(target) && !slices.ContainsFunc(c.found.Links, func(l fact.Link) bool { return l.Name == target }) {
		c.found.Links = append(c.found.Links, fact.Link{Part: c.Part(target, at), Exists: target == "." || c.Exists(target)})
	}
}
