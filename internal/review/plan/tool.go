package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/effect"
	"github.com/septet/septet/internal/review/fact"
)

var effectWords = map[effect.Class]string{
	effect.Read:        "reads",
	effect.Write:       "writes",
	effect.Destructive: "destructive",
	effect.Unknown:     "effect unknown",
}

func describeTool(step *Step, pair fact.Pair) {
	dropsDenial := fact.Value(pair.Was, "denies_destroying") == true && fact.Value(pair.Now, "denies_destroying") == false
	step.Summary = ifMoved(pair, func(t *fact.Tool) string {
		runs := when(t.Runs != "", "runs "+t.Runs+" that the model writes")
		return join(showEffect(t), runs, when(t.DeniesDestroys && dropsDenial, "not destructive"), when(t.NeedsApproval, "asks first"))
	})
	step.Details = slices.Concat(
		movedFields(pair, "capability_class approval_mode decisions gates safeguards timeout_ms attempts sandbox redaction"),
		fieldDetails(pair, "parameters", "parameter"),
		fieldDetails(pair, "outputs", "output"),
		sentences(pair, "description"),
	)
	if step.Summary == "" && len(step.Details) == 0 && fact.TokensOf(pair.Was) != fact.TokensOf(pair.Now) {
		step.Summary = "its schema's constraints change"
	}
}

func showEffect(t *fact.Tool) string {
	words := effectWords[t.Effect()]
	switch t.DeclaredEffect {
	case t.Effect():
		return words
	case effect.Unknown:
		return words + " (inferred)"
	}
	return words + " (claims it " + when(t.DeclaredEffect == effect.Read, "only ") + effectWords[t.DeclaredEffect] + ")"
}

// fieldDetails describes how a fact's list of schema fields changed. It says nothing if only one side's is known.
func fieldDetails(pair fact.Pair, listName, noun string) []Detail {
	isUnresolved := func(f fact.Fact) bool { return slices.Contains(f.Head().Unresolved, listName) }
	if pair.Action() != fact.Changed || isUnresolved(pair.Was) != isUnresolved(pair.Now) {
		return nil
	}
	delta := object(pair.Delta(listName))
	var details []Detail
	for _, action := range lostThenGained {
		for _, item := range list(delta[action]) {
			field := object(item)
			traits := join(joinNames(field["types"], " or "), when(field["required"] == true, "required"))
			details = append(details, Detail{Action: action, Text: noun + " " + fact.NameOf(field) + when(traits != "", " ("+traits+")")})
		}
	}
	for _, item := range list(delta["edited"]) {
		name := fact.NameOf(item)
		edit := object(item)
		if summary := describeEdit(edit); summary != "" {
			details = append(details, Detail{Action: fact.Changed, Text: noun + " " + name + ": " + summary})
		}
		for _, sentence := range sentencesIn(object(edit["delta"])["description"]) {
			sentence.Text = name + ": " + sentence.Text
			details = append(details, sentence)
		}
	}
	return details
}

func showBound(bound any) string {
	if number, isSet := bound.(float64); isSet {
		return text.Number(number)
	}
	return "none"
}

// describeEdit says how one field of a schema changed, apart from its description.
func describeEdit(edit map[string]any) string {
	was, now, delta := object(edit["was"]), object(edit["now"]), object(edit["delta"])
	var parts []string
	if object(delta["types"])["changed"] == true {
		parts = append(parts, cmp.Or(joinNames(was["types"], " or "), "any")+" → "+cmp.Or(joinNames(now["types"], " or "), "any"))
	}
	if was["required"] != now["required"] {
		parts = append(parts, either(now["required"] == true, "now required", "now optional"))
	}
	if was["default"] != now["default"] {
		parts = append(parts, "default "+cmp.Or(was["default"].(string), "none")+" → "+cmp.Or(now["default"].(string), "none"))
	}
	for _, bound := range []string{"minimum", "maximum"} {
		if was[bound] != now[bound] {
			parts = append(parts, bound+" "+showBound(was[bound])+" → "+showBound(now[bound]))
		}
	}
	if gained := joinNames(object(delta["enum"])["added"], ", "); gained != "" {
		parts = append(parts, either(joinNames(was["enum"], "") == "", "limited to ", "also takes ")+gained)
	}
	if lost := joinNames(object(delta["enum"])["removed"], ", "); lost != "" {
		parts = append(parts, either(joinNames(now["enum"], "") == "", "no longer limited to ", "no longer takes ")+lost)
	}
	return strings.Join(parts, "; ")
}
