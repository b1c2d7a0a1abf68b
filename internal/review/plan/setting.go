package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/fact"
)

func describeGrant(step *Step, pair fact.Pair, audit bool) {
	grant := pair.Latest().(*fact.Grant)
	step.Name = transition(pair, func(g *fact.Grant) string { return g.Text })
	isRestated := step.Action == fact.Changed && pair.Access == "" && step.Name == grant.Text
	if !isRestated {
		step.Summary = join(grant.Rule, when(!audit && grant.Breadth != "harmless", string(pair.Access)))
	}
}

func describeServer(step *Step, pair fact.Pair) {
	step.Summary = ifMoved(pair, func(s *fact.Server) string { return join(cmp.Or(s.URL, s.Command), when(s.Disabled, "disabled")) })
	for _, action := range lostThenGained {
		variables := joinNames(object(pair.Delta("variables"))[action], ", ")
		if variables != "" && step.Action == fact.Changed {
			step.Details = append(step.Details, Detail{Action: action, Text: "is given " + variables})
		}
	}
}

func showHook(h *fact.Hook) string {
	limits := join(h.Matcher, h.Condition)
	remark := cmp.Or(h.Fault, when(h.Blocks, "can block"))
	return when(limits != "", limits+": ") + h.Command + when(remark != "", " ("+remark+")")
}

func showModel(m *fact.Model) string {
	if m.InputPrice == nil {
		return m.Model + " (no price)"
	}
	return fmt.Sprintf("%s ($%s/M in)", m.Model, text.Number(*m.InputPrice))
}

func showLimit(l *fact.Limit) string {
	if l.Value != nil {
		return text.Number(*l.Value)
	}
	return either(l.Unlimited, "no limit", "set elsewhere")
}

var credentialWords = text.SetOf("password passphrase secret token key auth credential credentials")

func describeMembers(pair fact.Pair, members []string) string {
	if pair.Action() != fact.Changed {
		return text.Clip(strings.Join(members, ", "), 200)
	}
	was := pair.Was.(*fact.Setting).Members
	only := func(these, others []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(these), func(name string) bool { return slices.Contains(others, name) }), ", ")
	}
	gained, lost := only(members, was), only(was, members)
	return join(when(gained != "", "gains "+gained), when(lost != "", "loses "+lost))
}

// describeSetting leaves out a value that may be a password too weak to be masked.
func describeSetting(pair fact.Pair) string {
	if members := pair.Latest().(*fact.Setting).Members; members != nil {
		return describeMembers(pair, members)
	}
	value := ifMoved(pair, func(s *fact.Setting) string {
		isShown := !s.Variable && !credentialWords.Any(text.Words(s.Name))
		return cmp.Or(s.Host, when(isShown, text.Clip(s.Value, 60)))
	})
	if value == "" && pair.Action() == fact.Changed {
		value = "its value changes"
	}
	return join(value, when(pair.Latest().(*fact.Setting).Class == "", "not judged"))
}
