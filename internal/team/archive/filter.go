package archive

import (
	"fmt"
	"time"

	"github.com/septet/septet/internal/base/phrase"
	"github.com/septet/septet/internal/project/database"
)

// Filter chooses conversations. A zero field, other than Limit, chooses all.
type Filter struct {
	Rule, Scope  string
	Since, Until time.Time
	// Phrase has at most LongestPhrase words.
	Phrase phrase.Phrase
	// After is the Cursor of the last entry of an earlier list. With Backwards, the list goes up the ranking from there.
	After     string
	Backwards bool
	Limit     int
}

// Cursor returns the entry's place in the ranking, for Filter.After.
func (e *Entry) Cursor() string { return candidate{key: e.Key, points: e.points()}.cursor() }

func (c candidate) cursor() string { return fmt.Sprintf("%d.%d", c.points, int64(c.key)) }

// start returns the place that After names. Anything but a cursor starts at the end of the ranking.
func (f Filter) start() (c candidate, ok bool) {
	_, err := fmt.Sscanf(f.After, "%d.%d", &c.points, &c.key)
	return c, err == nil
}

func (f Filter) hasScopeOrWindow() bool {
	return f.Scope != "" || !f.Since.IsZero() || !f.Until.IsZero()
}

// inScopeAndWindow returns conditions, and the order that makes septet_conversations use the index that suits them.
// It starts with the latest, which are in the window: from the other end, all that came before it would be passed over first.
func (f Filter) inScopeAndWindow(args *database.Args) (where, indexed string) {
	indexed = "at"
	if !f.Since.IsZero() {
		where += " AND ended >= " + args.Bind(f.Since.Unix())
		indexed = "ended"
	}
	if !f.Until.IsZero() {
		where += " AND began < " + args.Bind(f.Until.Unix())
		indexed = "began"
	}
	if f.Scope != "" {
		where += " AND scope = " + args.Bind(storable(f.Scope))
		indexed = "at"
	}
	return where, indexed + " DESC"
}

// amongRules returns the condition on the column rules. Taking a rule out of it changes it only if the rule is there.
func (f Filter) amongRules(args *database.Args) string {
	if f.Rule == "" {
		return ""
	}
	return ` AND replace(rules, ` + args.Bind(" "+storableRule(f.Rule)+" ") + `, '') <> rules`
}

func (f Filter) beyondCursor(args *database.Args) string {
	start, ok := f.start()
	if !ok {
		return ""
	}
	sign := "<"
	if f.Backwards {
		sign = ">"
	}
	return fmt.Sprintf(" AND (score, id) %s (%s, %s)", sign, args.Bind(start.points), args.Bind(int64(start.key)))
}

func (f Filter) order() string {
	if f.Backwards {
		return fmt.Sprint(` ORDER BY score, id LIMIT `, f.Limit)
	}
	return fmt.Sprint(` ORDER BY score DESC, id DESC LIMIT `, f.Limit)
}
