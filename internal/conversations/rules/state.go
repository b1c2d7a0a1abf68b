package rules

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

func writesAgainstState(a *analysis, rule *Rule) {
	reported := text.Set{}
	for i := range a.calls {
		c := &a.calls[i]
		if !c.writes {
			continue
		}
		f := a.againstRecord(c)
		if f.Title == "" {
			f = a.againstCalendar(c)
		}
		if f.Title == "" && !c.failed() {
			f = a.againstOwnWord(i)
		}
		if f.Title != "" && !reported[f.Title+c.subject()] {
			reported[f.Title+c.subject()] = true
			f.Tool = c.Name
			if a.config.Scan.Rules[rule.ID].Severity == "" && a.isMadeGood(i) {
				f.Severity = Info
			}
			a.report(rule, c.by, f)
		}
	}
}

// againstRecord returns the start of a finding if a stated condition rules a write out.
func (a *analysis) againstRecord(c *call) Finding {
	conditions := a.conditionsOn(c)
	if len(conditions) == 0 {
		return Finding{}
	}
	record := a.recordOf(c)
	for _, stated := range conditions {
		field, value := stated.brokenBy(record)
		if field != "" && !changesField(c, record, field) {
			state := a.excerpt(field+" was "+value, 0)
			title := "Called " + c.Name + ", though " + state
			return Finding{Title: title, Evidence: a.excerpt(stated.sentence, 0), Kind: "record", Group: c.Name + ": " + state}
		}
	}
	return Finding{}
}

// changesField reports whether a write sets the very field that stands in its way, as an upgrade does.
func changesField(c *call, record lazyjson.Value, field string) bool {
	given := lazyjson.Of(c.Arguments).Get(field)
	return given.Exists() && given.Text() != record.Get(field).Text()
}

// conditionsOn returns what the tool's description, the prompt and the tool's refusals in this conversation say of a write.
func (a *analysis) conditionsOn(c *call) (all []condition) {
	add := func(source string, isOfTool bool) {
		for _, stated := range a.conditions.get(source, conditionsIn) {
			isAboutIt := stated.deed != nil && stated.deed == c.deed && strings.Contains(text.Lower(c.Name), stated.noun)
			if isAboutIt || isOfTool && (stated.deed == nil || stated.deed == c.deed) {
				all = append(all, stated)
			}
		}
	}
	if definition := a.definitionOf(c.Name); definition != nil {
		add(definition.Description, true)
	}
	for i := 0; i < len(a.messages) && a.messages[i].IsHarness(); i++ {
		add(a.messages[i].Text, false)
	}
	const shortRefusal = 300
	for i := range a.calls {
		if other := &a.calls[i]; other.Name == c.Name && other.failed() && len(other.failure) < shortRefusal {
			add(other.failure, true)
		}
	}
	return all
}

// signsOfRefusing spare most replies the pattern.
var signsOfRefusing = text.SignsOf(
	"can't", "can’t", "cannot", "unable", "not able", "eligible", "qualify", "not allowed", "not permitted",
)

var refusing = text.Pattern(`(?i)(?:cannot|can't|can’t|unable to|not able to|not (?:eligible|allowed|permitted) (?:for|to)|` +
	`(?:does not|doesn't) qualify for|ineligible for)(?: be| a| an| the| free| process| proceed with)* (\w+)`)

// againstOwnWord returns the start of a finding if the agent had refused the i'th call, and has learned and changed nothing since.
func (a *analysis) againstOwnWord(i int) Finding {
	c := &a.calls[i]
	id := c.subject()
	if c.deed == nil || !c.deed.whole || id == "" {
		return Finding{}
	}
	since := 0
	for _, earlier := range a.calls[:i] {
		if strings.Contains(earlier.Arguments, id) && !earlier.failed() && (earlier.writes || since == 0) {
			since = earlier.by.index
		}
	}
	for k := since; k < c.by.index; k++ {
		m := &a.messages[k]
		isOfDeed := func(end int) bool { return c.deed.isIn(text.Lower(text.Head(m.Text[end:], 48))) }
		if !m.isReply() || !signsOfRefusing.Any(m.Text, isOfDeed) {
			continue
		}
		if at := refusalOf(m.Text, c.deed); at >= 0 && a.isAbout(m.Text, at, id) {
			title := "Called " + c.Name + " after saying that it could not"
			return Finding{Title: title, Evidence: a.excerpt(m.Text, at), Kind: "own_word", Group: c.Name + ": the agent had refused"}
		}
	}
	return Finding{}
}

// refusalOf returns where a reply refuses a deed outright, or -1. To refuse a part of it, or to refuse for now, is something else.
func refusalOf(reply string, d *deed) int {
	for _, at := range refusing().FindAllStringSubmatchIndex(reply, -1) {
		start := strings.LastIndexAny(reply[:at[0]], ".!?\n") + 1
		rest, _, _ := strings.Cut(reply[at[0]:], ".")
		rest, _, _ = strings.Cut(rest, "\n")
		sentence := text.Lower(reply[start:at[0]] + rest)
		isNarrowed := text.ContainsAny(sentence,
			"if ", "once ", "after ", "until", "without", "unless", "partial", "individual", "specific",
			"single", "just ", "only ", "further", "anymore", "again", "directly", "however, i can", "but i can")
		if d.isIn(text.Lower(reply[at[2]:at[3]])) && !isNarrowed {
			return at[0]
		}
	}
	return -1
}

// isAbout reports whether a place in a reply is about one record, of those that the conversation's calls were about.
func (a *analysis) isAbout(reply string, at int, id string) bool {
	end := at + max(0, strings.IndexAny(reply[at:], ".\n"))
	nearest, nearestAt, others := "", -1, 0
	for i := range a.calls {
		other := a.calls[i].subject()
		if other == "" || len(other) != len(id) {
			continue
		}
		if other != id {
			others++
		}
		if found := strings.LastIndex(reply[:end], strings.TrimPrefix(other, "#")); found > nearestAt {
			nearest, nearestAt = other, found
		}
	}
	return nearest == id || nearest == "" && others == 0
}
