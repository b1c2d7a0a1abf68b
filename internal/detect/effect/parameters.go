package effect

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// selectors name a parameter that chooses what a tool does.
var selectors = text.SetOf(`action operation op method command subcommand verb http_method`)

// weighChoices returns the most severe thing that a parameter such as "action" can
// make the tool do, and that parameter's name.
func weighChoices(parameters []Parameter) (found evidence, parameter string) {
	for _, p := range parameters {
		if len(p.Enum) == 0 || !selectors[text.Snake(p.Name)] {
			continue
		}
		for _, choice := range p.Enum {
			next := weighName(choice, "")
			next.quote = text.Clip(choice, 40)
			if next.certainty == absent {
				// One choice that is not understood is enough to doubt that all of them read.
				next.sense = sense{Write, guess}
			}
			if moreSevere(found, next) != found {
				found, parameter = next, p.Name
			}
		}
	}
	return found, parameter
}

// guards name a parameter that protects against an unwanted change.
var guards = text.SetOf(`confirm idempotency_key dry_run`)

// guardParameter returns a parameter that only a tool that changes something needs, or "".
func guardParameter(parameters []Parameter) string {
	for _, p := range parameters {
		if guards[text.Snake(p.Name)] {
			return p.Name
		}
	}
	return ""
}

// overwriteParameter returns a parameter that lets the tool replace what is there, or "".
func overwriteParameter(parameters []Parameter) string {
	for _, p := range parameters {
		name := text.Snake(p.Name)
		if strings.HasPrefix(name, "overwrite") ||
			text.ContainsAny(name, "conflict", "exists") && (slices.Contains(p.Enum, "replace") || slices.Contains(p.Enum, "overwrite")) {
			return p.Name
		}
	}
	return ""
}
