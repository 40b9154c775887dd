// Package search finds the best trees of one sentence.
package search

import (
	"math"
	"slices"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/oracle/transition"
	"github.com/crossbranch/crossbranch/parser/internal/network"
	"github.com/crossbranch/crossbranch/tree"
)

// A Search is the best-first beam search of Meister, Vieira and Cotterell (TACL
// 2020) in one sentence. Scores only fall, so the first finished parse to leave
// the queue is the one that a plain beam search would end with, and most of
// that search's states are never computed.
//
// The k best trees mostly differ in a phrase or two, and go on alike. So where the
// network allows it, a state takes its scores from the first one with its outline.
type Search struct {
	network *network.Network
	chart   *network.Chart
	words   int

	states []state // the last waits for its scores
	queue  queue
	taken  []int // how many states there are of each length
	beam   int
	floor  int // a shorter sequence can no longer win: a beam beyond it is full

	shares bool
	scored outlines

	budget     int // of states, past which the search is greedy
	overBudget bool

	wanted int
	found  []tree.Alternative
	shapes []uint64 // of the trees found
	done   bool

	// Scratch.
	actions []network.Action
	moves   []transition.Transition
	hasher  shapeHasher
}

// A state is a sequence of actions that has left the queue.
type state struct {
	entry
	network.State
	length int

	// The log-probabilities of its actions, which go into the queue one at a time,
	// best first.
	logProbs []float32
	offered  network.Action // the last one, or none
}

const none = -1

// In a narrower beam, too few states have a twin to pay for the looking.
const leastSharingBeam = 5

// A plain beam search takes about 2.6 states a word and beam slot, so only a
// sentence that needs very many swaps can spend the budget.
const (
	statesPerWordAndSlot = 3
	spareStatesPerWord   = 16
)

// New returns a search whose vectors take their memory from pool. It can be
// started again and again.
func New(n *network.Network, pool *network.Pool) *Search {
	return &Search{network: n, chart: network.NewChart(pool)}
}

// Chart returns what the states of s are made of.
func (s *Search) Chart() *network.Chart { return s.chart }

// Start begins to look for up to so many distinct trees, from a state of the chart.
func (s *Search) Start(first network.State, words, beam, trees int) {
	shares := s.network.SharesScores() && beam >= leastSharingBeam
	if shares {
		s.scored.reset(words * beam)
	}
	*s = Search{
		network: s.network, chart: s.chart, words: words, shares: shares, scored: s.scored,
		states: append(s.states[:0], state{State: first}), queue: s.queue[:0], taken: append(s.taken[:0], 1),
		beam: beam, wanted: trees, shapes: s.shapes[:0], actions: s.actions, moves: s.moves, hasher: s.hasher,
		budget: (statesPerWordAndSlot*beam + spareStatesPerWord) * (words + 2),
	}
}

// Point returns the state that Step needs the scores of.
func (s *Search) Point() network.Point {
	return network.Point{Chart: s.chart, State: s.states[len(s.states)-1].State}
}

// Step goes on to the next state that needs scores, or to the end.
func (s *Search) Step(logProbs []float32) {
	for logProbs = s.chart.Keep(logProbs); logProbs != nil; logProbs = s.sharedScores() {
		if s.done = !s.expand(logProbs) || !s.takeUnfinished(); s.done {
			return
		}
	}
}

// expand gives the last state its scores, and reports whether the search goes on.
func (s *Search) expand(logProbs []float32) bool {
	last := len(s.states) - 1
	if last >= s.budget {
		if len(s.found) > 0 {
			return false
		}
		s.overBudget, s.beam, s.floor = true, 1, len(s.taken)
		if last >= s.budget+spareStatesPerWord*s.words { // swaps alone could take quadratic time
			logProbs = s.chart.Keep(logProbs)
			logProbs[transition.Swap] = nn.Impossible
		}
	}
	s.states[last].logProbs, s.states[last].offered = logProbs, none
	s.offerNext(last)
	return true
}

// takeUnfinished collects trees until it comes to a state that is none, and reports
// whether it has.
func (s *Search) takeUnfinished() bool {
	for s.take() {
		if !s.chart.Finished(s.Point().State) {
			return true
		}
		s.chart.Retract()
		s.collect()
		if len(s.found) == s.wanted || s.overBudget {
			break
		}
	}
	return false
}

// sharedScores returns those of an earlier state with the last one's outline, or nil.
func (s *Search) sharedScores() []float32 {
	if !s.shares {
		return nil
	}
	last := &s.states[len(s.states)-1]
	twin := s.scored.findOrAdd(s.chart.Outline(last.State), int32(len(s.states)-1))
	if twin == none {
		return nil
	}
	s.chart.Retract()
	last.State = s.states[twin].State
	return s.states[twin].logProbs
}

// offerNext queues the best untried action of a state, if it has a legal one.
func (s *Search) offerNext(index int) {
	from, limit := &s.states[index], float32(math.Inf(1))
	if from.offered != none {
		limit = from.logProbs[from.offered]
	}
	best, logProb, offered := none, float32(nn.Impossible/2), int(from.offered)
	for action, candidate := range from.logProbs {
		if candidate > logProb && (candidate < limit || candidate == limit && action > offered) {
			best, logProb = action, candidate
		}
	}
	if best != none {
		from.offered = network.Action(best)
		s.queue.push(entry{score: from.score + float64(logProb), parent: int32(index), action: from.offered})
	}
}

// take makes a state of the best entry that has room in its beam.
func (s *Search) take() bool {
	for len(s.queue) > 0 {
		next := s.queue.pop()
		length := s.states[next.parent].length + 1
		if length < s.floor {
			continue
		}
		if length == len(s.taken) {
			s.taken = append(s.taken, 0)
		}
		s.taken[length]++
		if s.taken[length] < s.beam {
			s.offerNext(int(next.parent))
		} else {
			s.floor = length + 1
		}
		s.states = append(s.states, state{entry: next, State: s.chart.Apply(s.states[next.parent].State, next.action), length: length})
		return true
	}
	return false
}

// collect adds the last state's tree, unless a better sequence has built it.
func (s *Search) collect() {
	last := len(s.states) - 1
	s.actions, s.moves = s.actions[:0], s.moves[:0]
	for i := last; i > 0; i = int(s.states[i].parent) {
		s.actions = append(s.actions, s.states[i].action)
	}
	slices.Reverse(s.actions)
	if s.wanted > 1 {
		shape := s.hasher.hash(s.words, s.actions)
		if slices.Contains(s.shapes, shape) {
			return
		}
		s.shapes = append(s.shapes, shape)
	}
	for _, action := range s.actions {
		s.moves = append(s.moves, s.network.Transition(action))
	}
	root, err := transition.Replay(s.words, s.moves)
	if err != nil {
		panic(err) // the search takes only legal moves; the parser recovers
	}
	s.found = append(s.found, tree.Alternative{Root: root, LogProb: s.states[last].score})
}

// Done reports whether the search has ended.
func (s *Search) Done() bool { return s.done }

// Result returns the trees, best first, and whether the search ran out of states.
// There are none if the scores were no numbers.
func (s *Search) Result() (trees []tree.Alternative, overBudget bool) { return s.found, s.overBudget }

// Release frees the chart and lets go of the trees.
func (s *Search) Release() {
	s.found = nil
	s.chart.Release()
}

// States returns how many states the search has taken, and how many it has room for.
func (s *Search) States() (taken, room int) { return len(s.states), cap(s.states) }
