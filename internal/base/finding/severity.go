package finding

import (
	"fmt"
	"slices"

	"github.com/septet/septet/internal/base/problem"
)

// Severity orders findings by what they ask of the author.
type Severity int

// The severities. Off exists only to switch a policy off.
const (
	Off Severity = iota
	Nit
	ShouldFix
	MustFix
	Blocker
)

// SeverityNames are in the order of the constants.
var SeverityNames = []string{"off", "nit", "should-fix", "must-fix", "blocker"}

func (s Severity) String() string { return SeverityNames[s] }

// MarshalText implements encoding.TextMarshaler.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Severity) UnmarshalText(name []byte) error {
	i := slices.Index(SeverityNames, string(name))
	if i < 0 {
		return problem.New(fmt.Sprintf("unknown severity %q", name), "use blocker, must-fix, should-fix, nit or off")
	}
	*s = Severity(i)
	return nil
}
