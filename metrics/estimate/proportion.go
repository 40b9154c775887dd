package estimate

import "cmp"

// A Tally counts cases of several kinds, one document after another, for the
// proportion of each kind. The zero value is ready.
type Tally[Kind comparable] struct {
	kinds map[Kind]*moments

	documents    int
	size, square float64 // the sums of the documents' sizes, and of their squares

	// The document that is being counted.
	hits     map[Kind]float64
	openSize float64
}

// moments are the sums over documents of a kind's hits, of their squares, and of
// their products with the documents' sizes.
type moments struct{ hits, square, product float64 }

// Grow adds cases to the current document.
func (t *Tally[Kind]) Grow(cases int) { t.openSize += float64(cases) }

// Hit counts one of the current document's cases as of a kind.
func (t *Tally[Kind]) Hit(kind Kind) {
	if t.hits == nil {
		t.hits, t.kinds = map[Kind]float64{}, map[Kind]*moments{}
	}
	t.hits[kind]++
}

// EndDocument must follow each document, the last one too.
func (t *Tally[Kind]) EndDocument() {
	if t.openSize == 0 {
		return
	}
	for kind, hits := range t.hits {
		if t.kinds[kind] == nil {
			t.kinds[kind] = new(moments)
		}
		m := t.kinds[kind]
		m.hits, m.square, m.product = m.hits+hits, m.square+hits*hits, m.product+hits*t.openSize
	}
	t.documents++
	t.size, t.square, t.openSize = t.size+t.openSize, t.square+t.openSize*t.openSize, 0
	clear(t.hits)
}

// Proportion returns that of a kind.
func (t *Tally[Kind]) Proportion(kind Kind) Proportion {
	m := cmp.Or(t.kinds[kind], new(moments))
	p := Proportion{Hits: m.hits, Cases: t.size, DesignEffect: 1}
	if t.documents < 2 || m.hits == 0 || m.hits >= t.size {
		return p
	}
	share, n := m.hits/t.size, float64(t.documents)
	between := n / (n - 1) * (m.square - 2*share*m.product + share*share*t.square)
	// Few documents tell little of how documents differ.
	caution := studentQuantile(t.documents-1) / z
	p.DesignEffect = max(caution*caution*between/(t.size*share*(1-share)), 1)
	return p
}

// A Proportion is how many of some cases are hits.
type Proportion struct {
	Hits, Cases float64

	// DesignEffect is how many cases are worth one independent case, since those of
	// one document are alike. It is at least 1.
	DesignEffect float64
}

// Interval is Wilson's, for texts like these. With no cases it is from 0 to 1.
func (p Proportion) Interval() Interval {
	if p.Cases <= 0 {
		return Interval{High: 1}
	}
	if share := p.Hits / p.Cases; share > 1 { // a rate, whose hits are no subset
		return Proportion{p.Hits, p.Hits * manyCases, p.DesignEffect}.Interval().Scaled(share * manyCases)
	}
	return wilson(p.Hits/p.Cases, p.Cases/max(p.DesignEffect, 1))
}

// manyCases for each hit make a binomial count as good as Poisson's.
const manyCases = 1000
