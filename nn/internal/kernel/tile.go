//go:build (amd64 || arm64) && !purego

package kernel

import (
	"sync"
	"unsafe"
)

// A tile is the part of a product that fits in the registers. Steps are in
// bytes. Every element of a and b is 32 bits wide: a float32, or four int8.
// The type is an alias because the generated declarations spell it out.
type tile = struct {
	rows, cols, depth int

	a           *byte
	aRow, aStep int
	b           *byte
	bStep       int
	base        *float32
	baseRow     int
	c           *float32
	cRow        int

	// Only for int8.
	rowScales, colScales *float32
	start                *int32
}

// A tiling cuts a product into tiles for an assembly kernel, which takes any
// number of rows up to its most.
type tiling struct {
	kernel     func(tile)
	rows, cols int // the largest tile

	// raggedCols is the widest tile short of cols that the kernel takes.
	raggedCols int
	// strips is whether the kernel also takes any whole number of the highest tiles.
	strips bool
}

const elementSize = 4

func (g tiling) width(left int) int {
	if left >= g.cols {
		return g.cols
	}
	return min(left, g.raggedCols)
}

func (g tiling) multiply(p Product) {
	if p.TransposeA && p.B.Rows > FusedDepth && min(p.C.Rows, p.C.Cols) >= widestTile {
		g.multiplyPacked(p)
		return
	}
	rowStep, depthStep := p.steps()
	t := tile{
		aRow: rowStep * elementSize, aStep: depthStep * elementSize,
		bStep: p.B.Stride * elementSize, cRow: p.C.Stride * elementSize,
	}
	base := p.Base
	for k := 0; k < p.B.Rows; k += t.depth {
		t.depth = blockDepth(p.B.Rows - k)
		t.baseRow = base.Stride * elementSize
		for j := 0; j < p.C.Cols; j += t.cols {
			t.cols = g.width(p.C.Cols - j)
			t.b = address(&p.B.Data[k*p.B.Stride+j])
			for i := 0; i < p.C.Rows; i += t.rows {
				t.rows = g.height(p.C.Rows - i)
				t.a = address(&p.A.Data[i*rowStep+k*depthStep])
				t.base, t.c = &base.Data[i*base.Stride+j], &p.C.Data[i*p.C.Stride+j]
				g.kernel(t)
			}
		}
		base = p.C
	}
}

// These sizes keep a block of A in the second cache, and a strip of B in the first.
const (
	packedDepth = 96
	packedRows  = 384
	widestTile  = 64
)

// A packing is too large for the stack, and would be most of training's garbage.
type packing struct {
	block [packedDepth * (packedRows + padding)]float32
	strip [packedDepth * widestTile]float32
}

var packings = sync.Pool{New: func() any { return new(packing) }}

// multiplyPacked is for a transposed A and a long sum, as in the gradient of
// weights. There the rows of both factors are far apart, and push each other out
// of the cache unless they are first copied together.
func (g tiling) multiplyPacked(p Product) {
	room := packings.Get().(*packing)
	defer packings.Put(room)
	base := p.Base
	for k := 0; k < p.B.Rows; k += packedDepth {
		depth := min(packedDepth, p.B.Rows-k)
		for i := 0; i < p.C.Rows; i += packedRows {
			a := p.A.view(k, depth, i, min(packedRows, p.C.Rows-i)).copyTo(room.block[:], packedRows+padding)
			for j := 0; j < p.C.Cols; j += g.cols {
				b := p.B.view(k, depth, j, min(g.cols, p.C.Cols-j)).copyTo(room.strip[:], g.cols)
				g.multiply(Product{C: p.C.view(i, a.Cols, j, b.Cols), Base: base.view(i, a.Cols, j, b.Cols), A: a, B: b, TransposeA: true})
			}
		}
		base = p.C
	}
}

func (m Matrix) view(row, rows, col, cols int) Matrix {
	return Matrix{rows, cols, m.Stride, m.Data[row*m.Stride+col:]}
}

func (m Matrix) copyTo(buffer []float32, stride int) Matrix {
	for i := range m.Rows {
		copy(buffer[i*stride:], m.row(i))
	}
	return Matrix{m.Rows, m.Cols, stride, buffer}
}

// height shares the last rows evenly, since a tile of one or two is slow.
func (g tiling) height(left int) int {
	switch {
	case left <= g.rows:
		return left
	case left < 2*g.rows:
		return (left + 1) / 2
	case !g.strips:
		return g.rows
	}
	rest := left % g.rows
	if rest > 0 && rest < g.rows/2 {
		rest += g.rows
	}
	return left - rest
}

func (g tiling) int8(r rounding) Int8 {
	return Int8{Multiply: g.multiplyInt8, panel: g.cols, rounding: r}
}

func (g tiling) multiplyInt8(p Int8Product) {
	t := tile{
		depth: p.B.quads, aRow: p.A.stride, aStep: elementSize, bStep: p.B.panel * elementSize,
		baseRow: p.Base.Stride * elementSize, cRow: p.C.Stride * elementSize,
	}
	for j := 0; j < p.C.Cols; j += t.cols {
		t.cols = g.width(p.C.Cols - j)
		t.b, t.colScales, t.start = address(&p.B.levels[p.B.at(j)]), &p.B.scales[j], &p.B.start[j]
		for i := 0; i < p.C.Rows; i += t.rows {
			t.rows = g.height(p.C.Rows - i)
			t.a, t.rowScales = &p.A.levels[i*p.A.stride], &p.A.scales[i]
			t.base, t.c = &p.Base.Data[i*p.Base.Stride+j], &p.C.Data[i*p.C.Stride+j]
			g.kernel(t)
		}
	}
}

func address[T float32 | int8](element *T) *byte { return (*byte)(unsafe.Pointer(element)) }
