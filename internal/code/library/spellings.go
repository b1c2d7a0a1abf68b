package library

import (
	"maps"
	"slices"

	"github.com/septet/septet/internal/base/text"
)

// Spellings are those of all frameworks together. Their fields are a Framework's.
type Spellings struct {
	Signs                                              []string
	Declarers, Dispatchers, HandlerMethods             text.Set
	NameKeys, DescriptionKeys, SchemaKeys, HandlerKeys text.Set
	ToolLists, SystemPrompts, Guardrails               text.Set
	Prompts, Models                                    text.Set
}

func pool(all []*Model) *Spellings {
	column := func(of func(Framework) []string) text.Set {
		set := text.Set{}
		for _, model := range all {
			for _, framework := range model.Frameworks {
				for _, word := range of(framework) {
					set[word] = true
				}
			}
		}
		return set
	}
	// Names are compared in snake case, however a model spells them.
	names := func(of func(Framework) []string) text.Set {
		set := text.Set{}
		for name := range column(of) {
			set[text.Snake(name)] = true
		}
		return set
	}
	return &Spellings{
		Signs:           slices.Sorted(maps.Keys(column(func(f Framework) []string { return f.Signs }))),
		Declarers:       names(func(f Framework) []string { return f.Declarers }),
		Dispatchers:     names(func(f Framework) []string { return f.Dispatchers }),
		NameKeys:        names(func(f Framework) []string { return f.NameKeys }),
		DescriptionKeys: names(func(f Framework) []string { return f.DescriptionKeys }),
		SchemaKeys:      names(func(f Framework) []string { return f.SchemaKeys }),
		HandlerKeys:     names(func(f Framework) []string { return f.HandlerKeys }),
		HandlerMethods:  names(func(f Framework) []string { return f.HandlerMethods }),
		ToolLists:       names(func(f Framework) []string { return f.ToolLists }),
		SystemPrompts:   names(func(f Framework) []string { return f.SystemPrompts }),
		Prompts:         names(func(f Framework) []string { return f.Prompts }),
		Models:          names(func(f Framework) []string { return f.Models }),
		Guardrails:      names(func(f Framework) []string { return f.Guardrails }),
	}
}
