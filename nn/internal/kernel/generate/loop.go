package main

import (
	"math"
	"strings"

	x "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A loop is a kernel that treats every element of its slices alike. Its
// methods emit one vector operation each, so that a body reads like its twin.
type loop struct {
	isa
	slices        map[string]reg.Register
	length, index reg.Register
	tail          op // the mask of the last, partial vector; nil before it
}

// function starts the kernel for the twin of that name. The slices are the
// leading parameters, and rest is the end of the signature.
func (s isa) function(twin, slices, rest string) *loop {
	x.TEXT(twin+s.name, x.NOSPLIT, "func("+slices+" []float32"+rest)
	x.Doc(twin + s.name + " equals " + twin + ".")
	x.Pragma("noescape")
	l := &loop{isa: s, slices: map[string]reg.Register{}, index: x.GP64()}
	names := strings.Split(slices, ", ")
	for _, name := range names {
		l.slices[name] = x.Load(x.Param(name).Base(), x.GP64())
	}
	l.length = x.Load(x.Param(names[0]).Len(), x.GP64())
	return l
}

func (l *loop) scalar(name string) op { return l.broadcast(x.Load(x.Param(name), x.XMM())) }

// each emits body twice: for whole vectors, and masked for what is left.
func (l *loop) each(body func()) {
	x.XORQ(l.index, l.index)
	x.Label("whole")
	x.CMPQ(l.length, operand.Imm(uint64(l.lanes)))
	x.JL(operand.LabelRef("tail"))
	body()
	x.ADDQ(operand.Imm(uint64(l.lanes)), l.index)
	x.SUBQ(operand.Imm(uint64(l.lanes)), l.length)
	x.JMP(operand.LabelRef("whole"))
	x.Label("tail")
	x.TESTQ(l.length, l.length)
	x.JZ(operand.LabelRef("done"))
	l.tail = l.mask(l.length)
	body()
	x.Label("done")
}

// run is each for a kernel with no result.
func (l *loop) run(body func()) {
	l.each(body)
	leave()
}

func leave() {
	x.VZEROUPPER()
	x.RET()
}

func (l *loop) at(slice string) mem { return mem{Base: l.slices[slice], Index: l.index, Scale: 4} }

func (l *loop) get(slice string) op    { return l.load(l.at(slice), l.tail) }
func (l *loop) set(slice string, v op) { l.store(v, l.at(slice), l.tail) }
func (l *loop) number(v float64) op    { return l.load(constant(v), nil) }

// apply emits an instruction on a register a and a register or constant b.
func (s isa) apply(instruction func(...op), a, b op) op {
	result := s.vector()
	instruction(b, a, result)
	return result
}

func (s isa) add(a, b op) op { return s.apply(x.VADDPS, a, b) }
func (s isa) sub(a, b op) op { return s.apply(x.VSUBPS, a, b) }
func (s isa) mul(a, b op) op { return s.apply(x.VMULPS, a, b) }
func (s isa) div(a, b op) op { return s.apply(x.VDIVPS, a, b) }

// plusProduct returns sum + a·b in sum's register.
func plusProduct(sum, a, b op) op {
	x.VFMADD231PS(b, a, sum)
	return sum
}

// exp returns e to the power of factor·v. It splits the power of two into a
// whole part, which goes into the exponent's bits, and a fraction within ±½,
// for which the Taylor series of degree 6 is right to 1.2e-7.
func (l *loop) exp(v op, factor float64) op {
	const (
		limit   = 80
		rounder = 3 << 22 // adding it leaves a rounded number in the low bits
		degree  = 6
	)
	power := l.mul(v, constant(factor*math.Log2E))
	power = l.apply(x.VMAXPS, l.apply(x.VMINPS, power, constant(limit)), constant(-limit))
	whole := l.add(power, constant(rounder))
	fraction := l.sub(power, l.sub(whole, constant(rounder)))
	term := func(n float64) float64 { return math.Pow(math.Ln2, n) / math.Gamma(n+1) }
	series := l.number(term(degree))
	for n := degree - 1.0; n >= 0; n-- {
		x.VFMADD213PS(constant(term(n)), fraction, series)
	}
	return l.apply(x.VPADDD, series, l.apply(x.VPSLLD, whole, operand.Imm(23)))
}

func (l *loop) sigmoid(v op) op { return l.div(l.number(1), l.add(l.exp(v, -1), constant(1))) }

func (l *loop) tanh(v op) op {
	return l.sub(l.div(l.number(2), l.add(l.exp(v, -2), constant(1))), constant(1))
}

// sigmoidSlope and tanhSlope give a derivative from the function's value.
func (l *loop) sigmoidSlope(y op) op { return l.mul(y, l.sub(l.number(1), y)) }
func (l *loop) tanhSlope(y op) op    { return l.sub(l.number(1), l.mul(y, y)) }
