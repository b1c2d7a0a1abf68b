package library

import (
	"maps"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// Signs are quick searches of lower-case source, which tell whether a file may hold something. words.yaml has their lists.
type Signs struct {
	Agent, ToolOrPrompt, Declaration, Fault, Secret *text.Signs
}

func (l *Library) makeSigns() *Signs {
	list := func(name string) []string { return slices.Sorted(maps.Keys(l.Words("signs_of_" + name))) }
	// A name is sought in snake case, and as camel case reads in lower.
	spelled := func(names text.Set) (signs []string) {
		for name := range names {
			signs = append(signs, name, strings.ReplaceAll(name, "_", ""))
		}
		return signs
	}
	known := l.Spellings()
	toolOrPrompt := slices.Concat(list("tool"), list("prompt"), spelled(known.Declarers), spelled(known.Dispatchers))
	settings := slices.Concat(list("setting"), spelled(known.Guardrails), spelled(known.Prompts), spelled(known.Models))
	return &Signs{
		Agent:        text.SignsOf(slices.Concat(list("agent"), known.Signs)...),
		ToolOrPrompt: text.SignsOf(toolOrPrompt...),
		Declaration:  text.SignsOf(slices.Concat(toolOrPrompt, settings, spelled(known.SystemPrompts))...),
		Fault:        text.SignsOf(list("fault")...),
		Secret:       text.SignsOf(list("secret")...),
	}
}
