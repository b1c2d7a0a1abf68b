package plan

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/fact"
)

// shownFields are the fields that the plan shows, for the kinds that need no wording of their own.
var shownFields = map[string]string{
	"audit_policy":  "stages",
	"budget":        "tokens calls cents",
	"control":       "mappings",
	"decision":      "approval_mode gate evidence",
	"economics":     "basis cents",
	"envelope":      "purpose traced principals",
	"gate":          "role condition",
	"guardrail":     "max_delta unit",
	"intent":        "risk_class model edge_cases",
	"model_profile": "eligible",
	"pack":          "version allowances restrictions",
	"playbook":      "response waits",
	"promotion":     "tier consent contradiction",
	"record":        "decision status evidence_refs",
	"reference":     "relation resolves",
	"reviewer":      "version policies",
	"role":          "role steps calls",
	"rule":          "intent allows approval_mode gate decision condition",
	"sandbox":       "egress ingress host_mount",
}

// describeFields lists the shown fields that moved, or those that a new or removed fact sets.
func describeFields(step *Step, pair fact.Pair) {
	if step.Action == fact.Changed {
		fields, hasVersion := strings.CutPrefix(shownFields[step.Kind], "version")
		if hasVersion {
			step.Summary = transition(pair, func(f fact.Fact) string { return showField(f, "version") })
		}
		step.Details = movedFields(pair, fields)
		return
	}
	// All that a whole pack allows and restricts would be too long.
	for field := range strings.FieldsSeq(either(step.Kind == "pack", "version", shownFields[step.Kind])) {
		shown := showField(pair.Latest(), field)
		if shown != "" && fact.Value(pair.Latest(), field) != false {
			step.Summary = join(step.Summary, strings.TrimSuffix(strings.ReplaceAll(field, "_", " ")+" "+shown, " true"))
		}
	}
}

// movedFields describes how some fields of a fact changed. Spaces part their names.
func movedFields(pair fact.Pair, fields string) []Detail {
	if !hasBothSides(pair) {
		return nil
	}
	var details []Detail
	for field := range strings.FieldsSeq(fields) {
		label := strings.ReplaceAll(field, "_", " ") + ": "
		delta := object(pair.Delta(field))
		if _, isList := delta[fact.Added]; !isList && delta["changed"] == true {
			details = append(details, Detail{
				Action: fact.Changed,
				Text:   label + cmp.Or(showField(pair.Was, field), "none") + " → " + cmp.Or(showField(pair.Now, field), "none"),
			})
		}
		for _, action := range lostThenGained {
			for _, member := range list(delta[action]) {
				details = append(details, Detail{Action: action, Text: label + fact.NameOf(member)})
			}
		}
	}
	return details
}

func showField(f fact.Fact, field string) string {
	switch value := fact.Value(f, field).(type) {
	case nil:
		return ""
	case float64:
		return text.Number(value)
	case []any:
		return joinNames(value, " + ")
	default:
		return fmt.Sprint(value)
	}
}
