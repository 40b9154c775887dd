package main

import (
	"fmt"
	"slices"
)

// tileFields are the fields of package kernel's tile, a word each. go vet checks
// their offsets.
var tileFields = []string{
	"rows", "cols", "depth", "a", "aRow", "aStep", "b", "bStep",
	"base", "baseRow", "c", "cRow", "rowScales", "colScales", "start",
}

// The general registers of a tile. Each field has the register of its index.
const (
	rowsAt register = iota
	colsAt
	depthAt
	aAt
	aRowAt
	aStepAt
	bAt
	bStepAt
	baseAt
	baseRowAt
	cAt
	cRowAt
	rowScalesAt
	colScalesAt
	lastAt     // the offset of a row's last vector
	progressAt // the offset of the element that the sum has come to in a row of a

	firstRowAt register = 19 // and on: the rows of a. R18 is the platform's.
)

// Vector registers 0 to 3 hold a row of b, and the sums are the highest.
const (
	maxVectors          = 4
	firstSpare register = maxVectors
)

// A shape is one size of tile, for which the loop is unrolled.
//
// NEON has no masks. The last vector of a row ends at the row's end, and may
// overlap the one before: both then compute the same numbers. A row that is
// shorter than a vector takes a register for each element.
type shape struct {
	*program
	access
	rows, vectors int
}

// tiles writes a function that jumps to the body for its tile's shape.
func (p *program) tiles(name, doc string, maxRows int, body func(shape)) {
	const wordSize = 8
	p.function(name, "(t tile)", doc, wordSize*len(tileFields))
	for i, field := range tileFields[:colScalesAt+1] {
		p.line("MOVD t_%s+%d(FP), R%d", field, wordSize*i, i)
	}
	p.line("MOVD ZR, R%d", progressAt)
	p.line("SUB $%d, R%d, R%d", lanes, colsAt, lastAt)
	p.line("LSL $2, R%d", lastAt)
	shapes := shapesOf(p, maxRows)
	for i, t := range shapes {
		if t.rows == maxRows && i+maxRows < len(shapes) {
			p.line("CMP $%d, R%d", t.leastCols(), colsAt)
			p.line("BLT %s", shapes[i+maxRows].name())
		}
		if t.rows > 1 {
			p.line("CMP $%d, R%d", t.rows, rowsAt)
			p.line("BLT %s", shapes[i+1].name())
		}
		body(t)
		p.line("RET")
		if i+1 < len(shapes) {
			p.label(shapes[i+1].name())
		}
	}
}

// shapesOf lists the shapes from widest to narrowest, and each from highest down.
func shapesOf(p *program, maxRows int) []shape {
	var shapes []shape
	add := func(kind access, most int) {
		for vectors := most; vectors > 0; vectors-- {
			for rows := maxRows; rows > 0; rows-- {
				shapes = append(shapes, shape{p, kind, rows, vectors})
			}
		}
	}
	add(whole, maxVectors)
	add(single, lanes-1)
	return shapes
}

func (t shape) leastCols() int {
	if t.access == single {
		return t.vectors
	}
	return max(lanes, (t.vectors-1)*lanes+1)
}

func (t shape) name() string { return fmt.Sprintf("tile%dx%d", t.rows, t.vectors*t.size/elementSize) }

// sums returns the registers of each row of c.
func (t shape) sums() [][]register {
	count := t.rows * t.vectors
	return slices.Collect(slices.Chunk(series(register(vectorCount-count), count), t.vectors))
}

func (t shape) isLast(vector int) bool { return t.access == whole && vector == t.vectors-1 }

func (t shape) loadRow(vectors []register, from register) {
	for v, r := range vectors {
		if t.isLast(v) {
			t.emit(t.load, r, from, lastAt)
		} else {
			t.line("%s %d(R%d), F%d", t.move, v*t.size, from, r)
		}
	}
}

func (t shape) storeRow(vectors []register, to register) {
	for v, r := range vectors {
		if t.isLast(v) {
			t.emit(t.store, r, to, lastAt)
		} else {
			t.line("%s F%d, %d(R%d)", t.move, r, v*t.size, to)
		}
	}
}

func (t shape) advance(pointer, step register) { t.line("ADD R%d, R%d", step, pointer) }

// sum writes the inner loop. Its step adds a column of a times the row in b to
// the sums.
func (t shape) sum(step func(b []register)) {
	t.line("MOVD R%d, R%d", aAt, firstRowAt)
	for _, row := range series(firstRowAt+1, t.rows-1) {
		t.line("ADD R%d, R%d, R%d", aRowAt, row-1, row)
	}
	t.label(t.name() + "sum")
	b := series(0, t.vectors)
	t.loadRow(b, bAt)
	step(b)
	t.advance(bAt, bStepAt)
	t.advance(progressAt, aStepAt)
	t.line("SUBS $1, R%d", depthAt)
	t.line("BNE %ssum", t.name())
}

// loadA puts the current element of a row of a into a first lane.
func (t shape) loadA(into register, row int) {
	t.emit(single.load, into, firstRowAt+register(row), progressAt)
}

// byLane returns the step of an instruction that multiplies a vector by a lane
// and accumulates.
func (t shape) byLane(multiplyAdd instruction) func([]register) {
	return func(b []register) {
		for row, sums := range t.sums() {
			a := firstSpare + register(row%4)
			t.loadA(a, row)
			for v, sum := range sums {
				t.emit(multiplyAdd, sum, b[v], a)
			}
		}
	}
}

func (p *program) floatTile() {
	p.tiles("tileNEON", "equals multiply on one tile.", 6, func(t shape) {
		for _, row := range t.sums() {
			t.loadRow(row, baseAt)
			t.advance(baseAt, baseRowAt)
		}
		t.sum(t.byLane(fmlaLane))
		for _, row := range t.sums() {
			t.storeRow(row, cAt)
			t.advance(cAt, cRowAt)
		}
	})
}
