package estimate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// A Survey draws, in one pass, the sentences that are worth a closer look within a
// budget of words. It draws apart those of each length, with and without a match, and
// more densely where a count is likelier to be wrong.
type Survey[T any] struct {
	budget int
	random *rand.Rand
	strata [len(shortest)][2]stratum[T] // by length, and by whether they have a match
	seen   int64
}

// shortest are the fewest words of each class of length. The first is a usual length.
var shortest = [...]int{4, 10, 20, 35}

type stratum[T any] struct {
	*Reservoir[Unit[T]]
	words int64
}

// A Unit is a sentence that a Survey has drawn.
type Unit[T any] struct {
	Item    T
	Place   int64   // in the corpus, from 0
	Weight  float64 // how many sentences it stands for
	Stratum int
}

// With returns the unit with what a closer look has found in place of its item.
func With[T, U any](unit Unit[T], item U) Unit[U] {
	return Unit[U]{item, unit.Place, unit.Weight, unit.Stratum}
}

// NewSurvey returns a Survey that draws about so many words.
func NewSurvey[T any](words int, seed uint64) *Survey[T] {
	s := &Survey[T]{budget: words, random: rand.New(rand.NewPCG(seed, 1))}
	for class := range s.strata {
		for kind := range s.strata[class] {
			s.strata[class][kind].Reservoir = NewReservoir[Unit[T]](max(words/shortest[class], fewestUnits), s.random.Uint64())
		}
	}
	return s
}

// Add offers the corpus's next sentence.
func (s *Survey[T]) Add(item T, words int, hasMatch bool) {
	class, kind := len(shortest)-1, 0
	for class > 0 && words < shortest[class] {
		class--
	}
	if hasMatch {
		kind = 1
	}
	s.strata[class][kind].Add(Unit[T]{Item: item, Place: s.seen, Stratum: 2*class + kind})
	s.strata[class][kind].words += int64(words)
	s.seen++
}

const (
	// fewestUnits of a stratum are drawn, so that it has a variance.
	fewestUnits = 10

	// What the design expects: the share of matches that are wrong, and how many are
	// missed for each that is found. Other values cost precision, and bias nothing.
	usualWrong, usualMissed = 0.2, 0.25
)

// Units ends the survey, and returns its sample in the order of the corpus.
func (s *Survey[T]) Units() (units []Unit[T]) {
	var pools [][]Unit[T]
	var sizes, costs, worth []float64
	for _, class := range s.strata {
		missed := min(usualMissed*(float64(class[1].Seen())+0.5)/float64(class[0].Seen()+1), 1)
		for kind, variance := range []float64{missed, usualWrong * (1 - usualWrong)} {
			size := float64(class[kind].Seen())
			cost := float64(class[kind].words+1) / max(size, 1)
			pools, sizes, costs = append(pools, class[kind].Items()), append(sizes, size), append(costs, cost)
			worth = append(worth, size*math.Sqrt(variance/cost)) // Neyman's allocation
		}
	}
	limits := make([]float64, len(pools))
	for i, pool := range pools {
		limits[i] = float64(len(pool))
	}
	for i, share := range allocate(float64(s.budget), worth, costs, limits) {
		pool := pools[i]
		shuffle(s.random, pool)
		pool = pool[:min(max(int(math.Ceil(share)), fewestUnits), len(pool))]
		for _, unit := range pool {
			unit.Weight = sizes[i] / float64(len(pool))
			units = append(units, unit)
		}
	}
	slices.SortFunc(units, func(a, b Unit[T]) int { return cmp.Compare(a.Place, b.Place) })
	return units
}

// allocate spends a budget on shares in proportion to their worth, none past its limit.
func allocate(budget float64, worth, costs, limits []float64) []float64 {
	shares, full := make([]float64, len(worth)), make([]bool, len(worth))
	for again := true; again; {
		left, price := budget, 0.0
		for i := range worth {
			if full[i] {
				left -= limits[i] * costs[i]
			} else {
				price += worth[i] * costs[i]
			}
		}
		again = false
		for i := range worth {
			if full[i] || worth[i] == 0 {
				continue
			}
			if shares[i] = worth[i] * left / price; shares[i] >= limits[i] {
				shares[i], full[i], again = limits[i], true, true
			}
		}
	}
	return shares
}
