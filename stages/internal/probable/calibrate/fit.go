package main

import (
	"maps"
	"math"
	"slices"

	"github.com/crossbranch/crossbranch/stages/internal/probable"
)

// An example is a candidate of the development trees.
type example struct {
	candidate
	key string
}

// fit finds the weights by logistic regression, one coordinate at a time. A query's
// offset is held near 0 unless many candidates speak for it.
func fit(s study) probable.Calibration {
	const rounds, restraint = 300, 4
	c := probable.Calibration{Name: s.Model, Hash: s.Hash, Language: s.Language, Queries: map[string]probable.QueryCalibration{}}
	byKey := countUnseen(&c, s.Dev)
	keys := slices.Sorted(maps.Keys(byKey))
	var all []example
	for _, key := range keys {
		all = append(all, byKey[key]...)
	}
	for range rounds {
		for i := range c.Weights {
			slope, curve := derivatives(c, all, i)
			c.Weights[i] += slope / curve
		}
		for _, key := range keys {
			own := c.Queries[key]
			slope, curve := derivatives(c, byKey[key], 0)
			own.Offset += (slope - restraint*own.Offset) / (curve + restraint)
			c.Queries[key] = own
		}
	}
	for i, weight := range c.Weights {
		c.Weights[i] = rounded(weight)
	}
	for key, own := range c.Queries {
		own.Offset = rounded(own.Offset)
		c.Queries[key] = own
	}
	return c
}

func rounded(x float64) float64 { return math.Round(1000*x) / 1000 }

// derivatives are those of the examples' log-likelihood by one of the weights.
func derivatives(c probable.Calibration, examples []example, weight int) (slope, curve float64) {
	for _, e := range examples {
		p, x := c.Probability(e.key, e.Support, e.InBest), probable.Features(e.Support, e.InBest)[weight]
		slope, curve = slope+(one(e.Right)-p)*x, curve+p*(1-p)*x*x
	}
	return slope, curve
}

func one(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

// countUnseen notes the gold matches that were no candidate, and returns the candidates.
func countUnseen(c *probable.Calibration, trials []trial) map[string][]example {
	examples := map[string][]example{}
	count := func(key string, seen, unseen int) {
		own := c.Queries[key]
		own.Seen, own.Unseen = own.Seen+seen, own.Unseen+unseen
		c.Queries[key] = own
	}
	var missed, unseen float64
	for _, t := range trials {
		for _, s := range t.Sentences {
			for variant, matches := range s.Gold {
				count(probable.Key(t.Query, variant), 0, matches)
				unseen += float64(matches)
			}
			for _, candidate := range s.Candidates {
				key := probable.Key(t.Query, candidate.Variant)
				if examples[key] = append(examples[key], example{candidate, key}); candidate.Right {
					count(key, 1, -1)
					missed, unseen = missed+one(!candidate.InBest), unseen-1
				}
			}
		}
	}
	c.UnseenPerMissed = rounded(unseen / max(missed, 1))
	return examples
}
