package workbench

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/crossbranch/crossbranch/oracle"
	"github.com/crossbranch/crossbranch/oracle/transition"
	"github.com/crossbranch/crossbranch/tree"
	"github.com/crossbranch/crossbranch/workbench/internal/edit"
)

// maxExplained bounds the minimal oracle's search, and what a page has to replay.
const maxExplained = 200

// derivations has each oracle's moves for a sentence of the corpus, or for an example.
func derivations(r *request, c *corpus) (any, error) {
	s, err := explained(r, c)
	if err != nil {
		return nil, err
	}
	if len(s.Words) > maxExplained {
		return nil, fmt.Errorf("a sentence to step through has at most %d words, and this one has %d", maxExplained, len(s.Words))
	}
	var oracles []object
	for _, o := range append(oracle.All(), oracle.Minimal) {
		derivation, err := o.Trace(s)
		if err != nil {
			return nil, err
		}
		oracles = append(oracles, object{"name": o, "moves": transition.Names(derivation.Transitions), "unproved": derivation.Unproved})
	}
	draft, err := drawDraft(edit.New(s))
	return object{"draft": draft, "oracles": oracles, "text": textOf(s)}, err
}

func explained(r *request, c *corpus) (*tree.Sentence, error) {
	if r.Get("example") != "" {
		return c.parseExample(r.ctx, r.Get("example"))
	}
	attached, err := c.attached()
	if err != nil {
		return nil, err
	}
	passage, err := r.passage(attached, 0)
	return passage.Sentence, err
}

// instructive has some of the first sentences in which the oracles differ most for their length.
func instructive(r *request, c *corpus) (any, error) {
	attached, err := c.attached()
	if err != nil {
		return nil, err
	}
	sentences, err := first(r.ctx, attached, startSentences)
	if err != nil {
		return nil, err
	}
	gains := map[*tree.Sentence]float64{}
	for _, s := range sentences {
		lazier, words := float64(oracle.Lazier.CountSwaps(s.Root)), float64(len(s.Words))
		if lazier > 0 && words <= maxExplained {
			eager, lazy := float64(oracle.Eager.CountSwaps(s.Root)), float64(oracle.Lazy.CountSwaps(s.Root))
			// A product, so that each oracle gains on the one before. A tie counts for a little.
			const tie = 0.05
			gains[s] = max(eager-lazy, tie) * max(lazy-lazier, tie) / (words * words * words * words)
		}
	}
	slices.SortStableFunc(sentences, func(a, b *tree.Sentence) int { return cmp.Compare(gains[b], gains[a]) })
	list := []object{}
	for _, s := range sentences[:min(len(gains), 10)] {
		var swaps []int
		for _, o := range oracle.All() {
			swaps = append(swaps, o.CountSwaps(s.Root))
		}
		list = append(list, object{"place": placeOf(s), "text": textOf(s), "swaps": swaps})
	}
	return list, nil
}
