package fact

import (
	"reflect"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/prose"
)

// Delta returns how one field moved, in plain JSON types. DeltaOf describes the result.
func (p Pair) Delta(field string) any {
	switch field {
	case "action":
		return p.Action()
	case "access":
		return string(p.Access)
	case "with_folder":
		return p.WithFolder
	case "with_owner":
		return p.WithOwner
	}
	return difference(field, Value(p.Was, field), Value(p.Now, field))
}

// proseFields are the fields whose delta lists sentences.
var proseFields = text.SetOf("text description")

func difference(field string, was, now any) map[string]any {
	before, wasList := was.([]any)
	after, isList := now.([]any)
	if wasList || isList {
		return listDifference(before, after)
	}
	if proseFields[field] {
		return proseDifference(was, now)
	}
	delta := map[string]any{"changed": !reflect.DeepEqual(was, now)}
	from, wasNumber := was.(float64)
	to, isNumber := now.(float64)
	if wasNumber && isNumber {
		delta["by"] = to - from
		if from > 0 {
			delta["ratio"] = to / from
			delta["percent"] = (to - from) / from * 100
		}
	}
	return delta
}

// proseDifference lists the sentences that a text gained and lost. Re-wrapping, reordering and repeating list nothing.
func proseDifference(was, now any) map[string]any {
	var before, after []prose.Passage
	if was != now {
		before = prose.Sentences(NameOf(was))
		after = prose.Sentences(NameOf(now))
	}
	return map[string]any{"changed": was != now, "added": sentencesNotIn(before, after), "removed": sentencesNotIn(after, before)}
}

func sentencesNotIn(other, sentences []prose.Passage) []any {
	seen := text.Set{}
	for _, sentence := range other {
		seen[sentence.Text] = true
	}
	missing := []any{}
	for _, sentence := range sentences {
		if !seen[sentence.Text] {
			seen[sentence.Text] = true
			missing = append(missing, sentence.Text)
		}
	}
	return missing
}

// listDifference matches members by name. What is nested in a member that came
// or went is not listed again.
func listDifference(before, after []any) map[string]any {
	old, current := byName(before), byName(after)
	added, removed, edited := []any{}, []any{}, []any{}
	for _, item := range after {
		if previous, ok := old[NameOf(item)]; ok {
			if edit := editOf(previous, item); edit != nil {
				edited = append(edited, edit)
			}
		} else if hasParent(item, old) {
			added = append(added, item)
		}
	}
	for _, item := range before {
		if _, ok := current[NameOf(item)]; !ok && hasParent(item, current) {
			removed = append(removed, item)
		}
	}
	return map[string]any{"changed": len(added)+len(removed)+len(edited) > 0, "added": added, "removed": removed, "edited": edited}
}

func byName(items []any) map[string]any {
	named := make(map[string]any, len(items))
	for _, item := range items {
		named[NameOf(item)] = item
	}
	return named
}

// hasParent reports whether the member that an item is nested in is among the given ones. It is true at the top level.
func hasParent(item any, among map[string]any) bool {
	object, _ := item.(map[string]any)
	parent, _ := object["parent"].(string)
	return parent == "" || among[parent] != nil
}

// editOf returns how a member of a list was edited, or nil if it only moved.
func editOf(was, now any) map[string]any {
	before, _ := was.(map[string]any)
	after, _ := now.(map[string]any)
	edited := false
	for field, value := range after {
		edited = edited || field != "span" && field != "file" && !reflect.DeepEqual(before[field], value)
	}
	if !edited {
		return nil
	}
	delta := map[string]any{}
	for field, value := range after {
		delta[field] = difference(field, before[field], value)
	}
	return map[string]any{"name": after["name"], "span": after["span"], "was": was, "now": now, "delta": delta}
}

// NameOf returns what identifies a value in plain JSON types: an object's name, or a string itself. Anything else gives "".
func NameOf(item any) string {
	if object, ok := item.(map[string]any); ok {
		item = object["name"]
	}
	name, _ := item.(string)
	return name
}

// TokensOf returns the tokens of a fact, or 0 for a kind that has none.
func TokensOf(f Fact) float64 {
	tokens, _ := Value(f, "tokens").(float64)
	return tokens
}
