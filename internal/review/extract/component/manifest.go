package component

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// IsManifest reports whether a file is named as a plugin's manifest or a marketplace's.
func IsManifest(name string) bool {
	base := path.Base(name)
	return path.Base(path.Dir(name)) == PluginFolder && (base == "plugin.json" || base == "marketplace.json")
}

// ManifestsIn returns the paths at which a folder may have files that ReadManifest reads.
func ManifestsIn(folder string) []string {
	names := strings.Fields(".claude-plugin/plugin.json .claude-plugin/marketplace.json hooks/hooks.json .mcp.json .claude/settings.json")
	for i, name := range names {
		names[i] = path.Join(folder, name)
	}
	return names
}

// ReadManifest adds a structured file of Claude Code's: a plugin, a marketplace, hooks or a plugin's servers. It ignores any other.
func ReadManifest(f source.File, root *document.Node) {
	base, folder := path.Base(f.Path), path.Dir(f.Path)
	above := path.Dir(folder)
	c := newChecker(f, fact.FormSettings)
	name := f.Path
	switch {
	case IsManifest(f.Path) && base == "plugin.json":
		c.found.Form, name = fact.FormPlugin, cmp.Or(root.Get("name").Str(), name)
		c.checkPlugin(root, above)
		c.checkLayout(root, above)
	case IsManifest(f.Path):
		c.found.Form, name = fact.FormMarketplace, cmp.Or(root.Get("name").Str(), name)
		c.checkMarketplace(root, above)
	case base == "hooks.json" && IsInPluginFolder(f, "hooks"):
		c.checkHooksFile(root, above)
	case base == ".mcp.json" && f.Exists(path.Join(folder, PluginFolder, "plugin.json")):
		c.linkRooted(root, pluginRoot, folder)
	case path.Base(folder) == ".claude" && strings.HasPrefix(base, "settings"):
		c.checkHooks(root.Get("hooks"))
		c.linkRooted(root.Get("hooks"), projectRoot, above)
	}
	if len(c.found.Faults)+len(c.found.Links) > 0 || IsManifest(f.Path) {
		f.Add(c.found, c.found.Form+" "+name, name, f.Span(text.LineAround(f.Text, 0)))
	}
}

func (c checker) checkName(n *document.Node) {
	switch name := n.Get("name"); {
	case name.Str() == "":
		c.fault("missing name", n, "a name is missing")
	case strings.Contains(name.Text, " "):
		c.fault("name format "+name.Text, name, fmt.Sprintf("the name %q must not have spaces", name.Text))
	}
}

// checkPlugin checks a plugin's manifest, or its entry in a marketplace. folder is "" if the plugin is kept elsewhere.
func (c checker) checkPlugin(plugin *document.Node, folder string) {
	c.checkName(plugin)
	for key := range strings.FieldsSeq("version description homepage repository license") {
		c.expect(plugin.Get(key), document.String)
	}
	c.expect(plugin.Get("author"), document.Object)
	c.expect(plugin.Get("keywords"), document.Array)
	if folder == "" {
		return
	}
	for key := range strings.FieldsSeq("commands agents skills hooks mcpServers outputStyles lspServers") {
		for _, entry := range plugin.Get(key).OneOrMany() {
			if entry.Is(document.String) {
				c.checkPath(key, entry, folder)
			}
		}
	}
	if hooks := plugin.Get("hooks"); hooks.Is(document.Object) {
		c.checkHooks(cmp.Or(hooks.Get("hooks"), hooks))
	}
	c.linkRooted(plugin, pluginRoot, folder)
}

// checkPath checks one path that a plugin gives for a kind of component.
func (c checker) checkPath(key string, entry *document.Node, folder string) {
	written := entry.Text
	refuse := func(why string) { c.fault(key+" "+written, entry, fmt.Sprintf("%q under %s %s", written, key, why)) }
	switch {
	case strings.Contains(written, "://"):
	case !snapshot.Inside(path.Clean(written)) && path.Clean(written) != ".":
		refuse("leads out of the plugin")
	case written != "." && !strings.HasPrefix(written, "./"):
		refuse("must start with ./")
	case key == "agents" && path.Ext(written) != ".md":
		refuse("must be a Markdown file, not a folder")
	case key == "skills" && path.Base(written) == "SKILL.md":
		refuse("must be the skill's folder, not its file")
	case key == "hooks" && path.Clean(written) == "hooks/hooks.json" && c.found.Form == fact.FormPlugin:
		refuse("is loaded anyway, and is refused as a duplicate when it is named too")
	default:
		c.link(path.Join(folder, written), entry)
	}
}

// checkLayout notes components that were put beside the manifest, where nothing looks for them.
func (c checker) checkLayout(plugin *document.Node, folder string) {
	for key := range strings.FieldsSeq("commands agents skills hooks") {
		if !plugin.Has(key) && c.Exists(path.Join(folder, PluginFolder, key)) && !c.Exists(path.Join(folder, key)) {
			c.fault(key+" place", nil, "its "+key+" folder must be beside "+PluginFolder+", not inside it")
		}
	}
}

func (c checker) checkMarketplace(root *document.Node, folder string) {
	c.checkName(root)
	for key := range strings.FieldsSeq("owner plugins") {
		if !root.Has(key) {
			c.fault("missing "+key, nil, "it has no "+key)
		}
	}
	c.expect(root.Get("owner"), document.Object)
	c.expect(root.Get("plugins"), document.Array)
	listed := text.Set{}
	for _, entry := range root.Get("plugins").Items() {
		name := entry.Get("name").Str()
		if listed[name] && name != "" {
			c.fault("duplicate "+name, entry.Get("name"), fmt.Sprintf("it lists two plugins called %q", name))
		}
		listed[name] = true
		c.checkPlugin(entry, c.sourceOf(entry, folder, root.At("metadata", "pluginRoot").Str()))
	}
}

// sourceOf checks where a marketplace's entry says that its plugin is. It returns that folder if the repository has it.
func (c checker) sourceOf(entry *document.Node, folder, pluginsFolder string) string {
	name, from := entry.Get("name").Str(), entry.Get("source")
	isRelative := pluginsFolder != "" || from.Str() == "." || strings.HasPrefix(from.Str(), "./")
	switch {
	case from == nil:
		c.fault("source "+name, entry, fmt.Sprintf("plugin %q has no source", name))
		return ""
	case !from.Is(document.String):
		return ""
	case slices.Contains(strings.Split(from.Text, "/"), ".."), !isRelative:
		c.fault("source "+name, from, fmt.Sprintf("the source of plugin %q must be an object, or a path down from ./", name))
		return ""
	}
	target := path.Join(folder, from.Text)
	if pluginsFolder != "" && !c.Exists(target) {
		target = path.Join(folder, pluginsFolder, from.Text)
	}
	c.link(target, from)
	// A submodule is there, but its files are not.
	if target != "." && !c.Exists(target) || c.Exists(path.Join(folder, ".gitmodules")) {
		return ""
	}
	return target
}
