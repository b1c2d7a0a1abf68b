package mcp

import (
	"cmp"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons/lessonfile"
)

// schemaOf derives a tool's input schema from its struct. Any other argument is refused.
func schemaOf[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err) // the structs are plain data
	}
	tighten("", schema)
	return schema
}

// longDescriptions are for the fields that have no jsonschema tag, because theirs would not fit on a line.
var longDescriptions = map[string]string{
	"paths":    "Log files or folders. The default is the logs that the server was started with, or else the workspace's.",
	"category": "Factual is about these people, behavioral is how to act, operational is what the system can do.",
	"severity": "For a change, nit to blocker; the default is the rule's own. For logs, info to critical.",
}

// tighten adds the limits that tags cannot state. A name means the same in every tool.
func tighten(name string, s *jsonschema.Schema) {
	if len(s.Types) == 2 { // a slice or a pointer may be null, but several clients take only one type
		s.Type, s.Types = s.Types[1], nil
	}
	s.Description = cmp.Or(s.Description, longDescriptions[name])
	between := func(least, most float64) { s.Minimum, s.Maximum = &least, &most }
	switch name {
	case "page":
		s.Minimum = new(1.0)
	case "turn", "line":
		s.Minimum = new(0.0)
	case "top":
		between(1, 200)
	case "sample":
		between(0, 20)
	case "conversation", "packet":
		s.MinLength = new(1)
	case "lesson":
		s.MaxLength = new(lessonfile.MaxLength / 2) // grounding would cut a longer one short
	case "markdown":
		s.MaxLength = new(pageSize / 2)
	case "answers":
		s.MinItems = new(1)
	case "side":
		s.Enum = choices("head", "base")
	case "category":
		s.Enum = choices(lessonfile.Categories...)
	case "severity":
		s.Enum = slices.Concat(choices(finding.SeverityNames[finding.Nit:]...), choices(rules.Info, rules.Warning, rules.Critical))
	}
	for name, property := range s.Properties {
		tighten(name, property)
	}
	if s.Items != nil {
		tighten("", s.Items)
	}
}

func choices[T ~string](values ...T) (enum []any) {
	for _, value := range values {
		enum = append(enum, string(value))
	}
	return enum
}
