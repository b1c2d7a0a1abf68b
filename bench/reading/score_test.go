package main

import (
	"testing"

	"github.com/septet/septet/bench/internal/corpus"
)

func TestTally(t *testing.T) {
	runs := []corpus.Record{{ID: "a", Failed: true}, {ID: "b", Failed: true}, {ID: "c"}, {ID: "d"}}
	goals := []goal{{"d", "met"}, {"c", "not_met"}, {"b", "unclear"}, {"a", "not_met"}}
	var got tally
	if err := got.add(runs, goals); err != nil || got != (tally{1, 1, 1, 1}) || got.f1() != 0.5 {
		t.Errorf("got %+v, F1 %v and error %v", got, got.f1(), err)
	}
	if got.add(runs, goals[1:]) == nil {
		t.Error("scored a run with no goal")
	}
}
