// Package nn is a small neural network library: batched layers, a tape that
// runs them backwards, and Adam. The arithmetic is done by an Engine. Fast is
// the one on vector kernels, and package reference has the one that states the
// equations.
package nn

// A Matrix is a row-major view of Data, whose rows start Stride apart.
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float32
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix {
	return Matrix{Rows: rows, Cols: cols, Stride: cols, Data: make([]float32, rows*cols)}
}

// Row returns a view of row i.
func (m *Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// view returns a block of m. An absent matrix stays absent.
func (m *Matrix) view(row, rows, col, cols int) Matrix {
	if m.Data == nil {
		return Matrix{}
	}
	return Matrix{Rows: rows, Cols: cols, Stride: m.Stride, Data: m.Data[row*m.Stride+col:]}
}

// A Vector is a value and the place where its gradient is summed. Grad is nil
// for a constant, and outside training.
type Vector struct{ Value, Grad []float32 }

// Slice returns a view of width elements of v.
func (v Vector) Slice(from, width int) Vector {
	v.Value = v.Value[from : from+width]
	if v.Grad != nil {
		v.Grad = v.Grad[from : from+width]
	}
	return v
}

// A Batch is a Vector in each row.
type Batch struct{ Value, Grad Matrix }

// Row returns a view of row i.
func (b *Batch) Row(i int) Vector {
	if b.Grad.Data == nil {
		return Vector{Value: b.Value.Row(i)}
	}
	return Vector{b.Value.Row(i), b.Grad.Row(i)}
}

// Columns returns a view of width columns of b.
func (b *Batch) Columns(from, width int) Batch { return b.view(0, b.Value.Rows, from, width) }

func (b *Batch) rows(from, count int) Batch { return b.view(from, count, 0, b.Value.Cols) }

func (b *Batch) view(row, rows, col, cols int) Batch {
	return Batch{b.Value.view(row, rows, col, cols), b.Grad.view(row, rows, col, cols)}
}
