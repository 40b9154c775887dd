package equation

import "github.com/crossbranch/crossbranch/nn"

// A Calculus does the arithmetic of terms. Name and Adam are as in nn.Engine.
type Calculus interface {
	Name() string
	Fork() Calculus

	// Evaluate sets the results' values.
	Evaluate(results ...Result)
	// Differentiate adds to the gradient of each variable that has one. By the
	// chain rule, that is the derivative of Σ result · the result's gradient.
	Differentiate(results ...Result)

	Adam(weights, grad []float32, moments nn.Moments, gradScale, rate float32)
}

// Engine returns an engine that hands the layers' equations to c.
func Engine(c Calculus) nn.TransformerEngine { return engine{c} }

type engine struct{ Calculus }

func (e engine) Fork() nn.Engine { return Engine(e.Calculus.Fork()) }

func value(m nn.Matrix) nn.Batch { return nn.Batch{Value: m} }

// affineOf takes y for the bias of a layer that has none, as that adds to its output.
func affineOf(y, x nn.Batch, layer *nn.Dense, dWeights, dBias nn.Matrix) Result {
	bias := value(y.Value)
	if layer.Bias != nil {
		bias = nn.Batch{Value: repeated(x.Value.Rows, layer.Bias.Data), Grad: repeated(x.Value.Rows, dBias.Data)}
	} else if y.Value.Data == nil {
		bias = value(repeated(x.Value.Rows, make([]float32, layer.Weights.Cols)))
	}
	weights := nn.Batch{Value: layer.Weights.Matrix, Grad: dWeights}
	return Result{affine(variable(x), variable(weights), variable(bias)), y}
}

func (e engine) Affine(y, x nn.Matrix, layer *nn.Dense) {
	e.Evaluate(affineOf(value(y), value(x), layer, nn.Matrix{}, nn.Matrix{}))
}

func (e engine) AffineGrad(y, x nn.Batch, layer *nn.Dense) {
	e.Differentiate(affineOf(y, x, layer, nn.Matrix{}, nn.Matrix{}))
}

func (e engine) WeightGrad(dWeights, dBias nn.Matrix, y, x nn.Batch, layer *nn.Dense) {
	clear(dWeights.Data)
	clear(dBias.Data)
	e.Differentiate(affineOf(y, value(x.Value), layer, dWeights, dBias))
}

func (e engine) Activate(f nn.Activation, y, x nn.Matrix) {
	e.Evaluate(Result{activation(f, value(x)), value(y)})
}

func (e engine) ActivateGrad(f nn.Activation, y, x nn.Batch) {
	e.Differentiate(Result{activation(f, x), y})
}

func cellOf(step nn.Cell) []Result {
	width := step.H.Value.Cols
	gate := func(k int) *Term { return variable(step.Gates.Columns(k*width, width)) }
	var forget, memories []*Term
	for k := range step.Memories.Value.Cols / width {
		forget = append(forget, gate(3+k))
		memories = append(memories, variable(step.Memories.Columns(k*width, width)))
	}
	h, c := cell(gate(0), gate(1), gate(2), forget, memories)
	return []Result{{h, step.H}, {c, step.C}}
}

func (e engine) Cell(step nn.Cell)     { e.Evaluate(cellOf(step)...) }
func (e engine) CellGrad(step nn.Cell) { e.Differentiate(cellOf(step)...) }

func normOf(y, x nn.Batch, norm *nn.Norm) Result {
	gain, bias := constant(repeated(x.Value.Rows, norm.Gain)), constant(repeated(x.Value.Rows, norm.Bias))
	return Result{layerNorm(variable(x), gain, bias, norm.Epsilon), y}
}

func (e engine) Normalise(y, x nn.Matrix, norm *nn.Norm) {
	e.Evaluate(normOf(value(y), value(x), norm))
}

func (e engine) NormaliseGrad(y, x nn.Batch, norm *nn.Norm) { e.Differentiate(normOf(y, x, norm)) }

func (e engine) GELU(y, x nn.Matrix)    { e.Evaluate(Result{gelu(constant(x)), value(y)}) }
func (e engine) GELUGrad(y, x nn.Batch) { e.Differentiate(Result{gelu(variable(x)), y}) }

func (e engine) Pairs(y, a, b nn.Matrix) {
	e.Evaluate(Result{pairs(constant(a), constant(b)), value(y)})
}

func (e engine) PairsGrad(y, a, b nn.Batch) {
	e.Differentiate(Result{pairs(variable(a), variable(b)), y})
}

func headsOf(y, x nn.Batch, heads int) []Result {
	size, results := y.Value.Cols/heads, make([]Result, heads)
	for index := range results {
		part := func(n int) *Term { return variable(x.Columns((n*heads+index)*size, size)) }
		results[index] = Result{attention(part(0), part(1), part(2)), y.Columns(index*size, size)}
	}
	return results
}

func (e engine) Attend(y, x nn.Matrix, heads int) {
	e.Evaluate(headsOf(value(y), value(x), heads)...)
}

func (e engine) AttendGrad(y, x nn.Batch, heads int) { e.Differentiate(headsOf(y, x, heads)...) }
