package reviewer

import (
	"slices"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/fact"
)

// The profiles.
const (
	Everyday = "everyday" // applies to every fact
	Governed = "governed" // applies only to governed facts
)

// Policy is one entry of policies.json.
type Policy struct {
	ID      string `json:"id"`
	Summary string `json:"summary"`
	Check
	// Also applies the policy to other kinds of fact, or in other ways.
	Also []*Check `json:"also"`
	// Derive fills in the fields of facts that hold this policy's judgement. Only a built-in policy can have it.
	Derive         []*Check `json:"derive"`
	Reason         string   `json:"reason"`
	Recommendation string   `json:"recommendation"`
	Frameworks     []string `json:"frameworks"`
	Fixes          []*Fix   `json:"fixes"`
	// Floor makes every case a floor.
	Floor bool `json:"floor"`
	// Leak makes each of the policy's blockers record a security event.
	Leak bool `json:"leak"`

	// Source is the reviewer whose folder the policy is in.
	Source *Reviewer `json:"-"`
}

// Check judges one kind of fact.
type Check struct {
	On      string         `json:"on"`
	Profile string         `json:"profile"`
	Where   *document.Node `json:"where"`
	Each    string         `json:"each"`
	Cases   []*Case        `json:"cases"`
	Node    *document.Node `json:"-"`

	where condition
}

// Case is one way to fail a check. The first that matches wins.
type Case struct {
	Name     string           `json:"name"`
	Severity finding.Severity `json:"severity"`
	Floor    bool             `json:"floor"`
	When     *document.Node   `json:"when"`
	Message  string           `json:"message"`
	// About names the offending item, so that another one is another finding.
	About string `json:"about"`
	// Once merges the findings for which it gives the same text into the first, which points at the others.
	Once string `json:"once"`
	// Formerly is what the fingerprint was made from, if a stored decision may name the finding by that.
	Formerly []string `json:"formerly"`
	Pointer
	Related        []Pointer `json:"related"`
	Reason         string    `json:"reason"`
	Recommendation string    `json:"recommendation"`
	// Set holds the fields that a case of a "derive" list fills in.
	Set  *document.Node `json:"set"`
	Node *document.Node `json:"-"`

	when  condition
	fixes []*Fix
}

// Pointer says which source text a finding underlines, and what it says there.
type Pointer struct {
	At    string `json:"at"`
	Label string `json:"label"`
	// Each is a list of steps, for a related place: every one is pointed at, with its own text unless there is a label.
	Each string `json:"each"`
}

// Checks returns the policy's own check and those under "also".
func (p *Policy) Checks() []*Check { return append([]*Check{&p.Check}, p.Also...) }

// appliesTo reports whether the check's profile covers a pair.
func (c *Check) appliesTo(pair fact.Pair) bool {
	return c.Profile != Governed || pair.Latest().Head().Governed || pair.Was != nil && pair.Was.Head().Governed
}

// Profiles returns the profiles that the policy has a check for.
func (p *Policy) Profiles() []string {
	var profiles []string
	for _, check := range p.Checks() {
		profiles = append(profiles, check.Profile)
	}
	slices.Sort(profiles)
	return slices.Compact(profiles)
}

// Standard returns the highest severity of the policy's cases, and whether any of them is a floor.
func (p *Policy) Standard() config.Standard {
	var standard config.Standard
	for _, check := range p.Checks() {
		for _, c := range check.Cases {
			standard.Severity = max(standard.Severity, c.Severity)
			standard.Floor = standard.Floor || c.Floor
		}
	}
	return standard
}
