package nn

import "math/rand/v2"

// A Tape runs layers on an engine and owns the batches that they return, until
// Reset. A training tape also records them, to run them backwards.
type Tape struct {
	engine Engine
	memory arena

	// The rest is for training only.
	gradients *gradients
	steps     []step
	copies    []copied
	noise     *rand.Rand
	masks     map[float32][]float32
}

// A step is a layer's backward pass, and how many copies came before the layer.
type step struct {
	backward func()
	copies   int
}

// copied holds the gradients of a copy and of its original.
type copied struct{ copy, original []float32 }

// NewTape returns a tape that only runs forwards.
func NewTape(engine Engine) *Tape { return &Tape{engine: engine} }

// NewTrainingTape returns a tape that finds the gradients of params.
func NewTrainingTape(engine Engine, params *Params) *Tape {
	return &Tape{engine: engine, gradients: newGradients(params), masks: map[float32][]float32{}}
}

// Training reports whether t records gradients.
func (t *Tape) Training() bool { return t.gradients != nil }

// Reset takes back every batch and forgets all gradients. Dropout draws on
// noise from then on, or is off if that is nil.
func (t *Tape) Reset(noise *rand.Rand) {
	t.memory.reset()
	t.steps, t.copies, t.noise = t.steps[:0], t.copies[:0], noise
	if t.Training() {
		t.gradients.reset()
	}
}

// Chance returns true with the given probability, and never without noise.
func (t *Tape) Chance(probability float32) bool {
	return t.noise != nil && t.noise.Float32() < probability
}

// New returns a batch whose values are yet to be set.
func (t *Tape) New(rows, cols int) Batch {
	batch := Batch{Value: Matrix{Rows: rows, Cols: cols, Stride: cols, Data: t.memory.take(rows * cols)}}
	if t.Training() {
		batch.Grad = Matrix{Rows: rows, Cols: cols, Stride: cols, Data: t.memory.zeros(rows * cols)}
	}
	return batch
}

// Fill copies parts into dst side by side, and zeros after them.
func (t *Tape) Fill(dst Vector, parts ...Vector) {
	at := 0
	for i := range parts {
		part := &parts[i]
		copy(dst.Value[at:at+len(part.Value)], part.Value)
		if part.Grad != nil {
			t.copies = append(t.copies, copied{dst.Grad[at:], part.Grad})
		}
		at += len(part.Value)
	}
	clear(dst.Value[at:])
}

// Lookup returns a row of a table.
func (t *Tape) Lookup(table *Param, row int) Vector {
	if !t.Training() {
		return Vector{Value: table.Row(row)}
	}
	return Vector{table.Row(row), t.gradients.row(table, row, &t.memory)}
}

func (t *Tape) record(backward func()) { t.steps = append(t.steps, step{backward, len(t.copies)}) }

// Backward finds the gradients of the sum of all losses since Reset.
func (t *Tape) Backward() {
	for i := len(t.steps) - 1; i >= 0; i-- {
		t.unwindCopies(t.steps[i].copies)
		t.steps[i].backward()
	}
	t.unwindCopies(0)
	t.findWeightGrads()
}

func (t *Tape) unwindCopies(keep int) {
	for i := len(t.copies) - 1; i >= keep; i-- {
		kernels.Add(t.copies[i].original, t.copies[i].copy)
	}
	t.copies = t.copies[:keep]
}
