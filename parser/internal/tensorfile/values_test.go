package tensorfile

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestHalvesHaveTheirStandardValues(t *testing.T) {
	for half, want := range map[uint16]float32{0: 0, 1: 0x1p-24, 0x3ff: 0x3ffp-24, 0x400: 0x1p-14, 0x3c00: 1, 0xc000: -2, 0x7bff: 65504} {
		if got := fromHalf(half); got != want {
			t.Errorf("%#x is %v, want %v", half, got, want)
		}
	}
	for _, value := range []float32{1e5, float32(math.Inf(1)), float32(math.NaN())} {
		if got := fromHalf(toHalf(value)); !math.IsInf(float64(got), 0) {
			t.Errorf("%v is stored as %v", value, got)
		}
	}
}

func TestANumberBecomesTheNearestHalf(t *testing.T) {
	for half := range uint16(halfInfinity) {
		if got := toHalf(-fromHalf(half)); got != half|halfSign {
			t.Fatalf("%#x comes back as %#x", half|halfSign, got)
		}
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		value := float32(math.Exp2(rng.Float64()*38 - 23))
		distance := func(half uint16) float64 { return math.Abs(float64(fromHalf(half) - value)) }
		if half := toHalf(value); distance(half) > min(distance(half-1), distance(half+1)) {
			t.Fatalf("%v becomes %v", value, fromHalf(half))
		}
	}
}
