package trend

import (
	"fmt"
	"hash/crc32"
	"testing"

	"github.com/septet/septet/internal/conversations/rules"
)

func oneConversation(user int) []byte {
	o := Observation{Chances: map[string]int{rules.PerConversation: 1, rules.PerTurn: 3}, Measures: map[string]float64{Cents: 0.1}}
	o.add(rules.Finding{Rule: "user_correction", Severity: rules.Warning})
	return SumsOf(o, crc32.ChecksumIEEE(fmt.Append(nil, "customer-", user))).Encode()
}

func TestManyUsersAreEstimatedAndCanStillBeTakenOut(t *testing.T) {
	const users = 5000
	sums := NewSums()
	// apply stores the sums and reads them back, as a server does between two batches.
	apply := func(from, to, sign int) (counted int) {
		for user := from; user < to; user++ {
			if err := sums.Apply(oneConversation(user), sign); err != nil {
				t.Fatal(err)
			}
		}
		encoded := sums.Encode()
		sums = NewSums()
		if err := sums.Apply(encoded, 1); err != nil || len(encoded) > 2000 {
			t.Fatalf("%d bytes: %v", len(encoded), err)
		}
		for _, reach := range sums.Reach {
			counted += reach.Users()
		}
		return counted
	}
	if few := apply(0, 200, 1); few != 200 {
		t.Errorf("200 users are counted as %d", few)
	}
	if many := apply(200, users, 1); many < users*8/10 || many > users*12/10 {
		t.Errorf("%d users are counted as %d", users, many)
	}
	if left := apply(0, users, -1) + len(sums.Hits) + len(sums.Chances) + len(sums.Measures); left > 0 {
		t.Errorf("nothing should be left: %+v", sums.Group)
	}
}

func TestSumsThatAreCutShortAreRefused(t *testing.T) {
	whole := oneConversation(1)
	for length := range whole {
		if NewSums().Apply(whole[:length], 1) == nil {
			t.Errorf("%d of %d bytes were taken", length, len(whole))
		}
	}
}
