package pretrained

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/crossbranch/crossbranch/nn"
)

// Two thirds of a layer's products are in its feed-forward part, and a parser needs
// few of its units. A narrowed encoder runs some, and takes each other one to have
// its mean value. The model lists them, and still holds no pretrained weights.

// inner is how many feed-forward units of a layer run.
func (b *Base) inner(layer int) int {
	if b.Kept == nil {
		return b.InnerWidth
	}
	return len(b.Kept[layer])
}

func (b *Base) validateKept(layers int) error {
	bad := func(units []int) bool {
		return len(units) == 0 || !slices.IsSorted(units) || units[0] < 0 || units[len(units)-1] >= b.InnerWidth
	}
	if b.Kept != nil && (len(b.Kept) != layers || slices.ContainsFunc(b.Kept, bad)) {
		return errors.New("the pretrained encoder lacks the units that the model lists")
	}
	return nil
}

// pick returns the values of a layer's kept units.
func (b *Base) pick(layer int, values []float32) []float32 {
	picked := make([]float32, len(b.Kept[layer]))
	for i, unit := range b.Kept[layer] {
		picked[i] = values[unit]
	}
	return picked
}

func (b *Base) pickColumns(layer int, m nn.Matrix) nn.Matrix {
	picked := nn.NewMatrix(m.Rows, b.inner(layer))
	for i := range m.Rows {
		copy(picked.Row(i), b.pick(layer, m.Row(i)))
	}
	return picked
}

// pickRows moves what the other rows give for their units' means into the bias.
func (b *Base) pickRows(layer int, weights nn.Matrix, bias []float32) (nn.Matrix, []float32) {
	picked, means := nn.NewMatrix(b.inner(layer), weights.Cols), b.Moments.Row(0)[b.column(layer, contract):]
	bias = slices.Clone(bias)
	for unit := range weights.Rows {
		if i, kept := slices.BinarySearch(b.Kept[layer], unit); kept {
			copy(picked.Row(i), weights.Row(unit))
			continue
		}
		for j, weight := range weights.Row(unit) {
			bias[j] += float32(means[unit] * weight) // not fused, so the same on every processor
		}
	}
	return picked, bias
}

// narrow returns a product of the whole model as this one runs it.
func (b *Base) narrow(layer, product int, whole *nn.Dense) *nn.Dense {
	switch {
	case b.Kept != nil && product == expand:
		return nn.NewFrozen(b.pickColumns(layer, whole.Weights.Matrix), b.pick(layer, whole.Bias.Data))
	case b.Kept != nil && product == contract:
		return nn.NewFrozen(b.pickRows(layer, whole.Weights.Matrix, whole.Bias.Data))
	}
	return whole
}

// Narrowed returns the parameters of a model on the whole encoder, with its
// adapters cut to fit this one.
func (b *Base) Narrowed(whole []*nn.Param) []*nn.Param {
	params := slices.Clone(whole)
	find := func(layer, product int, part string) *nn.Param {
		name := fmt.Sprintf("%s.%s", adapterName(layer, product), part)
		at := slices.IndexFunc(params, func(p *nn.Param) bool { return p.Name == name })
		if at < 0 {
			return nil
		}
		params[at] = &nn.Param{Name: name, Matrix: params[at].Matrix}
		return params[at]
	}
	for layer := range b.Kept {
		if up := find(layer, expand, "up.weights"); up != nil {
			down, bias := find(layer, contract, "down.weights"), find(layer, contract, "down.bias")
			up.Matrix = b.pickColumns(layer, up.Matrix)
			down.Matrix, bias.Data = b.pickRows(layer, down.Matrix, bias.Data)
		}
	}
	return params
}

// A Gauge finds out how much a loss would change if a feed-forward unit had its
// mean value, to the first order (Molchanov and others, CVPR 2019).
type Gauge struct {
	base    *Base
	pending []nn.Batch // by layer, the units of the last pass
	effects [][]float64
	tallies [][]tally
}

// NewGauge watches a reader of the whole encoder, on a training tape.
func (e *Encoder) NewGauge(r *Reader) *Gauge {
	g := &Gauge{base: e.Base, pending: make([]nn.Batch, e.PretrainedLayers)}
	for range e.PretrainedLayers {
		g.effects, g.tallies = append(g.effects, make([]float64, e.InnerWidth)), append(g.tallies, make([]tally, e.InnerWidth))
	}
	r.observe = func(layer, product int, x nn.Batch) {
		if product == contract {
			g.pending[layer] = x
		}
	}
	return g
}

// Add takes in the last pass, once it has run backwards.
func (g *Gauge) Add() {
	for layer, units := range g.pending {
		means := g.base.Moments.Row(0)[g.base.column(layer, contract):]
		for i := range units.Value.Rows {
			row := units.Row(i)
			for unit, value := range row.Value {
				effect := float64(row.Grad[unit] * (value - means[unit]))
				g.effects[layer][unit] += effect * effect
				g.tallies[layer][unit].add(float64(value))
			}
		}
	}
}

// unitRun is how many units the kernels take at a time.
const unitRun = 16

// Keep returns the encoder with about that share of all its units, those that matter most.
func (g *Gauge) Keep(share float32) *Base {
	all := slices.Sorted(slices.Values(slices.Concat(g.effects...)))
	threshold := all[min(int(float32(len(all))*(1-share)), len(all)-1)]
	base := *g.base
	base.Moments.Data = slices.Clone(base.Moments.Data)
	for layer, effects := range g.effects {
		units, count := make([]int, len(effects)), 0
		for unit, effect := range effects {
			if units[unit] = unit; effect >= threshold {
				count++
			}
			base.Moments.Row(0)[base.column(layer, contract)+unit], _ = g.tallies[layer][unit].moments()
		}
		slices.SortStableFunc(units, func(a, b int) int { return cmp.Compare(effects[b], effects[a]) })
		if count = max(count, 1); count > unitRun {
			count = min((count+unitRun/2)/unitRun*unitRun, len(units))
		}
		base.Kept = append(base.Kept, slices.Sorted(slices.Values(units[:count])))
	}
	return &base
}
