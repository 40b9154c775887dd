package main

import (
	"maps"
	"math"
	"slices"

	"github.com/crossbranch/crossbranch/stages/internal/probable"
)

// An example is a candidate of the development trees.
type example struct {
	general [5]float64
	own     [2]float64
	right   bool
	logOdds float64 // by the weights so far
}

// fit finds the weights by logistic regression, one coordinate at a time. A query's own
// are held near 0 unless many candidates speak for them.
func fit(s study) probable.Calibration {
	const rounds = 200
	restraints := [...]float64{4, 40}
	c := probable.Calibration{Name: s.Model, Hash: s.Info.Hash, Language: s.Info.Language, Queries: map[string]probable.QueryCalibration{}}
	byKey := countUnseen(&c, s.Dev)
	keys := slices.Sorted(maps.Keys(byKey))
	var all []*example
	for _, key := range keys {
		all = append(all, byKey[key]...)
	}
	for range rounds {
		for i := range c.Weights {
			improve(&c.Weights[i], 0.01, all, func(e *example) float64 { return e.general[i] })
		}
		for _, key := range keys {
			own := c.Queries[key]
			for i, restraint := range restraints {
				improve(&own.Weights[i], restraint, byKey[key], func(e *example) float64 { return e.own[i] })
			}
			c.Queries[key] = own
		}
	}
	round(c.Weights[:])
	for key, own := range c.Queries {
		round(own.Weights[:])
		c.Queries[key] = own
	}
	return c
}

// improve takes Newton's step for the weight of one feature.
func improve(weight *float64, restraint float64, examples []*example, feature func(*example) float64) {
	slope, curve := -restraint**weight, restraint
	for _, e := range examples {
		p, x := 1/(1+math.Exp(-e.logOdds)), feature(e)
		slope, curve = slope+(one(e.right)-p)*x, curve+p*(1-p)*x*x
	}
	*weight += slope / curve
	for _, e := range examples {
		e.logOdds += slope / curve * feature(e)
	}
}

func round(weights []float64) {
	for i, weight := range weights {
		weights[i] = rounded(weight)
	}
}

func rounded(x float64) float64 { return math.Round(1000*x) / 1000 }

func one(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

// countUnseen notes the gold matches that were no candidate, and returns the candidates.
func countUnseen(c *probable.Calibration, trials []trial) map[string][]*example {
	examples := map[string][]*example{}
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
				e := &example{right: candidate.Right}
				e.general, e.own = candidate.Features()
				if examples[key] = append(examples[key], e); candidate.Right {
					count(key, 1, -1)
					missed, unseen = missed+one(!candidate.InBest), unseen-1
				}
			}
		}
	}
	c.UnseenPerMissed = rounded(unseen / max(missed, 1))
	return examples
}
