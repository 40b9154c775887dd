package fewest

import "slices"

// MaxParts is the most parts that a phrase may have to be searched.
const MaxParts = 255

// A Part is a word or a continuous phrase, together with the phrases that it
// goes on to head. Parts are numbered from left to right.
type Part struct {
	Head  int // the part that it joins, or -1
	Level int // the parts of one head join it in rising order of level
}

// A Move swaps or joins two neighbouring parts.
type Move struct {
	Left, Right int
	Swap        bool
}

// An item is a part, with the number of the leftmost part that it has taken in.
type item struct{ part, first uint8 }

// A row is a state of the search.
type row []item

// A Budget says how many more pairs of items may be looked at.
type Budget struct{ Search, Estimate int }

// A Solver keeps its memory, and what is left of its budget, from one phrase to
// the next.
type Solver struct {
	Budget Budget

	parts []Part
	bounder

	moves []Move
	rows  row            // the rows on the path, one after another
	needs map[string]int // the least swaps that a row is known to need
	key   []byte
}

// Solve looks for moves that build a phrase with at most so many swaps, which
// must be known to be enough. It reports whether no moves can do with fewer than
// those returned or, if it returns none, than enough. The moves are valid until
// the next call.
func (s *Solver) Solve(parts []Part, enough int) (moves []Move, proved bool) {
	if len(parts) > MaxParts {
		return nil, false
	}
	if s.needs == nil || len(s.needs) > 0 {
		s.needs = map[string]int{}
	}
	s.parts, s.moves = parts, s.moves[:0]
	start := make(row, len(parts))
	for i := range start {
		start[i] = item{uint8(i), uint8(i)}
	}
	start = s.settle(start)
	least := s.bound(start)
	for ; least <= enough; least++ {
		if s.search(start, least) {
			return s.moves, true
		}
		if s.Budget.Search < 0 {
			break
		}
	}
	moves, swaps := s.estimate(start, enough)
	return moves, swaps <= least
}

// search reports whether r can be finished with so many swaps. If so, it has
// added the moves: at each turn the leftmost that will do.
func (s *Solver) search(r row, swaps int) bool {
	if len(r) == 1 {
		return true
	}
	s.Budget.Search -= len(r) * len(r)
	if s.Budget.Search < 0 || s.bound(r) > swaps || s.needs[string(s.keyOf(r))] > swaps {
		return false
	}
	moves, rows := len(s.moves), len(s.rows)
	for i := range len(r) - 1 {
		for _, swap := range [...]bool{false, true} {
			left := swaps
			if swap {
				left--
			}
			if left < 0 || !s.allows(r, i, swap) {
				continue
			}
			s.rows = append(s.rows, r...)
			if s.search(s.settle(s.apply(s.rows[rows:], i, swap)), left) {
				s.rows = s.rows[:rows]
				return true
			}
			s.moves, s.rows = s.moves[:moves], s.rows[:rows]
		}
	}
	s.needs[string(s.keyOf(r))] = swaps + 1
	return false
}

// keyOf names a row. Which parts are left tells what each has taken in.
func (s *Solver) keyOf(r row) []byte {
	s.key = s.key[:0]
	for _, it := range r {
		s.key = append(s.key, it.part)
	}
	return s.key
}

// beamWidth is how many rows an estimate keeps after each swap.
const beamWidth = 16

// estimate follows the rows that seem nearest to the end. It returns the moves that it
// finds with fewer swaps than enough, or else none and enough.
func (s *Solver) estimate(start row, enough int) (moves []Move, swaps int) {
	type path struct {
		row      row
		moves    []Move
		distance int
	}
	beam := []path{{row: start, moves: slices.Clone(s.moves)}}
	for swaps = 1; swaps < enough && len(beam) > 0; swaps++ {
		var next []path
		seen := map[string]bool{}
		for _, p := range beam {
			for i := 0; i < len(p.row)-1 && s.Budget.Estimate >= 0; i++ {
				if !s.allows(p.row, i, true) {
					continue
				}
				s.Budget.Estimate -= len(p.row) * len(p.row)
				s.moves = slices.Clip(p.moves)
				r := s.settle(s.apply(slices.Clone(p.row), i, true))
				if len(r) == 1 {
					return s.moves, swaps
				}
				if key := string(s.keyOf(r)); !seen[key] {
					seen[key], next = true, append(next, path{r, s.moves, s.distance(r)})
				}
			}
		}
		slices.SortStableFunc(next, func(a, b path) int { return a.distance - b.distance })
		beam = next[:min(len(next), beamWidth)]
	}
	return nil, enough
}

// distance adds to a row's bound how far its items are from their heads, which
// tells rows apart where the bound alone does not.
func (s *Solver) distance(r row) int {
	distance := 2 * s.bound(r)
	for child, it := range r {
		if head := s.parts[it.part].Head; head >= 0 {
			distance += max(child-s.place[head], s.place[head]-child)
		}
	}
	return distance
}
