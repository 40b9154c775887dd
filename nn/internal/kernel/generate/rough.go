package main

import (
	x "github.com/mmcloughlin/avo/build"

	"github.com/crossbranch/crossbranch/nn/internal/kernel/generate/rational"
)

// fraction returns the numerator and the denominator of about tanh(scale·v).
func (l *loop) fraction(v op, scale float64) (above, below op) {
	limit, odd, even := rational.Tanh(scale)
	v = l.apply(x.VMAXPS, l.apply(x.VMINPS, v, constant(limit)), constant(-limit))
	square := l.mul(v, v)
	horner := func(terms [3]float64) op {
		sum := l.number(terms[2])
		x.VFMADD213PS(constant(terms[1]), square, sum)
		x.VFMADD213PS(constant(terms[0]), square, sum)
		return sum
	}
	return l.mul(v, horner(odd)), horner(even)
}

// gated returns σ(gate)·above/below with one division, as σ(v) = (1 + tanh(v/2))/2.
func (l *loop) gated(gate, above, below op) op {
	p, q := l.fraction(gate, 0.5)
	return l.div(l.mul(l.add(p, q), above), l.mul(q, l.add(below, below)))
}

func (s isa) roughStep() {
	l := s.function("roughStep", "h, c, i, o, u, f, memory", ")")
	l.run(func() {
		above, below := l.fraction(l.get("u"), 1)
		c := l.add(l.gated(l.get("i"), above, below), l.gated(l.get("f"), l.get("memory"), l.number(1)))
		l.set("c", c)
		above, below = l.fraction(c, 1)
		l.set("h", l.gated(l.get("o"), above, below))
	})
}
