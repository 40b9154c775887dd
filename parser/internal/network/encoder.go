package network

import (
	"strings"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/tree"
)

// An Encoding has a row for each word of some sentences, in order.
type Encoding struct {
	context nn.Batch // the encoder's output
	leaves  nn.Batch
}

// A wordType is what a network makes of a form, whatever its context.
type wordType struct {
	word, vectorRow int
	spelling        nn.Vector
}

// maxTypes bounds the cache of word types, which starts afresh when it is full.
const maxTypes = 1 << 15

// Encode reads sentences, none of them empty.
func (r *Runner) Encode(sentences [][]tree.Word) Encoding {
	t := r.Tape
	lengths, total := make([]int, len(sentences)), 0
	for i, words := range sentences {
		lengths[i] = len(words)
		total += len(words)
	}
	r.learnTypes(sentences)
	x, row := t.New(total, r.input.Weights.Rows), 0
	for _, words := range sentences {
		for i := range words {
			r.embed(x.Row(row), &words[i])
			row++
		}
	}
	x = t.Activate(nn.ReLU, t.Affine(r.input, t.Dropout(x, r.Noise.Dropout)))
	for _, layer := range r.encoder {
		x = t.Dropout(layer.Run(t, x, lengths), r.Noise.Dropout)
	}
	if r.leaf == nil {
		return Encoding{context: x, leaves: x}
	}
	return Encoding{context: x, leaves: t.Activate(nn.Tanh, t.Affine(r.leaf, x))}
}

func (r *Runner) embed(dst nn.Vector, word *tree.Word) {
	t, known := r.Tape, r.types[clip(word.Form)]
	if t.Chance(r.Noise.WordDropout) {
		known.word = 0
	}
	var pretrained, tag nn.Vector
	if r.Vectors.Rows > 0 {
		if t.Chance(r.Noise.WordDropout / 2) {
			known.vectorRow = int(r.VectorRows[0])
		}
		pretrained.Value = r.Vectors.Row(known.vectorRow)
	}
	if !r.Tagger {
		tag = t.Lookup(r.tags, r.Tags.Of(word.Tag))
	}
	t.Fill(dst, t.Lookup(r.words, known.word), known.spelling, pretrained, tag)
}

// learnTypes adds the forms that r.types lacks. In training, where the weights
// change, it keeps none from before.
func (r *Runner) learnTypes(sentences [][]tree.Word) {
	if r.Tape.Training() || len(r.types) > maxTypes {
		clear(r.types)
		r.spellings.release()
	}
	var forms, normalised []string
	for _, words := range sentences {
		for i := range words {
			form := clip(words[i].Form)
			if _, ok := r.types[form]; !ok {
				form = strings.Clone(form) // or the cache would pin the text around it
				r.types[form] = wordType{}
				forms, normalised = append(forms, form), append(normalised, Normalise(form))
			}
		}
	}
	for len(forms) > 0 {
		count := min(len(forms), spellingBatch)
		spellings := r.spell(normalised[:count])
		for i, form := range forms[:count] {
			known := wordType{word: r.Words.Of(normalised[i]), spelling: r.keep(spellings.Row(i), &r.spellings)}
			if r.Vectors.Rows > 0 {
				known.vectorRow = r.vectorRow(normalised[i])
			}
			r.types[form] = known
		}
		forms, normalised = forms[count:], normalised[count:]
	}
}

// spellingBatch words' characters still fit in the processor's cache.
const spellingBatch = 96

// spell returns each form's two last states of the character BiLSTM.
func (r *Runner) spell(forms []string) nn.Batch {
	t, width := r.Tape, r.SpellingWidth
	var chars []int
	lengths := make([]int, len(forms))
	for i, form := range forms {
		start := len(chars)
		for _, char := range form {
			chars = append(chars, r.Chars.Of(string(char)))
		}
		if form == "" {
			chars = append(chars, 0)
		}
		lengths[i] = len(chars) - start
	}
	x := t.New(len(chars), r.CharWidth)
	for i, char := range chars {
		t.Fill(x.Row(i), t.Lookup(r.chars, char))
	}
	states, spellings, first := r.spelling.Run(t, x, lengths), t.New(len(forms), 2*width), 0
	for i, length := range lengths {
		t.Fill(spellings.Row(i), states.Row(first+length-1).Slice(0, width), states.Row(first).Slice(width, width))
		first += length
	}
	return spellings
}
