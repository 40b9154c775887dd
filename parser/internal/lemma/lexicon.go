// Package lemma finds a word's lemma from its form, tag and morphology. It looks
// up the words of its treebank, and treats a new word like those that end alike.
// Where the treebank marks the parts of a compound, as Alpino's water_val does,
// it splits a new word into known ones.
package lemma

import (
	"cmp"
	"errors"
	"slices"
	"sort"
	"strings"
	"sync"
)

// joint stands between the parts of a compound's lemma.
const joint = "_"

// A Lexicon is safe for concurrent use. Its text is a line for each entry.
type Lexicon struct {
	entries entries // by tag, then by the key read backwards, and the commonest first

	// A search in these stays in the cache, as one in the entries would not.
	endings []uint64          // of each entry's key
	spans   map[string][2]int // of each tag's entries

	indexing sync.Once
	parts    *parts
}

func compareEntries(a, b entry) int {
	return cmp.Or(strings.Compare(a.tag, b.tag), compareBackwards(a.key, b.key))
}

func compareBackwards(a, b string) int {
	shared := sharedEnd(a, b)
	if shared == len(a) || shared == len(b) {
		return len(a) - len(b)
	}
	return int(a[len(a)-1-shared]) - int(b[len(b)-1-shared])
}

// sharedEnd counts the bytes in which a and b end alike.
func sharedEnd(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

// MarshalText writes each entry's tag, morphology, form and lemma, with tabs.
func (l *Lexicon) MarshalText() ([]byte, error) {
	var text []byte
	for e := range l.entries.all() {
		text = append(text, e.tag+"\t"+e.morph+"\t"+e.form+"\t"+e.lemma+"\n"...)
	}
	return text, nil
}

// UnmarshalText is the inverse of MarshalText.
func (l *Lexicon) UnmarshalText(data []byte) error {
	text := string(data)
	list := make([]entry, 0, strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		tag, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		morph, rest, _ := strings.Cut(rest, "\t")
		form, lemma, _ := strings.Cut(rest, "\t")
		if form == "" || lemma == "" {
			return errors.New("an entry of the lexicon is not whole")
		}
		list = append(list, newEntry(tag, morph, form, lemma))
	}
	if !slices.IsSortedFunc(list, compareEntries) {
		return errors.New("the lexicon is out of order")
	}
	l.store(list)
	return nil
}

func (l *Lexicon) store(list []entry) {
	l.entries, l.endings, l.spans = pack(list), make([]uint64, len(list)), map[string][2]int{}
	first := 0
	for i, e := range list {
		if l.endings[i] = ending(e.key); i+1 == len(list) || list[i+1].tag != e.tag {
			l.spans[strings.Clone(e.tag)], first = [2]int{first, i + 1}, i+1
		}
	}
}

// ending packs the last eight bytes of a key, so that numbers sort as keys do.
func ending(key string) (packed uint64) {
	for n := range min(len(key), 8) {
		packed |= uint64(key[len(key)-1-n]) << (56 - 8*n)
	}
	return packed
}

// place returns where the entries for a word start, or would among those of its tag.
func (l *Lexicon) place(word entry) int {
	span, packed := l.spans[word.tag], ending(word.key)
	return span[0] + sort.Search(span[1]-span[0], func(i int) bool {
		if other := l.endings[span[0]+i]; other != packed {
			return other > packed
		}
		return compareBackwards(l.entries.at(span[0]+i).key, word.key) >= 0
	})
}

// find returns the entry with the word's tag and key that is most like it.
func (l *Lexicon) find(word entry) (found entry, ok bool) {
	best := -1
	for i := l.place(word); i < l.entries.count(); i++ {
		e, likeness := l.entries.at(i), 0
		if e.key != word.key || e.tag != word.tag {
			break
		}
		if e.morph == word.morph {
			likeness += 2
		}
		if e.form == word.form {
			likeness++
		}
		if likeness > best {
			found, best = e, likeness
		}
	}
	return found, best >= 0
}

// Of returns the lemma of a word.
func (l *Lexicon) Of(form, tag, morph string) string {
	word := newEntry(tag, morph, form, "")
	if known, ok := l.find(word); ok {
		return known.lemma
	}
	l.indexing.Do(func() { l.parts = l.learnParts() })
	guess := l.byAnalogy(word)
	return cmp.Or(l.asCompound(word, guess), guess)
}
