package main

import (
	"slices"

	"github.com/crossbranch/crossbranch/metrics/estimate"
	"github.com/crossbranch/crossbranch/stages/internal/probable"
)

// copies of the gold sentences make a corpus, so that no sheet comes near to having all.
const copies = 20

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

func simulate(t trial, c probable.Calibration, verdicts, seeds int) (map[string]outcome, error) {
	gold, raw := t.counts()
	candidates := t.candidates(c)
	outcomes := map[string]outcome{}
	for seed := range uint64(seeds) {
		design, cases := judgedSheet(t, candidates, c, verdicts, seed)
		estimator, err := estimate.NewEstimator(design, cases)
		if err != nil {
			return nil, err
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
	return outcomes, nil
}

// candidates gives those of each sentence their probabilities.
func (t trial) candidates(c probable.Calibration) [][]estimate.Candidate {
	all := make([][]estimate.Candidate, len(t.Sentences))
	for i, s := range t.Sentences {
		for _, candidate := range s.Candidates {
			p := c.Probability(probable.Key(t.Query, candidate.Variant), candidate.Evidence)
			all[i] = append(all[i], estimate.Candidate{Probability: p, InBest: candidate.InBest, Variant: candidate.Variant})
		}
	}
	return all
}

// judgedSheet draws as search --check does, and has gold judge.
func judgedSheet(t trial, candidates [][]estimate.Candidate, c probable.Calibration, verdicts int, seed uint64) (estimate.Design, []estimate.Case) {
	survey := estimate.NewSurvey[[]estimate.Candidate](probable.Words(verdicts), seed)
	for range copies {
		for i, s := range t.Sentences {
			survey.Add(candidates[i], s.Words, slices.ContainsFunc(candidates[i], func(c estimate.Candidate) bool { return c.InBest }))
		}
	}
	units := survey.Units()
	design, cases := estimate.Draw(units, c.Unseen(t.Query, units), verdicts, seed)
	for i, drawn := range cases {
		if cases[i].Verdict = estimate.No; t.Sentences[int(drawn.Place)%len(t.Sentences)].Candidates[drawn.Index].Right {
			cases[i].Verdict = estimate.Yes
		}
	}
	return design, cases
}
