package network

import (
	"strings"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/parser/internal/form"
	"github.com/crossbranch/crossbranch/tree"
)

// A wordType is what a network makes of a form, whatever its context.
type wordType struct {
	word, vectorRow int
	vector          nn.Vector // its spelling or, if the type decides it, its input
}

// maxTypes bounds a cache of word types, which starts afresh when it is full.
const maxTypes = 1 << 15

// typesOf returns the type of every word. In training, where the weights change,
// it keeps none from before.
func (r *Runner) typesOf(sentences [][]tree.Word) []*wordType {
	if r.Tape.Training() || len(r.types) > maxTypes {
		clear(r.types)
		r.typeVectors.release()
	}
	var (
		all, fresh []*wordType
		forms      []string // of the fresh ones
	)
	for _, words := range sentences {
		for i := range words {
			clipped := form.Clip(words[i].Form)
			known := r.types[clipped]
			if known == nil {
				known = new(wordType)
				r.types[strings.Clone(clipped)] = known // a copy, or the cache would pin the text around it
				fresh, forms = append(fresh, known), append(forms, form.Normalise(clipped))
			}
			all = append(all, known)
		}
	}
	for from := 0; from < len(fresh); from += spellingBatch {
		to := min(from+spellingBatch, len(fresh))
		r.learnTypes(fresh[from:to], forms[from:to])
	}
	return all
}

func (r *Runner) learnTypes(types []*wordType, forms []string) {
	vectors := r.spell(forms)
	for i, known := range types {
		known.word, known.vector = r.Words.Of(forms[i]), vectors.Row(i)
		if r.Vectors.Rows > 0 {
			known.vectorRow = r.vectorRow(forms[i])
		}
	}
	if r.typeDecidesInput() {
		x := r.Tape.New(len(types), r.input.Weights.Rows)
		for i, known := range types {
			r.embed(x.Row(i), *known, nn.Vector{}, nn.Vector{})
		}
		vectors = r.inputLayer(x)
	}
	for i, known := range types {
		r.keep(&known.vector, &vectors, i, &r.typeVectors)
	}
}

// spellingBatch words' characters still fit in the processor's cache.
const spellingBatch = 96

// spell returns each form's two last states of the character BiLSTM.
func (r *Runner) spell(forms []string) nn.Batch {
	t, width := r.Tape, r.SpellingWidth
	var chars []int
	lengths := make([]int, len(forms))
	for i, word := range forms {
		start := len(chars)
		for _, char := range word {
			chars = append(chars, r.Chars.Of(string(char)))
		}
		if word == "" {
			chars = append(chars, 0)
		}
		lengths[i] = len(chars) - start
	}
	x := t.New(len(chars), r.CharWidth)
	rows := t.Join(&x)
	for _, char := range chars {
		r.addRow(rows, r.chars, char)
	}
	states, spellings, first := r.spelling.Run(t, x, lengths), t.New(len(forms), 2*width), 0
	for i, length := range lengths {
		t.Fill(spellings.Row(i), states.Row(first+length-1).Slice(0, width), states.Row(first).Slice(width, width))
		first += length
	}
	return spellings
}
