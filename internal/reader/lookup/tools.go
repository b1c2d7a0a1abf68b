package lookup

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/reader/model/call"
	"github.com/septet/septet/internal/reader/packet"
)

// Query is one use of a tool.
type Query struct {
	Tool string `json:"tool"`
	Path string `json:"path,omitempty"`
	Side string `json:"side,omitempty"`
	Line int    `json:"line,omitempty"`
	Text string `json:"text,omitempty"`
}

type object = map[string]any

var (
	aPath = object{"type": "string", "description": "A path from the top of the repository."}
	aSide = object{"type": "string", "enum": []string{"head", "base"}, "description": "After the change (head, the default) or before it."}
)

// Tools describes the tools to a model.
var Tools = []call.Tool{
	{
		Name:        "read",
		Description: "Read up to 200 numbered lines of a file that git tracks, or list a folder. Secrets are masked.",
		Schema: arguments("path", object{
			"path": aPath, "side": aSide, "line": object{"type": "integer", "description": "The line to start at. The default is 1."},
		}),
	},
	{
		Name:        "search",
		Description: "Find the lines that hold some text, in the files that git tracks. Give a path to search only that file or folder.",
		Schema: arguments("text", object{
			"path": aPath, "side": aSide, "text": object{"type": "string", "description": "Plain text, not a pattern. Case is ignored."},
		}),
	},
	{
		Name:        "facts",
		Description: "List what Septet's rules make of one file: its tools, prompts, settings, and flows of arguments with their guards.",
		Schema:      arguments("path", object{"path": aPath, "side": aSide}),
	},
}

func arguments(required string, properties object) object {
	return object{"type": "object", "properties": properties, "required": []string{required}, "additionalProperties": false}
}

// A result holds at most this much, besides its fences.
const (
	maxBytes = 12_000
	maxLines = 200
	maxHits  = 50
)

// Run answers a query with fenced and masked text. An error repeats nothing that was asked, and is safe to show a reader.
func (f *Files) Run(q Query) (string, error) {
	q.Side = cmp.Or(q.Side, "head")
	q.Path = path.Clean(strings.ReplaceAll(q.Path, `\`, "/"))
	open := map[string]func() (*side, error){"head": f.head, "base": f.base}[q.Side]
	if open == nil {
		return "", problem.New("there is no such side", "give head or base")
	}
	s, err := open()
	if err != nil {
		return "", errUnreadable
	}
	names := s.under(q.Path)
	switch {
	case !slices.ContainsFunc(Tools, func(tool call.Tool) bool { return tool.Name == q.Tool }):
		return "", problem.New("there is no such tool", "use read, search or facts")
	case len(names) == 0: // the same words whether it is missing or hidden
		return "", problem.New("the "+q.Side+" has no such path among the files that a reader may see",
			"name a file or folder that git tracks, from the top of the repository")
	case q.Tool == "search":
		return s.search(q, names)
	case !s.has(q.Path):
		return listing(q, names), nil
	case q.Tool == "facts":
		return f.facts(s, q)
	}
	return s.excerpt(q)
}

var errUnreadable = problem.New("that cannot be read as text", "go on without it")

// bounded joins the first lines that fit in a result, and returns how many those are. One line alone is cut to fit.
func bounded(lines []string, most int) (joined string, count int) {
	for _, line := range lines[:min(most, len(lines))] {
		if len(joined)+len(line) <= maxBytes {
			joined += line
			count++
			continue
		}
		if count == 0 {
			return line[:strings.LastIndexByte(line[:maxBytes], '\n')+1] + "(the rest of this line is left out)\n", 1
		}
		break
	}
	return joined, count
}

// firstOf fences as many lines as fit, and says if there were more.
func firstOf(title string, lines []string, most int) string {
	joined, count := bounded(lines, most)
	switch {
	case count == 0:
		joined = "(none)\n"
	case count < len(lines):
		joined += "(more are left out for length)\n"
	}
	return packet.Fenced(title, joined)
}

func (s *side) excerpt(q Query) (string, error) {
	source, ok := s.text(q.Path)
	if !ok {
		return "", errUnreadable
	}
	lines := packet.Lines(source)
	first := max(q.Line, 1)
	if first > len(lines) {
		return "", problem.New("that file has only "+text.Count(len(lines), "line"), "start at an earlier line")
	}
	var shown []string
	for i, line := range lines[first-1 : min(first-1+maxLines, len(lines))] {
		shown = append(shown, packet.Numbered(fmt.Sprint(first+i), line))
	}
	joined, count := bounded(shown, maxLines)
	title := fmt.Sprintf("file %s in the %s, lines %d to %d of %d", q.Path, q.Side, first, first+count-1, len(lines))
	return packet.Fenced(title, joined), nil
}

func listing(q Query, names []string) string {
	var entries []string
	for _, name := range names {
		entry := strings.TrimPrefix(name, q.Path+"/")
		if folder, _, isDeeper := strings.Cut(entry, "/"); isDeeper {
			entry = folder + "/"
		}
		entries = append(entries, entry)
	}
	entries = slices.Compact(entries)
	for i, entry := range entries {
		entries[i] = packet.Numbered("", packet.Lines(entry)[0])
	}
	return firstOf(fmt.Sprintf("folder %s in the %s", q.Path, q.Side), entries, maxLines)
}

// search matches masked text, so that no guess at a secret is ever confirmed. The raw text only rules files out.
func (s *side) search(q Query, names []string) (string, error) {
	wanted := strings.ToLower(q.Text)
	if strings.TrimSpace(wanted) == "" || strings.Contains(wanted, "\n") {
		return "", problem.New("there is no one line of text to search for", "give a name or a phrase as text")
	}
	holds := func(source string) bool { return strings.Contains(strings.ToLower(source), wanted) }
	names, err := snapshot.Search(s.tree, names, func(_ string, raw []byte) bool {
		source, _ := text.Decode(raw) // binary data holds no text
		return holds(source)
	})
	if err != nil {
		return "", errUnreadable
	}
	var hits []string
	for _, name := range slices.Sorted(slices.Values(names)) {
		source, _ := s.text(name)
		for i, line := range packet.Lines(source) {
			if holds(line) && len(hits) <= maxHits {
				hits = append(hits, packet.Numbered(fmt.Sprintf("%s:%d", name, i+1), text.Clip(line, 240)))
			}
		}
		if len(hits) > maxHits {
			break
		}
	}
	return firstOf("matching lines in the "+q.Side, hits, maxHits), nil
}

func (f *Files) facts(s *side, q Query) (string, error) {
	facts, err := f.factsIn(s.confined(), q.Path)
	if err != nil {
		return "", errUnreadable
	}
	var lines []string
	for _, one := range facts {
		lines = append(lines, packet.FactLine(one))
	}
	return firstOf(fmt.Sprintf("facts of %s in the %s", q.Path, q.Side), lines, maxLines), nil
}
