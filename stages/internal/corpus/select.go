package corpus

import (
	"github.com/crossbranch/crossbranch/metrics/estimate"
	"github.com/crossbranch/crossbranch/tree"
)

// limited reads no further than its last sentence.
func limited(input Sentences, most int) Sentences {
	return func(yield func(*tree.Sentence, error) bool) {
		count := 0
		for sentence, err := range input {
			if count++; !yield(sentence, err) || count == most {
				return
			}
		}
	}
}

// sampled keeps size sentences, each as likely as any other, in their order.
func sampled(input Sentences, size int, seed uint64) Sentences {
	return func(yield func(*tree.Sentence, error) bool) {
		reservoir := estimate.NewReservoir[*tree.Sentence](size, seed)
		for sentence, err := range input {
			if err != nil {
				yield(nil, err)
				return
			}
			reservoir.Add(sentence)
		}
		for _, sentence := range reservoir.Items() {
			if !yield(sentence, nil) {
				return
			}
		}
	}
}
