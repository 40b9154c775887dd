package lemma

import (
	"cmp"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An edit turns a key into its lemma in lower case.
type edit struct{ oldStart, oldEnd, newEnd string }

// editOf keeps the stem: the longest start of the lemma, or of a compound's last
// part, that the key has.
func editOf(e entry) (change edit, ok bool) {
	lemma := strings.ToLower(e.lemma)
	last := lemma[strings.LastIndex(lemma, joint)+1:]
	for size := len(last); size > 0; size-- {
		at := strings.LastIndex(e.key, last[:size])
		if at < 0 || size < len(last) && !utf8.RuneStart(last[size]) {
			continue
		}
		change = edit{oldEnd: e.key[at+size:], newEnd: last[size:]}
		if last == lemma {
			change.oldStart = e.key[:at]
		}
		return change, true
	}
	return edit{}, false
}

func (c edit) apply(key string) (lemma string, ok bool) {
	rest, starts := strings.CutPrefix(key, c.oldStart)
	stem, ends := strings.CutSuffix(rest, c.oldEnd)
	return stem + c.newEnd, starts && ends && stem != ""
}

func isCapitalised(form string) bool {
	first, _ := utf8.DecodeRuneInString(form)
	return unicode.IsUpper(first)
}

const (
	voters       = 12   // the nearest entries with a word's morphology
	maxVisits    = 2000 // entries, in search of those
	nearerWeight = 2    // of a voter, for each further byte of ending that it shares
	knownWeight  = 16   // of a vote for a lemma that the treebank has
)

// byAnalogy has the entries that end most like a word vote on its lemma.
func (l *Lexicon) byAnalogy(word entry) string {
	votes, winner := map[string]float64{}, word.key
	keepsCase, count := 0.0, 0
	for e, shared := range l.neighbours(word) {
		if e.morph != word.morph {
			continue
		}
		change, ok := editOf(e)
		if !ok {
			continue
		}
		lemma, ok := change.apply(word.key)
		if !ok {
			continue
		}
		weight := 1.0
		for range shared {
			weight *= nearerWeight
		}
		if l.parts.isLemma(word.tag, lemma) {
			weight *= knownWeight
		}
		if votes[lemma] += weight; votes[lemma] > votes[winner] {
			winner = lemma
		}
		if keepsCase--; isCapitalised(e.lemma) {
			keepsCase += 2
		}
		if count++; count == voters {
			break
		}
	}
	if keepsCase < 0 && (isCapitalised(word.form) || word.form == word.key) {
		return winner
	}
	return withCaseOf(word, winner)
}

// withCaseOf gives a lemma the capitals of the start that it shares with a word.
func withCaseOf(word entry, lemma string) string {
	form, key, cased := []rune(word.form), []rune(word.key), []rune(lemma)
	for i := 0; i < min(len(key), len(form), len(cased)) && key[i] == cased[i]; i++ {
		cased[i] = form[i]
	}
	return cmp.Or(string(cased), word.form)
}

// neighbours yields the entries with a word's tag and how many last bytes they
// share with it, the most first.
func (l *Lexicon) neighbours(word entry) func(func(entry, int) bool) {
	span, packed := l.spans[word.tag], ending(word.key)
	shared := func(i int) int {
		if i < span[0] || i >= span[1] {
			return -1
		}
		if differing := l.endings[i] ^ packed; differing != 0 {
			return min(bits.LeadingZeros64(differing)/8, len(word.key))
		}
		return sharedEnd(l.entries.at(i).key, word.key)
	}
	return func(yield func(entry, int) bool) {
		after := l.place(word)
		before := after - 1
		sharedBefore, sharedAfter := shared(before), shared(after)
		for range maxVisits {
			next, most := after, sharedAfter
			if sharedBefore > sharedAfter {
				next, most, before, sharedBefore = before, sharedBefore, before-1, shared(before-1)
			} else {
				after, sharedAfter = after+1, shared(after+1)
			}
			if most < 0 || !yield(l.entries.at(next), most) {
				return
			}
		}
	}
}
