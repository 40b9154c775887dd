package estimate

import (
	"errors"
	"math"
)

// An Estimator corrects raw counts by the verdicts on a draw.
//
// A count is its raw count, plus the weighted verdicts' differences from the best
// trees. Chance in the draw shows in how far the cases' drift is from the design's, and
// is taken out. The result is then raised for the matches that are no candidate.
type Estimator struct {
	design Design
	cases  []Case  // perhaps not all of the draw's
	scale  float64 // of the weights, for the cases that are not judged
}

// ErrNoVerdicts is the error for a draw of which nothing is judged.
var ErrNoVerdicts = errors.New("no row has a verdict yet")

// NewEstimator takes the cases that are missing for unjudged.
func NewEstimator(design Design, cases []Case) (*Estimator, error) {
	judged := 0
	for _, c := range cases {
		if c.Verdict != Unjudged {
			judged++
		}
	}
	if judged == 0 && design.Size > 0 {
		return nil, ErrNoVerdicts
	}
	return &Estimator{design: design, cases: cases, scale: float64(design.Size) / float64(max(judged, 1))}, nil
}

// A Group is some of the candidates of one variant.
type Group struct {
	Variant string
	Raw     float64 // how many the best trees of the whole corpus have
	Cases   []int   // the places of its cases among the estimator's
}

// A term is what one case does to an estimate.
type term struct {
	residual float64 // by how much it has moved the estimate, for each of its weight
	doubt    float64 // the square that the residual was expected to have
	reach    float64 // by how much a yes in place of a no would
}

// A linear estimate has what its variance follows from.
type linear struct {
	value float64
	terms []term  // by case
	more  float64 // the variance that is not the cases'
}

// truth is the verdict as a number. An unsure case is left at its probability.
func (c Case) truth() float64 {
	switch c.Verdict {
	case Yes:
		return 1
	case No:
		return 0
	}
	return c.Probability
}

func (e *Estimator) weight(c Case) float64 {
	if c.Verdict == Unjudged {
		return 0
	}
	return c.Weight * e.scale
}

// pull is the share of its variant's drift that a group answers for, by regression.
func (e *Estimator) pull(g Group, member []bool) float64 {
	own, all := 0.0, 0.0
	for i, c := range e.cases {
		if c.Variant != g.Variant {
			continue
		}
		spread := c.Weight * (c.Weight*e.scale - 1) * c.drift() * c.drift()
		if all += spread; member[i] {
			own += spread
		}
	}
	if all <= 0 {
		return 0
	}
	return own / all
}

func (e *Estimator) linearise(g Group) linear {
	member := make([]bool, len(e.cases))
	for _, i := range g.Cases {
		member[i] = true
	}
	pull, drift, unseen := e.pull(g, member), e.design.Drift[g.Variant], e.design.Unseen[g.Variant]
	raise := 1 + unseen.Value
	l := linear{terms: make([]term, len(e.cases))}
	seen, confirmed, judged := g.Raw+pull*drift.Value, 0.0, 0.0
	for i, c := range e.cases {
		t := &l.terms[i]
		if c.Variant == g.Variant {
			t.residual = -pull * c.drift()
		}
		if t.doubt = t.residual * t.residual; member[i] {
			t.doubt = c.doubt() + math.Pow(t.residual+c.drift(), 2)
			t.residual, t.reach = t.residual+c.truth()-c.counted(), raise
		}
		seen += e.weight(c) * t.residual
		t.residual, t.doubt = t.residual*raise, t.doubt*raise*raise
		if member[i] && c.Verdict != Unjudged {
			judged++
		}
		if member[i] && c.Verdict == Yes {
			confirmed++
		}
	}
	seen = max(seen, confirmed)
	l.value = seen * raise
	l.more = (raise*pull)*(raise*pull)*drift.Variance + seen*seen*unseen.Variance + seen*unseen.Value + e.surprise(g, judged)
	return l
}

// surprise is the variance that one more case would add by going against its tree. It
// keeps a group that has few cases, or none, from looking certain.
func (e *Estimator) surprise(g Group, judged float64) float64 {
	const few = 10
	sum, count := 0.0, 0.0
	for _, c := range e.cases {
		if c.Variant == g.Variant {
			sum, count = sum+c.Weight*e.scale, count+1
		}
	}
	if count == 0 {
		return g.Raw * g.Raw * usualWrong * usualWrong // nothing tells how right these are
	}
	weight := sum / count
	return weight * (weight - 1) * few / (few + judged)
}

// interval takes the larger of the variance that the verdicts show and the one that
// the probabilities foretell. It reaches as far as the unsure cases could move it.
func (e *Estimator) interval(l linear) Interval {
	var shown, foretold, down, up float64
	bySentence := map[int64]float64{}
	for i, c := range e.cases {
		t, w := l.terms[i], e.weight(c)
		foretold += c.Weight * (c.Weight*e.scale - 1) * t.doubt * float64(e.design.Size) / float64(len(e.cases))
		if w == 0 {
			continue
		}
		// The cases of one sentence were drawn together as far as that was.
		moved := w * t.residual
		shown += moved*moved*(1-1/w) + 2*moved*bySentence[c.Place]*(1-1/c.SentenceWeight)
		bySentence[c.Place] += moved
		if c.Verdict == Unsure {
			ifNo, ifYes := -w*t.reach*c.Probability, w*t.reach*(1-c.Probability)
			down, up = down+min(ifNo, ifYes), up+max(ifNo, ifYes)
		}
	}
	half := z * math.Sqrt(max(shown, foretold)+l.more)
	return Interval{Value: l.value, Low: max(l.value-half+down, 0), High: l.value + half + up}
}

// Count estimates how many true matches a group has in this very corpus.
func (e *Estimator) Count(g Group) Interval { return e.interval(e.linearise(g)) }

// Rate estimates a group's matches for each word, in texts like these. raw is the
// proportion of its raw count in the words.
func (e *Estimator) Rate(g Group, raw Proportion) Interval {
	count := e.Count(g)
	raw.Hits = count.Value
	return widened(count.Scaled(1/max(raw.Cases, 1)), raw.Interval())
}

// Share estimates a group's share of itself and its other variants, in texts like these.
// raw is the proportion of their raw counts.
func (e *Estimator) Share(g Group, others []Group, raw Proportion) Interval {
	own, rest := e.linearise(g), linear{terms: make([]term, len(e.cases))}
	for _, other := range others {
		rest = mix(1, rest, 1, e.linearise(other))
	}
	total := own.value + rest.value
	if total <= 0 {
		return Interval{High: 1}
	}
	share := own.value / total
	l := mix((1-share)/total, own, -share/total, rest)
	l.value, raw.Hits, raw.Cases = share, own.value, total
	interval := widened(e.interval(l), raw.Interval())
	interval.High = min(interval.High, 1)
	return interval
}

// mix returns a·x + b·y for two estimates of different variants.
func mix(a float64, x linear, b float64, y linear) linear {
	sum := linear{value: a*x.value + b*y.value, more: a*a*x.more + b*b*y.more, terms: make([]term, len(x.terms))}
	for i, s := range x.terms {
		t := y.terms[i]
		sum.terms[i] = term{a*s.residual + b*t.residual, a*a*s.doubt + b*b*t.doubt, a*s.reach + b*t.reach}
	}
	return sum
}

// widened adds to an interval the independent uncertainty of another around the same value.
func widened(i, other Interval) Interval {
	below, above := math.Hypot(i.Value-i.Low, other.Value-other.Low), math.Hypot(i.High-i.Value, other.High-other.Value)
	return Interval{Value: i.Value, Low: max(i.Value-below, 0), High: i.Value + above}
}
