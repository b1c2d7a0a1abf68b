package library

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
)

// maxNames bounds what braces can multiply one name into.
const maxNames = 2000

// Parse reads a model. Its error names the line.
func Parse(name, source string) (*Model, error) {
	return parse(name, source, builtIn()["words"]().Words)
}

// parse checks the lists of words against those that there are, unless that is nil.
func parse(name, source string, lists map[string][]string) (*Model, error) {
	doc, err := document.ParseDocument(name, source)
	if err != nil {
		return nil, err
	}
	model := &Model{}
	if err := doc.Decode(doc.Root, model); err != nil {
		return nil, err
	}
	for _, entry := range model.Entries() {
		if fault := entry.fault(); fault != nil {
			return nil, doc.Fault(entry.Node, fault.Cause, fault.Hint)
		}
	}
	for _, list := range doc.Root.Get("words").Members() {
		if lists != nil && lists[list.Key] == nil {
			hint := text.Suggest(list.Key, slices.Collect(maps.Keys(lists)))
			return nil, doc.Fault(list, fmt.Sprintf("there is no list of words called %q", list.Key), hint)
		}
	}
	return model, nil
}

// Item is one entry of a model, in whichever section.
type Item struct {
	Named
	Section string
	// Kind is what it is for, and empty if that is missing.
	Kind string
}

// Entries lists the entries that name functions.
func (m *Model) Entries() (items []Item) {
	for _, call := range m.Calls {
		items = append(items, Item{call.Named, "calls", call.Class})
	}
	for _, source := range m.Sources {
		items = append(items, Item{source.Named, "sources", source.Kind})
	}
	for _, sink := range m.Sinks {
		items = append(items, Item{sink.Named, "sinks", sink.Kind})
	}
	for _, carrier := range m.Carriers {
		items = append(items, Item{carrier.Named, "carriers", "carrier"})
	}
	for _, sanitiser := range m.Sanitisers {
		items = append(items, Item{sanitiser.Named, "sanitisers", strings.Join(sanitiser.For, ", ")})
	}
	for _, guard := range m.Guards {
		items = append(items, Item{guard.Named, "guards", strings.Join(guard.For, ", ") + guard.As})
	}
	return items
}

var kindKeys = map[string]string{"calls": "class", "sources": "kind", "sinks": "kind", "sanitisers": "for", "guards": "for"}

func (i Item) fault() *text.Error {
	if len(i.Names) == 0 {
		return problem.New("an entry under "+i.Section+" has no names", "add names: [module.function]")
	}
	if i.Kind == "" {
		return problem.New(fmt.Sprintf("the entry for %s has no %q", i.Names[0], kindKeys[i.Section]), "say what it is for")
	}
	for _, name := range i.Names {
		alternatives := 1
		for group := range strings.SplitSeq(name, "{") {
			alternatives = min(alternatives*(1+strings.Count(group, ",")), maxNames+1)
		}
		if name == "" || name == "*" || strings.Count(name, "{") != strings.Count(name, "}") || alternatives > maxNames {
			return problem.New(
				fmt.Sprintf("%q is not a name", name),
				`write one such as shop.db.run, or in quotes "*.run" or "shop.{get,put}"`)

		}
	}
	return nil
}
