package main

import "github.com/crossbranch/crossbranch/nn/internal/kernel/generate/rational"

// fraction returns the numerator and the denominator of about tanh(v).
func (l *loop) fraction(v *value) (above, below *value) {
	limit, odd, even := rational.Tanh(1)
	v = l.apply(fmaxnm, l.apply(fminnm, v, l.number(limit)), l.number(-limit))
	square := l.mul(v, v)
	horner := func(terms [3]float64) *value {
		return l.plusProduct(l.number(terms[0]), square, l.plusProduct(l.number(terms[1]), square, l.number(terms[2])))
	}
	return l.mul(v, horner(odd)), horner(even)
}

// gated returns σ(gate)·above/below with one division, as σ(v) = (1 + tanh(v/2))/2.
func (l *loop) gated(gate string, above, below *value) *value {
	p, q := l.fraction(l.mul(l.get(gate), l.number(0.5)))
	return l.div(l.mul(l.add(p, q), above), l.mul(q, l.add(below, below)))
}

func (l *loop) roughStep() {
	above, below := l.fraction(l.get("u"))
	c := l.add(l.gated("i", above, below), l.gated("f", l.get("memory"), l.number(1)))
	l.set("c", c)
	above, below = l.fraction(c)
	l.set("h", l.gated("o", above, below))
}
