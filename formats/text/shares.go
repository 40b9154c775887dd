package text

import (
	"cmp"
	"slices"
	"unicode"

	"github.com/crossbranch/crossbranch/tree"
)

// Shares count a text's words by the language of each sentence, for text that is
// too short or too mixed for a [Guesser]. A sentence counts only if two frequent
// words speak for a language. The zero value is ready.
type Shares struct {
	// Expected is a language's code. Another must lead it by two words in a sentence.
	Expected string

	words []int // by frequentWords' codes
}

// A Share is the part of the counted words that is in one language.
type Share struct {
	Language string
	Words    int
	Part     float64 // from 0 to 1
}

// Add counts a sentence.
func (s *Shares) Add(sentence *tree.Sentence) {
	const lead = 2
	codes, sets := frequentWords()
	if s.words == nil {
		s.words = make([]int, len(codes))
	}
	var hits [64]int // as many as a languageSet holds
	var buffer [maxListedBytes]byte
	neutral, words := languages()[neutralCode], 0
	for _, word := range sentence.Words {
		if !unicode.IsLetter(lastRune(word.Form)) {
			continue
		}
		words++
		for i, set := 0, sets[string(neutral.fold(buffer[:0], word.Form))]; set != 0; i, set = i+1, set>>1 {
			hits[i] += int(set & 1)
		}
	}
	best := 0
	for i := range codes {
		if cmp.Or(hits[i]-hits[best], s.words[i]-s.words[best]) > 0 {
			best = i
		}
	}
	if expected := slices.Index(codes, s.Expected); expected >= 0 && hits[best] < hits[expected]+lead {
		best = expected
	}
	if hits[best] >= lead && float64(hits[best]) >= minShare*float64(words) {
		s.words[best] += words
	}
}

// Largest returns the languages that have at least a part of the words, the largest first.
func (s *Shares) Largest(least float64) (shares []Share) {
	codes, _ := frequentWords()
	total := 0
	for _, words := range s.words {
		total += words
	}
	for i, words := range s.words {
		if part := float64(words) / float64(total); words > 0 && part >= least {
			shares = append(shares, Share{codes[i], words, part})
		}
	}
	slices.SortStableFunc(shares, func(a, b Share) int { return b.Words - a.Words })
	return shares
}
