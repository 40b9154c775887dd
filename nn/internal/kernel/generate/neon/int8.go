package main

import "slices"

func (p *program) int8Tiles() {
	p.tiles("tileInt8NEON", "equals multiplyInt8 on one tile.", 4, func(t shape) {
		t.int8Body(t.widening)
	})
	p.tiles("tileInt8SDOT", "equals tileInt8NEON, and needs the dot product extension.", 6, func(t shape) {
		t.int8Body(t.byLane(sdotLane))
	})
}

// int8Body starts its sums at zero, since signed bytes need no offset.
func (t shape) int8Body(step func(b []register)) {
	for _, sum := range slices.Concat(t.sums()...) {
		t.emit(zero, sum)
	}
	t.sum(step)
	colScales, results := series(0, t.vectors), series(firstSpare, t.vectors)
	t.loadRow(colScales, colScalesAt)
	for _, sum := range t.sums() {
		for v := range sum {
			t.emit(scvtf, sum[v], sum[v])
			t.emit(fmul, sum[v], sum[v], colScales[v])
		}
	}
	const rowScale register = 0
	for row, sums := range t.sums() {
		t.line("FMOVS %d(R%d), F%d", row*elementSize, rowScalesAt, rowScale)
		t.loadRow(results, baseAt)
		for v, sum := range sums {
			t.emit(fmlaLane, results[v], sum, rowScale)
		}
		t.storeRow(results, cAt)
		t.advance(baseAt, baseRowAt)
		t.advance(cAt, cRowAt)
	}
}

// widening is the step for a processor without SDOT. It parts every four bytes
// into a first and a second pair. Two products of levels add up within 16 bits,
// so the pairs share their lanes until one instruction widens and accumulates.
func (t shape) widening(b []register) {
	firsts, seconds := series(firstSpare, 2), series(firstSpare+2, 2)
	products := series(firstSpare+4, t.vectors)
	const aFirst, aSecond = firstSpare + 8, firstSpare + 9
	for v := 0; v < t.vectors; v += 2 {
		next := b[min(v+1, t.vectors-1)]
		t.emit(evenPairs, firsts[v/2], b[v], next)
		t.emit(oddPairs, seconds[v/2], b[v], next)
	}
	for row, sums := range t.sums() {
		t.loadA(aSecond, row)
		t.emit(firstPair, aFirst, aSecond)
		t.emit(secondPair, aSecond, aSecond)
		for v := range sums {
			t.emit(smull[v%2], products[v], firsts[v/2], aFirst)
			t.emit(smlal[v%2], products[v], seconds[v/2], aSecond)
		}
		for v, sum := range sums {
			t.emit(sadalp, sum, products[v])
		}
	}
}
