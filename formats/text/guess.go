package text

import (
	"maps"
	"slices"
	"sync"
	"unicode"

	"github.com/crossbranch/crossbranch/tree"
)

// Unknown is what a [Guesser] answers when it is not sure.
const Unknown = "unknown"

// A language wins if its frequent words make up minShare of the text, at least
// minVariety different ones occur, and, on the words that tell it from each
// rival, it scores leadFactor times the rival's count plus leadMargin.
const (
	minVariety = 5
	minShare   = 0.2
	leadFactor = 2
	leadMargin = 3
)

// A Guesser tells a text's language from its most frequent words. A sentence
// or two is usually enough. The zero value is ready, and its memory does not
// grow with the text.
type Guesser struct {
	words  int
	counts map[languageSet]int // words, by the languages in which they are frequent
	seen   map[string]bool     // the frequent words so far
}

// A languageSet has a bit for each of frequentWords' codes.
type languageSet uint64

var frequentWords = sync.OnceValues(func() (codes []string, sets map[string]languageSet) {
	codes = slices.Sorted(maps.Keys(languages()))
	sets = make(map[string]languageSet)
	for i, code := range codes {
		for word, roles := range languages()[code].roles {
			if roles&frequent != 0 {
				sets[word] |= 1 << i
			}
		}
	}
	return codes, sets
})

// Add counts the words of a sentence.
func (g *Guesser) Add(s *tree.Sentence) {
	if g.counts == nil {
		g.counts, g.seen = make(map[languageSet]int), make(map[string]bool)
	}
	_, sets := frequentWords()
	neutral := languages()[neutralCode]
	var buffer [maxListedBytes]byte
	for _, word := range s.Words {
		if !unicode.IsLetter(lastRune(word.Form)) {
			continue
		}
		g.words++
		folded := neutral.fold(buffer[:0], word.Form)
		if set := sets[string(folded)]; set != 0 {
			g.counts[set]++
			if !g.seen[string(folded)] {
				g.seen[string(folded)] = true
			}
		}
	}
}

// Language returns the ISO 639-1 code of the words so far, or [Unknown]. It
// knows af, da, de, en, es, fr, it, nl, pl, pt and sv.
func (g *Guesser) Language() string {
	codes, _ := frequentWords()
	for i, code := range codes {
		if g.wins(1<<i, len(codes)) {
			return code
		}
	}
	return Unknown
}

func (g *Guesser) wins(candidate languageSet, languages int) bool {
	for i := range languages {
		rival := languageSet(1) << i
		if rival != candidate && g.count(candidate, rival) < leadFactor*g.count(rival, candidate)+leadMargin {
			return false
		}
	}
	return float64(g.count(candidate, 0)) >= minShare*float64(g.words) && g.variety(candidate) >= minVariety
}

// variety counts the different words that are frequent in a language.
func (g *Guesser) variety(in languageSet) int {
	_, sets := frequentWords()
	total := 0
	for word := range g.seen {
		if sets[word]&in != 0 {
			total++
		}
	}
	return total
}

// count counts the words that are frequent in one language and not in another.
func (g *Guesser) count(in, notIn languageSet) int {
	total := 0
	for set, n := range g.counts {
		if set&in != 0 && set&notIn == 0 {
			total += n
		}
	}
	return total
}
