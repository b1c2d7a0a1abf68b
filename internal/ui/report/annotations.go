package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review"
)

// annotationsPerLevel is what GitHub shows of one step.
const annotationsPerLevel = 10

var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotations writes GitHub's workflow commands: one for a verdict other than
// ready, and one for each finding whose fingerprint has no comment of its own.
func Annotations(w io.Writer, r *review.Result, commented text.Set) error {
	var out strings.Builder
	used := map[string]int{}
	omitted := 0
	if r.Verdict != gate.Ready {
		used["error"]++
	}
	for _, m := range remarksOf(r) {
		if commented[m.Fingerprint] {
			continue
		}
		level := levels[m.kind].annotation
		used[level]++
		if used[level] > annotationsPerLevel {
			omitted++
			continue
		}
		at := m.Pushed
		where := fmt.Sprintf("file=%s,line=%d", commandProperty.Replace(string(escape(at.File))), max(at.Line, 1))
		if at.EndLine == at.Line && at.EndColumn > at.Column { // columns count only within one line
			where += fmt.Sprintf(",col=%d,endColumn=%d", at.Column, at.EndColumn)
		}
		message := fmt.Sprintf("%s\nWhy: %s\nFix: %s\nFingerprint: %s",
			oneLine(m.Issue), oneLine(m.Reason), oneLine(m.Recommendation), m.Fingerprint)
		title := escape(text.Clip("Septet "+m.kind+": "+m.Policy, 200))
		fmt.Fprintf(&out, "::%s %s,title=%s::%s\n", level, where, commandProperty.Replace(string(title)),
			commandData.Replace(logCommands.Replace(message)))
	}
	verdict := ""
	if r.Verdict != gate.Ready {
		grounds, _ := groundsOf(r)
		if omitted > 0 {
			grounds += fmt.Sprintf("; %d more than fit here are in the log", omitted)
		}
		verdict = fmt.Sprintf("::error title=Septet::%s: %s\n", r.Verdict, grounds)
	}
	_, err := io.WriteString(w, verdict+out.String())
	return err
}
