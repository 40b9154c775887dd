package estimate

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestIndependentCasesGetWilsonsInterval(t *testing.T) {
	// Newcombe (1998) has these as examples.
	for p, want := range map[Proportion][2]float64{{Hits: 81, Cases: 263}: {0.2553, 0.3662}, {Cases: 20}: {0, 0.1611}, {}: {0, 1}} {
		if got := p.Interval(); math.Abs(got.Low-want[0]) > 1e-4 || math.Abs(got.High-want[1]) > 1e-4 {
			t.Errorf("%v has %v, want %v", p, got, want)
		}
	}
}

func TestDocumentsThatDifferWidenTheInterval(t *testing.T) {
	const seeds, truth = 400, 0.3
	holds := func(p Proportion) float64 {
		if i := p.Interval(); i.Low <= truth && truth <= i.High {
			return 1.0 / seeds
		}
		return 0
	}
	var byDocument, naive float64
	for seed := range uint64(seeds) {
		random, tally := rand.New(rand.NewPCG(seed, 0)), Tally[bool]{}
		for range 20 {
			own := 2 * truth * random.Float64()
			for range 20 + random.IntN(60) {
				tally.Grow(1)
				tally.Hit(random.Float64() < own)
			}
			tally.EndDocument()
		}
		p := tally.Proportion(true)
		byDocument, naive = byDocument+holds(p), naive+holds(Proportion{Hits: p.Hits, Cases: p.Cases})
	}
	if byDocument < 0.92 || byDocument > 0.98 || naive > 0.7 {
		t.Errorf("the interval holds in %.2f of the corpora, and without documents in %.2f", byDocument, naive)
	}
}
