package main

import "math"

func (l *loop) add(a, b *value) *value { return l.apply(fadd, a, b) }
func (l *loop) sub(a, b *value) *value { return l.apply(fsub, a, b) }
func (l *loop) mul(a, b *value) *value { return l.apply(fmul, a, b) }
func (l *loop) div(a, b *value) *value { return l.apply(fdiv, a, b) }

// addTo adds a·b to a slice, and returns the sum.
func (l *loop) addTo(slice string, a, b *value) *value {
	sum := l.plusProduct(l.get(slice), a, b)
	l.set(slice, sum)
	return sum
}

// towards moves a slice a share of the way to target, and returns where it ends.
func (l *loop) towards(slice string, target, share *value) *value {
	old := l.get(slice)
	moved := l.plusProduct(old, l.sub(target, old), share)
	l.set(slice, moved)
	return moved
}

// exp returns e to the power of factor·v, with the limit and the series of the
// amd64 kernels.
func (l *loop) exp(v *value, factor float64) *value {
	const limit, degree = 80, 6
	power := l.mul(v, l.number(factor*math.Log2E))
	power = l.apply(fmaxnm, l.apply(fminnm, power, l.number(limit)), l.number(-limit))
	fraction := l.sub(power, l.apply(frintn, power))
	term := func(n float64) *value { return l.number(math.Pow(math.Ln2, n) / math.Gamma(n+1)) }
	sum := term(degree)
	for n := degree - 1.0; n >= 0; n-- {
		sum = l.plusProduct(term(n), sum, fraction)
	}
	return l.apply(addWords, sum, l.apply(toExponent, l.apply(fcvtns, power)))
}

func (l *loop) sigmoid(v *value) *value { return l.div(l.number(1), l.add(l.exp(v, -1), l.number(1))) }

func (l *loop) tanh(v *value) *value {
	return l.sub(l.div(l.number(2), l.add(l.exp(v, -2), l.number(1))), l.number(1))
}

// sigmoidSlope and tanhSlope give a derivative from the function's value.
func (l *loop) sigmoidSlope(y *value) *value { return l.mul(y, l.sub(l.number(1), y)) }
func (l *loop) tanhSlope(y *value) *value    { return l.sub(l.number(1), l.mul(y, y)) }

func (p *program) arithmetic() {
	p.elementwise("add", func(l *loop) { l.set("dst", l.add(l.get("dst"), l.get("x"))) }, "dst, x []float32")
	p.elementwise("times", func(l *loop) { l.set("dst", l.mul(l.get("x"), l.get("y"))) }, "dst, x, y []float32")
	p.elementwise("addProduct", func(l *loop) { l.addTo("dst", l.get("x"), l.get("y")) }, "dst, x, y []float32")
	p.elementwise("blend", func(l *loop) {
		l.towards("dst", l.get("x"), l.scalars["share"])
	}, "dst, x []float32", "share float32")

	p.elementwise("adam", func(l *loop) {
		grad := l.mul(l.get("grads"), l.scalars["gradScale"])
		m := l.towards("m", grad, l.number(1-0.9))
		root := l.apply(fsqrt, l.towards("v", l.mul(grad, grad), l.number(1-0.999)))
		l.set("w", l.sub(l.get("w"), l.div(l.mul(l.scalars["rate"], m), l.add(root, l.scalars["epsilon"]))))
	}, "w, m, v, grads []float32", "gradScale, rate, epsilon float32") // g names a register

	p.elementwise("round", func(l *loop) {
		l.setBytes("dst", l.apply(fcvtns, l.mul(l.get("x"), l.scalars["scale"])))
	}, "x []float32", "dst []uint8", "scale float32")
}

// setBytes narrows every lane of levels to a byte.
func (l *loop) setBytes(slice string, levels *value) {
	bytes := l.apply(narrowPairs, l.apply(narrowWords, levels))
	l.record(step{operands: []*value{bytes}, write: func(a access) {
		store := storeByte
		if a == whole {
			store = single.store
		}
		l.line("LSR $2, R%d, R%d", offsetAt, scratchAt)
		l.emit(store, bytes.register, l.pointer(slice), scratchAt)
	}})
}

func (p *program) activations() {
	p.elementwise("exp", func(l *loop) {
		l.set("dst", l.exp(l.sub(l.get("x"), l.scalars["shift"]), 1))
	}, "dst, x []float32", "shift float32")
	p.elementwise("tanh", func(l *loop) { l.set("dst", l.tanh(l.get("x"))) }, "dst, x []float32")
	p.elementwise("relu", func(l *loop) { l.set("dst", l.apply(fmaxnm, l.get("x"), l.number(0))) }, "dst, x []float32")
	p.elementwise("tanhGrad", func(l *loop) { l.addTo("dx", l.get("dy"), l.tanhSlope(l.get("y"))) }, "dx, dy, y []float32")
	p.elementwise("reluGrad", func(l *loop) {
		l.set("dx", l.add(l.get("dx"), l.apply(and, l.get("dy"), l.apply(fcmgt0, l.get("y")))))
	}, "dx, dy, y []float32")
}

func (p *program) cells() {
	p.elementwise("forget", func(l *loop) { l.addTo("c", l.sigmoid(l.get("f")), l.get("memory")) }, "c, f, memory []float32")

	p.elementwise("cell", func(l *loop) {
		c := l.addTo("c", l.sigmoid(l.get("i")), l.tanh(l.get("u")))
		l.set("h", l.mul(l.sigmoid(l.get("o")), l.tanh(c)))
	}, "h, c, i, o, u []float32")

	p.elementwise("roughStep", (*loop).roughStep, "h, c, i, o, u, f, memory []float32")

	p.elementwise("forgetGrad", func(l *loop) {
		gate, dc := l.sigmoid(l.get("f")), l.get("dc")
		l.set("df", l.mul(l.mul(dc, l.get("memory")), l.sigmoidSlope(gate)))
		l.addTo("dMemory", dc, gate)
	}, "df, dMemory, dc, f, memory []float32")

	p.elementwise("cellGrad", func(l *loop) {
		output, squashed, dh := l.sigmoid(l.get("o")), l.tanh(l.get("c")), l.get("dh")
		l.set("do", l.mul(l.mul(dh, squashed), l.sigmoidSlope(output)))
		dc := l.addTo("dc", l.mul(dh, output), l.tanhSlope(squashed))
		input, update := l.sigmoid(l.get("i")), l.tanh(l.get("u"))
		l.set("di", l.mul(l.mul(dc, update), l.sigmoidSlope(input)))
		l.set("du", l.mul(l.mul(dc, input), l.tanhSlope(update)))
	}, "dc, di, do, du, dh, c, i, o, u []float32")
}

func (p *program) reductions() {
	p.reduction("maxAbs", fmaxnm, fmaxnmp, func(l *loop, x *value) *value { return l.apply(fabs, x) })
	p.reduction("sumSquares", fadd, faddp, func(l *loop, x *value) *value { return l.mul(x, x) })
}
