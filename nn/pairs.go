package nn

import "github.com/crossbranch/crossbranch/nn/internal/kernel"

// A pairEngine can multiply two batches. For one that cannot, the fast engine does.
type pairEngine interface {
	Pairs(y, a, b Matrix)
	PairsGrad(y, a, b Batch)
}

// Pairs scores each row of a against each row of b in its own sequence, by their
// dot product. The sequences have the given lengths and follow each other, and
// each gets a square batch. In int8 the bits are the same on every processor,
// for rows that are at most MaxSequence wide.
func (t *Tape) Pairs(a, b Batch, lengths []int) []Batch {
	engine, ok := t.engine.(pairEngine)
	if !ok {
		engine = new(fast)
	}
	squares, first := make([]Batch, len(lengths)), 0
	for i, length := range lengths {
		y, left, right := t.New(length, length), a.rows(first, length), b.rows(first, length)
		engine.Pairs(y.Value, left.Value, right.Value)
		if t.Training() {
			t.record(func() { engine.PairsGrad(y, left, right) })
		}
		squares[i], first = y, first+length
	}
	return squares
}

func (e *fast) Pairs(y, a, b Matrix)     { e.pairs(y, a, b, kernels.Multiply) }
func (e *rounding) Pairs(y, a, b Matrix) { e.pairs(y, a, b, kernels.MultiplyFused) }

func (e *fast) pairs(y, a, b Matrix, multiply func(kernel.Product)) {
	room := e.zeros(b.Rows + b.Rows*b.Cols)
	zeros, transposed := room[:b.Rows], Matrix{Rows: b.Cols, Cols: b.Rows, Stride: b.Rows, Data: room[b.Rows:]}
	transpose(transposed, b)
	multiply(kernel.Product{
		C: kernel.Matrix(y), Base: kernel.Matrix{Cols: y.Cols, Data: zeros},
		A: kernel.Matrix(a), B: kernel.Matrix(transposed),
	})
}

func (*fast) PairsGrad(y, a, b Batch) {
	dy, da, db := kernel.Matrix(y.Grad), kernel.Matrix(a.Grad), kernel.Matrix(b.Grad)
	kernels.Multiply(kernel.Product{C: da, Base: da, A: dy, B: kernel.Matrix(b.Value)})
	kernels.Multiply(kernel.Product{C: db, Base: db, A: dy, TransposeA: true, B: kernel.Matrix(a.Value)})
}

// Exps is Exp for each element of x, which dst may be.
func Exps(dst, x []float32) { kernels.Exp(dst, x, 0) }
