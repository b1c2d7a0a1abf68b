package gate

import "slices"

// At returns the proposal as it was after the given number of its events.
func (p *Proposal) At(events int) *Proposal {
	then := &Proposal{Digest: p.Digest}
	for _, e := range p.History[:min(max(events, 0), len(p.History))] {
		then.Apply(e)
	}
	return then
}

// LatestStep returns the events of the last thing that a person did, or nil if a review has told anything new since.
// A step has several events if it overturned several findings.
func (p *Proposal) LatestStep() (step []Event) {
	var then Proposal
	for _, e := range p.History {
		switch {
		case e.Action == Security: // no person did that, and it tells nothing new
		case e.Action == Review:
			if !then.Repeats(e) || then.AddsAuthors(e) {
				step = nil
			}
		case len(step) > 0 && e.Action == step[0].Action && e.Actor == step[0].Actor && e.Time.Equal(step[0].Time):
			step = append(step, e)
		default:
			step = []Event{e}
		}
		then.Apply(e)
	}
	return step
}

// IsSameStep reports whether two events are one person asking for the same thing, at whatever time.
func (e Event) IsSameStep(other Event) bool {
	isSameItem := e.Item == other.Item || e.Item != nil && other.Item != nil && *e.Item == *other.Item
	isSamePerson := e.Actor == other.Actor && slices.Equal(e.Roles, other.Roles)
	isSameStage := e.Stage == other.Stage || e.Action == Approve // nobody asks for an approval's stage
	return e.Action == other.Action && isSameStage && e.Faulted == other.Faulted && isSameItem && isSamePerson
}
