package kernel

import "math"

const (
	maxLevel = 127 // -128 is left out, so that a level can be negated
	quad     = 4   // the bytes that one 32-bit lane multiplies and sums
	padding  = 16  // the lanes of the widest vector
)

// Int8Weights is a matrix rounded to bytes, with a scale for each column.
type Int8Weights struct {
	Quads  int // the rows, in fours
	Stride int // the columns, padded to whole vectors

	// Levels holds row k of column j at (k/4*Stride+j)*4 + k%4, which is the
	// layout of a float32 matrix whose elements are four bytes of a column.
	Levels []int8
	Scales []float32
	Start  []int32 // what a column's sum starts at, to cancel the ByteOffset
}

// Int8Rows is a batch of activations rounded to bytes, with a scale for each row.
type Int8Rows struct {
	Stride int
	Levels []uint8
	Scales []float32
}

// An Int8Product is C = Base + A·B, where the sum over levels is exact.
type Int8Product struct {
	C, Base Matrix
	A       *Int8Rows
	B       *Int8Weights
}

// QuantiseWeights rounds w for s.MultiplyInt8.
func (s *Set) QuantiseWeights(w Matrix) *Int8Weights {
	quads, stride := roundUp(w.Rows, quad)/quad, roundUp(w.Cols, padding)
	q := &Int8Weights{
		Quads: quads, Stride: stride,
		Levels: make([]int8, quads*stride*quad),
		Scales: make([]float32, stride),
		Start:  make([]int32, stride),
	}
	for k := range w.Rows {
		for j, weight := range w.row(k) {
			q.Scales[j] = max(q.Scales[j], abs(weight)/maxLevel, smallestScale)
		}
	}
	for k := range w.Rows {
		for j, weight := range w.row(k) {
			level := int8(math.RoundToEven(float64(weight / q.Scales[j])))
			q.Levels[(k/quad*stride+j)*quad+k%quad] = level
			q.Start[j] -= int32(s.ByteOffset) * int32(level)
		}
	}
	return q
}

// smallestScale keeps a row or column of zeros from dividing by zero.
const smallestScale = 1e-12

// QuantiseRows rounds x into dst, whose buffers it reuses. The bytes past a
// row's end are arbitrary; they meet weights of zero.
func (s *Set) QuantiseRows(dst *Int8Rows, x Matrix) {
	dst.Stride = roundUp(x.Cols, padding)
	if size := x.Rows * dst.Stride; size > len(dst.Levels) {
		dst.Levels = make([]uint8, 2*size)
	}
	dst.Scales = dst.Scales[:0]
	for i := range x.Rows { // in two passes, so that no rounding waits for its scale
		dst.Scales = append(dst.Scales, s.MaxAbs(x.row(i))*(1.0/maxLevel)+smallestScale)
	}
	for i, scale := range dst.Scales {
		s.Round(x.row(i), dst.Levels[i*dst.Stride:][:dst.Stride], 1/scale)
	}
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

func abs(x float32) float32 { return float32(math.Abs(float64(x))) }
