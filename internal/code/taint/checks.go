package taint

import (
	"slices"

	"github.com/septet/septet/internal/code/library"
)

// check is something that is known of an origin, or of all data if there is none.
type check struct {
	origin *Origin
	marks  library.Marks
	trail  *Trail
	// equals are the strings of which it is known to be one.
	equals []string
}

// checks hold on every way to some point. They do not change once made, and nil is none.
type checks struct {
	items []check
	// vacuous means that the point may not be reached at all, so that it takes nothing from a meeting of ways.
	vacuous bool
}

// never is what follows from something that cannot happen.
var never = &checks{vacuous: true}

// maxChecks keeps a long function's checks cheap. The oldest are forgotten.
const maxChecks = 48

func (c *checks) all() []check {
	if c == nil {
		return nil
	}
	return c.items
}

// find returns what is known of an origin, which may be nothing.
func (c *checks) find(origin *Origin) check {
	for _, item := range c.all() {
		if item.origin == origin {
			return item
		}
	}
	return check{}
}

// has reports whether a mark holds for all data.
func (c *checks) has(marks library.Marks) bool {
	item := c.find(nil)
	return item.marks.Has(marks)
}

// and returns what is known when both hold.
func (c *checks) and(other *checks) *checks {
	switch {
	case other == nil || c == other || c == never:
		return c
	case c == nil || other == never:
		return other
	}
	items := slices.Clone(c.items)
	for _, added := range other.items {
		i := slices.IndexFunc(items, func(item check) bool { return item.origin == added.origin })
		if i < 0 {
			items = append(items, added)
			continue
		}
		if added.marks&^items[i].marks != 0 {
			items[i].marks |= added.marks
			items[i].trail = items[i].trail.followedBy(added.trail)
		}
		if added.equals != nil {
			items[i].equals = added.equals
		}
	}
	return &checks{items: items[max(0, len(items)-maxChecks):]}
}

// or returns what is known when either holds. It returns c itself if that loses nothing.
func (c *checks) or(other *checks) *checks {
	switch {
	case c == other || other != nil && other.vacuous:
		return c
	case c != nil && c.vacuous:
		return other
	// A way on which the configuration has switched the checks off does not count against them.
	case other.has(library.Optional) && !c.has(library.Optional):
		return c.excepted()
	case c.has(library.Optional) && !other.has(library.Optional):
		return other.excepted()
	}
	var kept []check
	lost := false
	for _, item := range c.all() {
		twin := other.find(item.origin)
		common := item.meet(twin)
		lost = lost || common.marks != item.marks || len(common.equals) != len(item.equals)
		if common.marks&^library.Excepted != 0 {
			kept = append(kept, common)
		}
	}
	if !lost {
		return c
	}
	return &checks{items: kept}
}

// orExcept is or for the ways out of a function that is there to check. A way on which a value is not tested at all is a special case.
func (c *checks) orExcept(other *checks) *checks {
	common := c.or(other)
	if common == never || c == never || other == never {
		return common
	}
	var kept []check
	for _, ways := range [][2]*checks{{c, other}, {other, c}} {
		for _, item := range ways[0].all() {
			if twin := ways[1].find(item.origin); item.isGuard() && !twin.marks.Has(library.Confining) {
				item.marks |= library.Excepted
				kept = append(kept, item)
			}
		}
	}
	if kept == nil {
		return common
	}
	return common.and(&checks{items: kept})
}

// guards reports whether any check is a test that was written out, and not only a finding that a value is empty.
func (c *checks) guards() bool { return slices.ContainsFunc(c.all(), check.isGuard) }

func (c check) isGuard() bool {
	return c.origin != nil && c.trail != nil && c.marks.Has(library.Confining|library.Tested)
}

// excepted returns the checks, noting that there is a way round them.
func (c *checks) excepted() *checks {
	lacksNote := func(item check) bool { return item.isGuard() && !item.marks.Has(library.Excepted) }
	if !slices.ContainsFunc(c.all(), lacksNote) {
		return c
	}
	items := slices.Clone(c.items)
	for i, item := range items {
		if lacksNote(item) {
			items[i].marks |= library.Excepted
		}
	}
	return &checks{items: items}
}

func (c check) meet(other check) check {
	// The trail to show is that of the weaker check, since it is the one that can be got past.
	if c.trail == nil || other.trail != nil && c.marks&other.marks == other.marks {
		c.trail = other.trail
	}
	either := c.marks | other.marks
	bothTest := c.marks.Has(library.Confining|library.Tested) && other.marks.Has(library.Confining|library.Tested)
	c.marks = c.marks&other.marks | either&library.Excepted
	if bothTest && !c.marks.Has(library.Confining) {
		c.marks |= either & library.Tested
	}
	// Links can only be resolved where the file exists, so that check need not be on every way.
	if c.marks.Has(library.Inside) && either.Has(library.LinksChecked) {
		c.marks = (c.marks | library.LinksChecked | library.Path).Implied()
	}
	if !slices.Equal(c.equals, other.equals) {
		c.equals = nil
	}
	return c
}

// apply returns a taint with the checks that cover it.
func (c *checks) apply(t Taint) Taint {
	for _, item := range c.all() {
		if item.marks&^t.Marks != 0 && item.origin.covers(t.Origin) {
			t.Marks |= item.marks
			t.Trail = t.Trail.followedBy(item.trail)
		}
	}
	return t
}

// confined says what a comparison with a folder is worth, given what had been done to the path by then.
func confined(marks, tested library.Marks) library.Marks {
	switch {
	case !marks.Has(library.InsideAsWritten):
	case tested.Has(library.LinksResolved):
		marks |= library.Path | library.LinksChecked
	case tested.Has(library.Normalised):
		marks |= library.Inside
	}
	return marks.Implied()
}
