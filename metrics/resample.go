package metrics

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// An Interval is a 95% confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Resampling says how to draw samples of sentences. One seed gives one result.
type Resampling struct {
	Samples int // at least 1
	Seed    uint64
}

// F1Interval returns the percentile bootstrap interval of the F1 of sentences,
// given each one's counts.
func (r Resampling) F1Interval(sentences []Counts) Interval {
	return r.bootstrap(len(sentences), func(sample []int) float64 { return sumOf(sentences, sample).F1() })
}

// A Difference says how far one parser's F1 lies above another's.
type Difference struct {
	F1       float64  `json:"difference"`
	Interval Interval `json:"interval"` // by the paired bootstrap

	// P is the two-sided p-value of the paired randomisation test: how often
	// the parsers lie at least as far apart when each sentence's two parses
	// change places at random.
	P float64 `json:"p_value"`
}

// Difference compares two parsers' counts for the same sentences, as a minus b.
func (r Resampling) Difference(a, b []Counts) (Difference, error) {
	if len(a) != len(b) {
		return Difference{}, fmt.Errorf("a paired test needs the same sentences, not %d and %d", len(a), len(b))
	}
	observed := exchangedDifference(a, b, func() bool { return false })
	rng := r.generator()
	coin := func() bool { return rng.Uint64()&1 == 1 }
	const rounding = 1e-9
	asFar := 1 // the observed arrangement is one of the possible ones
	for range r.Samples {
		if math.Abs(exchangedDifference(a, b, coin)) >= math.Abs(observed)-rounding {
			asFar++
		}
	}
	return Difference{
		F1:       observed,
		Interval: r.bootstrap(len(a), func(sample []int) float64 { return sumOf(a, sample).F1() - sumOf(b, sample).F1() }),
		P:        float64(asFar) / float64(max(r.Samples, 0)+1),
	}, nil
}

func exchangedDifference(a, b []Counts, exchange func() bool) float64 {
	var sumA, sumB Counts
	for i := range a {
		x, y := a[i], b[i]
		if x != y && exchange() {
			x, y = y, x
		}
		sumA.add(x)
		sumB.add(y)
	}
	return sumA.F1() - sumB.F1()
}

func (r Resampling) generator() *rand.Rand { return rand.New(rand.NewPCG(r.Seed, 0)) }

func (r Resampling) bootstrap(size int, statistic func(sample []int) float64) Interval {
	rng, sample := r.generator(), make([]int, size)
	values := make([]float64, max(r.Samples, 1))
	for i := range values {
		for j := range sample {
			sample[j] = rng.IntN(size)
		}
		values[i] = statistic(sample)
	}
	slices.Sort(values)
	tail := len(values) / 40
	return Interval{Low: values[tail], High: values[len(values)-1-tail]}
}

func sumOf(sentences []Counts, sample []int) Counts {
	var sum Counts
	for _, i := range sample {
		sum.add(sentences[i])
	}
	return sum
}
