package pretrained

import (
	"math"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/tree"
)

// Measure runs the model on a sample of sentences, to learn the usual range of
// its activations.
func (f *Files) Measure(settings Settings, sample [][]tree.Word) (*Base, error) {
	base := &Base{Identity: f.Identity, Width: f.config.Width, InnerWidth: f.config.InnerWidth}
	t, err := f.load(settings, base, func(int, int, *nn.Dense) {})
	if err != nil {
		return nil, err
	}
	output := base.column(settings.PretrainedLayers, 0)
	tallies := make([]tally, output+base.Width)
	add := func(column int, x nn.Matrix) {
		for i := range x.Rows {
			for j, value := range x.Row(i) {
				tallies[column+j].add(float64(value))
			}
		}
	}
	r, tape := t.NewReader(nil), nn.NewTape(nn.Fast())
	r.observe = func(layer, product int, x nn.Batch) { add(base.column(layer, product), x.Value) }
	for i := range sample {
		tape.Reset(nil)
		add(output, r.Encode(tape, sample[i:i+1]).Value)
	}
	base.Moments = nn.NewMatrix(2, len(tallies))
	for j, t := range tallies {
		base.Moments.Row(0)[j], base.Moments.Row(1)[j] = t.moments()
	}
	return base, nil
}

type tally struct{ count, sum, squares float64 }

func (t *tally) add(value float64) {
	t.count, t.sum, t.squares = t.count+1, t.sum+value, t.squares+value*value
}

func (t *tally) moments() (mean, deviation float32) {
	average := t.sum / t.count
	return float32(average), float32(math.Sqrt(max(t.squares/t.count-average*average, 0)))
}

// deviations returns the means and the standard deviations of some columns. A
// tenth of the average deviation is added to each, since a unit that was quiet
// in the sample need not always be.
func (b *Base) deviations(column, width int) (means, deviations []float32) {
	measured, total := b.Moments.Row(1)[column:][:width], float32(0)
	for _, deviation := range measured {
		total += max(deviation, 0)
	}
	floor := total/float32(10*width) + 1e-6
	for _, deviation := range measured {
		deviations = append(deviations, max(deviation, 0)+floor)
	}
	return b.Moments.Row(0)[column:][:width], deviations
}

// smoothing shares the range of a product's inputs evenly between them and the
// weights, as in SmoothQuant (Xiao and others, ICML 2023).
func (b *Base) smoothing(layer, product int) (centre, spread []float32) {
	in, _ := b.shape(product, b.InnerWidth)
	centre, spread = b.deviations(b.column(layer, product), in)
	if b.Kept != nil && product == contract {
		centre, spread = b.pick(layer, centre), b.pick(layer, spread)
	}
	for i := range spread {
		spread[i] = float32(math.Sqrt(float64(spread[i])))
	}
	return centre, spread
}

// outputSpread is the standard deviation that the output is scaled to, which is
// about that of a word's other vectors.
const outputSpread = 0.5

func (b *Base) outputScaling(layers int) (gain, bias []float32) {
	means, deviations := b.deviations(b.column(layers, 0), b.Width)
	for i, deviation := range deviations {
		gain, bias = append(gain, outputSpread/deviation), append(bias, -means[i]*outputSpread/deviation)
	}
	return gain, bias
}
