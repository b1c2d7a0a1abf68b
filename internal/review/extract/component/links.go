package component

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/markdown"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// linker collects the files that a text names, each once.
type linker struct {
	source.File
	form   string
	body   int // where the text after the front matter starts
	parsed markdown.Document
	found  []fact.Link
}

// Links lists the files of the repository that the text of a skill, command, sub-agent or rule relies on.
func Links(f source.File, form string, body int) []fact.Link {
	if !text.ContainsAny(f.Text[body:], "](", "]:", "/", "@") {
		return nil
	}
	l := &linker{File: f, form: form, body: body, parsed: markdown.ParseStrict(f.Text[body:])}
	if form == fact.FormInstructions {
		l.addImports()
		return l.found
	}
	l.addMarkdownLinks()
	l.addRootedPaths()
	l.addNeighbours()
	if form == fact.FormSkill {
		l.addBundledPaths()
	}
	return l.found
}

// add records a target that is written at a range of the body, and may lie in any of the folders.
func (l *linker) add(target string, start, end int, folders ...string) {
	l.Budget.Spend(len(l.found))
	isKnown := slices.ContainsFunc(l.found, func(link fact.Link) bool { return link.Name == target })
	if isKnown || !snapshot.Inside(path.Join(folders[0], target)) {
		return
	}
	l.found = append(l.found, fact.Link{
		Part:   fact.Part{Name: target, Span: l.Span(l.body+start, l.body+end)},
		Exists: slices.ContainsFunc(folders, func(folder string) bool { return l.Exists(path.Join(folder, target)) }),
	})
}

// addMarkdownLinks leaves out what stands in code, which is an example.
func (l *linker) addMarkdownLinks() {
	body := l.Text[l.body:]
	for _, written := range l.parsed.Links {
		target := fileOf(written)
		// Outside a skill, a bare path is as likely to be one of the project that the agent works on.
		if target == "" || l.form != fact.FormSkill && !strings.HasPrefix(written, "../") {
			continue
		}
		at := strings.Index(body, "("+written) + 1
		if at == 0 {
			at = max(strings.Index(body, written), 0)
		}
		l.add(target, at, at+len(written), path.Dir(l.Path), ".")
	}
}

var (
	importLine  = text.Pattern(`(?m)^@([\w./-]+\.md)[ \t]*$`)
	rootedPath  = text.Pattern(`(\$\{?CLAUDE_PLUGIN_ROOT\}?|\$\{?CLAUDE_SKILL_DIR\}?|\{baseDir\})"?/([\w./-]+\.\w+)(?:[^\w*{<$/-]|$)`)
	bundledPath = text.Pattern("(?m)(?:^|[\\s`*(@])(?:\\./)?((references?|resources|assets|scripts|templates|examples)/" +
		"[\\w./-]+\\.[a-z]\\w*)(?:[\\s`*),:]|\\.\\s|$)")
	listsFile = text.Pattern("^\\s*[-*] [*`]+(?:references|assets)/")
	// A line with one of these words speaks of a file that need not be there.
	notRelied = text.Pattern(`(?i)\b(?:e\.g|for example|such as|like|creates?|writes?|saves?|generates?|outputs?|` +
		`if|optional|never|not|don't|would)\b|\bexamples?\W*:`)
)

func (l *linker) addImports() {
	body := l.Text[l.body:]
	for _, at := range importLine().FindAllStringSubmatchIndex(body, -1) {
		if target := body[at[2]:at[3]]; !l.parsed.Code.Contain(at[2]) && !path.IsAbs(target) && !strings.Contains(target, ".local.") {
			l.add(target, at[2], at[3], path.Dir(l.Path), ".")
		}
	}
}

// addRootedPaths adds the paths that start with the client's variable for the skill's folder or the plugin's.
func (l *linker) addRootedPaths() {
	body := l.Text[l.body:]
	for _, at := range rootedPath().FindAllStringSubmatchIndex(body, -1) {
		root, target := path.Dir(l.Path), body[at[4]:at[5]]
		if strings.Contains(body[at[2]:at[3]], "PLUGIN") {
			root = PluginOf(l.Path, l.Exists)
		} else if l.form != fact.FormSkill {
			continue
		}
		if root != "" && !isBuilt(target) && l.isRelied(at[4]) && !l.isInSample(at[4]) {
			l.add(target, at[4], at[5], root)
		}
	}
}

var neighbourPath = text.Pattern("[`@](\\.\\./[\\w./-]*(?:SKILL|references/[\\w-]+)\\.md|" +
	"\\.claude/(?:skills|agents|commands|hooks|scripts)/[\\w./-]+\\.\\w+)(?:[`\\s]|$)")

// addNeighbours adds the paths, outside links, into another skill or into the .claude folder that the text itself is in.
func (l *linker) addNeighbours() {
	body := l.Text[l.body:]
	for _, at := range neighbourPath().FindAllStringSubmatchIndex(body, -1) {
		target, folder := body[at[2]:at[3]], path.Dir(l.Path)
		isOwn := l.form == fact.FormSkill
		if strings.HasPrefix(target, ".claude/") {
			folder, isOwn = ".", strings.HasPrefix(l.Path, ".claude/")
		}
		if isOwn && l.isRelied(at[2]) && l.fenceAt(at[2]) == nil {
			l.add(target, at[2], at[3], folder)
		}
	}
}

// addBundledPaths adds the paths into the folders that skills bring, where they are not links.
func (l *linker) addBundledPaths() {
	body, folder := l.Text[l.body:], path.Dir(l.Path)
	inPlugin := PluginOf(l.Path, l.Exists) != ""
	folders := []string{folder, ".", path.Dir(folder), path.Dir(path.Dir(folder))}
	for _, at := range bundledPath().FindAllStringSubmatchIndex(body, -1) {
		// Projects have such folders too, so a path counts only if the skill has that folder.
		// A plugin is installed as it stands, so there it is enough that the skill lists the file as its own.
		first := body[at[4]:at[5]]
		isOwn := l.Exists(path.Join(folder, first)) || inPlugin && listsFile().MatchString(l.lineAt(at[2]))
		isRun := first == "scripts" && !l.isInSample(at[2])
		if isOwn && l.isRelied(at[2]) && !l.namesOtherSkill(at[2]) && (isRun || l.fenceAt(at[2]) == nil) {
			l.add(body[at[2]:at[3]], at[2], at[3], folders...)
		}
	}
}

// lineAt returns the line around an offset of the body, or the near part of a long one.
func (l *linker) lineAt(offset int) string {
	near := l.Text[l.body+max(0, offset-300) : min(len(l.Text), l.body+offset+300)]
	start, end := text.LineAround(near, min(offset, 300))
	return near[start:end]
}

func (l *linker) isRelied(offset int) bool { return !notRelied().MatchString(l.lineAt(offset)) }

func (l *linker) namesOtherSkill(offset int) bool {
	return text.ContainsAny(l.lineAt(offset), "` skill", "'s `", "skill's")
}

func (l *linker) fenceAt(offset int) *markdown.Fence {
	l.Budget.Spend(len(l.parsed.Fences))
	for i, fence := range l.parsed.Fences {
		if fence.Start <= offset && offset < fence.End {
			return &l.parsed.Fences[i]
		}
	}
	return nil
}

var shells = text.SetOf("bash sh shell zsh console")

// isInSample reports whether an offset is in a fenced block that is not commands to run.
func (l *linker) isInSample(offset int) bool {
	fence := l.fenceAt(offset)
	return fence != nil && !shells[fence.Language]
}

var builtFolders = text.SetOf("dist build out target node_modules .venv venv")

// isBuilt reports whether a path is one that a build or an installer makes.
func isBuilt(name string) bool { return builtFolders.Any(strings.Split(name, "/")) }

// fileOf returns the relative path that a link names. A bare word, such as
// "url", is a placeholder.
func fileOf(destination string) string {
	parsed, err := url.Parse(destination)
	if err != nil || parsed.Scheme != "" || parsed.Host != "" || path.IsAbs(parsed.Path) ||
		!strings.ContainsAny(parsed.Path, "./") || strings.ContainsAny(parsed.Path, "{$<*~…") || strings.Contains(parsed.Path, "...") {
		return ""
	}
	return path.Clean(parsed.Path)
}
