package network

import (
	"slices"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/tree"
)

// A morphology's class belongs to one tag, so that the two always agree.
func (n *Network) declareTagger(encoded int) {
	n.tagScores = n.Params.Dense("tag_scores", encoded, len(n.Tags.Names))
	classes := 0
	n.morphStarts = []int{0}
	for _, morphs := range n.Morphs {
		classes += len(morphs)
		n.morphStarts = append(n.morphStarts, classes)
	}
	if classes > 0 {
		n.morphScores = n.Params.Dense("morph_scores", encoded, classes)
	}
}

// Tag fills in the tags and morphologies that the encoded sentences lack.
func (r *Runner) Tag(sentences [][]tree.Word, encoding *Encoding) {
	tagLogits, row := r.Tape.Affine(r.tagScores, encoding.context), 0
	var morphLogits nn.Batch
	if r.morphScores != nil {
		morphLogits = r.Tape.Affine(r.morphScores, encoding.context)
	}
	for _, words := range sentences {
		for i := range words {
			word := &words[i]
			if word.Tag == "" {
				word.Tag = r.Tags.Names[best(tagLogits.Value.Row(row))]
			}
			if tag := r.Tags.Of(word.Tag); word.Morph == "" && r.morphScores != nil && len(r.Morphs[tag]) > 0 {
				word.Morph = r.Morphs[tag][best(morphLogits.Value.Row(row)[r.morphStarts[tag]:r.morphStarts[tag+1]])]
			}
			row++
		}
	}
}

func best(scores []float32) (index int) {
	for i, score := range scores {
		if score > scores[index] {
			index = i
		}
	}
	return index
}

func (r *Runner) tagLoss(sentences [][]tree.Word, encoding *Encoding) float64 {
	var tags, morphs []int
	for _, words := range sentences {
		for i := range words {
			tag, morph := r.Tags.Of(words[i].Tag), none
			if r.morphScores != nil {
				if morph = slices.Index(r.Morphs[tag], words[i].Morph); morph != none {
					morph += r.morphStarts[tag]
				}
			}
			if tag == 0 {
				tag = none
			}
			tags, morphs = append(tags, tag), append(morphs, morph)
		}
	}
	loss := r.classLoss(r.Tape.Affine(r.tagScores, encoding.context), tags)
	if r.morphScores != nil {
		loss += r.classLoss(r.Tape.Affine(r.morphScores, encoding.context), morphs)
	}
	return loss
}
