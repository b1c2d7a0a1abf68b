package fact

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/septet/septet/internal/base/text"
)

func parameter(name, parent string, line int, types ...string) Parameter {
	return Parameter{Part: Part{Name: name, Span: text.Span{Line: line}}, Parent: parent, Types: types}
}

func toolWith(parameters ...Parameter) *Tool {
	return &Tool{Header: Header{Kind: "tool", Name: "count_jars"}, Parameters: parameters}
}

func TestMovingAFactIsNoChange(t *testing.T) {
	was := toolWith(parameter("shelf", "", 3, "string"))
	moved := toolWith(parameter("shelf", "", 30, "string"))
	moved.File = "elsewhere.json"
	moved.Mark("self", text.Span{Line: 29})
	for want, pair := range map[string]Pair{
		Same:    {Was: was, Now: moved},
		Changed: {Was: was, Now: toolWith(parameter("shelf", "", 3, "integer"))},
		Added:   {Now: was},
		Removed: {Was: was},
	} {
		if got := pair.Action(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestChangingACopyLeavesTheOriginal(t *testing.T) {
	original := toolWith()
	original.ModeRank = new(1)
	original.Unresolved = append(make([]string, 0, 4), "gates")
	first, second := Copy(original).(*Tool), Copy(original).(*Tool)
	first.MarkUnresolved("audited")
	second.MarkUnresolved("decisions")
	if err := Set(first, "mode_rank", 4.0); err != nil {
		t.Fatal(err)
	}
	if *first.ModeRank != 4 || *original.ModeRank != 1 || first.Unresolved[1] != "audited" || len(original.Unresolved) != 1 {
		t.Errorf("the copy is %+v and the original %+v", first, original)
	}
	if err := Set(first, "mode_rank", "high"); err == nil {
		t.Error("a number took a text")
	}
}

func TestValueTellsNullFromZero(t *testing.T) {
	if got := Value(&Limit{}, "value"); got != nil {
		t.Errorf("no limit reads as %v", got)
	}
	if got := Value(&Limit{Value: new(0.0)}, "value"); got != 0.0 {
		t.Errorf("a limit of zero reads as %v", got)
	}
	if got := Value(&Tool{Addendum: true}, "Addendum"); got != nil {
		t.Errorf("a field that is not in the JSON reads as %v", got)
	}
}

func TestEveryKindSurvivesRecording(t *testing.T) {
	for _, name := range Kinds() {
		f := Copy(kinds[name].zero)
		f.Head().Kind = KindOf(f)
		f.Head().Name = "jam"
		recorded, err := json.Marshal(Pair{Was: f, Access: Wider})
		if err != nil {
			t.Fatal(err)
		}
		var read Pair
		if err := json.Unmarshal(recorded, &read); err != nil || !reflect.DeepEqual(read, Pair{Was: f, Access: Wider}) {
			t.Errorf("%s: read %+v, %v", name, read, err)
		}
	}
}

func TestADamagedPairIsRefused(t *testing.T) {
	for recorded, want := range map[string]string{
		`{"was": null, "now": null}`:                            "neither side",
		`{"was": null, "now": {"kind": "gadget"}}`:              `no kind of fact is called "gadget"`,
		`{"was": {"kind": "tool", "tokens": "a"}, "now": null}`: "cannot unmarshal",
	} {
		if err := json.Unmarshal([]byte(recorded), &Pair{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", recorded, err, want)
		}
	}
}

func TestDeltaOfANumber(t *testing.T) {
	for name, c := range map[string]struct {
		was, now *float64
		want     map[string]any
	}{
		"raised":    {new(10.0), new(25.0), map[string]any{"changed": true, "by": 15.0, "ratio": 2.5, "percent": 150.0}},
		"from zero": {new(0.0), new(5.0), map[string]any{"changed": true, "by": 5.0}},
		"lifted":    {new(10.0), nil, map[string]any{"changed": true}},
		"never set": {nil, nil, map[string]any{"changed": false}},
	} {
		got := Pair{Was: &Limit{Value: c.was}, Now: &Limit{Value: c.now}}.Delta("value")
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

// namesIn returns the names in one list of a field's delta.
func namesIn(delta any, list string) string {
	var names []string
	for _, member := range delta.(map[string]any)[list].([]any) {
		names = append(names, NameOf(member))
	}
	return strings.Join(names, " | ")
}

func TestDeltaOfAList(t *testing.T) {
	delta := Pair{
		Was: toolWith(parameter("moved", "", 1), parameter("retyped", "", 2), parameter("gone", "", 3), parameter("gone.a", "gone", 4)),
		Now: toolWith(parameter("retyped", "", 1, "integer"), parameter("moved", "", 2), parameter("moved.b", "moved", 3)),
	}.Delta("parameters")
	for list, want := range map[string]string{"added": "moved.b", "removed": "gone", "edited": "retyped"} {
		if got := namesIn(delta, list); got != want {
			t.Errorf("%s: got %q, want %q", list, got, want)
		}
	}
}

func TestDeltaOfProse(t *testing.T) {
	was := &Prompt{Text: "You sell jam. Never refund twice.\n\n- Never swear."}
	for name, c := range map[string]struct {
		pair           Pair
		added, removed string
	}{
		"reworded":   {Pair{Was: was, Now: &Prompt{Text: "You sell jam. Never swear. Refund. Refund."}}, "Refund.", "Never refund twice."},
		"rearranged": {Pair{Was: was, Now: &Prompt{Text: "Never swear. Never refund\ntwice. You sell jam."}}, "", ""},
		"unchanged":  {Pair{Was: was, Now: was}, "", ""},
		"deleted":    {Pair{Was: was}, "", "You sell jam. | Never refund twice. | Never swear."},
		"new":        {Pair{Now: &Prompt{Text: "Be kind."}}, "Be kind.", ""},
	} {
		delta := c.pair.Delta("text")
		if added, removed := namesIn(delta, "added"), namesIn(delta, "removed"); added != c.added || removed != c.removed {
			t.Errorf("%s: it gained %q and lost %q", name, added, removed)
		}
	}
}

// A policy is checked against DeltaOf and run against Delta. If they disagreed, it could read null for ever.
func TestDeltaHasWhatItsDescriptionPromises(t *testing.T) {
	was, now := toolWith(parameter("shelf", "", 1, "string")), toolWith(parameter("shelf", "", 1, "integer"))
	was.Tokens, now.Tokens = 10, 20
	was.Parameters[0].Minimum, now.Parameters[0].Minimum = new(1.0), new(2.0)
	was.Parameters[0].Maximum, now.Parameters[0].Maximum = new(5.0), new(9.0)
	var check func(path string, described Field, value any)
	check = func(path string, described Field, value any) {
		members, isList := value.([]any)
		if !isList {
			members = []any{value}
		}
		for _, member := range members {
			for _, field := range described.Fields {
				inner, ok := member.(map[string]any)[field.Name]
				if !ok {
					t.Errorf("%s has no %s", path, field.Name)
				} else {
					check(path+"."+field.Name, field, inner)
				}
			}
		}
	}
	kind, _ := Describe("tool")
	for _, name := range []string{"tokens", "description", "parameters", "sends"} {
		described, ok := DeltaOf(kind).Get(name)
		if !ok {
			t.Fatalf("delta.%s is not described", name)
		}
		check("delta."+name, described, Pair{Was: was, Now: now}.Delta(name))
	}
}
