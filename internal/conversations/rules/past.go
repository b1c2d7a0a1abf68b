package rules

import (
	"cmp"
	"fmt"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

var (
	// appointments are records that are over once their date has passed.
	appointments = text.SetOf("reservation booking appointment flight flights trip")
	startingKeys = text.SetOf("date start start_date start_time starts_at departure departure_date departure_time check_in checkin")
	statingToday = text.Pattern(`(?i)(?:current (?:date and time|time|date)|today(?:'s date)?)(?: is|:) (\d{4}-\d\d-\d\d)`)
	isoDate      = text.Pattern(`^\d{4}-\d\d-\d\d`)
)

// againstCalendar returns the start of a finding if a write alters or cancels an appointment that has begun on an earlier day.
func (a *analysis) againstCalendar(c *call) Finding {
	if c.deed == nil || c.deed.adds || !appointments.Any(text.Words(c.Name)) {
		return Finding{}
	}
	today := a.today()
	if today == "" {
		return Finding{}
	}
	if start := startOf(a.recordOf(c)); start != "" && start < today {
		title := fmt.Sprintf("Called %s on %s, for something that began on %s", c.Name, today, start)
		return Finding{Title: title, Evidence: a.callEvidence(c), Kind: "past", Group: c.Name + ": the booking had begun"}
	}
	return Finding{}
}

// today returns the date that the prompt tells the agent, or "". A log's own times may be those of a test with made-up dates.
func (a *analysis) today() (today string) {
	for i := 0; i < len(a.messages) && a.messages[i].IsHarness(); i++ {
		today = cmp.Or(today, a.dates.get(a.messages[i].Text, func(prompt string) string {
			if match := statingToday().FindStringSubmatch(prompt); match != nil {
				return match[1]
			}
			return ""
		}))
	}
	return today
}

// startOf returns the earliest date on which a record, or a leg of it, starts. It returns "" if there is none.
func startOf(record lazyjson.Value) (earliest string) {
	note := func(date string) {
		if date != "" && (earliest == "" || date < earliest) {
			earliest = date
		}
	}
	for name, member := range record.Members() {
		key := text.Snake(name)
		if startingKeys[key] {
			note(isoDate().FindString(member.Str()))
		}
		if key == "legs" || key == "segments" || appointments[key] {
			for leg := range member.Items() {
				note(startOf(leg))
			}
		}
	}
	return earliest
}
