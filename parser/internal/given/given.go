// Package given holds a parse to phrases and arcs that are known beforehand. It
// finds those that contradict each other, tells a search which moves go against
// them, and mends a tree that lacks some.
package given

import (
	"slices"

	"github.com/crossbranch/crossbranch/tree"
)

// Constraints are phrases and arcs that one tree can have together.
type Constraints struct {
	zones  []zone      // a parent comes before its children
	zoneOf []int       // the smallest around each word
	arcs   []*tree.Arc // by word; nil where none is given
	root   int         // the word that heads the sentence, or none
}

// A zone is a set of words that is given as a phrase. The first is the sentence
// under its root, which has no phrase of its own.
type zone struct {
	parent  int
	phrases []tree.Phrase // more than one make a chain, from the outside in
	head    int           // the word that arcs force to head it, or none
	forcer  *tree.Arc
}

const (
	none     = -1
	sentence = 0
)

// New returns the constraints that can be kept, and a conflict for each other
// one. Larger phrases go before smaller ones, and those before arcs in order.
func New(partial *tree.Partial, words int) (*Constraints, []*tree.Conflict) {
	c := &Constraints{zones: []zone{{parent: none, head: none}}, zoneOf: make([]int, words), arcs: make([]*tree.Arc, words), root: none}
	var conflicts []*tree.Conflict
	phrases := slices.Clone(partial.Phrases)
	slices.SortStableFunc(phrases, func(a, b tree.Phrase) int { return len(b.Words) - len(a.Words) })
	for _, phrase := range phrases {
		if cause, with := c.addPhrase(phrase); cause != "" {
			conflicts = append(conflicts, &tree.Conflict{Phrase: &phrase, Cause: cause, With: with})
		}
	}
	for _, arc := range partial.Arcs {
		if cause, with := c.addArc(&arc); cause != "" {
			conflicts = append(conflicts, &tree.Conflict{Arc: &arc, Cause: cause, With: with})
		}
	}
	return c, conflicts
}

func (c *Constraints) isWord(position int) bool { return position >= 0 && position < len(c.zoneOf) }

func (c *Constraints) addPhrase(phrase tree.Phrase) (tree.Cause, tree.Partial) {
	words := slices.Compact(slices.Sorted(slices.Values(phrase.Words)))
	if len(words) == 0 || len(words) != len(phrase.Words) || !c.isWord(words[0]) || !c.isWord(words[len(words)-1]) {
		return tree.NoSuchWords, tree.Partial{}
	}
	if phrase.Label == "" || phrase.Label == tree.RootLabel {
		return tree.ReservedLabel, tree.Partial{}
	}
	phrase.Words = words
	around := c.zoneOf[words[0]]
	for _, word := range words {
		if other := c.zoneOf[word]; other != around {
			return tree.Overlap, tree.Partial{Phrases: c.zones[max(other, around)].phrases[:1]}
		}
	}
	if z := &c.zones[around]; around != sentence && len(z.phrases[0].Words) == len(words) {
		z.phrases = append(z.phrases, phrase)
		return "", tree.Partial{}
	}
	for _, word := range words {
		c.zoneOf[word] = len(c.zones)
	}
	c.zones = append(c.zones, zone{parent: around, phrases: []tree.Phrase{phrase}, head: none})
	return "", tree.Partial{}
}

func (c *Constraints) addArc(arc *tree.Arc) (tree.Cause, tree.Partial) {
	switch {
	case !c.isWord(arc.Word) || !c.isWord(arc.Head) && arc.Head != tree.NoHead:
		return tree.NoSuchWords, tree.Partial{}
	case c.arcs[arc.Word] != nil && c.arcs[arc.Word].Head == arc.Head:
		return "", tree.Partial{}
	case c.arcs[arc.Word] != nil:
		return tree.SecondHead, tree.Partial{Arcs: []tree.Arc{*c.arcs[arc.Word]}}
	case arc.Head == tree.NoHead && c.root != none:
		return tree.SecondRoot, tree.Partial{Arcs: []tree.Arc{*c.arcs[c.root]}}
	}
	if cycle, found := c.path(arc.Head, arc.Word); found {
		return tree.Cycle, tree.Partial{Arcs: cycle}
	}
	shared := c.Shared(arc.Word, arc.Head)
	if shared != none && c.zones[shared].head == arc.Word {
		return tree.ThroughPhrase, c.evidence(shared, c.zones[shared].forcer)
	}
	// Each end of the arc heads every zone that it has without the other end.
	crossed := map[int]int{}
	for _, end := range []int{arc.Word, arc.Head} {
		for z := c.innermost(end); z != shared; z = c.zones[z].parent {
			if head := c.zones[z].head; head != none && head != end {
				return tree.ThroughPhrase, c.evidence(z, c.zones[z].forcer)
			}
			if own := c.arcs[end]; own != nil && c.Shared(end, own.Head) >= z {
				return tree.ThroughPhrase, c.evidence(z, own)
			}
			crossed[z] = end
		}
	}
	for z, head := range crossed {
		c.zones[z].head, c.zones[z].forcer = head, arc
	}
	if c.arcs[arc.Word] = arc; arc.Head == tree.NoHead {
		c.root = arc.Word
	}
	return "", tree.Partial{}
}

// path follows the given arcs up from one word, and reports whether they lead to another.
func (c *Constraints) path(from, to int) (arcs []tree.Arc, found bool) {
	end := from
	for end != to && end != tree.NoHead && c.arcs[end] != nil {
		end = c.arcs[end].Head
	}
	for word := from; end == to && word != to; word = c.arcs[word].Head {
		arcs = append(arcs, *c.arcs[word])
	}
	return arcs, end == to
}

func (c *Constraints) evidence(z int, arc *tree.Arc) tree.Partial {
	return tree.Partial{Phrases: c.zones[z].phrases, Arcs: []tree.Arc{*arc}}
}

func (c *Constraints) innermost(word int) int {
	if word == tree.NoHead {
		return none
	}
	return c.zoneOf[word]
}

// Shared numbers the smallest given phrase that has both words. It is 0 if there
// is none. Of two phrases around one word, the smaller has the higher number.
func (c *Constraints) Shared(a, b int) int {
	one, other := c.innermost(a), c.innermost(b)
	for one != other {
		if one > other {
			one = c.zones[one].parent
		} else {
			other = c.zones[other].parent
		}
	}
	return one
}

// HasPhrases reports whether any phrase is given.
func (c *Constraints) HasPhrases() bool { return len(c.zones) > 1 }

// Label returns that of the innermost phrase with a number from Shared, above 0.
func (c *Constraints) Label(shared int) string {
	phrases := c.zones[shared].phrases
	return phrases[len(phrases)-1].Label
}

// Head returns a word's given head, which may be tree.NoHead.
func (c *Constraints) Head(word int) (head int, given bool) {
	if arc := c.arcs[word]; arc != nil {
		return arc.Head, true
	}
	return 0, false
}

// Within returns the constraints that lie wholly in a run of words, counted from
// its start.
func (c *Constraints) Within(start, end int) *Constraints {
	var part tree.Partial
	inside := func(word int) bool { return word >= start && word < end }
	for _, z := range c.zones {
		for _, phrase := range z.phrases {
			if inside(phrase.Words[0]) && inside(phrase.Words[len(phrase.Words)-1]) {
				phrase.Words = slices.Clone(phrase.Words)
				for i := range phrase.Words {
					phrase.Words[i] -= start
				}
				part.Phrases = append(part.Phrases, phrase)
			}
		}
	}
	for _, arc := range c.arcs[start:end] {
		switch {
		case arc == nil:
		case arc.Head == tree.NoHead:
			part.Arcs = append(part.Arcs, tree.Arc{Word: arc.Word - start, Head: tree.NoHead})
		case inside(arc.Head):
			part.Arcs = append(part.Arcs, tree.Arc{Word: arc.Word - start, Head: arc.Head - start, Function: arc.Function})
		}
	}
	within, _ := New(&part, end-start) // a part of what fits together does so too
	return within
}
