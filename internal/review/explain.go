package review

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/review/reviewer"
)

// Explanation is a page about a policy, a reviewer, a rule or a kind of fact. With none
// of them set, it is the index of the panel.
type Explanation struct {
	Panel    reviewer.Panel
	Reviewer *reviewer.Reviewer
	Policy   *reviewer.Policy
	Kind     *fact.Field
	// Rules are those for conversations, and Rule is the one asked for.
	Rules []rules.Rule
	Rule  *rules.Rule
	// Fires and Quiet are fixtures of the policy, so the examples are always tested.
	Fires, Quiet map[string][]byte
}

// ScannerSource returns a project's rules for conversations, with those that its lessons add.
type ScannerSource func(context.Context, *project.Project, rules.Options) (*rules.Scanner, error)

// Explain looks a name up. An empty one gives the index.
func Explain(ctx context.Context, proj *project.Project, name string, scannerOf ScannerSource) (*Explanation, error) {
	set, err := reviewersOf(ctx, proj)
	if err != nil {
		return nil, err
	}
	panel := set.Panel
	e := &Explanation{Panel: panel}
	e.Reviewer, e.Policy = panel.Policy(name)
	if e.Policy != nil {
		return e, e.findExamples()
	}
	e.Reviewer = panel.Owner(name)
	if e.Reviewer != nil { // a rule of a rubric is explained there
		return e, nil
	}
	scanner, err := scannerOf(ctx, proj, rules.Options{})
	if err != nil { // a broken configuration is reported where it is used
		if scanner, err = rules.New(config.Default(), rules.Options{}); err != nil {
			return nil, err
		}
	}
	e.Rules, e.Rule = scanner.Rules, scanner.Rule(name)
	if e.Rule != nil {
		return e, nil
	}
	names := slices.AppendSeq(slices.Concat(fact.Kinds(), scanner.IDs()), maps.Keys(panel.Standards()))
	for _, r := range panel {
		names = append(names, r.Name)
		if r.Name == strings.TrimSuffix(name, "-reviewer") {
			e.Reviewer = r
		}
	}
	if kind, ok := fact.Describe(name); ok {
		e.Kind = &kind
	}
	if name != "" && e.Reviewer == nil && e.Kind == nil {
		if err := set.FirstFault(); err != nil {
			return nil, err // the name may be in there
		}
		return nil, problem.New(
			fmt.Sprintf("no policy, rule, reviewer or kind of fact is called %q", name),
			cmp.Or(text.Suggest(name, names), "septet explain lists them"),
		)
	}
	return e, nil
}

func (e *Explanation) findExamples() error {
	set, err := e.Policy.Source.GoldenSet()
	for _, golden := range slices.Backward(set) {
		if slices.ContainsFunc(golden.Findings, func(f reviewer.Expected) bool { return f.Policy == e.Policy.ID }) {
			e.Fires = golden.Files
		}
		if slices.Contains(golden.NearMisses, e.Policy.ID) {
			e.Quiet = golden.Files
		}
	}
	return err
}
