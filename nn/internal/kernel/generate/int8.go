package main

import (
	x "github.com/mmcloughlin/avo/build"
)

func (s isa) int8Tile() {
	maxRows := map[isa]int{avx2: 4, avxVNNI: 6, avx512: 6}[s]
	s.tiles("tileInt8", "equals multiplyInt8 on one tile.", maxRows, func(t shape) {
		sums := make([][]op, t.rows)
		t.prefetch()
		start := field("start")
		for row := range sums {
			sums[row] = t.loadRow(start)
		}
		t.sum(sums, s.addQuads)
		rowScales, colScales := field("rowScales"), field("colScales")
		t.finish(sums, func(row, v int, base op) {
			sum := sums[row][v]
			x.VCVTDQ2PS(sum, sum)
			x.VMULPS(mem{Base: colScales, Disp: v * t.bytes()}, sum, sum)
			x.VFMADD213PS(base, t.broadcast(mem{Base: rowScales, Disp: 4 * row}), sum)
		})
	})
}

// addQuads adds the four byte products of every lane to its sum.
func (s isa) addQuads(sums []op, a op, b []op) {
	if s != avx2 {
		for v := range sums {
			x.VPDPBUSD(b[v], a, sums[v])
		}
		return
	}
	// With a's signs moved to b, no pair of products overflows 16 bits.
	magnitudes := s.vector()
	x.VPABSB(a, magnitudes)
	for v := range sums {
		products := s.vector()
		x.VPSIGNB(a, b[v], products)
		x.VPMADDUBSW(products, magnitudes, products)
		x.VPMADDWD(bits(1<<16|1), products, products)
		x.VPADDD(products, sums[v], sums[v])
	}
}
