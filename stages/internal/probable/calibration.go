package probable

import (
	"math"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/crossbranch/crossbranch/configs"
	"github.com/crossbranch/crossbranch/metrics/estimate"
	"github.com/crossbranch/crossbranch/parser"
)

// A Calibration says how a model's support for candidates compares with gold trees.
// The program in the folder calibrate makes those of the built-in models.
type Calibration struct {
	Name     string `toml:"name"`
	Hash     string `toml:"hash"`
	Language string `toml:"language"`

	// A candidate's log-odds are the sum of these, each times its entry in Evidence.Features.
	Weights [5]float64 `toml:"weights"`

	// UnseenPerMissed is how many matches were no candidate, for each that was one
	// only in the next-best trees.
	UnseenPerMissed float64 `toml:"unseen_per_missed"`

	// Queries are by the Key of a named query and its variant.
	Queries map[string]QueryCalibration `toml:"queries"`

	// Borrowed is whether it stands in for that of a model which has none.
	Borrowed bool `toml:"-"`
}

// A QueryCalibration is how a named query differed from the rest.
type QueryCalibration struct {
	Weights [2]float64 `toml:"weights"`

	// Seen and Unseen count its gold matches that were a candidate, and that were none.
	Seen   int `toml:"seen"`
	Unseen int `toml:"unseen"`
}

// A File is what configs.Calibration holds.
type File struct {
	Models []Calibration `toml:"models"`
}

// Key names a query's variant, which may be empty.
func Key(query, variant string) string { return strings.TrimSpace(query + " " + variant) }

// Evidence is what a candidate's probability follows from.
type Evidence struct {
	Support float64 // the share of the best trees' weight that has it
	InBest  bool
	Words   int // of its sentence: the best trees of a long one show fewer of its doubts
}

// Features are what the Weights apply to: a constant, the logarithms of the support and
// of the rest, being in the best tree, and the support's log-odds scaled by the length.
// Then come those for a query's own two weights.
func (e Evidence) Features() (general [5]float64, own [2]float64) {
	const (
		margin                         = 0.005 // 32 trees tell no more
		shortest, usualLength, longest = 4, 18, 60
	)
	support := min(max(e.Support, margin), 1-margin)
	pro, contra := math.Log(support), math.Log(1-support)
	length := math.Log(float64(min(max(e.Words, shortest), longest)) / usualLength)
	general = [...]float64{1, pro, contra, 0, length * (pro - contra)}
	if e.InBest {
		general[3] = 1
	}
	return general, [...]float64{1, pro - contra}
}

// Probability is that of a candidate of the query and variant with that key.
func (c Calibration) Probability(key string, e Evidence) float64 {
	general, own := e.Features()
	logOdds := 0.0
	for i, weight := range c.Weights {
		logOdds += weight * general[i]
	}
	for i, weight := range c.Queries[key].Weights {
		logOdds += weight * own[i]
	}
	return 1 / (1 + math.Exp(-logOdds))
}

// Unseen estimates how many of a named query's matches are no candidate, for each that
// is one, by variant. It starts from what the candidates' doubt suggests, and goes by
// the gold trees as far as those had the query's matches.
func (c Calibration) Unseen(query string, units []estimate.Unit[[]estimate.Candidate]) map[string]estimate.Quantity {
	const (
		least      = 0.005 // wrong tags hide a match from every tree
		priorCases = 25    // gold matches that would count as much as that start
	)
	all, missed := map[string]float64{}, map[string]float64{}
	for _, unit := range units {
		for _, candidate := range unit.Item {
			if all[candidate.Variant] += unit.Weight * candidate.Probability; !candidate.InBest {
				missed[candidate.Variant] += unit.Weight * candidate.Probability
			}
		}
	}
	unseen := map[string]estimate.Quantity{}
	for variant, total := range all {
		prior, gold := least+c.UnseenPerMissed*missed[variant]/total, c.Queries[Key(query, variant)]
		count, cases := float64(gold.Unseen)+prior*priorCases, float64(gold.Seen+priorCases)
		unseen[variant] = estimate.Quantity{Value: count / cases, Variance: count / (cases * cases)}
	}
	return unseen
}

// CalibrationOf returns a model's own calibration if there is one. Else it borrows the
// weights of the built-in model that is most like it, or the mean of all. What gold trees
// have shown of each query does not carry over.
func CalibrationOf(model parser.Info) (Calibration, error) {
	var file File
	if _, err := toml.Decode(configs.Calibration, &file); err != nil {
		return Calibration{}, err
	}
	nearest := meanOf(file.Models)
	for _, m := range file.Models {
		if m.Hash == model.Hash {
			return m, nil
		}
		isFast := m.Name == m.Language
		if m.Language == model.Language && (nearest.Name == "" || isFast == (model.Encoder == nil)) {
			nearest = m
		}
	}
	nearest.Queries, nearest.Borrowed = nil, true
	return nearest, nil
}

func meanOf(all []Calibration) (mean Calibration) {
	for _, c := range all {
		for i, weight := range c.Weights {
			mean.Weights[i] += weight / float64(len(all))
		}
		mean.UnseenPerMissed += c.UnseenPerMissed / float64(len(all))
	}
	return mean
}

// Words is how many of a large corpus's are parsed again for a sheet of so many rows.
func Words(rows int) int { return max(50_000, 250*rows) }
