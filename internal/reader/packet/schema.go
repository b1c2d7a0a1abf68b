package packet

import (
	"strings"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons/lessonfile"
)

type schema = map[string]any

// object returns the strict kind of schema that providers require for structured output.
// A model writes the fields in the order given, so evidence can be put before judgement.
func object(order string, properties schema) schema {
	return schema{"type": "object", "properties": properties, "required": strings.Fields(order), "additionalProperties": false}
}

func listOf(item schema) schema { return schema{"type": "array", "items": item} }

func oneOf[T ~string](values ...T) schema { return schema{"type": "string", "enum": values} }

var (
	aString   = schema{"type": "string"}
	anInteger = schema{"type": "integer"}
)

// changeSchema is the same for every reviewer and for the second look, since it is part of what a provider caches.
func changeSchema() schema {
	severity := oneOf(finding.SeverityNames[finding.Nit:]...)
	return object("findings verdicts", schema{
		"findings": listOf(object("file line quote quote_file issue rule severity recommendation", schema{
			"file": aString, "line": anInteger, "quote": aString, "quote_file": aString,
			"issue": aString, "rule": aString, "severity": severity, "recommendation": aString,
		})),
		"verdicts": listOf(object("candidate reason verdict severity", schema{
			"candidate": anInteger, "reason": aString, "verdict": oneOf(confirmed, refuted, duplicate), "severity": severity,
		})),
	})
}

func conversationSchema() schema {
	return object("findings goal proposals", schema{
		"goal": object("reason outcome", schema{"reason": aString, "outcome": oneOf(Met, NotMet, Unclear)}),
		"findings": listOf(object("turn quote issue rule severity topic recommendation lesson category", schema{
			"turn": anInteger, "quote": aString, "rule": oneOf(conversationRules...), "issue": aString, "recommendation": aString,
			"severity": oneOf(rules.Info, rules.Warning, rules.Critical),
			"topic":    aString, "lesson": aString, "category": oneOf(lessonfile.Categories...),
		})),
		"proposals": listOf(object("turn quote title markdown", schema{
			"turn": anInteger, "quote": aString, "title": aString, "markdown": aString,
		})),
	})
}
