package nn

import "math/rand/v2"

// Affine returns x·W + b.
func (t *Tape) Affine(layer *Dense, x Batch) Batch {
	y := t.New(x.Value.Rows, layer.Weights.Cols)
	t.AffineInto(y, layer, x)
	return y
}

// AffineInto is Affine with a given output, which an additive layer adds to.
func (t *Tape) AffineInto(y Batch, layer *Dense, x Batch) {
	t.engine.Affine(y.Value, x.Value, layer)
	if !t.Training() {
		return
	}
	use := use{y, x}
	if !layer.frozen {
		t.gradients.uses[layer.index] = append(t.gradients.uses[layer.index], use)
	}
	if x.Grad.Data != nil {
		t.record(func() { t.engine.AffineGrad(use.y, use.x, layer) })
	}
}

// Activate returns f(x).
func (t *Tape) Activate(f Activation, x Batch) Batch {
	y := t.New(x.Value.Rows, x.Value.Cols)
	t.engine.Activate(f, y.Value, x.Value)
	if t.Training() {
		use := use{y, x}
		t.record(func() { t.engine.ActivateGrad(f, use.y, use.x) })
	}
	return y
}

// Cell takes an LSTM step. It puts H and C side by side in state.
func (t *Tape) Cell(state, gates, memories Batch) {
	width := state.Value.Cols / 2
	t.cell(Cell{H: state.Columns(0, width), C: state.Columns(width, width), Gates: gates, Memories: memories})
}

func (t *Tape) cell(cell Cell) {
	t.engine.Cell(cell)
	if t.Training() {
		recorded := cell // so that cell stays off the heap when parsing
		t.record(func() { t.engine.CellGrad(recorded) })
	}
}

// Loss adds the negative log-probability of each row's gold class to what
// Backward minimises, and returns their sum. A negative class leaves its row out.
func (t *Tape) Loss(logProbs Batch, gold []int) (loss float64) {
	for i, class := range gold {
		if class < 0 {
			continue
		}
		loss -= float64(logProbs.Value.Row(i)[class])
		if t.Training() {
			logProbs.Grad.Row(i)[class]--
		}
	}
	return loss
}

// Dropout zeroes each element of x with the given probability and scales up the
// rest. It returns x itself when the tape has no noise.
func (t *Tape) Dropout(x Batch, rate float32) Batch {
	if t.noise == nil || rate == 0 {
		return x
	}
	return t.dropout(x, rate)
}

// maskChoices is how many places a row's mask can start at. A random window on
// one long mask is as good as fresh numbers, and much cheaper.
const maskChoices = 1 << 13

func (t *Tape) dropout(x Batch, rate float32) Batch {
	mask := t.mask(rate, maskChoices+x.Value.Cols)
	y, starts := t.New(x.Value.Rows, x.Value.Cols), make([]int, x.Value.Rows)
	for i := range starts {
		starts[i] = t.noise.IntN(maskChoices)
		kernels.Times(y.Value.Row(i), x.Value.Row(i), mask[starts[i]:])
	}
	t.record(func() {
		for i, start := range starts {
			kernels.AddProduct(x.Grad.Row(i), y.Grad.Row(i), mask[start:])
		}
	})
	return y
}

func (t *Tape) mask(rate float32, length int) []float32 {
	if len(t.masks[rate]) < length {
		mask, rng := make([]float32, length), rand.New(rand.NewPCG(1, 1))
		for i := range mask {
			if rng.Float32() >= rate {
				mask[i] = 1 / (1 - rate)
			}
		}
		t.masks[rate] = mask
	}
	return t.masks[rate]
}
