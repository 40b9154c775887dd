package estimate

import (
	"math/rand/v2"
	"slices"
)

// A Reservoir keeps a sample of a stream, in which each item is as likely as any other.
type Reservoir[T any] struct {
	size   int
	random *rand.Rand

	seen int
	kept []numbered[T]
}

type numbered[T any] struct {
	number int
	item   T
}

// NewReservoir returns a Reservoir of size items.
func NewReservoir[T any](size int, seed uint64) *Reservoir[T] {
	return &Reservoir[T]{size: size, random: rand.New(rand.NewPCG(seed, 0))}
}

// Add offers the stream's next item.
func (r *Reservoir[T]) Add(item T) {
	r.seen++
	if len(r.kept) < r.size {
		r.kept = append(r.kept, numbered[T]{r.seen, item})
	} else if i := r.random.IntN(r.seen); i < r.size {
		r.kept[i] = numbered[T]{r.seen, item}
	}
}

// Seen counts the items that were offered.
func (r *Reservoir[T]) Seen() int { return r.seen }

// Items returns the sample, in the order of the stream.
func (r *Reservoir[T]) Items() []T {
	items := make([]T, 0, len(r.kept))
	for _, kept := range slices.SortedFunc(slices.Values(r.kept), func(a, b numbered[T]) int { return a.number - b.number }) {
		items = append(items, kept.item)
	}
	return items
}
