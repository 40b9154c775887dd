package nn

// An Engine does the arithmetic of the layers. A method that ends in Grad reads
// the gradients of a layer's outputs, which it may then overwrite, and adds to
// those of its inputs. An Engine serves one goroutine.
type Engine interface {
	// Name says what computes the results: those of one name are reproducible.
	Name() string
	// Fork returns a like engine for another goroutine.
	Fork() Engine

	// Affine sets y = x·W + b, or y += x·W for a layer without bias.
	Affine(y, x Matrix, layer *Dense)
	AffineGrad(y, x Batch, layer *Dense)
	// WeightGrad sets the gradients of a layer's weights and, if it has one, bias.
	WeightGrad(dWeights, dBias Matrix, y, x Batch, layer *Dense)

	Activate(f Activation, y, x Matrix)
	ActivateGrad(f Activation, y, x Batch)

	Cell(Cell)
	CellGrad(Cell)

	// Adam moves weights against grad times gradScale.
	Adam(weights, grad []float32, moments Moments, gradScale, rate float32)
}

// An Activation is a function of each row.
type Activation uint8

// The activations.
const (
	ReLU Activation = iota
	Tanh
	LogSoftmax
)

// Impossible is the logit of a class that a softmax must leave out.
const Impossible = -1e9

// A Cell is the step that an LSTM and a Tree-LSTM share:
//
//	C = σ(i)·tanh(u) + Σ σ(fₖ)·memoryₖ
//	H = σ(o)·tanh(C)
type Cell struct {
	H, C     Batch
	Gates    Batch // i, o, u, then an f for each memory; they feed nothing else
	Memories Batch // side by side; there may be none
}

// Moments are Adam's running means for some weights, and how often these have
// been updated, this time included.
type Moments struct {
	First, Second []float32
	Steps         int
}
