package network_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/nn/reference"
	"github.com/crossbranch/crossbranch/oracle"
	"github.com/crossbranch/crossbranch/parser/internal/network"
	"github.com/crossbranch/crossbranch/parser/internal/networktest"
	"github.com/crossbranch/crossbranch/parser/internal/pretrained/pretrainedtest"
	"github.com/crossbranch/crossbranch/tree"
)

func eachVariant(t *testing.T, test func(*testing.T, *network.Network, *rand.Rand)) {
	variants := networktest.Variants()
	variants["pretrained"] = networktest.Pretrained(t, pretrainedtest.XLMR)
	for name, architecture := range variants {
		t.Run(name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, 2))
			test(t, networktest.New(t, architecture, rng), rng)
		})
	}
}

func examples(t *testing.T, n *network.Network, o oracle.Oracle, rng *rand.Rand, lengths ...int) []network.Example {
	t.Helper()
	var all []network.Example
	for _, length := range lengths {
		example := network.Example{Sentence: networktest.Sentence(rng, length)}
		moves, err := o.Derive(example.Sentence)
		if err != nil {
			t.Fatal(err)
		}
		for _, move := range moves {
			example.Actions = append(example.Actions, n.Action(move))
		}
		all = append(all, example)
	}
	return all
}

// differentiate returns the whole loss, with the same dropout on every call.
func differentiate(t *testing.T, n *network.Network, engine nn.Engine, batch []network.Example) (float64, *nn.Tape) {
	r := networktest.NewRunner(t, n, nn.NewTrainingTape(engine, &n.Params))
	r.Noise = network.Noise{Dropout: 0.1, StateDropout: 0.1, WordDropout: 0.1}
	r.Tape.Reset(rand.New(rand.NewPCG(3, 4)))
	loss := r.Loss(batch)
	r.Tape.Backward()
	return loss.Actions + loss.Predictors, r.Tape
}

func near(got, want, tolerance float64) bool {
	return math.Abs(got-want) <= tolerance*(1+math.Abs(want))
}

func TestFastAgreesWithReferenceOnValuesAndGradients(t *testing.T) {
	eachVariant(t, func(t *testing.T, n *network.Network, rng *rand.Rand) {
		batch := examples(t, n, oracle.Lazier, rng, 1, 7, 4)
		got, fast := differentiate(t, n, nn.Fast(), batch)
		want, slow := differentiate(t, n, reference.New(), batch)
		if !near(got, want, 1e-5) {
			t.Errorf("the loss is %v, want %v", got, want)
		}
		for _, param := range n.Params.All {
			got, want := fast.Gradient(param).Data, slow.Gradient(param).Data
			if slices.Max(want) == slices.Min(want) {
				t.Errorf("%s has no gradient", param.Name)
			}
			for i := range want {
				if !near(float64(got[i]), float64(want[i]), 1e-4) {
					t.Fatalf("%s[%d] has gradient %v, want %v", param.Name, i, got[i], want[i])
				}
			}
		}
	})
}

func TestRoundingKeepsTheDirectionOfEveryGradient(t *testing.T) {
	eachVariant(t, func(t *testing.T, n *network.Network, rng *rand.Rand) {
		batch := examples(t, n, oracle.Lazier, rng, 9, 12, 8, 10)
		_, rough := differentiate(t, n, nn.Narrow.Engine(), batch)
		_, exact := differentiate(t, n, nn.Fast(), batch)
		for _, param := range n.Params.All {
			var off, length float64
			got := rough.Gradient(param).Data
			for i, want := range exact.Gradient(param).Data {
				off, length = math.Hypot(off, float64(got[i]-want)), math.Hypot(length, float64(want))
			}
			if !(off <= length/2) {
				t.Errorf("%s: a gradient of length %v is off by %v", param.Name, length, off)
			}
		}
	})
}

// The engines share the tape's gathering and dropout, so those need a check of
// their own: a small step along the gradient changes the loss by its length.
func TestGradientsEqualFiniteDifferences(t *testing.T) {
	eachVariant(t, func(t *testing.T, n *network.Network, rng *rand.Rand) {
		const step = 2e-3
		batch := examples(t, n, oracle.Eager, rng, 6, 3)
		for _, param := range n.Params.All {
			if param.Name == "attachment.hints.weights" { // no gradient passes back through the hints
				clear(param.Data)
			}
		}
		_, tape := differentiate(t, n, nn.Fast(), batch)
		for _, param := range n.Params.All {
			grad, weights, length := tape.Gradient(param).Data, slices.Clone(param.Data), 0.0
			for _, g := range grad {
				length = math.Hypot(length, float64(g))
			}
			lossAt := func(distance float64) float64 {
				for i := range weights {
					param.Data[i] = weights[i] + grad[i]*float32(distance/length)
				}
				defer copy(param.Data, weights)
				loss, _ := differentiate(t, n, nn.Fast(), batch)
				return loss
			}
			if slope := (lossAt(step) - lossAt(-step)) / (2 * step); !near(slope, length, 0.02) {
				t.Errorf("%s: the slope is %v, but the gradient's length %v", param.Name, slope, length)
			}
		}
	})
}

// logProb scores an example one state at a time, as a search does.
func logProb(t *testing.T, n *network.Network, engine nn.Engine, example network.Example) (sum float64) {
	r, chart := networktest.NewRunner(t, n, nn.NewTape(engine)), network.NewChart(new(network.Pool))
	encoding := r.Encode([][]tree.Word{example.Sentence.Words})
	state := r.Start(chart, &encoding, 0, len(example.Sentence.Words))
	for _, action := range example.Actions {
		r.Tape.Reset(nil)
		scores := r.Score([]network.Point{{Chart: chart, State: state}})
		sum += float64(scores.Value.Row(0)[action])
		state = chart.Apply(state, action)
	}
	if !chart.Situation(state).Finished() {
		return nn.Impossible
	}
	return sum
}

func TestASearchScoresASequenceAsTrainingDoes(t *testing.T) {
	eachVariant(t, func(t *testing.T, n *network.Network, rng *rand.Rand) {
		n.AttachmentWeight = 0 // training charges nothing
		batch := examples(t, n, oracle.Lazy, rng, 5, 2)
		want := -networktest.NewRunner(t, n, nn.NewTrainingTape(nn.Fast(), &n.Params)).Loss(batch).Actions
		for engine, tolerance := range map[nn.Engine]float64{nn.Fast(): 1e-5, reference.New(): 1e-5, nn.Int8(): 0.02, nn.Narrow.Engine(): 0.04} {
			if got := logProb(t, n, engine, batch[0]) + logProb(t, n, engine, batch[1]); !near(got, want, tolerance) {
				t.Errorf("%T gives %v, want %v", engine, got, want)
			}
		}
	})
}

func TestEveryOracleSequenceIsLegalForTheDecoder(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	n := networktest.New(t, networktest.Variants()["top3"], rng)
	for _, o := range oracle.All() {
		for range 100 {
			example := examples(t, n, o, rng, 1+rng.IntN(25))[0]
			if score := logProb(t, n, nn.Fast(), example); score < nn.Impossible/2 {
				t.Fatalf("%v: %v is illegal or unfinished", o, example.Actions)
			}
		}
	}
}

func TestBothEnginesTakeTheSameAdamSteps(t *testing.T) {
	var weights [2][]float32
	for i, engine := range []nn.Engine{nn.Fast(), reference.New()} {
		rng := rand.New(rand.NewPCG(1, 2))
		n := networktest.New(t, networktest.Variants()["joint"], rng)
		adam := nn.NewAdam(engine, &n.Params, 5)
		for range 4 {
			_, first := differentiate(t, n, nn.Fast(), examples(t, n, oracle.Lazier, rng, 5))
			_, second := differentiate(t, n, nn.Fast(), examples(t, n, oracle.Lazier, rng, 3))
			adam.Step([]*nn.Tape{first, second}, 0.5, 0.01, 2)
		}
		for _, param := range n.Params.All {
			weights[i] = append(weights[i], param.Data...)
		}
	}
	for i, want := range weights[1] {
		if !near(float64(weights[0][i]), float64(want), 1e-3) {
			t.Fatalf("weight %d is %v, want %v", i, weights[0][i], want)
		}
	}
}
