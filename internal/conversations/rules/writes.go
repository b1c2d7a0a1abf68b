package rules

import (
	"reflect"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

func duplicateWrites(a *analysis, rule *Rule) {
	var last *call
	reported := false
	for i := range a.calls {
		c := &a.calls[i]
		if !c.wrote() || c.result == nil {
			continue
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
	if c.Name != earlier.Name {
		return false
	}
	if c.Arguments != earlier.Arguments && (c.arguments() == nil || !reflect.DeepEqual(c.arguments(), earlier.arguments())) {
		return false
	}
	if c.deed != nil && !c.deed.adds || c.deed == nil && c.result.Text == earlier.result.Text {
		return false
	}
	between := a.messages[earlier.by.index:c.by.index]
	return !strings.Contains(text.Lower(c.result.Text), "already") && !slices.ContainsFunc(between, func(m entry) bool {
		return m.IsHuman() && askingAgain.Any(text.Words(m.Text))
	})
}

var askingAgain = text.SetOf("again another more second resend twice too also same retry didn haven never")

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
