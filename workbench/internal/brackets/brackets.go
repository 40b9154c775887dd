// Package brackets compares the phrases of trees over the same words.
package brackets

import (
	"fmt"
	"math"
	"slices"

	"github.com/crossbranch/crossbranch/tree"
)

// key is the same for phrases with one label and the same words. Punctuation does not
// count, since treebanks and parsers hang it in different places.
func key(phrase *tree.Node, words []tree.Word) string {
	return fmt.Sprint(phrase.Label, slices.DeleteFunc(phrase.Positions(), func(i int) bool { return words[i].IsPunctuation() }))
}

func phrases(root *tree.Node) []*tree.Node {
	return slices.DeleteFunc(slices.Collect(root.Preorder())[1:], (*tree.Node).IsWord)
}

func keys(root *tree.Node, words []tree.Word) map[string]bool {
	set := map[string]bool{}
	for _, phrase := range phrases(root) {
		set[key(phrase, words)] = true
	}
	return set
}

// Lacking returns the phrases under root that the other tree does not have.
func Lacking(root, other *tree.Node, words []tree.Word) []*tree.Node {
	has := keys(other, words)
	return slices.DeleteFunc(phrases(root), func(phrase *tree.Node) bool { return has[key(phrase, words)] })
}

// Shares gives each of the best trees its share of their probability.
func Shares(best []tree.Alternative) []float64 {
	shares, total := make([]float64, len(best)), 0.0
	for i, alternative := range best {
		shares[i] = math.Exp(alternative.LogProb - best[0].LogProb)
		total += shares[i]
	}
	for i := range shares {
		shares[i] /= total
	}
	return shares
}

// Support gives each phrase of s the share of the best trees that have it.
func Support(s *tree.Sentence, best []tree.Alternative) map[*tree.Node]float64 {
	shares := map[string]float64{}
	for i, share := range Shares(best) {
		for key := range keys(best[i].Root, s.Words) {
			shares[key] += share
		}
	}
	support := map[*tree.Node]float64{}
	for _, phrase := range phrases(s.Root) {
		support[phrase] = shares[key(phrase, s.Words)]
	}
	return support
}

// Certainty is the mean Support of a sentence's phrases, and 1 if it has none. With no
// best trees, it goes by the Confidence that the phrases have.
func Certainty(s *tree.Sentence, best []tree.Alternative) float64 {
	all, support, sum := phrases(s.Root), Support(s, best), 0.0
	if len(all) == 0 {
		return 1
	}
	for _, phrase := range all {
		if sum += support[phrase]; best == nil {
			sum += float64(phrase.Confidence)
		}
	}
	return sum / float64(len(all))
}

// HasConfidence reports whether the parser that made a tree left its doubts in it.
func HasConfidence(s *tree.Sentence) bool {
	return slices.ContainsFunc(phrases(s.Root), func(phrase *tree.Node) bool { return phrase.Confidence > 0 })
}
