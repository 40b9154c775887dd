package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/crossbranch/crossbranch/internal/texttable"
	"github.com/crossbranch/crossbranch/metrics/estimate"
	"github.com/crossbranch/crossbranch/stages/internal/probable"
)

const (
	verdicts   = 100
	copies     = 20 // of the gold sentences, so that no sheet comes near to having all
	fewestGold = 40
	binCount   = 5
)

func newReliabilityTable() *texttable.Table {
	header := []string{"model"}
	for bin := range binCount {
		header = append(header, fmt.Sprintf("%.1f to %.1f", float64(bin)/binCount, float64(bin+1)/binCount))
	}
	return &texttable.Table{Title: "On the test trees: the candidates' mean probability / the share that is right (their number)", Header: header, Names: 1}
}

func addReliability(table *texttable.Table, s study, c probable.Calibration) {
	var bins [binCount]struct{ count, expected, right float64 }
	for _, t := range s.Test {
		for _, sentence := range t.Sentences {
			for _, candidate := range sentence.Candidates {
				p := c.Probability(probable.Key(t.Query, candidate.Variant), candidate.Support, candidate.InBest)
				bin := &bins[min(int(p*binCount), binCount-1)]
				bin.count, bin.expected, bin.right = bin.count+1, bin.expected+p, bin.right+one(candidate.Right)
			}
		}
	}
	row := []string{s.Model}
	for _, bin := range bins {
		row = append(row, fmt.Sprintf("%.2f / %.2f (%.0f)", bin.expected/bin.count, bin.right/bin.count, bin.count))
	}
	table.Add(row...)
}

func newCoverageTable() *texttable.Table {
	return &texttable.Table{
		Title:  fmt.Sprintf("Sheets of %d verdicts, on %d copies of the development and test trees", verdicts, copies),
		Header: []string{"model", "query", "gold", "raw", "corrected", "interval", "holds", "on test alone"}, Names: 2,
	}
}

func addCoverage(table *texttable.Table, s study, c probable.Calibration, seeds int) {
	for i, dev := range s.Dev {
		both := trial{dev.Query, slices.Concat(dev.Sentences, s.Test[i].Sentences)}
		gold, _ := both.counts()
		if seeds == 0 || !slices.ContainsFunc(slices.Collect(maps.Values(gold)), func(n float64) bool { return n >= fewestGold }) {
			continue
		}
		outcomes, onTest := simulate(both, c, seeds), simulate(s.Test[i], c, seeds)
		for _, variant := range slices.Sorted(maps.Keys(gold)) {
			if o := outcomes[variant]; gold[variant] >= fewestGold {
				table.Add(s.Model, "@"+probable.Key(dev.Query, variant), fmt.Sprint(gold[variant]),
					fmt.Sprintf("%+.0f%%", 100*o.rawError), fmt.Sprintf("%+.0f%%", 100*o.error), fmt.Sprintf("±%.0f%%", 100*o.width),
					fmt.Sprintf("%.0f%%", 100*o.held), fmt.Sprintf("%.0f%%", 100*onTest[variant].held))
			}
		}
	}
}

func (t trial) counts() (gold, raw map[string]float64) {
	gold, raw = map[string]float64{}, map[string]float64{}
	for _, s := range t.Sentences {
		for variant, matches := range s.Gold {
			gold[variant] += float64(matches)
		}
		for _, c := range s.Candidates {
			raw[c.Variant] += one(c.InBest)
		}
	}
	return gold, raw
}

// An outcome has means over seeds, as shares of the true count.
type outcome struct{ rawError, error, width, held float64 }

func simulate(t trial, c probable.Calibration, seeds int) map[string]outcome {
	gold, raw := t.counts()
	outcomes := map[string]outcome{}
	for seed := range uint64(seeds) {
		design, cases := judgedSheet(t, c, seed)
		estimator, err := estimate.NewEstimator(design, cases)
		if err != nil {
			panic(err) // every case is judged
		}
		for variant := range gold {
			group := estimate.Group{Variant: variant, Raw: copies * raw[variant]}
			for i, drawn := range cases {
				if drawn.Variant == variant {
					group.Cases = append(group.Cases, i)
				}
			}
			count, o, share := estimator.Count(group).Scaled(1/(copies*gold[variant])), outcomes[variant], 1/float64(seeds)
			outcomes[variant] = outcome{
				rawError: raw[variant]/gold[variant] - 1, error: o.error + share*(count.Value-1),
				width: o.width + share*(count.High-count.Low)/2, held: o.held + share*one(count.Low <= 1 && 1 <= count.High),
			}
		}
	}
	return outcomes
}

// judgedSheet draws as search --check does, and has gold judge.
func judgedSheet(t trial, c probable.Calibration, seed uint64) (estimate.Design, []estimate.Case) {
	survey := estimate.NewSurvey[*sentence](probable.Words(verdicts), seed)
	for range copies {
		for i, s := range t.Sentences {
			survey.Add(&t.Sentences[i], s.Words, slices.ContainsFunc(s.Candidates, func(c candidate) bool { return c.InBest }))
		}
	}
	var units []estimate.Unit[[]estimate.Candidate]
	for _, drawn := range survey.Units() {
		var candidates []estimate.Candidate
		for _, candidate := range drawn.Item.Candidates {
			p := c.Probability(probable.Key(t.Query, candidate.Variant), candidate.Support, candidate.InBest)
			candidates = append(candidates, estimate.Candidate{Probability: p, InBest: candidate.InBest, Variant: candidate.Variant})
		}
		units = append(units, estimate.With(drawn, candidates))
	}
	design, cases := estimate.Draw(units, c.Unseen(t.Query, units), verdicts, seed)
	for i, drawn := range cases {
		if cases[i].Verdict = estimate.No; t.Sentences[int(drawn.Place)%len(t.Sentences)].Candidates[drawn.Index].Right {
			cases[i].Verdict = estimate.Yes
		}
	}
	return design, cases
}
