package network

import (
	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/tree"
)

// An Encoder has learnt a language elsewhere, and gives each word a vector in its
// context. How it cuts words and sentences is its own affair.
type Encoder interface {
	// Encode returns a row for each word of sentences, none of them empty.
	Encode(t *nn.Tape, sentences [][]tree.Word) nn.Batch
}

// An Encoding has a row for each word of some sentences, in order.
type Encoding struct {
	context nn.Batch // the BiLSTM's output
	leaves  nn.Batch

	// The attachment scorer's log-probabilities, by a sentence's first row.
	hosts map[int]nn.Batch
}

// Encode reads sentences, none of them empty.
func (r *Runner) Encode(sentences [][]tree.Word) Encoding {
	t := r.Tape
	lengths, total := make([]int, len(sentences)), 0
	for i, words := range sentences {
		lengths[i] = len(words)
		total += len(words)
	}
	x := r.inputs(sentences, total)
	for _, layer := range r.bilstms {
		x = t.Dropout(layer.Run(t, x, lengths), r.Noise.Dropout)
	}
	encoding := Encoding{context: x, leaves: x}
	if r.leaf != nil {
		encoding.leaves = t.Activate(nn.Tanh, t.Affine(r.leaf, x))
	}
	if r.attachment != nil {
		encoding.hosts = make(map[int]nn.Batch, len(sentences))
		row := 0
		for i, logProbs := range r.attachment.score(r, x, lengths) {
			encoding.hosts[row], row = logProbs, row+lengths[i]
		}
	}
	return encoding
}

// inputs returns what the BiLSTM reads of each word.
func (r *Runner) inputs(sentences [][]tree.Word, total int) nn.Batch {
	t, types := r.Tape, r.typesOf(sentences)
	if r.typeDecidesInput() {
		x := t.New(total, r.InputWidth)
		rows := t.Join(&x)
		for _, known := range types {
			rows.Add(&known.vector, 0, r.InputWidth)
		}
		return x
	}
	var pretrained nn.Batch
	if r.Encoder != nil {
		pretrained = r.Encoder.Encode(t, sentences)
	}
	x, row := t.New(total, r.input.Weights.Rows), 0
	for _, words := range sentences {
		for i := range words {
			var tag, inContext nn.Vector
			if !r.Tagger {
				tag = t.Lookup(r.tags, r.Tags.Of(words[i].Tag))
			}
			if r.Encoder != nil {
				inContext = pretrained.Row(row)
			}
			r.embed(x.Row(row), *types[row], tag, inContext)
			row++
		}
	}
	return r.inputLayer(x)
}

// typeDecidesInput reports whether the input layer can be run once for each form.
func (r *Runner) typeDecidesInput() bool { return r.Tagger && r.Encoder == nil && !r.Tape.Training() }

func (r *Runner) inputLayer(x nn.Batch) nn.Batch {
	t := r.Tape
	return t.Activate(nn.ReLU, t.Affine(r.input, t.Dropout(x, r.Noise.Dropout)))
}

func (r *Runner) embed(dst nn.Vector, known wordType, tag, inContext nn.Vector) {
	t := r.Tape
	if t.Chance(r.Noise.WordDropout) {
		known.word = 0
	}
	var vector nn.Vector
	if r.Vectors.Rows > 0 {
		if t.Chance(r.Noise.WordDropout / 2) {
			known.vectorRow = int(r.VectorRows[0])
		}
		vector.Value = r.Vectors.Row(known.vectorRow)
	}
	t.Fill(dst, t.Lookup(r.words, known.word), known.vector, vector, tag, inContext)
}
