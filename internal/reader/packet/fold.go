package packet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

// foldedParts returns a transcript, from its line first on, in parts of about size bytes.
// Each part is folded on its own, so that it never points to a turn that its reader lacks.
func foldedParts(lines []rules.Line, first, size int) (parts [][]row) {
	var rows []row
	masked := make([]string, len(lines))
	rowCounts := make([]int, len(lines))
	for i := first; i < len(lines); i++ {
		masked[i] = mask(lines[i].Text)
		shown := masked[i]
		if isToolTraffic(lines[i]) {
			shown = compact(shown)
		}
		own := rowsOfLine(i, lines[i], shown)
		rowCounts[i] = len(own)
		rows = append(rows, own...)
	}
	fold := func(part []row) (folded []row) {
		seen := folder{turns: map[string]int{}, records: map[string]record{}}
		for len(part) > 0 {
			i := part[0].entry
			count := slices.IndexFunc(part, func(r row) bool { return r.entry != i })
			if count < 0 {
				count = len(part)
			}
			own := part[:count]
			part = part[count:]
			if count == rowCounts[i] {
				if short := seen.shorten(lines[i], masked[i]); short != "" {
					own = rowsOfLine(i, lines[i], short)
				}
			}
			folded = append(folded, own...)
		}
		return folded
	}
	if whole := fold(rows); len(whole) > 0 && weightOf(whole) <= size {
		return [][]row{whole}
	}
	for _, part := range split(rows, size) {
		parts = append(parts, fold(part))
	}
	return parts
}

func isToolTraffic(line rules.Line) bool { return line.Origin == message.Tool || line.Tool != "" }

// folder remembers what a part has shown.
type folder struct {
	// turns has the first turn of each text, and records the last result that began with each field and value.
	turns   map[string]int
	records map[string]record
}

type record struct {
	turn   int
	fields []field
}

type field struct{ name, value string }

// shortestFolded is the length below which a text is as short as a pointer to it, and easier to read.
const shortestFolded = 60

// shorten returns a line as a pointer to an earlier one, or "" if it has to be shown. What people and the agent said is always shown.
func (f *folder) shorten(line rules.Line, masked string) string {
	if len(masked) < shortestFolded || !isToolTraffic(line) && line.Origin != message.Harness {
		return ""
	}
	key := fmt.Sprintf("%s %q %s", line.Origin, line.Tool, masked)
	if turn, ok := f.turns[key]; ok {
		return fmt.Sprintf("(the same as in turn %d)", turn)
	}
	f.turns[key] = line.Turn
	now := record{line.Turn, fieldsOf(parsed(masked))}
	if line.Origin != message.Tool || len(now.fields) == 0 {
		return ""
	}
	id := now.fields[0].name + ":" + now.fields[0].value
	before := f.records[id]
	f.records[id] = now
	changes := now.changesFrom(before)
	if before.fields == nil || len(changes)+shortestFolded > len(joined(now.fields)) {
		return ""
	}
	return changes
}

// changesFrom gives a record's first field, which as a rule names it, and those that differ from an earlier record's.
func (r record) changesFrom(before record) string {
	changed := []field{r.fields[0]}
	for _, f := range r.fields[1:] {
		if !slices.Contains(before.fields, f) {
			changed = append(changed, f)
		}
	}
	for _, old := range before.fields {
		if !slices.ContainsFunc(r.fields, func(f field) bool { return f.name == old.name }) {
			changed = append(changed, field{old.name, "(gone)"})
		}
	}
	return fmt.Sprintf("%s (other fields as in turn %d)", joined(changed), before.turn)
}

// parsed returns the value of a text that is JSON and nothing else, or else one that does not exist.
func parsed(s string) lazyjson.Value {
	v, rest, err := new(lazyjson.Parser).Parse(s)
	if err != nil || strings.TrimSpace(rest) != "" {
		return lazyjson.Value{}
	}
	return v
}

// compact writes JSON without the quotation marks that it can spare, which are a large share of its tokens. Other text stays as it is.
func compact(s string) string {
	if v := parsed(s); v.IsObject() || v.IsArray() {
		return compactValue(v)
	}
	return s
}

// plainWord matches a string that cannot be taken for a number, or for part of the structure.
var plainWord = text.Pattern(`^[\pL#_](?:[\pL\pN#_./@ -]*[\pL\pN_])?$|^\d{4}-\d\d-\d\d$`)

func compactValue(v lazyjson.Value) string {
	switch {
	case v.IsObject():
		return joined(fieldsOf(v))
	case v.IsArray():
		var items []string
		for item := range v.Items() {
			items = append(items, compactValue(item))
		}
		return "[" + strings.Join(items, ",") + "]"
	case v.IsString() && plainWord().MatchString(v.Str()) && !slices.Contains([]string{"true", "false", "null"}, v.Str()):
		return v.Str()
	}
	return v.Raw()
}

func fieldsOf(v lazyjson.Value) (fields []field) {
	if !v.IsObject() {
		return nil
	}
	for name, value := range v.Members() {
		if !plainWord().MatchString(name) {
			name = fmt.Sprintf("%q", name)
		}
		fields = append(fields, field{name, compactValue(value)})
	}
	return fields
}

func joined(fields []field) string {
	pairs := make([]string, len(fields))
	for i, f := range fields {
		pairs[i] = f.name + ":" + f.value
	}
	return "{" + strings.Join(pairs, ",") + "}"
}
