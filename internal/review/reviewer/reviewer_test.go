package reviewer

import (
	"errors"
	"strings"
	"testing"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/fact"
)

// load makes a reviewer of one policy, whose own part starts on line 2.
func load(policy string) (Panel, error) { return loadIn("house", policy) }

func loadIn(dir, policy string) (Panel, error) {
	r, err := Load(snapshot.Memory(map[string][]byte{
		dir + "/skill.md":      []byte("---\nname: house\nversion: 1.0.0\nowner: us\nconcern: Limits\n---\n"),
		dir + "/policies.json": []byte(`[{"id": "house_rule", "reason": "r", "recommendation": "f",` + "\n" + policy + "}]"),
	}), dir, nil)
	return Panel{r}, err
}

func limitPolicy(when string) string {
	return `"on": "limit", "cases": [{"severity": "blocker", "message": "{now.name} is {now.value}", "when": ` + when + `}]`
}

func TestFaultyPoliciesAreRefusedWithTheirLine(t *testing.T) {
	for _, c := range []struct{ policy, want string }{
		{limitPolicy(`{"var": "now.valeu"}`), `unknown field "now.valeu"`},
		{limitPolicy(`{"var": "item.name"}`), `unknown field "item.name"`},
		{limitPolicy(`{"var": "delta.name.ratio"}`), `unknown field "delta.name.ratio"`},
		{limitPolicy(`{"var": "delta.name.removed"}`), `unknown field "delta.name.removed"`},
		{limitPolicy(`{"var": {"cat": ["now.", "x"]}}`), "cannot be checked"},
		{limitPolicy(`{"greater": [1, 2]}`), `unknown operator "greater"`},
		{limitPolicy(`{">": [1]}`), "has 1 argument"},
		{`"frameworks": ["nist-ai-rmf:MAP 9.9"], ` + limitPolicy("true"), "has no control"},
		{`"floor": true, "on": "limit", "cases": [{"severity": "must-fix", "message": "m"}]`, "below the floor"},
		{`"on": "limt", "cases": []`, `unknown kind of fact "limt"`},
		{`"on": "limit", "wher": true`, `unknown key "wher"`},
		{`"on": "limit", "each": "now.name", "cases": [{}]`, "is not a list"},
		{`"on": "limit", "cases": [{"severity": "bloker"}]`, `unknown severity "bloker"`},
		{`"on": "limit", "cases": [{"severity": "nit", "message": "{now.colour}"}]`, `unknown field "now.colour"`},
		{`"on": "limit", "cases": [{"severity": "nit", "floor": true, "message": "m"}]`, "below the floor"},
		{`"on": "limit", "cases": [{"severity": "nit", "message": "m", "set": {"value": 1}}]`, `unknown key "set"`},
		{`"on": "tool", "where": {"some": [{"var": "now.parameters"}, {"var": "needed"}]}, "cases": [{}]`, "now.parameters.*.needed"},
		{limitPolicy("true") + `, "fixes": [{"cases": ["other"], "find": "(a)", "write": "b"}]`, `no case named "other"`},
		{limitPolicy("true") + `, "fixes": [{"cases": ["limit"], "find": "a", "write": "b"}]`, "with one group"},
		{limitPolicy("true") + `, "fixes": [{"cases": ["limit"], "find": "(a)"}]`, `either "write" or "quote"`},
		{limitPolicy("true") + `, "fixes": [{"cases": ["limit"], "find": "(a)", "write": "{now.hue}"}]`, `unknown field "now.hue"`},
		{limitPolicy("true") + `}, {"id": "house_rule"`, "another policy has the id"},
		{limitPolicy("true") + `, "derive": [{"on": "limit", "cases": [{"set": {"colour": 1}}]}]`, `unknown field "now.colour"`},
		{limitPolicy("true") + `, "derive": [{"on": "limit", "cases": [{"set": {"metric": "{now.hue}"}}]}]`, `unknown field "now.hue"`},
	} {
		policy, want := c.policy, c.want
		_, err := load(policy)
		fault, ok := errors.AsType[*text.Error](err)
		if !ok || fault.File != "house/policies.json" || fault.Line != 2 || !strings.Contains(fault.Cause, want) {
			t.Errorf("%s: got %v, want %q on line 2", policy, err, want)
		}
	}
}

func TestABadPatternIsRefusedWithItsOwnLine(t *testing.T) {
	for operator, want := range map[string]string{"matches": "missing closing ]", "glob": "is not a glob"} {
		_, err := load(limitPolicy(`{"and": [
			{"matches": [{"var": "now.name"}, "^max_"]},
			{"` + operator + `": [{"var": "now.file"},
				"[a-z"]}]}`))
		fault, ok := errors.AsType[*text.Error](err)
		if !ok || fault.Line != 5 || !strings.Contains(fault.Cause, want) {
			t.Errorf("%s: got %v, want %q on line 5", operator, err, want)
		}
	}
}

func TestATeamCannotDeriveFields(t *testing.T) {
	_, err := loadIn(config.ReviewersDir+"/house", limitPolicy("true")+`, "derive": [{"on": "limit", "cases": [{"set": {"value": 1}}]}]`)
	if err == nil || !strings.Contains(err.Error(), "only a built-in policy") {
		t.Errorf("got %v", err)
	}
}

func limit(file string, value *float64, unresolved ...string) fact.Fact {
	header := fact.Header{Kind: "limit", ID: "max_turns", Name: "max_turns", File: file, Unresolved: unresolved}
	return &fact.Limit{Header: header, Value: value}
}

func judgePairs(t *testing.T, policy string, pairs ...fact.Pair) Judgement {
	t.Helper()
	panel, err := load(policy)
	if err != nil {
		t.Fatal(err)
	}
	return panel.Judge(&fact.Change{Pairs: pairs}, config.Default())[0]
}

func TestUnknownsAreSkippedAndCounted(t *testing.T) {
	// Plain JsonLogic would take null for 0, and block on both.
	j := judgePairs(t, limitPolicy(`{"<": [{"var": "now.value"}, 1]}`),
		fact.Pair{Now: limit("a", nil)},
		fact.Pair{Now: limit("b", new(0.0), "value")})
	if len(j.Findings) != 0 || j.Unknown != 2 {
		t.Errorf("got %v, with %d unknown", j.Findings, j.Unknown)
	}
}

func TestOnlyNewFaultsCount(t *testing.T) {
	j := judgePairs(t, limitPolicy(`{">": [{"var": "now.value"}, 10]}`),
		fact.Pair{Was: limit("old", new(20.0)), Now: limit("old", new(30.0))},
		fact.Pair{Was: limit("fixed", new(20.0)), Now: limit("fixed", new(5.0))},
		fact.Pair{Was: limit("new", new(5.0)), Now: limit("new", new(2000.0))},
		fact.Pair{Now: limit("copy", new(2000.0))})
	if j.Old != 1 || len(j.Fixed) != 1 || len(j.Findings) != 2 {
		t.Fatalf("got %d old, %d fixed and %v", j.Old, len(j.Fixed), j.Findings)
	}
	if first, second := j.Findings[0], j.Findings[1]; first.Issue != "max_turns is 2,000" || first.Fingerprint == second.Fingerprint {
		t.Errorf("got %+v and %+v", first, second)
	}
}

func TestGovernedChecksNeedAGovernedFact(t *testing.T) {
	governed := limit("governed", nil)
	governed.Head().Governed = true
	j := judgePairs(t, `"profile": "governed", `+limitPolicy("true"), fact.Pair{Now: limit("ordinary", nil)}, fact.Pair{Now: governed})
	if len(j.Findings) != 1 || j.Findings[0].File != "governed" {
		t.Errorf("got %v", j.Findings)
	}
}

func TestARunawayPolicyIsAnError(t *testing.T) {
	doubling := `{"reduce": [[` + strings.Repeat("1,", 40) + `1], {"cat": [{"var": "accumulator"}, {"var": "accumulator"}]}, "x"]}`
	if j := judgePairs(t, limitPolicy(doubling), fact.Pair{Now: limit("a", nil)}); len(j.Errors) != 1 || len(j.Findings) != 0 {
		t.Errorf("got errors %v and findings %v", j.Errors, j.Findings)
	}
}

func TestAPolicyReadsTheSentencesOfADescription(t *testing.T) {
	tool := func(description string) fact.Fact {
		return &fact.Tool{Header: fact.Header{Kind: "tool", ID: "refund", Name: "refund"}, Description: description}
	}
	j := judgePairs(t, `"on": "tool", "each": "delta.description.removed", "cases": [
		{"severity": "must-fix", "when": {"matches": [{"var": "item"}, "^(Never|Ask)"]}, "message": "{now.name} lost: {item}"}]`,
		fact.Pair{Was: tool("Refunds an order. Never twice. Ask first. Never by post."), Now: tool("Never by post. Pays back.")})
	if len(j.Findings) != 2 {
		t.Fatalf("got %+v", j.Findings)
	}
	first, second := j.Findings[0], j.Findings[1]
	if first.Issue != "refund lost: Never twice." || second.Issue != "refund lost: Ask first." || !first.Old {
		t.Errorf("got %+v and %+v", first, second)
	}
}
