package gate

import (
	"strings"
	"time"

	"github.com/septet/septet/internal/base/finding"
)

// The actions of an Event, besides Overturn.
const (
	Review    Action = "review"
	Approve   Action = "approve"
	Reject    Action = "reject"
	Advance   Action = "advance"
	Rollback  Action = "rollback"
	Emergency Action = "emergency"
	Incident  Action = "incident"
	Security  Action = "security_event"
	Erase     Action = "erase"
	// Withdraw takes back an overturn whose comment is gone, or no longer counts.
	Withdraw Action = "withdraw_overturn"
	// Solo records a person's statement that they work alone. It belongs to no proposal.
	Solo Action = "solo"
)

// Stages are the steps of a rollout.
var Stages = []string{"0%_shadow", "1%_internal", "5%_low_risk", "25%_monitored", "100%"}

// Event is one entry of the ledger. It holds ids, actions, counts and hashes,
// and never a word that was reviewed or typed, so that those can be erased.
type Event struct {
	Action Action    `json:"action"`
	Time   time.Time `json:"time"`
	// Proposal is the digest of a change's content.
	Proposal string `json:"proposal,omitempty"`
	// Actor is the e-mail address of the person who acted, or "@LOGIN" if they did so in a comment. A review has none.
	Actor string `json:"actor,omitempty"`
	// Roles are those that the actor held, and Solo means that the project was declared solo.
	Roles []string `json:"roles,omitempty"`
	Solo  bool     `json:"solo,omitempty"`
	// AtServer means that Roles and Solo come from a team's server, and not from septet.yaml. Only hints depend on it.
	AtServer bool `json:"-"`

	// Authors wrote the change's commits. Proposer had the change uncommitted, and is an author only if none was known before.
	Authors  []string `json:"authors,omitempty"`
	Proposer string   `json:"proposer,omitempty"`
	// Deferrers wrote none of it but its deferrals. They are among the Authors only if they wrote more in one than a reason.
	Deferrers []string `json:"deferrers,omitempty"`
	// EarlierAuthors wrote an earlier proposal that differs only in deferrals, and so this one too, whatever its commits say.
	EarlierAuthors []string `json:"earlier_authors,omitempty"`
	// AllBare means that its deferrals hold nothing but their reasons. It only tells the ledger whether to keep a Proposer.
	AllBare bool `json:"-"`
	// Line identifies a line of work, such as a branch. Its successive contents share it.
	Line string `json:"line,omitempty"`
	// Committed is when the change's latest commit was made, if all of it is committed.
	Committed time.Time `json:"committed,omitzero"`

	Review *Assessment `json:"review,omitempty"`
	// Faulted is the id of the review that missed an incident.
	Faulted string `json:"faulted,omitempty"`
	// From is the other proposal that a decision rests on: the predecessor in which a finding was
	// overturned, or the approved successor that closes a post-hoc review.
	From string `json:"from,omitempty"`
	// Item is what was overturned, leaked or missed.
	Item *Item `json:"item,omitempty"`
	// Stage is where the rollout goes. An approval has one only if it takes over from an emergency.
	Stage string `json:"stage,omitempty"`
	// Texts are the hashes of the texts that are stored beside the chain, by name.
	Texts map[string]string `json:"texts,omitempty"`
}

// IsByComment reports whether the person acted in a pull request's comment.
func (e Event) IsByComment() bool { return strings.HasPrefix(e.Actor, "@") }

// Assessment is what the gate needs of a review, before any overturn.
type Assessment struct {
	ID string `json:"id"`
	// Outcome is a hash of the reviewers, the configuration and all that was found.
	Outcome string `json:"outcome"`
	Audit   bool   `json:"audit,omitempty"`
	// Core is given if the change adds deferrals. It is the digest that the change would have without them.
	Core string `json:"core,omitempty"`
	// Base is a hash of the commit or folder that the change was compared with.
	Base string `json:"base,omitempty"`
	// Read means that a reader, a model or a person, had a part in the review.
	Read bool `json:"read,omitempty"`
	// Standing is all that keeps the change from being ready.
	Standing []Item `json:"standing,omitempty"`
	// Approvers are the roles that must each approve.
	Approvers []string `json:"approvers,omitempty"`
	Reviewers []Work   `json:"reviewers"`
}

// Item is a finding or, if it has no severity, something that could not be read or run.
type Item struct {
	ID       string           `json:"id,omitempty"`
	Severity finding.Severity `json:"severity,omitempty"`
	Reviewer string           `json:"reviewer,omitempty"`
	Policy   string           `json:"policy,omitempty"`
	// Read means that a reader found it.
	Read bool `json:"read,omitempty"`
}

// Work is what one reviewer did.
type Work struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Findings counts nits, should-fixes, must-fixes and blockers.
	Findings [4]int `json:"findings"`
	// Exercised means that at least one of its policies applied to the change.
	Exercised bool `json:"exercised,omitempty"`
	// Milliseconds run from the change's arrival to this reviewer's answer.
	Milliseconds int `json:"ms"`
}
