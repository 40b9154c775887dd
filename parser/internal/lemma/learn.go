package lemma

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// maxEntries keeps a model small. The rarest words go, and are guessed.
const maxEntries = 60_000

// A Learner counts the lemmas of a treebank. The zero value is ready.
type Learner struct{ counts map[entry]int }

// Add notes that a word has been seen so many times.
func (l *Learner) Add(form, tag, morph, lemma string, times int) {
	if form == "" || lemma == "" || strings.ContainsAny(form+tag+morph+lemma, "\t\n") {
		return
	}
	if l.counts == nil {
		l.counts = map[entry]int{}
	}
	l.counts[newEntry(tag, morph, form, lemma)] += times
}

// AddAll takes over the entries of a lexicon.
func (l *Learner) AddAll(earlier *Lexicon) {
	for e := range earlier.entries.all() {
		l.Add(e.form, e.tag, e.morph, e.lemma, 1)
	}
}

// Lexicon returns nil if no lemma was added.
func (l *Learner) Lexicon() *Lexicon {
	if len(l.counts) == 0 {
		return nil
	}
	entries := slices.SortedFunc(maps.Keys(l.counts), func(a, b entry) int {
		if more := l.counts[b] - l.counts[a]; more != 0 {
			return more
		}
		return cmp.Or(len(a.form)-len(b.form), compareEntries(a, b), cmp.Compare(a.form, b.form), cmp.Compare(a.morph, b.morph), cmp.Compare(a.lemma, b.lemma))
	})
	seen := map[entry]bool{}
	entries = slices.DeleteFunc(entries, func(e entry) bool {
		e.lemma = ""
		outvoted := seen[e]
		seen[e] = true
		return outvoted
	})
	entries = entries[:min(len(entries), maxEntries)]
	slices.SortStableFunc(entries, compareEntries)
	lexicon := new(Lexicon)
	lexicon.store(entries)
	return lexicon
}

// Join returns the lemma of a verb whose particle stands apart.
func Join(particle, verb string) string { return strings.ToLower(particle) + joint + verb }

// Unjoin is the inverse of Join.
func Unjoin(particle, lemma string) (verb string, ok bool) {
	return strings.CutPrefix(lemma, Join(particle, ""))
}
