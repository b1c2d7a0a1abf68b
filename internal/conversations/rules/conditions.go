package rules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
	"github.com/septet/septet/internal/detect/prose"
)

// condition is a sentence that ties a deed to the state of a record.
type condition struct {
	// deed is nil if the sentence has no verb of its own, as in "the order must be pending".
	deed *deed
	// states are in lower case, with spaces. With only, the deed needs one of them. Otherwise each rules it out.
	states   []string
	only     bool
	noun     string
	sentence string
}

const (
	participle = `(?P<deed>\w+ed|sent|paid)`
	stateWords = `(?P<state>[a-z]+(?:[ _-][a-z]+)?(?:,? or [a-z]+(?:[ _-][a-z]+)?)?)`
	itsStatus  = `(?:its|their|the|the \w+'?s?) (?:status|state) (?:is|must be) `
	ending     = `(?: ?[,;.(]|$| and )`
)

// conditionForms are matched against a sentence in lower case with no quotation marks. The first that fits counts.
var conditionForms = []struct {
	only    bool
	pattern func() *regexp.Regexp
}{
	{true, text.Pattern(`(?P<noun>\w+) (?:can|may) only be ` + participle +
		` (?:if|when|while) (?:` + itsStatus + `|it is |they are )(?:still )?` +
		stateWords + ending)},
	{true, text.Pattern(`^only ` + stateWords + ` (?P<noun>\w+) (?:can|may) be ` + participle)},
	{true, text.Pattern(`^(?:an? )?non[- ]` + stateWords + ` (?P<noun>\w+) (?:cannot|can not|cant) be ` + participle)},
	{true, text.Pattern(`only (?:works |allowed |possible |valid )?(?:for|on) ` + stateWords + ` (?P<noun>\w+s)` + ending)},
	{true, text.Pattern(`only (?:works |allowed |possible )?(?:if|when|while) (?:` + itsStatus + `|the (?P<noun>\w+) is )(?:still )?` +
		stateWords + ending)},
	{true, text.Pattern(`^(?:the )?(?P<noun>\w+) (?:status )?must be (?:in )?` + stateWords + ending)},
	{true, text.Pattern(`^(?:cancel|modify|return|exchange|refund|update)s? (?:some items of )?an? ` +
		`(?P<state>\w+ed|pending|open|active) (?P<noun>\w+)` + ending)},
	{false, text.Pattern(`^(?:an? )?(?:already )?` + stateWords + ` (?P<noun>\w+) (?:cannot|can not|cant|may not|must not) be ` +
		participle + ending)},
	{false, text.Pattern(`^(?:do not|dont|never) (?:use|call) (?:this |it )?(?:for|on) (?:an? )?(?P<noun>\w+) ` +
		`that (?:is|are) (?:already )?` + stateWords + ending)},
	{false, text.Pattern(`(?:cannot|cant|never|do not|must not) (?P<deed>\w+) (?:an? )?(?:already )?` +
		stateWords + ` (?P<noun>\w+)` + ending)},
	{false, text.Pattern(`(?P<noun>\w+) (?:cannot|can not|cant) be ` + participle + ` (?:once|after|if|when) ` +
		`(?:` + itsStatus + `|it is |it has been |it has |they are |they have )?` + stateWords + ending)},
}

var (
	unquoted  = strings.NewReplacer("'", "", `"`, "", "`", "", "*", "", "’", "")
	spaced    = strings.NewReplacer("_", " ", "-", " ")
	separator = text.Pattern(`,? or `)
)

// conditionsIn returns the conditions that a description, a prompt or a refusal states. One with an exception is left out.
func conditionsIn(source string) (conditions []condition) {
	for _, sentence := range prose.Sentences(source) {
		lower := strings.TrimPrefix(strings.TrimLeft(unquoted.Replace(text.Lower(sentence.Text)), "-• "), "error: ")
		if text.ContainsAny(lower, "unless", "except", "without") {
			continue
		}
		for _, form := range conditionForms {
			match := form.pattern().FindStringSubmatch(lower)
			if match == nil {
				continue
			}
			part := func(name string) string {
				if i := form.pattern().SubexpIndex(name); i >= 0 {
					return match[i]
				}
				return ""
			}
			found := condition{deed: deedIn(part("deed")), only: form.only, sentence: sentence.Text}
			found.noun = strings.TrimSuffix(part("noun"), "s")
			found.states = separator().Split(spaced.Replace(part("state")), -1)
			if found.deed != nil || part("deed") == "" {
				conditions = append(conditions, found)
			}
			break
		}
	}
	return conditions
}

// lifeStages are the states for which a record's status can stand in, when a sentence does not say which field it means.
var lifeStages = text.SetOf("pending open active draft new unpaid processing")

// brokenBy returns the field of a record that rules the deed out, and its value.
func (c condition) brokenBy(record lazyjson.Value) (field, value string) {
	status := ""
	for name, member := range record.Members() {
		if member.IsObject() || member.IsArray() {
			continue
		}
		key, state := spaced.Replace(text.Snake(name)), spaced.Replace(text.Lower(member.Text()))
		isNamed := slices.Contains(c.states, strings.TrimPrefix(key, "is "))
		isOpposite := slices.Contains(c.states, "non "+key)
		switch {
		case slices.Contains(c.states, state), isNamed && member.True(), isOpposite && state == "false":
			if c.only {
				return "", ""
			}
			return name, member.Text()
		case c.only && isNamed && state == "false":
			return name, state
		case strings.HasSuffix(key, "status") || key == "state":
			status = name
		}
	}
	isStage := lifeStages[c.states[0]] || strings.HasSuffix(c.states[0], "ed")
	if c.only && isStage && status != "" {
		return status, record.GetStr(status)
	}
	return "", ""
}
