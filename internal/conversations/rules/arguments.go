package rules

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
)

func invalidArguments(a *analysis, rule *Rule) {
	reported := text.Set{}
	for i := range a.calls {
		c := &a.calls[i]
		f := a.faultOf(c)
		if f.Title != "" && !reported[f.Group] {
			reported[f.Group] = true
			f.Tool, f.Evidence = c.Name, a.callEvidence(c)
			a.report(rule, c.by, f)
		}
	}
}

// faultOf returns the start of a finding about a call, with no title if the call is sound or cannot be judged.
func (a *analysis) faultOf(c *call) Finding {
	definition := a.definitionOf(c.Name)
	if definition == nil {
		// A coding agent loads tools as it goes, so only a failure shows that one was missing.
		isListWhole := !a.Partial && a.channel != message.Coding && !c.handsOver
		if len(a.Tools) > 0 && (c.failed() || isListWhole) {
			title := "Called " + c.Name + ", which is none of its tools"
			return Finding{Title: title, Kind: "unknown_tool", Group: c.Name + ": no such tool"}
		}
		return Finding{}
	}
	schema := a.compiled(definition.Schema)
	if schema == nil {
		return Finding{}
	}
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(cmp.Or(strings.TrimSpace(c.Arguments), "{}")))
	if err != nil {
		return Finding{Title: "The arguments of " + c.Name + " are not JSON", Kind: "not_json", Group: c.Name + ": not JSON"}
	}
	if fields, isObject := value.(map[string]any); isObject {
		// A strict model sends null for what it leaves out.
		maps.DeleteFunc(fields, func(name string, field any) bool { return field == nil && !slices.Contains(schema.Required, name) })
	}
	var invalid *jsonschema.ValidationError
	if !errors.As(schema.Validate(value), &invalid) {
		return Finding{}
	}
	breaches := Mask(strings.Join(breachesIn(invalid), "; "))
	return Finding{Title: text.Clip("Called "+c.Name+" with "+breaches, 200), Kind: "schema", Group: c.Name + ": " + breaches}
}

// breachesIn says which arguments break which rules, in order. It quotes no value.
func breachesIn(invalid *jsonschema.ValidationError) (breaches []string) {
	name := cmp.Or(strings.Join(invalid.InstanceLocation, "."), "arguments")
	switch broken := invalid.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range invalid.Causes {
			breaches = append(breaches, breachesIn(cause)...)
		}
		return slices.Compact(slices.Sorted(slices.Values(breaches)))
	case *kind.Required:
		return []string{strings.Join(broken.Missing, " and ") + " missing"}
	case *kind.Maximum:
		return []string{name + " over its maximum of " + broken.Want.RatString()}
	case *kind.Minimum:
		return []string{name + " under its minimum of " + broken.Want.RatString()}
	case *kind.AdditionalProperties:
		return []string{"the unknown argument " + strings.Join(slices.Sorted(slices.Values(broken.Properties)), ", ")}
	case *kind.Type:
		return []string{fmt.Sprintf("%s as %s, not %s", name, broken.Got, strings.Join(broken.Want, " or "))}
	case *kind.Enum:
		return []string{name + " not among its choices"}
	}
	return []string{name + " against its " + cmp.Or(strings.Join(invalid.ErrorKind.KeywordPath(), "."), "schema")}
}

// definitionOf returns the log's definition of a tool, or else the project's. It returns nil if neither has one.
func (a *analysis) definitionOf(name string) *message.ToolDefinition {
	tools := a.Tools
	if len(tools) == 0 && a.ProjectTools != nil && a.channel != message.Coding {
		tools = a.ProjectTools()
	}
	if i := slices.IndexFunc(tools, func(t message.ToolDefinition) bool { return t.Name == name }); i >= 0 {
		return &tools[i]
	}
	return nil
}

// compiled returns nil for a schema that is missing or broken.
func (s *Scanner) compiled(source string) *jsonschema.Schema {
	if source == "" {
		return nil
	}
	return s.schemas.get(source, func(source string) *jsonschema.Schema {
		const name = "urn:septet:tool"
		compiler := jsonschema.NewCompiler()
		compiler.UseLoader(jsonschema.SchemeURLLoader{}) // a log must not have files read
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(source))
		if err != nil || compiler.AddResource(name, document) != nil {
			return nil
		}
		schema, _ := compiler.Compile(name) // which is nil after an error
		return schema
	})
}
