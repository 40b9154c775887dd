package nn

import "github.com/crossbranch/crossbranch/nn/internal/kernel"

// Int8 returns an engine like Fast whose affine layers round weights and inputs
// to bytes, and whose LSTM steps are about as rough. It is for running a
// finished network, not for training one.
func Int8() Engine { return &rounding{} }

// Int8IsFaster reports whether Int8 beats Fast on this processor, which it does
// wherever there are vector kernels.
func Int8IsFaster() bool { return len(kernel.Available()) > 1 }

type rounding struct {
	fast
	rows kernel.Int8Rows
}

func (*rounding) Fork() Engine { return Int8() }

func (e *rounding) Affine(y, x Matrix, layer *Dense) {
	layer.quantised.Do(func() { layer.rounded = kernels.QuantiseWeights(kernel.Matrix(layer.Weights.Matrix)) })
	kernels.QuantiseRows(&e.rows, kernel.Matrix(x))
	kernels.MultiplyInt8(kernel.Int8Product{C: kernel.Matrix(y), Base: base(y, layer), A: &e.rows, B: layer.rounded})
}

func (e *rounding) Cell(cell Cell) {
	h, c, gates, memory := &cell.H.Value, &cell.C.Value, &cell.Gates.Value, &cell.Memories.Value
	width := h.Cols
	if memory.Cols != width {
		e.fast.Cell(cell)
		return
	}
	for row := range h.Rows {
		g := gates.Row(row)
		kernels.RoughStep(h.Row(row), c.Row(row), g, g[width:], g[2*width:], g[3*width:], memory.Row(row))
	}
}
