package pretrained

import (
	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/tree"
)

// A Reader runs a Transformer for one goroutine.
type Reader struct {
	*Transformer
	adapters [][products]*nn.Adapter
	observe  func(layer, product int, x nn.Batch)
	subwords map[string][]int32 // of the forms seen lately
}

// NewReader returns a reader that adds the adapters of learning, unless that is nil.
func (t *Transformer) NewReader(learning *Encoder) *Reader {
	r := &Reader{Transformer: t, subwords: map[string][]int32{}}
	if learning != nil {
		r.adapters = learning.adapters
	}
	return r
}

// Encode returns a row for each word: the mean of its subwords in the top layers.
func (r *Reader) Encode(t *nn.Tape, sentences [][]tree.Word) nn.Batch {
	var in input
	for _, words := range sentences {
		r.align(&in, words)
	}
	outputs := r.run(t, in.ids, in.lengths)
	groups := make([][]nn.Vector, len(in.words))
	for i, word := range in.words {
		groups[i] = make([]nn.Vector, 0, r.mixed*(word.to-word.from))
		for _, output := range outputs[len(outputs)-r.mixed:] {
			for row := word.from; row < word.to; row++ {
				groups[i] = append(groups[i], output.Row(row))
			}
		}
	}
	return t.Mean(groups, r.gain, r.bias)
}

// run returns the output of every layer.
func (r *Reader) run(t *nn.Tape, ids []int32, lengths []int) []nn.Batch {
	x, outputs := r.embed(t, ids, lengths), make([]nn.Batch, len(r.layers))
	for i, layer := range r.layers {
		x = r.block(t, layer.attentionNorm, x, func() nn.Batch {
			return r.product(t, i, attended, t.Attend(r.product(t, i, attention, x), r.config.Heads, lengths))
		})
		x = r.block(t, layer.finalNorm, x, func() nn.Batch {
			return r.product(t, i, contract, t.GELU(r.product(t, i, expand, x)))
		})
		outputs[i] = x
	}
	return outputs
}

// block normalises the sum of x and a change to it.
func (r *Reader) block(t *nn.Tape, norm *nn.Norm, x nn.Batch, change func() nn.Batch) nn.Batch {
	y := t.New(x.Value.Rows, x.Value.Cols)
	t.Scratch(func() {
		sum := change()
		for i := range sum.Value.Rows {
			t.Add(sum.Row(i), x.Row(i))
		}
		t.NormaliseInto(y, norm, sum)
	})
	return y
}

func (r *Reader) product(t *nn.Tape, layer, product int, x nn.Batch) nn.Batch {
	if r.observe != nil {
		r.observe(layer, product, x)
	}
	y := t.Affine(r.layers[layer].products[product], x)
	if r.adapters != nil {
		r.adapters[layer][product].AddTo(t, y, x)
	}
	return y
}
