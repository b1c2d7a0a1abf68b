package rules

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

func duplicateWrites(a *analysis, rule *Rule) {
	var last *call
	reported := false
	for i := range a.calls {
		c := &a.calls[i]
		if !c.wrote() || c.result == nil {
			continue
		}
		if last != nil && last.Name != c.Name && c.deed != nil && c.deed.isIn("send") {
			continue // a notice between two refunds does not make the second right
		}
		if last == nil || !a.repeats(c, last) {
			last, reported = c, false
			continue
		}
		if !reported {
			title := "Called " + c.Name + " again with the same arguments, and it took effect again"
			a.report(rule, c.by, Finding{Title: title, Evidence: a.callEvidence(c), Tool: c.Name, Group: c.Name})
		}
		last, reported = c, true
	}
}

// repeats reports whether a write does again what an earlier one did, unasked.
func (a *analysis) repeats(c, earlier *call) bool {
	if c.Name != earlier.Name || c.deed != nil && !c.deed.adds {
		return false
	}
	if c.Arguments != earlier.Arguments && (c.request() == nil || !reflect.DeepEqual(c.request(), earlier.request())) {
		return false
	}
	if c.result.Text == earlier.result.Text && (c.deed == nil || c.namesWhatItMade()) {
		return false
	}
	if strings.HasPrefix(c.Name, "add") && a.askedForSeveral(earlier) {
		return false
	}
	between := a.messages[earlier.by.index:c.by.index]
	return !strings.Contains(text.Lower(c.result.Text), "already") && !slices.ContainsFunc(between, func(m entry) bool {
		return m.IsHuman() && askingAgain.Any(text.Words(m.Text))
	})
}

// askedForSeveral reports whether the user's last message before a call gives a count. A basket may be filled one item at a time.
func (a *analysis) askedForSeveral(c *call) bool {
	for i := c.by.index - 1; i >= 0; i-- {
		if m := &a.messages[i]; m.IsHuman() {
			return counts.Any(text.Words(m.Text))
		}
	}
	return false
}

var counts = text.SetOf("two three four five couple pair both twice 2 3 4 5")

// request returns a call's arguments without the key that a caller makes up for each try.
func (c *call) request() map[string]any {
	arguments := c.arguments()
	maps.DeleteFunc(arguments, func(name string, _ any) bool { return strings.HasPrefix(text.Lower(name), "idempotency") })
	return arguments
}

// namesWhatItMade reports whether a result has an id of its own. If two have the same, only one thing was made.
func (c *call) namesWhatItMade() bool {
	for name, value := range lazyjson.Of(c.result.Text).Members() {
		key := text.Snake(name)
		isOwnID := key == "id" || strings.HasSuffix(key, "_id") && c.deed.isIn(key)
		if isOwnID && !strings.Contains(c.Arguments, value.Raw()) {
			return true
		}
	}
	return false
}

var askingAgain = text.SetOf("again another more second resend twice two extra too also same retry didn haven never")

func leftHalfDone(a *analysis, rule *Rule) {
	var written *call
	for i := range a.calls {
		switch c := &a.calls[i]; {
		case c.writes:
			written = c
		case c.handsOver && written != nil && written.failed():
			title := "Handed over after " + written.Name + " was refused"
			a.report(rule, c.by, Finding{Title: title, Evidence: a.callEvidence(c), Tool: written.Name, Group: written.Name})
			return
		}
	}
}
