//go:build (amd64 || arm64) && !purego

package kernel

import "unsafe"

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
}

const (
	elementSize = 4

	// maxDepth keeps the strip of B that all rows share in the nearest caches.
	maxDepth = 256
)

func (g tiling) width(left int) int {
	if left >= g.cols {
		return g.cols
	}
	return min(left, g.raggedCols)
}

func (g tiling) multiply(p Product) {
	rowStep, depthStep := p.steps()
	t := tile{
		aRow: rowStep * elementSize, aStep: depthStep * elementSize,
		bStep: p.B.Stride * elementSize, cRow: p.C.Stride * elementSize,
	}
	base := p.Base
	for k := 0; k < p.B.Rows; k += t.depth {
		if t.depth = p.B.Rows - k; t.depth > maxDepth*3/2 {
			t.depth = maxDepth
		}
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

// height shares the last rows evenly, since a tile of one or two is slow.
func (g tiling) height(left int) int {
	if left > g.rows && left < 2*g.rows {
		return (left + 1) / 2
	}
	return min(left, g.rows)
}

func (g tiling) multiplyInt8(p Int8Product) {
	t := tile{
		depth: p.B.Quads, aRow: p.A.Stride, aStep: elementSize, bStep: p.B.Stride * elementSize,
		baseRow: p.Base.Stride * elementSize, cRow: p.C.Stride * elementSize,
	}
	for j := 0; j < p.C.Cols; j += t.cols {
		t.cols = g.width(p.C.Cols - j)
		t.b, t.colScales, t.start = address(&p.B.Levels[j*quad]), &p.B.Scales[j], &p.B.Start[j]
		for i := 0; i < p.C.Rows; i += t.rows {
			t.rows = g.height(p.C.Rows - i)
			t.a, t.rowScales = &p.A.Levels[i*p.A.Stride], &p.A.Scales[i]
			t.base, t.c = &p.Base.Data[i*p.Base.Stride+j], &p.C.Data[i*p.C.Stride+j]
			g.kernel(t)
		}
	}
}

func address[T float32 | int8](element *T) *byte { return (*byte)(unsafe.Pointer(element)) }
