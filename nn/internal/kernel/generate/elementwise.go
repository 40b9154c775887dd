package main

import (
	x "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (s isa) arithmetic() {
	l := s.function("add", "dst, x", ")")
	l.run(func() { l.set("dst", l.add(l.get("dst"), l.get("x"))) })

	l = s.function("times", "dst, x, y", ")")
	l.run(func() { l.set("dst", l.mul(l.get("x"), l.get("y"))) })

	l = s.function("addProduct", "dst, x, y", ")")
	l.run(func() { l.set("dst", plusProduct(l.get("dst"), l.get("x"), l.get("y"))) })

	towards := func(slice string, target, share op) op {
		old := l.get(slice)
		l.set(slice, plusProduct(old, l.sub(target, old), share))
		return old
	}
	l = s.function("blend", "dst, x", ", share float32)")
	share := l.scalar("share")
	l.run(func() { towards("dst", l.get("x"), share) })

	l = s.function("adam", "w, m, v, g", ", gradScale, rate, epsilon float32)")
	gradScale, rate, epsilon := l.scalar("gradScale"), l.scalar("rate"), l.scalar("epsilon")
	l.run(func() {
		grad, root := l.mul(l.get("g"), gradScale), l.vector()
		m := towards("m", grad, constant(1-0.9))
		x.VSQRTPS(towards("v", l.mul(grad, grad), constant(1-0.999)), root)
		l.set("w", l.sub(l.get("w"), l.div(l.mul(rate, m), l.add(root, epsilon))))
	})

	l = s.function("round", "x", ", dst []uint8, scale float32)")
	scale, dst := l.scalar("scale"), x.Load(x.Param("dst").Base(), x.GP64())
	l.run(func() {
		levels := l.vector()
		x.VCVTPS2DQ(l.mul(l.get("x"), scale), levels)
		s.storeBytes(levels, mem{Base: dst, Index: l.index, Scale: 1})
	})
}

// storeBytes narrows every lane to a byte, with the set's offset.
func (s isa) storeBytes(levels reg.VecVirtual, to mem) {
	if s == avx512 {
		x.VPMOVDB(s.apply(x.VPADDD, levels, bits(128)), to)
		return
	}
	packed := x.XMM()
	x.VEXTRACTI128(operand.Imm(1), levels, packed)
	x.VPACKSSDW(packed, levels.AsX(), packed)
	x.VPACKSSWB(packed, packed, packed)
	x.VMOVQ(packed, to)
}

func (s isa) activations() {
	l := s.function("exp", "dst, x", ", shift float32)")
	shift := l.scalar("shift")
	l.run(func() { l.set("dst", l.exp(l.sub(l.get("x"), shift), 1)) })

	l = s.function("tanh", "dst, x", ")")
	l.run(func() { l.set("dst", l.tanh(l.get("x"))) })

	l = s.function("relu", "dst, x", ")")
	l.run(func() { l.set("dst", l.apply(x.VMAXPS, l.get("x"), constant(0))) })

	l = s.function("tanhGrad", "dx, dy, y", ")")
	l.run(func() { l.set("dx", plusProduct(l.get("dx"), l.get("dy"), l.tanhSlope(l.get("y")))) })

	l = s.function("reluGrad", "dx, dy, y", ")")
	l.run(func() {
		// The bits of a positive number, negated as an integer, have the sign set.
		positive := l.apply(x.VPSRAD, l.apply(x.VPSUBD, l.number(0), l.get("y")), operand.Imm(31))
		l.set("dx", l.add(l.get("dx"), l.apply(x.VANDPS, l.get("dy"), positive)))
	})
}

func (s isa) cells() {
	l := s.function("forget", "c, f, memory", ")")
	l.run(func() { l.set("c", plusProduct(l.get("c"), l.sigmoid(l.get("f")), l.get("memory"))) })

	l = s.function("cell", "h, c, i, o, u", ")")
	l.run(func() {
		c := plusProduct(l.get("c"), l.sigmoid(l.get("i")), l.tanh(l.get("u")))
		l.set("c", c)
		l.set("h", l.mul(l.sigmoid(l.get("o")), l.tanh(c)))
	})

	l = s.function("forgetGrad", "df, dMemory, dc, f, memory", ")")
	l.run(func() {
		gate, dc := l.sigmoid(l.get("f")), l.get("dc")
		l.set("df", l.mul(l.mul(dc, l.get("memory")), l.sigmoidSlope(gate)))
		l.set("dMemory", plusProduct(l.get("dMemory"), dc, gate))
	})

	l = s.function("cellGrad", "dc, di, do, du, dh, c, i, o, u", ")")
	l.run(func() {
		output, squashed, dh := l.sigmoid(l.get("o")), l.tanh(l.get("c")), l.get("dh")
		l.set("do", l.mul(l.mul(dh, squashed), l.sigmoidSlope(output)))
		dc := plusProduct(l.get("dc"), l.mul(dh, output), l.tanhSlope(squashed))
		l.set("dc", dc)
		input, update := l.sigmoid(l.get("i")), l.tanh(l.get("u"))
		l.set("di", l.mul(l.mul(dc, update), l.sigmoidSlope(input)))
		l.set("du", l.mul(l.mul(dc, input), l.tanhSlope(update)))
	})
}

func (s isa) reductions() {
	l := s.function("maxAbs", "x", ") float32")
	l.reduce(x.VMAXPS, func(v op) op { return l.apply(x.VANDPS, v, bits(1<<31-1)) })

	l = s.function("sumSquares", "x", ") float32")
	l.reduce(x.VADDPS, func(v op) op { return l.mul(v, v) })
}

// reduce combines the terms of x's elements, starting from 0.
func (l *loop) reduce(combine func(...op), term func(op) op) {
	total, half := l.vector(), l.vector()
	x.VMOVUPS(constant(0), total)
	l.each(func() { combine(term(l.get("x")), total, total) })
	if l.isa == avx512 {
		x.VEXTRACTF32X8(operand.Imm(1), total, half.AsY())
		combine(half.AsY(), total.AsY(), total.AsY())
	}
	x.VEXTRACTF128(operand.Imm(1), total.AsY(), half.AsX())
	combine(half.AsX(), total.AsX(), total.AsX())
	for _, order := range []uint64{0b01_00_11_10, 0b10_11_00_01} {
		x.VPERMILPS(operand.Imm(order), total.AsX(), half.AsX())
		combine(half.AsX(), total.AsX(), total.AsX())
	}
	x.VZEROUPPER()
	x.Store(total.AsX(), x.ReturnIndex(0))
	x.RET()
}
