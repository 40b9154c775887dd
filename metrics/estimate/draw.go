package estimate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// A Candidate may be a match. The raw count has those that are in the best tree.
type Candidate struct {
	Probability float64 `json:"p"`
	InBest      bool    `json:"best,omitempty"`
	Variant     string  `json:"variant,omitempty"`
}

// drift is what the candidate is expected to add to the raw count.
func (c Candidate) drift() float64 { return c.Probability - c.counted() }

func (c Candidate) counted() float64 {
	if c.InBest {
		return 1
	}
	return 0
}

// doubt is the variance of the candidate's verdict, by a probability that is not
// trusted near its ends.
func (c Candidate) doubt() float64 {
	p := min(max(c.Probability, 0.01), 0.98)
	return p * (1 - p)
}

// A Case is a candidate that has been drawn to be judged.
type Case struct {
	Candidate

	// Weight is how many of the corpus's candidates it stands for, and SentenceWeight
	// how many sentences its own does.
	Weight         float64 `json:"weight"`
	SentenceWeight float64 `json:"sentence_weight"`

	// Place is its sentence's in the corpus, and Index its own among that one's candidates.
	Place int64 `json:"place"`
	Index int   `json:"index"`

	Verdict Verdict `json:"-"`
}

// A Verdict says whether a candidate is a match.
type Verdict string

// The verdicts.
const (
	Unjudged Verdict = ""
	Yes      Verdict = "yes"
	No       Verdict = "no"
	Unsure   Verdict = "unsure"
)

// A Design is what an estimate needs to know of a draw, besides its cases.
type Design struct {
	Size int `json:"size"` // the number of cases

	// Drift is, by variant, what the probabilities add to the raw count.
	Drift map[string]Quantity `json:"drift"`

	// Unseen is, by variant, how many matches could not be drawn for each one that could.
	Unseen map[string]Quantity `json:"unseen"`
}

// A Quantity is a value that is not known exactly.
type Quantity struct {
	Value    float64 `json:"value"`
	Variance float64 `json:"variance"`
}

// Draw chooses size cases from the candidates of a survey's sentences, or all if there
// are no more. Doubtful ones and those of a rare variant are the likeliest. The cases
// are in random order, so the first so many are a fair sample too.
//
// unseen says, by variant, how many matches are no candidate for each one that is.
func Draw(units []Unit[[]Candidate], unseen map[string]Quantity, size int, seed uint64) (Design, []Case) {
	var pool []Case
	for _, unit := range units {
		for index, c := range unit.Item {
			pool = append(pool, Case{Candidate: c, SentenceWeight: unit.Weight, Place: unit.Place, Index: index})
		}
	}
	floor, before := floorFor(pool, size), massOf(pool)
	pool = slices.DeleteFunc(pool, func(c Case) bool { return c.isBelow(floor) })
	mass := massOf(pool)

	// A systematic draw from this order spreads the cases over all kinds of candidate.
	random := rand.New(rand.NewPCG(seed, 2))
	shuffle(random, pool)
	slices.SortStableFunc(pool, func(a, b Case) int {
		return cmp.Or(cmp.Compare(a.Variant, b.Variant), cmp.Compare(math.Round(10*a.Probability), math.Round(10*b.Probability)))
	})
	worth, ones := make([]float64, len(pool)), slices.Repeat([]float64{1}, len(pool))
	// A share is most precise when its variants' relative errors weigh alike. A very
	// rare variant must not take the whole sheet, though.
	rarest := 1.0
	for _, c := range pool {
		rarest += c.SentenceWeight * c.Probability / 100
	}
	for i, c := range pool {
		worth[i] = c.SentenceWeight * math.Sqrt(c.doubt()) / (mass[c.Variant] + rarest)
	}
	var cases []Case
	next := random.Float64()
	for i, chance := range allocate(float64(size), worth, ones, ones) {
		if next -= chance; next < 0 && len(cases) < size {
			next++
			pool[i].Weight = pool[i].SentenceWeight / chance
			cases = append(cases, pool[i])
		}
	}
	shuffle(random, cases)
	design := Design{Size: len(cases), Drift: map[string]Quantity{}, Unseen: map[string]Quantity{}}
	for variant := range mass {
		// Those below the floor count as their probabilities say, give or take half.
		rest, beyond := before[variant]/mass[variant]-1, unseen[variant]
		design.Drift[variant] = driftOf(units, variant, floor)
		design.Unseen[variant] = Quantity{Value: (1+rest)*(1+beyond.Value) - 1, Variance: beyond.Variance + rest*rest/4}
	}
	return design, cases
}

const highestFloor = 0.05

// floorFor returns the probability below which candidates are not drawn. They are so many,
// and so seldom right, that they would take half of a sheet and tell little.
func floorFor(pool []Case, size int) float64 {
	if len(pool) <= size {
		return 0
	}
	var probabilities []float64
	for _, c := range pool {
		probabilities = append(probabilities, c.Probability)
	}
	slices.Sort(probabilities)
	return min(highestFloor, probabilities[len(pool)-size]) // which leaves enough to draw
}

func (c Candidate) isBelow(floor float64) bool { return c.Probability < floor && !c.InBest }

// massOf is, by variant, how many matches the probabilities promise in the corpus.
func massOf(pool []Case) map[string]float64 {
	mass := map[string]float64{}
	for _, c := range pool {
		mass[c.Variant] += c.SentenceWeight * c.Probability
	}
	return mass
}

func shuffle[T any](random *rand.Rand, items []T) {
	random.Shuffle(len(items), func(a, b int) { items[a], items[b] = items[b], items[a] })
}

// driftOf is the stratified estimate of a variant's drift in the whole corpus.
func driftOf(units []Unit[[]Candidate], variant string, floor float64) (total Quantity) {
	type moments struct{ count, weight, sum, square float64 }
	var strata [2 * len(shortest)]moments
	for _, unit := range units {
		drift := 0.0
		for _, c := range unit.Item {
			if c.Variant == variant && !c.isBelow(floor) {
				drift += c.drift()
			}
		}
		m := &strata[unit.Stratum]
		*m = moments{m.count + 1, unit.Weight, m.sum + drift, m.square + drift*drift}
	}
	for _, m := range strata {
		total.Value += m.weight * m.sum
		if m.count > 1 {
			total.Variance += m.weight * (m.weight - 1) * m.count / (m.count - 1) * (m.square - m.sum*m.sum/m.count)
		}
	}
	return total
}
