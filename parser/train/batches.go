package train

import (
	"math/rand/v2"
	"slices"

	"github.com/crossbranch/crossbranch/parser/internal/network"
)

// A chunk is the examples whose gradient one worker finds at a time.
type chunk = []network.Example

// windowChunks is how many chunks' worth of examples are sorted by length.
// Sentences of like length keep the recurrent layers' batches full.
const windowChunks = 32

// draw returns an epoch's examples in random order: the whole treebank, a fresh
// sample of the extra trees, and the completed ones.
func (c *corpus) draw(s *settings, epoch int, completed []network.Example, rng *rand.Rand) []network.Example {
	examples := slices.Concat(c.train, completed)
	words := s.sampledWords(s.ExtraWords, epoch)
	for _, i := range rng.Perm(len(c.extra)) {
		if words <= 0 {
			break
		}
		examples, words = append(examples, c.extra[i]), words-len(c.extra[i].Sentence.Words)
	}
	shuffle(examples, rng)
	return examples
}

// chunks cuts examples into chunks of about so many words, in random order.
func chunks(examples []network.Example, words int, rng *rand.Rand) []chunk {
	var all []chunk
	for _, window := range cutByWords(examples, words*windowChunks) {
		slices.SortStableFunc(window, func(a, b network.Example) int { return len(a.Sentence.Words) - len(b.Sentence.Words) })
		all = append(all, cutByWords(window, words)...)
	}
	shuffle(all, rng)
	return all
}

func cutByWords(examples []network.Example, words int) []chunk {
	var runs []chunk
	start, total := 0, 0
	for i, example := range examples {
		if total += len(example.Sentence.Words); total >= words || i == len(examples)-1 {
			runs, start, total = append(runs, examples[start:i+1]), i+1, 0
		}
	}
	return runs
}

func shuffle[T any](items []T, rng *rand.Rand) {
	rng.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}
