package pretrained

import (
	"fmt"
	"slices"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/parser/internal/tensorfile"
)

// A Transformer is the layers of a pretrained model, in memory. It is safe for
// concurrent use.
type Transformer struct {
	*Files
	words     *tensorfile.Stored // most of the file, and so left there
	positions nn.Matrix
	segment   []float32
	norm      *nn.Norm
	layers    []layer

	mixed      int
	gain, bias []float32 // of the output
}

type layer struct {
	products                 [products]*nn.Dense
	attentionNorm, finalNorm *nn.Norm
}

// ForTraining returns the layers without the adapters, which a Reader adds.
func (e *Encoder) ForTraining(f *Files) (*Transformer, error) {
	return f.load(e.Settings, e.Base, func(layer, product int, dense *nn.Dense) { dense.Smooth(e.smoothing(layer, product)) })
}

// ForParsing returns the layers with the adapters merged into them. With an
// arithmetic they take a quarter of the memory, and run in no other.
func (e *Encoder) ForParsing(f *Files, arithmetic nn.Arithmetic) (*Transformer, error) {
	return f.load(e.Settings, e.Base, func(layer, product int, dense *nn.Dense) {
		if e.adapters != nil {
			e.adapters[layer][product].MergeInto(dense)
		}
		if arithmetic != 0 {
			dense.Smooth(e.smoothing(layer, product))
			dense.Compact(arithmetic)
		}
	})
}

// load has prepare change each product as soon as it has been read.
func (f *Files) load(settings Settings, base *Base, prepare func(layer, product int, dense *nn.Dense)) (*Transformer, error) {
	c, l := &f.config, &loader{weights: f.weights}
	if settings.PretrainedLayers > c.Layers {
		return nil, fmt.Errorf("pretrained_layers is %d, but %s has only %d", settings.PretrainedLayers, f.Name, c.Layers)
	}
	if base.Width != c.Width || base.InnerWidth != c.InnerWidth {
		return nil, fmt.Errorf("%s does not have the widths that the model expects", f.Name)
	}
	t := &Transformer{
		Files: f, mixed: settings.MixedLayers,
		words:     l.table("embeddings.word_embeddings.weight", f.tokenizer.Size, c.Width),
		positions: l.firstRows("embeddings.position_embeddings.weight", c.firstPosition()+f.window(), c.Width),
		segment:   l.firstRows("embeddings.token_type_embeddings.weight", 1, c.Width).Data,
		norm:      l.norm("embeddings", c),
		gain:      slices.Repeat([]float32{1}, c.Width), bias: make([]float32, c.Width),
	}
	if base.Moments.Rows > 0 {
		t.gain, t.bias = base.outputScaling(settings.PretrainedLayers)
	}
	for i := range settings.PretrainedLayers {
		name := func(part string) string { return fmt.Sprintf("encoder.layer.%d.%s", i, part) }
		next := layer{attentionNorm: l.norm(name("attention.output"), c), finalNorm: l.norm(name("output"), c)}
		for product, names := range [products][]string{
			{name("attention.self.query"), name("attention.self.key"), name("attention.self.value")},
			{name("attention.output.dense")}, {name("intermediate.dense")}, {name("output.dense")},
		} {
			in, out := base.shape(product, c.InnerWidth)
			whole := l.dense(in, out, names...)
			if l.err != nil {
				return nil, l.err
			}
			next.products[product] = base.narrow(i, product, whole)
			prepare(i, product, next.products[product])
		}
		t.layers = append(t.layers, next)
	}
	return t, nil
}

// window is the most subwords that the model reads at once, with its first and last token.
func (f *Files) window() int { return min(f.config.Positions-f.config.firstPosition(), nn.MaxSequence) }

// embed panics if the file can no longer be read, which fails the sentence.
func (t *Transformer) embed(tape *nn.Tape, ids []int32, lengths []int) nn.Batch {
	x, row := tape.New(len(ids), t.config.Width), 0
	for _, length := range lengths {
		for position := range length {
			v := x.Row(row)
			if err := t.words.ReadAt(v.Value, int(ids[row])*len(v.Value)); err != nil {
				panic(err)
			}
			tape.Add(v, nn.Vector{Value: t.segment})
			tape.Add(v, nn.Vector{Value: t.positions.Row(t.config.firstPosition() + position)})
			row++
		}
	}
	return tape.Normalise(t.norm, x)
}
