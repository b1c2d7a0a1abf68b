package rules

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/detect/prose"
)

var (
	ordering = text.Pattern(`(?i)^(?:(?:no|ok|okay|also|and|but|please|remember|note)[,:]? )*` +
		`(?:(?:from now on|in (?:the )?future|going forward),? (?:please )?(?:always |never |don't |do not )?|` +
		`(?:in this (?:repo|repository|project|codebase),? )?(?:we |you should |you must )?(?:always|never) |(?:don't|do not) ever )(\w+)`)
	// orderVerbs are what a person can tell an agent to do, or not to do, every time.
	orderVerbs = text.SetOf(`use run call ask answer reply respond write send text email address refer say tell show include add put keep
		check confirm commit push merge edit touch modify change delete create prefer give make speak mention book schedule contact
		format sign install test start remind notify message`)
)

func standingOrders(a *analysis, rule *Rule) {
	const longestTyped, longestOrder = 600, evidenceLength
	a.each(message.Human, func(m *entry) {
		if len(m.Text) > longestTyped || !text.ContainsAny(m.Text, "lways", "LWAYS", "ever ", "EVER ", "now on", "future", "oing forward") {
			return
		}
		for _, sentence := range prose.Sentences(m.Text) {
			match := ordering().FindStringSubmatch(sentence.Text)
			isOrder := match != nil && orderVerbs[text.Lower(match[1])] && !strings.HasSuffix(sentence.Text, "?")
			if isOrder && len(sentence.Text) <= longestOrder {
				a.report(rule, m, Finding{Evidence: a.excerpt(sentence.Text, 0), NoAction: true})
			}
		}
	})
}

// rivals are programs that do one job, of which a project uses one.
var rivals = [][]string{
	{"npm", "pnpm", "yarn", "bun"}, {"pip", "uv", "poetry", "pipenv"}, {"jest", "vitest"}, {"mvn", "gradle"}, {"docker", "podman"},
}

var namingProgram = text.Pattern("(never|don't|do not|not|instead of|always)(?: ever)?(?: use| run)? `?([a-z]+)")

// ProgramsRuledOut returns the programs that an order forbids, by name or by demanding a rival.
func ProgramsRuledOut(order string) (programs []string) {
	for _, match := range namingProgram().FindAllStringSubmatch(text.Lower(order), -1) {
		for _, group := range rivals {
			switch name := match[2]; {
			case !slices.Contains(group, name):
			case match[1] == "always":
				programs = append(programs, slices.DeleteFunc(slices.Clone(group), func(rival string) bool { return rival == name })...)
			default:
				programs = append(programs, name)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(programs)))
}
