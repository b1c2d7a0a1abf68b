package trend

import (
	"errors"
	"maps"
	"math/bits"
	"time"

	"github.com/septet/septet/internal/base/chance"
)

// Sums are conversations added up in a form that a server can keep, and from which it can take one out again.
// They hold no text but the names of tools.
type Sums struct {
	*Group
	// Reach is by problem.
	Reach map[string]*Reach
}

// Reach is whom a problem touched, and how gravely.
type Reach struct {
	// Ranks counts its conversations by rules.Severity.Rank. Latest is a time that none of a rank is after.
	Ranks  [4]int
	Latest [4]time.Time

	// users counts the conversations of each user whose hash ends in at least level zero bits. At level 0 that is every user.
	users map[uint32]int
	level int
}

// maxSampled is how many users of one problem are kept when sums are encoded. Beyond it, their number is an estimate.
const maxSampled = 256

// NewSums returns sums of nothing.
func NewSums() Sums { return Sums{Group: NewGroup(""), Reach: map[string]*Reach{}} }

// SumsOf returns the sums of one conversation. user is a hash of its scope, or 0.
func SumsOf(o Observation, user uint32) Sums {
	s := NewSums()
	s.Add(o)
	for id, hit := range o.Hits {
		reach := s.reachOf(id)
		reach.Ranks[hit.Example.Severity.Rank()] = 1
		if user != 0 {
			reach.users[user] = 1
		}
	}
	return s
}

func (s Sums) reachOf(id string) *Reach {
	if s.Reach[id] == nil {
		s.Reach[id] = &Reach{users: map[uint32]int{}}
	}
	return s.Reach[id]
}

// Users counts them.
func (r *Reach) Users() int { return len(r.users) << r.level }

// Gravest returns the highest rank that any conversation has.
func (r *Reach) Gravest() (gravest int) {
	for rank, count := range r.Ranks {
		if count > 0 {
			gravest = rank
		}
	}
	return gravest
}

func (r *Reach) isSampled(user uint32) bool { return bits.TrailingZeros32(user) >= r.level }

func (r *Reach) raiseTo(level int) {
	if level > r.level {
		r.level = level
		maps.DeleteFunc(r.users, func(user uint32, _ int) bool { return !r.isSampled(user) })
	}
}

// Encode writes the sums as a row of numbers. They are stored, so the order never changes.
// JSON would take ten times as long to read, and a report reads a year of them.
func (s Sums) Encode() []byte {
	var e encoder
	e.times(s.First, s.Last)
	for _, samples := range []map[string]chance.Sample{s.Chances, s.Measures} {
		e.whole(len(samples))
		for name, sample := range samples {
			e.name(name)
			e.numbers(sample.Count, sample.Sum, sample.Squares)
		}
	}
	e.whole(len(s.Hits))
	for id, h := range s.Hits {
		e.name(id)
		e.numbers(h.Count, h.Sum, h.Squares, h.Products, h.Harm)
		e.times(h.First, h.Last)
		reach := s.Reach[id]
		for len(reach.users) > maxSampled {
			reach.raiseTo(reach.level + 1)
		}
		e.whole(reach.Ranks[:]...)
		e.whole(reach.level, len(reach.users))
		for user, count := range reach.users {
			e.whole(int(int32(user)), count)
		}
	}
	return e
}

// ErrDamaged means that some bytes are not what Encode wrote.
var ErrDamaged = errors.New("the sums of its problems are damaged")

// Apply adds encoded sums if sign is 1, and takes them out if it is -1. Taking out leaves the first and last times as they are.
func (s Sums) Apply(encoded []byte, sign int) error {
	d := &decoder{rest: encoded}
	first, last := d.time(), d.time()
	s.First, s.Last = earlier(s.First, first), later(s.Last, last)
	for _, samples := range []map[string]chance.Sample{s.Chances, s.Measures} {
		for range d.length() {
			name := d.name()
			sample := samples[name]
			sample.Join(d.sample(sign))
			samples[name] = sample
			if sample.Count <= 0 {
				delete(samples, name)
			}
		}
	}
	for range d.length() {
		s.applyHits(d, sign)
	}
	if d.isDamaged {
		return ErrDamaged
	}
	return nil
}

func (s Sums) applyHits(d *decoder, sign int) {
	id := d.name()
	more := Hits{Sample: d.sample(sign), Products: d.number(sign), Harm: d.number(sign), First: d.time(), Last: d.time()}
	hits := s.Hits[id].with(more)
	s.Hits[id] = hits
	reach := s.reachOf(id)
	for rank := range reach.Ranks {
		if count := d.whole(); count > 0 {
			reach.Ranks[rank] += sign * count
			reach.Latest[rank] = later(reach.Latest[rank], more.Last)
		}
	}
	reach.raiseTo(d.whole())
	for range d.length() {
		user, count := uint32(d.whole()), d.whole()
		if !reach.isSampled(user) {
			continue
		}
		reach.users[user] += sign * count
		if sign < 0 && reach.users[user] <= 0 {
			delete(reach.users, user)
		}
	}
	if hits.Count <= 0 {
		delete(s.Hits, id)
		delete(s.Reach, id)
	}
}
