package reference

import (
	"slices"

	g "gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/crossbranch/crossbranch/nn"
)

// New returns the reference engine. It keeps Adam's moments to itself, so a
// training run on it cannot be resumed.
func New() nn.Engine { return &engine{solvers: map[*float32]*g.AdamSolver{}} }

type engine struct {
	solvers map[*float32]*g.AdamSolver // by the first of their weights
}

func (*engine) Name() string    { return "reference" }
func (*engine) Fork() nn.Engine { return New() }

func constant(m nn.Matrix) nn.Batch { return nn.Batch{Value: m} }

func ones(rows, cols int) nn.Batch {
	return constant(nn.Matrix{Rows: rows, Cols: cols, Data: slices.Repeat([]float32{1}, cols)})
}

func zero(m nn.Matrix) {
	for i := range m.Rows {
		clear(m.Row(i))
	}
}

func affineCall(y, x nn.Batch, layer *nn.Dense, dWeights, dBias nn.Matrix) call {
	bias := nn.NewMatrix(1, layer.Weights.Cols)
	if layer.Bias != nil {
		bias = layer.Bias.Matrix
	}
	inputs := []nn.Batch{x, {Value: layer.Weights.Matrix, Grad: dWeights}, ones(x.Value.Rows, 1), {Value: bias, Grad: dBias}}
	return call{affine, inputs, []nn.Batch{y}}
}

func (*engine) Affine(y, x nn.Matrix, layer *nn.Dense) {
	if layer.Bias != nil {
		zero(y)
	}
	affineCall(constant(y), constant(x), layer, nn.Matrix{}, nn.Matrix{}).forward()
}

func (*engine) AffineGrad(y, x nn.Batch, layer *nn.Dense) {
	affineCall(y, x, layer, nn.Matrix{}, nn.Matrix{}).backward()
}

func (*engine) WeightGrad(dWeights, dBias nn.Matrix, y, x nn.Batch, layer *nn.Dense) {
	zero(dWeights)
	zero(dBias)
	affineCall(y, constant(x.Value), layer, dWeights, dBias).backward()
}

func activationCall(f nn.Activation, y, x nn.Batch) call {
	if f != nn.LogSoftmax {
		return call{activations[f], []nn.Batch{x}, []nn.Batch{y}}
	}
	shifted := nn.NewMatrix(x.Value.Rows, x.Value.Cols)
	for i := range shifted.Rows {
		top := slices.Max(x.Value.Row(i))
		for j, logit := range x.Value.Row(i) {
			shifted.Row(i)[j] = logit - top
		}
	}
	inputs := []nn.Batch{{Value: shifted, Grad: x.Grad}, ones(shifted.Cols, 1), ones(1, shifted.Cols)}
	return call{activations[f], inputs, []nn.Batch{y}}
}

func (*engine) Activate(f nn.Activation, y, x nn.Matrix) {
	zero(y)
	activationCall(f, constant(y), constant(x)).forward()
}

func (*engine) ActivateGrad(f nn.Activation, y, x nn.Batch) { activationCall(f, y, x).backward() }

func cellCall(c nn.Cell) call {
	width := c.H.Value.Cols
	inputs := []nn.Batch{c.Gates.Columns(0, width), c.Gates.Columns(width, width), c.Gates.Columns(2*width, width)}
	for k := 0; k < c.Memories.Value.Cols; k += width {
		inputs = append(inputs, c.Gates.Columns(3*width+k, width), c.Memories.Columns(k, width))
	}
	return call{cell, inputs, []nn.Batch{c.H, c.C}}
}

func (*engine) Cell(c nn.Cell) {
	zero(c.H.Value)
	zero(c.C.Value)
	cellCall(c).forward()
}

func (*engine) CellGrad(c nn.Cell) { cellCall(c).backward() }

func (e *engine) Adam(weights, grad []float32, _ nn.Moments, gradScale, rate float32) {
	gorgonia.Lock()
	defer gorgonia.Unlock()
	solver, ok := e.solvers[&weights[0]]
	if !ok {
		solver = g.NewAdamSolver()
		e.solvers[&weights[0]] = solver
	}
	g.WithLearnRate(float64(rate))(solver)
	// A further element keeps gorgonia from taking one weight for a scalar.
	values, scaled := append(slices.Clone(weights), 0), make([]float32, len(grad)+1)
	for i := range grad {
		scaled[i] = grad[i] * gradScale
	}
	check(solver.Step([]g.ValueGrad{learnable{tensor.New(tensor.WithBacking(values)), tensor.New(tensor.WithBacking(scaled))}}))
	copy(weights, values)
}

type learnable struct{ value, grad g.Value }

func (l learnable) Value() g.Value         { return l.value }
func (l learnable) Grad() (g.Value, error) { return l.grad, nil }
