package metrics

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strconv"
)

// A Dimension is a way of grouping what is scored.
type Dimension string

// The dimensions of a breakdown. All but ByFunction and ByTag group brackets.
const (
	ByLabel     Dimension = "label"
	ByFunction  Dimension = "function"
	ByTag       Dimension = "tag"
	ByLength    Dimension = "length"     // of the sentence, in steps of ten words
	ByGapDegree Dimension = "gap-degree" // the bracket's number of gaps
	ByGapLength Dimension = "gap-length" // the words in the bracket's gaps: 0, 1, 2, 3-4, 5-8, …
)

// Dimensions returns every Dimension.
func Dimensions() []Dimension {
	return []Dimension{ByLabel, ByFunction, ByTag, ByLength, ByGapDegree, ByGapLength}
}

// A Group is one line of a breakdown.
type Group struct {
	Name string
	Counts
}

// A Breakdown adds up scores along every dimension. Its zero value is empty.
type Breakdown struct {
	DiscOnly bool // leave out the brackets that have no gap

	labels, functions, tags         tally[string]
	lengths, gapDegrees, gapLengths tally[int]
}

type tally[K comparable] map[K]*Counts

func (t *tally[K]) add(key K, counts Counts) {
	if *t == nil {
		*t = tally[K]{}
	}
	if (*t)[key] == nil {
		(*t)[key] = new(Counts)
	}
	(*t)[key].add(counts)
}

const lengthStep = 10

// Include counts in one comparison.
func (b *Breakdown) Include(c *Comparison) {
	align(c.gold, c.parse, func(phrase bracket, gold, parse []bracket) {
		if b.DiscOnly && phrase.yield.gaps() == 0 {
			return
		}
		counts := matchCopies(gold, parse)
		b.labels.add(phrase.label, counts)
		b.lengths.add(max(c.Length-1, 0)/lengthStep, counts)
		b.gapDegrees.add(phrase.yield.gaps(), counts)
		b.gapLengths.add(powerOfTwoAbove(phrase.yield.gapLength()), counts)
	})
	for _, f := range c.functions {
		b.functions.add(f.function, f.Counts)
	}
	for _, tags := range c.tags {
		if tags.gold == tags.parse {
			b.tags.add(tags.gold, Counts{Gold: 1, Candidate: 1, Matched: 1})
		} else {
			b.tags.add(tags.gold, Counts{Gold: 1})
			b.tags.add(tags.parse, Counts{Candidate: 1})
		}
	}
}

// powerOfTwoAbove rounds a positive n up to a power of two.
func powerOfTwoAbove(n int) int {
	if n == 0 {
		return 0
	}
	return 1 << bits.Len(uint(n-1))
}

// Groups returns the groups along a dimension: names by falling gold count,
// numbers in rising order.
func (b *Breakdown) Groups(dimension Dimension) []Group {
	switch dimension {
	case ByLabel:
		return namedGroups(b.labels)
	case ByFunction:
		return namedGroups(b.functions)
	case ByTag:
		return namedGroups(b.tags)
	case ByLength:
		return numberedGroups(b.lengths, func(step int) string { return between(step*lengthStep+1, (step+1)*lengthStep) })
	case ByGapDegree:
		return numberedGroups(b.gapDegrees, strconv.Itoa)
	case ByGapLength:
		return numberedGroups(b.gapLengths, func(top int) string { return between(top/2+1, top) })
	}
	return nil
}

func between(low, high int) string {
	if low >= high {
		return strconv.Itoa(high)
	}
	return fmt.Sprintf("%d-%d", low, high)
}

func namedGroups(t tally[string]) []Group {
	var groups []Group
	for name, counts := range t {
		groups = append(groups, Group{name, *counts})
	}
	slices.SortFunc(groups, func(a, b Group) int { return cmp.Or(b.Gold-a.Gold, cmp.Compare(a.Name, b.Name)) })
	return groups
}

func numberedGroups(t tally[int], name func(int) string) []Group {
	var groups []Group
	for _, key := range slices.Sorted(maps.Keys(t)) {
		groups = append(groups, Group{name(key), *t[key]})
	}
	return groups
}
