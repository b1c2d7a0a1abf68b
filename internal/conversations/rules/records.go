package rules

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

// subject returns the id of what a call is about: its first argument that is named like one, or "".
// One that the tool's name speaks of, as cancel_order does of order_id, comes before the rest.
func (c *call) subject() string {
	if c.about == nil {
		c.about = new(c.findSubject())
	}
	return *c.about
}

func (c *call) findSubject() (id string) {
	for name, value := range lazyjson.Of(c.Arguments).Members() {
		words := text.Words(name)
		if len(words) == 0 || !identifying[words[len(words)-1]] || len(value.Str()) < 2 {
			continue
		}
		if strings.Contains(text.Lower(c.Name), words[0]) {
			return value.Str()
		}
		id = cmp.Or(id, value.Str())
	}
	return id
}

var identifying = text.SetOf("id number no code reference ref key order booking reservation ticket invoice")

// recordOf returns what the latest earlier result says of a call's subject. It is missing if none does, or if a write came since.
func (a *analysis) recordOf(c *call) lazyjson.Value {
	id := c.subject()
	for i := len(a.calls) - 1; i >= 0 && id != ""; i-- {
		earlier := &a.calls[i]
		if earlier.result == nil || earlier.result.index > c.by.index || earlier.failed() {
			continue
		}
		isAboutIt := strings.Contains(earlier.Arguments, id)
		if isAboutIt || strings.Contains(earlier.result.Text, id) {
			whole := lazyjson.Of(earlier.result.Text).Embedded()
			if record := objectWith(whole, id); record.Exists() {
				return record
			}
			if isAboutIt && (whole.IsObject() || earlier.writes) {
				return whole
			}
		}
	}
	return lazyjson.Value{}
}

// objectWith returns the outermost object that has an id as one of its own values.
func objectWith(v lazyjson.Value, id string) lazyjson.Value {
	for _, member := range v.Members() {
		if member.Str() == id {
			return v
		}
	}
	for _, member := range v.Members() {
		if found := objectWith(member, id); found.Exists() {
			return found
		}
	}
	for item := range v.Items() {
		if found := objectWith(item, id); found.Exists() {
			return found
		}
	}
	return lazyjson.Value{}
}

// resultsBefore returns each tool's latest good result before a message, decoded if it is JSON.
func (a *analysis) resultsBefore(m *entry) any {
	latest := map[string]string{}
	for i := range a.calls {
		if c := &a.calls[i]; c.result != nil && c.result.index < m.index && !c.failed() {
			latest[c.Name] = c.result.Text
		}
	}
	results := map[string]any{}
	for name, result := range latest {
		results[name] = decoded(result)
		if results[name] == nil {
			results[name] = result
		}
	}
	return results
}

// decoded returns nil for what is not JSON.
func decoded(source string) (value any) {
	_ = json.Unmarshal([]byte(source), &value)
	return value
}
