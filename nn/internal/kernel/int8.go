package kernel

import "math"

const (
	maxLevel = 127 // -128 is left out, so that a level can be negated
	quad     = 4   // the bytes that one 32-bit lane multiplies and sums
	padding  = 16  // the lanes of the widest vector, and the rows of a run

	// smallestScale keeps a row or column of zeros from dividing by zero.
	smallestScale = 1e-12
)

// Int8 is the kernels for one way of rounding weights. Its sums of levels are
// exact, so they do not depend on the instructions that take them.
type Int8 struct {
	Multiply func(Int8Product)

	// scales may work in scratch, two rows of zeros, and leaves them zeros.
	scales func(scales, scratch []float32, w Matrix)
	panel  int // the columns whose weights are stored together
	rounding
}

// rounding is the kernels that turn activations and weights into bytes.
type rounding struct {
	// offset is added to every activation, for instructions that want one
	// factor unsigned.
	offset uint8
	round  func(x []float32, dst []uint8, scale float32)
	maxAbs func(x []float32) float32
	tally  func(sums, sizes, w []float32)
	level  func(dst, totals, w, scales []float32)
}

func (k Int8) wide() Int8 {
	k.scales = wideScales
	return k
}

func (k Int8) narrow() Int8 {
	k.scales = k.narrowScales
	return k
}

// Int8Weights is a matrix rounded to bytes, with a scale for each column.
type Int8Weights struct {
	quads int // the rows, in fours
	panel int

	// levels holds panel after panel. Each has the layout of a float32 matrix
	// whose elements are four bytes of a column, and is padded to whole runs.
	levels []int8
	scales []float32
	start  []int32 // what a column's sum starts at, to cancel the offset

	scratch []float32 // kept, since training rounds the weights again at every step
}

// at returns where a column has the first of its quads.
func (w *Int8Weights) at(col int) int {
	within := col & (w.panel - 1) // a panel's width is a power of two
	return (col-within)*roundUp(w.quads*quad, padding) + within*quad
}

// Int8Rows is a batch of activations rounded to bytes, with a scale for each row.
type Int8Rows struct {
	stride int
	levels []uint8
	scales []float32
}

// An Int8Product is C = Base + A·B.
type Int8Product struct {
	C, Base Matrix
	A       *Int8Rows
	B       *Int8Weights
}

// wideScales lets the largest weight of each column be ±127.
func wideScales(scales, _ []float32, w Matrix) {
	for k := range w.Rows {
		for j, weight := range w.row(k) {
			scales[j] = max(scales[j], abs(weight)/maxLevel)
		}
	}
}

// narrowScales keeps the levels of one sign in each group of eight weights from
// adding up to more than 128. Times a byte, that fits in 16 bits. A group is the
// first two rows of every four in a run of sixteen, or the last two.
func (r rounding) narrowScales(scales, scratch []float32, w Matrix) {
	const limit = 128 - 8*0.5 // rounding may add a half to each
	sums, sizes := scratch[:w.Cols], scratch[w.Cols:][:w.Cols]
	for run := 0; run < w.Rows; run += padding {
		for _, first := range [2]int{run, run + 2} {
			for _, k := range [8]int{0, 1, 4, 5, 8, 9, 12, 13} {
				if first+k >= w.Rows {
					break
				}
				r.tally(sums, sizes, w.row(first+k))
			}
			for j := range sums { // this is the sum of whichever sign weighs more
				scales[j] = max(scales[j], (sizes[j]+abs(sums[j]))/(2*limit))
			}
			clear(sums)
			clear(sizes)
		}
	}
}

// QuantiseWeights rounds w into dst, whose buffers it reuses.
func (k *Int8) QuantiseWeights(dst *Int8Weights, w Matrix) {
	cols := roundUp(w.Cols, k.panel)
	dst.quads, dst.panel = roundUp(w.Rows, quad)/quad, k.panel
	dst.levels = zeroed(dst.levels, roundUp(w.Rows, padding)*cols)
	dst.scales, dst.start = zeroed(dst.scales, cols), zeroed(dst.start, cols)
	for j := range w.Cols {
		dst.scales[j] = smallestScale
	}
	dst.scratch = zeroed(dst.scratch, quad*cols+w.Cols)
	k.scales(dst.scales, dst.scratch, w)
	var rows [quad][]float32
	for n := range rows {
		rows[n] = dst.scratch[n*cols:][:cols]
	}
	totals := dst.scratch[quad*cols:]
	for first := 0; first < w.Rows; first += quad {
		for n, levels := range rows {
			if first+n < w.Rows {
				k.level(levels[:w.Cols], totals, w.row(first+n), dst.scales)
			} else {
				clear(levels)
			}
		}
		dst.setQuads(first/quad, &rows)
	}
	for j, total := range totals {
		dst.start[j] = -int32(k.offset) * int32(total)
	}
}

// setQuads stores four rows as level has left them.
func (w *Int8Weights) setQuads(index int, rows *[quad][]float32) {
	lowest := func(x float32) int8 { return int8(math.Float32bits(x)) }
	for col := 0; col < len(rows[0]); col += padding {
		a, b, c, d := rows[0][col:][:padding], rows[1][col:][:padding], rows[2][col:][:padding], rows[3][col:][:padding]
		dst := w.levels[w.at(col)+index*w.panel*quad:][:padding*quad]
		for j := range padding {
			dst[j*quad], dst[j*quad+1], dst[j*quad+2], dst[j*quad+3] = lowest(a[j]), lowest(b[j]), lowest(c[j]), lowest(d[j])
		}
	}
}

// Resize makes room for rows of so many columns. The bytes past a row's end are
// arbitrary; they meet weights of zero.
func (r *Int8Rows) Resize(rows, cols int) {
	r.stride = roundUp(cols, padding)
	if size := rows * r.stride; size > len(r.levels) {
		r.levels = make([]uint8, 2*size)
	}
	if rows > len(r.scales) {
		r.scales = make([]float32, 2*rows)
	}
}

// QuantiseRows rounds x into dst, whose buffers it reuses.
func (k *Int8) QuantiseRows(dst *Int8Rows, x Matrix) {
	dst.Resize(x.Rows, x.Cols)
	for i := range x.Rows { // in two passes, so that no rounding waits for its scale
		dst.scales[i] = k.rowScale(x.row(i))
	}
	for i := range x.Rows {
		k.round(x.row(i), dst.levels[i*dst.stride:][:dst.stride], 1/dst.scales[i])
	}
}

// QuantiseRow rounds x into one row of dst, which has been resized.
func (k *Int8) QuantiseRow(dst *Int8Rows, i int, x []float32) {
	dst.scales[i] = k.rowScale(x)
	k.round(x, dst.levels[i*dst.stride:][:dst.stride], 1/dst.scales[i])
}

func (k *Int8) rowScale(x []float32) float32 {
	return float32(k.maxAbs(x)*(1.0/maxLevel)) + smallestScale
}

func zeroed[T int8 | int32 | float32](buffer []T, size int) []T {
	if size > cap(buffer) {
		return make([]T, size)
	}
	clear(buffer[:size])
	return buffer[:size]
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
