package reviewer

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
)

// Golden is one labelled fixture: an entry of golden_set.json.
type Golden struct {
	Fixture  string     `json:"fixture"`
	Findings []Expected `json:"findings"`
	// NearMisses names the policies that the fixture comes close to and must not trip.
	NearMisses []string `json:"near_misses"`
	// Reader means that the labels are for a reader, and that the reviewer's policies must find nothing.
	Reader bool `json:"reader,omitempty"`

	// Files holds the fixture's files, under base/ and head/.
	Files map[string][]byte `json:"-"`
	Line  int               `json:"-"`
}

// Expected is a finding that a fixture must yield. Without a file or line, any will do.
type Expected struct {
	Policy   string           `json:"policy"`
	Severity finding.Severity `json:"severity"`
	File     string           `json:"file,omitempty"`
	Line     int              `json:"line,omitempty"`
}

// GoldenSet reads the labelled fixtures in the reviewer's folder.
func (r *Reviewer) GoldenSet() ([]Golden, error) {
	doc, err := readDocument(r.Files, path.Join(r.Dir, GoldenFile), false)
	if err != nil {
		return nil, err
	}
	var set []Golden
	if err := doc.Decode(doc.Root, &set); err != nil {
		return nil, err
	}
	for i := range set {
		name := path.Join(r.Dir, FixturesDir, set[i].Fixture)
		entry := doc.Root.OneOrMany()[i]
		set[i].Line = doc.Line(entry)
		source, err := readText(r.Files, name)
		if err != nil || !snapshot.Under(name, r.Dir) {
			return nil, doc.Fault(entry, "cannot read "+name, "name a txtar file in "+FixturesDir+"/")
		}
		if set[i].Files, err = filesOf(name, source); err != nil {
			return nil, err
		}
	}
	return set, nil
}

// Invisible characters and made-up keys are written as <U+200B>, so that a
// fixture can be read by people and trips no scanner.
var codePoint = text.Pattern(`<U\+([0-9A-F]{4,5})>`)

// filesOf unpacks a fixture. A file that is under neither base/ nor head/ is put under both.
func filesOf(name, source string) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, file := range txtar.Parse([]byte(source)).Files {
		data := codePoint().ReplaceAllFunc(file.Data, func(escape []byte) []byte {
			point, _ := strconv.ParseInt(string(escape[3:len(escape)-1]), 16, 32) // the pattern admits only hex
			return []byte(string(rune(point)))
		})
		switch {
		case !fs.ValidPath(file.Name):
			cause := strconv.Quote(file.Name) + " is not a relative path"
			return nil, problem.InFile(name, cause, "write one such as head/tools.json")
		case strings.HasPrefix(file.Name, "base/"), strings.HasPrefix(file.Name, "head/"):
			files[file.Name] = data
		default:
			files["base/"+file.Name], files["head/"+file.Name] = data, data
		}
	}
	if len(files) == 0 {
		const hint = `start each with a line such as "-- head/tools.json --"`
		return nil, problem.InFile(name, "the fixture holds no file", hint)
	}
	return files, nil
}

// Score is how a reviewer's findings on one fixture differ from its labels.
type Score struct {
	Fixture string            `json:"fixture"`
	Line    int               `json:"-"` // in the golden set
	Matched int               `json:"matched"`
	Extra   []finding.Finding `json:"false_positives"`
	Missed  []Expected        `json:"false_negatives"`
	Drifted []Drift           `json:"severity_drift"`
	Errors  []string          `json:"errors"`
}

// Drift is a finding of the right policy and place, at another severity.
type Drift struct {
	Expected
	Got finding.Severity `json:"got"`
}

// Misses puts each difference into words. A fixture with none passes.
func (s Score) Misses() []string {
	var misses []string
	at := func(e Expected) string {
		return strings.TrimSuffix(strings.TrimSuffix(fmt.Sprintf("%s at %s:%d", e.Policy, e.File, e.Line), ":0"), " at ")
	}
	for _, f := range s.Extra {
		misses = append(misses, fmt.Sprintf("false positive: %s %s at %s:%d (%s)", f.Severity, f.Policy, f.File, f.Line, f.Issue))
	}
	for _, missed := range s.Missed {
		misses = append(misses, fmt.Sprintf("false negative: no %s %s", missed.Severity, at(missed)))
	}
	for _, drift := range s.Drifted {
		misses = append(misses, fmt.Sprintf("severity drift: %s is a %s, and labelled %s", at(drift.Expected), drift.Got, drift.Severity))
	}
	return append(misses, s.Errors...)
}

// Untested returns the policies that lack a firing fixture or a near miss.
func (r *Reviewer) Untested(set []Golden) []string {
	fires, nearMisses := text.Set{}, text.Set{}
	for _, golden := range set {
		if golden.Reader {
			continue
		}
		firesHere := text.Set{}
		for _, want := range golden.Findings {
			fires[want.Policy] = true
			firesHere[want.Policy] = true
		}
		for _, id := range golden.NearMisses {
			nearMisses[id] = nearMisses[id] || !firesHere[id]
		}
	}
	untested := []string{}
	for _, policy := range r.Policies {
		if !fires[policy.ID] || !nearMisses[policy.ID] {
			untested = append(untested, policy.ID)
		}
	}
	return untested
}

// Score compares a judgement of the fixture with its labels.
func (g Golden) Score(j Judgement) Score {
	score := Score{Fixture: g.Fixture, Line: g.Line, Extra: slices.Clone(j.Findings), Errors: j.Errors}
	// take removes a finding that fits a label from those that are not accounted for.
	take := func(want Expected, anySeverity bool) (got finding.Severity, ok bool) {
		for i, f := range score.Extra {
			isThere := (want.File == "" || f.File == want.File) && (want.Line == 0 || f.Line == want.Line)
			if f.Policy == want.Policy && isThere && (anySeverity || f.Severity == want.Severity) {
				score.Extra = slices.Delete(score.Extra, i, i+1)
				return f.Severity, true
			}
		}
		return 0, false
	}
	var unmatched []Expected
	for _, want := range g.Findings {
		if _, ok := take(want, false); ok {
			score.Matched++
		} else {
			unmatched = append(unmatched, want)
		}
	}
	for _, want := range unmatched {
		if got, ok := take(want, true); ok {
			score.Drifted = append(score.Drifted, Drift{Expected: want, Got: got})
		} else {
			score.Missed = append(score.Missed, want)
		}
	}
	return score
}
