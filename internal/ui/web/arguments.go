package web

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/septet/septet/internal/base/phrase"
)

// part is one argument of a call, or one field of a result. A text that has no fields is one part, with no name.
type part struct {
	Name, Text string
	// Changes are set for an edit or a patch.
	Changes []diffRow
}

// IsBlock reports whether the part needs lines of its own.
func (p part) IsBlock() bool { return p.Changes != nil || strings.Contains(p.Text, "\n") }

// field is a member of a JSON object, or an item of a list.
type field struct {
	name  string
	value json.RawMessage
}

// These bound the work for one message. What lies beyond them is shown as JSON.
const (
	deepestPart = 5
	mostFields  = 100
)

// partsOf takes apart a call's arguments, or a result.
func partsOf(content string) []part {
	if !json.Valid([]byte(content)) {
		return []part{textPart("", content)}
	}
	return partsOfJSON("", bytes.TrimSpace([]byte(content)), 0)
}

func partsOfJSON(name string, value json.RawMessage, depth int) (parts []part) {
	if s, ok := stringIn(value); ok {
		if strings.HasPrefix(s, "{") && depth == 0 && json.Valid([]byte(s)) { // some logs encode it twice
			return partsOf(s)
		}
		return []part{textPart(name, s)}
	}
	// A value inside is taken apart only if JSON would hide something: lines, escapes or an edit.
	isPlain := !bytes.Contains(value, []byte(`\`)) && !bytes.Contains(value, []byte(`"old`))
	var fields []field
	if depth == 0 && value[0] == '{' || !isPlain && depth < deepestPart {
		fields = fieldsOf(value)
	}
	if len(fields) == 0 || len(fields) > mostFields {
		return []part{{Name: name, Text: indented(value)}}
	}
	was, now, changes := editIn(fields)
	for i, f := range fields {
		path := strings.TrimPrefix(name+"."+f.name, ".")
		switch {
		case changes != nil && i == was:
			parts = append(parts, part{Name: path + " → " + fields[now].name, Changes: changes})
		case changes == nil || i != now:
			parts = append(parts, partsOfJSON(path, f.value, depth+1)...)
		}
	}
	return parts
}

func stringIn(value json.RawMessage) (s string, ok bool) {
	ok = value[0] == '"' && json.Unmarshal(value, &s) == nil
	return s, ok
}

// fieldsOf returns the fields of valid JSON in their order, which a map would lose. It stops soon after mostFields.
func fieldsOf(value json.RawMessage) (fields []field) {
	decoder := json.NewDecoder(bytes.NewReader(value))
	opening, _ := decoder.Token()
	for decoder.More() && len(fields) <= mostFields {
		f := field{name: fmt.Sprint(len(fields))}
		if opening == json.Delim('{') {
			key, _ := decoder.Token()
			f.name = fmt.Sprint(key)
		}
		if decoder.Decode(&f.value) != nil {
			return nil
		}
		fields = append(fields, f)
	}
	return fields
}

// indented lays out valid JSON, unless it is short, or nested so deeply that the indentation could dwarf it.
func indented(value json.RawMessage) string {
	const short, mostBrackets = 60, 1000
	var out bytes.Buffer
	brackets := bytes.Count(value, []byte("[")) + bytes.Count(value, []byte("{"))
	if len(value) <= short || brackets > mostBrackets || json.Indent(&out, value, "", "  ") != nil {
		return phrase.WithoutColours(string(value))
	}
	return phrase.WithoutColours(out.String())
}

func textPart(name, content string) part {
	p := part{Name: name, Text: strings.TrimRight(phrase.WithoutColours(content), "\r\n")}
	isUnified := strings.Contains(p.Text, "\n@@ ") && (strings.HasPrefix(p.Text, "--- ") || strings.HasPrefix(p.Text, "diff --git "))
	if isUnified || strings.HasPrefix(p.Text, "*** Begin Patch") {
		p.Changes = patchRows(p.Text)
	}
	return p
}

// editNames pairs the names that agents' tools give to the text before an edit and after it.
var editNames = map[string]string{
	"old_string": "new_string", "oldString": "newString", "old_str": "new_str", "oldStr": "newStr",
	"old_text": "new_text", "oldText": "newText", "old_content": "new_content", "old": "new", "search": "replace",
}

// editIn finds two fields that make an edit, and returns their places and their difference. With no edit, changes is nil.
func editIn(fields []field) (was, now int, changes []diffRow) {
	for was, f := range fields {
		partner, ok := editNames[f.name]
		now := slices.IndexFunc(fields, func(other field) bool { return other.name == partner })
		if !ok || now < 0 {
			continue
		}
		before, wasText := stringIn(f.value)
		after, isText := stringIn(fields[now].value)
		if wasText && isText {
			return was, now, editRows(asLines(before), asLines(after))
		}
	}
	return 0, 0, nil
}

// editRows compares two texts, and leaves out no line of either. It returns nil if they are the same.
func editRows(before, after string) []diffRow {
	unified, err := udiff.ToUnified("", "", before, udiff.Lines(before, after), strings.Count(before, "\n"))
	if err != nil {
		return nil
	}
	return diffRows(unified)
}

func asLines(s string) string {
	if s == "" {
		return ""
	}
	return phrase.WithoutColours(s) + "\n"
}

// patchRows colours a patch that an agent wrote. Unlike diffRows it keeps every line, and expects no form.
func patchRows(patch string) (rows []diffRow) {
	for line := range strings.Lines(patch) {
		row := diffRow{Kind: "same", Text: strings.TrimRight(line, "\r\n")}
		kind, isCode := map[byte]string{'+': "added", '-': "removed", ' ': "same"}[line[0]]
		if isCode && !strings.HasPrefix(line, "+++ ") && !strings.HasPrefix(line, "--- ") {
			row.Kind, row.Text = kind, row.Text[1:]
		}
		rows = append(rows, row)
	}
	return rows
}
