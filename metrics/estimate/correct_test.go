package estimate

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// A madeUp sentence has candidates whose truth is known.
type madeUp struct {
	part       int
	candidates []Candidate
	right      []bool
}

// madeUpCorpus has a frequent and a rare variant, in two parts. Its probabilities are
// wrong on purpose, and more so in the second part: no estimate may lean on them.
func madeUpCorpus(sentences int) []madeUp {
	random := rand.New(rand.NewPCG(7, 7))
	corpus := make([]madeUp, sentences)
	for i := range corpus {
		s := &corpus[i]
		s.part = 2 * i / sentences
		for random.IntN(3) == 0 {
			c := Candidate{Probability: 0.05 + 0.93*random.Float64(), Variant: []string{"rare", "usual", "usual", "usual"}[random.IntN(4)]}
			c.InBest = c.Probability > 0.65
			s.candidates = append(s.candidates, c)
			s.right = append(s.right, random.Float64() < math.Pow(c.Probability, []float64{0.9, 0.6}[s.part]))
		}
	}
	return corpus
}

// judgedDraw looks at a quarter of the corpus, and has the truth judge the first cases.
func judgedDraw(corpus []madeUp, size, judged int, seed uint64) (Design, []Case) {
	const length = 12
	survey := NewSurvey[[]Candidate](length*len(corpus)/4, seed)
	for _, s := range corpus {
		survey.Add(s.candidates, length, slices.ContainsFunc(s.candidates, func(c Candidate) bool { return c.InBest }))
	}
	design, cases := Draw(survey.Units(), nil, size, seed)
	for i, c := range cases[:judged] {
		if cases[i].Verdict = No; corpus[c.Place].right[c.Index] {
			cases[i].Verdict = Yes
		}
	}
	return design, cases
}

// groupOf returns a variant's group in some parts, and its true count.
func groupOf(corpus []madeUp, cases []Case, variant string, parts ...int) (g Group, truth float64) {
	g.Variant = variant
	for _, s := range corpus {
		for i, c := range s.candidates {
			if c.Variant != variant || !slices.Contains(parts, s.part) {
				continue
			}
			if g.Raw += c.counted(); s.right[i] {
				truth++
			}
		}
	}
	for i, c := range cases {
		if c.Variant == variant && slices.Contains(parts, corpus[c.Place].part) {
			g.Cases = append(g.Cases, i)
		}
	}
	return g, truth
}

func TestCorrectionsAreUnbiasedAndTheirIntervalsHold(t *testing.T) {
	const seeds, size = 150, 160
	corpus := madeUpCorpus(4000)
	type outcome struct{ held, ratio, width float64 }
	widths := map[int]float64{}
	for _, judged := range []int{size, size / 2} {
		outcomes := map[string]outcome{}
		note := func(name string, i Interval, truth float64) {
			o := outcomes[name]
			if i.Low <= truth && truth <= i.High {
				o.held += 1.0 / seeds
			}
			outcomes[name] = outcome{o.held, o.ratio + i.Value/truth/seeds, o.width + (i.High-i.Low)/truth/seeds}
		}
		for seed := range uint64(seeds) {
			design, cases := judgedDraw(corpus, size, judged, seed)
			e, err := NewEstimator(design, cases)
			if err != nil {
				t.Fatal(err)
			}
			for name, parts := range map[string][]int{"all": {0, 1}, "first": {0}, "second": {1}} {
				rare, rares := groupOf(corpus, cases, "rare", parts...)
				usual, usuals := groupOf(corpus, cases, "usual", parts...)
				note(name+" rare", e.Count(rare), rares)
				note(name+" usual", e.Count(usual), usuals)
				note(name+" rate", e.Rate(usual, Proportion{Cases: 1e5}), usuals/1e5)
				note(name+" share", e.Share(rare, []Group{usual}, Proportion{}), rares/(rares+usuals))
			}
		}
		for name, o := range outcomes {
			if o.held < 0.9 || math.Abs(o.ratio-1) > 0.04 {
				t.Errorf("with %d verdicts, %s: %+v", judged, name, o)
			}
		}
		widths[judged] = outcomes["all usual"].width
	}
	raw, truth := groupOf(corpus, nil, "usual", 0, 1)
	if off := 1 - raw.Raw/truth; widths[size] > off || widths[size/2] < 1.25*widths[size] {
		t.Errorf("the raw count is off by %.2f, and the widths are %v", off, widths)
	}
}

func TestUnsureCasesAllowForEitherAnswer(t *testing.T) {
	corpus := madeUpCorpus(3000)
	design, cases := judgedDraw(corpus, 100, 100, 1)
	group, _ := groupOf(corpus, cases, "usual", 0, 1)
	with := func(verdict Verdict) Interval {
		for i := range 30 {
			cases[i].Verdict = verdict
		}
		e, err := NewEstimator(design, cases)
		if err != nil {
			t.Fatal(err)
		}
		return e.Count(group)
	}
	if no, unsure, yes := with(No), with(Unsure), with(Yes); unsure.Low > no.Value || unsure.High < yes.Value {
		t.Errorf("no gives %v, yes %v, and unsure %v", no, yes, unsure)
	}
}

func TestNoVerdictGivesNoEstimate(t *testing.T) {
	if _, err := NewEstimator(judgedDraw(madeUpCorpus(100), 5, 0, 1)); !errors.Is(err, ErrNoVerdicts) {
		t.Errorf("got %v", err)
	}
}

func TestASurveysWeightsStandForTheWholeCorpus(t *testing.T) {
	const sentences, budget = 20_000, 10_000
	random, survey := rand.New(rand.NewPCG(1, 1)), NewSurvey[int](budget, 1)
	for range sentences {
		words := 1 + random.IntN(50)
		survey.Add(words, words, random.IntN(20) == 0)
	}
	var weight, words float64
	for _, unit := range survey.Units() {
		weight, words = weight+unit.Weight, words+float64(unit.Item)
	}
	if math.Abs(weight-sentences) > 1e-6 || math.Abs(words/budget-1) > 0.1 {
		t.Errorf("%v words stand for %v sentences", words, weight)
	}
}
