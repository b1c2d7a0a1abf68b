package change

import (
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/extract/component"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// maxRoster bounds how many files are opened for their names. Past it, no name counts as missing.
const maxRoster = 3000

// roster holds the names of the head's skills, commands and sub-agents.
type roster struct {
	names   text.Set
	plugins text.Set // the folders above them, which qualify their names
	// files are the skills or sub-agents that one client loads under one name.
	files     map[string][]string
	isPartial bool
}

var (
	rosterFolders = text.SetOf("commands command agents agent prompts skills workflows")
	writtenName   = text.Pattern(`\A\s*---\n(?:[^-\n].*\n|\n)*?name: *["']?([^"'\n]+)`)
	// builtIn are the commands and sub-agents that clients bring.
	builtIn = text.SetOf(`add-dir agents batch bug clear compact config context cost debug diff doctor effort exit export fast feedback
		goal help hooks ide init login logout loop mcp memory model new permissions plan plugin plugins pr-comments quit reload-plugins
		rename resume review code-review rewind sandbox schedule security-review simplify skills stats status statusline tasks theme
		todos usage verify general-purpose general explore statusline-setup claude-code-guide tmp`)
)

// readRoster lists the head's skills, commands and sub-agents, and opens each only for its name.
func (b *builder) readRoster() (*roster, error) {
	paths, err := b.candidates()
	r := &roster{names: text.Set{}, plugins: text.Set{}, files: map[string][]string{}}
	opened := 0
	for _, file := range paths {
		folders := strings.Split(path.Dir(file), "/")
		isSkill := strings.EqualFold(path.Base(file), "SKILL.md")
		isManifest := component.IsManifest(file)
		isCallable := rosterFolders.Any(folders) && text.HasAnySuffix(file, ".md", ".toml")
		if !isSkill && !isManifest && !isCallable {
			continue
		}
		if opened++; opened > maxRoster {
			r.isPartial = true
			break
		}
		data, _ := b.Head.Read(file) // one that cannot be read is still known by its path
		content, _ := text.Decode(data)
		if isManifest {
			root, _ := document.ParseJSON(content)
			r.plugins[root.Get("name").Str()] = true
			for _, entry := range root.Get("plugins").Items() {
				r.plugins[entry.Get("name").Str()] = entry.Get("source").Is(document.String)
			}
			continue
		}
		r.names[component.NameByPath(file)] = true
		if match := writtenName().FindStringSubmatch(content); match != nil {
			name := strings.TrimSpace(match[1])
			r.names[name] = true
			r.files[loadedAs(file, name)] = append(r.files[loadedAs(file, name)], file)
		}
	}
	return r, err
}

// loadedAs returns a key that two skills or sub-agents share if a client can load only one of them.
func loadedAs(file, name string) string {
	folder := path.Dir(file)
	if strings.EqualFold(path.Base(file), "SKILL.md") {
		return keyOf(path.Dir(folder), "skill", name)
	}
	// A plugin qualifies a name with its subfolders, and a project does not.
	if project, _, found := strings.Cut(file, ".claude/agents/"); found {
		folder = project + ".claude/agents"
	}
	return keyOf(folder, name)
}

// lastPart returns a name without the plugin and the folders that qualify it.
func lastPart(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }

// has reports whether a name, qualified or not, is one of the roster's.
func (r *roster) has(name string) bool {
	_, unqualified, _ := strings.Cut(name, ":")
	return r.names[name] || r.names[unqualified] || r.names[lastPart(name)] || r.names[strings.ReplaceAll(name, ":", "-")]
}

// isOwn reports whether a name is qualified with one of the repository's plugins.
func (r *roster) isOwn(name string) bool {
	plugin, _, isQualified := strings.Cut(name, ":")
	return isQualified && r.plugins[plugin]
}

// mayBeElsewhere reports whether a name is a client's own, or qualified like none in the roster.
func (r *roster) mayBeElsewhere(name string) bool {
	prefix, _, isQualified := strings.Cut(name, ":")
	if !isQualified || r.isOwn(name) {
		return builtIn[name]
	}
	for known := range r.names {
		if strings.HasPrefix(known, prefix+":") {
			return false
		}
	}
	return true
}

// callNames returns the names by which a file's skill, command or sub-agent is called.
func callNames(v *version) []string {
	for _, f := range v.Facts {
		c, isComponent := f.(*fact.Component)
		if f.Head().Kind == "skill" || isComponent && (c.Form == fact.FormCommand || c.Form == fact.FormSubAgent) {
			return []string{f.Head().Name, component.NameByPath(v.path)}
		}
	}
	return nil
}

// noteNamesakes adds a fault to each skill or sub-agent that takes a name which another one has.
func (b *builder) noteNamesakes() error {
	for _, f := range b.changed {
		now, was := callNames(&f.head), callNames(&f.base)
		if now == nil || was != nil && was[0] == now[0] {
			continue
		}
		r, err := b.roster()
		if err != nil {
			return err
		}
		namesakes := r.files[loadedAs(f.head.path, now[0])]
		other := slices.IndexFunc(namesakes, func(file string) bool { return file != f.head.path })
		if other < 0 {
			continue
		}
		observation := namesakes[other] + " has the same name, and only one of them is used"
		for _, skill := range fact.Only[*fact.Skill](f.head.Facts) {
			skill.Faults = append(skill.Faults, source.NoteAt("name taken", skill.SpanOf("self"), observation))
		}
		for _, c := range fact.Only[*fact.Component](f.head.Facts) {
			if c.Form == fact.FormSubAgent {
				c.Faults = append(c.Faults, source.NoteAt("name taken", c.SpanOf("self"), observation))
			}
		}
	}
	return nil
}
