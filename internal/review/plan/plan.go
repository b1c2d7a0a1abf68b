// Package plan puts a change into words: the steps that open every review. Start with Of.
package plan

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/fact"
)

// Step is one line of the plan: something that the change does to the agent.
type Step struct {
	Action  string   `json:"action"`
	Kind    string   `json:"kind"`
	Name    string   `json:"name"`
	Owner   string   `json:"owner,omitempty"`
	Summary string   `json:"summary"`
	Details []Detail `json:"details,omitempty"`
	File    string   `json:"file"`
	Line    int      `json:"line"`
	// Tokens and Cents are what every call of an agent sends, before and after. Cents are null without a price.
	Tokens *Move `json:"tokens,omitempty"`
	Cents  *Move `json:"cents,omitempty"`
	// DecisionCents is the cost of the mean conversation, where logs were given.
	DecisionCents *Move `json:"decision_cents,omitempty"`
}

// Move is a number before and after. It is null on a side that has none.
type Move struct {
	Was any `json:"was"`
	Now any `json:"now"`
}

// Detail is a sentence or parameter that came, went or changed.
type Detail struct {
	Action string `json:"action"`
	Text   string `json:"text"`
	// Binding marks a sentence with "never", "always", "must" or the like.
	Binding bool `json:"binding,omitempty"`
}

// Kinds are in the order of the plan. The other kinds show only as findings.
var Kinds = strings.Fields(`pack tool grant server hook setting decision gate rule intent
	model model_profile limit option cut budget economics
	guardrail sandbox switch role skill prompt reply schema envelope playbook audit_policy control record promotion
	reviewer review_setting agent`)

// Of says what a change does, whether or not anything is wrong with it.
func Of(c *fact.Change) []Step {
	steps := []Step{}
	skillSteps := map[string]int{} // by file
	for _, pair := range c.Pairs {
		h := pair.Latest().Head()
		if !slices.Contains(Kinds, h.Kind) {
			continue
		}
		step := Describe(pair, c.Audit)
		switch {
		case saysNothing(step, pair):
			continue
		case h.Kind == "skill":
			skillSteps[h.File] = len(steps)
		case h.Kind == "prompt" && h.ID == h.Owner && strings.HasPrefix(h.Owner, "skill"):
			// A skill's body is a prompt, but people think of the two as one.
			step.Kind = "skill"
			if i, ok := skillSteps[h.File]; ok {
				skill := &steps[i]
				skill.Summary = strings.TrimSuffix(step.Summary+"; "+skill.Summary, "; ")
				skill.Details = append(skill.Details, step.Details...)
				continue
			}
		}
		steps = append(steps, step)
	}
	slices.SortStableFunc(steps, func(a, b Step) int { return slices.Index(Kinds, a.Kind) - slices.Index(Kinds, b.Kind) })
	return steps
}

// saysNothing reports whether a step is left out of the plan.
func saysNothing(step Step, pair fact.Pair) bool {
	if step.Action == fact.Changed {
		return step.Summary == "" && len(step.Details) == 0
	}
	if s, ok := pair.Latest().(*fact.Setting); ok {
		isNamedByServer := s.OfServer && s.Variable && s.Class == ""
		return isNamedByServer || s.Incidental && pair.WithOwner
	}
	return step.Kind == "limit" && strings.HasSuffix(step.Summary, "set elsewhere")
}

// Describe puts one pair into words. In an audit nothing is said to have moved.
func Describe(pair fact.Pair, audit bool) Step {
	h := pair.Latest().Head()
	step := Step{Action: pair.Action(), Kind: h.Kind, Name: h.Name, File: h.File, Line: h.Line}
	firstWord, _, _ := strings.Cut(h.Name, " ")
	if !strings.Contains(h.Owner, `"`+firstWord) { // or the name already says whose it is
		step.Owner = h.Owner
	}
	describe(&step, pair, audit)
	if step.Action == fact.Changed && pair.Was.Head().Name != h.Name && h.Kind != "grant" {
		step.Summary = join("renamed from "+pair.Was.Head().Name, step.Summary)
	}
	return step
}

func describe(step *Step, pair fact.Pair, audit bool) {
	switch latest := pair.Latest().(type) {
	case *fact.Tool:
		describeTool(step, pair)
	case *fact.Grant:
		describeGrant(step, pair, audit)
	case *fact.Server:
		describeServer(step, pair)
	case *fact.Hook:
		step.Summary = ifMoved(pair, showHook)
	case *fact.Setting:
		step.Summary = describeSetting(pair)
	case *fact.Model:
		step.Summary = ifMoved(pair, showModel)
	case *fact.Limit:
		step.Summary = ifMoved(pair, showLimit)
	case *fact.Option:
		step.Summary = ifMoved(pair, func(o *fact.Option) string { return o.Value })
	case *fact.Cut:
		step.Summary = strings.ReplaceAll(latest.Class, "_", " ")
	case *fact.Switch:
		step.Summary = ifMoved(pair, func(s *fact.Switch) string { return s.Feature + " " + either(s.On, "on", "off") })
	case *fact.Skill:
		step.Summary = when(step.Action != fact.Changed, text.Clip(latest.Description, 200))
		step.Details = sentences(pair, "description")
	case *fact.Prompt:
		describePrompt(step, pair, audit)
	case *fact.Reply:
		step.Summary = when(step.Action != fact.Changed, text.Clip(latest.Text, 200))
		step.Details = sentences(pair, "text")
	case *fact.Schema:
		step.Details = fieldDetails(pair, "fields", "field")
	case *fact.ReviewSetting:
		step.Summary = ifMoved(pair, func(s *fact.ReviewSetting) string { return s.Class + ": " + s.Value })
	case *fact.Agent:
		describeAgent(step, pair)
	case *fact.Hazard:
		step.Summary = latest.Class
	case *fact.HiddenText:
		step.Summary = latest.Technique
	default:
		describeFields(step, pair)
	}
}

// transition shows a value, or the old and the new with an arrow between them if they differ.
func transition[T fact.Fact](pair fact.Pair, show func(T) string) string {
	now := show(pair.Latest().(T))
	if was, ok := pair.Was.(T); ok && show(was) != now {
		return show(was) + " → " + now
	}
	return now
}

// ifMoved is like transition, but returns "" for a value that both sides have.
func ifMoved[T fact.Fact](pair fact.Pair, show func(T) string) string {
	if hasBothSides(pair) && show(pair.Was.(T)) == show(pair.Now.(T)) {
		return ""
	}
	return transition(pair, show)
}

func hasBothSides(pair fact.Pair) bool { return pair.Was != nil && pair.Now != nil }

// lostThenGained are the lists of a delta, in the order of the plan.
var lostThenGained = []string{fact.Removed, fact.Added}

// object and list unwrap a value in plain JSON types. They return nil for any other type.
func object(value any) map[string]any {
	unwrapped, _ := value.(map[string]any)
	return unwrapped
}

func list(value any) []any {
	unwrapped, _ := value.([]any)
	return unwrapped
}

// joinNames joins the names of a list's members.
func joinNames(members any, separator string) string {
	var all []string
	for _, member := range list(members) {
		all = append(all, fact.NameOf(member))
	}
	return strings.Join(all, separator)
}

func when(condition bool, s string) string { return either(condition, s, "") }

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// join joins the parts that are not empty with commas.
func join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}
