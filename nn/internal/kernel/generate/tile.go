package main

import (
	"fmt"

	x "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tileSignature spells out the tile type of package kernel.
const tileSignature = `func(t struct {
	rows, cols, depth int
	a *byte; aRow, aStep int
	b *byte; bStep int
	base *float32; baseRow int
	c *float32; cRow int
	rowScales, colScales *float32
	start *int32
})`

func field(name string) reg.Register { return x.Load(x.Param("t").Field(name), x.GP64()) }

// argument returns a field's place on the stack, where a kernel may change it.
func argument(name string) mem {
	resolved, err := x.Param("t").Field(name).Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

// A shape is one size of tile, for which the loop is unrolled.
type shape struct {
	isa
	rows, vectors int
	ragged        op // the mask of the last vector; nil if it is whole
	label         string
}

// tiles emits a function that jumps to the body for its tile's shape. It takes
// fewer than maxRows rows, or a strip of any number of whole tiles.
func (s isa) tiles(name, doc string, maxRows int, body func(shape)) {
	x.TEXT(name+s.name, x.NOSPLIT, tileSignature)
	x.Doc(name + s.name + " " + doc)
	x.Pragma("noescape")
	maxVectors := map[isa]int{avx2: 2, avxVNNI: 2, avx512: 4}[s]
	rowCount, cols := field("rows"), field("cols")
	for vectors := maxVectors; vectors > 0; vectors-- {
		narrower, before := fmt.Sprintf("under%d", vectors), operand.Imm(uint64((vectors-1)*s.lanes))
		if vectors > 1 {
			x.CMPQ(cols, before)
			x.JLE(operand.LabelRef(narrower))
		}
		var ragged op
		if s == avx512 || vectors == 1 { // AVX2's masks are too slow for the widest tile
			x.SUBQ(before, cols)
			ragged = s.mask(cols)
		}
		for rows := maxRows; rows > 0; rows-- {
			label := fmt.Sprintf("%dx%d", rows, vectors)
			if rows > 1 {
				x.CMPQ(rowCount, operand.Imm(uint64(rows)))
				x.JL(operand.LabelRef("under" + label))
			}
			t := shape{s, rows, vectors, ragged, "sum" + label}
			if rows == maxRows {
				x.Label("tile" + label)
				body(t)
				t.moveDown()
				x.JG(operand.LabelRef("tile" + label))
			} else {
				body(t)
			}
			leave()
			if rows > 1 {
				x.Label("under" + label)
			}
		}
		if vectors > 1 {
			x.Label(narrower)
		}
	}
}

// moveDown changes the arguments to those of the strip's next tile, and sets
// the flags by the rows that are left.
func (t shape) moveDown() {
	rows := operand.Imm(uint64(t.rows))
	for _, name := range []string{"a", "base", "c"} {
		step := field(name + "Row")
		x.IMUL3Q(rows, step, step)
		x.ADDQ(step, argument(name))
	}
	x.ADDQ(operand.Imm(uint64(4*t.rows)), argument("rowScales"))
	x.SUBQ(rows, argument("rows"))
}

// column returns the place and the mask of a row's vector.
func (t shape) column(row reg.Register, vector int) (at mem, mask op) {
	if vector == t.vectors-1 {
		mask = t.ragged
	}
	return mem{Base: row, Disp: vector * t.bytes()}, mask
}

func (t shape) loadRow(row reg.Register) []op {
	vectors := make([]op, t.vectors)
	for v := range vectors {
		vectors[v] = t.load(t.column(row, v))
	}
	return vectors
}

// sum emits the inner loop, in which step adds an element of a times a row of
// b to a row of sums.
func (t shape) sum(sums [][]op, step func(sums []op, a op, b []op)) {
	a, aRow, aStep := field("a"), field("aRow"), field("aStep")
	b, bStep, depth := field("b"), field("bStep"), field("depth")
	thirds := []reg.Register{a, x.GP64()} // an address reaches three rows from each
	x.LEAQ(mem{Base: aRow, Index: aRow, Scale: 2}, thirds[1])
	x.ADDQ(a, thirds[1])
	x.Label(t.label)
	weights := t.loadRow(b)
	for row := range t.rows {
		at := mem{Base: thirds[row/3]}
		if row%3 > 0 {
			at.Index, at.Scale = aRow, uint8(row%3)
		}
		step(sums[row], t.broadcast(at), weights)
	}
	for _, third := range thirds[:(t.rows+2)/3] {
		x.ADDQ(aStep, third)
	}
	x.ADDQ(bStep, b)
	x.DECQ(depth)
	x.JNZ(operand.LabelRef(t.label))
}

// prefetch asks for the tile of c, which arrives while the sums are taken.
func (t shape) prefetch() {
	const cacheLine = 64
	c, cRow := field("c"), field("cRow")
	for range t.rows {
		for at := 0; at < t.vectors*t.bytes(); at += cacheLine {
			x.PREFETCHT0(mem{Base: c, Disp: at})
		}
		x.ADDQ(cRow, c)
	}
}

// finish stores the sums, once addBase has added a vector of the base to each.
func (t shape) finish(sums [][]op, addBase func(row, vector int, base op)) {
	base, baseRow := field("base"), field("baseRow")
	for row := range sums {
		for v := range sums[row] {
			addBase(row, v, t.load(t.column(base, v)))
		}
		x.ADDQ(baseRow, base)
	}
	c, cRow := field("c"), field("cRow")
	for _, row := range sums {
		for v, sum := range row {
			at, mask := t.column(c, v)
			t.store(sum, at, mask)
		}
		x.ADDQ(cRow, c)
	}
}

func (s isa) floatTile() {
	s.tiles("tile", "equals multiply on one tile.", 6, func(t shape) {
		t.prefetch()
		sums := make([][]op, t.rows)
		for row := range sums {
			for range t.vectors {
				sums[row] = append(sums[row], t.load(constant(0), nil))
			}
		}
		t.sum(sums, func(sums []op, a op, b []op) {
			for v := range sums {
				x.VFMADD231PS(b[v], a, sums[v])
			}
		})
		t.finish(sums, func(row, v int, base op) { x.VADDPS(base, sums[row][v], sums[row][v]) })
	})
}
