package gorgonia_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/nn/gorgonia"
	"github.com/crossbranch/crossbranch/nn/reference"
)

// A toy has every kind of layer.
type toy struct {
	params                   nn.Params
	table                    *nn.Param
	bilstm                   *nn.BiLSTM
	heads, gates, more, last *nn.Dense
	norm                     nn.Norm
}

func newToy() *toy {
	n := &toy{norm: nn.Norm{Gain: []float32{1, 2, 0.5, 1, -1, 3}, Bias: []float32{0, 1, 0, -1, 0, 0.5}, Epsilon: 1e-5}}
	p := &n.params
	n.table, n.bilstm = p.Table("table", 5, 4), p.BiLSTM("bilstm", 4, 3)
	n.heads, n.gates, n.more, n.last = p.Dense("heads", 6, 18), p.Dense("gates", 6, 15), p.Additive("more", 6, 15), p.Dense("last", 6, 6)
	p.Initialise(rand.New(rand.NewPCG(1, 2)))
	return n
}

// differentiate runs sequences of the given lengths forwards and backwards.
func (n *toy) differentiate(engine nn.Engine, lengths ...int) (loss float64, t *nn.Tape) {
	t = nn.NewTrainingTape(engine, &n.params)
	rows := 0
	for _, length := range lengths {
		rows += length
	}
	x := t.New(rows, 4)
	for i := range rows {
		t.Fill(x.Row(i), t.Lookup(n.table, i%5))
	}
	x = n.bilstm.Run(t, x, lengths)
	attended := t.GELU(t.Normalise(&n.norm, t.Attend(t.Affine(n.heads, x), 2, lengths)))
	gates, state := t.Affine(n.gates, attended), t.New(rows, 6)
	t.AffineInto(gates, n.more, x)
	t.Cell(state, gates, attended) // with two memories
	queries, keys := t.Activate(nn.ReLU, t.Affine(n.last, state)), t.Activate(nn.Tanh, state)
	for i, scores := range t.Pairs(queries, keys, lengths) {
		loss += t.Loss(t.Activate(nn.LogSoftmax, scores), make([]int, lengths[i]))
	}
	t.Backward()
	return loss, t
}

func others() []nn.Engine { return []nn.Engine{nn.Fast(), reference.New()} }

func checkNear(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("%s[%d] is %v, and in gorgonia %v", what, i, got[i], want[i])
		}
	}
}

func TestTheOtherEnginesHaveGorgoniasValuesAndGradients(t *testing.T) {
	n := newToy()
	for _, lengths := range [][]int{{3}, {4, 1, 2}} {
		wantLoss, want := n.differentiate(gorgonia.New(), lengths...)
		for _, engine := range others() {
			loss, got := n.differentiate(engine, lengths...)
			checkNear(t, engine.Name()+": the loss", []float32{float32(loss)}, []float32{float32(wantLoss)}, 1e-5)
			for _, param := range n.params.All {
				grad := want.Gradient(param).Data
				if slices.Max(grad) == slices.Min(grad) {
					t.Errorf("%s has no gradient", param.Name)
				}
				checkNear(t, engine.Name()+": the gradient of "+param.Name, got.Gradient(param).Data, grad, 1e-4)
			}
		}
	}
}

func TestTheOtherEnginesTakeGorgoniasAdamSteps(t *testing.T) {
	learn := func(engine nn.Engine) (weights []float32) {
		n := newToy()
		adam := nn.NewAdam(engine, &n.params, 5)
		for step := range 4 {
			_, tape := n.differentiate(nn.Fast(), 2+step, 3)
			adam.Step([]*nn.Tape{tape}, 0.5, 0.01, 2)
		}
		for _, param := range n.params.All {
			if param != n.heads.Bias { // that of the keys has no gradient but rounding, which Adam magnifies
				weights = append(weights, param.Data...)
			}
		}
		return weights
	}
	want := learn(gorgonia.New())
	for _, engine := range others() {
		checkNear(t, engine.Name()+": weight", learn(engine), want, 1e-3)
	}
}
