package search

import (
	"math/rand/v2"
	"testing"
)

func TestOutlinesAreFoundAsInAMap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var table outlines
	for _, states := range []int32{5000, 10, 700} {
		table.reset(100)
		first := map[uint64]int32{}
		for state := range states {
			outline := rng.Uint64N(uint64(states)) << rng.UintN(50) // some collide
			want, seen := first[outline]
			if !seen {
				first[outline], want = state, none
			}
			if got := table.findOrAdd(outline, state); got != want {
				t.Fatalf("state %d has the twin %d, want %d", state, got, want)
			}
		}
	}
}
