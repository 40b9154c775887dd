package main

import (
	"fmt"
	"math"

	x "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An isa is an instruction set. It hides what differs between the sets: the
// width of a vector, and how a part of one is loaded and stored.
type isa struct {
	name  string
	lanes int
}

var (
	avx2    = isa{"AVX2", 8}
	avxVNNI = isa{"AVXVNNI", 8} // AVX2, and one instruction for four byte products
	avx512  = isa{"AVX512", 16}
)

type (
	op  = operand.Op
	mem = operand.Mem
)

func (s isa) bytes() int { return 4 * s.lanes }

func (s isa) vector() reg.VecVirtual {
	if s == avx512 {
		return x.ZMM()
	}
	return x.YMM()
}

// mask selects the first count lanes, from none to all.
func (s isa) mask(count reg.Register) op {
	counts := s.vector()
	x.VMOVQ(count, counts.AsX())
	x.VPBROADCASTD(counts.AsX(), counts)
	if s == avx512 {
		x.VPCMPGTD(laneNumbers(), counts, reg.K1)
		return reg.K1
	}
	x.VPCMPGTD(laneNumbers(), counts, counts)
	return counts
}

// load reads the lanes that mask selects, or all if it is nil. The others
// become 0.
func (s isa) load(from mem, mask op) op {
	v := s.vector()
	switch {
	case mask == nil:
		x.VMOVUPS(from, v)
	case s == avx512:
		x.VMOVUPS_Z(from, mask, v)
	default:
		x.VMASKMOVPS(from, mask, v)
	}
	return v
}

func (s isa) store(v op, to mem, mask op) {
	switch {
	case mask == nil:
		x.VMOVUPS(v, to)
	case s == avx512:
		x.VMOVUPS(v, mask, to)
	default:
		x.VMASKMOVPS(v, mask, to)
	}
}

func (s isa) broadcast(from op) op {
	v := s.vector()
	x.VBROADCASTSS(from, v)
	return v
}

var tables = map[string]mem{}

// table defines sixteen lanes of read-only data, once.
func table(name string, lane func(int) uint32) mem {
	if _, ok := tables[name]; !ok {
		tables[name] = x.GLOBL(name, x.RODATA|x.NOPTR)
		for i := 0; i < avx512.lanes; i += 2 {
			x.DATA(4*i, operand.U64(uint64(lane(i+1))<<32|uint64(lane(i))))
		}
	}
	return tables[name]
}

func laneNumbers() mem { return table("laneNumbers", func(i int) uint32 { return uint32(i) }) }

func bits(pattern uint32) mem {
	return table(fmt.Sprintf("all%08x", pattern), func(int) uint32 { return pattern })
}

func constant(value float64) mem { return bits(math.Float32bits(float32(value))) }
